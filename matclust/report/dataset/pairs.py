"""Tables of distances or correlations, which have a row and a column for each item."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import basename

import numpy as np

from matclust.errors import InputError
from matclust.io._table import Column, Table, as_text

AS_DATA = "If its rows are measurements, give --as-data."


def pair_columns(
    table: Table, usable: Sequence[int], roles: Sequence[str], names: int | None
) -> list[int]:
    """The columns that would stand for the rows, in the rows' order, if the table is of pairs."""
    places = [at for at in usable if table.columns[at].values.dtype != object]
    if len(places) < len(table):
        return []
    # Rows may have been sorted, and other columns added.
    titled = {table.columns[at].title: at for at in places}
    keys = table.columns[names or 0].texts()
    if len(titled.keys() & keys) == len(keys):
        return [titled[key] for key in keys]
    places = [at for at in places if roles[at] != "cluster"]
    while len(places) > len(table) and roles[places[0]] in ("numbering", "identifier", "empty"):
        del places[0]
    return places


def read_pairs(table: Table, columns: Sequence[Column]) -> np.ndarray | None:
    """The symmetric matrix that `columns` hold, whole or as a triangle. None for measurements.

    Its diagonal is 0 for distances and 1 for correlations. Any other such table is refused.
    """
    n = len(table)
    name = basename(table.path)
    if n < 3 or len(columns) != n:
        return None
    given = np.column_stack([column.values for column in columns])
    diagonal = given.diagonal()
    places = np.tril_indices(n, -1)
    lower, upper = given[places], given.T[places]
    if not np.nan_to_num(lower).any():
        lower, upper = upper, lower
    if not np.nan_to_num(lower).any():
        return None
    blank, ones = np.isnan(diagonal).all(), (diagonal == 1).all()
    zeros = not np.nan_to_num(diagonal).any()
    alike = np.isclose(lower, upper, 1e-6, 0)
    if np.isnan(upper).all() or ((zeros or ones) and not upper.any()):
        alike[:] = True
    elif not (alike.all() or ((zeros or ones) and alike[lower != 0].mean() > 0.6)):
        return None
    for problem in filter(None, (column.problem for column in columns)):
        raise problem
    if ones:
        wrong = ~(np.abs(lower) <= 1 + 1e-9)
        rule = "a correlation is from -1 to 1"
    elif zeros and not (blank and np.nanmax(lower) <= 1):
        wrong = ~((lower >= 0) & (lower < np.inf))
        rule = "a distance is a number of 0 or more"
    else:
        raise unknown_pairs(table, AS_DATA)
    if (faulty := wrong | ~alike).any():
        at = faulty.argmax()
        pair = " and ".join(repr(columns[side[at]].title) for side in places)
        fault = rule if wrong[at] else f"across the diagonal it has {as_text(upper[at]) or 'none'}"
        raise InputError(
            "matclust:BadPairs",
            f"{name} looks like a table of {'correlations' if ones else 'distances'}. For {pair} "
            f"it has {as_text(lower[at]) or 'no value'}, but {fault}. {AS_DATA}",
        )
    matrix = np.eye(n) * ones
    matrix[places] = matrix.T[places] = lower.clip(-1, 1) if ones else lower
    return matrix


def is_triangle(filled: np.ndarray) -> bool:
    """Whether a table that is about square has one value more, or one fewer, in each row."""
    steps = set(np.diff(filled.sum(axis=1)).tolist())
    return abs(len(filled) - filled.shape[1]) <= 2 and len(filled) > 2 and steps in ({1}, {-1})


def unknown_pairs(table: Table, advice: str = "") -> InputError:
    """The error for a table of pairs that does not show of which kind it is."""
    return InputError(
        "matclust:UnknownPairs",
        f"{basename(table.path)} is a triangle or is symmetric, like a table of distances or "
        "correlations, but its diagonal does not say which. Give each item a row and a column, "
        f"with 0 (distances) or 1 (correlations) where they cross. {advice}".rstrip(),
    )
