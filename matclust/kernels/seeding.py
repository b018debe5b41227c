"""k-means++: each row's distance to the nearest seed so far."""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust.kernels.jit import Kernel, allocating_kernel
from matclust.kernels.lloyd import BLOCK, between
from matclust.kernels.pair_rows import load_before
from matclust.kernels.simd import LANES, splat, total
from matclust.kernels.terms import SQUARE


@cache
def approacher(term: int) -> Kernel:
    """The kernel that takes in a new seed, for squared or for absolute differences."""

    def approach(
        X: np.ndarray,
        seeds: np.ndarray,
        owners: np.ndarray,
        nearest: np.ndarray,
        totals: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Lower `nearest` by the last of `seeds`, and total it by block.

        A row less than halfway from its own seed to the new one cannot gain, and is not read.
        """
        new, rows = len(seeds) - 1, np.empty(BLOCK, np.uint64)
        safe = np.empty(new + 1)
        for seed in range(new):
            safe[seed] = between(term, seeds, seed, seeds, new) * (0.24 if term == SQUARE else 0.49)
        for block in range(start, stop):
            first, last, count = block * BLOCK, min((block + 1) * BLOCK, len(X)), 0
            for row in range(first, last):
                i = np.uint64(row)
                if new:
                    rows[np.uint64(count)] = i
                    count += nearest[i] > safe[np.uint32(owners[i])]
                else:
                    nearest[i], owners[i] = between(term, X, row, seeds, 0), 0
            for k in range(count):
                i = rows[k]
                distance, old = between(term, X, np.int64(i), seeds, new), nearest[i]
                owners[i] += (new - owners[i]) * (distance < old)
                nearest[i] = min(distance, old)
            sums = splat(0.0)
            for at in range(first, last, LANES):
                sums = sums + load_before(nearest, 0, at, last, 0.0)
            totals[block] = total(sums)

    return allocating_kernel(approach)
