"""Scores of a whole partition, and what the gap statistic needs besides.

Clusters are given as codes from 0 to k - 1, all of them used.

T. Calinski and J. Harabasz, "A dendrite method for cluster analysis", Comm. Statistics 3, 1974.
D. L. Davies and D. W. Bouldin, "A cluster separation measure", IEEE Trans. PAMI 1 (2), 1979.
R. Tibshirani, G. Walther and T. Hastie, "Estimating the number of clusters in a data set via the
gap statistic", Journal of the Royal Statistical Society B 63 (2), 2001.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.resources import require_memory
from matclust.distance._pairwise import EUCLIDEAN, Targets
from matclust.evaluation._scatter import scatter
from matclust.sampling import _stream as stream
from matclust.stats._axes import column_signs


def calinski_harabasz(X: np.ndarray, codes: np.ndarray) -> float:
    """The variance between clusters over that within them."""
    if (k := int(codes.max()) + 1) == 1:
        return np.nan
    sizes, centres, squares = scatter(X, codes, k)
    between = sizes @ ((centres - sizes @ centres / len(X)) ** 2).sum(axis=1)
    with np.errstate(all="ignore"):
        return float((between / (k - 1)) / (squares.sum() / (len(X) - k)))


def davies_bouldin(X: np.ndarray, codes: np.ndarray) -> float:
    """The mean, over clusters, of the worst ratio of two radii to the gap between the centres."""
    if (k := int(codes.max()) + 1) == 1:
        return np.nan
    sizes, centres, squares = scatter(X, codes, k)
    require_memory(24 * k * k, f"Comparing {k:,} clusters", "Use fewer.")
    radii = np.bincount(codes, np.sqrt(squares)) / sizes
    with np.errstate(all="ignore"):
        ratios = (radii + radii[:, None]) / Targets(EUCLIDEAN, centres).from_rows(centres)
    np.fill_diagonal(ratios, 0)
    return float(ratios.max(axis=1).mean())


class ReferenceBox:
    """The smallest box round some rows, along their principal axes or along the variables."""

    def __init__(self, X: np.ndarray, principal: bool) -> None:
        self._shape, self._axes = X.shape, None
        if principal:
            self._mean = (X / len(X)).sum(axis=0)
            axes = np.linalg.svd(X - self._mean, full_matrices=False)[2]
            self._axes = axes * column_signs(axes.T)[:, None]  # LAPACK's differ between builds.
            X = (X - self._mean) @ self._axes.T
        self._low = X.min(axis=0)
        self._span = np.ptp(X, axis=0)

    def draw(self) -> np.ndarray:
        """As many rows, uniform in the box. They take `rand(n, p)` from the stream."""
        n, p = self._shape
        rows = self._low + self._span * stream.uniforms(n * p).reshape(p, n)[: len(self._low)].T
        return np.ascontiguousarray(rows if self._axes is None else rows @ self._axes + self._mean)


def gap_choice(gaps: np.ndarray, errors: np.ndarray, first: bool) -> int:
    """The place of the chosen k, among known gaps in rising order of k.

    That is the first within an error of the next, or without `first` within one of the largest.
    """
    if first:
        return int(np.append(gaps[:-1] >= gaps[1:] - errors[1:], True).argmax())
    return int((gaps >= gaps.max() - errors[gaps.argmax()]).argmax())
