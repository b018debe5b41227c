"""Values in brief: in a cell, a struct's field, or a table's row."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from matclust._compat.tables import width as width_of
from matclust.mscript.display.numbers import scalar_text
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
    normal,
    numel,
    shape_of,
    size_text,
    to_text,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

_LONGEST_ROW = 60  # Characters of a row of numbers that a struct's field writes out.


def handle_text(handle: Function) -> str:
    """``@sin`` or ``@(x)x+1``."""
    return handle.name if handle.name.startswith("@") else f"@{handle.name}"


def string_text(text: str | None) -> str:
    """A string, in its quotes."""
    return "<missing>" if text is None else f'"{text}"'


def left_aligned(texts: Sequence[str], width: int = 0) -> list[str]:
    """Texts padded to one width."""
    width = max(width, *map(width_of, texts))
    return [text + " " * (width - width_of(text)) for text in texts]


def _is_plain(value: Value) -> bool:
    return type(value) in (float, bool, np.ndarray)


def cell_column(values: np.ndarray, session: Session) -> list[str]:
    """Entries in braces, all of one width."""
    texts = [_cell_entry(value, session) for value in values]
    sized = [value for value, text in zip(values, texts, strict=True) if text is None]
    digits = max((len(str(shape_of(value)[0])) for value in sized), default=0)
    span = max((len(size_text(x)) - len(str(shape_of(x)[0])) for x in sized), default=0) + digits
    entries = []
    for value, text in zip(values, texts, strict=True):
        size = " " * (digits - len(str(shape_of(value)[0]))) + size_text(value)
        entries.append(text or f"{size:<{span}} {class_of(value)}")
    width = max(map(width_of, entries))
    padded = (f"[{text[1:]:>{width - 1}}" if text[0] == "[" else text for text in entries)
    return [f"{{{text}}}" for text in left_aligned(list(padded))]


def _cell_entry(value: Value, session: Session) -> str | None:
    """A cell's contents written out, or None if only their size and class are shown."""
    if _is_plain(value) and numel(value) == 1:
        return f"[{scalar_text(elements(value), session.number_format)}]"
    if type(value) is str and value:
        return f"'{value}'".replace("\n", "↵")
    if type(value) is Strings and numel(value) == 1:
        return f"[{string_text(value.data.item())}]"
    if isinstance(value, Object) and numel(value) == 1 and value.method("string"):
        return f"[{_brief(value, session)}]"
    return handle_text(value) if isinstance(value, Function) else None


def field_lines(fields: dict[str, Value], session: Session) -> list[str]:
    """A line for each field, with the names right-aligned."""
    width = max(map(len, fields), default=0) + 4
    return [f"{name:>{width}}: {_brief(normal(x), session)}" for name, x in fields.items()]


def _brief(value: Value, session: Session) -> str:
    """A field's value, on one line."""
    kind, shape = type(value), shape_of(value)
    if kind is str:
        return f"'{value}'".replace("\n", "↵")
    if isinstance(value, Function):
        return handle_text(value)
    if isinstance(value, Object) and shape == (1, 1) and (method := value.method("string")):
        return to_text(method(value))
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
            text = "    ".join(map(string_text, value.items()))
        elif kind is Categorical:
            text = "    ".join(name or "<undefined>" for name in value.labels().flat)
    if not text or (len(text) > _LONGEST_ROW and shape != (1, 1)):
        text = summary
    elif shape == (1, 1) and kind is not Cell:
        return text
    return f"{{{text}}}" if kind is Cell else f"[{text}]"


def table_entries(variable: Value, session: Session) -> list[str]:
    """A variable's rows, all of one width."""
    kind, shape = type(variable), shape_of(variable)
    if isinstance(variable, Object) and len(lines := variable.display(session) or []) == shape[0]:
        return left_aligned([line.strip() for line in lines])
    if is_char(variable):
        return left_aligned(char_rows(variable))
    if (
        kind in (Table, dict, StructArray)
        or isinstance(variable, (Object, Function))
        or shape[1:] != shape[-1:]
    ):
        return [f"{'×'.join(map(str, (1, *shape[1:])))} {class_of(variable)}"] * shape[0]
    parts = [_table_part(variable, place, session) for place in range(shape[1])]
    return list(map("    ".join, zip(*parts, strict=True))) or [""] * shape[0]


def _table_part(variable: Value, place: int, session: Session) -> list[str]:
    column = elements(variable)[:, place]
    if type(variable) is Cell:
        return cell_column(column, session)
    if type(variable) is Strings:
        return left_aligned(list(map(string_text, column)))
    if type(variable) is Categorical:
        return left_aligned([name or "<undefined>" for name in variable.labels()[:, place]])
    if column.dtype.kind == "b":
        return left_aligned(["true" if flag else "false" for flag in column])
    template = {"long": "%.15g", "bank": "%.2f"}.get(session.number_format[:4], "%.5g")
    if column.dtype.kind == "f":
        texts = [sprintf(template, [number + 0.0]) for number in column.tolist()]
    else:
        texts = [scalar_text(number, session.number_format) for number in column.reshape(-1, 1, 1)]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]
