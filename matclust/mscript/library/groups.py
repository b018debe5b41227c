"""Groups of rows, and their summaries."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.library._args import (
    choice,
    column,
    flat,
    floats,
    is_row,
    mismatch,
    options,
    take_rows,
)
from matclust.mscript.library.applying import group_rows
from matclust.mscript.library.cleaning import ismissing
from matclust.mscript.library.sets import distinct_rows
from matclust.mscript.library.sorting import as_column, like_set, sort_keys
from matclust.mscript.library.tables import as_table, select, variable_names
from matclust.mscript.values import (
    Cell,
    Function,
    Strings,
    Table,
    Value,
    cell,
    normal,
    numel,
    shape_of,
    to_texts,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session


def grouping(keys: Table, keep_missing: bool = False) -> tuple[np.ndarray, Table]:
    """Each row's group from 0, or -1 if a key is missing; and each group's keys."""
    numbers = sort_keys(keys).astype(float)
    for place, items in enumerate(keys.columns.values()):
        if type(items) is Cell:
            numbers[[text == "" for text in to_texts(items)], place] = np.nan
    rows = np.flatnonzero(keep_missing | ~np.isnan(numbers).any(axis=1))
    firsts, kinds = distinct_rows(np.where(np.isnan(numbers), np.inf, numbers)[rows])
    codes = np.full(keys.height, -1)
    codes[rows] = kinds
    return codes, Table(take_rows(keys, rows[firsts]).columns, len(firsts))


def key_table(*keys: Value) -> Table:
    for other in keys[1:]:
        if numel(other) != numel(keys[0]):
            raise mismatch(keys[0], other)
    return Table({str(k): as_column(x) for k, x in enumerate(keys)}, numel(keys[0]))


def findgroups(first: Value, *others: Value) -> tuple[Value, ...]:
    codes, keys = grouping(first if type(first) is Table else key_table(first, *others))
    numbers = column(np.where(codes < 0, np.nan, codes + 1))
    if type(first) is Table:
        return numbers, keys
    return tuple(like_set(normal(x), first) for x in (numbers, *keys.columns.values()))


def splitapply(f: Value, *args: Value, nargout: int, session: Session) -> tuple[Value, ...] | None:
    *data, groups = args
    arrays = [items for x in data for items in (x.columns.values() if type(x) is Table else [x])]
    across = is_row(groups) and numel(groups) > 1
    if across:
        arrays = [session.call("transpose", x)[0] for x in arrays]
    codes = np.nan_to_num(flat(groups)).astype(int) - 1
    results = []
    for rows in group_rows(codes, codes.max() + 1):
        parts = [take_rows(x, rows) for x in arrays]
        parts = [session.call("transpose", part)[0] for part in parts] if across else parts
        results.append(session.call(f, *parts, nargout=nargout))
    if not all(results):
        return None
    return tuple(concatenate([r[k] for r in results], int(across)) for k in range(max(nargout, 1)))


def by_group(function: Callable[[Value], Value], items: Value, codes: np.ndarray) -> Value:
    return concatenate(
        [function(take_rows(items, rows)) for rows in group_rows(codes, codes.max() + 1)], 0
    )


def _counted(x: Table, which: Value, keep_missing: bool) -> tuple[np.ndarray, Table]:
    codes, keys = grouping(select(x, variable_names(x, which)), keep_missing)
    counts = normal(column(np.bincount(codes[codes >= 0])))
    return codes, Table(keys.columns | {"GroupCount": counts}, keys.height)


def groupcounts(x: Value, which: Value = None) -> Value:
    codes, result = _counted(x if type(x) is Table else key_table(x), which, True)
    percent = normal(100 * floats(result.columns["GroupCount"]) / len(codes))
    if type(x) is Table:
        return Table(result.columns | {"Percent": percent}, result.height)
    return result.columns["GroupCount"], result.columns["0"], percent


_SKIP_NAN = ("mean", "sum", "median", "std", "var")
_COUNTS = ("nummissing", "nnz", "numunique")
_METHODS = ("mean", "sum", "min", "max", "range", "median", "mode", "var", "std", *_COUNTS)


def _statistics(methods: Value, session: Session) -> dict[str, Callable[[Value], Value]]:
    def statistic(name: str, x: Value) -> Value:
        if name in ("min", "max"):
            return session.call(name, x, np.zeros((0, 0)), 1.0)[0]
        if name in _COUNTS:
            missing = ismissing(x)
            if name == "numunique":
                columns = zip(sort_keys(x).T, missing.T, strict=True)
                return normal(np.array([len(set(keys[~gaps])) for keys, gaps in columns], float))
            counted = missing if name == "nummissing" else ~missing & (floats(x) != 0)
            return normal(counted.sum(axis=0) * 1.0)
        weight = [0.0] * (name in ("std", "var"))
        return session.call(name, x, *weight, 1.0, *["omitnan"] * (name in _SKIP_NAN))[0]

    found: dict[str, Callable[[Value], Value]] = {}
    for method in methods.items() if type(methods) in (Cell, Strings) else [methods]:
        if isinstance(method, Function):
            found[f"fun{sum(key.startswith('fun') for key in found) + 1}"] = method
        else:
            name = choice(method, *_METHODS, "all")
            found |= {x: partial(statistic, x) for x in (_METHODS if name == "all" else [name])}
    return found


def groupsummary(
    x: Value, groups: Value, methods: Value = None, which: Value = None, *, session: Session
) -> Value:
    functions = {} if methods is None else _statistics(methods, session)
    if type(x) is not Table:
        codes, keys = _counted(key_table(groups), None, True)
        return concatenate(
            [by_group(f, x, codes) for f in functions.values()], 1
        ), *keys.columns.values()
    codes, result = _counted(x, groups, True)
    for name in variable_names(x, which):
        for title, f in (
            functions.items() if which is not None or name not in result.columns else ()
        ):
            result.columns[f"{title}_{name}"] = by_group(f, x.columns[name], codes)
    return result


def varfun(f: Value, x: Value, *args: Value, session: Session) -> Value:
    given = options(args, InputVariables=None, GroupingVariables=None, OutputFormat="table")
    function, names = session.function(f), variable_names(as_table(x), given["InputVariables"])
    prefix = "Fun" if function.name.startswith("@") else function.name
    form = choice(given["OutputFormat"], "table", "uniform", "cell")
    if given["GroupingVariables"] is None:
        first, results = {}, {name: function(x.columns[name]) for name in names}
    else:
        codes, keys = _counted(x, given["GroupingVariables"], False)
        first, names = keys.columns, [name for name in names if name not in keys.columns]
        results = {name: by_group(function, x.columns[name], codes) for name in names}
    if form != "table":
        return cell(results.values()) if form == "cell" else concatenate([*results.values()], 1)
    columns = first | {f"{prefix}_{name}": value for name, value in results.items()}
    return Table(columns, shape_of(next(iter(columns.values()), np.zeros((0, 0))))[0])


def rowfun(f: Value, x: Value, *args: Value, session: Session) -> Value:
    given = options(args, InputVariables=None, OutputVariableNames="Var1", OutputFormat="table")
    names, form = (
        to_texts(given["OutputVariableNames"]),
        choice(given["OutputFormat"], "table", "uniform"),
    )
    inputs = [x.columns[name] for name in variable_names(as_table(x), given["InputVariables"])]
    outputs = (
        splitapply(f, *inputs, column(range(1, x.height + 1)), nargout=len(names), session=session)
        or ()
    )
    return (
        outputs[0]
        if form == "uniform"
        else Table(dict(zip(names, outputs, strict=True)), x.height, x.row_names)
    )
