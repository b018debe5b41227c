"""Rows stored in blocks, column by column, for the kernels that give rows soft memberships.

Blocks are grouped into chunks, each with sums of its own, so no result depends on the threads.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.panels import empty_aligned
from matclust._runtime.simd import LANES, Mask, lane_numbers, load, reduce_sum, splat, store

STRIDE = 4 * LANES  # The rows that an inner loop takes at once.
BLOCK = 5 * STRIDE  # Not a power of two, so that the columns fall on different cache sets.

_MOST_CHUNKS = 64


class Blocks(NamedTuple):
    """A table of n rows. The last block is padded with zeros."""

    values: np.ndarray  # (blocks, columns, BLOCK)
    n: int
    chunks: int


def to_blocks(X: np.ndarray) -> Blocks:
    """Copy X into blocks."""
    n, p = X.shape
    whole, rest = divmod(n, BLOCK)
    values = empty_aligned((whole + (rest > 0), p, BLOCK))
    values[whole:] = 0
    values[:whole] = X[: n - rest].reshape(whole, BLOCK, p).transpose(0, 2, 1)
    values[whole:, :, :rest] = X[n - rest :].T
    blocks_per_chunk = min(2000 // p + 1, 16)
    return Blocks(values, n, min(-(-len(values) // blocks_per_chunk), _MOST_CHUNKS))


@inlined
def blocks_of_chunk(blocks: Blocks, chunk: int) -> tuple[int, int]:
    """The first block of a chunk, and the one after its last."""
    count = len(blocks.values)
    return count * chunk // blocks.chunks, count * (chunk + 1) // blocks.chunks


@inlined
def is_row(blocks: Blocks, block: int, at: int) -> Mask:
    """The lanes from `at` in a block that are not padding."""
    return lane_numbers() < float(blocks.n - block * BLOCK - at)


@inlined
def squared_distances(rows: np.ndarray, centres: np.ndarray, out: np.ndarray) -> None:
    """The squared Euclidean distances from a block's rows, in a row of `out` for each centre."""
    for at in range(0, BLOCK, STRIDE):
        for j in range(len(centres)):
            a = b = c = d = splat(0.0)
            for column in range(centres.shape[1]):
                x, i = centres[j, column], column * BLOCK + at
                e, f = load(rows, i) - x, load(rows, i + LANES) - x
                g, h = load(rows, i + 2 * LANES) - x, load(rows, i + 3 * LANES) - x
                a, b, c, d = a + e * e, b + f * f, c + g * g, d + h * h
            store(out, j * BLOCK + at, a)
            store(out, j * BLOCK + at + LANES, b)
            store(out, j * BLOCK + at + 2 * LANES, c)
            store(out, j * BLOCK + at + 3 * LANES, d)


@inlined
def dot(A: np.ndarray, row_a: int, B: np.ndarray, row_b: int) -> float:
    """The inner product of two rows of BLOCK values."""
    a = b = c = d = splat(0.0)
    for at in range(0, BLOCK, STRIDE):
        i, j = row_a * BLOCK + at, row_b * BLOCK + at
        a = a + load(A, i) * load(B, j)
        b = b + load(A, i + LANES) * load(B, j + LANES)
        c = c + load(A, i + 2 * LANES) * load(B, j + 2 * LANES)
        d = d + load(A, i + 3 * LANES) * load(B, j + 3 * LANES)
    return reduce_sum((a + b) + (c + d))
