"""Joining and reshaping tables by their keys."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.library._args import choice, column, invalid, options, take_rows
from matclust.mscript.library.applying import group_rows
from matclust.mscript.library.groups import by_group, grouping, key_table
from matclust.mscript.library.tables import as_table, ruled_names, select, variable_names
from matclust.mscript.session import Session
from matclust.mscript.text import to_strings
from matclust.mscript.values import (
    Cell,
    Object,
    Table,
    Value,
    cell,
    elements,
    is_cellstr,
    is_numeric,
    is_true,
    numel,
    rebuilt,
    to_texts,
)

_OPTIONS = dict.fromkeys(["Keys", "LeftKeys", "RightKeys", "LeftVariables", "RightVariables"])


def _rows_or_missing(x: Value, rows: np.ndarray) -> Value:
    """Some rows of a variable, in which -1 stands for a row of its class's missing value."""
    if (rows >= 0).all():
        return take_rows(x, rows)
    if isinstance(x, Object):
        return take_rows(concatenate([x, np.nan], 0), rows % (x.shape[0] + 1))
    data = elements(x)
    blank = np.zeros((1, *data.shape[1:]), data.dtype)
    if data.dtype.kind in "fc":
        blank.fill(np.nan)
    elif data.dtype.kind == "O":
        blank.fill(("" if is_cellstr(x) else np.zeros((0, 0))) if type(x) is Cell else None)
    return rebuilt(x, np.concatenate([data, blank])[rows])


def _join(
    a: Table, b: Table, given: dict[str, Any], kind: str, names: list[str]
) -> tuple[Table, np.ndarray, np.ndarray]:
    """The join, in the order of its keys, and each row's sources from 1, or 0 if it has none."""
    common = cell(name for name in as_table(a).columns if name in as_table(b).columns)
    left, right = (
        variable_names(x, next(k for k in (given[side], given["Keys"], common) if k is not None))
        for x, side in ((a, "LeftKeys"), (b, "RightKeys"))
    )
    if not left or len(left) != len(right):
        raise invalid("The tables need the same number of keys.", "两个表的键数必须相同且不为零。")
    keys = [concatenate([a.columns[i], b.columns[j]], 0) for i, j in zip(left, right, strict=True)]
    codes, levels = grouping(key_table(*keys))
    missing = np.flatnonzero(codes < 0)  # A missing key matches nothing.
    codes[missing] = levels.height + np.arange(len(missing))
    sides = (group_rows(part, levels.height + len(missing)) for part in np.split(codes, [a.height]))
    pairs = [
        (i, j)
        for rows, others in zip(*sides, strict=True)
        for i in rows.tolist() or ([-1] if kind in ("right", "full") else [])
        for j in others.tolist() or ([-1] if kind in ("left", "full") else [])
    ]
    i, j = np.array(pairs, int).reshape(-1, 2).T
    first, second = (
        {name: _rows_or_missing(x.columns[name], rows) for name in variable_names(x, given[side])}
        for x, side, rows in ((a, "LeftVariables", i), (b, "RightVariables", j))
    )
    if kind == "inner" and given["RightVariables"] is None:
        second = {name: items for name, items in second.items() if name not in right}
    elif is_true(given.get("MergeKeys", False)):
        for one, other, key in zip(left, right, keys, strict=True):
            second.pop(other, None)
            first[one] = take_rows(key, np.where(i < 0, a.height + j, i))
            merged = one if one == other else f"{one}_{other}"
            first = {merged if name == one else name: items for name, items in first.items()}
    suffixes = (names[0] or "left", names[1] or "right")
    columns = {
        f"{name}_{suffix}" if name in first and name in second else name: items
        for side, suffix in zip((first, second), suffixes, strict=True)
        for name, items in side.items()
    }
    return Table(columns, len(i)), column(i + 1), column(j + 1)


def _names(session: Session | None) -> list[str]:
    return [*(session.argument_names() if session else []), "", ""]


def innerjoin(a: Value, b: Value, *args: Value, session: Session | None = None) -> tuple[Any, ...]:
    return _join(a, b, options(args, **_OPTIONS), "inner", _names(session))


def outerjoin(a: Value, b: Value, *args: Value, session: Session | None = None) -> tuple[Any, ...]:
    given = options(args, **_OPTIONS, MergeKeys=False, Type="full")
    return _join(a, b, given, choice(given["Type"], "full", "left", "right"), _names(session))


def join_tables(a: Value, b: Value, *args: Value, session: Session | None = None) -> Value:
    """``join``: each row of `a`, with the one row of `b` that has its keys."""
    joined, rows, _ = innerjoin(a, b, *args, session=session)
    if sorted(rows.flat) != list(range(1, a.height + 1)):
        raise invalid(
            "The right table must have each key exactly once.", "每个键必须在右表中恰好出现一次。"
        )
    return Table(take_rows(joined, rows.ravel().argsort()).columns, a.height, a.row_names)


def unstack(x: Value, which: Value, indicator: Value, *args: Value, session: Session) -> Table:
    """Spread one variable over a new one for each value of the indicator."""
    given = options(
        args, GroupingVariables=None, AggregationFunction=None, VariableNamingRule="modify"
    )
    (name,), (by,) = variable_names(as_table(x), which), variable_names(x, indicator)
    keys = [k for k in variable_names(x, given["GroupingVariables"]) if k not in (name, by)]
    groups, levels = grouping(select(x, keys))
    kinds, titles = grouping(select(x, [by]))
    cells = np.where((groups < 0) | (kinds < 0), -1, groups * titles.height + kinds)
    filled = np.unique(cells[cells >= 0])
    usual = "sum" if is_numeric(x.columns[name]) else "unique"
    function = session.function(given["AggregationFunction"] or usual)
    codes = np.where(cells < 0, -1, filled.searchsorted(cells))
    values = by_group(function, x.columns[name], codes)
    places = np.full((levels.height, titles.height), -1)
    places.flat[filled] = np.arange(len(filled))
    if given["AggregationFunction"] and places.min() < 0:
        # From R2020a, a group with no rows gets what the function makes of none: 0 for a sum.
        of_none = function(take_rows(x.columns[name], filled[:0]))
        if numel(of_none):
            values = concatenate([values, of_none], 0)
            places[places < 0] = len(filled)
    firsts = np.unique(groups, return_index=True)[1][-levels.height :]
    order = firsts.argsort()
    names = ruled_names(to_texts(to_strings(titles.columns[by])), given["VariableNamingRule"])
    spread = {title: _rows_or_missing(values, places[order, k]) for k, title in enumerate(names)}
    row_names = tuple(x.row_names[row] for row in firsts[order]) if x.row_names else ()
    return Table(take_rows(levels, order).columns | spread, levels.height, row_names)
