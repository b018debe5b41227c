"""Transforms of rows, which turn a metric into a plain sum over the columns."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for
from matclust.distance._pairwise import Metric, Targets
from matclust.distance._terms import Finish, Term
from matclust.distance._unit_rows import unit_rows
from matclust.stats._ranks import row_ranks


def unit_ranks(X: np.ndarray) -> np.ndarray:
    """Each row's ranks, centred and at unit length."""
    return unit_rows(row_ranks(X), centre=True)[0]


def scale_columns(X: np.ndarray, exponents: np.ndarray) -> np.ndarray:
    """Each column times a power of two, which changes no digit."""
    return np.ldexp(X, exponents, dtype=np.float64)


def project(X: np.ndarray, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The rows' scores on the rows of `axes`."""
    # BLAS may round a row by its place in the matrix, and so separate rows that are equal.
    return Targets(Metric(Term.PRODUCT, Finish.IDENTITY), axes).from_rows(X - origin)


def with_squared_norms(
    X: np.ndarray, origin: np.ndarray, scales: np.ndarray, factor: float
) -> np.ndarray:
    """[x, |x|^2, 1] for a `factor` of 1, or [-2 y, 1, |y|^2] for -2: their product is |x - y|^2."""
    rows = np.empty((len(X), X.shape[1] + 2))
    X = np.ascontiguousarray(X, np.float64)
    parallel_for(_augment, len(X), 2 * X.size, X, origin, 1 / scales, float(factor), rows)
    return rows


@kernel
def _augment(
    X: np.ndarray,
    origin: np.ndarray,
    inverse_scales: np.ndarray,
    factor: float,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    p = X.shape[1]
    for row in range(start, stop):
        x, augmented = X[row], out[row]
        squared_norm = 0.0  # Summed in the kernel's order, so that equal rows are exactly 0 apart.
        for column in range(p):
            value = (x[column] - origin[column]) * inverse_scales[column]
            squared_norm += value * value
            augmented[column] = value * factor
        augmented[p] = squared_norm if factor == 1 else 1.0
        augmented[p + 1] = 1.0 if factor == 1 else squared_norm


def proportions(X: np.ndarray) -> np.ndarray:
    """Each row scaled to sum to 1."""
    with np.errstate(all="ignore"):
        scaled = np.ldexp(X.astype(np.float64), -np.frexp(X.max(axis=1, keepdims=True))[1])
        return scaled / scaled.sum(axis=1, keepdims=True)


def with_negentropy(X: np.ndarray) -> np.ndarray:
    """[p, sum(p ln p)], whose product with `log_loss` is the Kullback-Leibler divergence."""
    P = proportions(X)
    # Summed in the kernel's order, so that equal rows give exactly 0.
    negentropy = np.cumsum(P * np.log(np.where(P > 0, P, 1)), axis=1)[:, -1:]
    return np.hstack([P, negentropy])


def log_loss(Y: np.ndarray) -> np.ndarray:
    """[-ln q, 1], for each row's proportions q."""
    with np.errstate(divide="ignore"):
        return np.hstack([-np.log(proportions(Y)), np.ones((len(Y), 1))])


def class_proportions(
    values: np.ndarray, classes: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    """For each value of an unordered attribute, the proportion of its samples in each class.

    Both are given as codes from 0, with -1 where missing. A value with no labelled sample has NaN.
    """
    known = (values >= 0) & (classes >= 0)
    cells = values[known] * shape[1] + classes[known]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    with np.errstate(invalid="ignore"):
        return counts / counts.sum(axis=1, keepdims=True)
