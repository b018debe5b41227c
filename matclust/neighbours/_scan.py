"""The few nearest rows of a small table by Euclidean distance, where a tree would not pay.

The rows are dealt into more than k groups. The kth least of the groups' minima bounds the kth
distance, and few other rows are within it, so only those few are sorted.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.listing import append
from matclust._runtime.panels import empty_panels, pack
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, load, minimum, reduce_min, splat, store, where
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
    panels = empty_panels(*X.shape)
    pack(np.ascontiguousarray(X), panels, 0, len(panels))
    D, I = np.empty((len(Y), k)), np.empty((len(Y), k), np.int64)
    steps = len(Y) * len(panels) * (X.shape[1] + 4)
    args = (panels, len(X), np.ascontiguousarray(Y), D, I)
    parallel_for(_scan, -(-len(Y) // BAND), steps, *args, label="neighbours")
    return D, I


@inlined
def _bound(squares: np.ndarray, k: int, minima: np.ndarray) -> float:
    """A value that at least k of `squares` are within."""
    for first in range(0, len(minima), LANES):
        least = splat(np.inf)
        for at in range(first, len(squares), len(minima)):
            least = minimum(load(squares, at), least)
        store(minima, first, least)
    bounds = splat(np.inf)
    for first in range(0, len(minima), LANES):
        values = load(minima, first)
        counts = splat(0.0)
        for other in minima:
            counts = counts + where(values >= other, 1.0, splat(0.0))
        bounds = minimum(where(counts >= k, values, np.inf), bounds)
    return reduce_min(bounds)


@inlined
def _keep_nearest(squares: np.ndarray, rows: np.ndarray, D: np.ndarray, I: np.ndarray) -> None:
    """Insertion-sort some rising rows into D and I, by the roots of their squares."""
    k = len(D)
    for number in range(len(rows)):
        distance = np.sqrt(squares[rows[number]])
        slot = min(number, k - 1)
        if number >= k and distance >= D[k - 1]:
            continue
        while slot > 0 and distance < D[slot - 1]:
            D[slot], I[slot] = D[slot - 1], I[slot - 1]
            slot -= 1
        D[slot], I[slot] = distance, rows[number]


@allocating_kernel
def _scan(
    panels: np.ndarray, n: int, Y: np.ndarray, D: np.ndarray, I: np.ndarray, start: int, stop: int
) -> None:
    """Fill D and I for some bands of Y, from the n rows in `panels`."""
    width = len(panels) * LANES
    k = D.shape[1]
    band_squares = np.empty((BAND, width))
    weights = np.full(Y.shape[1], 1.0)
    minima = np.empty((k // 6 + 1) * LANES)
    rows = np.empty(width + LANES, np.int32)
    for top in range(start * BAND, stop * BAND, BAND):
        for at in range(0, width, LANES):
            sums = band_sums(Term.SQUARE, Y, top, panels, at, weights, 2.0)
            for row in range(BAND):
                store(band_squares, row * width + at, sums[row])
        for query in range(top, min(top + BAND, len(Y))):
            squares = band_squares[query - top]
            for spare in range(n, width):
                squares[spare] = np.nan
            bound = _bound(squares, k, minima) * (1 + 2.0**-50)  # Unequal squares may share a root.
            count = 0
            for at in range(0, width, LANES):
                count = append(rows, count, at, load(squares, at) <= bound)
            _keep_nearest(squares, rows[:count], D[query], I[query])
