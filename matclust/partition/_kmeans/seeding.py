"""The weights of k-means++: each row's distance to the nearest seed so far.

D. Arthur and S. Vassilvitskii, "k-means++: the advantages of careful seeding", SODA, 2007.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, inlined, kernel
from matclust._runtime.panels import empty_aligned, load_columns
from matclust._runtime.parallel import parallel_for
from matclust._runtime.resources import fits_in_memory
from matclust._runtime.simd import (
    LANES,
    load,
    load_before,
    minimum,
    prefetch,
    reduce_sum,
    splat,
    store,
)
from matclust.distance._estimates import WIDE, frame_centres
from matclust.distance._terms import Term
from matclust.partition._kmeans.centres import BLOCK, row_distance, term_of
from matclust.partition._kmeans.sketch import Sketch, list_doubtful, sketch_of
from matclust.sampling._draws import first_above

_CACHED_VALUES = 8192  # How much of the doubtful rows is fetched ahead.


class SeedWeights:
    """Each row's weight, and the total of each block of rows."""

    def __init__(self, n_rows: int) -> None:
        self._weights = empty_aligned((n_rows,))
        self._totals = np.empty(-(-n_rows // BLOCK))
        self._sketch: Sketch | None = None

    def add_seed(self, term: Term, X: np.ndarray, seeds: np.ndarray, n_to_come: int) -> float:
        """Take in the last of `seeds`, and give the total weight."""
        # A pass is bound by memory speed, so over many passes a smaller copy pays.
        large = term is Term.SQUARE and X.shape[1] >= LANES and X.size > 500_000
        if large and len(seeds) == 4 and n_to_come >= 8 and fits_in_memory(2 * X.size):
            self._sketch = sketch_of(X)
        seed = seeds[-1:]
        n_blocks = len(self._totals)
        state = (self._weights, self._totals)
        if self._sketch is None:
            steps = X.size / 4 + len(X)
            parallel_for(_update_kernel(term), n_blocks, steps, X, seed, len(seeds) == 1, *state)
        else:
            framed = np.empty((1, X.shape[1] + 1), np.float32)
            frame_centres(seed, self._sketch.frame, framed, False)
            args = (X, seed, self._sketch, framed[0], *state)
            parallel_for(_update_by_sketch, n_blocks, X.size / WIDE, *args)
        return float(self._totals.cumsum()[-1])

    def locate(self, weight: float) -> int:
        """The first row at which the running total of the weights passes `weight`."""
        ends = self._totals.cumsum()
        block = first_above(ends, weight)
        if block:
            weight -= ends[block - 1]
        first = block * BLOCK
        return first + first_above(self._weights[first : first + BLOCK].cumsum(), weight)


@inlined
def _sum(values: np.ndarray, first: int, last: int) -> float:
    sums = splat(0.0)
    whole = last - (last - first) % LANES
    for at in range(first, whole, LANES):
        sums = sums + load(values, at)
    sums = sums + load_before(values, 0, whole, last, 0.0)
    return reduce_sum(sums)


@cache
def _update_kernel(term: Term) -> Kernel:
    def update_weights(
        X: np.ndarray,
        seed: np.ndarray,
        is_first_seed: bool,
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
            if is_first_seed:  # Here, so that the threads share the page faults.
                for own in range(np.uint64(first), np.uint64(last)):
                    weights[own] = np.inf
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


@allocating_kernel
def _update_by_sketch(
    X: np.ndarray,
    seed: np.ndarray,
    sketch: Sketch,
    framed_seed: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """As `update_weights` for squares, but reading only rows that the sketch leaves in doubt."""
    n, p = X.shape
    estimates = np.empty(BLOCK, np.float32)
    doubtful = np.empty(BLOCK + LANES, np.int32)
    for block in range(start, stop):
        first = block * BLOCK
        last = min(first + BLOCK, n)
        count = list_doubtful(sketch, framed_seed, weights, first, last, estimates, doubtful)
        for k in range(min(count, _CACHED_VALUES // p)):
            for column in range(0, p + LANES - 1, LANES):
                prefetch(X, (first + doubtful[k]) * p + column)
        for k in range(count):
            row = first + doubtful[k]
            i = np.uint64(row)
            weights[i] = min(weights[i], row_distance(Term.SQUARE, X, row, seed, 0))
        if count:
            totals[block] = _sum(weights, first, last)
