"""Symmetric matrices, and their eigenvectors in falling order with MATLAB's signs."""

from __future__ import annotations

import numpy as np

from matclust.errors import InputError

# Magnitudes this close count as tied, so that rounding does not choose a sign.
_TIE = 1e-12


def column_signs(vectors: np.ndarray) -> np.ndarray:
    """The signs that make each column's largest entry positive. The first wins a tie."""
    if not vectors.size:
        return np.ones(vectors.shape[1])
    magnitudes = np.abs(vectors)
    largest = (magnitudes >= magnitudes.max(axis=0) * (1 - _TIE)).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def falling_eigen(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues of a symmetric matrix, largest first, and its eigenvectors as columns."""
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def check_symmetric(matrix: np.ndarray, name: str, identifier: str, tolerance: float) -> None:
    """Refuse a matrix that differs from its transpose by more than `tolerance`."""
    block = 128  # Rows. A transpose taken whole is several times slower, and doubles the memory.
    for start in range(0, len(matrix), block):
        upper = matrix[start : start + block, start:]
        lower = matrix[start:, start : start + block].T
        if np.array_equal(upper, lower):
            continue
        with np.errstate(invalid="ignore"):
            differs = (np.abs(upper - lower) > tolerance) | (np.isnan(upper) != np.isnan(lower))
        if differs.any():
            row, column = np.argwhere(differs)[0] + start
            raise InputError(
                identifier,
                f"{name} must be symmetric, but row {row + 1}, column {column + 1} holds "
                f"{matrix[row, column]:g}, and its mirror image {matrix[column, row]:g}.",
            )
