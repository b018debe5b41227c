"""Means, sums of squares and standard scores, down the middle axis of a 3-D array."""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import inlined, kernel
from matclust.kernels.simd import (
    LANES,
    Vector,
    absolute,
    load,
    load_part,
    root,
    splat,
    store,
    store_part,
    where,
)


@inlined
def read_lanes(values: np.ndarray, at: int) -> Vector:
    """Eight values. Those past the end of a row are read too, since that is quicker, and unused."""
    if at + LANES <= values.size:
        return load(values, at)
    return load_part(values, at, 0, values.size - at, 0.0)


@inlined
def write_lanes(values: np.ndarray, at: int, count: int, room: int, lanes: Vector) -> None:
    """Write `count` lanes, or all eight if they end before `room`, for later writes to cover."""
    if at + LANES <= room:
        store(values, at, lanes)
    else:
        store_part(values, at, 0, count, lanes)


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
            head, sums, varies = read_lanes(X, origin + left), splat(0.0), splat(0.0)
            for row in range(count):
                lanes = read_lanes(X, origin + row * p + left)
                sums, varies = sums + lanes, varies + absolute(lanes - head)
            mean, sums = where(varies == 0.0, head, sums / count), splat(0.0)
            for row in range(count):
                gap = read_lanes(X, origin + row * p + left) - mean
                sums = sums + gap * gap
            faint = (varies != 0.0) | ((head != 0.0) & (absolute(head) < 1e-120))
            sums = where(faint & (sums < 1e-280), np.nan, sums)
            write_lanes(means, item * p + left, p - left, stop * p, mean)
            write_lanes(squares, item * p + left, p - left, stop * p, sums)


@kernel
def scores(
    X: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    divisor: float,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Standardise some rows, counted through all the pages. A constant becomes 0."""
    _, n, p = X.shape
    for page in range(start // n, (stop - 1) // n + 1):
        for tile in range(max(start, page * n), min(stop, (page + 1) * n), 64):
            end = min(tile + 64, stop, (page + 1) * n)
            # The last columns go first: what they write past a row's end is then covered.
            for left in range((p - 1) // LANES * LANES, -1, -LANES):
                mean = read_lanes(means, page * p + left)
                scale = root(read_lanes(squares, page * p + left) / divisor)
                scale = where(scale == 0.0, 1.0, scale)
                for at in range(tile * p + left, end * p, p):
                    write_lanes(out, at, p - left, stop * p, (read_lanes(X, at) - mean) / scale)
