"""Indexing of tables, and assignment to their parts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from sys import getrefcount

import numpy as np

from matclust.mscript import assignment, concat, indexing
from matclust.mscript.errors import ScriptError
from matclust.mscript.storing import SOLE
from matclust.mscript.subscripts import check_bounds, is_colon, resolve
from matclust.mscript.values import (
    Cell,
    Function,
    Strings,
    Table,
    Value,
    cell,
    elements,
    is_char,
    is_true,
    normal,
    numel,
    rebuilt,
    shape_of,
    to_texts,
    wrong_class,
)


def _places(subscript: Value, names: Sequence[str], extent: int) -> tuple[np.ndarray, list[str]]:
    """The places, from 0, that a subscript picks, and any names in it that are new."""
    if is_colon(subscript) or not (is_char(subscript) or type(subscript) in (Cell, Strings)):
        return resolve(subscript, extent).array(), []
    wanted = to_texts(subscript)
    places = {name: place for place, name in enumerate(names)}
    added = [name for name in dict.fromkeys(wanted) if name not in places]
    places |= {name: extent + i for i, name in enumerate(added)}
    return np.array([places[name] for name in wanted], np.intp), added


def _existing(table: Table, subscripts: Sequence[Value]) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the variables that two subscripts pick."""
    _check_two(subscripts)
    rows, unknown_rows = _places(subscripts[0], table.row_names, table.height)
    chosen = subscripts[1]
    if isinstance(chosen, Function):  # What `vartype` gives: a test of one variable.
        chosen = normal(np.array([is_true(chosen(x)) for x in table.columns.values()], bool))
    variables, unknown = _places(chosen, list(table.columns), len(table.columns))
    if unknown:
        raise _no_variable(table, unknown[0])
    if unknown_rows:
        name = unknown_rows[0]
        raise ScriptError(
            "MATLAB:table:UnrecognizedRowName",
            f"The table has no row '{name}'.",
            f"无法识别表的行名称 '{name}'。",
        )
    check_bounds([resolve(_subscript(x), 0) for x in (rows, variables)], shape_of(table))
    return rows, variables


def _subscript(places: np.ndarray) -> Value:
    return normal(places + 1.0)


def _check_two(subscripts: Sequence[Value]) -> None:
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


def _rows_of(column: Value, rows: Value) -> list[Value]:
    return [rows] + [":"] * (len(shape_of(column)) - 1)


def index(table: Table, subscripts: Sequence[Value]) -> Table:
    """``table(rows, variables)``."""
    rows, variables = _existing(table, subscripts)
    names = list(table.columns)
    columns = {names[place]: table.columns[names[place]] for place in variables}
    if not is_colon(subscripts[0]):
        picked = _subscript(rows)
        columns = {name: indexing.index(x, _rows_of(x, picked)) for name, x in columns.items()}
    row_names = tuple(table.row_names[row] for row in rows) if table.row_names else ()
    properties = {
        name: indexing.index(value, [_subscript(variables)])
        if name.startswith("Variable") and numel(value) == len(names)
        else value
        for name, value in table.properties.items()
    }
    return Table(columns, len(rows), row_names, properties)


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
    defaults = {
        "Description": "",
        "UserData": np.zeros((0, 0)),
        "DimensionNames": cell(["Row", "Variables"]),
        "VariableNames": None,
        "VariableDescriptions": cell([], (0, 0)),
        "VariableUnits": cell([], (0, 0)),
    }
    names = {"VariableNames": cell(table.columns), "RowNames": row_names}
    return defaults | table.properties | names


def _with_properties(table: Table, properties: dict[str, Value]) -> Table:
    others = dict(properties)
    names = _checked_names(others.pop("VariableNames"), len(table.columns))
    given = others.pop("RowNames")
    row_names = _checked_names(given, table.height) if numel(given) else []
    columns = dict(zip(names, table.columns.values(), strict=True))
    return Table(columns, table.height, tuple(row_names), others)


def _checked_names(given: Value, count: int) -> list[str]:
    names = to_texts(given)
    if len(names) != count or len(set(names)) != count:
        raise wrong_class(given, f"{count} different names", f" {count} 个互不相同的名称")
    return names


def store(table: Table, steps: Sequence[assignment.Step], new: Value, owned: bool) -> Table:
    """Assign through `steps`, as `assignment.store` does."""
    (kind, key), rest = steps[0], steps[1:]
    if kind == "(":
        if rest:
            new = store(index(table, key), rest, new, False)
        return remove(table, key) if new is None else assign(table, key, new)
    if kind == "{":
        if rest:
            new = assignment.store(contents(index(table, key)), rest, new, False)
        return assign(table, key, new, braces=True)
    if key == "Variables" and key not in table.columns:
        return store(table, [assignment.Step("{", [":", ":"]), *rest], new, owned)
    if key == "Row" and key not in table.columns:
        steps = [assignment.Step(".", "Properties"), assignment.Step(".", "RowNames"), *rest]
        return store(table, steps, new, owned)
    if key == "Properties":
        if len(rest) > 1 and rest[1].kind != "." and str(rest[0].key).startswith("Variable"):
            places, _ = _places(rest[1].key[-1], list(table.columns), len(table.columns))
            rest = [rest[0], assignment.Step(rest[1].kind, [_subscript(places)]), *rest[2:]]
        changed = assignment.store(get(table, key), rest, new, False) if rest else new
        return _with_properties(table, changed)
    if rest:
        owned = owned and getrefcount(table.columns) == SOLE and key in table.columns
        owned = owned and getrefcount(table.columns[key]) == SOLE
        new = assignment.store(table.columns.get(key), rest, new, owned)
        if key not in table.columns and len(rest[0].key) == 1 and shape_of(new)[0] == 1:
            new = indexing.index(new, [":"])
        return _padded(replace(table, columns=table.columns | {key: new}))
    if concat.is_null(new) and key in table.columns:
        return remove(table, [":", key])
    if not table.columns and not table.height:
        return replace(table, columns={key: new}, height=shape_of(new)[0])
    if shape_of(new)[0] != table.height:
        raise wrong_class(new, f"a variable of {table.height} rows", f" {table.height} 行的变量")
    return replace(table, columns=table.columns | {key: new})


