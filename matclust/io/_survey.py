"""A first look at a grid's rows: which hold numbers, and which columns are for what."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

import numpy as np

from matclust.io._cells import (
    BLANK,
    DATE,
    FRACTION,
    MISSING,
    NOTE,
    NUMBER,
    WORD,
    Verbatim,
    classify,
    tidy,
    value_of,
)
from matclust.io._grid import Row, is_filled

_COLUMNS_SEEN = 100
# Results below a limit of detection, as laboratories write them.
_UNDETECTED = re.compile(r" *(?:[<＜] ?\d*\.\d+|\d*\.\d+L|未检出) *")
_NUMBER_AMONG_NUMBERS = re.compile(rf"{FRACTION}| *(?:[<>≤≥＜＞] ?[\d.]+|[\d.]+[kKwWM]) *")


def _kinds(cells: Sequence[Any], missing: Sequence[str]) -> list[int]:
    kinds = list(map(classify, cells))
    if missing:
        named = (str(cell).strip() in missing for cell in cells)
        kinds = [MISSING if gap else kind for gap, kind in zip(named, kinds, strict=True)]
    for at in [at for at, kind in enumerate(kinds) if kind == WORD]:
        if NUMBER in kinds and _NUMBER_AMONG_NUMBERS.fullmatch(cells[at]):
            kinds[at] = NUMBER
        elif _UNDETECTED.fullmatch(cells[at]):
            kinds[at] = MISSING
    return kinds


class Survey:
    """What kind of cell stands where, in the rows at both ends of a grid.

    By cell, `kinds` and `filled`. By column: `numeric`, `labels` (of row names), `used` (either)
    and `outside` (left or right of the data). By row: `notes`; `solid`, which are surely data; and
    the counts of `values`, `words` and `gaps` in the numeric columns.
    """

    def __init__(self, rows: Sequence[Row], missing: Sequence[str], texts: Collection[int]) -> None:
        """`texts` are the columns that the file marks as text."""
        self.rows = rows
        filled: set[int] = set()
        for row in rows:
            shown = (at for at, cell in enumerate(row.cells) if at in filled or is_filled(cell))
            filled.update(islice(shown, _COLUMNS_SEEN))
        self.columns = sorted(filled)[:_COLUMNS_SEEN]
        self.kinds = kinds = np.array([_kinds(self.cells(at), missing) for at in range(len(rows))])
        if texts:
            kinds[(kinds != BLANK) & np.isin(self.columns, list(texts))] = WORD
        valued = (kinds == NUMBER) | (kinds == DATE)
        self.filled = kinds != BLANK
        self.notes = np.array([self._starts_with(NOTE, at) for at in range(len(rows))])
        for at in np.flatnonzero(self.notes).tolist():
            self.notes[at] = not self._is_like_the_next(at)
        counts = np.where(self.notes, 0, valued.sum(1))
        # Solid rows have about as many values as most rows do: they show what each column is for.
        usual = np.median(counts[counts > 0]) if counts.any() else 1
        solid = 2 * counts >= usual
        words = kinds == WORD
        if (words == self.filled[solid].any(0)).all(1).sum() > 4 * solid.sum() + 4:
            solid[:] = False  # A number or two in a list of names.
        support = valued[solid].sum(0)
        self.numeric = (support >= words[solid].sum(0)) & (support > (support.max() > 1))
        self.labels = ~self.numeric & (2 * words[solid].sum(0) > solid.sum())
        self.used = self.numeric | self.labels
        self.values = valued[:, self.numeric].sum(1)
        self.words = words[:, self.numeric].sum(1)
        self.gaps = (kinds == MISSING)[:, self.numeric].sum(1)
        self.solid = solid & (self.values >= np.maximum(self.words, 1))
        if words[0, 0] and self.numeric[0] and words[0, ~self.used].sum() > 1:
            self.solid[0] = False  # A sentence with numbers in it, which spaces have split.
        inside = self.filled[self.solid].any(0)
        self.outside = (inside.cumsum() == 0) | (inside[::-1].cumsum()[::-1] == 0)

    def _starts_with(self, pattern: str, at: int) -> bool:
        """Whether a row starts as a note does, and its file does not mark it as data."""
        cells = list(islice(filter(is_filled, self.rows[at].cells), 3))
        marked = type(cells[0]) is Verbatim and len(cells) > 1
        if marked or not isinstance(cells[0], str):
            return False
        return re.match(pattern, Row(0, cells).text(), re.I) is not None

    def _is_like_the_next(self, at: int) -> bool:
        """Whether a row has the cells of its neighbour, and more than a note with a year has."""
        numbers = [cell for cell in self.cells(at) if classify(cell) == NUMBER]
        undated = any(not 1900 <= value_of(cell) <= 2100 for cell in numbers)
        other = at + 1 if at + 1 < len(self.rows) and self.follows(at + 1) else at - 1
        alike = (self.kinds[at] == self.kinds[other]).all()
        return bool(alike and undated and self.filled[at].sum() > 2)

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
        return bool(self.notes[at] or (not self.values[at] and self._starts_with("[*※]", at)))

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
