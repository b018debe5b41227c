"""Decides what a column of cells holds, and reads its numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import is_normalized

import numpy as np

from matclust.errors import InputError
from matclust.io._cells import (
    DATE,
    NUMBER,
    PADDING,
    WORD,
    Style,
    Verbatim,
    classify,
    fraction,
    is_date,
    is_missing,
    is_str,
    parse_number,
    tidy,
    value_of,
)
from matclust.io._grid import EDGE, is_cells
from matclust.io._request import Request
from matclust.io._table import Column, as_text
from matclust.io._units import abbreviated, reconcile

_SAMPLED = 400  # A longer column is text if that many cells, spread over it, hold no number.
# Tickets and invoices such as 'PC 17599' or '85123A', among which plain numbers are codes too.
_LETTERED_CODE, _MANY_CODES = r"[A-Z][A-Za-z./\d -]*\d{3}|\d{4,}[A-Z]", 10


def is_code(cells: Sequence[Any] | np.ndarray) -> bool:
    """Whether cells are identifiers, such as 000651, that would lose digits as numbers."""
    first = cells[0]
    if not (isinstance(first, str) and len(first) > 3 and first.isdigit()):
        return False
    cells = cells[:EDGE]
    alike = all(isinstance(c, str) and len(c) == len(first) and c.isdigit() for c in cells)
    return alike and (len(first) > 15 or any(cell[0] == "0" for cell in cells))


def plain_numbers(cells: np.ndarray, style: Style) -> np.ndarray | None:
    """An object array as floats, if every cell is a number in the plainest form."""
    try:
        numbers = cells.astype(np.float64)
    except (ValueError, TypeError):
        return None
    text = "".join(filter(is_str, cells.ravel().tolist()))
    other_point = "." in text and (style.decimal != "." or "." in style.ambiguous_marks)
    return None if other_point or "_" in text else numbers  # Python reads 1_2 as twelve.


class ColumnReader:
    """Reads the columns of one table. `place` names a cell, from its row and column."""

    def __init__(self, request: Request, style: Style, place: Callable[[int, int], str]) -> None:
        self._request = request
        self._style = style
        self._place = place
        self._missing = {word.strip() for word in request.missing}
        self._codes = [code for code in map(value_of, self._missing) if code == code]

    def read(self, title: str, at: int, parts: Sequence[np.ndarray], numbers: np.ndarray) -> Column:
        """Column `at`, from its consecutive parts. Its numbers go into `numbers`.

        Those of the parts that are numeric arrays are there already, and may be left out.
        """
        if not (self._codes or any(map(is_cells, parts))):
            return _numeric(title, numbers)
        unread: dict[int, Any] = {}
        sample = _sample(parts, len(numbers))
        kinds = set(map(classify, sample))
        if kinds & {WORD, DATE} and NUMBER not in kinds:
            numbers[:] = np.nan
            return self.text_column(title, parts, sample)
        units: dict[int, str] = {}
        start = 0
        for part in parts:
            if is_cells(part):
                self._read_part(np.asarray(part), start, numbers, unread, units)
            start += len(part)
        if unread and not np.isnan(numbers).all():
            self._read_among_numbers(numbers, unread, units)
        if units:
            cells = np.concatenate([np.asarray(part, object) for part in parts])
            doubtful = reconcile(numbers, units, cells)
            numbers[doubtful] = np.nan
            unread |= {row: tidy(as_text(cells[row])) for row in doubtful}
        if self._codes:
            numbers[np.isin(numbers, self._codes)] = np.nan
        if parts and is_cells(parts[0]) and is_code(parts[0]):
            return self.text_column(title, parts)
        if not unread:
            return _numeric(title, numbers)
        words = [cell for cell in unread.values() if classify(cell) != NUMBER]
        count = int(np.count_nonzero(~np.isnan(numbers))) + len(unread) - len(words)
        if _are_words(words, count):
            return self.text_column(title, parts, words[:_SAMPLED])
        texts = {row: as_text(unread[row]) for row in sorted(unread)}
        return Column(
            title, "number", numbers, problem=self._problem(title, at, texts), unread=texts
        )

    def _read_among_numbers(
        self, numbers: np.ndarray, unread: dict[int, Any], units: dict[int, str]
    ) -> None:
        """Read the cells, such as 1/3 and 2k, that only other numbers show to be numbers."""
        for row in [row for row, cell in unread.items() if fraction(cell) is not None]:
            numbers[row] = fraction(unread.pop(row))
        decimal = self._style.decimal
        found = {row: pair for row, cell in unread.items() if (pair := abbreviated(cell, decimal))}
        if len(found) == len(unread):  # Beside 12A, 12B is a seat.
            for row, pair in found.items():
                numbers[row], units[row] = pair
            unread.clear()

    def _read_part(
        self,
        cells: np.ndarray,
        start: int,
        numbers: np.ndarray,
        unread: dict[int, Any],
        units: dict[int, str],
    ) -> None:
        plain = plain_numbers(cells, self._style)
        if plain is not None:
            numbers[start : start + len(cells)] = plain
            return
        decimal = self._style.decimal
        points = 0 if decimal in self._style.ambiguous_marks else 1  # That a plain number may have.
        values = []
        for row, cell in enumerate(cells.tolist(), start):
            value = np.nan
            if not isinstance(cell, str):
                if is_date(cell):
                    unread[row] = cell
                else:
                    value = cell
            elif cell.removeprefix("-").replace(decimal, "", points).isdecimal():
                value = float(cell.replace(",", "."))
            elif not is_missing(text := tidy(cell)) and text not in self._missing:
                found = parse_number(text, decimal)
                if found is None or self._style.is_ambiguous(found):
                    unread[row] = text
                else:
                    value = found.value
                    if found.unit:
                        units[row] = found.unit
            values.append(value)
        numbers[start : start + len(cells)] = values

    def text_column(
        self, title: str, parts: Sequence[np.ndarray], sample: Sequence[Any] = ()
    ) -> Column:
        """A column of text, or of dates if `sample` has mostly those."""
        tidied = [self._texts(part) if isinstance(part, np.ndarray) else part for part in parts]
        if self._request.strings and not all(isinstance(part, np.ndarray) for part in parts):
            import pandas as pd

            values = pd.concat(
                [pd.Series(part, dtype="str") for part in tidied], ignore_index=True
            ).array
        else:
            values = np.concatenate(tidied)
        if self._missing:
            values[[cell in self._missing for cell in values.tolist()]] = ""
        kinds = Counter(map(classify, sample))
        return Column(title, "date" if kinds[DATE] > kinds[WORD] else "text", values)

    def _texts(self, part: np.ndarray) -> np.ndarray:
        cells = _tidied(part)
        if self._request.verbatim and Verbatim in set(map(type, part.tolist())):
            for row, cell in enumerate(part.tolist()):
                cells[row] = str(cell) if type(cell) is Verbatim else cells[row]
        return cells

    def _problem(self, title: str, at: int, unread: dict[int, str]) -> InputError:
        request = self._request
        for row, text in unread.items():
            if (found := parse_number(text, ".")) and self._style.is_ambiguous(found):
                return InputError(
                    "matclust:AmbiguousNumber",
                    f"{request.name}, {self._place(row, at)}: the mark in {text!r} may be a "
                    "decimal mark or may group thousands, and nothing else in the file tells "
                    f"which. Give the decimal mark: {request.option('decimal', '.')} or "
                    f"{request.option('decimal', ',')}.",
                )
        row, text = next(iter(unread.items()))
        text = text[:40]
        more = f", and {len(unread) - 1:,} more of its cells are not" if len(unread) > 1 else ""
        if classify(text) != NUMBER:
            fault = f"is not a number{more}"
            advice = f"Correct it, or give {request.option('missing', text)} if it means missing."
            if request.flags:
                advice += f" {request.option('exclude', title)} leaves the column out."
        else:
            fault = "has another unit or decimal mark than the rest"
            advice = "Write them all alike."
        return InputError(
            "matclust:StrayText",
            f"{request.name}, {self._place(row, at)}: {text!r}, in the numeric column {title!r}, "
            f"{fault}. {advice}",
        )


def _numeric(title: str, numbers: np.ndarray) -> Column:
    empty = numbers[0] != numbers[0] and np.isnan(numbers).all()
    return Column(title, "empty" if empty else "number", numbers)


def _sample(parts: Sequence[np.ndarray], count: int) -> list[Any]:
    """Cells from all along a column, or none if it plainly has numbers."""
    if not parts or not all(map(is_cells, parts)) or classify(parts[0][0]) == NUMBER:
        return []
    step = -(-count // _SAMPLED)
    return [cell for part in parts for cell in part[::step].tolist()]


def _are_words(words: Sequence[Any], count: int) -> bool:
    """Whether a column with these words and `count` numbers is one of text."""
    distinct = set(words)
    # A few words that recur, such as 'absent', may outnumber the numbers that they stand among.
    if count < len(words) and (count < len(distinct) or 4 * count < len(words)):
        return True
    return sum(bool(re.fullmatch(_LETTERED_CODE, str(word))) for word in distinct) >= _MANY_CODES


def _tidied(part: np.ndarray) -> np.ndarray:
    """A part of a text column, with numbers as text."""
    with suppress(TypeError):  # Most parts are all text, with no accent to compose.
        texts = [str.strip(cell, PADDING) for cell in part.tolist()]
        if is_normalized("NFC", "\n".join(texts)):
            return np.fromiter(texts, object, len(texts))
    cells = (
        tidy(cell) if isinstance(cell, str) else cell if is_date(cell) else as_text(cell)
        for cell in part.tolist()
    )
    return np.fromiter(cells, object, len(part))
