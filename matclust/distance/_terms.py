"""What a metric is to a kernel: a term that is accumulated over the columns, and a last step.

A new metric needs a new `Term` or `Finish` only if no pair of these, with a transform of the rows,
gives it. Kernels cannot raise, so an unknown code gives NaN.
"""

from __future__ import annotations

from enum import IntEnum, auto

import numpy as np

from matclust._runtime import simd_math
from matclust._runtime.jit import inlined
from matclust._runtime.simd import Vector, absolute, maximum, pow_lanes, splat, sqrt, where


class Term(IntEnum):
    """What each column contributes, for values x and y with the weight w."""

    SQUARE = auto()  # (x - y)^2
    WEIGHTED_SQUARE = auto()  # w (x - y)^2
    POWER = auto()  # w |x - y|^power
    ABSOLUTE = auto()  # w |x - y|
    MAXIMUM = auto()  # The greatest w |x - y|, and not a sum.
    PRODUCT = auto()  # x y
    NONZERO_PRODUCT = auto()  # x y, where 0 times Inf is 0.
    UNEQUAL = auto()  # 1 if x and y differ.
    JACCARD = auto()  # Two counts in one sum: see JACCARD_UNIT.
    CANBERRA = auto()  # |x - y| / (x + y), where 0 / 0 is 0.


class Finish(IntEnum):
    """How the accumulated terms s of p columns become a distance."""

    IDENTITY = auto()  # s
    SQRT = auto()  # s^(1/2)
    POWER_ROOT = auto()  # s^(1/power)
    MEAN = auto()  # s / p
    JACCARD = auto()  # Unequal columns over non-zero columns.
    ONE_MINUS = auto()  # max(1 - s, 0)
    ONE_MINUS_ABSOLUTE = auto()  # max(1 - |s|, 0)
    NONNEGATIVE = auto()  # max(s, 0)
    NONNEGATIVE_SQRT = auto()  # max(s, 0)^(1/2)


# Sums of these can overflow or underflow, though the distance itself would not.
POWER_TERMS = (Term.SQUARE, Term.WEIGHTED_SQUARE, Term.POWER)
# These pass a NaN on by themselves. Under the other terms, pairs with a NaN are set afterwards.
NAN_PROPAGATING_TERMS = (Term.PRODUCT, Term.ABSOLUTE)

# Jaccard's sum counts unequal columns in this unit, and non-zero columns in ones.
JACCARD_UNIT = 2.0**26
_ROUNDER = 1.5 * 2.0**52  # Adding this and taking it away rounds to a whole number.


@inlined
def add_term(term: Term, sums: Vector, x: float, y: Vector, weight: float, power: float) -> Vector:
    """`sums` with one column's term added, for one row against eight."""
    difference = x - y
    if term == Term.SQUARE:
        return sums + difference * difference
    if term == Term.WEIGHTED_SQUARE:
        return sums + weight * (difference * difference)
    if term == Term.POWER:
        return sums + weight * simd_math.power(absolute(difference), power)
    if term == Term.ABSOLUTE:
        return sums + weight * absolute(difference)
    if term == Term.MAXIMUM:
        return maximum(weight * absolute(difference), sums)
    if term == Term.PRODUCT:
        return sums + x * y
    if term == Term.NONZERO_PRODUCT:
        return sums + where((splat(x) != 0.0) & (y != 0.0), x * y, 0.0)
    if term == Term.UNEQUAL:
        return sums + where(y != x, 1.0, 0.0)
    if term == Term.JACCARD:
        return sums + where(y != x, JACCARD_UNIT + 1.0, where(y != 0.0, 1.0, 0.0))
    if term == Term.CANBERRA:
        return sums + absolute(difference) / maximum(x + y, 5e-324)
    return splat(np.nan)


@inlined
def finish_sums(finish: Finish, sums: Vector, n_columns: int, power: float) -> Vector:
    """The distances that `sums` stand for."""
    if finish == Finish.IDENTITY:
        return sums
    if finish == Finish.SQRT:
        return sqrt(sums)
    if finish == Finish.POWER_ROOT:
        return pow_lanes(sums, 1 / power)
    if finish == Finish.MEAN:
        return sums / n_columns
    if finish == Finish.JACCARD:
        unequal = (sums * (1 / JACCARD_UNIT) + _ROUNDER) - _ROUNDER
        return unequal / (sums - unequal * JACCARD_UNIT)
    if finish == Finish.ONE_MINUS:
        return maximum(0.0, 1.0 - sums)
    if finish == Finish.ONE_MINUS_ABSOLUTE:
        return maximum(0.0, 1.0 - absolute(sums))
    if finish == Finish.NONNEGATIVE:
        return maximum(0.0, sums)
    if finish == Finish.NONNEGATIVE_SQRT:
        return sqrt(maximum(0.0, sums))
    return splat(np.nan)
