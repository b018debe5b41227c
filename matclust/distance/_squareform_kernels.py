"""Between a vector of all pairs and a square matrix.

One half is turned over, a tile at a time, through a buffer that stays in the cache.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, kernel
from matclust._runtime.loops import copy
from matclust.distance._pairwise_kernels import pair_at, row_offset

TILE = 128


@allocating_kernel
def spread(y: np.ndarray, matrix: np.ndarray, start: int, stop: int) -> None:
    """Fill some tiles' worth of rows of the symmetric matrix."""
    n = len(matrix)
    buffer = np.empty((min(n, TILE), TILE + 8), y.dtype)
    for top in range(start * TILE, stop * TILE, TILE):
        bottom = min(top + TILE, n)
        for left in range(0, bottom, TILE):
            for column in range(left, min(left + TILE, bottom)):
                first = max(top, column + 1)
                source = y[row_offset(column, n) + first :]
                copy(source, buffer[column - left, first - top : bottom - top])
            for row in range(top, bottom):
                copy(buffer[:, row - top], matrix[row, left : min(left + TILE, row)])
        for row in range(top, bottom):
            matrix[row, row] = 0
            copy(y[row_offset(row, n) + row + 1 :], matrix[row, row + 1 :])


@allocating_kernel
def collect(matrix: np.ndarray, upper: bool, y: np.ndarray, start: int, stop: int) -> None:
    """Copy some tiles' worth of columns of the lower triangle, or rows of the upper one."""
    n = len(matrix)
    buffer = np.empty((min(n, TILE), TILE + 8), y.dtype)
    for left in range(start * TILE, stop * TILE, TILE):
        right = min(left + TILE, n)
        for row in range(left, right if upper else 0):
            at = row_offset(row, n)
            copy(matrix[row, row + 1 :], y[at + row + 1 : at + n])
        for top in range(left, 0 if upper else n, TILE):
            bottom = min(top + TILE, n)
            for row in range(top, bottom):
                copy(matrix[row, left:], buffer[row - top, : right - left])
            for column in range(left, right):
                at, first = row_offset(column, n), max(top, column + 1)
                copy(buffer[first - top :, column - left], y[at + first : at + bottom])


@kernel
def spread_in_order(
    y: np.ndarray, leaves: np.ndarray, matrix: np.ndarray, start: int, stop: int
) -> None:
    """Some rows of the square matrix, with its rows and columns in the order `leaves`."""
    n = len(leaves)
    for i in range(start, stop):
        for j in range(n):
            matrix[i, j] = y[pair_at(leaves[i], leaves[j], n)] if i != j else 0.0
