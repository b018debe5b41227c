"""Squared Mahalanobis distances from one point."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, load, splat, store, store_masked
from matclust.stats._moments import middle_row
from matclust.stats._quadratic import Form, NotDefinite, of_matrix

_MOST_STEPS = 10**10  # In one round of the parts, so that Ctrl-C gets through.

_BLOCK = 4 * LANES  # The rows that are scored together.


def in_one_pass(X: np.ndarray) -> tuple[np.ndarray, Form] | None:
    """The mean and covariance of a long sample. None if it is short, or needs more care."""
    n, p = X.shape
    if n < max(2000, 32 * p):
        return None
    width = (p // LANES + 1) * LANES
    origin = middle_row(X).astype(np.float64)
    parts = np.zeros((16, width, width))
    for rows in np.array_split(X, 1 + n * width * width // _MOST_STEPS):
        steps = len(rows) * width * width / 2
        parallel_for(_add_cross_products, len(parts), steps / LANES, rows, origin, parts)
    with np.errstate(all="ignore"):
        sums = parts.sum(axis=0)
        shift = sums[p, :p] / n
        lower = np.tril(sums[:p, :p] - n * np.outer(shift, shift)) / (n - 1)
        accurate = np.isfinite(lower).all() and (lower.diagonal() > 1e-250 + shift**2 / 16).all()
    try:
        return (origin + shift, of_matrix(lower + np.tril(lower, -1).T)) if accurate else None
    except NotDefinite:
        return None


def squared_distances(Y: np.ndarray, mean: np.ndarray, covariance: Form, out: np.ndarray) -> None:
    """Write the squared distance of each row of Y from `mean` to `out`."""
    m, p = Y.shape
    args = (Y, mean, np.ascontiguousarray(covariance.inverse_axes()), out)
    parallel_for(
        _sum_squared_scores, -(-m // _BLOCK), m * p * (p + 16) / 2 / LANES, *args, label="mahal"
    )


@allocating_kernel
def _add_cross_products(
    X: np.ndarray, origin: np.ndarray, parts: np.ndarray, start: int, stop: int
) -> None:
    """Add the lower triangle of G'G to each of some parts, for its share G of [X - origin, 1]."""
    (n, p), width = X.shape, parts.shape[1]
    centred = np.zeros((4 * _BLOCK, width))
    for part in range(start, stop):
        sums, end = parts[part], n * (part + 1) // len(parts)
        for first in range(n * part // len(parts), end, len(centred)):
            rows = min(len(centred), end - first)
            for row in range(rows):
                for column in range(p):
                    centred[row, column] = np.float64(X[first + row, column]) - origin[column]
                centred[row, p] = 1.0
            for i in range(0, p + 1, 4):
                for j in range(0, i + 1, LANES):
                    a = b = c = d = splat(0.0)
                    for row in range(rows):
                        y, at = load(centred, row * width + j), np.uint64(i)
                        a, b = a + centred[row, at] * y, b + centred[row, at + np.uint64(1)] * y
                        c = c + centred[row, at + np.uint64(2)] * y
                        d = d + centred[row, at + np.uint64(3)] * y
                    for place in range(i * width + j, (i + 4) * width, width):
                        store(sums, place, load(sums, place) + a)
                        a, b, c = b, c, d


@allocating_kernel
def _sum_squared_scores(
    Y: np.ndarray, origin: np.ndarray, lower: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """Score some blocks of rows, taken from `origin`, on the rows of a lower triangle."""
    m, p = Y.shape
    panel = np.zeros((p, _BLOCK))
    for first in range(start * _BLOCK, min(stop * _BLOCK, m), _BLOCK):
        for lane in range(min(_BLOCK, m - first)):
            row = Y[first + lane]
            for column in range(p):
                panel[column, lane] = np.float64(row[column]) - origin[column]
        s0 = s1 = s2 = s3 = splat(0.0)
        for axis in range(p):
            a = b = c = d = splat(0.0)
            for column in range(axis + 1):
                weight, at = lower[axis, column], column * _BLOCK
                a, b = a + weight * load(panel, at), b + weight * load(panel, at + LANES)
                c = c + weight * load(panel, at + 2 * LANES)
                d = d + weight * load(panel, at + 3 * LANES)
            s0, s1, s2, s3 = s0 + a * a, s1 + b * b, s2 + c * c, s3 + d * d
        for at in range(first, min(first + _BLOCK, m), LANES):
            store_masked(out, at, 0, m - at, s0)
            s0, s1, s2 = s1, s2, s3
