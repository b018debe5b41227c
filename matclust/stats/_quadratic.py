"""Positive definite matrices, factored so that their quadratic forms become sums of squares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust.stats._moments import standardise


class NotDefinite(Exception):
    """The matrix is not positive definite, to rounding, on account of `columns`."""

    def __init__(self, columns: np.ndarray) -> None:
        self.columns = columns


class Form(NamedTuple):
    """The matrix S L L' S, for a diagonal S and a lower triangle L."""

    scales: np.ndarray
    upper: np.ndarray  # L'
    inverse: np.ndarray  # Of L.

    def axes(self) -> np.ndarray:
        """The A for which x' M x is the sum of squares of A x."""
        return self.upper * self.scales

    def inverse_axes(self) -> np.ndarray:
        """The same for the inverse matrix."""
        return self.inverse / self.scales


def cholesky(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For a stack of matrices L L': each L', and each inverse of L. NaN marks one not definite.

    LAPACK is not used, since its threads spin after a call, and slow the kernels that follow.
    """
    upper, inverse = np.zeros((2, *matrices.shape))
    _eliminate(np.ascontiguousarray(matrices, np.float64), upper, inverse)
    return upper, inverse


@inlined
def _subtract_multiple(target: np.ndarray, factor: float, source: np.ndarray) -> None:
    for at in range(len(target)):
        target[at] -= factor * source[at]


@kernel
def _eliminate(matrices: np.ndarray, uppers: np.ndarray, inverses: np.ndarray) -> None:
    """The row operations that turn L L' into L' turn the identity into the inverse of L."""
    p = matrices.shape[1]
    for page in range(len(matrices)):
        upper, inverse = uppers[page], inverses[page]
        for i in range(p):
            inverse[i, i] = 1.0
            for column in range(i, p):
                upper[i, column] = matrices[page, column, i]
            for j in range(i):
                _subtract_multiple(upper[i, i:], upper[j, i], upper[j, i:])
                _subtract_multiple(inverse[i, : j + 1], upper[j, i], inverse[j])
            pivot = np.sqrt(upper[i, i]) if upper[i, i] > 0 else np.nan
            for column in range(p):
                upper[i, column] /= pivot
                inverse[i, column] /= pivot


def _factor(scales: np.ndarray, unit: np.ndarray) -> Form:
    """Judged at a unit diagonal, so that the columns' units do not count as ill conditioning."""
    (upper,), (inverse,) = cholesky(unit[None])
    p = len(unit)
    rounding = 4 * p * np.finfo(float).eps
    # The product bounds the condition number, so eigenvalues are seldom needed.
    if not p * np.einsum("ij,ij", inverse, inverse) * rounding < 1:
        values, vectors = np.linalg.eigh(unit)
        if values[0] <= rounding * values[-1] or np.isnan(upper[-1, -1]):
            raise NotDefinite(np.flatnonzero(np.abs(vectors[:, 0]) > 1e-6))
    return Form(scales, upper, inverse)


def of_matrix(matrix: np.ndarray) -> Form:
    """The factors of a symmetric matrix."""
    if (matrix.diagonal() <= 0).any():
        raise NotDefinite(np.flatnonzero(matrix.diagonal() <= 0))
    scales = np.sqrt(matrix.diagonal())
    return _factor(scales, matrix / scales / scales[:, None])


def of_sample(X: np.ndarray) -> tuple[np.ndarray, Form]:
    """The mean of finite rows, and the factors of their covariance."""
    scores, means, scales = standardise(X.astype(np.float64, copy=False))
    if not scales.all():
        raise NotDefinite(np.flatnonzero(scales == 0))
    return means, _factor(scales, scores.T @ scores / (len(X) - 1))
