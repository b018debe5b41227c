"""Finds the calls behind z-scores, distances and silhouette values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from matclust.check.arrays.tolerance import as_table, is_round, is_square_form, is_whole
from matclust.check.guessing.sources import (
    METRICS,
    SCALINGS,
    Measured,
    Sources,
    Table,
    are_scores,
    arguments,
    distances_at,
    leaves_behind,
    pairs_among,
)
from matclust.check.guessing.workspace import Attempt, outcome
from matclust.distance.pdist2 import pdist2
from matclust.distance.squareform import squareform
from matclust.evaluation.silhouette import silhouette
from matclust.stats.normalize import normalize
from matclust.stats.zscore import zscore

_PROBED = 24  # Rows that a metric is tried on, before it is tried on all.
_SILHOUETTE_METRICS = [(), ("Euclidean",), ("cityblock",), ("cosine",), ("correlation",)]


def place_scores(sources: Sources) -> None:
    """Scaled tables, and the means and deviations that go with z-scores."""
    workspace = sources.workspace
    for name, target in workspace.open():
        if not is_square_form(target) and name not in workspace.trees:
            workspace.settle(name, _scalings(sources, name, target))


def _scalings(sources: Sources, name: str, target: np.ndarray) -> Iterator[Attempt]:
    shape = as_table(target).shape
    alike = [table for table in sources.parts(name, shape[0]) if table.X.shape == shape]
    for table in sorted(alike, key=lambda table: are_scores(table.X)):
        for form in SCALINGS:
            if scaled := sources.scaled(table, form):
                yield Attempt("z-scores", *scaled[:2], scaled.X.view)
        if table.saved and shape[1] > 1 and not are_scores(table.X.T):
            call = f"zscore({table.text}, 0, 2)"
            yield Attempt("z-scores", call, table.inputs, partial(zscore, table.X, 0, 2))
        if np.isnan(table.X).any() and np.isfinite(table.X).any():
            call = f"normalize({table.text})"
            yield Attempt("z-scores", call, table.inputs, partial(normalize, table.X))
    if shape[1] > 1 or (shape[0] < 3 and is_round(target)):
        return
    for table in sources.parts(name, shape[0], axis=1):
        if table.saved and not are_scores(table.X):
            for flag, output in ((0, 1), (0, 2), (1, 2)):
                call = f"zscore({table.text}{', 1' * flag}, nargout=3)[{output}]"
                yield Attempt("moments", call, table.inputs, partial(_moment, table, flag, output))


def _moment(table: Table, flag: int, output: int) -> np.ndarray:
    return np.asarray(zscore(table.X, flag, nargout=3)[output])


def place_distances(sources: Sources) -> None:
    """Distances as vectors, and then as squares."""
    workspace = sources.workspace
    for name, target in sorted(workspace.open(), key=lambda item: is_square_form(item[1])):
        if (n := leaves_behind(target)) is None or n < 3:
            continue
        square = is_square_form(target)
        reshaped = [
            Attempt(
                "square form" if square else "distances",
                f"squareform({other})",
                (other,),
                partial(squareform, array),
            )
            for other, array in workspace.arrays.items()
            if leaves_behind(array) == n and is_square_form(array) != square
            if other not in workspace.findings or name not in workspace.findings[other].inputs
        ]
        if square:
            workspace.settle(name, reshaped)
        # Two forms of the same wrong distances must not vouch for each other.
        if workspace.matched(name) or workspace.settle(name, _pdists(sources, name, n)):
            continue
        if name not in workspace.hints:
            workspace.settle(name, reshaped * (not square))


def _pdists(sources: Sources, name: str, n: int) -> Iterator[Attempt]:
    target = sources.workspace.arrays[name]
    square = is_square_form(target)
    leaves = np.unique(np.linspace(0, n - 1, _PROBED).astype(np.int64))
    pairs = pairs_among(leaves)
    known = target[tuple(pairs.T)] if square else distances_at(target.ravel(), n, pairs)
    for source in sources.measured(name, n, pairs, known):
        if _promising(known, sources.probe(source, leaves)):
            if square:
                call = f"squareform({source.text})"
                yield Attempt("square form", call, source.inputs, partial(_square, source))
            else:
                yield Attempt("distances", source.text, source.inputs, source.whole)


def _square(source: Measured) -> np.ndarray:
    return np.asarray(squareform(source.whole()))


def _promising(known: np.ndarray, probe: np.ndarray | None) -> bool:
    """Whether a third of some distances are within a tenth of a call's, or missing with them."""
    if probe is None:
        return False
    is_near = (np.abs(probe - known) <= 0.1 * known + 1e-6) | ~np.isfinite(probe + known)
    return 3 * np.count_nonzero(is_near) >= is_near.size


def place_cross_distances(sources: Sources) -> None:
    """Distances from the rows of one table to those of another."""
    for name, target in sources.workspace.open():
        if name not in sources.workspace.trees and not (target < 0).any():
            sources.workspace.settle(name, _pdist2s(sources, name, target))


def _pdist2s(sources: Sources, name: str, target: np.ndarray) -> Iterator[Attempt]:
    sides = ([t for t in sources.parts(name, rows) if t.saved][:6] for rows in target.shape)
    for A, B in product(*sides):
        columns = A.X.shape[1]
        if columns != B.X.shape[1] or columns >= max(len(A.X), 1000):
            continue
        for metric in METRICS:
            rest = (metric,) if metric != "euclidean" else ()
            if _promising(target[:, :3], outcome(partial(pdist2, A.X, B.X[:3], *rest))):
                call = f"pdist2({A.text}, {B.text}{arguments(*rest)})"
                compute = partial(pdist2, A.X, B.X, *rest)
                yield Attempt("distances", call, A.inputs + B.inputs, compute)


def place_silhouettes(sources: Sources) -> None:
    """A value from -1 to 1 for each labelled row."""
    for name, target in sources.workspace.open():
        if target.size in target.shape and not (is_whole(target) or (np.abs(target) > 1).any()):
            sources.workspace.settle(name, _silhouettes(sources, name, target.size))


def _silhouettes(sources: Sources, name: str, n: int) -> Iterator[Attempt]:
    labellings = [item for item in sources.workspace.labels.items() if len(item[1]) == n]
    tables = [t for t in sources.parts(name, n) if t.saved and n > t.X.shape[1] > 1]
    for rest, table, (other, labels) in product(_SILHOUETTE_METRICS, tables, labellings):
        call = f"silhouette({table.text}, {other}{arguments(*rest)})"
        compute = partial(silhouette, table.X, labels, *rest, nargout=1)
        yield Attempt("silhouette", call, (*table.inputs, other), compute)
