"""Distances between rows, four rows against eight at a time.

The lanes of a vector are different pairs, so each pair's terms are summed left to right, and a
distance has the bits of the direct formula. The eight rows come from a panel, which holds them
column by column.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, inlined, kernel
from matclust._runtime.panels import fill_panel, store_apart, to_units, widen_range
from matclust._runtime.simd import (
    LANES,
    Vector,
    fits,
    load,
    reduce_max,
    reduce_min,
    splat,
    store,
    store_masked,
    subtract_by_fma,
)
from matclust.distance import _terms as terms
from matclust.distance._terms import add_term, last_step, two_lance_terms

BAND = 4  # The rows that go against a panel together.
PASSED = 64  # The rows in a block of `fill_in_passing`.

AS_GIVEN, UNITS, CENTRED_UNITS = range(3)  # What is made of rows as they pass.

CACHED = 16_384  # The doubles that stay in a core's cache while many bands go against them.
_BANDS_A_TILE = 32


@inlined
def row_offset(row: int, n: int) -> int:
    """In a vector of all pairs of n rows, the pair (row, j), with j later, is at this plus j."""
    return (row * (2 * n - row - 3) >> 1) - 1


@inlined
def pair_at(i: int, j: int, n: int) -> int:
    """Where the pair of two different rows is in that vector, whichever is given first."""
    return row_offset(min(i, j), n) + max(i, j)


@inlined
def band_sums(
    term: int, X: np.ndarray, i: int, panels: np.ndarray, j: int, weights: np.ndarray, power: float
) -> tuple[Vector, Vector, Vector, Vector]:
    """The sums of terms from the four rows of X at i to the eight in `panels` at j."""
    last, p = len(X) - 1, X.shape[1]
    x0, x1, x2, x3 = X[i], X[min(i + 1, last)], X[min(i + 2, last)], X[min(i + 3, last)]
    a = b = c = d = splat(0.0)
    paired = p - p % 2 if term == terms.PAIRED_LANCE else 0
    for column in range(0, paired, 2):
        y, z = load(panels, j * p + column * LANES), load(panels, j * p + (column + 1) * LANES)
        a, b = a + two_lance_terms(x0, column, y, z), b + two_lance_terms(x1, column, y, z)
        c, d = c + two_lance_terms(x2, column, y, z), d + two_lance_terms(x3, column, y, z)
    for column in range(paired, p):
        y, weight = load(panels, j * p + column * LANES), weights[column]
        if term == terms.SQUARE:  # The power is 2. This evens the load on adders and multipliers.
            u, v = (
                subtract_by_fma(x0[column], y, 0.5 * power),
                subtract_by_fma(x1[column], y, 0.5 * power),
            )
            a, b = a + u * u, b + v * v
        else:
            a = add_term(term, a, x0[column], y, weight, power)
            b = add_term(term, b, x1[column], y, weight, power)
        c = add_term(term, c, x2[column], y, weight, power)
        d = add_term(term, d, x3[column], y, weight, power)
    return a, b, c, d


@cache
def filler(term: int, step: int) -> Kernel:
    """The kernel that writes distances, with one metric's term and last step compiled in."""

    def fill(
        power: float,
        weights: np.ndarray,
        X: np.ndarray,
        panels: np.ndarray,
        m: int,
        later_only: bool,
        out: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Write the distances from some bands of X to the m rows in `panels`.

        `out` is flat: a matrix, or with `later_only` the vector of all pairs of X.
        """
        n, p = X.shape
        width = LANES * max(CACHED // (LANES * max(p, 1)), 1)
        for tile in range(start * BAND, stop * BAND, BAND * _BANDS_A_TILE):
            for left in range(0, m, width):
                for i in range(tile, min(tile + BAND * _BANDS_A_TILE, stop * BAND), BAND):
                    at0, at1, at2, at3 = i * m, (i + 1) * m, (i + 2) * m, (i + 3) * m
                    begin, whole = left, 0 if i + BAND <= n else m
                    if later_only:
                        at0, at1 = row_offset(i, n), row_offset(i + 1, n)
                        at2, at3 = row_offset(i + 2, n), row_offset(i + 3, n)
                        begin, whole = max(left, i // LANES * LANES), i + BAND
                    for j in range(begin, min(left + width, m), LANES):
                        a, b, c, d = band_sums(term, X, i, panels, j, weights, power)
                        a, b = last_step(step, a, p, power), last_step(step, b, p, power)
                        c, d = last_step(step, c, p, power), last_step(step, d, p, power)
                        if fits(j, whole, m):
                            store(out, at0 + j, a)
                            store(out, at1 + j, b)
                            store(out, at2 + j, c)
                            store(out, at3 + j, d)
                            continue
                        for row in range(i, min(i + BAND, n)):
                            offset = row_offset(row, n) if later_only else row * m
                            store_masked(
                                out, offset + j, row + 1 - j if later_only else 0, m - j, a
                            )
                            a, b, c = b, c, d

    return kernel(fill)


@cache
def passer(term: int, step: int) -> Kernel:
    """As `filler`, for a few rows against a table that is read once, and never copied whole."""

    def fill_in_passing(
        power: float,
        weights: np.ndarray,
        few: np.ndarray,
        X: np.ndarray,
        units: int,
        few_first: bool,
        out: np.ndarray,
        seen: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Write the distances from some blocks of X, and in `seen` each block's `magnitudes`.

        `out` is a flat matrix, with a row or else a column for each of `few`.
        """
        (n, p), m, panel = X.shape, len(few), np.empty((X.shape[1], LANES))
        down, across = (n, 1) if few_first else (1, m)
        for block in range(start, stop):
            low, high = splat(np.inf), splat(0.0)
            for j in range(block * PASSED, min((block + 1) * PASSED, n), LANES):
                fill_panel(X, j, panel)
                if units:
                    to_units(panel, units == CENTRED_UNITS)
                else:
                    for at in range(0, panel.size, LANES):
                        low, high = widen_range(load(panel, at), low, high)
                for i in range(0, m, BAND):
                    a, b, c, d = band_sums(term, few, i, panel, 0, weights, power)
                    for row in range(i, min(i + BAND, m)):
                        distances = last_step(step, a, p, power)
                        store_apart(out, row * down + j * across, across, n - j, distances)
                        a, b, c = b, c, d
            seen[0, block], seen[1, block] = reduce_min(low), reduce_max(high)

    return allocating_kernel(fill_in_passing)


@kernel
def mend(
    step: int,
    power: float,
    weights: np.ndarray,
    X: np.ndarray,
    Y: np.ndarray,
    missing_x: np.ndarray,
    missing_y: np.ndarray,
    later_only: bool,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Put right what `fill` wrote for awkward rows.

    A pair with a NaN becomes NaN. If `step` takes a root, a sum that left a double's range is
    done again in units of its largest difference.
    """
    rooted = step == terms.ROOT or step == terms.POWER_ROOT
    floor = 1e-290 ** (1 / power)
    for i in range(start, stop):
        offset = row_offset(i, len(X)) if later_only else i * len(Y)
        for j in range(i + 1 if later_only else 0, len(Y)):
            if missing_x[i] or missing_y[j]:
                out[offset + j] = np.nan
            elif rooted and not floor < np.float64(out[offset + j]) < np.inf:
                unit = 0.0
                for column in range(X.shape[1]):
                    if weights[column] > 0:
                        unit = max(unit, abs(X[i, column] - Y[j, column]))
                if 0 < unit < np.inf:
                    if step == terms.ROOT:  # A power of two keeps the bits, and so the ties.
                        unit = math.ldexp(0.5, math.frexp(unit)[1])
                    total = np.float64(0.0)
                    for column in range(X.shape[1]):
                        if weights[column] > 0:
                            gap = abs(X[i, column] - Y[j, column]) / unit
                            total += weights[column] * (gap * gap if power == 2 else gap**power)
                    out[offset + j] = unit * (
                        np.sqrt(total) if power == 2 else total ** (1 / power)
                    )
