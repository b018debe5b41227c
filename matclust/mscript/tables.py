"""Reading parts of tables."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from matclust.mscript import concat, indexing
from matclust.mscript.errors import ScriptError
from matclust.mscript.subscripts import check_bounds, is_colon, resolve
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Function,
    Strings,
    Table,
    Value,
    cell,
    class_of,
    is_char,
    is_true,
    normal,
    numel,
    shape_of,
    strings,
    to_texts,
)

PER_VARIABLE = ("VariableDescriptions", "VariableUnits")  # Empty, or a text for each.


def places_of(subscript: Value, names: Sequence[str], extent: int) -> tuple[np.ndarray, list[str]]:
    """The places, from 0, that a subscript picks, and any names in it that are new."""
    if is_colon(subscript) or not (is_char(subscript) or type(subscript) in (Cell, Strings)):
        return resolve(subscript, extent).array(), []
    wanted = to_texts(subscript)
    places = {name: place for place, name in enumerate(names)}
    added = [name for name in dict.fromkeys(wanted) if name not in places]
    places |= {name: extent + i for i, name in enumerate(added)}
    return np.array([places[name] for name in wanted], np.intp), added


def existing_places(table: Table, subscripts: Sequence[Value]) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the variables that two subscripts pick."""
    check_two(subscripts)
    rows, unknown_rows = places_of(subscripts[0], table.row_names, table.height)
    chosen = subscripts[1]
    if isinstance(chosen, Function):  # What `vartype` gives: a test of one variable.
        chosen = normal(np.array([is_true(chosen(x)) for x in table.columns.values()], bool))
    variables, unknown = places_of(chosen, list(table.columns), len(table.columns))
    if unknown:
        raise _no_variable(table, unknown[0])
    if unknown_rows:
        name = unknown_rows[0]
        raise ScriptError(
            "MATLAB:table:UnrecognizedRowName",
            f"The table has no row '{name}'.",
            f"无法识别表的行名称 '{name}'。",
        )
    check_bounds([int(x.max(initial=-1)) + 1 for x in (rows, variables)], shape_of(table))
    return rows, variables


def with_row_numbers(table: Value, *subscripts: Value) -> Sequence[Value]:
    """The subscripts of ``table.name(rows, ...)``, in which rows may be given by name."""
    rows = subscripts[0] if subscripts and type(table) is Table else None
    if type(rows) not in (str, Cell, Strings) or is_colon(rows):
        return subscripts
    return [as_subscript(existing_places(table, [rows, ":"])[0]), *subscripts[1:]]


def as_subscript(places: np.ndarray) -> Value:
    """Places, counted from 0, as MATLAB gives them."""
    return normal(places + 1.0)


def check_two(subscripts: Sequence[Value]) -> None:
    """Raise unless there are two subscripts."""
    if len(subscripts) != 2:
        raise ScriptError(
            "MATLAB:table:NDSubscript",
            "A table takes two subscripts, as in t(rows, variables).",
            "表需要两个下标，如 t(行, 变量)。",
        )


def _no_variable(table: Table, name: str) -> ScriptError:
    names = ", ".join(list(table.columns)[:20])
    return ScriptError(
        "MATLAB:table:UnrecognizedVarName",
        f"The table has no variable '{name}'. It has {names or 'none'}.",
        f"无法识别表变量名称 '{name}'。现有变量：{names}。",
    )


def index(table: Table, subscripts: Sequence[Value]) -> Table:
    """``table(rows, variables)``."""
    rows, variables = existing_places(table, subscripts)
    every = list(table.columns)
    names = [every[place] for place in variables.tolist()]
    columns = [table.columns[name] for name in names]
    if not is_colon(subscripts[0]):
        picked = as_subscript(rows)
        columns = [indexing.index(x, [picked] + [":"] * (len(shape_of(x)) - 1)) for x in columns]
    row_names = [table.row_names[row] for row in rows.tolist()] if table.row_names else []
    properties = table.properties | {
        name: indexing.index(texts, [as_subscript(variables)])
        for name, texts in _per_variable(table).items()
    }
    named = dict(zip(_distinct(names), columns, strict=True))
    return Table(named, len(rows), tuple(_distinct(row_names)), properties)


def _distinct(names: list[str]) -> list[str]:
    """Names, with _1, _2 and so on after those that are repeated."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    repeats: dict[str, int] = {}
    distinct = []
    for name in names:
        count = repeats.get(name, -1) + 1
        while count and f"{name}_{count}" in taken:
            count += 1
        repeats[name] = count
        distinct.append(f"{name}_{count}" if count else name)
    return distinct


def _per_variable(table: Table) -> dict[str, Value]:
    """Those of `PER_VARIABLE` that are set, with blanks for variables that were added since."""
    width = len(table.columns)
    return {
        name: cell((to_texts(texts) + [""] * width)[:width])
        for name, texts in table.properties.items()
        if name in PER_VARIABLE and numel(texts)
    }


def contents(table: Table) -> Value:
    """``table{:, :}``."""
    columns = list(table.columns.values())
    if not columns:
        return np.zeros((table.height, 0))
    kinds = [type(column) is Cell for column in columns]
    if any(kinds) and not all(kinds) and Strings not in map(type, columns):
        names = [list(table.columns)[kinds.index(kind)] for kind in (True, False)]
        raise ScriptError(
            "MATLAB:table:ExtractDataIncompatibleTypeError",
            "The variables '{}' and '{}' cannot form one array: only the first is a cell array."
            "".format(*names),
            "无法串联表变量 '{}' 和 '{}'，因为只有前者是元胞数组。".format(*names),
        )
    return concat.concatenate(columns, 1)


def get(table: Table, name: str) -> Value:
    """``table.name``."""
    if name in table.columns:
        return table.columns[name]
    if name == "Variables":
        return contents(table)
    row_names = cell(table.row_names, (-1, 1) if table.row_names else (0, 0))
    if name == "Row":
        return row_names
    if name != "Properties":
        raise _no_variable(table, name)
    others = {name: x for name, x in table.properties.items() if name not in PER_VARIABLE}
    return {
        "Description": "",
        "UserData": EMPTY,
        "DimensionNames": cell(["Row", "Variables"]),
        "VariableNames": cell(table.columns),
        "VariableTypes": strings(map(class_of, table.columns.values())),
        **dict.fromkeys(PER_VARIABLE, cell([], (0, 0))),
        "RowNames": row_names,
        **others,
        **_per_variable(table),
    }
