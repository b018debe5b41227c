"""From a table and the user's options to the data that is clustered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from os.path import basename
from typing import Any, NamedTuple

import numpy as np

from matclust.distance._metrics import METRICS, is_discrete
from matclust.errors import InputError, first_few
from matclust.io._table import Column, Table
from matclust.report.dataset.data import Data, place_of, row_names
from matclust.report.dataset.pairs import (
    AS_DATA,
    is_triangle,
    pair_columns,
    read_pairs,
    unknown_pairs,
)
from matclust.report.dataset.picking import pick_column, pick_columns, pick_rows
from matclust.report.dataset.questionnaires import as_answers
from matclust.report.dataset.recoding import as_numbers, with_half_limits
from matclust.report.dataset.roles import name_column, roles
from matclust.report.dataset.second_table import refuse_second_header, refuse_side_by_side

_LARGEST = 1e300
_FILLERS: dict[str, Callable[..., Any]] = {"mean": np.mean, "median": np.median}


class Selection(NamedTuple):
    """The options that choose the data. Columns and rows are lists as the user typed them."""

    columns: str | None = None
    exclude: str | None = None
    names: str | None = None
    groups: str | None = None
    drop_rows: str | None = None
    keep_rows: str | None = None
    scale: str | None = None
    fill: str = "none"
    variables: bool = False
    as_data: bool = False


def gather(table: Table, wanted: Selection | None = None, metric: str = "euclidean") -> Data:
    """The chosen columns, or else the measurements; and the column of names, or else a guess."""
    wanted = wanted or Selection()
    as_read = table.columns
    table = replace(table, columns=as_answers(list(map(with_half_limits, as_read))))
    found = roles(table.columns, codes=is_discrete(metric))
    chosen, names, groups = apply_options(table.columns, wanted, found)
    if not wanted.as_data and (pairs := _gather_pairs(table, wanted, found, chosen, names, metric)):
        return replace(pairs, as_read=as_read)
    if names is None:
        names = name_column(table.columns, found)
    if chosen is None:
        refuse_side_by_side(table, found)
    chosen, left_out = settle_variables(table.columns, found, chosen, (names, groups))
    columns = [as_numbers(table.columns[place]) for place in chosen]
    named_by = None if names is None else table.columns[names]
    _require_columns(table, len(columns), wanted.variables)
    dropped = _dropped_rows(table, wanted, named_by)
    values = _numbers(table, columns, dropped)
    filled = _fill_gaps(values, wanted.fill)
    complete = _complete_rows(table, columns, values, dropped)
    raw = needs_raw_values(metric)
    if raw and wanted.scale not in (None, "none"):
        raise InputError("matclust:Usage", f"The {metric} distance takes the values unscaled.")
    data = Data(
        table=table,
        as_read=as_read,
        columns=columns,
        left_out=left_out,
        named_by=named_by,
        complete=complete,
        values=values if len(complete) == len(values) else values[complete],
        dropped=dropped,
        scale="none" if raw else wanted.scale or "zscore",
        counts_zeros=raw,
        by_variables=wanted.variables,
        fill=wanted.fill,
        filled=filled,
        groups=None if groups is None else table.columns[groups],
    )
    if len(data.constant) == len(columns):
        raise InputError(
            "matclust:ConstantData", "Every row has the same values, so there are no clusters."
        )
    return data


def needs_raw_values(metric: str) -> bool:
    """Whether scaling would lose the zeros, or the signs, that a distance counts on."""
    return metric in METRICS and METRICS[metric].needs_raw_values


def apply_options(
    columns: Sequence[Column], wanted: Selection, found: list[str]
) -> tuple[list[int] | None, int | None, int | None]:
    """The columns named as variables, as names and as groups. Their roles in `found` change."""
    titles = [column.title for column in columns]
    labels = [column.label for column in columns]
    names = pick_column(wanted.names, titles, labels, "--names")
    groups = pick_column(wanted.groups, titles, labels, "--groups")
    if groups is not None and wanted.variables:
        raise InputError("matclust:Usage", "--groups is for clusters of rows, not of variables.")
    excluded = [] if wanted.exclude is None else pick_columns(wanted.exclude, titles, labels)
    for place in excluded:
        found[place] = "excluded"
    if groups is not None:
        found[groups] = "groups"
    if wanted.columns is None:
        return None, names, groups
    listed = pick_columns(wanted.columns, titles, labels)
    chosen = [place for place in listed if found[place] not in ("excluded", "groups")]
    for place in chosen:
        found[place] = "chosen"
    return chosen, names, groups


def settle_variables(
    columns: Sequence[Column],
    found: Sequence[str],
    chosen: list[int] | None,
    taken: Sequence[int | None],
) -> tuple[list[int], list[tuple[str, str]]]:
    """The `chosen` columns, or else the measurements; and the others' titles, with the reasons.

    `taken` are the columns of names and groups.
    """
    if chosen is None:
        chosen = [at for at, role in enumerate(found) if role == "number" and at not in taken]
    else:
        found = [role if role == "excluded" else "unchosen" for role in found]
    unused = sorted(set(range(len(found))) - {*chosen, *taken})
    return chosen, [(columns[at].title, found[at]) for at in unused]


def _dropped_rows(
    table: Table, wanted: Selection, named_by: Column | None, pairs: Sequence[Column] = ()
) -> np.ndarray:
    if wanted.keep_rows is None and wanted.drop_rows is None:
        return np.empty(0, np.int64)
    names = row_names(table, named_by, pairs)
    dropped = np.full(len(table), wanted.keep_rows is not None)
    if wanted.keep_rows is not None:
        dropped[pick_rows(wanted.keep_rows, names)] = False
    if wanted.drop_rows is not None:
        dropped[pick_rows(wanted.drop_rows, names)] = True
    if (left := len(table) - dropped.sum()) < 2:
        raise InputError(
            "matclust:TooFewRows", f"Clustering needs 2 rows, and the options leave {left}."
        )
    return np.flatnonzero(dropped)


def _numbers(table: Table, columns: Sequence[Column], dropped: np.ndarray) -> np.ndarray:
    """The columns side by side, with NaN in the dropped rows. A stray word there does no harm."""
    ignored = set(dropped.tolist())
    refuse_second_header(table, columns, ignored)
    values = np.column_stack(
        [c.values if c.unread and ignored.issuperset(c.unread) else c.numbers() for c in columns]
    )
    values[dropped] = np.nan
    if (huge := (values > _LARGEST) | (values < -_LARGEST)).any():
        row, place = np.argwhere(huge)[0]
        raise InputError(
            "matclust:Overflow",
            f"The column {columns[place].title!r} has {values[row, place]:g} in "
            f"{place_of(table, row)}, and sums with that overflow. Correct it, or empty the cell.",
        )
    return values


def _fill_gaps(values: np.ndarray, fill: str) -> dict[int, int]:
    """Fill in missing values, but not wholly empty rows. By column, how many were filled."""
    if fill not in _FILLERS:
        return {}
    missing = np.isnan(values)
    gaps = missing & ~missing.all(axis=1, keepdims=True)
    places = np.flatnonzero(gaps.any(axis=0) & ~missing.all(axis=0)).tolist()
    for place in places:
        values[gaps[:, place], place] = _FILLERS[fill](values[~missing[:, place], place])
    return {place: int(gaps[:, place].sum()) for place in places}


def _gather_pairs(
    table: Table,
    wanted: Selection,
    found: list[str],
    chosen: Sequence[int] | None,
    names: int | None,
    metric: str,
) -> Data | None:
    """The table as distances or correlations, if that is what it holds."""
    everything = table.columns
    if names is None and "text" in found:
        names = found.index("text")
    groups = found.index("groups") if "groups" in found else None
    usable = range(len(everything)) if chosen is None else sorted(chosen)
    usable = [at for at in usable if at not in (names, groups) and found[at] != "excluded"]
    places = pair_columns(table, usable, found, names)
    columns = [everything[at] for at in places]
    if (matrix := read_pairs(table, columns)) is None:
        return None
    suited = ("correlation", "abscorrelation") if matrix[0, 0] else ("given",)
    if metric not in (*suited, "euclidean", "sqeuclidean"):
        raise InputError(
            "matclust:BadPairs",
            f"{basename(table.path)} holds {'correlations' if matrix[0, 0] else 'distances'} "
            f"already, so --metric {metric} has nothing to measure. {AS_DATA}",
        )
    named_by = None if names is None else everything[names]
    dropped = _dropped_rows(table, wanted, named_by, columns)
    kept = np.delete(np.arange(len(table)), dropped)
    used = {*places, names, groups}
    return Data(
        table=table,
        columns=columns,
        left_out=[(c.title, "unchosen") for at, c in enumerate(everything) if at not in used],
        named_by=named_by,
        complete=kept,
        values=matrix[np.ix_(kept, kept)],
        dropped=dropped,
        pairs=metric if metric in suited else suited[0],
        groups=None if groups is None else everything[groups],
    )


def _require_columns(table: Table, count: int, by_variables: bool) -> None:
    if count > by_variables:
        return
    if count:
        raise InputError("matclust:TooFewColumns", "--variables needs 2 numeric columns or more.")
    titles = first_few([repr(column.title) for column in table.columns], 8)
    message = (
        f"{basename(table.path)} has no column of measurements to cluster. Its columns are "
        f"{titles}."
    )
    if any(as_numbers(column).kind in ("number", "category") for column in table.columns):
        message += " --columns can name any column of numbers or codes."
    if table.other_sheets:
        message += f" --sheet can name one of {', '.join(map(repr, table.other_sheets[:8]))}."
    raise InputError("matclust:NoNumbers", message)


def _complete_rows(
    table: Table, columns: Sequence[Column], values: np.ndarray, dropped: np.ndarray
) -> np.ndarray:
    finite = np.isfinite(values)
    complete = np.arange(len(values)) if finite.all() else np.flatnonzero(finite.all(axis=1))
    if len(complete) < 3 <= len(columns) and is_triangle(finite):
        raise unknown_pairs(table)
    if len(complete) < 2:
        gaps = (~finite).sum(axis=0) - len(dropped)
        name = basename(table.path)
        message = f"Clustering needs 2 complete rows, and {name} has {len(complete)}."
        if gaps.any():
            message += (
                f" The column {columns[gaps.argmax()].title!r} lacks {gaps.max():,} of its "
                f"{len(values) - len(dropped):,} values. --exclude leaves a column out, and --fill "
                "mean fills the gaps."
            )
        raise InputError("matclust:TooFewRows", message)
    return complete
