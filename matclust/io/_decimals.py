"""Plain decimal numbers, read inside a kernel to the same bits as Python's `float`.

W. D. Clinger, "How to read floating point numbers accurately", PLDI, 1990.
T. J. Dekker, "A floating-point technique for extending the available precision", Numerische
Mathematik 18 (1971).
"""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import helper, inlined

_MAX_POWER = 250  # Of ten. Within it, no partial product overflows or underflows.
_MAX_EXACT_POWER = 22
_MAX_DIGITS = 19  # As many as 64 bits hold.
_PLUS, _MINUS, _ZERO, _E = b"+-0e"
_LOWER_CASE = 0x20


@cache
def powers_of_ten() -> np.ndarray:
    """For each power from -_MAX_POWER up: the nearest double, and what that falls short by."""
    rows = []
    for power in range(-_MAX_POWER, _MAX_POWER + 1):
        top, bottom = (10**power, 1) if power >= 0 else (1, 10**-power)
        near_top, near_bottom = (top / bottom).as_integer_ratio()
        rest = (top * near_bottom - near_top * bottom) / (bottom * near_bottom)
        rows.append((top / bottom, rest))
    return np.array(rows)


@inlined
def byte(codes: np.ndarray, at: int) -> int:
    """`codes[at]`, with no check for an index from the end."""
    return np.int64(codes[np.uint64(at)])  # type: ignore[return-value]


@inlined
def _append_digits(codes: np.ndarray, at: int, whole: np.uint64) -> tuple[np.uint64, int]:
    """`whole` followed by the digits from `at`, and where they end."""
    digit = np.uint64(byte(codes, at) - _ZERO)
    while digit < np.uint64(10):
        whole = whole * np.uint64(10) + digit
        at += 1
        digit = np.uint64(byte(codes, at) - _ZERO)
    return whole, at


@inlined
def _halves(value: float) -> tuple[float, float]:
    """Two numbers of 26 bits that sum to `value`, so that their products are exact."""
    spread = value * (2.0**27 + 1)
    high = spread - (spread - value)
    return high, value - high


@inlined
def _product_error(x: float, y: float) -> float:
    """What the rounded product `x * y` falls short of the exact one by."""
    (a, b), (c, d) = _halves(x), _halves(y)
    return (a * c - x * y) + a * d + b * c + b * d


@helper
def _rounded_product(whole: np.uint64, scale: float, scale_rest: float) -> float:
    """`whole` times `scale + scale_rest`, or Inf if a hundred bits cannot tell how it rounds."""
    high = float(whole)
    low = float(np.int64(whole - np.uint64(high)))
    product = high * scale
    rest = _product_error(high, scale) + (high * scale_rest + low * scale)
    doubt = product * 2.0**-96
    below, above = product + (rest - doubt), product + (rest + doubt)
    return below if below == above else np.inf


@inlined
def read_number(codes: np.ndarray, at: int, decimal: int, powers: np.ndarray) -> tuple[float, int]:
    """The number at `at`, and where it ends: NaN and `at` if there is none, Inf if in doubt."""
    sign = byte(codes, at)
    first = at + ((sign == _MINUS) | (sign == _PLUS))
    whole, end = _append_digits(codes, first, np.uint64(0))
    digits, power = end - first, 0
    if byte(codes, end) == decimal:
        fraction = end + 1
        whole, end = _append_digits(codes, fraction, whole)
        digits, power = digits + end - fraction, fraction - end
    if digits == 0:
        return np.nan, at
    while digits > _MAX_DIGITS:  # Leading zeros take no room.
        if byte(codes, first) != _ZERO and byte(codes, first) != decimal:
            return np.nan, at
        digits -= byte(codes, first) == _ZERO
        first += 1
    if byte(codes, end) | _LOWER_CASE == _E:
        power_sign = byte(codes, end + 1)
        first = end + 1 + ((power_sign == _MINUS) | (power_sign == _PLUS))
        exponent, end = _append_digits(codes, first, np.uint64(0))
        if not 0 < end - first < 5:
            return np.nan, at
        power += -int(np.int64(exponent)) if power_sign == _MINUS else int(np.int64(exponent))
    if whole <= np.uint64(2**53) and -_MAX_EXACT_POWER <= power <= 0:
        value = np.int64(whole) / powers[np.uint64(_MAX_POWER - power), 0]
    elif abs(power) <= _MAX_POWER:
        value = _rounded_product(
            whole, powers[_MAX_POWER + power, 0], powers[_MAX_POWER + power, 1]
        )
    else:
        value = np.inf
    return value * (1 - 2 * (sign == _MINUS)), end
