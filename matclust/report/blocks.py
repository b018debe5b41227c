"""The pieces that a report is made of. All their text is plain, and each writer escapes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from matclust._compat.tables import width

_PAGE_WIDTH = 98  # Characters of a table, on a printed page.
_NAME_WIDTH, _PADDING = 24, 2


class Paragraph(NamedTuple):
    """Running text. The style is '', 'caution', 'note', or 'lead-in' before a formula."""

    text: str
    style: str = ""


class Points(NamedTuple):
    """A bulleted list."""

    texts: Sequence[str]


class Swatch(NamedTuple):
    """A cell that names a cluster, in its colour. Noise, the cluster -1, has the last colour."""

    cluster: int
    text: str = ""

    def __str__(self) -> str:
        return self.text or str(self.cluster)


class Number(str):
    """A cell that shows a rounded number, and keeps its full value for a spreadsheet."""

    value: float

    def __new__(cls, text: str, value: float) -> Number:
        cell = super().__new__(cls, text)
        cell.value = float(value)
        return cell


Cell = str | Swatch


class Grid(NamedTuple):
    """A table. One with no caption continues the last."""

    key: str  # Names its sheet in the workbook.
    caption: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    words: Sequence[int] = (0,)  # The columns of words; the others hold figures.
    marked: int | None = None  # The row to stress.
    ruled: int | None = None  # The row with a dashed rule above it.
    note: str = ""  # Goes under the table.
    splits: bool = False  # Whether it is cut into several tables where it is too wide.

    def widths(self) -> list[int]:
        """The characters that each column needs. A heading may wrap, and figures may not."""
        widths = []
        for heading, *cells in zip(self.header, *self.rows, strict=True):
            dot = 2 * isinstance(heading, Swatch)
            words = max(map(_wrapped_width, str(heading).split()), default=0)
            lines = (line for cell in cells for line in str(cell).split("\n"))
            longest = max(map(width, lines), default=0) + 2 * isinstance(cells[0], Swatch)
            widths.append(max(min(words, 14) + dot, longest) + _PADDING)
        return widths

    def is_wide(self) -> bool:
        """Whether it is too wide for a page, even if long names wrap."""
        first, *widths = self.widths()
        return min(first, _NAME_WIDTH) + sum(widths) > _PAGE_WIDTH

    def parts(self) -> Iterator[Grid]:
        """The table as one or more that fit a page, each with the first column."""
        if not (self.splits and self.is_wide()):
            yield self
            return
        first, *widths = self.widths()
        most = max((_PAGE_WIDTH - min(first, _NAME_WIDTH)) // max(widths), 1)
        step = ceil(len(widths) / ceil(len(widths) / most))  # Parts of about equal width.
        for start in range(1, len(self.header), step):
            header, *rows = (
                [row[0], *row[start : start + step]] for row in (self.header, *self.rows)
            )
            yield self._replace(
                caption=self.caption if start == 1 else "",
                header=header,
                rows=[row for row in rows if any(row[1:])],
                note=self.note if start + step >= len(self.header) else "",
            )


def _wrapped_width(word: str) -> int:
    """Chinese breaks between any two characters, so a long title takes two lines.

    >>> _wrapped_width("calories"), _wrapped_width("衣着"), _wrapped_width("生活用品及服务")
    (8, 4, 8)
    """
    if width(word) == len(word) or len(word) <= 3:
        return width(word)
    return 2 * ceil(width(word) / 4)


class Picture(NamedTuple):
    """A figure, which is also written as a file of this name."""

    name: str
    png: bytes
    caption: str


class Formula(NamedTuple):
    """A displayed formula, in the notation of `formulas`."""

    source: str


class Roll(NamedTuple):
    """A cluster's members."""

    cluster: int
    heading: str
    text: str


class Code(NamedTuple):
    """A script."""

    language: str
    text: str


Block = Paragraph | Points | Grid | Picture | Formula | Roll | Code


class Section(NamedTuple):
    """Blocks under a heading."""

    key: str
    blocks: Sequence[Block]


class Report(NamedTuple):
    """The content that the page, the Word document and the workbook are written from."""

    title: str
    file: str
    lead: str
    summary: Sequence[Block]
    sections: Sequence[Section]
    colours: Sequence[str]  # Of each cluster, and last of noise.
    footer: str

    def blocks(self) -> Iterator[Block]:
        """Every block, in order."""
        yield from self.summary
        for section in self.sections:
            yield from section.blocks

    def colour(self, cluster: int) -> str:
        """A cluster's colour."""
        return self.colours[max(cluster - 1, -1)]
