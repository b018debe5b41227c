"""The cells of a text file or a sheet, before anything is known of the table among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from matclust.errors import InputError
from matclust.io._cells import PADDING
from matclust.io._request import Request

EDGE = 100  # The rows at each end in which titles, the header and notes are looked for.


class Row(NamedTuple):
    """A line that is not blank. A cell is text ('' if empty), a number or a date."""

    line: int
    cells: list[Any]

    def text(self) -> str:
        """The row, for a message."""
        texts = (f"{cell:.8g}" if isinstance(cell, float) else str(cell) for cell in self.cells)
        return " ".join(filter(None, map(str.strip, texts)))


class Block(NamedTuple):
    """Consecutive rows by column: arrays of numbers or of cells, or pandas arrays of tidy text."""

    lines: np.ndarray
    columns: Any  # A sequence of them, or one array with a row for each.

    @property
    def is_numeric(self) -> bool:
        """Whether the columns are one array of numbers."""
        return isinstance(self.columns, np.ndarray) and not is_cells(self.columns)


@dataclass(frozen=True)
class Grid:
    """Rows in order. The middle of a long text file is in `blocks`."""

    rows: list[Row]
    blocks: Sequence[Block] = ()
    comments: Sequence[tuple[int, str]] = ()  # A line of separators alone has the text ''.
    first_column: int = 0  # Where the rows' first cells stand in the file, from 0.
    sheet: str | None = None
    other_sheets: Sequence[str] = ()
    encoding: str | None = None
    separator: str | None = None
    quoted: bool = False  # Whether the first rows start with a quotation mark.
    decimal: str | None = None  # The mark that `blocks` were read with.
    text_columns: frozenset[int] = frozenset()  # Those that the file marks as text, from 0.
    padded_columns: frozenset[int] = frozenset()  # Those of text with leading zeros, likewise.
    titled: bool = False  # Whether the file marks its first row as titles.
    written_empty: bool = False  # Whether the file is an empty matrix as the writers leave one.

    @property
    def format(self) -> Literal["text", "excel"]:
        """What kind of file the cells came from."""
        return "text" if self.sheet is None else "excel"

    def is_text(self, column: int) -> bool:
        """Whether the file marks a column of the rows as text."""
        column += self.first_column
        return column in self.text_columns or column in self.padded_columns

    def unmarked(self, rows: Sequence[Row]) -> Iterator[Any]:
        """The cells of `rows`, but for those in the columns that are marked as text."""
        if not self.text_columns:
            return chain.from_iterable(row.cells for row in rows)
        return (cell for row in rows for at, cell in enumerate(row.cells) if not self.is_text(at))

    def place(self, line: int, column: int) -> str:
        """Name a cell as its owner would look for it."""
        column += self.first_column
        if self.sheet is None:
            return f"line {line}, column {column + 1}"
        return f"cell {column_letters(column)}{line}"


class Area(NamedTuple):
    """A range of cells, counted from 1 with both ends included. None is an open end."""

    top: int | None = None
    left: int | None = None
    bottom: int | None = None
    right: int | None = None


def is_cells(part: Any) -> bool:
    """Whether a column of a block has yet to be read as numbers."""
    return bool(part.dtype.kind == "O")


def is_filled(cell: Any) -> bool:
    """Whether `cell` holds anything but spaces."""
    return not isinstance(cell, str) or bool(cell.strip(PADDING))


def column_letters(column: int) -> str:
    """A sheet's name for a column counted from 0.

    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(65 + last)


def column_number(letters: str) -> int:
    """The number, from 1, of the column with the given capital letters."""
    return sum((ord(sign) - 64) * 26**place for place, sign in enumerate(reversed(letters)))


def parse_area(text: str) -> Area:
    """The cells that a range names.

    >>> parse_area("b2:E21"), parse_area("B:C").right, parse_area("R3C4").left
    (Area(top=2, left=2, bottom=21, right=5), 3, 4)
    """
    spelt = re.sub(r"[$\s]", "", text.upper())
    spelt = re.sub(
        r"R(\d+)C([1-9]\d{0,6})", lambda at: column_letters(int(at[2]) - 1) + at[1], spelt
    )
    corner = r"([A-Z]{1,3})?([1-9][0-9]{0,11})?"
    found = re.fullmatch(f"{corner}(?::{corner})?", spelt)
    if found is None or not (found[1] or found[2]) or not (found[2] or found[3]):
        raise InputError(
            "matclust:BadRange",
            f"{text[:40]!r} is not a range of cells. Write one such as 'B2:E21', 'B2' (from that "
            "cell on), 'B:E' or '2:21'.",
        )
    left, right = (column_number(word) if word else None for word in found.group(1, 3))
    top, bottom = (int(word) if word else None for word in found.group(2, 4))
    if top and bottom and top > bottom:
        top, bottom = bottom, top
    if left and right and left > right:
        left, right = right, left
    return Area(top, left, bottom, right)


def wanted_area(request: Request) -> Area:
    """The part of the file that the user asked for."""
    area = Area() if request.cells is None else parse_area(request.cells)
    return area._replace(top=request.skip + 1) if request.skip and not area.top else area


def crop(grid: Grid, area: Area) -> Grid:
    """The part of `grid` in `area`. Its blocks, if it has any, must lie within the area's rows."""
    if area == Area():
        return grid
    left = area.left - 1 if area.left else grid.first_column
    pad = [""] * max(grid.first_column - left, 0)
    start = max(left - grid.first_column, 0)
    width = area.right - left if area.right else None
    top, bottom = area.top or 1, area.bottom or np.inf
    rows = [
        Row(line, (pad + cells[start:])[:width])
        for line, cells in grid.rows
        if top <= line <= bottom
    ]
    return replace(
        grid,
        rows=[row for row in rows if any(map(is_filled, row.cells))],
        blocks=[Block(lines, columns[start:][:width]) for lines, columns in grid.blocks],
        first_column=left,
    )
