"""Keeps squares within a double's range. A power of two changes no digit of a result."""

from __future__ import annotations

import math

import numpy as np


def scale_exponent(most: float, least: float = np.inf, top: int = 460) -> int:
    """The power of two for magnitudes from `least` to `most`: 0 if they are moderate.

    Otherwise it brings `most` just below 2 to the `top`, which leaves room for sums of squares.
    """
    moderate = min(least, most) > 1e-100 and most < 1e100
    return 0 if moderate or most == 0 else top - math.frexp(most)[1]


def rescaled(values: np.ndarray, exponent: int) -> np.ndarray:
    """`values` times 2 to the power `exponent`."""
    if not exponent:
        return values
    with np.errstate(over="ignore"):
        return np.ldexp(values, exponent, dtype=np.float64)
