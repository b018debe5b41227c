"""Squared Mahalanobis distances from one point."""

from __future__ import annotations

import numpy as np

from matclust._compat.arrays import widened
from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.panels import fill_panel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, Vector, load, splat, store, store_masked
from matclust.stats._cross_products import cross_products
from matclust.stats._moments import middle_row
from matclust.stats._quadratic import Form, NotDefinite, of_matrix

PANEL_ROWS = 4 * LANES  # The rows that are scored together.


def in_one_pass(X: np.ndarray) -> tuple[np.ndarray, Form] | None:
    """The mean and covariance of a long sample. None if it is short, or needs more care."""
    n, p = X.shape
    if n < max(2000, 32 * p):
        return None
    origin = middle_row(X).astype(np.float64)
    products, sums = cross_products(widened(X), origin)
    with np.errstate(all="ignore"):
        shift = sums / n
        matrix = (products - n * np.outer(shift, shift)) / (n - 1)
        accurate = np.isfinite(matrix).all() and (matrix.diagonal() > 1e-250 + shift**2 / 16).all()
    try:
        return (origin + shift, of_matrix(matrix)) if accurate else None
    except NotDefinite:
        return None


def squared_distances(Y: np.ndarray, mean: np.ndarray, covariance: Form) -> np.ndarray:
    """The squared distance of each row of Y from `mean`."""
    m, p = Y.shape
    out = np.empty(m)
    args = (widened(Y), mean, covariance.inverse_axes(), out)
    parallel_for(
        _sum_squared_scores, -(-m // PANEL_ROWS), m * p * (p + 16) / 2 / LANES, *args, label="mahal"
    )
    return out


@inlined
def squared_scores(panel: np.ndarray, W: np.ndarray) -> tuple[Vector, Vector, Vector, Vector]:
    """|W x|^2 for the PANEL_ROWS columns x of a panel. W is a lower triangle."""
    s0 = s1 = s2 = s3 = splat(0.0)
    for axis in range(len(panel)):
        weights = W[axis]
        a = b = c = d = splat(0.0)
        for column in range(axis + 1):
            weight, at = weights[np.uint64(column)], column * PANEL_ROWS
            a, b = a + weight * load(panel, at), b + weight * load(panel, at + LANES)
            c = c + weight * load(panel, at + 2 * LANES)
            d = d + weight * load(panel, at + 3 * LANES)
        s0, s1, s2, s3 = s0 + a * a, s1 + b * b, s2 + c * c, s3 + d * d
    return s0, s1, s2, s3


@allocating_kernel
def _sum_squared_scores(
    Y: np.ndarray, origin: np.ndarray, lower: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """Score some blocks of rows, taken from `origin`, on the rows of a lower triangle."""
    m, p = Y.shape
    panel = np.zeros((p, PANEL_ROWS))
    eight_rows = np.empty((p, LANES))
    for first in range(start * PANEL_ROWS, min(stop * PANEL_ROWS, m), PANEL_ROWS):
        for lane in range(0, min(PANEL_ROWS, m - first), LANES):
            fill_panel(Y, first + lane, eight_rows)
            for column in range(p):
                centred = load(eight_rows, column * LANES) - origin[column]
                store(panel, column * PANEL_ROWS + lane, centred)
        s0, s1, s2, s3 = squared_scores(panel, lower)
        for at in range(first, min(first + PANEL_ROWS, m), LANES):
            store_masked(out, at, 0, m - at, s0)
            s0, s1, s2 = s1, s2, s3
