"""Tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript import tables
from matclust.mscript.concat import concatenate
from matclust.mscript.errors import ScriptError
from matclust.mscript.indexing import index
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    is_empty,
    options,
    positions,
    split_options,
    take_rows,
    whole_numbers,
)
from matclust.mscript.library.cells import cell_, cell_data, field_names, records_of, struct_array
from matclust.mscript.library.classes import isa
from matclust.mscript.library.dates import Times
from matclust.mscript.library.text import distinct_names, valid_name
from matclust.mscript.session import Session
from matclust.mscript.text import to_strings
from matclust.mscript.values import (
    DTYPES,
    Categorical,
    Cell,
    Function,
    Strings,
    Table,
    Value,
    cell,
    class_of,
    is_cellstr,
    is_char,
    is_true,
    normal,
    shape_of,
    to_int,
    to_text,
    to_texts,
    wrong_class,
)

_NAMING = {"VariableNames": None, "RowNames": None}


def as_table(x: Value) -> Table:
    """A value that must be a table."""
    if type(x) is not Table:
        raise wrong_class(x, "a table", "表")
    return x


def variable_names(x: Table, which: Value) -> list[str]:
    """The variables meant by names, numbers, a mask or a test. None means all."""
    names = list(x.columns)
    if which is None:
        return names
    if isinstance(which, Function):
        return [name for name in names if is_true(which(x.columns[name]))]
    if class_of(which) == "logical":
        return [names[place] for place in np.flatnonzero(which)]
    if not (is_char(which) or type(which) in (Cell, Strings)):
        return [names[place] for place in positions(which, len(names)).ravel()]
    for name in to_texts(which):
        tables.get(x, name)
    return to_texts(which)


def _names(given: Value, count: int) -> list[str]:
    names = to_texts(given)
    if len(names) != count or len(set(names)) != count:
        raise wrong_class(given, f"{count} different names", f" {count} 个互不相同的名称")
    return names


def _build(
    columns: Sequence[Value], names: Sequence[str], given: dict[str, Value], height: int = 0
) -> Table:
    row_names = given.get("RowNames")
    heights = sorted({shape_of(items)[0] for items in columns})
    if len(heights) > 1:
        raise ScriptError(
            "MATLAB:table:UnequalVarLengths",
            f"A table's variables must have the same number of rows, but have {heights}.",
            f"表的所有变量必须具有相同的行数，但得到 {heights}。",
        )
    height = heights[0] if heights else height if is_empty(row_names) else len(to_texts(row_names))
    if given["VariableNames"] is not None:
        names = _names(given["VariableNames"], len(columns))
    rows = () if is_empty(row_names) else tuple(_names(row_names, height))
    return Table(dict(zip(distinct_names(names), columns, strict=True)), height, rows)


def _source_names(session: Session | None, count: int) -> list[str]:
    """The variables that the first `count` arguments are, with "" for an expression."""
    return [*(session.argument_names() if session else ()), *[""] * count][:count]


def _blank(kind: str, height: int) -> Value:
    if kind == "string":
        return Strings(np.full((height, 1), None))
    if kind == "categorical":
        return Categorical(np.zeros((height, 1), int), ())
    if kind in ("datetime", "duration"):
        return Times(np.full((height, 1), np.nan if kind == "datetime" else 0.0), kind)
    if kind in ("cell", "cellstr"):
        return cell_(float(height), 1.0) if kind == "cell" else cell([""] * height, (-1, 1))
    return normal(np.zeros((height, 1), DTYPES[choice(kind, *DTYPES)]))


def table(*args: Value, session: Session | None = None) -> Table:
    columns, given = split_options(args, Size=None, VariableTypes=None, **_NAMING)
    names = _source_names(session, len(columns))
    if given["Size"] is not None:
        columns = [
            _blank(kind, whole_numbers(given["Size"])[0])
            for kind in to_texts(given["VariableTypes"])
        ]
        names = [""] * len(columns)
    return _build(columns, [name or f"Var{k}" for k, name in enumerate(names, 1)], given)


def _numbered(session: Session | None, count: int) -> list[str]:
    stem = _source_names(session, 1)[0]
    return [stem] if stem and count == 1 else [f"{stem or 'Var'}{k + 1}" for k in range(count)]


def array2table(x: Value, *args: Value, session: Session | None = None) -> Table:
    height, width = shape_of(x)[:2]
    columns = [index(x, [":", k + 1.0]) for k in range(width)]
    return _build(columns, _numbered(session, width), options(args, **_NAMING), height)


def gathered(items: Sequence[Value]) -> Value:
    """A table's variable from its entries: an array if they are alike, and else a cell array."""
    if not items:
        return np.zeros((0, 1))
    if all(type(item) is float for item in items):
        return normal(column(items))
    alike = len({(class_of(item), shape_of(item)) for item in items}) == 1
    if alike and shape_of(items[0])[0] == 1 and class_of(items[0]) not in ("char", "cell"):
        return concatenate(items, 0)
    return cell(items, (len(items), 1))


def cell2table(x: Value, *args: Value, session: Session | None = None) -> Table:
    columns = [gathered(list(items)) for items in cell_data(x).T]
    return _build(columns, _numbered(session, len(columns)), options(args, **_NAMING))


def struct2table(x: Value, *args: Value) -> Table:
    given = options(args, AsArray=type(x) is not dict, RowNames=None) | {"VariableNames": None}
    names, records = field_names(x), records_of(x)
    if not is_true(given["AsArray"]):
        return _build(list(x.values()), names, given)
    return _build([gathered([record[name] for record in records]) for name in names], names, given)


