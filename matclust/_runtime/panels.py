"""Rows in panels, which hold eight of them column by column, and what is learned on the way."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
    gather,
    lane,
    lane_numbers,
    load,
    load_before,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    splat,
    sqrt,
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
def fill_panel(X: np.ndarray, first: int, panel: np.ndarray) -> None:
    """Copy eight rows of X, from `first`. The last row fills any spare lanes."""
    n, p = X.shape
    steps = minimum(lane_numbers(), n - 1 - first) * p
    for column in range(p):
        store(panel, column * LANES, gather(X, first * p + column, steps))


@kernel
def pack(X: np.ndarray, panels: np.ndarray, start: int, stop: int) -> None:
    """Fill some of the panels of X."""
    for number in range(start, stop):
        fill_panel(X, number * LANES, panels[number])


@inlined
def to_units(panel: np.ndarray, centre: bool) -> Vector:
    """Scale rows to unit length, after centring them if asked, and give the lengths that they had.

    A row of no length becomes NaN.
    """
    size = spread = mean = squares = splat(0.0)
    for at in range(0, panel.size, LANES):
        size = maximum(absolute(load(panel, at)), size)
    scale = where(size > 1e140, 2.0**-600, where(size < 1e-120, 2.0**600, 1.0))
    if centre and panel.size:
        for at in range(0, panel.size, LANES):
            mean = mean + load(panel, at) * scale
            spread = where(load(panel, at) != load(panel, 0), 1.0, spread)
        mean = where(spread > 0.0, mean / len(panel), load(panel, 0) * scale)
    for at in range(0, panel.size, LANES):
        values = load(panel, at) * scale - mean
        store(panel, at, values)
        squares = squares + values * values
    norms = sqrt(squares)
    for at in range(0, panel.size, LANES):
        store(panel, at, load(panel, at) / norms)
    return norms * where(size > 1e140, 2.0**600, where(size < 1e-120, 2.0**-600, 1.0))


@inlined
def store_apart(out: np.ndarray, at: int, step: int, count: int, lanes: Vector) -> None:
    """Write up to `count` lanes, `step` apart."""
    if step == 1 and count >= LANES:
        store(out, at, lanes)
    else:
        for k in range(LANES):
            if k < count:
                out[np.uint64(at + k * step)] = lane(lanes, k)


@allocating_kernel
def unit_rows(
    X: np.ndarray, centre: bool, out: np.ndarray, norms: np.ndarray, start: int, stop: int
) -> None:
    """`to_units` for some panels' worth of rows. `out` is flat."""
    (n, p), panel = X.shape, np.empty((X.shape[1], LANES))
    for first in range(start * LANES, stop * LANES, LANES):
        fill_panel(X, first, panel)
        store_apart(norms, first, 1, n - first, to_units(panel, centre))
        for column in range(p):
            store_apart(out, first * p + column, p, n - first, load(panel, column * LANES))


@kernel
def count_flat(X: np.ndarray, about_first: bool, flat: np.ndarray) -> int:
    """Mark the rows that are all 0, or all equal to their first value."""
    count = 0
    for row in range(len(X)):
        level, column = X[row, 0] if about_first else 0, 0
        while column < X.shape[1] and X[row, np.uint64(column)] == level:
            column += 1
        flat[row] = column == X.shape[1]
        count += column == X.shape[1]
    return count
