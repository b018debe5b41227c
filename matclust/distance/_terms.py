"""What a metric is to a kernel: a term summed over the columns, and a last step."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.simd import (
    Vector,
    absolute,
    exp2,
    exponent,
    maximum,
    minimum,
    pow_lanes,
    splat,
    sqrt,
    where,
)

# Terms. Those up to POWER are sums of powers of the difference, which can leave a double's range.
SQUARE, WEIGHTED_SQUARE, POWER, ABSOLUTE, LARGEST, PRODUCT, UNEQUAL, JACCARD, LANCE, SURPRISE = (
    range(10)
)
FUSED_PRODUCT = 10  # Quicker than PRODUCT when compiled, and much slower when interpreted.
PAIRED_LANCE = 11  # LANCE with one division for two columns, for values from 1e-125 to 1e125.

# Last steps.
AS_IS, ROOT, POWER_ROOT, MEAN, SHARE, ONE_MINUS, ONE_MINUS_ABSOLUTE, FLOOR = range(8)

# JACCARD keeps two counts in one sum: unequal columns in units of this, and non-zero ones below.
TALLY = 2.0**26

_WHOLE = 1.5 * 2.0**52  # Adding this and taking it away rounds to a whole number.
_LOG2 = tuple(2 / math.log(2) / k for k in range(23, 0, -2))
_EXP2 = tuple(math.log(2) ** k / math.factorial(k) for k in range(15, -1, -1))


@inlined
def _series(x: Vector, coefficients: tuple[float, ...]) -> Vector:
    """A polynomial, highest power first, in four chains that do not wait for each other."""
    square = x * x
    fourth = square * square
    a, b = splat(coefficients[0]), splat(coefficients[1])
    c, d = splat(coefficients[2]), splat(coefficients[3])
    for k in range(4, len(coefficients), 4):
        a, b = a * fourth + coefficients[k], b * fourth + coefficients[k + 1]
        c, d = c * fourth + coefficients[k + 2], d * fourth + coefficients[k + 3]
    return (a * x + b) * square + (c * x + d)


@inlined
def _power(base: Vector, power: float) -> Vector:
    """`base`, which is not negative, to `power`: within 1e-15 of the C library, and much faster."""
    if power <= 64 and 2 * power == int(2 * power):
        result = base if power == int(power) else sqrt(base)
        for _ in range(int(power - 0.5)):
            result = result * base
        return result
    twos = minimum(exponent(base * 1.4142135623730951), 1022.0)
    near_one = base * exp2(0.0 - twos)
    ratio = (near_one - 1.0) / (near_one + 1.0)
    log = minimum(maximum((twos + ratio * _series(ratio * ratio, _LOG2)) * power, -1023.0), 1024.0)
    whole = (log + _WHOLE) - _WHOLE
    return where((base > 0.0) & (base < np.inf), _series(log - whole, _EXP2) * exp2(whole), base)


@inlined
def add_term(term: int, sums: Vector, x: float, y: Vector, weight: float, power: float) -> Vector:
    """`sums` with one column's term added, for one row against eight."""
    gap = x - y
    if term == SQUARE:
        return sums + gap * gap
    if term == WEIGHTED_SQUARE:
        return sums + weight * (gap * gap)
    if term == POWER:
        return sums + weight * _power(absolute(gap), power)
    if term == ABSOLUTE:
        return sums + weight * absolute(gap)
    if term == LARGEST:
        return maximum(weight * absolute(gap), sums)
    if term == PRODUCT:
        return sums + x * y
    if term == FUSED_PRODUCT:
        return sums + x * y
    if term == UNEQUAL:
        return sums + where(y != x, 1.0, 0.0)
    if term == JACCARD:
        return sums + where(y != x, TALLY + 1.0, where(y != 0.0, 1.0, 0.0))
    if term in (LANCE, PAIRED_LANCE):
        return sums + absolute(gap) / maximum(x + y, 5e-324)
    return sums + where((splat(x) != 0.0) & (y != 0.0), x * y, 0.0)


@inlined
def two_lance_terms(x: np.ndarray, column: int, y: Vector, z: Vector) -> Vector:
    """The terms of a column and the next, over a common denominator."""
    first, second = maximum(x[column] + y, 1e-150), maximum(x[column + 1] + z, 1e-150)
    return (absolute(x[column] - y) * second + absolute(x[column + 1] - z) * first) / (
        first * second
    )


@inlined
def last_step(step: int, sums: Vector, columns: int, power: float) -> Vector:
    """The distances that `sums` stand for."""
    if step == ROOT:
        return sqrt(sums)
    if step == AS_IS:
        return sums
    if step == ONE_MINUS:
        return maximum(0.0, 1.0 - sums)
    if step == MEAN:
        return sums / columns
    if step == SHARE:
        unequal = (sums * (1 / TALLY) + _WHOLE) - _WHOLE
        return unequal / (sums - unequal * TALLY)
    if step == ONE_MINUS_ABSOLUTE:
        return maximum(0.0, 1.0 - absolute(sums))
    if step == FLOOR:
        return maximum(0.0, sums)
    return pow_lanes(sums, 1 / power)
