"""Starting centres, drawn from MATLAB's random stream."""

from __future__ import annotations

import numpy as np

from matclust.partition._kmeans.rows import AnyRows, Rows
from matclust.sampling import _stream as stream


def plus(rows: AnyRows, k: int) -> np.ndarray:
    """k-means++. It takes exactly k uniforms."""
    n, p = rows.shape
    seeds = np.empty((k, p))
    for number, u in enumerate(stream.uniforms(k).tolist()):
        total = rows.add_seed(seeds[:number], k - number) if number else 0
        index = rows.locate(u * total) if total else int(u * n)
        seeds[number] = rows.take(np.array([index]))
    return seeds


def sample(rows: AnyRows, k: int) -> np.ndarray:
    """The rows that `randperm(n, k)` names."""
    return rows.take(stream.sample(rows.shape[0], k))


def uniform(rows: Rows, k: int) -> np.ndarray:
    """Points anywhere in the box that holds the rows."""
    low, high = rows.X.min(axis=0).astype(np.float64), rows.X.max(axis=0)
    shares = stream.uniforms(k * len(low)).reshape(-1, k).T
    return rows.metric.prepared(np.ascontiguousarray(low + (high - low) * shares))
