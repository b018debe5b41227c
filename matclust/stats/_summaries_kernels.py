"""Passes down the middle axis of a 3-D array that skip NaN, in blocks of a fixed number of rows."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.simd import LANES, absolute, maximum, minimum, splat, where
from matclust.stats._moments_kernels import read_lanes, write_lanes


@kernel
def block_extremes(
    X: np.ndarray, rows: int, lows: np.ndarray, highs: np.ndarray, start: int, stop: int
) -> None:
    """The least and greatest known value of each block; Inf and -Inf if there is none."""
    _, n, p = X.shape
    blocks = lows.shape[1]
    for item in range(start, stop):
        page, first = item // blocks, item % blocks * rows
        for left in range(0, p, LANES):
            low, high = splat(np.inf), splat(-np.inf)
            for row in range(page * n + first, page * n + min(first + rows, n)):
                lanes = read_lanes(X, row * p + left)
                low, high = minimum(lanes, low), maximum(lanes, high)
            write_lanes(lows, item * p + left, p - left, stop * p, low)
            write_lanes(highs, item * p + left, p - left, stop * p, high)


@kernel
def block_sums(
    X: np.ndarray,
    rows: int,
    factors: np.ndarray,
    origins: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Of the known `x * factor - origin` in each block: the count, sum, magnitudes and squares."""
    _, n, p = X.shape
    blocks = out.shape[2]
    for item in range(start, stop):
        page, first = item // blocks, item % blocks * rows
        for left in range(0, p, LANES):
            at = page * p + left
            factor, origin = read_lanes(factors, at), read_lanes(origins, at)
            count = sums = sizes = squares = splat(0.0)
            for row in range(page * n + first, page * n + min(first + rows, n)):
                lanes = read_lanes(X, row * p + left)
                known = lanes == lanes
                gap = where(known, lanes * factor - origin, 0.0)
                count, sums = count + where(known, 1.0, 0.0), sums + gap
                sizes, squares = sizes + absolute(gap), squares + gap * gap
            write_lanes(out[0], item * p + left, p - left, stop * p, count)
            write_lanes(out[1], item * p + left, p - left, stop * p, sums)
            write_lanes(out[2], item * p + left, p - left, stop * p, sizes)
            write_lanes(out[3], item * p + left, p - left, stop * p, squares)


@kernel
def shift_and_divide(
    X: np.ndarray, centres: np.ndarray, scales: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """Write `(x - centre) / scale` for some rows, counted through all the pages."""
    _, n, p = X.shape
    for page in range(start // n, (stop - 1) // n + 1):
        for row in range(max(start, page * n), min(stop, (page + 1) * n)):
            for left in range(0, p, LANES):
                gap = read_lanes(X, row * p + left) - read_lanes(centres, page * p + left)
                lanes = gap / read_lanes(scales, page * p + left)
                write_lanes(out, row * p + left, p - left, stop * p, lanes)
