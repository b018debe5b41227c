"""Sums of products between the columns of a tall table, in one pass and with no centred copy."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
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


def padded_width(columns: int) -> int:
    """Room, in whole vectors, for some columns and a column of ones."""
    return (columns // LANES + 1) * LANES


def cross_products(X: np.ndarray, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """G'G and the column sums of G, where G is X - origin. X must be C-contiguous."""
    n, p = X.shape
    width = padded_width(p)
    parts = np.zeros((_PARTS, width, width))
    for rows in np.array_split(X, 1 + n * width * width // _MOST_STEPS):
        steps = len(rows) * width * width / 2
        parallel_for(_add_cross_products, len(parts), steps / LANES, rows, origin, parts)
    with np.errstate(all="ignore"):
        sums = parts.sum(axis=0)
    return np.where(np.tri(p, dtype=bool), sums[:p, :p], sums[:p, :p].T), sums[p, :p]


@inlined
def empty_strips(width: int, rows: int) -> np.ndarray:
    """Room for some rows of a matrix G. Each strip holds eight of its columns."""
    # The spare row keeps the strips off each other's cache sets.
    return np.empty((width // LANES, (rows + 1) * LANES))


@inlined
def put_row(
    strips: np.ndarray, slot: int, X: np.ndarray, row: int, origin: np.ndarray, scale: float
) -> None:
    """Make a row of G `scale` times [X[row] - origin, 1]."""
    p = X.shape[1]
    for j in range(0, p + 1, LANES):
        centred = load_before(X, row * p, j, p, 1.0) - load_before(origin, 0, j, p, 0.0)
        store(strips, j // LANES * strips.shape[1] + slot * LANES, centred * scale)


@inlined
def add_products(strips: np.ndarray, rows: int, columns: int, sums: np.ndarray) -> None:
    """Add the lower triangle of G'G to `sums`, for the first rows and columns of G."""
    width = len(sums)
    for i in range(0, columns, 4):
        x = strips[i // LANES, i % LANES :]
        for strip in range(i // LANES + 1):
            a = b = c = d = splat(0.0)
            for at in range(0, rows * LANES, LANES):
                y = load(strips, strip * strips.shape[1] + at)
                a, b = a + x[np.uint64(at)] * y, b + x[np.uint64(at + 1)] * y
                c, d = c + x[np.uint64(at + 2)] * y, d + x[np.uint64(at + 3)] * y
            place = i * width + strip * LANES
            store(sums, place, load(sums, place) + a)
            store(sums, place + width, load(sums, place + width) + b)
            store(sums, place + 2 * width, load(sums, place + 2 * width) + c)
            store(sums, place + 3 * width, load(sums, place + 3 * width) + d)


@allocating_kernel
def _add_cross_products(
    X: np.ndarray, origin: np.ndarray, parts: np.ndarray, start: int, stop: int
) -> None:
    """Add the lower triangle of G'G to each of some parts, for its share G of [X - origin, 1]."""
    n, p = X.shape
    strips = empty_strips(parts.shape[1], _BLOCK_ROWS)
    for part in range(start, stop):
        end = n * (part + 1) // len(parts)
        for first in range(n * part // len(parts), end, _BLOCK_ROWS):
            rows = min(_BLOCK_ROWS, end - first)
            for slot in range(rows):
                put_row(strips, slot, X, first + slot, origin, 1.0)
            add_products(strips, rows, p + 1, parts[part])
