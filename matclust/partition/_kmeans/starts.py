"""Starting centres, drawn from MATLAB's random stream."""

from __future__ import annotations

import numpy as np

from matclust.partition._kmeans.rows import AnyRows, Rows
from matclust.sampling import _stream as stream
from matclust.sampling._draws import plus_plus


def plus_rows(rows: AnyRows, k: int) -> np.ndarray:
    """The places of the rows that k-means++ draws."""
    seeds = np.empty((k, rows.shape[1]))

    def weigh(chosen: list[int]) -> float:
        count = len(chosen)
        seeds[count - 1] = rows.take(np.array(chosen[-1:]))
        return rows.add_seed(seeds[:count], k - count)

    return plus_plus(rows.shape[0], k, weigh, rows.locate)


def plus(rows: AnyRows, k: int) -> np.ndarray:
    """Those rows."""
    return rows.take(plus_rows(rows, k))


def sample(rows: AnyRows, k: int) -> np.ndarray:
    """The rows that `randperm(n, k)` names."""
    return rows.take(stream.sample(rows.shape[0], k))


def uniform(rows: Rows, k: int) -> np.ndarray:
    """Points anywhere in the box that holds the rows."""
    low, high = rows.X.min(axis=0).astype(np.float64), rows.X.max(axis=0)
    shares = stream.uniforms(k * len(low)).reshape(-1, k).T
    return rows.metric.prepared(np.ascontiguousarray(low + (high - low) * shares))
