"""A first look at a grid's rows: which hold numbers, and which columns are for what."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from matclust.io._cells import (
    BLANK,
    DATE,
    MISSING,
    NUMBER,
    WORD,
    classify,
    fraction,
    tidy,
    value_of,
)
from matclust.io._grid import Row, is_filled

_COLUMNS_SEEN = 100
_NOTE = (
    r"(?:notes?|sources?|data source|quelle|fuente|fonte|bron|table|tab\.)\s*(?:\d+\s*)?[:：]"
    r"|table \d+\.? [^\W\d]"
    r"|注[:：\d]|(?:备注|说明|单位)[:：]|(?:数据|资料)?来源[:：]"
)


def _kinds(cells: Sequence[Any], missing: Sequence[str]) -> list[int]:
    kinds = [MISSING if missing and str(c).strip() in missing else classify(c) for c in cells]
    if NUMBER not in kinds or WORD not in kinds:
        return kinds
    return [NUMBER if fraction(cell) else kind for cell, kind in zip(cells, kinds, strict=True)]


class Survey:
    """What kind of cell stands where, in the rows at both ends of a grid."""

    def __init__(self, rows: Sequence[Row], missing: Sequence[str]) -> None:
        self.rows = rows
        filled: set[int] = set()
        for row in rows:
            shown = (at for at, cell in enumerate(row.cells) if at in filled or is_filled(cell))
            filled.update(islice(shown, _COLUMNS_SEEN))
        self.columns = sorted(filled)[:_COLUMNS_SEEN]
        self.kinds = kinds = np.array([_kinds(self.cells(at), missing) for at in range(len(rows))])
        valued = (kinds == NUMBER) | (kinds == DATE)
        openings = (Row(0, row.cells[:8]).text() for row in rows)
        self.notes = np.array([re.match(_NOTE, text, re.I) is not None for text in openings])
        counts = np.where(self.notes, 0, valued.sum(1))
        # Solid rows have about as many values as most rows do: they show what each column is for.
        usual = np.median(counts[counts > 0]) if counts.any() else 1
        solid = 2 * counts >= usual
        words = kinds == WORD
        support = valued[solid].sum(0)
        self.numeric = (support >= words[solid].sum(0)) & (support > (support.max() > 1))
        self.labels = ~self.numeric & (2 * words[solid].sum(0) > solid.sum())
        self.used = self.numeric | self.labels
        self.values = valued[:, self.numeric].sum(1)
        self.words = words[:, self.numeric].sum(1)
        self.gaps = (kinds == MISSING)[:, self.numeric].sum(1)
        self.filled = kinds != BLANK
        self.solid = solid & (self.values >= np.maximum(self.words, 1))
        # The columns left and right of all solid rows.
        inside = self.filled[self.solid].any(0)
        self.outside = (inside.cumsum() == 0) | (inside[::-1].cumsum()[::-1] == 0)

    def cells(self, at: int) -> list[Any]:
        cells = self.rows[at].cells
        return [cells[column] if column < len(cells) else "" for column in self.columns]

    def texts(self, at: int, which: np.ndarray) -> list[str]:
        return [tidy(str(cell)) for cell, take in zip(self.cells(at), which, strict=True) if take]

    def numbers(self, at: int) -> np.ndarray:
        return np.array(list(map(value_of, self.cells(at))))[self.numeric]

    def follows(self, at: int) -> bool:
        """Whether a row comes straight after the one before it."""
        return at > 0 and self.rows[at].line == self.rows[at - 1].line + 1

    def is_note(self, at: int) -> bool:
        starred = not self.values[at] and self.rows[at].text().startswith(("*", "※"))
        return bool(self.notes[at] or starred)

    def is_bare(self, at: int) -> bool:
        """Whether a row has no word and no date, as in a plain matrix."""
        return bool(self.kinds[at].max() <= NUMBER)

    def is_full(self, at: int) -> bool:
        """Whether a row has a cell in each of the table's columns, and in no other."""
        return bool(self.filled[at, self.used].all() and not self.filled[at, self.outside].any())

    def is_heading(self, at: int) -> bool:
        """Whether a row has words where the table has numbers, across most of its width."""
        wide = 2 * self.filled[at, self.used].sum() > self.used.sum()
        covers = self.words[at] == self.numeric.sum()
        return (wide or covers) and self.words[at] > self.values[at] and not self.is_note(at)
