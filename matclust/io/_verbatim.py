"""Text that a reader would change: how the writers mark it, and the readers find the marks.

A column that would pass for numbers or dates is quoted from its title down in a text file, and has
a defined name in a workbook. A cell with spaces round it, or that starts as a note does, is quoted,
or its sheet has a defined name. Other programs read both as they would without the marks.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

from matclust.io._cells import DATE, NUMBER, WORD, Verbatim, are_plain_words, classify, is_delicate
from matclust.io._grid import EDGE, Grid, Row, column_letters
from matclust.io._written import Cells

_AS_WRITTEN = "TextAsWritten"
# Text with any usual separator in it, or that could be taken for a comment or a matrix.
NEEDS_QUOTES = r'[",;|\t\r\n，；]|^\s*(?:[%#\[]|//|```)|\]$'


def with_text_marks(grid: Grid, lines: Sequence[str], separator: str) -> Grid:
    """`grid`, with what the quotation marks in the first `lines` of its file say."""
    if not lines or '"' not in lines[0]:
        return grid
    titles, *rows = _raw_fields("".join(lines), separator)
    all_words = set(map(_bare_kind, titles)) == {WORD}
    if not rows:
        return replace(grid, titled=all_words)
    if not all(titles) or any(len(row) > len(titles) for row in rows):
        return grid
    needs_quotes = re.compile(f"{NEEDS_QUOTES}|{re.escape(separator)}").search
    names = [title.strip('"') for title in titles]
    columns = [[row[at] for row in rows if at < len(row)] for at in range(len(titles))]
    numeric = {at for at, fields in enumerate(columns) if _has_bare_values(fields)}
    # Many programs quote every title, or every field. There, only a leading zero shows text.
    quoted_for_cause = any(needs_quotes(n) or is_delicate(n) or n.isdecimal() for n in names)
    all_quoted = all(title.startswith('"') for title in titles)
    has_bare_text = any(field and field[0] != '"' for row in rows for field in row)
    quotes_tell = not all_quoted or (quoted_for_cause if numeric else has_bare_text)
    texts = set()
    for at, fields in enumerate(columns):
        quoted = [field[1:-1] for field in fields if field.startswith('"') and field != '""']
        if at in numeric or names[at] in ("", titles[at]) or set(map(classify, quoted)) <= {WORD}:
            continue
        marks = (is_delicate(text) or not needs_quotes(text) for text in (names[at], *quoted))
        if (quotes_tell and any(marks)) or any(re.fullmatch(r"0\d+", text) for text in quoted):
            texts.add(at)
    marked_title = any(
        is_numeric_title(name)
        or (is_delicate(name) and name not in titles and not needs_quotes(name))
        for name in names
    )
    worded_title = any(classify(names[at]) == WORD for at in numeric | texts)
    titled = all_words and bool((numeric and marked_title) or (texts and worded_title))
    return replace(grid, text_columns=frozenset(texts), titled=titled)


def _has_bare_values(fields: Sequence[str]) -> bool:
    return "NaN" in fields or not {NUMBER, DATE}.isdisjoint(map(_bare_kind, fields))


def is_numeric_title(text: str) -> bool:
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


def with_sheet_marks(grid: Grid, names: Collection[str]) -> Grid:
    """`grid`, with what its sheet's defined names say of its delicate text."""
    if _AS_WRITTEN not in names:
        return grid
    rows = [Row(line, list(map(_verbatim, cells))) for line, cells in grid.rows]
    return replace(grid, rows=rows, written_empty=not rows)


def _verbatim(cell: object) -> object:
    return Verbatim(cell) if isinstance(cell, str) and is_delicate(cell) else cell


def with_column_marks(grid: Grid, names: Collection[str]) -> Grid:
    """`grid`, with what its sheet's defined names and the types of its cells say of its columns."""
    if not grid.rows:
        return grid
    first = grid.rows[0].cells
    # A column that has been written over with numbers keeps its name.
    texts = frozenset(
        column
        for at, column in enumerate(range(grid.first_column, grid.first_column + len(first)))
        if text_mark(column) in names and all(isinstance(row.cells[at], str) for row in grid.rows)
    )
    numbered = len(grid.rows) == 1 or any(
        not isinstance(cell, str) and is_numeric_title(str(title))
        for row in grid.rows[1:10]
        for title, cell in zip(first, row.cells, strict=True)
    )
    worded = all(isinstance(title, str) and title for title in first)
    return replace(
        grid, text_columns=texts, titled=worded and bool(texts or numbered or _AS_WRITTEN in names)
    )


def with_leading_zeros(grid: Grid) -> Grid:
    """`grid`, with the columns of a sheet in which every cell is text, and one is such as '01'."""
    padded = {
        at
        for row in grid.rows[:EDGE]
        for at, cell in enumerate(row.cells)
        if isinstance(cell, str) and cell[:1] == "0" and cell[1:].isdecimal()
    }
    texts = (at for at in padded if all(isinstance(row.cells[at], str) for row in grid.rows))
    return replace(grid, padded_columns=frozenset(grid.first_column + at for at in texts))


def text_mark(column: int) -> str:
    """The defined name that marks a sheet's column, counted from 0, as text."""
    return f"TextColumn_{column_letters(column)}"


def defined_names(sheet: str, cells: Cells, left: int) -> dict[str, str]:
    """The marks that `cells` need if they start in column `left`, and what each refers to."""
    quoted = "'" + sheet.replace("'", "''") + "'"
    names = {}
    for column in sorted(left + at for at in cells.text_columns):
        letters = column_letters(column)
        names[text_mark(column)] = f"{quoted}!${letters}:${letters}"
    lists = (c for c in cells.columns if isinstance(c, list) and not are_plain_words(c))
    texts = chain(cells.titles or (), *lists)
    delicate = any(isinstance(text, str) and is_delicate(text) for text in texts)
    if delicate or not cells.height or any(map(is_numeric_title, cells.titles or ())):
        names[_AS_WRITTEN] = f"{quoted}!$A$1"
    return names
