"""The cells that are to be written to a text file or a sheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import zip_longest
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from matclust.errors import InputTypeError
from matclust.io._cells import BLANK, DATE, MISSING, NUMBER, WORD, classify, starts_as_word

EVERY_DIGIT = 17
_BATCH_CELLS = 200_000


class Cells(NamedTuple):
    """Columns of one length. Each is an array of doubles, or a list of floats, dates and text."""

    columns: Sequence[Any]
    titles: Sequence[str] | None = None
    text_columns: frozenset[int] = frozenset()  # Those to mark as text, from 0.

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Any]]) -> Cells:
        """Rows of any lengths."""
        return cls([_packed(column) for column in zip_longest(*rows, fillvalue="")])

    @classmethod
    def table(cls, columns: Sequence[Any], titles: Sequence[str] | None) -> Cells:
        """A table's columns, with those marked whose text would pass for something else."""
        columns = [c if isinstance(c, np.ndarray) else _packed(c) for c in columns]
        marked = frozenset(at for at, column in enumerate(columns) if _passes_for_values(column))
        return cls(columns, titles, marked)

    @property
    def height(self) -> int:
        """The rows, counting the titles."""
        return len(self.columns[0]) + (self.titles is not None) if self.columns else 0

    def cropped(self, height: int, width: int) -> Cells:
        """The first rows and columns."""
        titles = self.titles and self.titles[:width]
        columns = [column[: height - (titles is not None)] for column in self.columns[:width]]
        return Cells(columns, titles, frozenset(at for at in self.text_columns if at < width))

    def batches(self) -> Iterator[list[Any]]:
        """The columns under the titles, some rows at a time."""
        if self.columns:
            step = max(_BATCH_CELLS // len(self.columns), 100)
            for start in range(0, len(self.columns[0]), step):
                yield [column[start : start + step] for column in self.columns]

    def rows(self) -> Iterator[Sequence[Any]]:
        """The titles and then each row."""
        if self.titles:
            yield self.titles
        for columns in self.batches():
            yield from zip(*map(as_list, columns), strict=True)


def as_list(column: Any) -> list[Any]:
    """A column's cells, as a new list."""
    return column.tolist() if isinstance(column, np.ndarray) else list(column)


def _packed(cells: Sequence[Any]) -> Any:
    return np.array(cells) if set(map(type, cells)) == {float} else list(cells)


def _passes_for_values(column: Any) -> bool:
    """Whether a column is of text that a reader would take for numbers, dates or nothing."""
    if isinstance(column, np.ndarray) or set(map(type, column)) != {str}:
        return False
    if classify(column[0]) == WORD and all(map(starts_as_word, {text[:3] for text in column})):
        return False
    kinds = set(map(classify, set(column)))
    return bool(kinds & {NUMBER, DATE}) or kinds - {BLANK} == {MISSING}


def format_numbers(
    numbers: Iterable[float], digits: int = EVERY_DIGIT, missing: str = "NaN"
) -> list[str]:
    """Numbers as MATLAB writes them: to `digits`, or with the fewest that read back the same.

    >>> format_numbers([3.0, 0.1 + 0.2, -np.inf]), format_numbers([0.1 + 0.2], 15)
    (['3', '0.30000000000000004', '-Inf'], ['0.3'])
    """
    floats = tuple(np.asarray(numbers).tolist())
    line = "%r\n" if digits == EVERY_DIGIT else f"%.{digits}g\n"
    text = (line * len(floats)) % floats
    return text.replace(".0\n", "\n").replace("inf", "Inf").replace("nan", missing).splitlines()


def as_written(numbers: np.ndarray) -> np.ndarray:
    """An array as doubles. A single's 0.1 stays 0.1, and is not 0.10000000149."""
    exact = numbers.astype(str) if numbers.dtype == np.float32 else numbers
    return exact.astype(np.float64, copy=False)


def as_cell(value: Any) -> Any:
    """A float, a date or text. Whole numbers too long for a spreadsheet's 15 digits stay whole."""
    if type(value) in (str, float) or isinstance(value, date):
        return value
    if isinstance(value, np.ndarray) and value.size < 2:  # As a MAT-file's cells are.
        value = value.item() if value.size else None
    if value is None:
        return np.nan
    if isinstance(value, (complex, list, tuple, np.ndarray)):
        raise InputTypeError(
            "matclust:CannotWrite",
            f"A cell holds one real number, text or date, not {str(value)[:40]}. Do the rows have "
            "one length?",
        )
    if isinstance(value, Integral) and abs(int(value)) >= 10**15:
        return value
    if isinstance(value, (Real, np.bool_)):
        return float(value)
    return str(value) if isinstance(value, str) else value
