"""Lays values out in lines: arrays in blocks of columns, structs by field, tables by variable."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from matclust.mscript.display.numbers import scalar_text, style_of
from matclust.mscript.indexing import index
from matclust.mscript.printf import sprintf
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
    normal,
    numel,
    shape_of,
    size_text,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

# A line that `format loose` leaves blank, and `format compact` drops.
GAP = None
Lines = list[str | None]
_LONGEST_ROW = 60  # Characters of a row of numbers that a struct's field writes out.


def echo_text(name: str, value: Value, session: Session) -> str:
    """What ``name = value`` prints when no semicolon follows."""
    title = header(value)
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
    if type(value) is StructArray or (isinstance(value, Object) and header(value)):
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
        title = kind if shape == (1, 1) else f"{size} {kind}"
        return f"{title} with properties:" if value.properties() else title
    if kind == "struct":
        title = "struct" if shape == (1, 1) else f"{size}{' empty' * (0 in shape)} struct array"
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
        return _fields(value.properties(), session) if own is None else list(own)
    if isinstance(value, Function):
        return [f"    {handle_text(value)}"]
    if kind is dict:
        return _fields(value, session)
    if kind is StructArray:
        return [f"    {name}" for name in value.fields]
    if numel(value) == 0:
        return []
    if kind is Table:
        return _table(value, session)
    if is_char(value):
        return [f"    '{row}'" if quoted else row for row in char_rows(value)]
    if kind is Cell:
        columns = [_cell_column(column, session) for column in value.data.T]
        return _blocks([[f"    {entry}" for entry in column] for column in columns], session)
    if kind is Strings:
        columns = [_left([f"    {_quoted(text)}" for text in column]) for column in value.data.T]
        return [line and line.rstrip() for line in _blocks(columns, session)]
    if kind is Categorical:
        names = [[name or "<undefined>" for name in column] for column in value.labels().T]
        return _blocks([_left([f"     {name} " for name in column]) for column in names], session)
    return _numbers(elements(value), session)


def handle_text(handle: Function) -> str:
    """``@sin`` or ``@(x)x+1``."""
    return handle.name if handle.name.startswith("@") else f"@{handle.name}"


def _quoted(text: str | None) -> str:
    return "<missing>" if text is None else f'"{text}"'


def _numbers(array: np.ndarray, session: Session) -> Lines:
    style = style_of(array, session.number_format)
    columns = [
        [f" {style.entry(number):>{style.width - 1}}" for number in column]
        for column in array.T.tolist()
    ]
    factor = [f"   1.0e{style.exponent:+03d} *", GAP] if style.exponent else []
    return factor + _blocks(columns, session)


def _blocks(columns: list[list[str]], session: Session) -> Lines:
    """Columns side by side, in as many blocks as the window's width needs."""
    starts, used = [0], 0
    for place, column in enumerate(columns):
        width = _width(column[0])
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


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _left(texts: Sequence[str], width: int = 0) -> list[str]:
    width = max(width, *map(_width, texts))
    return [text + " " * (width - _width(text)) for text in texts]


def _is_number(value: Value) -> bool:
    return numel(value) == 1 and class_of(value) != "char" and _is_plain(value)


def _is_plain(value: Value) -> bool:
    return type(value) in (float, bool, np.ndarray)


def _cell_column(values: Sequence[Value], session: Session) -> list[str]:
    """Entries in braces, all of one width."""
    texts = [_cell_entry(value, session) for value in values]
    sized = [value for value, text in zip(values, texts, strict=True) if text is None]
    digits = max((len(str(shape_of(value)[0])) for value in sized), default=0)
    span = max((len(size_text(x)) - len(str(shape_of(x)[0])) for x in sized), default=0) + digits
    entries = []
    for value, text in zip(values, texts, strict=True):
        size = " " * (digits - len(str(shape_of(value)[0]))) + size_text(value)
        entries.append(text or f"{size:<{span}} {class_of(value)}")
    width = max(map(_width, entries))
    padded = (f"[{text[1:]:>{width - 1}}" if text[0] == "[" else text for text in entries)
    return [f"{{{text}}}" for text in _left(list(padded))]


