"""Squared Mahalanobis distances from one point."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.stats._mahal_kernels import BLOCK, cross_products, square_scores
from matclust.stats._moments import middle_row
from matclust.stats._quadratic import Form, NotDefinite, of_matrix

_MOST_STEPS = 10**10  # In one round of the parts, so that Ctrl-C gets through.


def in_one_pass(X: np.ndarray) -> tuple[np.ndarray, Form] | None:
    """The mean and covariance of a long sample. None if it is short, or needs more care."""
    n, p = X.shape
    if n < max(2000, 32 * p):
        return None
    width, origin = (p // LANES + 1) * LANES, middle_row(X).astype(np.float64)
    parts = np.zeros((16, width, width))
    for rows in np.array_split(X, 1 + n * width * width // _MOST_STEPS):
        steps = len(rows) * width * width / 2
        parallel_for(cross_products, len(parts), steps / LANES, rows, origin, parts)
    with np.errstate(all="ignore"):
        sums = parts.sum(axis=0)
        shift = sums[p, :p] / n
        lower = np.tril(sums[:p, :p] - n * np.outer(shift, shift)) / (n - 1)
        sound = np.isfinite(lower).all() and (lower.diagonal() > 1e-250 + shift**2 / 16).all()
    try:
        return (origin + shift, of_matrix(lower + np.tril(lower, -1).T)) if sound else None
    except NotDefinite:
        return None


def squared_distances(Y: np.ndarray, mean: np.ndarray, covariance: Form, out: np.ndarray) -> None:
    """Write the squared distance of each row of Y from `mean` to `out`."""
    m, p = Y.shape
    args = (Y, mean, np.ascontiguousarray(covariance.inverse_axes()), out)
    parallel_for(square_scores, -(-m // BLOCK), m * p * (p + 16) / 2 / LANES, *args, label="mahal")
