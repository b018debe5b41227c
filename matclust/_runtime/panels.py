"""Rows in panels, which hold eight of them column by column, and what is learned on the way."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
    gather,
    interleave_high,
    interleave_low,
    lane,
    lane_numbers,
    load,
    load_before,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    splat,
    store,
    where,
)


@inlined
def widen_range(values: Vector, low: Vector, high: Vector) -> tuple[Vector, Vector]:
    """The least magnitudes above zero and the greatest, with `values` taken in. NaN is Inf."""
    sizes = absolute(values)
    return minimum(where(sizes > 0.0, sizes, np.inf), low), maximum(minimum(sizes, np.inf), high)


@kernel
def magnitudes(X: np.ndarray) -> tuple[float, float]:
    """The least magnitude above zero in X, and the greatest, with NaN counting as Inf."""
    low, high = splat(np.inf), splat(0.0)
    for at in range(0, X.size, LANES):
        low, high = widen_range(load_before(X, 0, at, X.size, 0.0), low, high)
    return reduce_min(low), reduce_max(high)


@inlined
def _interleaved(rows: tuple[Vector, ...]) -> tuple[Vector, ...]:
    """A perfect shuffle of eight vectors. Three of them make a transposition."""
    a, b, c, d, e, f, g, h = rows
    return (
        interleave_low(a, e),
        interleave_high(a, e),
        interleave_low(b, f),
        interleave_high(b, f),
        interleave_low(c, g),
        interleave_high(c, g),
        interleave_low(d, h),
        interleave_high(d, h),
    )


@inlined
def load_columns(X: np.ndarray, at: int, step: int) -> tuple[Vector, ...]:
    """The columns of the 8-by-8 block whose rows start at `at`, and are `step` apart."""
    rows = (
        load(X, at),
        load(X, at + step),
        load(X, at + 2 * step),
        load(X, at + 3 * step),
        load(X, at + 4 * step),
        load(X, at + 5 * step),
        load(X, at + 6 * step),
        load(X, at + 7 * step),
    )
    return _interleaved(_interleaved(_interleaved(rows)))


@inlined
def fill_panel(X: np.ndarray, first: int, panel: np.ndarray) -> None:
    """Copy eight rows of X, from `first`. The last row fills any spare lanes."""
    n, p = X.shape
    # Whole 8-by-8 blocks are transposed in registers, which is several times quicker than gathers.
    transposed = p - p % LANES if first + LANES <= n else 0
    for left in range(0, transposed, LANES):
        columns = load_columns(X, first * p + left, p)
        for k in range(LANES):
            store(panel, (left + k) * LANES, columns[k])
    steps = minimum(lane_numbers(), n - 1 - first) * p
    for column in range(transposed, p):
        store(panel, column * LANES, gather(X, first * p + column, steps))


def empty_aligned(shape: tuple[int, ...], dtype: type = np.float64) -> np.ndarray:
    """An empty array in which no vector spans two cache lines, unless it is too small to matter."""
    if math.prod(shape) < 8192:
        return np.empty(shape, dtype)
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.empty(size + 64, np.uint8)
    skip = -buffer.ctypes.data % 64
    return buffer[skip : skip + size].view(dtype).reshape(shape)


def empty_panels(n_rows: int, n_columns: int) -> np.ndarray:
    """Room for the panels of a table."""
    return empty_aligned((-(-n_rows // LANES), n_columns, LANES))


@kernel
def pack(X: np.ndarray, panels: np.ndarray, start: int, stop: int) -> None:
    """Fill some of the panels of X."""
    for number in range(start, stop):
        fill_panel(X, number * LANES, panels[number])


@inlined
def store_apart(out: np.ndarray, at: int, step: int, count: int, lanes: Vector) -> None:
    """Write up to `count` lanes, `step` apart."""
    if step == 1 and count >= LANES:
        store(out, at, lanes)
    else:
        for k in range(LANES):
            if k < count:
                out[np.uint64(at + k * step)] = lane(lanes, k)
