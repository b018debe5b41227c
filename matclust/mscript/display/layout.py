"""Lays values out in lines: arrays in blocks of columns, structs by field, tables by variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from matclust._compat.tables import width as width_of
from matclust.mscript.display.entries import (
    cell_column,
    field_lines,
    handle_text,
    left_aligned,
    string_text,
    table_entries,
)
from matclust.mscript.display.numbers import style_of
from matclust.mscript.indexing import index
from matclust.mscript.values import (
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    char_rows,
    class_of,
    elements,
    is_char,
    is_numeric,
    numel,
    shape_of,
    size_text,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

# A line that `format loose` leaves blank, and `format compact` drops.
GAP = None
Lines = list[str | None]


def echo_text(name: str, value: Value, session: Session) -> str:
    """What ``name = value`` prints when no semicolon follows."""
    # An object with properties and a display of its own gives its own title.
    has_title = isinstance(value, Object) and value.properties() and value.display(session)
    title = "" if has_title else header(value)
    if _has_pages(value):
        top = [GAP, f"  {title}"] if title else []
        return _joined([*top, GAP, *_pages(name, value, session, quoted=True)], session)
    is_struct = type(value) in (dict, StructArray) or isinstance(value, Object)
    lines: Lines = [GAP, f"{name} = " if is_struct else f"{name} =", GAP]
    if title:
        lines += [f"  {title}", GAP]
    if body := _body(value, session, quoted=True):
        lines += [*body, GAP]
    elif not title:
        lines += ["     []", GAP]
    return _joined(lines, session)


def disp_text(value: Value, session: Session) -> str:
    """What ``disp(value)`` prints."""
    if type(value) is str:
        return value and value + "\n"
    if type(value) is Strings and numel(value) == 1:
        text = value.data.item()
        return f"{'<missing>' if text is None else text}\n"
    if _has_pages(value):
        return _joined([GAP, *_pages("", value, session, quoted=False)], session)
    lines = _body(value, session, quoted=False)
    if type(value) is StructArray or (isinstance(value, Object) and value.display(session) is None):
        lines = [f"  {header(value)}", GAP, *lines]
    return _joined([*lines, GAP] if lines and not is_char(value) else lines, session)


def _joined(lines: Lines, session: Session) -> str:
    return "".join(f"{line or ''}\n" for line in lines if line is not GAP or not session.compact)


def header(value: Value) -> str:
    """The line that names a value's class and size, or "" if it gets none."""
    kind, shape, size = class_of(value), shape_of(value), size_text(value)
    if isinstance(value, Function):
        return "function_handle with value:"
    if isinstance(value, Object):
        kind = kind.rpartition(".")[2]
        title = kind if shape == (1, 1) else f"{size} {kind}"
        if value.properties():
            return f"{title} with properties:"
        return title if shape == (1, 1) else f"{title} array"
    if kind == "struct":
        empty = " empty" if 0 in shape else ""
        title = "struct" if shape == (1, 1) else f"{size}{empty} struct array"
        has_fields = value if type(value) is dict else value.fields
        return f"{title} with fields:" if has_fields else f"{title} with no fields."
    noun = "" if kind == "table" else " array"
    if is_numeric(value) and len(shape) == 2:
        noun = " row vector" if shape[0] == 1 else " column vector" if shape[1] == 1 else " matrix"
    if 0 in shape:
        return "" if (kind, shape) == ("double", (0, 0)) else f"{size} empty {kind}{noun}"
    if kind == "double" or type(value) is str or (kind, shape) == ("string", (1, 1)):
        return ""
    return kind if shape == (1, 1) and kind not in ("cell", "table") else f"{size} {kind}{noun}"


def _has_pages(value: Value) -> bool:
    is_array = type(value) is not StructArray and not isinstance(value, Object)
    return is_array and len(shape_of(value)) > 2 and numel(value) > 0


def _pages(name: str, value: Value, session: Session, quoted: bool) -> Lines:
    lines: Lines = []
    for backwards in np.ndindex(*shape_of(value)[:1:-1]):
        page = [place + 1 for place in reversed(backwards)]
        body = _body(index(value, [":", ":", *map(float, page)]), session, quoted)
        lines += [f"{name}(:,:,{','.join(map(str, page))}) =", GAP, *body, GAP, GAP]
    return lines[:-1]


def _body(value: Value, session: Session, quoted: bool) -> Lines:
    kind = type(value)
    if isinstance(value, Object):
        own = value.display(session)
        return [*(field_lines(value.properties(), session) if own is None else own)]
    if isinstance(value, Function):
        return [f"    {handle_text(value)}"]
    if kind is dict:
        return [*field_lines(value, session)]
    if kind is StructArray:
        return [f"    {name}" for name in value.fields]
    if numel(value) == 0:
        return []
    if kind is Table:
        return _table(value, session)
    if is_char(value):
        return [f"    '{row}'" if quoted else row for row in char_rows(value)]
    if kind is Cell:
        columns = [cell_column(column, session) for column in value.data.T]
        return _blocks([[f"    {entry}" for entry in column] for column in columns], session)
    if kind is Strings:
        columns = [
            left_aligned([f"    {string_text(text)}" for text in column]) for column in value.data.T
        ]
        return [line and line.rstrip() for line in _blocks(columns, session)]
    if kind is Categorical:
        names = [[name or "<undefined>" for name in column] for column in value.labels().T]
        return _blocks(
            [left_aligned([f"     {name} " for name in column]) for column in names], session
        )
    return _numbers(elements(value), session)


def _numbers(array: np.ndarray, session: Session) -> Lines:
    style = style_of(array, session.number_format)
    entry, width = style.entry if style.exponent else style.text, style.width - 1
    columns = [[" " + entry(x).rjust(width) for x in column] for column in array.T.tolist()]
    factor = [f"   1.0e{style.exponent:+03d} *", GAP] if style.exponent else []
    return factor + _blocks(columns, session)


def _blocks(columns: list[list[str]], session: Session) -> Lines:
    """Columns side by side, in as many blocks as the window's width needs."""
    starts, used = [0], 0
    for place, column in enumerate(columns):
        width = width_of(column[0])
        if used and used + width >= session.width:
            starts.append(place)
            used = 0
        used += width
    if len(starts) == 1:
        return list(map("".join, zip(*columns, strict=True)))
    lines: Lines = []
    for start, stop in zip(starts, [*starts[1:], len(columns)], strict=True):
        title = f"Column {stop}" if stop == start + 1 else f"Columns {start + 1} through {stop}"
        lines += [f"  {title}", GAP, *map("".join, zip(*columns[start:stop], strict=True)), GAP]
    return lines[:-1]


def _table(table: Table, session: Session) -> Lines:
    columns = [left_aligned(["", "", *table.row_names])] if table.row_names else []
    for name, variable in table.columns.items():
        entries = table_entries(variable, session)
        width = max(width_of(name), width_of(entries[0]))
        centred = [" " * ((width - width_of(text)) // 2) + text for text in (name, *entries)]
        columns.append(left_aligned([centred[0], "_" * width, *centred[1:]]))
    lines = ["".join(f"    {entry}" for entry in row) for row in zip(*columns, strict=True)]
    return [*lines[:2], GAP, *lines[2:]]
