"""Principal axes of a data matrix (Jolliffe, Principal Component Analysis, 2002)."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, warn
from matclust.stats._axes import falling_eigen
from matclust.stats._cross_products import cross_products, is_tall
from matclust.stats._quadratic import NotDefinite, of_matrix

_BLOCK = 1 << 15  # Values centred at a time, few enough to stay in the cache.
# The covariance squares the condition number. Up to this ratio of variances, ten digits remain.
_WELL_CONDITIONED = 1e-5


class Centred(NamedTuple):
    """The matrix (X - mean) * scale, which is never formed whole unless it has to be."""

    X: np.ndarray
    mean: np.ndarray
    scale: np.ndarray | None

    def rows(self, which: slice = slice(None)) -> np.ndarray:
        """Some rows of the matrix, in double precision."""
        part = self.X[which] - self.mean
        if self.scale is not None:
            part *= self.scale
        return part

    def blocks(self) -> Iterator[slice]:
        """Slices that cover the rows."""
        n, p = self.X.shape
        step = max(_BLOCK // p, 512)
        return (slice(start, start + step) for start in range(0, n, step))

    def times(self, axes: np.ndarray) -> np.ndarray:
        """The rows' coordinates along `axes`."""
        scores = np.empty((len(self.X), axes.shape[1]))
        axes = np.ascontiguousarray(axes)
        for block in self.blocks():
            np.matmul(self.rows(block), axes, out=scores[block])
        return scores


def _weighted(data: Centred, weights: np.ndarray | None, block: slice) -> np.ndarray:
    rows = data.rows(block)
    return rows if weights is None else rows * np.sqrt(weights[block, None])


def _scatter_matrix(data: Centred, weights: np.ndarray | None) -> np.ndarray:
    if weights is None and data.scale is None and is_tall(data.X):
        return cross_products(data.X, data.mean)[0]
    p = data.X.shape[1]
    total = np.zeros((p, p))
    for block in data.blocks():
        rows = _weighted(data, weights, block)
        total += rows.T @ rows
    return total


def _from_scatter(scatter: np.ndarray, needed: int) -> tuple[np.ndarray, np.ndarray] | None:
    """As `principal_axes`, unless the `needed` ones would lose digits."""
    squares, axes = falling_eigen(scatter)
    if squares[needed - 1] > _WELL_CONDITIONED * squares[0]:
        return np.maximum(squares, 0), axes
    # If only the columns' units are to blame, the Cholesky factor is as good as QR's.
    with suppress(NotDefinite):
        form = of_matrix(scatter)
        if np.square(form.inverse).sum() < 1 / _WELL_CONDITIONED:
            _, singular_values, axes = np.linalg.svd(form.axes())
            return singular_values**2, axes.T
    return None


def principal_axes(
    data: Centred, weights: np.ndarray | None, needed: int, *, by_eig: bool, all_axes: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The sums of squares along the principal axes, largest first, and those axes as columns.

    Only the first `needed` are sure to be accurate, and without `all_axes` to be there.
    """
    n, p = data.X.shape
    if by_eig:
        squares, axes = falling_eigen(_scatter_matrix(data, weights))
        return np.maximum(squares, 0), axes
    by_products = n * p > 20_000 and 0 < 2 * needed <= max(n, p)
    if by_products and n >= p and (found := _from_scatter(_scatter_matrix(data, weights), needed)):
        return found
    rows = _weighted(data, weights, slice(None))
    if by_products and n < p and not all_axes:
        squares, scores = falling_eigen(rows @ rows.T)
        if squares[needed - 1] > _WELL_CONDITIONED * squares[0]:
            return np.maximum(squares, 0), rows.T @ (scores[:, :needed] / np.sqrt(squares[:needed]))
    if n > 2 * p > 16:
        rows = np.asarray(np.linalg.qr(rows, mode="r"))  # It has the same axes.
    _, singular_values, axes = np.linalg.svd(rows, full_matrices=all_axes and n < p)
    return singular_values**2, axes.T


def pairwise_axes(
    data: Centred, weights: np.ndarray | None, centred: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Variances and axes, from covariances that each use the rows in which both values exist."""
    rows = _weighted(data, weights, slice(None))
    present = ~np.isnan(rows)
    rows = np.where(present, rows, 0)
    degrees = present.T.astype(float) @ present - centred
    if degrees.min() < 1:
        first, second = np.argwhere(degrees < 1)[0] + 1
        raise InputError(
            "stats:pca:CovNotPositiveSemiDefinite",
            f"Columns {first} and {second} of X share too few rows to have a covariance.",
        )
    variances, axes = falling_eigen(rows.T @ rows / degrees)
    if variances[-1] < -len(variances) * np.spacing(variances[0]):
        raise InputError(
            "stats:pca:CovNotPositiveSemiDefinite",
            "With Rows 'pairwise', the covariance matrix has a negative eigenvalue. Use Rows "
            "'complete', or Algorithm 'als'.",
        )
    return np.maximum(variances, 0), axes


def _solve_each(values: np.ndarray, weights: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """For each row of `values`, its weighted least-squares coefficients on `basis`."""
    k = basis.shape[1]
    products = (basis[:, :, None] * basis[:, None, :]).reshape(len(basis), k * k)
    normal = (weights @ products).reshape(len(weights), k, k)
    right_sides = (weights * values) @ basis
    return (np.linalg.pinv(normal, 1e-12, hermitian=True) @ right_sides[:, :, None])[:, :, 0]


def alternating_least_squares(
    rows: np.ndarray,
    weights: np.ndarray | None,
    coeff: np.ndarray,
    *,
    centred: bool,
    max_iterations: int,
    tolerance: float,
) -> np.ndarray:
    """The low-rank matrix that best fits the values present in `rows`, starting from `coeff`.

    With `centred` an offset for each column is fitted too (Ilin and Raiko, JMLR 11, 2010).
    """
    present = (~np.isnan(rows)).astype(float)
    values = np.nan_to_num(rows)
    weighted = present if weights is None else present * weights[:, None]
    offset, fit = np.zeros(rows.shape[1]), np.zeros(rows.shape)
    with Progress("pca", max_iterations) as progress:
        for iteration in range(max_iterations):
            score = _solve_each(values - offset, present, np.linalg.qr(coeff)[0])
            basis = np.column_stack([score, np.ones(len(score))]) if centred else score
            solved = _solve_each(values.T, weighted.T, basis)
            coeff = solved[:, : score.shape[1]]
            if centred:
                offset = solved[:, -1]
            before, fit = fit, basis @ solved.T
            if np.abs(fit - before).max() <= tolerance * np.abs(values).max():
                return fit
            progress.reach(iteration + 1)
    warn("stats:pca:MaxIterReached", f"pca's 'als' stopped at MaxIter, {max_iterations}.")
    return fit
