"""Means, deviations and covariances of a Dask array, in one pass, at any scale or offset."""

from __future__ import annotations

from typing import Any

import dask
import numpy as np

from matclust._runtime.dask_blocks import split, task
from matclust.stats._moments import pooled
from matclust.stats._summaries import moments_skipping_nan


def _of_block(X: np.ndarray) -> np.ndarray:
    counts = len(X) - np.isnan(X).sum(axis=0)
    return np.array([counts, *moments_skipping_nan(X)], np.float64)


def column_moments(X: Any, by_n: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many values each column has that are not NaN, and their mean and deviation."""
    parts = np.array(dask.compute(*(task(_of_block, block.rows) for block in split(X))))
    results = np.full((3, X.shape[1]), np.nan)
    results[0] = parts[:, 0].sum(axis=0) if len(parts) else 0
    for column in np.flatnonzero(results[0]):
        counts, *moments = parts[parts[:, 0, column] > 0, :, column].T
        exponent = np.frexp(np.abs(moments).max())[1]
        means, deviations = np.ldexp(moments, -exponent)[:, :, None]
        mean, squares = pooled(counts, means, deviations**2 * (counts[:, None] - 1))
        deviation = np.sqrt(squares / max(counts.sum() - (not by_n), 1))
        results[1:, column] = np.ldexp([mean.item(), deviation.item()], exponent)
    return results[0], results[1], results[2]


def _products(X: np.ndarray, origin: np.ndarray) -> np.ndarray:
    complete = X[~np.isnan(X).any(axis=1)] - origin
    padded = np.column_stack([complete, np.ones(len(complete))])
    return padded.T @ padded


def covariance(X: Any) -> np.ndarray:
    """The covariance of the complete rows."""
    origin = column_moments(X)[1]
    total: Any = sum(dask.compute(*(task(_products, block.rows, origin) for block in split(X))))
    sums, count = total[-1, :-1], total[-1, -1]
    with np.errstate(all="ignore"):
        return (total[:-1, :-1] - np.outer(sums, sums) / count) / (count - 1)
