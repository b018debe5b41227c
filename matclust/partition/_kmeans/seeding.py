"""k-means++: each row's distance to the nearest seed so far."""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, inlined, kernel
from matclust._runtime.listing import append
from matclust._runtime.simd import (
    LANES,
    absolute,
    gather,
    lane_numbers,
    load,
    load_before,
    minimum,
    reduce_sum,
    splat,
    store,
    store_singles,
)
from matclust.distance._estimates import WIDE, at_least, fill_half
from matclust.distance._terms import SQUARE
from matclust.partition._kmeans.centres import BLOCK, between


@inlined
def _total(values: np.ndarray, first: int, last: int) -> float:
    sums = splat(0.0)
    for at in range(first, last, LANES):
        sums = sums + load_before(values, 0, at, last, 0.0)
    return reduce_sum(sums)


@cache
def approacher(term: int) -> Kernel:
    """The kernel that takes in a new seed, for squared or for absolute differences."""

    def approach(
        X: np.ndarray,
        seed: np.ndarray,
        nearest: np.ndarray,
        totals: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Lower `nearest` to the distances from a seed, and total it by block."""
        n, p = X.shape
        for block in range(start, stop):
            first, last = block * BLOCK, min((block + 1) * BLOCK, n)
            # A row too short to fill a vector goes with seven others.
            whole = last - (last - first) % LANES if p < LANES else first
            for at in range(first, whole, LANES):
                sums = splat(0.0)
                for column in range(p):
                    gaps = gather(X, at * p + column, lane_numbers() * p) - seed[0, column]
                    sums = sums + (gaps * gaps if term == SQUARE else absolute(gaps))
                store(nearest, at, minimum(sums, load(nearest, at)))
            for row in range(whole, last):
                i = np.uint64(row)
                nearest[i] = min(nearest[i], between(term, X, row, seed, 0))
            totals[block] = _total(nearest, first, last)

    return kernel(approach)


@kernel
def sketch(X: np.ndarray, frame: np.ndarray, panels: np.ndarray, start: int, stop: int) -> None:
    """Copy rows into panels of singles."""
    for at in range(start * WIDE, stop * WIDE, LANES):
        first = min(at, len(X) - 1)
        rows = minimum(lane_numbers(), len(X) - 1 - first)
        fill_half(X, first, rows, frame, panels[at // WIDE], at % WIDE)


@allocating_kernel
def approach_by_sketch(
    X: np.ndarray,
    seed: np.ndarray,
    panels: np.ndarray,
    rough: np.ndarray,
    scale: float,
    nearest: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """As `approach` for squares, but reading only the rows that an estimate leaves in doubt."""
    n, p = X.shape
    floors, doubtful = np.empty(BLOCK, np.float32), np.empty(BLOCK + LANES, np.int32)
    for block in range(start, stop):
        first, last, count = block * BLOCK, min((block + 1) * BLOCK, n), 0
        for at in range(first, last, WIDE):
            store_singles(floors, at - first, at_least(rough, panels, at * (p + 1)))
        for at in range(first, last, LANES):
            floor = load(floors, at - first)
            safe = (floor > load_before(nearest, 0, at, last, 0.0) * scale + 1e-30) & (floor < 1e30)
            count = append(doubtful, count, at - first, ~safe & (lane_numbers() < last - at))
        for k in range(count):
            row = first + doubtful[k]
            i = np.uint64(row)
            nearest[i] = min(nearest[i], between(SQUARE, X, row, seed, 0))
        if count:
            totals[block] = _total(nearest, first, last)
