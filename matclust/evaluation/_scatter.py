"""How a given partition spreads about its centres."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.panels import magnitudes
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.distance._terms import Term
from matclust.partition._kmeans.centres import own_distances
from matclust.stats._moments import middle_row


class Scatter(NamedTuple):
    """The means of k clusters. An empty cluster's is NaN."""

    sizes: np.ndarray  # (k,), int64
    centres: np.ndarray  # (k, p)
    squares: np.ndarray  # (n,): each row's squared distance from its own centre


def scatter(X: np.ndarray, codes: np.ndarray, k: int) -> Scatter:
    """The scatter of contiguous float64 rows, whose clusters are numbered from 0 to k - 1.

    >>> scatter(np.array([[0.0], [4.0], [9.0]]), np.array([0, 0, 1]), 2).squares
    array([4., 4., 0.])
    """
    sizes = np.zeros(k, np.int64)
    centres = np.zeros((k, X.shape[1]))
    _find_centres(X, codes, np.zeros(k, np.int64), sizes, centres)
    return Scatter(sizes, centres, own_distances(Term.SQUARE, X, centres, codes))


@kernel
def _find_centres(
    X: np.ndarray, codes: np.ndarray, first_rows: np.ndarray, sizes: np.ndarray, centres: np.ndarray
) -> None:
    """Fill `sizes` and `centres`, which start at 0.

    Rows are summed as offsets from their cluster's first, so equal rows give exactly themselves.
    """
    n, p = X.shape
    for row in range(n):
        code = codes[row]
        if sizes[code] == 0:
            first_rows[code] = row
        sizes[code] += 1
        x, first, sums = X[row], X[first_rows[code]], centres[code]
        for column in range(p):
            sums[column] += x[column] - first[column]
    for code in range(len(sizes)):
        first = X[first_rows[code]]
        for column in range(p):
            centres[code, column] = first[column] + centres[code, column] / sizes[code]


def within_range(X: np.ndarray) -> tuple[np.ndarray, int]:
    """Finite rows, moved and scaled so that squares of their differences keep all their digits.

    Returns the new float64 rows, and the power of two that distances were multiplied by.
    """
    least, most = magnitudes(X)
    exponent = scale_exponent(most, least, 400)
    X = rescaled(X, exponent).astype(np.float64, copy=False)
    return X - middle_row(X), exponent
