"""Regression on matrices."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.errors import warn
from matclust.mscript.library._args import column, flat, matrix, mismatch, number_or
from matclust.mscript.values import Value, normal, to_float


class LeastSquares(NamedTuple):
    """`inverse` times the complete responses gives `b`. A dependent column has zeros in both."""

    complete: np.ndarray  # The rows with no NaN.
    b: np.ndarray
    inverse: np.ndarray
    rank: int


def least_squares(design: np.ndarray, response: np.ndarray) -> LeastSquares:
    if len(design) != len(response):
        raise mismatch(column(response), design)
    complete = ~np.isnan(design).any(axis=1) & ~np.isnan(response)
    x = design[complete]
    rank, used = int(np.linalg.matrix_rank(x)), np.arange(x.shape[1])
    if rank < x.shape[1]:
        from scipy.linalg import qr

        warn("stats:regress:RankDefDesignMat", "Some columns depend on others, and get 0.")
        used = qr(x, mode="r", pivoting=True)[1][:rank]
    inverse = np.zeros(x.shape[::-1])
    inverse[used] = np.linalg.pinv(x[:, used])
    return LeastSquares(complete, inverse @ response[complete], inverse, rank)


def regress(y: Value, x: Value, alpha: Value = 0.05) -> tuple[Value, ...]:
    from scipy.special import fdtrc, stdtrit

    design, response = matrix(x), flat(y)
    kept, b, inverse, p = least_squares(design, response)
    n = kept.sum()
    residuals = response - design @ b
    sse, dof = (residuals[kept] ** 2).sum(), n - p
    t = stdtrit(dof, 1 - to_float(alpha) / 2)
    margin = t * np.sqrt(sse / dof * (inverse**2).sum(axis=1))
    leverage = (design @ (inverse @ inverse.T) * design).sum(axis=1)
    left_out = (sse - residuals**2 / (1 - leverage)) / (dof - 1)
    reach = t * np.sqrt((1 - leverage) * np.maximum(left_out, 0))
    total = ((response[kept] - response[kept].mean()) ** 2).sum()
    f = ((design[kept] @ b - response[kept].mean()) ** 2).sum() / (p - 1) / (sse / dof)
    return (
        b[:, None],
        np.column_stack([b - margin, b + margin]),
        residuals[:, None],
        np.column_stack([residuals - reach, residuals + reach]),
        np.array([1 - sse / total, f, fdtrc(p - 1, dof, f), sse / dof]),
    )


def plsregress(x: Value, y: Value, count: Value = None) -> tuple[Value, ...]:
    """Partial least squares, by de Jong's (1993) SIMPLS."""
    a, b = (data - data.mean(axis=0) for data in (matrix(x), matrix(y)))
    n, k = len(a), int(number_or(count, min(len(a) - 1, a.shape[1])))
    weights, products = np.zeros((a.shape[1], k)), a.T @ b
    for component in range(k):
        direction = np.linalg.svd(products, full_matrices=False)[0][:, 0]
        direction *= np.sign((direction @ products)[0]) if b.shape[1] == 1 else 1
        weights[:, component] = direction / np.linalg.norm(a @ direction)
        basis = np.linalg.qr(a.T @ (a @ weights[:, : component + 1]))[0]
        products -= basis @ (basis.T @ products)
    scores = a @ weights
    x_loadings, y_loadings = a.T @ scores, b.T @ scores
    y_scores = b @ y_loadings
    y_scores -= scores @ np.triu(scores.T @ y_scores, 1)
    slopes = weights @ y_loadings.T
    beta = np.vstack([matrix(y).mean(axis=0) - matrix(x).mean(axis=0) @ slopes, slopes])
    totals = np.array([[(a**2).sum()], [(b**2).sum()]])
    explained = np.array([(x_loadings**2).sum(axis=0), (y_loadings**2).sum(axis=0)])
    errors = (totals - np.insert(explained.cumsum(axis=1), 0, 0, axis=1)) / n
    stats = {
        "W": normal(weights),
        "T2": normal(column((n - 1) * (scores**2).sum(axis=1))),
        "Xresiduals": normal(a - scores @ x_loadings.T),
        "Yresiduals": normal(b - scores @ y_loadings.T),
    }
    return x_loadings, y_loadings, scores, y_scores, beta, explained / totals, errors, stats
