"""How a given partition spreads about its centres."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.panels import magnitudes
from matclust._runtime.parallel import parallel_for
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.distance._terms import Term
from matclust.evaluation import _scatter_kernels as loops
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
    found = Scatter(np.zeros(k, np.int64), np.zeros((k, X.shape[1])), np.empty(len(X)))
    loops.centre_clusters(X, codes, np.zeros(k, np.int64), *found[:2])
    args = (Term.SQUARE, X, found.centres, codes, np.zeros(k, bool), found.squares)
    parallel_for(own_distances, len(X), 2 * X.size, *args)
    return found


def within_range(X: np.ndarray) -> tuple[np.ndarray, int]:
    """Finite rows, moved and scaled so that squares of their differences keep all their digits.

    Returns the new float64 rows, and the power of two that distances were multiplied by.
    """
    least, most = magnitudes(X)
    twos = scale_exponent(most, least, 400)
    X = rescaled(X, twos).astype(np.float64, copy=False)
    return X - middle_row(X), twos