def _padded(table: Table) -> Table:
    """A table whose variables and row names have all been lengthened to match the longest."""
    heights = [shape_of(column)[0] for column in table.columns.values()]
    height = max([table.height, *heights])
    if all(each == table.height for each in heights):
        return table
    columns = {name: _lengthened(column, height) for name, column in table.columns.items()}
    added = [f"Row{row + 1}" for row in range(len(table.row_names), height)]
    row_names = (*table.row_names, *added) if table.row_names else ()
    return Table(columns, height, row_names, table.properties)


def _lengthened(column: Value, height: int) -> Value:
    if shape_of(column)[0] == height:
        return column
    # Growing to one row more fills the gap as assignment does.
    sample = indexing.index(column, [1.0]) if numel(column) else None
    if sample is None:
        sample = rebuilt(column, np.zeros((1, 1), elements(column).dtype))
    grown = assignment.assign(column, [height + 1.0, 1.0], sample)
    return assignment.remove(grown, _rows_of(grown, height + 1.0))


def assign(table: Table, subscripts: Sequence[Value], new: Value, braces: bool = False) -> Table:
    """``table(rows, variables) = new``, or the same with braces."""
    _check_two(subscripts)
    if type(new) is Table and not table.columns:
        blank = index(new, [np.zeros((0, 0)), ":"])
        table = replace(blank, row_names=())
    elif not table.columns and is_colon(subscripts[1]):
        subscripts = [subscripts[0], range(1, shape_of(new)[1] + 1)]
    rows, new_rows = _places(subscripts[0], table.row_names, table.height)
    variables, new_names = _places(subscripts[1], list(table.columns), len(table.columns))
    names = [*table.columns, *new_names]
    names += [f"Var{place + 1}" for place in range(len(names), variables.max(initial=-1) + 1)]
    chosen = [names[place] for place in variables]
    widths = [shape_of(table.columns.get(name, 0.0))[1] for name in chosen]
    parts = array_parts(new, widths) if braces else table_parts(new, len(chosen))
    picked = ":" if is_colon(subscripts[0]) and not table.height else _subscript(rows)
    columns = dict(table.columns)
    for name, part in zip(chosen, parts, strict=True):
        old = columns.get(name)
        columns[name] = assignment.assign(old, [picked, ":"], as_stored(part, old, braces))
    return _padded(replace(table, columns=columns, row_names=(*table.row_names, *new_rows)))


def as_stored(part: Value, column: Value, braces: bool) -> Value:
    """A cell's contents go into a variable, unless that holds cells itself or they are text."""
    if braces or type(part) is not Cell or type(column) is Cell:
        return part
    if any(map(is_char, part.items())):
        return part
    return concat.concatenate(part.items(), 0)


def array_parts(new: Value, widths: list[int]) -> list[Value]:
    """An array, divided among variables of these widths."""
    if numel(new) == 1 or len(widths) == 1:
        return [new] * len(widths)
    if shape_of(new)[1] != sum(widths):
        raise wrong_class(new, f"{sum(widths)} columns", f" {sum(widths)} 列")
    stops = np.cumsum(widths).tolist()
    spans = [range(stop - width + 1, stop + 1) for stop, width in zip(stops, widths, strict=True)]
    return [indexing.index(new, [":", span]) for span in spans]


def table_parts(new: Value, count: int) -> list[Value]:
    """A table or cell array, divided among `count` variables."""
    if type(new) is Cell:
        return array_parts(new, [1] * count)
    if type(new) is not Table or len(new.columns) not in (1, count):
        expected = f"a table or cell array of {count} columns (use {{}} to assign numbers)"
        raise wrong_class(new, expected, f" {count} 列的表或元胞数组（赋数值请用 {{}}）")
    return list(new.columns.values()) * (count // len(new.columns))


def remove(table: Table, subscripts: Sequence[Value]) -> Table:
    """``table(rows, :) = []`` or ``table(:, variables) = []``."""
    rows, variables = _existing(table, subscripts)
    if is_colon(subscripts[0]) and not is_colon(subscripts[1]):
        return index(table, [":", _subscript(np.delete(np.arange(len(table.columns)), variables))])
    if not is_colon(subscripts[1]):
        raise wrong_class(subscripts[1], "a colon as one subscript", "一个冒号下标")
    return index(table, [_subscript(np.delete(np.arange(table.height), rows)), ":"])
