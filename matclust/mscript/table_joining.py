"""Tables side by side, one above another, and as operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from matclust.mscript import concat
from matclust.mscript.errors import ScriptError
from matclust.mscript.table_assignment import array_parts, as_stored, table_parts
from matclust.mscript.tables import get, index
from matclust.mscript.values import (
    Cell,
    Table,
    Value,
    cell,
    numel,
    shape_of,
    wrong_class,
)


def concatenate(values: Sequence[Value], axis: int) -> Table:
    """``[a; b]`` or ``[a, b]``, of tables and cell arrays."""
    values = [value for value in values if shape_of(value) != (0, 0)] or [Table({}, 0)]
    first = next((value for value in values if type(value) is Table), None)
    if first is None:
        first = Table({f"Var{i + 1}": 0.0 for i in range(shape_of(values[0])[1])}, 0)
    return _side_by_side(values, first) if axis else _stacked(values, first)


def _side_by_side(values: Sequence[Value], first: Table) -> Table:
    columns: dict[str, Value] = {}
    row_names: tuple[str, ...] = ()
    for value in values:
        if type(value) not in (Table, Cell) or shape_of(value)[0] != first.height:
            raise wrong_class(value, f"a table of {first.height} rows", f" {first.height} 行的表")
        if type(value) is Cell:
            for part in array_parts(value, [1] * shape_of(value)[1]):
                columns[f"Var{len(columns) + 1}"] = as_stored(part, None)
            continue
        if repeated := [name for name in value.columns if name in columns]:
            raise ScriptError(
                "MATLAB:table:DuplicateVarNames",
                f"Both tables have a variable '{repeated[0]}'.",
                f"表变量名称 '{repeated[0]}' 重复。",
            )
        if row_names and value.row_names:
            value = index(value, [cell(row_names), ":"])
        columns |= value.columns
        row_names = row_names or value.row_names
    return Table(columns, first.height, row_names, first.properties if first is values[0] else {})


def _stacked(values: Sequence[Value], first: Table) -> Table:
    parts: dict[str, list[Value]] = {name: [] for name in first.columns}
    for value in values:
        if type(value) is Table:
            if set(value.columns) != set(parts):
                raise wrong_class(value, "tables with the same variables", "变量名称相同的表")
            columns = [value.columns[name] for name in parts]
        else:
            cells = zip(table_parts(value, len(parts)), first.columns.values(), strict=True)
            columns = [as_stored(part, column) for part, column in cells]
        for pieces, column in zip(parts.values(), columns, strict=True):
            if type(column) is not Cell or numel(column):  # Empty cells commit to no class.
                pieces.append(column)
    stacked = {name: concat.concatenate(x or [first.columns[name]], 0) for name, x in parts.items()}
    height = sum(shape_of(value)[0] for value in values)
    return Table(stacked, height, _stacked_row_names(values), first.properties)


def _stacked_row_names(values: Sequence[Value]) -> tuple[str, ...]:
    names: list[str] = []
    if any(getattr(value, "row_names", ()) for value in values):
        for value in values:
            rows = range(len(names) + 1, len(names) + shape_of(value)[0] + 1)
            names += getattr(value, "row_names", ()) or [f"Row{row}" for row in rows]
    return tuple(names)


def by_column(operation: Callable[[Value, Value], Value], a: Value, b: Value) -> Table:
    """An element-wise operator, applied to each variable of a table."""
    table = a if type(a) is Table else b
    widths = [shape_of(column)[1] for column in table.columns.values()]

    def operands(value: Value) -> list[Value]:
        if type(value) is Table:
            return [get(value, name) for name in table.columns]
        return [value] * len(widths) if shape_of(value)[1] == 1 else array_parts(value, widths)

    results = list(map(operation, operands(a), operands(b)))
    height = shape_of(results[0])[0] if results else table.height
    return replace(table, columns=dict(zip(table.columns, results, strict=True)), height=height)
