"""The weights of k-means++: each row's distance to the nearest seed so far.

D. Arthur and S. Vassilvitskii, "k-means++: the advantages of careful seeding", SODA, 2007.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, inlined, kernel
from matclust._runtime.listing import append
from matclust._runtime.panels import load_columns
from matclust._runtime.parallel import parallel_for
from matclust._runtime.resources import fits_in_memory
from matclust._runtime.simd import (
    LANES,
    lane_numbers,
    load,
    load_before,
    minimum,
    prefetch,
    reduce_sum,
    splat,
    store,
    store_singles,
)
from matclust.distance._estimates import WIDE, fill_half_panel, frame_centres, squared_lower_bound
from matclust.distance._terms import Term
from matclust.partition._kmeans.centres import BLOCK, row_distance, term_of

_CACHED_VALUES = 8192  # How much of the doubtful rows is fetched ahead.


class _Float32Rows(NamedTuple):
    """A copy of the rows in single precision: see `distance._estimates`."""

    frame: np.ndarray
    panels: np.ndarray


class SeedWeights:
    """Each row's weight, and the total of each block of rows."""

    def __init__(self, n_rows: int) -> None:
        self._weights = np.full(n_rows, np.inf)
        self._totals = np.empty(-(-n_rows // BLOCK))
        self._float32: _Float32Rows | None = None

    def add_seed(self, term: Term, X: np.ndarray, seeds: np.ndarray, n_to_come: int) -> float:
        """Take in the last of `seeds`, and give the total weight."""
        # A pass is bound by memory speed, so over many passes a copy of half the size pays.
        large = term is Term.SQUARE and X.shape[1] >= LANES and X.size > 500_000
        if large and len(seeds) == 4 and n_to_come >= 12 and fits_in_memory(8 * X.size):
            self._float32 = _to_float32(X, seeds)
        seed = seeds[-1:]
        n_blocks = len(self._totals)
        state = (self._weights, self._totals)
        if self._float32 is None:
            parallel_for(_update_kernel(term), n_blocks, X.size / 4 + len(X), X, seed, *state)
        else:
            frame, panels = self._float32
            coefficients = np.empty((1, len(frame)), np.float32)
            frame_centres(seed, frame, coefficients, False)
            args = (X, seed, panels, coefficients[0], float(frame[-1]) ** 2, *state)
            parallel_for(_update_by_estimates, n_blocks, panels.size / LANES, *args)
        return float(self._totals.cumsum()[-1])

    def locate(self, weight: float) -> int:
        """The first row at which the running total of the weights passes `weight`."""
        ends = self._totals.cumsum()
        block = first_above(ends, weight)
        if block:
            weight -= ends[block - 1]
        first = block * BLOCK
        return first + first_above(self._weights[first : first + BLOCK].cumsum(), weight)


def first_above(running_totals: np.ndarray, weight: float) -> int:
    """The first total above `weight` or, if rounding leaves none, the last that added anything."""
    return int(min(running_totals.searchsorted(weight, "right"), running_totals.argmax()))


def _to_float32(X: np.ndarray, seeds: np.ndarray) -> _Float32Rows:
    n, p = X.shape
    frame = np.empty(p + 1)
    frame_centres(seeds, frame, np.empty((len(seeds), p + 1), np.float32), True)
    panels = np.empty((-(-n // WIDE), p + 1, WIDE), np.float32)
    parallel_for(_pack_float32, len(panels), X.size, X, frame, panels)
    return _Float32Rows(frame, panels)


@inlined
def _sum(values: np.ndarray, first: int, last: int) -> float:
    sums = splat(0.0)
    for at in range(first, last, LANES):
        sums = sums + load_before(values, 0, at, last, 0.0)
    return reduce_sum(sums)


@cache
def _update_kernel(term: Term) -> Kernel:
    def update_weights(
        X: np.ndarray,
        seed: np.ndarray,
        weights: np.ndarray,
        totals: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Lower the weights of some blocks to the distances from a seed, and total them."""
        n, p = X.shape
        for block in range(start, stop):
            first = block * BLOCK
            last = min(first + BLOCK, n)
            # Short rows are taken eight at a time. Their loads run on, so not at the end of X.
            end = max(min(last, n - LANES), first) if p < LANES else first
            transposed_to = end - (end - first) % LANES
            for at in range(first, transposed_to, LANES):
                columns = load_columns(X, at * p, p)
                sums = splat(0.0)
                for column in range(LANES - 1):
                    if column < p:
                        sums = sums + term_of(term, columns[column] - seed[0, column])
                store(weights, at, minimum(sums, load(weights, at)))
            for row in range(transposed_to, last):
                i = np.uint64(row)
                weights[i] = min(weights[i], row_distance(term, X, row, seed, 0))
            totals[block] = _sum(weights, first, last)

    return kernel(update_weights)


@kernel
def _pack_float32(
    X: np.ndarray, frame: np.ndarray, panels: np.ndarray, start: int, stop: int
) -> None:
    for at in range(start * WIDE, stop * WIDE, LANES):
        first = min(at, len(X) - 1)
        rows = minimum(lane_numbers(), len(X) - 1 - first)
        fill_half_panel(X, first, rows, frame, panels[at // WIDE], at % WIDE)


@allocating_kernel
def _update_by_estimates(
    X: np.ndarray,
    seed: np.ndarray,
    panels: np.ndarray,
    coefficients: np.ndarray,
    scale: float,
    weights: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """As `update_weights` for squares, but reading only rows that a lower bound leaves in doubt."""
    n, p = X.shape
    lower_bounds = np.empty(BLOCK, np.float32)
    doubtful = np.empty(BLOCK + LANES, np.int32)
    for block in range(start, stop):
        first = block * BLOCK
        last = min(first + BLOCK, n)
        for at in range(first, last, WIDE):
            store_singles(
                lower_bounds, at - first, squared_lower_bound(coefficients, panels, at * (p + 1))
            )
        count = 0
        for at in range(first, last, LANES):
            lower = load(lower_bounds, at - first)
            scaled_weights = load_before(weights, 0, at, last, 0.0) * scale
            unchanged = (lower > scaled_weights + 1e-30) & (lower < 1e30)
            count = append(doubtful, count, at - first, ~unchanged & (lane_numbers() < last - at))
        for k in range(min(count, _CACHED_VALUES // p)):
            for column in range(0, p + LANES - 1, LANES):
                prefetch(X, (first + doubtful[k]) * p + column)
        for k in range(count):
            row = first + doubtful[k]
            i = np.uint64(row)
            weights[i] = min(weights[i], row_distance(Term.SQUARE, X, row, seed, 0))
        if count:
            totals[block] = _sum(weights, first, last)
