"""Means, sums of squares and standard scores, down the middle axis of a 3-D array."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
    lane,
    lane_numbers,
    load,
    load_before,
    load_masked,
    reduce_sum,
    splat,
    store,
    store_masked,
    where,
)


@inlined
def read_lanes(values: np.ndarray, at: int) -> Vector:
    """Eight values. Those past the end of a row are read too, since that is quicker, and unused."""
    if at + LANES <= values.size:
        return load(values, at)
    return load_masked(values, at, 0, values.size - at, 0.0)


@inlined
def write_lanes(values: np.ndarray, at: int, count: int, room: int, lanes: Vector) -> None:
    """Write `count` lanes, or all eight if they end before `room`, for later writes to cover."""
    if at + LANES <= room:
        store(values, at, lanes)
    else:
        store_masked(values, at, 0, count, lanes)


@inlined
def _down_the_rows(
    X: np.ndarray, origin: int, count: int, p: int, first_row: Vector
) -> tuple[Vector, Vector, Vector]:
    """For eight columns: the mean, the sum of squares, and the total distance from `first_row`."""
    sums = varies = splat(0.0)
    for row in range(count):
        lanes = read_lanes(X, origin + row * p)
        sums, varies = sums + lanes, varies + absolute(lanes - first_row)
    mean, sums = where(varies == 0.0, first_row, sums / count), splat(0.0)
    for row in range(count):
        gap = read_lanes(X, origin + row * p) - mean
        sums = sums + gap * gap
    return mean, sums, varies


@inlined
def _along_a_column(
    X: np.ndarray, origin: int, count: int, first_row: float
) -> tuple[Vector, Vector, Vector]:
    """The same, in every lane, for one long column whose values are adjacent."""
    sums = varies = splat(0.0)
    for at in range(0, count, LANES):
        sums = sums + load_before(X, origin, at, count, 0.0)
        varies = varies + absolute(load_before(X, origin, at, count, first_row) - first_row)
    mean, sums = first_row if reduce_sum(varies) == 0 else reduce_sum(sums) / count, splat(0.0)
    for at in range(0, count, LANES):
        gap = where(lane_numbers() < count - at, load_before(X, origin, at, count, 0.0) - mean, 0.0)
        sums = sums + gap * gap
    return splat(mean), splat(reduce_sum(sums)), splat(reduce_sum(varies))


@kernel
def block_moments(
    X: np.ndarray, rows: int, means: np.ndarray, squares: np.ndarray, start: int, stop: int
) -> None:
    """The mean of each block of `rows` rows, and the sum of squares about it.

    A constant gives itself and exactly 0. A sum that may have underflowed is NaN.
    """
    _, n, p = X.shape
    blocks = means.shape[1]
    for item in range(start, stop):
        page, first = item // blocks, item % blocks * rows
        count, origin = min(rows, n - first), (page * n + first) * p
        for left in range(0, p, LANES):
            first_row = read_lanes(X, origin + left)
            if p == 1 and blocks > 1:
                mean, sums, varies = _along_a_column(X, origin, count, lane(first_row, 0))
            else:
                mean, sums, varies = _down_the_rows(X, origin + left, count, p, first_row)
            may_underflow = (varies != 0.0) | ((first_row != 0.0) & (absolute(first_row) < 1e-120))
            sums = where(may_underflow & (sums < 1e-280), np.nan, sums)
            write_lanes(means, item * p + left, p - left, stop * p, mean)
            write_lanes(squares, item * p + left, p - left, stop * p, sums)


@kernel
def shift_and_divide(
    X: np.ndarray,
    centres: np.ndarray,
    scales: np.ndarray,
    for_zero: float,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Write (x - centre) / scale for some rows, counted through all the pages.

    A scale of 0 is replaced by `for_zero`.
    """
    _, n, p = X.shape
    for page in range(start // n, (stop - 1) // n + 1):
        last = min(stop, (page + 1) * n)
        height = n if p == 1 else 64
        for tile in range(max(start, page * n), last, height):
            end = min(tile + height, last)
            # The last columns go first: what they write past a row's end is then covered.
            for left in range((p - 1) // LANES * LANES, -1, -LANES):
                mean = read_lanes(centres, page * p + left)
                scale = read_lanes(scales, page * p + left)
                scale, step = where(scale == 0.0, for_zero, scale), p
                if p == 1:  # The lanes then run along the column.
                    mean, scale, step = splat(lane(mean, 0)), splat(lane(scale, 0)), LANES
                for at in range(tile * p + left, end * p, step):
                    lanes = (read_lanes(X, at) - mean) / scale
                    write_lanes(out, at, end - at if p == 1 else p - left, stop * p, lanes)
