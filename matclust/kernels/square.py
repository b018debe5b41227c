"""Between a vector of all pairs and a square matrix, in tiles that stay in the cache."""

from __future__ import annotations

import numpy as np

from matclust.kernels.distances import row_offset
from matclust.kernels.jit import kernel

TILE = 32


@kernel
def spread(y: np.ndarray, matrix: np.ndarray, start: int, stop: int) -> None:
    """Fill some tiles' worth of rows of the symmetric matrix."""
    n = len(matrix)
    for top in range(start * TILE, stop * TILE, TILE):
        bottom = min(top + TILE, n)
        for left in range(0, bottom, TILE):
            for row in range(top, bottom):
                target = matrix[row]
                for column in range(left, min(left + TILE, row)):
                    target[np.uint64(column)] = y[np.uint64(row_offset(column, n) + row)]
        for row in range(top, bottom):
            matrix[row, row] = 0
            source, target = y[row_offset(row, n) + row + 1 :], matrix[row, row + 1 :]
            for k in range(len(target)):
                target[k] = source[k]


@kernel
def collect(matrix: np.ndarray, upper: bool, y: np.ndarray, start: int, stop: int) -> None:
    """Copy some tiles' worth of columns of the lower triangle, or rows of the upper one."""
    n = len(matrix)
    for left in range(start * TILE, stop * TILE, TILE):
        reach = n if upper else TILE
        for top in range(left, n, reach):
            for column in range(left, min(left + TILE, n)):
                first = max(top, column + 1)
                target = y[row_offset(column, n) + first :]
                if upper:
                    source = matrix[column, first:]
                    for k in range(len(source)):
                        target[k] = source[k]
                else:
                    for k in range(min(top + reach, n) - first):
                        target[k] = matrix[np.uint64(first + k), np.uint64(column)]
