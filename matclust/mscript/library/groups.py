"""Groups of rows, and their summaries."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    floats,
    is_row,
    is_vector,
    mismatch,
    options,
    split_options,
    take_rows,
)
from matclust.mscript.library.applying import group_rows
from matclust.mscript.library.binning import discretize
from matclust.mscript.library.cells import num2cell
from matclust.mscript.library.cleaning import ismissing
from matclust.mscript.library.sets import distinct_rows
from matclust.mscript.library.sorting import as_column, like_set, sort_keys
from matclust.mscript.library.tables import as_table, select, variable_names
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Cell,
    Function,
    Strings,
    Table,
    Value,
    cell,
    is_cellstr,
    is_numeric,
    is_true,
    normal,
    numel,
    shape_of,
    to_texts,
)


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
        weight = [0.0] if name in ("std", "var") else []
        flags = ["omitnan"] if name in _SKIP_NAN else []
        return session.call(name, x, *weight, 1.0, *flags)[0]

    found: dict[str, Callable[[Value], Value]] = {}
    for method in methods.items() if type(methods) in (Cell, Strings) else [methods]:
        if isinstance(method, Function):
            found[f"fun{sum(key.startswith('fun') for key in found) + 1}"] = method
        else:
            name = choice(method, *_METHODS, "all")
            found |= {x: partial(statistic, x) for x in (_METHODS if name == "all" else [name])}
    return found


def _counted(keys: Table, keep_missing: Value) -> tuple[np.ndarray, Table]:
    """As `grouping`, with each group's size beside its keys."""
    codes, levels = grouping(keys, is_true(keep_missing))
    counts = normal(column(np.bincount(codes[codes >= 0])))
    return codes, Table(levels.columns | {"GroupCount": counts}, levels.height)


def _keys(x: Value, groups: Value, rest: list[Value]) -> Table:
    """The grouping variables. If `rest` starts with the edges or number of bins, it loses them."""
    if type(x) is Table:
        keys = select(x, variable_names(x, groups))
    elif type(groups) is Cell and not is_cellstr(groups):
        keys = key_table(*groups.items())
    else:
        keys = key_table(*[groups] if is_vector(groups) else num2cell(groups, 1.0).items())
    if not (rest and is_numeric(rest[0])):
        return keys
    edges = rest.pop(0)
    binned = {f"disc_{k}": discretize(v, edges, "categorical")[0] for k, v in keys.columns.items()}
    return Table(binned, keys.height)


def _levels(counted: Table) -> Value:
    """The keys of `_counted`, as they are given back for arrays."""
    *keys, _ = counted.columns.values()
    return keys[0] if len(keys) == 1 else cell(keys)


def groupcounts(x: Value, *args: Value) -> Value:
    rest, given = split_options(args, IncludeMissingGroups=True)
    keys = _keys(x, rest.pop(0) if type(x) is Table else x, rest)
    at_most(rest, 0)
    codes, result = _counted(keys, given["IncludeMissingGroups"])
    percent = normal(100 * floats(result.columns["GroupCount"]) / (codes >= 0).sum())
    if type(x) is Table:
        return Table(result.columns | {"Percent": percent}, result.height)
    return result.columns["GroupCount"], _levels(result), percent


def groupsummary(x: Value, groups: Value, *args: Value, session: Session) -> Value:
    rest, given = split_options(args, IncludeMissingGroups=True)
    codes, result = _counted(_keys(x, groups, rest), given["IncludeMissingGroups"])
    methods, which = at_most(rest, 2)
    functions = {} if methods is None else _statistics(methods, session)
    if type(x) is not Table:
        found = concatenate([by_group(f, x, codes) for f in functions.values()], 1)
        return found, _levels(result), result.columns["GroupCount"]
    left_out = variable_names(x, groups) if which is None else []
    for name in variable_names(x, which):
        if name not in left_out:
            for title, f in functions.items():
                result.columns[f"{title}_{name}"] = by_group(f, x.columns[name], codes)
    return result


def _applied(
    function: Callable[[Table], dict[str, Value]], x: Value, given: dict[str, Value], by_row: bool
) -> Value:
    """`varfun` or `rowfun`. `function` gives new variables from the inputs' rows in one group."""
    form = choice(given["OutputFormat"], "table", "uniform", "cell")
    names, keys = variable_names(as_table(x), given["InputVariables"]), None
    if given["GroupingVariables"] is not None:
        codes, keys = _counted(_keys(x, given["GroupingVariables"], []), False)
        if given["InputVariables"] is None:
            names = [name for name in names if name not in keys.columns]
    else:
        codes = np.arange(x.height) * by_row
    inputs = select(x, names)
    parts = [function(take_rows(inputs, rows)) for rows in group_rows(codes, codes.max() + 1)]
    if form == "cell":
        return cell((part[name] for name in parts[0] for part in parts), (len(parts), -1))
    columns = {name: concatenate([part[name] for part in parts], 0) for name in parts[0]}
    if form == "uniform":
        return concatenate([*columns.values()], 1)
    heights = [shape_of(next(iter(part.values())))[0] for part in parts]
    if keys is not None:
        columns = take_rows(keys, np.arange(len(parts)).repeat(heights)).columns | columns
    return Table(columns, sum(heights), x.row_names if by_row and keys is None else ())


_APPLYING = {"InputVariables": None, "GroupingVariables": None, "OutputFormat": "table"}


def varfun(f: Value, x: Value, *args: Value, session: Session) -> Value:
    function = session.function(f)
    prefix = "Fun" if function.name.startswith("@") else function.name

    def results(rows: Table) -> dict[str, Value]:
        return {f"{prefix}_{name}": function(items) for name, items in rows.columns.items()}

    return _applied(results, x, options(args, **_APPLYING), by_row=False)


def rowfun(f: Value, x: Value, *args: Value, session: Session) -> Value:
    given = options(args, **_APPLYING, OutputVariableNames=None, SeparateInputs=True)
    groups, titles = given["GroupingVariables"], given["OutputVariableNames"]
    place = 1 if groups is None else len(variable_names(x, groups)) + 2
    names = [f"Var{place}"] if titles is None else to_texts(titles)

    def results(rows: Table) -> dict[str, Value]:
        inputs = [*rows.columns.values()]
        inputs = inputs if is_true(given["SeparateInputs"]) else [concatenate(inputs, 1)]
        return dict(zip(names, session.call(f, *inputs, nargout=len(names)), strict=True))

    return _applied(results, x, given, by_row=True)
