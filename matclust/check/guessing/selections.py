"""Finds the variables that are some columns of a table, or the rows of one cluster."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from matclust.check.arrays.tolerance import is_square_form
from matclust.check.guessing.sources import SCALINGS, Sources, Table
from matclust.check.guessing.workspace import Attempt

_MOST_COLUMNS = 200
_PROBED = 50  # The rows by which a column is recognised.


def place_selections(sources: Sources) -> None:
    """Tables cut out of larger ones, as they stand or scaled."""
    workspace = sources.workspace
    for name, target in workspace.open():
        if min(target.shape) > 1 and not is_square_form(target):
            workspace.settle(name, _clusters(sources, name, target), near=False)
            workspace.settle(name, _columns(sources, name, target), near=False)


def _clusters(sources: Sources, name: str, target: np.ndarray) -> Iterator[Attempt]:
    tables = [table for table in sources.parts(name, target.shape[1], axis=1) if table.saved]
    for other, labels in sources.workspace.labels.items():
        found, sizes = np.unique(labels, return_counts=True)
        for label in found[(sizes == len(target)) & (sizes < len(labels))][:20]:
            for table in (table for table in tables if len(table.X) == len(labels)):
                call = f"{table.text}[{other}.ravel() == {label:g}]"
                compute = partial(np.compress, labels == label, table.X, axis=0)
                yield Attempt("cluster's rows", call, (*table.inputs, other), compute)


def _columns(sources: Sources, name: str, target: np.ndarray) -> Iterator[Attempt]:
    for table in sources.parts(name, len(target)):
        if not table.saved or not target.shape[1] < table.X.shape[1] <= _MOST_COLUMNS:
            continue
        for form in ("{}", *SCALINGS):
            whole = table if form == "{}" else sources.scaled(table, form)
            if whole and (places := _places(target, whole)):
                call = form.format(f"{table.text}[:, {places}]")
                role = "data" if form == "{}" else "z-scores"
                yield Attempt(role, call, table.inputs, partial(whole.X.take, places, axis=1))


def _places(target: np.ndarray, table: Table) -> list[int]:
    """Where each column of `target` is in `table`, or [] if one is not there."""
    ours, theirs = table.X[:_PROBED, np.newaxis, :], target[:_PROBED, :, np.newaxis]
    alike = np.isclose(theirs, ours, 1e-5, 1e-6, equal_nan=True).all(axis=0)
    return alike.argmax(axis=1).tolist() if alike.any(axis=1).all() else []
