"""Assignment to parts of tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from sys import getrefcount

import numpy as np

from matclust.mscript import assignment, concat, indexing, nesting
from matclust.mscript.memory import check_size
from matclust.mscript.storing import SOLE, resized
from matclust.mscript.subscripts import is_colon
from matclust.mscript.tables import (
    PER_VARIABLE,
    as_subscript,
    check_two,
    contents,
    existing_places,
    get,
    index,
    places_of,
    with_row_numbers,
)
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Object,
    Strings,
    Table,
    Value,
    cell,
    elements,
    is_char,
    numel,
    rebuilt,
    shape_of,
    to_texts,
    wrong_class,
)

_VARIABLE_WORDS = 50  # About the memory that a variable takes besides its rows, in doubles.


def store(new: Value, steps: Sequence[nesting.Step], owned: bool, table: Table) -> Table:
    """Assign through `steps`, as `nesting.store` does."""
    (kind, key), rest = steps[0], steps[1:]
    if kind == "(":
        if rest:
            new = store(new, rest, False, index(table, key))
        return remove(table, key) if new is None else assign(table, key, new, owned)
    if kind == "{":
        if rest:
            new = nesting.store(new, rest, False, contents(index(table, key)))
        return assign(table, key, new, owned, braces=True)
    if key == "Variables" and key not in table.columns:
        return store(new, [("{", [":", ":"]), *rest], owned, table)
    if key == "Row" and key not in table.columns:
        return _store_property(table, [(".", "RowNames"), *rest], new)
    if key == "Properties":
        return _store_property(table, rest, new)
    if rest:
        return _store_in_variable(table, key, rest, new, owned)
    if concat.is_null(new) and key in table.columns:
        return remove(table, [":", key])
    if not table.columns and not table.height:
        return replace(table, columns={key: new}, height=shape_of(new)[0])
    if shape_of(new)[0] != table.height:
        raise wrong_class(new, f"a variable of {table.height} rows", f" {table.height} 行的变量")
    return replace(table, columns=table.columns | {key: new})


def _store_in_variable(
    table: Table, name: str, steps: Sequence[nesting.Step], new: Value, owned: bool
) -> Table:
    """``table.name(...) = new``. The variable may be new, and the table may grow."""
    (kind, key), rest = steps[0], steps[1:]
    if kind != "." and key:
        if name not in table.columns and is_colon(key[0]) and table.height:
            key = [range(1, table.height + 1), *key[1:]]
        key = with_row_numbers(table, *key)
    width = shape_of(table.columns.get(name, EMPTY))[1]
    owned = _owns_columns(table, owned) and getrefcount(table.columns.get(name)) == SOLE
    column = nesting.store(new, [(kind, key), *rest], owned, table.columns.get(name))
    if kind != "." and len(key) == 1 and width <= 1 < shape_of(column)[1]:
        column = indexing.index(column, [":"])  # It has grown as a row, as any other scalar would.
    height = shape_of(column)[0]
    if new is None and height != table.height:
        raise wrong_class(column, f"a variable of {table.height} rows", f" {table.height} 行的变量")
    changed = Table(table.columns | {name: column}, table.height, table.row_names, table.properties)
    return changed if height == table.height else _padded(changed)


def _owns_columns(table: Table, owned: bool) -> bool:
    return owned and getrefcount(table.columns) == SOLE


def _store_property(table: Table, steps: Sequence[nesting.Step], new: Value) -> Table:
    """``table.Properties... = new``. A list with an entry for each variable takes their names."""
    properties = get(table, "Properties")
    if len(steps) > 1 and steps[1][0] != "." and steps[0][1] in ("VariableNames", *PER_VARIABLE):
        (_, name), (kind, key) = steps[:2]
        places, _ = places_of(key[-1], list(table.columns), len(table.columns))
        steps = [steps[0], (kind, [as_subscript(places)]), *steps[2:]]
        if not numel(properties[name]):
            properties[name] = cell([""] * len(table.columns))
    properties = dict(nesting.store(new, steps, False, properties) if steps else new)
    names = _checked_names(properties.pop("VariableNames"), len(table.columns))
    given = properties.pop("RowNames")
    height = table.height if table.columns else numel(given)
    row_names = _checked_names(given, height) if numel(given) else []
    del properties["VariableTypes"]
    for name in PER_VARIABLE:
        properties[name] = cell(to_texts(properties[name]))
    columns = dict(zip(names, table.columns.values(), strict=True))
    return Table(columns, height, tuple(row_names), properties)


def _checked_names(given: Value, count: int) -> list[str]:
    names = to_texts(given)
    if len(names) != count or len(set(names)) != count:
        raise wrong_class(given, f"{count} different names", f" {count} 个互不相同的名称")
    return names


def _padded(table: Table) -> Table:
    """A table whose variables and row names have all been lengthened to match the longest."""
    height = max([table.height, *(shape_of(column)[0] for column in table.columns.values())])
    columns = {name: _lengthened(column, height) for name, column in table.columns.items()}
    added = [f"Row{row + 1}" for row in range(len(table.row_names), height) if table.row_names]
    return Table(columns, height, (*table.row_names, *added), table.properties)


def _lengthened(column: Value, height: int) -> Value:
    rows, width, *pages = shape_of(column)
    if rows == height:
        return column
    if isinstance(column, Object):
        # Growing to one row more fills the gap as assignment does.
        longer = column.assign([height + 1.0, 1.0], column.index([1.0]))
        return longer.assign([height + 1.0, ":"], None)
    blank: Value = EMPTY if type(column) is Cell else None
    if fields := getattr(column, "fields", column if type(column) is dict else None):
        blank = dict.fromkeys(fields, EMPTY)
    return rebuilt(column, resized(elements(column), (height, width or 1, *pages), False, blank))


def assign(
    table: Table, subscripts: Sequence[Value], new: Value, owned: bool, braces: bool = False
) -> Table:
    """``table(rows, variables) = new``, or the same with braces."""
    check_two(subscripts)
    if type(new) is Table and not table.columns and not braces:
        table = replace(index(new, [EMPTY, ":"]), row_names=())
    elif not table.columns and is_colon(subscripts[1]):
        subscripts = [subscripts[0], range(1, shape_of(new)[1] + 1)]
    rows, new_rows = places_of(subscripts[0], table.row_names, table.height)
    variables, new_names = places_of(subscripts[1], list(table.columns), len(table.columns))
    places = variables.tolist()
    check_size((table.height + _VARIABLE_WORDS, max(places, default=0)))
    names = [*table.columns, *new_names]
    names += [f"Var{place + 1}" for place in range(len(names), max(places, default=-1) + 1)]
    chosen = [names[place] for place in places]
    widths = [shape_of(table.columns.get(name, 0.0))[1] or 1 for name in chosen]
    parts = array_parts(new, widths) if braces else table_parts(new, len(chosen))
    picked = ":" if is_colon(subscripts[0]) and not table.height else as_subscript(rows)
    # An error in a later variable must not leave an earlier one changed.
    owned = _owns_columns(table, owned) and len(chosen) == 1
    changed = {}
    for name, part in zip(chosen, parts, strict=True):
        is_owned = owned and getrefcount(table.columns.get(name)) == SOLE
        old = table.columns.get(name)
        part = part if braces else as_stored(part, old)
        if old is not None and not numel(old) and (type(old) is Cell or concat.is_null(old)):
            old = None
        is_narrow = type(part) is float and old is not None and shape_of(old)[1] == 1
        changed[name] = assignment.assign2(part, picked, 1.0 if is_narrow else ":", is_owned, old)
    skipped = {name: np.zeros((table.height, 1)) for name in names if name not in table.columns}
    columns = table.columns | skipped | changed
    return _padded(Table(columns, table.height, (*table.row_names, *new_rows), table.properties))


def as_stored(part: Value, column: Value) -> Value:
    """What a column of cells gives a variable: its contents, unless they stay in cells there."""
    if type(part) is not Cell:
        return part
    items = part.items()
    holds_cells = type(column) is Cell and numel(column) > 0
    is_bare = not all(type(item) in (Cell, Strings) and numel(item) == 1 for item in items)
    if any(map(is_char, items)) or (holds_cells and is_bare):
        return part
    return concat.concatenate(items, 0)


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
    rows, variables = existing_places(table, subscripts)
    if is_colon(subscripts[1]):
        return index(table, [as_subscript(np.delete(np.arange(table.height), rows)), ":"])
    if not is_colon(subscripts[0]):
        raise wrong_class(subscripts[1], "a colon as one subscript", "一个冒号下标")
    return index(table, [":", as_subscript(np.delete(np.arange(len(table.columns)), variables))])
