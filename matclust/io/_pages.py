"""Joins the pages of a table whose header is printed again further down."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from matclust.io._cells import NUMBER, WORD, classify
from matclust.io._grid import Block, Row, is_cells
from matclust.io._table import as_text

_PAGE_BREAK = (
    r".*(?:续表|续上表|接上[表页]|[(（]续\d*[)）]|continued|cont'd|\(cont\.?\)|fortsetzung).*"
    r"|第\d+页.*|(?:page|seite)\d+(?:(?:of|von|/)\d+)?|单位[:：].*"
)
_MOST_BETWEEN = 6  # The captions between two pages.


def page_breaks(blocks: Sequence[Block], heads: Sequence[Row], around: Sequence[Row]) -> list[Row]:
    """The rows that repeat the header `heads`, and the captions that come with them.

    `around` are the titles and notes outside the table, which each page may repeat. Under a caption
    of its own, or over the same names again, a header starts a second table, and is left in.
    """
    starts = sorted(line for block in blocks for line in _lines_like(block, heads[0]))
    if not starts:
        return []
    lines = np.concatenate([block.lines for block in blocks])
    firsts = np.array([block.lines[0] for block in blocks])
    known = {_key(row.cells) for row in (*heads, *around)}

    def row_at(at: int) -> Row:
        block = blocks[np.searchsorted(firsts, lines[at], "right") - 1]
        place = np.searchsorted(block.lines, lines[at])
        return Row(int(lines[at]), [part[place] for part in block.columns])

    def opening_names(start: int) -> list[tuple[str, ...]]:
        rows = map(row_at, range(start, min(start + 3, len(lines))))
        return [_key([cell for cell in row.cells if classify(cell) == WORD]) for row in rows]

    def is_caption(row: Row) -> bool:
        key = _key(row.cells)
        return key in known or re.fullmatch(_PAGE_BREAK, "".join(key)[:200]) is not None

    breaks: dict[int, Row] = {}
    for start in np.searchsorted(lines, starts).tolist():
        first, stop = start, start + 1
        while first > max(start - _MOST_BETWEEN, 0) and is_caption(row_at(first - 1)):
            first -= 1
        while stop < len(lines) and _key(row_at(stop).cells) in known:
            stop += 1
        own_caption = first > 0 and len(_key(row_at(first - 1).cells)) == 1 < len(heads[0].cells)
        repeated = {_key(row_at(at).cells) for at in range(start, stop)}
        same_header = all(_key(head.cells) in repeated for head in heads)
        names = opening_names(stop)
        same_names = len(set(names)) > 1 and names == opening_names(0)
        if same_header and not own_caption and not same_names:
            breaks |= {at: row_at(at) for at in range(first, stop)}
    return [Row(line, [cell for cell in cells if cell == cell]) for line, cells in breaks.values()]


def _key(cells: Sequence[Any]) -> tuple[str, ...]:
    """The filled cells, without the spaces and the letter case that may differ between pages."""
    texts = ("".join(as_text(cell).split()).lstrip("\ufeff").casefold() for cell in cells)
    return tuple(filter(None, texts))


def _lines_like(block: Block, head: Row) -> Iterator[int]:
    """The lines of `block` that have the cells of `head`."""
    pairs = list(zip(head.cells, block.columns, strict=False))
    worded = [(title, part) for title, part in pairs if classify(title) == WORD]
    if not worded or not all(is_cells(part) for _, part in worded):
        return  # The usual case: a column of the block is all numbers, so it has no title.
    title, part = next((p for p in worded if classify(p[1][0]) == NUMBER), worded[0])
    cells, wanted, whole = part.tolist(), _key([title]), _key(head.cells)
    spellings = {cell for cell in set(cells) if isinstance(cell, str) and _key([cell]) == wanted}
    for at, cell in enumerate(cells) if spellings else ():
        if cell in spellings and _key([column[at] for column in block.columns]) == whole:
            yield int(block.lines[at])
