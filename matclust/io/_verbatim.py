"""Text that would pass for numbers or dates: how `writetable` marks it, and `readtable` finds it.

In a text file, such a column is quoted from its title down. In a workbook, it has a defined name.
Other programs read both as they would without the marks.
"""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matclust.io._cells import BLANK, DATE, MISSING, NUMBER, WORD, classify
from matclust.io._grid import Grid, column_letters, column_number

_NAME = "TextColumn_"
# Text with any usual separator in it, or that could be taken for a comment or a matrix.
NEEDS_QUOTES = r'[",;|\t\r\n，；]|^\s*(?:[%#\[]|//|```)|\]$'


class Verbatim(str):
    """A cell of a column that is to stay text."""

    __slots__ = ()


class Title(str):
    """A title that would pass for a value."""

    __slots__ = ()


def marked(title: str | None, cells: Sequence[Any]) -> list[Any]:
    """A column to write, under its title if it has one. What could be misread is `Verbatim`."""
    kinds = set(map(classify, set(cells))) if all(isinstance(c, str) for c in cells) else set()
    misread = kinds & {NUMBER, DATE} or kinds - {BLANK} == {MISSING}
    column = list(map(Verbatim, cells) if misread else cells)
    if title is not None:
        kind = Verbatim if misread else Title if _is_numeric_title(title) else str
        column.insert(0, kind(title))
    return column


def with_text_marks(grid: Grid, lines: Sequence[str], separator: str) -> Grid:
    """`grid`, with what the quotation marks in the first `lines` of its file say."""
    if len(lines) < 2 or '"' not in lines[0]:
        return grid
    titles, *rows = _raw_fields("".join(lines), separator)
    if not all(titles) or any(len(row) > len(titles) for row in rows):
        return grid
    needs_quotes = re.compile(f"{NEEDS_QUOTES}|{re.escape(separator)}").search
    columns = [[row[at] for row in rows if at < len(row)] for at in range(len(titles))]
    valued = [not {NUMBER, DATE}.isdisjoint(map(_bare_kind, fields)) for fields in columns]
    names = [title.strip('"') for title in titles]
    # Many programs quote every title, or every field. There, only a leading zero shows text.
    selective = not all(title.startswith('"') for title in titles) or (
        any(valued) and any(needs_quotes(name) or name.isdecimal() for name in names)
    )
    texts = set()
    for at, fields in enumerate(columns):
        quoted = [field[1:-1] for field in fields if field.startswith('"') and field != '""']
        if valued[at] or names[at] in ("", titles[at]) or set(map(classify, quoted)) <= {WORD}:
            continue
        needless = selective and not all(map(needs_quotes, (names[at], *quoted)))
        if needless or any(re.fullmatch(r"0\d+", text) for text in quoted):
            texts.add(at)
    over_values = [name for name, is_valued in zip(names, valued, strict=True) if is_valued]
    titled = any(map(_is_numeric_title, over_values))
    titled |= bool(texts) and WORD in map(classify, [*over_values, *(names[at] for at in texts)])
    titled &= set(map(_bare_kind, titles)) == {WORD}
    return replace(grid, text_columns=frozenset(texts), titled=titled)


def _is_numeric_title(text: str) -> bool:
    """Whether text is a year, a count or a date: other numbers are seldom titles."""
    return text.isdecimal() or classify(text) == DATE


def _bare_kind(field: str) -> int:
    return WORD if field.startswith('"') else classify(field)


def _raw_fields(text: str, separator: str) -> list[list[str]]:
    """The fields of each row, with their quotation marks."""
    sign = re.escape(separator)
    rows: list[list[str]] = [[]]
    for field, end in re.findall(rf'((?:"[^"]*")+|[^{sign}\n]*)({sign}|\n|$)', text):
        rows[-1].append(field)
        if end == "\n":
            rows.append([])
    return [row for row in rows if row != [""]] or [[""]]


def with_sheet_marks(grid: Grid, workbook: bytes) -> Grid:
    """`grid`, with what its .xlsx file's defined names and the types of its cells say."""
    if not grid.rows:
        return grid
    first = grid.rows[0].cells
    named = _named_columns(workbook, str(grid.sheet))
    # A column that has been written over with numbers keeps its name.
    texts = frozenset(
        column
        for at, column in enumerate(range(grid.first_column, grid.first_column + len(first)))
        if column in named and all(isinstance(row.cells[at], str) for row in grid.rows)
    )
    numbered = any(
        not isinstance(cell, str) and _is_numeric_title(str(title))
        for row in grid.rows[1:10]
        for title, cell in zip(first, row.cells, strict=True)
    )
    worded = all(isinstance(title, str) and title for title in first)
    return replace(grid, text_columns=texts, titled=worded and bool(texts or numbered))


def defined_name(sheet: str, column: int) -> tuple[str, str]:
    """The name that marks a sheet's column, counted from 0, and what it refers to."""
    letters = column_letters(column)
    quoted = sheet.replace("'", "''")
    return _NAME + letters, f"'{quoted}'!${letters}:${letters}"


def _named_columns(workbook: bytes, sheet: str) -> frozenset[int]:
    """The columns of a sheet of an .xlsx file that `defined_name` marks."""
    from xml.etree.ElementTree import fromstring
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(workbook)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return frozenset()
        names = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}definedName")
    own = re.escape(sheet.replace("'", "''"))
    targets = (name.text or "" for name in names if name.get("name", "").startswith(_NAME))
    found = (re.fullmatch(rf"'?{own}'?!\$([A-Z]+):\$\1", target) for target in targets)
    return frozenset(column_number(match[1]) - 1 for match in found if match)
