"""Positive definite matrices, factored so that their quadratic forms become sums of squares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.stats._moments import standardise


class NotDefinite(Exception):
    """The matrix is not positive definite, to rounding, on account of `columns`."""

    def __init__(self, columns: np.ndarray) -> None:
        self.columns = columns


class Form(NamedTuple):
    """The matrix S L L' S, for a diagonal S and a lower triangle L."""

    scales: np.ndarray
    lower: np.ndarray

    def axes(self) -> np.ndarray:
        """The A for which x' M x is the sum of squares of A x."""
        return self.lower.T * self.scales

    def inverse_axes(self) -> np.ndarray:
        """The same for the inverse matrix."""
        return np.linalg.inv(self.lower) / self.scales


def _factor(scales: np.ndarray, unit: np.ndarray) -> Form:
    """Judged at a unit diagonal, so that the columns' units do not count as ill conditioning."""
    values, vectors = np.linalg.eigh(unit)
    if len(values) and values[0] <= 4 * len(values) * np.finfo(float).eps * values[-1]:
        raise NotDefinite(np.flatnonzero(np.abs(vectors[:, 0]) > 1e-6))
    return Form(scales, np.linalg.cholesky(unit))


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
