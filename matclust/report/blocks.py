"""The pieces that a page is made of. All their text is plain, and the page escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

MOST_CLUSTERS, MOST_VARIABLES = 30, 40
_COLUMNS_A_TABLE = 8


class Paragraph(NamedTuple):
    """Running text. The style is '', 'caution' or 'note'."""

    text: str
    style: str = ""


class Points(NamedTuple):
    """A bulleted list."""

    texts: Sequence[str]


class Swatch(NamedTuple):
    """A cell that names a cluster, in its colour."""

    cluster: int
    text: str = ""


Cell = str | Swatch


class Grid(NamedTuple):
    """A table. One with no caption continues the last."""

    caption: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    words: Sequence[int] = (0,)  # The columns of words; the others hold figures.
    marked: int | None = None  # The row to stress.
    ruled: int | None = None  # The row with a dashed rule above it.


class Picture(NamedTuple):
    """A figure, which is also written as a file of this name."""

    name: str
    png: bytes
    caption: str


class Roll(NamedTuple):
    """A cluster's members."""

    cluster: int
    heading: str
    text: str


class Code(NamedTuple):
    """A script."""

    language: str
    text: str


Block = Paragraph | Points | Grid | Picture | Roll | Code


class Section(NamedTuple):
    """Blocks under a heading."""

    key: str
    blocks: Sequence[Block]


def narrowed(grid: Grid) -> list[Grid]:
    """A wide table as several that fit a page, each with the first column."""
    parts: list[Grid] = []
    for start in range(1, len(grid.header), _COLUMNS_A_TABLE):
        header, *rows = (
            [row[0], *row[start : start + _COLUMNS_A_TABLE]] for row in (grid.header, *grid.rows)
        )
        parts.append(Grid("" if parts else grid.caption, header, rows))
    return parts
