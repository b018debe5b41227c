"""Pearson's and Spearman's correlations between columns."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.progress import Progress
from matclust.stats._cross_products import cross_products, is_tall, weighted_sums
from matclust.stats._ranks import row_ranks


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
    left = products.diagonal().copy() if B is None else np.einsum("ij,ij->j", A, A)
    right = left if B is None else np.einsum("ij,ij->j", B, B)
    if not _normalise(products, left, right):
        peaks = [np.abs(M).max(axis=0, initial=0) for M in (A, A if B is None else B)]
        if any(((peak > 1e60) | ((peak < 1e-60) & (peak > 0))).any() for peak in peaks):
            return _cosines(A / peaks[0], None if B is None else B / peaks[1])
    return products


@kernel
def _normalise(products: np.ndarray, left: np.ndarray, right: np.ndarray) -> bool:
    """Turn inner products into cosines. False if a sum of squares may be too large or too small."""
    for i in range(len(left)):
        for j in range(len(right)):
            cosine = products[i, j] / np.sqrt(left[i] * right[j])
            products[i, j] = np.sign(cosine) if abs(cosine) > 1 else cosine
    in_range = True
    for squares in (left, right):
        for square in squares:
            in_range &= 1e-140 < square < 1e140
    return in_range


def pearson(X: np.ndarray, Y: np.ndarray | None, weights: np.ndarray | None = None) -> np.ndarray:
    """Each column of X against each of Y, or of X if Y is None."""
    if Y is None and weights is None and is_tall(X):
        products = cross_products(X, _means(X, None))[0]
        squares = products.diagonal().copy()
        if _normalise(products, squares, squares):
            return products
    return _cosines(_deviations(X, weights), None if Y is None else _deviations(Y, weights))


def spearman(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """Pearson's correlation of the ranks."""

    def centred_ranks(M: np.ndarray) -> np.ndarray:
        ranked = row_ranks(M.T).T
        ranked -= (len(M) + 1) / 2
        return ranked

    return _cosines(centred_ranks(X), None if Y is None else centred_ranks(Y))


def pearson_of_known(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """Each correlation from the rows in which both columns have a value, by matrix products.

    It is NaN also where those have lost digits.
    """

    def known_and_centred(M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        known = ~np.isnan(M)
        mean = M.sum(axis=0, dtype=np.float64, where=known) / known.sum(axis=0)
        return known.astype(np.float64), np.where(known, M - mean, 0)

    known_x, A = known_and_centred(X)
    known_y, B = (known_x, A) if Y is None else known_and_centred(Y)
    counts = known_x.T @ known_y

    def sums_and_spreads(M: np.ndarray, known: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, ...]:
        sums, squares = M.T @ known, (M * M).T @ known
        spreads = squares - sums * sums / n
        accurate = (spreads > squares / 16) & (spreads > 1e-140) & (spreads < 1e140)
        return sums, np.where(accurate, spreads, np.nan)

    sums_x, spreads_x = sums_and_spreads(A, known_y, counts)
    sums_y, spreads_y = (sums_x, spreads_x) if Y is None else sums_and_spreads(B, known_x, counts.T)
    rho = (A.T @ B - sums_x * sums_y.T / counts) / np.sqrt(spreads_x * spreads_y.T)
    if Y is None:
        np.fill_diagonal(rho, np.sign(rho.diagonal()))
    return rho.clip(-1, 1, out=rho)


def mend_pairs(
    results: list[np.ndarray],
    X: np.ndarray,
    Y: np.ndarray | None,
    measure: Callable[[np.ndarray, np.ndarray], list[np.ndarray]],
) -> None:
    """Where the first result is NaN, measure that pair of columns on the rows that have both."""
    other = X if Y is None else Y
    known_x, known_y = ~np.isnan(X.T), ~np.isnan(other.T)
    lost = np.isnan(results[0])
    pairs = np.argwhere(np.triu(lost) if Y is None else lost)
    with Progress("corr", len(pairs)) as progress:
        for done, (i, j) in enumerate(pairs):
            rows = np.flatnonzero(known_x[i] & known_y[j])
            found = measure(X[rows, i, None], other[rows, j, None])
            for result, value in zip(results, found, strict=True):
                result[i, j] = value.item()
                if Y is None:
                    result[j, i] = result[i, j]
            progress.reach(done)
    if Y is None:
        np.fill_diagonal(results[0], np.sign(results[0].diagonal()))


def pair_counts(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """For each pair of columns, the rows in which both have a value."""
    return (~np.isnan(X)).T.astype(float) @ ~np.isnan(X if Y is None else Y)
