"""The triangle inequality, over every three rows of a symmetric matrix."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.simd import LANES, load_before, minimum, reduce_min, splat


@kernel
def shortcuts(D: np.ndarray, stretch: float, found: np.ndarray, start: int, stop: int) -> None:
    """For each row, the first later one that is nearer by way of a third, or -1."""
    n = len(D)
    for i in range(start, stop):
        found[i] = -1
        for j in range(i + 1, n):
            way = splat(np.inf)
            for at in range(0, n, LANES):
                legs = load_before(D, i * n, at, n, np.inf) + load_before(D, j * n, at, n, np.inf)
                way = minimum(legs, way)
            if reduce_min(way) * stretch < D[i, j]:
                found[i] = j
                break
