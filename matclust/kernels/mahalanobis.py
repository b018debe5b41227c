"""The sum of squares of each row's scores on triangular axes."""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import allocating_kernel
from matclust.kernels.simd import LANES, load, splat, store_part

BLOCK = 4 * LANES  # The rows that are scored together.


@allocating_kernel
def square_scores(
    Y: np.ndarray, origin: np.ndarray, lower: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """Score some blocks of rows, taken from `origin`, on the rows of a lower triangle."""
    m, p = Y.shape
    panel = np.zeros((p, BLOCK))
    for first in range(start * BLOCK, min(stop * BLOCK, m), BLOCK):
        for lane in range(min(BLOCK, m - first)):
            row = Y[first + lane]
            for column in range(p):
                panel[column, lane] = np.float64(row[column]) - origin[column]
        s0 = s1 = s2 = s3 = splat(0.0)
        for axis in range(p):
            a = b = c = d = splat(0.0)
            for column in range(axis + 1):
                weight, at = lower[axis, column], column * BLOCK
                a, b = a + weight * load(panel, at), b + weight * load(panel, at + LANES)
                c = c + weight * load(panel, at + 2 * LANES)
                d = d + weight * load(panel, at + 3 * LANES)
            s0, s1, s2, s3 = s0 + a * a, s1 + b * b, s2 + c * c, s3 + d * d
        for at in range(first, min(first + BLOCK, m), LANES):
            store_part(out, at, 0, m - at, s0)
            s0, s1, s2 = s1, s2, s3
