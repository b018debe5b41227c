"""A vector of all pairs as a square matrix, and back."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust._runtime.resources import require_memory
from matclust.distance import _squareform_kernels as square


def to_matrix(y: np.ndarray, n: int) -> np.ndarray:
    """The symmetric n-by-n matrix with a zero diagonal."""
    require_memory(n * n * y.itemsize, f"A square matrix of {n:,} rows", "Work on the vector.")
    matrix = np.empty((n, n), y.dtype)
    parallel_for(square.spread, -(-n // square.TILE), n * n, y, matrix)
    return matrix


def to_vector(matrix: np.ndarray) -> np.ndarray:
    """The lower triangle, column by column."""
    n, turned = len(matrix), matrix.flags.f_contiguous
    require_memory(n * n * matrix.itemsize // 2, f"The pairs of {n:,} rows", "Use fewer rows.")
    y = np.empty(n * (n - 1) // 2, matrix.dtype)
    source = np.ascontiguousarray(matrix.T if turned else matrix)
    parallel_for(square.collect, -(-n // square.TILE), len(y), source, turned, y)
    return y
