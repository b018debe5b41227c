"""A condensed distance matrix to a square one, and back.

One triangle is transposed, a tile at a time, through a buffer that stays in the cache.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, kernel
from matclust._runtime.loops import copy
from matclust._runtime.parallel import parallel_for
from matclust._runtime.resources import require_memory
from matclust.distance._condensed import condensed_index, condensed_offset

_TILE = 128
_BUFFER_WIDTH = _TILE + 8  # Not a power of two, so that a column does not fall in one cache set.


def to_matrix(condensed: np.ndarray, n: int) -> np.ndarray:
    """The symmetric n-by-n matrix with a zero diagonal."""
    needed = n * n * condensed.itemsize
    require_memory(needed, f"A square matrix of {n:,} rows", "Work on the vector.")
    matrix = np.empty((n, n), condensed.dtype)
    parallel_for(_expand, -(-n // _TILE), n * n, condensed, matrix)
    return matrix


def to_vector(matrix: np.ndarray) -> np.ndarray:
    """The lower triangle, column by column."""
    return condense(matrix)[0]


def condense(matrix: np.ndarray) -> tuple[np.ndarray, bool]:
    """The lower triangle, column by column, and whether the upper one is exactly equal to it."""
    n = len(matrix)
    require_memory(n * n * matrix.itemsize // 2, f"The pairs of {n:,} rows", "Use fewer rows.")
    condensed = np.empty(n * (n - 1) // 2, matrix.dtype)
    transposed = matrix.flags.f_contiguous
    source = np.ascontiguousarray(matrix.T if transposed else matrix)
    mismatches = np.zeros(-(-n // _TILE), np.int64)
    parallel_for(_condense, len(mismatches), n * n, source, transposed, condensed, mismatches)
    return condensed, not mismatches.any()


@allocating_kernel
def _expand(condensed: np.ndarray, matrix: np.ndarray, start: int, stop: int) -> None:
    """Fill some tiles' worth of rows of the symmetric matrix."""
    n = len(matrix)
    buffer = np.empty((min(n, _TILE), _BUFFER_WIDTH), condensed.dtype)
    for top in range(start * _TILE, stop * _TILE, _TILE):
        bottom = min(top + _TILE, n)
        for left in range(0, bottom, _TILE):
            for column in range(left, min(left + _TILE, bottom)):
                first = max(top, column + 1)
                source = condensed[condensed_offset(column, n) + first :]
                copy(source, buffer[column - left, first - top : bottom - top])
            for row in range(top, bottom):
                copy(buffer[:, row - top], matrix[row, left : min(left + _TILE, row)])
        for row in range(top, bottom):
            matrix[row, row] = 0
            copy(condensed[condensed_offset(row, n) + row + 1 :], matrix[row, row + 1 :])


@allocating_kernel
def _condense(
    matrix: np.ndarray,
    take_upper: bool,
    condensed: np.ndarray,
    mismatches: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Condense some tiles' worth of columns, and count where the two triangles differ."""
    n = len(matrix)
    buffer = np.empty((min(n, _TILE), _BUFFER_WIDTH), condensed.dtype)
    for tile in range(start, stop):
        left = tile * _TILE
        right = min(left + _TILE, n)
        count = 0
        for top in range(left, n, _TILE):
            bottom = min(top + _TILE, n)
            for row in range(top, bottom):
                copy(matrix[row, left:], buffer[row - top, : right - left])
            for column in range(left, right):
                first = max(top, column + 1)
                offset = condensed_offset(column, n)
                out = condensed[offset + first : offset + bottom]
                copy(buffer[first - top :, column - left], out)
                upper = matrix[column, first:bottom]
                for k in range(len(upper)):
                    count += out[k] != upper[k]
                if take_upper:
                    copy(upper, out)
        mismatches[tile] = count


@kernel
def spread_in_order(
    condensed: np.ndarray, leaves: np.ndarray, matrix: np.ndarray, start: int, stop: int
) -> None:
    """Some rows of the square matrix, with its rows and columns in the order `leaves`."""
    n = len(leaves)
    for i in range(start, stop):
        for j in range(n):
            matrix[i, j] = condensed[condensed_index(leaves[i], leaves[j], n)] if i != j else 0.0
