"""Pearson's, Spearman's and Kendall's correlations between columns."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust._runtime.progress import Progress
from matclust.stats._cross_products import cross_products, is_tall, weighted_sums

_BLOCK = 1 << 17  # Values handled at a time, few enough to stay in the cache.
_SIGNS_UP_TO = 1000  # Rows. Beyond, Kendall's tau is found by sorting, and not from every pair.

Correlation = Callable[[np.ndarray, np.ndarray | None], np.ndarray]


def ranks(X: np.ndarray) -> np.ndarray:
    """Ranks down each column, with ties sharing their mean. A column with a NaN is all NaN."""
    n, p = X.shape
    result = np.empty((p, n))
    plain = np.arange(1.0, n + 1)
    step = max(_BLOCK // max(n, 1), 8)
    for start in range(0, p, step):
        columns = np.ascontiguousarray(X[:, start : start + step].T)
        for column, order, out in zip(columns, columns.argsort(), result[start:], strict=False):
            ordered = column[order]
            changes = ordered[1:] != ordered[:-1]
            if np.isnan(ordered[-1:]).any():
                out[:] = np.nan
            elif changes.all():
                out[order] = plain
            else:
                ends = np.append(np.flatnonzero(changes) + 1, n)
                sizes = np.diff(ends, prepend=0)
                out[order] = np.repeat(ends - (sizes - 1) / 2, sizes)
    return result.T


def _means(X: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The columns' means. That of a constant column is exact."""
    shares = np.ones(len(X)) if weights is None else weights
    mean = weighted_sums(shares, X) / shares.sum()
    if len(X) and (X[0] == X[-1]).any():  # A constant column's mean may be a rounding away.
        alike = np.flatnonzero((X[0] == X[-1]) & (np.abs(mean - X[0]) <= 1e-6 * np.abs(mean)))
        constant = alike[(X[:, alike] == X[0, alike]).all(axis=0)]
        mean[constant] = X[0, constant]
    return mean


def _deviations(X: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    mean = _means(X, weights)
    return X - mean if weights is None else (X - mean) * np.sqrt(weights)[:, None]


def _cosines(A: np.ndarray, B: np.ndarray | None) -> np.ndarray:
    """The cosines between columns, with a diagonal of exactly 1 if A is compared with itself."""
    products = A.T @ (A if B is None else B)
    left = products.diagonal() if B is None else np.einsum("ij,ij->j", A, A)
    right = left if B is None else np.einsum("ij,ij->j", B, B)
    squares = left if B is None else np.append(left, right)
    if not _can_multiply(squares):
        peaks = [np.abs(M).max(axis=0, initial=0) for M in (A, A if B is None else B)]
        if any(((peak > 1e60) | ((peak < 1e-60) & (peak > 0))).any() for peak in peaks):
            return _cosines(A / peaks[0], None if B is None else B / peaks[1])
    return _normalised(products, left, right)


def _can_multiply(squares: np.ndarray) -> bool:
    """Whether the product of any two of these sums of squares is within a double's range."""
    return bool(1e-140 < squares.min(initial=1) <= squares.max(initial=1) < 1e140)


def _normalised(products: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Cosines from inner products, given the sums of squares of both sides."""
    products = products / np.sqrt(left[:, None] * right)
    if right is left:
        products.flat[:: len(products) + 1] = np.sign(products.diagonal())
    return np.minimum(np.maximum(products, -1, out=products), 1, out=products)


def pearson(X: np.ndarray, Y: np.ndarray | None, weights: np.ndarray | None = None) -> np.ndarray:
    """Each column of X against each of Y, or of X if Y is None."""
    if Y is None and weights is None and is_tall(X):
        products = cross_products(X, _means(X, None))[0]
        if _can_multiply(squares := products.diagonal()):
            return _normalised(products, squares, squares)
    return _cosines(_deviations(X, weights), None if Y is None else _deviations(Y, weights))


def spearman(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """Pearson's correlation of the ranks."""

    def centred_ranks(M: np.ndarray) -> np.ndarray:
        ranked = ranks(M)
        ranked -= (len(M) + 1) / 2
        return ranked

    return _cosines(centred_ranks(X), None if Y is None else centred_ranks(Y))


def kendall(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """Kendall's tau-b."""
    both = ranks(X if Y is None else np.hstack([X, Y]))
    n, p = X.shape
    right = slice(0 if Y is None else p, None)
    if n > _SIGNS_UP_TO:
        from scipy.stats import kendalltau

        def tau(x: np.ndarray, y: np.ndarray) -> float:
            return kendalltau(x, y, method="asymptotic").statistic

        return by_pairs(both[:, :p], None if Y is None else both[:, p:], tau, drop_nan=False)
    both = np.ascontiguousarray(both, np.float32)  # Ranks and sums of signs are exact in it.
    concordance, untied = np.zeros((p, both[:, right].shape[1])), np.zeros(both.shape[1])
    for row in range(1, n):
        signs = np.sign(both[:row] - both[row])
        concordance += signs[:, :p].T @ signs[:, right]
        untied += np.einsum("ij,ij->j", signs, signs)
    return concordance / np.sqrt(np.outer(untied[:p], untied[right]))


def by_pairs(
    X: np.ndarray,
    Y: np.ndarray | None,
    measure: Callable[[np.ndarray, np.ndarray], float],
    drop_nan: bool,
) -> np.ndarray:
    """A symmetric `measure` of each pair of columns, perhaps on the rows that have both values."""
    other = X if Y is None else Y
    result = np.empty((X.shape[1], other.shape[1]))
    with Progress("corr", len(result)) as progress:
        for i, x in enumerate(X.T):
            for j in range(i if Y is None else 0, other.shape[1]):
                y = other[:, j]
                rows = ~(np.isnan(x) | np.isnan(y)) if drop_nan else slice(None)
                result[i, j] = measure(x[rows], y[rows])
                if Y is None:
                    result[j, i] = result[i, j]
            progress.reach(i + 1)
    if Y is None:
        np.fill_diagonal(result, np.sign(result.diagonal()))
    return result


def pairwise(X: np.ndarray, Y: np.ndarray | None, correlation: Correlation) -> np.ndarray:
    """Each correlation from the rows in which both of its columns have a value."""
    return by_pairs(X, Y, lambda x, y: correlation(x[:, None], y[:, None]).item(), drop_nan=True)


def pair_counts(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """For each pair of columns, the rows in which both have a value."""
    return (~np.isnan(X)).T.astype(float) @ ~np.isnan(X if Y is None else Y)
