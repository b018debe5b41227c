"""The few nearest rows of a small table by Euclidean distance, where a tree would not pay.

The rows are dealt into more than k groups. The kth least of the groups' minima bounds the kth
distance, and few other rows are within it, so only those few are sorted. Each lane of a vector is
a query, and nothing branches on a distance.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.panels import fill_panel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, Vector, any_lane, load, minimum, splat, sqrt, store, where
from matclust.distance._pairwise_kernels import BAND, band_sums
from matclust.distance._terms import Term
from matclust.neighbours._kdtree import in_range

_MOST_VALUES = 12_000
_MOST_ROWS = 500
_MOST_NEIGHBOURS = 32


def scan_suits(X: np.ndarray, Y: np.ndarray, k: int) -> bool:
    """Whether `scan_nearest` may be called on these doubles, and would be the quickest."""
    small = 0 < X.size <= _MOST_VALUES and len(X) <= _MOST_ROWS and 0 < k <= _MOST_NEIGHBOURS
    return small and in_range(X, Y)


def scan_nearest(X: np.ndarray, Y: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """As `_search.nearest`. The distances have the bits of `pdist2`."""
    D, I = np.empty((len(Y), k)), np.empty((len(Y), k), np.int64)
    steps = len(Y) * len(X) * (X.shape[1] + 4) / LANES
    args = (np.ascontiguousarray(X), np.ascontiguousarray(Y), D, I)
    parallel_for(_scan, -(-len(Y) // LANES), steps, *args, label="neighbours")
    return D, I


@inlined
def _clear(least: np.ndarray) -> None:
    for at in range(0, least.size, LANES):
        store(least, at, splat(np.inf))


@inlined
def _insert(value: Vector, row: int, least: np.ndarray, rows: np.ndarray) -> None:
    """Put a value in each lane's sorted list, after those that equal it. The last drops out."""
    carried, carried_row = value, splat(row)
    for at in range(0, least.size, LANES):
        held, held_row = load(least, at), load(rows, at)
        moves = value < held
        store(least, at, where(moves, carried, held))
        store(rows, at, where(moves, carried_row, held_row))
        carried, carried_row = where(moves, held, carried), where(moves, held_row, carried_row)


@allocating_kernel
def _scan(
    X: np.ndarray, Y: np.ndarray, D: np.ndarray, I: np.ndarray, start: int, stop: int
) -> None:
    """Fill D and I for some runs of eight queries."""
    (n, p), k = X.shape, D.shape[1]
    groups = k + k // 2 + 2
    panel, weights, squares = np.empty((p, LANES)), np.ones(p), np.empty((n + BAND, LANES))
    least, rows, near = np.empty((k, LANES)), np.empty((k, LANES)), np.empty(n, np.int64)
    for first in range(start * LANES, stop * LANES, LANES):
        fill_panel(Y, first, panel)
        for top in range(0, n, BAND):
            sums = band_sums(Term.SQUARE, X, top, panel, 0, weights, 2.0)
            for row in range(BAND):
                store(squares, (top + row) * LANES, sums[row])
        _clear(least)
        for group in range(groups):
            lowest = splat(np.inf)
            for row in range(group, n, groups):
                lowest = minimum(load(squares, row * LANES), lowest)
            _insert(lowest, group, least, rows)
        bound = load(least, (k - 1) * LANES) * (1 + 2.0**-50)  # Unequal squares may share a root.
        count = 0
        for row in range(n):
            near[np.uint64(count)] = row
            count += any_lane(load(squares, row * LANES) <= bound)
        _clear(least)
        for row in near[:count]:
            _insert(sqrt(load(squares, row * LANES)), row, least, rows)
        for lane in range(min(LANES, len(Y) - first)):
            for place in range(k):
                D[first + lane, place], I[first + lane, place] = (
                    least[place, lane],
                    rows[place, lane],
                )
