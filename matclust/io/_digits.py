"""Numbers as text, by a kernel, with the fewest digits that read back as the same double."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust.io._decimals import product_error

EVERY_DIGIT = 17

_LINE_FEED, _COMMA, _MINUS, _POINT, _ZERO, _OPEN, _CLOSE = b"\n,-.0{}"
_LONGEST = 24  # The bytes of a number that needs no exponent, with its comma.


def spelt(number: float, digits: int = EVERY_DIGIT) -> str:
    """A number as MATLAB writes it, to 15 digits or with every one.

    >>> spelt(3.0), spelt(0.1 + 0.2), spelt(0.1 + 0.2, 15), spelt(-np.inf)
    ('3', '0.30000000000000004', '0.3', '-Inf')
    """
    text = repr(float(number)) if digits == EVERY_DIGIT else f"{number:.{digits}g}"
    return text.removesuffix(".0").replace("nan", "NaN").replace("inf", "Inf")


def spelt_rows(matrix: np.ndarray, digits: int = EVERY_DIGIT) -> str:
    """A matrix of doubles as lines, in which commas part the numbers. Each is as `spelt` has it."""
    text = np.empty(_LONGEST * matrix.size, np.uint8)
    others = np.empty(matrix.size)
    length, count = _spell_rows(np.ascontiguousarray(matrix), digits < EVERY_DIGIT, text, others)
    lines = str(text[:length].data, "ascii")
    return lines.format(*(spelt(x, digits) for x in others[:count].tolist())) if count else lines


@helper
def _shortest(size: float, rounded: bool) -> tuple[int, int]:
    """`size`, from 1e-4 to 1e15, as a whole number of 17 digits and its count of decimals."""
    decimals, scale = 2, 100.0
    while size * scale < 1e16:
        decimals += 1
        scale *= 10
    # The scale is exact, so the exact product is whole + rest.
    error = product_error(size, scale)
    whole = int(size * scale) + int(np.rint(error))
    rest = error - np.rint(error)
    next_double = size + size * (2.0**-53 + 2.0**-105)
    half_gap = (next_double - size) * scale / 2
    for unit in (100, 10):
        kept, dropped = divmod(whole, unit)
        excess = dropped - unit // 2 + rest
        kept += excess > 0 or (excess == 0 and kept % 2 == 1)
        if rounded or abs(kept * unit - whole - rest) < half_gap:
            return kept * unit, decimals
    return whole, decimals


@inlined
def _put_decimal(text: np.ndarray, at: int, whole: int, decimals: int) -> int:
    """Write `whole` with a point before its last `decimals` digits, and give where it ends."""
    for count, unit in ((8, 10**8), (8, 10**8), (4, 10**4), (2, 100), (1, 10)):
        if decimals >= count and whole % unit == 0:
            whole //= unit
            decimals -= count
    digits, limit = 1, 10
    while whole >= limit:
        digits += 1
        limit *= 10
    end = at + max(digits, decimals + 1) + (decimals > 0)
    left = np.uint64(whole)
    for place in range(end - 1, at - 1, -1):
        if decimals and place == end - 1 - decimals:
            text[np.uint64(place)] = _POINT
        else:
            text[np.uint64(place)] = np.uint64(_ZERO) + left % np.uint64(10)
            left //= np.uint64(10)
    return end


@kernel
def _spell_rows(
    matrix: np.ndarray, rounded: bool, text: np.ndarray, others: np.ndarray
) -> tuple[int, int]:
    """Fill `text`, and give its length and the count of `others`.

    Those are the numbers that may need an exponent, and NaN and Inf. Each has {} in its place.
    """
    at = count = 0
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            number = matrix[row, column]
            if number == 0 and np.copysign(1.0, number) > 0:
                text[at] = _ZERO
                at += 1
            elif 1e-4 <= abs(number) < 1e15 - 1:
                text[at] = _MINUS
                whole, decimals = _shortest(abs(number), rounded)
                at = _put_decimal(text, at + (number < 0), whole, decimals)
            else:
                text[at], text[at + 1] = _OPEN, _CLOSE
                others[count] = number
                at += 2
                count += 1
            text[at] = _COMMA if column < matrix.shape[1] - 1 else _LINE_FEED
            at += 1
    return at, count
