"""A vectorised power function, for Minkowski distances."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.simd import Vector, exp2, exponent, maximum, minimum, splat, sqrt, where

_ROUNDER = 1.5 * 2.0**52
_SQRT2 = math.sqrt(2)
# Taylor coefficients, highest power first: of log2(x) / r in r^2, where r = (x - 1) / (x + 1); and
# of 2^x in x.
_LOG2_SERIES = tuple(2 / math.log(2) / k for k in range(23, 0, -2))
_EXP2_SERIES = tuple(math.log(2) ** k / math.factorial(k) for k in range(15, -1, -1))


@inlined
def rounded(lanes: Vector) -> Vector:
    """The nearest whole numbers, for magnitudes below 2^51."""
    return (lanes + _ROUNDER) - _ROUNDER


@inlined
def _polynomial(x: Vector, coefficients: tuple[float, ...]) -> Vector:
    """Horner's rule in four independent chains, so that none waits for another."""
    square = x * x
    fourth = square * square
    a, b = splat(coefficients[0]), splat(coefficients[1])
    c, d = splat(coefficients[2]), splat(coefficients[3])
    for k in range(4, len(coefficients), 4):
        a = a * fourth + coefficients[k]
        b = b * fourth + coefficients[k + 1]
        c = c * fourth + coefficients[k + 2]
        d = d * fourth + coefficients[k + 3]
    return (a * x + b) * square + (c * x + d)


@inlined
def vector_power(base: Vector, power: float) -> Vector:
    """`base`, which is not negative, to `power`: within 1e-15 of the C library."""
    if power <= 64 and 2 * power == int(2 * power):
        result = base if power == int(power) else sqrt(base)
        for _ in range(int(power - 0.5)):
            result = result * base
        return result
    # base = mantissa * 2^binade, with the mantissa near 1.
    binade = minimum(exponent(base * _SQRT2), 1022.0)
    mantissa = base * exp2(0.0 - binade)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    log_base = binade + ratio * _polynomial(ratio * ratio, _LOG2_SERIES)
    log_result = minimum(maximum(log_base * power, -1023.0), 1024.0)
    whole = rounded(log_result)
    result = _polynomial(log_result - whole, _EXP2_SERIES) * exp2(whole)
    return where((base > 0.0) & (base < np.inf), result, base)
