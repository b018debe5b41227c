"""Sums of products between the columns of a tall table, in one pass and with no centred copy."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, load, load_before, splat, store

_PARTS = 16  # Each has sums of its own, so that no result depends on the number of threads.
_MOST_STEPS = 10**10  # In one round of the parts, so that Ctrl-C gets through.
_BLOCK_ROWS = 128


def is_tall(X: np.ndarray) -> bool:
    """Whether kernels, which share the rows among threads, multiply X sooner than BLAS does."""
    large = X.size >= 1_000_000 and LANES <= X.shape[1] <= 256
    return large and X.dtype == np.float64 and X.flags.c_contiguous


def weighted_sums(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """`weights @ X`. BLAS's threads spin after a call, and would slow a kernel that follows."""
    return np.einsum("i,ij->j", weights, X) if is_tall(X) else weights @ X


def cross_products(X: np.ndarray, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """G'G and the column sums of G, where G is X - origin. X must be C-contiguous."""
    n, p = X.shape
    width = (p // LANES + 1) * LANES
    parts = np.zeros((_PARTS, width, width))
    for rows in np.array_split(X, 1 + n * width * width // _MOST_STEPS):
        steps = len(rows) * width * width / 2
        parallel_for(_add_cross_products, len(parts), steps / LANES, rows, origin, parts)
    with np.errstate(all="ignore"):
        sums = parts.sum(axis=0)
    return np.where(np.tri(p, dtype=bool), sums[:p, :p], sums[:p, :p].T), sums[p, :p]


@allocating_kernel
def _add_cross_products(
    X: np.ndarray, origin: np.ndarray, parts: np.ndarray, start: int, stop: int
) -> None:
    """Add the lower triangle of G'G to each of some parts, for its share G of [X - origin, 1]."""
    (n, p), width = X.shape, parts.shape[1]
    strips = np.empty((width // LANES, _BLOCK_ROWS * LANES))  # Each holds eight columns of G.
    for part in range(start, stop):
        sums, end = parts[part], n * (part + 1) // len(parts)
        for first in range(n * part // len(parts), end, _BLOCK_ROWS):
            rows = min(_BLOCK_ROWS, end - first)
            for row in range(rows):
                for j in range(0, width, LANES):
                    values = load_before(X, (first + row) * p, j, p, 1.0)
                    centred = values - load_before(origin, 0, j, p, 0.0)
                    store(strips, j * _BLOCK_ROWS + row * LANES, centred)
            for i in range(0, p + 1, 4):
                x = strips[i // LANES, i % LANES :]
                for j in range(0, i + 1, LANES):
                    a = b = c = d = splat(0.0)
                    for at in range(0, rows * LANES, LANES):
                        y = load(strips, j * _BLOCK_ROWS + at)
                        a, b = a + x[np.uint64(at)] * y, b + x[np.uint64(at + 1)] * y
                        c, d = c + x[np.uint64(at + 2)] * y, d + x[np.uint64(at + 3)] * y
                    for place in range(i * width + j, (i + 4) * width, width):
                        store(sums, place, load(sums, place) + a)
                        a, b, c = b, c, d
