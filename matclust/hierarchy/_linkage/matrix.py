"""Checks and scales a distance matrix for the generic algorithm, and completes its tree."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.resources import require_memory
from matclust._runtime.scaling import rescaled
from matclust._runtime.simd import (
    LANES,
    absolute,
    load_before,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    reduce_sum,
    splat,
)
from matclust.distance._condensed import condensed_offset, condensed_pair
from matclust.errors import InputError, listed, warn
from matclust.hierarchy._linkage import generic
from matclust.hierarchy._methods import Method
from matclust.hierarchy._tree import Tree, chain_the_rest


def link(y: np.ndarray, n: int, method: Method, overwrite: bool, signed: bool) -> Tree:
    """The tree of any distances. NaN counts as infinitely far."""
    overwrite = overwrite and y.itemsize == 8
    if not overwrite:
        require_memory(
            8 * len(y),
            f"Linking {n:,} rows from their distances",
            "linkage(X, 'ward') on the rows themselves needs no such room, nor do 'single', "
            "'centroid' and 'median'.",
        )
    least, largest, all_finite = _survey(y)
    if least < 0 and not signed:
        y = _without_rounding_errors(y, largest)
    # A power of two changes no digit. This one leaves just enough room for the updates' sums.
    exponent = min((470 if method.squared else 940) - math.frexp(largest)[1], 1000)
    if method.squared and exponent < 200:
        _check_underflow(y, 1e-154 / 2.0**exponent)
    if not all_finite:  # Look now: y may be overwritten.
        gaps, last_height = _describe_gaps(y, n), np.nan if np.isnan(y.min()) else np.inf

    tree, links = generic.link(y, n, method, 2.0**exponent, overwrite)
    if not all_finite:
        chain_the_rest(tree, links, last_height)
        if links < n - 1:
            gaps += f" The last {n - 1 - links} of the links have no finite height."
        warn("matclust:MissingDistances", gaps)
    heights = np.sqrt(tree.heights) if method.squared else tree.heights
    heights = heights / 2.0**exponent if exponent >= 0 else rescaled(heights, -exponent)
    return Tree(tree.children, heights)


@kernel
def _survey(y: np.ndarray) -> tuple[float, float, bool]:
    """The least value up to 0, the largest finite magnitude, and whether all are finite."""
    least = largest = nans = splat(0.0)
    for at in range(0, len(y), LANES):
        values = load_before(y, 0, at, len(y), 0.0)
        zero_or_nan = values * 0.0
        least = minimum(values, least)
        largest = maximum(absolute(values) + zero_or_nan, largest)
        nans = nans + zero_or_nan
    return reduce_min(least), reduce_max(largest), reduce_sum(nans) == 0


def _without_rounding_errors(y: np.ndarray, largest: float) -> np.ndarray:
    """A copy of y with 0 for its negative values, if rounding explains them all."""
    negative = np.flatnonzero(y < 0)
    values, tolerance = y[negative], 256 * float(np.finfo(y.dtype).eps)
    # 1 - r is a whole number of roundings of 1, however small the other distances are.
    from_one_minus = (values >= -tolerance) & (1 - (1 - values) == values)
    wrong = ~from_one_minus & (values < np.float64(-tolerance * largest))
    if wrong.any():
        pair = listed("row", condensed_pair(int(negative[wrong.argmax()]), len(y)))
        raise InputError(
            "matclust:NegativeDistance",
            f"A distance cannot be negative, but the one between {pair} is.",
        )
    return np.maximum(y, 0)


def _check_underflow(y: np.ndarray, least_safe: float) -> None:
    """Refuse distances so unequal that no one scale keeps all their squares within a double."""
    lost = (y > 0) & (y < np.float64(least_safe))
    if lost.any():
        pair = listed("row", condensed_pair(int(lost.argmax()), len(y)))
        raise InputError(
            "matclust:Overflow",
            "The distances span too many orders of magnitude to square without overflow or "
            f"underflow, as between {pair}. Look for a wrong value in the data.",
        )


def _describe_gaps(y: np.ndarray, n: int) -> str:
    unknown = ~np.isfinite(y)
    isolated = np.ones(n, bool)
    for row in range(n - 1):
        offset = condensed_offset(row, n)
        later = unknown[offset + row + 1 : offset + n]
        isolated[row] &= later.all()
        isolated[row + 1 :] &= later
    if isolated.any():
        what = f"Every distance from {listed('row', np.flatnonzero(isolated))} is"
    else:
        pair = listed("row", condensed_pair(int(unknown.argmax()), len(y)))
        what = f"Some distances, first between {pair}, are"
    return f"{what} NaN or Inf, which counts as infinitely far."
