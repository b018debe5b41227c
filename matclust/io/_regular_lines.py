"""Splits lines that all have the same fields, by a kernel. It gives up on anything unusual."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust.io._cells import MISSING_WORDS
from matclust.io._decimals import byte, powers_of_ten, read_number

_TAB, _LINE_FEED, _RETURN, _SPACE, _QUOTE = b'\t\n\r "'
_LONGEST_WORD = 7  # The bytes of a missing value's spelling that are packed into an integer.
_MOST_RETRIES = 30
_IRREGULAR = -1


class Fields(NamedTuple):
    """The fields of some lines."""

    is_text: np.ndarray  # By column.
    numbers: np.ndarray  # A row for each of the other columns, with NaN for a missing value.
    text: np.ndarray  # The bytes of the text fields, line by line. Each ends in a line feed.


def read_fields(
    codes: np.ndarray, separator: str, decimal: str | None, is_text: np.ndarray
) -> Fields | None:
    """Split whole lines of UTF-8. A column with anything but plain numbers is given as text.

    The result is None if a line has too many fields, a control character or a stray quotation
    mark; or, between spaces, too few fields.
    """
    lines = _count_lines(codes)
    marks = ord(separator), ord(decimal) if decimal else -1
    is_text = is_text.copy()
    for _ in range(_MOST_RETRIES):
        texts = np.count_nonzero(is_text)
        numbers = np.empty((len(is_text) - texts, lines))
        text = np.empty(len(codes) + texts * lines if texts else 0, np.uint8)
        length, field = _read_lines(
            codes, *marks, is_text, powers_of_ten(), _missing_words(), numbers, text
        )
        if length != _IRREGULAR:
            return Fields(is_text, numbers, text[:length])
        if is_text[field]:
            break
        is_text[field] = True
    return None


@cache
def _missing_words() -> np.ndarray:
    cased = (form for word in MISSING_WORDS for form in (word, word.lower()))
    spellings = dict.fromkeys(word.encode() for word in cased)
    return np.array([int.from_bytes(word) for word in spellings if len(word) <= _LONGEST_WORD])


@kernel
def _count_lines(codes: np.ndarray) -> int:
    count = 0
    for at in range(len(codes)):
        count += codes[at] == _LINE_FEED
    return count


@inlined
def _past_spaces(codes: np.ndarray, at: int, separator: int) -> int:
    code = byte(codes, at)
    while code == _SPACE or (code == _TAB and separator == _SPACE):
        at += 1
        code = byte(codes, at)
    return at


@inlined
def _copy_text(
    codes: np.ndarray, at: int, separator: int, text: np.ndarray, length: int
) -> tuple[int, int]:
    """Append the field at `at` to `text`. Gives where the field ends, and the new length."""
    quoted = byte(codes, at) == _QUOTE
    closer = _QUOTE if quoted else separator
    end = at + quoted
    while True:
        code = byte(codes, end)
        if (code == closer) | (code == _QUOTE) | (code < _SPACE):
            if not (quoted and code == _QUOTE and byte(codes, end + 1) == _QUOTE):
                break
            end += 1
        text[np.uint64(length)] = code
        end += 1
        length += 1
    if quoted:
        end = end + 1 if code == _QUOTE else at  # Stopping at an open quotation mark gives up.
    text[np.uint64(length)] = _LINE_FEED
    return end, length + 1


@helper
def _read_other_number(
    codes: np.ndarray, at: int, separator: int, decimal: int, powers: np.ndarray, words: np.ndarray
) -> tuple[float, int]:
    """As `read_number`, for a field that is quoted or missing. It ends at `at` if it is neither."""
    quoted = byte(codes, at) == _QUOTE
    start = at + quoted
    value, end = read_number(codes, start, decimal, powers)
    if end == start:
        word = 0
        code = byte(codes, end)
        while code > _QUOTE and code != separator and end - start < _LONGEST_WORD:
            word = word << 8 | code
            end += 1
            code = byte(codes, end)
        known = False
        for missing in words:
            known |= word == missing
        if not known:
            return np.nan, at
    if quoted and byte(codes, end) != _QUOTE:
        return np.nan, at
    return value, end + quoted


@kernel
def _read_lines(
    codes: np.ndarray,
    separator: int,
    decimal: int,
    is_text: np.ndarray,
    powers: np.ndarray,
    words: np.ndarray,
    numbers: np.ndarray,
    text: np.ndarray,
) -> tuple[int, int]:
    """Fill `numbers` and `text`. Gives the text's length, or _IRREGULAR and the field at fault.

    Every scan stops at a line feed, and `numbers` has a column for each, so none passes the end.
    """
    at = length = 0
    last = len(is_text) - 1
    for line in range(numbers.shape[1]):
        column = 0
        for field in range(len(is_text)):
            start = _past_spaces(codes, at, separator)
            if is_text[field]:
                at, length = _copy_text(codes, start, separator, text, length)
            else:
                value, at = read_number(codes, start, decimal, powers)
                if at == start:
                    value, at = _read_other_number(codes, at, separator, decimal, powers, words)
                if abs(value) == np.inf:
                    return _IRREGULAR, field
                numbers[np.uint64(column), np.uint64(line)] = value
                column += 1
            if byte(codes, at) == separator and field < last:
                at += 1
                continue
            end = at
            at = _past_spaces(codes, end, separator)
            code = byte(codes, at)
            if code == _LINE_FEED or (code == _RETURN and byte(codes, at + 1) == _LINE_FEED):
                # The fields that a short line lacks are empty, but spaces do not show which.
                if separator == _SPACE and end == start:
                    return _IRREGULAR, field
            elif field < last and code == separator:
                at += 1
            elif field == last or separator != _SPACE or at == end:
                return _IRREGULAR, field
        at += 1 + (byte(codes, at) == _RETURN)
    return length, 0