def entries(items: Value) -> list[Value]:
    """A variable's rows, each taken out of its cell if it is in one."""
    if type(items) is Cell and shape_of(items)[1] == 1:
        return items.items()
    if type(items) is np.ndarray and items.dtype.char == "d" and items.shape[1:] == (1,):
        return items.ravel().tolist()
    return [normal(take_rows(items, np.array([row]))) for row in range(shape_of(items)[0])]


def table2cell(x: Value) -> Value:
    values = (entry for items in as_table(x).columns.values() for entry in entries(items))
    return cell(values, shape_of(x))


def table2struct(x: Value, *args: Value) -> Value:
    names = [valid_name(name) for name in as_table(x).columns]
    if is_true(options(args, ToScalar=False)["ToScalar"]):
        return dict(zip(names, x.columns.values(), strict=True))
    records = [dict(zip(names, row, strict=True)) for row in table2cell(x).data]
    return struct_array(records, (-1, 1), names)


def _end(last: bool, x: Value, count: Value = 8.0, *, nargout: int, session: Session) -> Value:
    rows = np.arange(shape_of(x)[0])
    part = take_rows(
        x, rows[max(len(rows) - to_int(count), 0) :] if last else rows[: to_int(count)]
    )
    if nargout:
        return part
    session.call("disp", part, nargout=0)
    return None


def select(x: Table, names: Sequence[str]) -> Table:
    """A table of these variables."""
    return index(x, [":", cell(names)])


def removevars(x: Value, which: Value) -> Table:
    gone = variable_names(as_table(x), which)
    return select(x, [name for name in x.columns if name not in gone])


def renamevars(x: Value, old: Value, new: Value) -> Table:
    renamed = dict(zip(variable_names(as_table(x), old), to_texts(new), strict=True))
    names = _names(cell(renamed.get(name, name) for name in x.columns), len(x.columns))
    return replace(x, columns=dict(zip(names, x.columns.values(), strict=True)))


def movevars(x: Value, which: Value, *args: Value) -> Table:
    moved, given = variable_names(as_table(x), which), options(args, Before=None, After=None)
    names, place = list(x.columns), len(x.columns)
    for side, anchor in enumerate(given.values()):
        if anchor is not None:
            place = names.index(variable_names(x, anchor)[0]) + side
    before, after = ([n for n in part if n not in moved] for part in (names[:place], names[place:]))
    return select(x, before + moved + after)


def addvars(x: Value, *args: Value, session: Session | None = None) -> Table:
    new, given = split_options(args, Before=None, After=None, NewVariableNames=None)
    sources = _source_names(session, len(new) + 1)[1:]
    names = [name or f"Var{k}" for k, name in enumerate(sources, len(as_table(x).columns) + 1)]
    added = _build(new, names, {"VariableNames": given.pop("NewVariableNames")})
    place = [part for pair in given.items() if pair[1] is not None for part in pair]
    return movevars(concatenate([x, added], 1), cell(added.columns), *place)


def splitvars(x: Value, *args: Value) -> Table:
    rest, given = split_options(args, NewVariableNames=None)
    wanted = variable_names(as_table(x), *at_most(rest, 1))
    columns: dict[str, Value] = {}
    for name, items in x.columns.items():
        width = shape_of(items)[1]
        if name not in wanted or width == 1 or is_char(items):
            columns[name] = items
            continue
        new = given["NewVariableNames"]
        names = [f"{name}_{k + 1}" for k in range(width)] if new is None else _names(new, width)
        columns |= {title: index(items, [":", k + 1.0]) for k, title in enumerate(names)}
    return Table(columns, x.height, x.row_names)


def changed_variables(x: Value, which: Value, change: Callable[[Value], Value]) -> Table:
    """A table in which some variables have been passed through a function."""
    changed = {name: normal(change(x.columns[name])) for name in variable_names(as_table(x), which)}
    return replace(x, columns=x.columns | changed)


def convertvars(x: Value, which: Value, kind: Value, *, session: Session) -> Table:
    return changed_variables(x, which, session.function(kind))


def rows2vars(x: Value, *args: Value) -> Table:
    given = options(args, VariableNamesSource=None, VariableNamingRule="modify")
    names = as_table(x).row_names or [f"Var{k + 1}" for k in range(x.height)]
    if (source := given["VariableNamesSource"]) is not None:
        names = to_texts(to_strings(x.columns[variable_names(x, source)[0]]))
        x = removevars(x, source)
    names = ruled_names(names, given["VariableNamingRule"])
    columns = [gathered(list(row)) for row in table2cell(x).data]
    first = {"OriginalVariableNames": cell(x.columns, (-1, 1))}
    return Table(first | dict(zip(names, columns, strict=True)), len(x.columns))


def ruled_names(names: Iterable[str], rule: Value) -> list[str]:
    """Distinct names of variables, as 'VariableNamingRule' asks."""
    is_modified = choice(rule, "modify", "preserve") == "modify"
    return distinct_names(map(valid_name, names) if is_modified else names)


class _OfType(Function):
    """What `vartype` gives: a test of a variable's class."""

    def __init__(self, kind: Value) -> None:
        self.name = to_text(kind)

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        return [is_cellstr(args[0]) if self.name == "cellstr" else isa(args[0], self.name)]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "table2array": lambda x: tables.contents(as_table(x)),
    "head": partial(_end, False),
    "tail": partial(_end, True),
    "vartype": _OfType,
}
