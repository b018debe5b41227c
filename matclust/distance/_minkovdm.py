"""Tables with unordered columns, made numeric for MinkovDM."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, observations, vector
from matclust._compat.columns import column_places
from matclust._compat.groups import label_array, read_groups
from matclust._runtime.resources import require_memory
from matclust.distance._minkowski import read_weights
from matclust.distance._transforms import class_proportions
from matclust.errors import InputError

_BAD = "matclust:BadCategorical"


def _columns(table: Any, name: str) -> list[np.ndarray]:
    if is_pandas(table, "DataFrame"):
        return [column.to_numpy() for _, column in table.items()]
    cells = label_array(table, name)
    if cells.ndim not in (1, 2):
        raise InputError("matclust:NotAMatrix", f"{name} must have one observation a row.")
    return list(cells.T) if cells.ndim == 2 else [cells]


def _unordered(X: Any, named: Any, count: int) -> set[int]:
    """The columns that Categorical names, and a DataFrame's text and category columns."""
    titles, found = [None] * count, set()
    if is_pandas(X, "DataFrame"):
        titles = list(X.columns)
        found = {i for i, kind in enumerate(X.dtypes) if kind.kind in "OUST"}
    if named is not None:
        found.update(column_places(named, titles, "Categorical", _BAD))
    return found


def expand(tables: Mapping[str, Any], given: Mapping[str, Any]) -> tuple[dict[str, Any], Any]:
    """The tables with each unordered column replaced by its class shares in X, and the weights."""
    columns = {name: _columns(table, name) for name, table in tables.items()}
    X = columns["X"]
    if not X or any(len(other) != len(X) for other in columns.values()):
        raise InputError(
            "stats:pdist2:SizeMismatch", "The tables need the same, 1 or more, columns."
        )
    unordered = _unordered(tables["X"], given.get("Categorical"), len(X))
    n, parts = len(X[0]), []
    if "Labels" in given:
        classes = read_groups(given["Labels"], "Labels", n)
        cells = sum(len(table[0]) for table in columns.values()) * len(classes.levels)
        require_memory(32 * cells * len(unordered), "MinkovDM", "Use fewer classes in Labels.")
    elif unordered:
        raise InputError(_BAD, "'minkovdm' needs Labels, the class of each row of X.")
    for number in range(len(X)):
        what = f"Column {number + 1}"
        pieces = {name: table[number] for name, table in columns.items()}
        if number not in unordered:
            hint = "(which Categorical does not name)"
            stacked = [vector(piece, f"{what} of {name} {hint}") for name, piece in pieces.items()]
            parts.append(np.concatenate(stacked)[:, None])
            continue
        values = read_groups(np.concatenate(list(pieces.values()), dtype=object), what)
        shape = (len(values.levels), len(classes.levels))
        shares = class_proportions(values.codes[:n], classes.codes, shape)
        if len(unseen := np.flatnonzero(np.isnan(shares).any(axis=1))):
            raise InputError(
                _BAD,
                f"{what} holds {values.names()[unseen[0]]!r}, which no labelled row of X has, so "
                "its VDM distances are unknown.",
            )
        parts.append(np.vstack([shares, np.full(shape[1], np.nan)])[values.codes])
    weights = np.repeat(read_weights(given.get("Weights"), len(X)), [p.shape[1] for p in parts])
    whole = observations(np.hstack(parts), "X")
    expanded = dict(zip(tables, (whole[:n], whole[n:]), strict=False))
    return expanded, weights if "Weights" in given else None
