"""A sample's cross products, and the sum of squares of each row's scores on triangular axes."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel
from matclust._runtime.simd import LANES, load, splat, store, store_masked

BLOCK = 4 * LANES  # The rows that are scored together.


@allocating_kernel
def cross_products(
    X: np.ndarray, origin: np.ndarray, parts: np.ndarray, start: int, stop: int
) -> None:
    """Add the lower triangle of G'G to each of some parts, for its share G of [X - origin, 1]."""
    (n, p), width = X.shape, parts.shape[1]
    gaps = np.zeros((4 * BLOCK, width))
    for part in range(start, stop):
        sums, end = parts[part], n * (part + 1) // len(parts)
        for first in range(n * part // len(parts), end, len(gaps)):
            rows = min(len(gaps), end - first)
            for row in range(rows):
                for column in range(p):
                    gaps[row, column] = np.float64(X[first + row, column]) - origin[column]
                gaps[row, p] = 1.0
            for i in range(0, p + 1, 4):
                for j in range(0, i + 1, LANES):
                    a = b = c = d = splat(0.0)
                    for row in range(rows):
                        y, at = load(gaps, row * width + j), np.uint64(i)
                        a, b = a + gaps[row, at] * y, b + gaps[row, at + np.uint64(1)] * y
                        c = c + gaps[row, at + np.uint64(2)] * y
                        d = d + gaps[row, at + np.uint64(3)] * y
                    for place in range(i * width + j, (i + 4) * width, width):
                        store(sums, place, load(sums, place) + a)
                        a, b, c = b, c, d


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
            store_masked(out, at, 0, m - at, s0)
            s0, s1, s2 = s1, s2, s3