def _cell_entry(value: Value, session: Session) -> str | None:
    """A cell's contents written out, or None if only their size and class are shown."""
    if _is_number(value):
        return f"[{scalar_text(elements(value), session.number_format)}]"
    if type(value) is str and value:
        return f"'{value}'".replace("\n", "↵")
    if type(value) is Strings and numel(value) == 1:
        return f"[{_quoted(value.data.item())}]"
    return handle_text(value) if isinstance(value, Function) else None


def _fields(fields: dict[str, Value], session: Session) -> Lines:
    width = max(map(len, fields), default=0) + 4
    return [f"{name:>{width}}: {_brief(normal(x), session)}" for name, x in fields.items()]


def _brief(value: Value, session: Session) -> str:
    """A field's value, on one line."""
    kind, shape = type(value), shape_of(value)
    if kind is str:
        return f"'{value}'".replace("\n", "↵")
    if isinstance(value, Function):
        return handle_text(value)
    summary = f"{size_text(value)} {class_of(value)}"
    if shape == (0, 0) and class_of(value) in ("double", "cell"):
        return "{}" if kind is Cell else "[]"
    text = ""
    if shape == (1, numel(value)) and 0 < numel(value) < _LONGEST_ROW:
        if _is_plain(value):
            numbers = elements(value).reshape(-1, 1, 1)
            text = " ".join(scalar_text(number, session.number_format) for number in numbers)
        elif kind is Cell:
            entries = ((_cell_entry(item, session), item) for item in value.items())
            text = "  ".join(text or _brief(item, session) for text, item in entries)
        elif kind is Strings:
            text = "    ".join(map(_quoted, value.items()))
        elif kind is Categorical:
            text = "    ".join(name or "<undefined>" for name in value.labels().flat)
    if not text or (len(text) > _LONGEST_ROW and shape != (1, 1)):
        text = summary
    elif shape == (1, 1) and kind is not Cell:
        return text
    return f"{{{text}}}" if kind is Cell else f"[{text}]"


def _table(table: Table, session: Session) -> Lines:
    columns = [_left(["", "", *table.row_names])] if table.row_names else []
    for name, variable in table.columns.items():
        entries = _table_entries(variable, session)
        width = max(_width(name), _width(entries[0]))
        centred = [" " * ((width - _width(text)) // 2) + text for text in (name, *entries)]
        columns.append(_left([centred[0], "_" * width, *centred[1:]]))
    lines = ["".join(f"    {entry}" for entry in row) for row in zip(*columns, strict=True)]
    return [*lines[:2], GAP, *lines[2:]]


def _table_entries(variable: Value, session: Session) -> list[str]:
    """A variable's rows, all of one width."""
    kind, shape = type(variable), shape_of(variable)
    if is_char(variable):
        return _left(char_rows(variable))
    if (
        kind in (Table, dict, StructArray)
        or isinstance(variable, Object)
        or shape[1:] != shape[-1:]
    ):
        return [f"{'×'.join(map(str, (1, *shape[1:])))} {class_of(variable)}"] * shape[0]
    parts = [_table_part(variable, place, session) for place in range(shape[1])]
    return list(map("    ".join, zip(*parts, strict=True))) or [""] * shape[0]


def _table_part(variable: Value, place: int, session: Session) -> list[str]:
    column = elements(variable)[:, place]
    if type(variable) is Cell:
        return _cell_column(column, session)
    if type(variable) is Strings:
        return _left(list(map(_quoted, column)))
    if type(variable) is Categorical:
        return _left([name or "<undefined>" for name in variable.labels()[:, place]])
    if column.dtype.kind == "b":
        return _left(["true" if flag else "false" for flag in column])
    template = {"long": "%.15g", "bank": "%.2f"}.get(session.number_format[:4], "%.5g")
    if column.dtype.kind == "f":
        texts = [sprintf(template, [number + 0.0]) for number in column.tolist()]
    else:
        texts = [scalar_text(number, session.number_format) for number in column.reshape(-1, 1, 1)]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]
