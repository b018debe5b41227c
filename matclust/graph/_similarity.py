"""Similarity graphs: which rows are joined, and how strongly."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.resources import require_memory
from matclust.distance._arguments import Handle
from matclust.distance._pairwise import Metric
from matclust.neighbours._search import nearest_others, within


class Edges(NamedTuple):
    """Each edge of an undirected graph once, with a length or a weight."""

    tails: np.ndarray
    heads: np.ndarray
    values: np.ndarray

    def where(self, keep: np.ndarray) -> Edges:
        return Edges(self.tails[keep], self.heads[keep], self.values[keep])


def knn_edges(metric: Metric | Handle, X: np.ndarray, k: int, mutual: bool) -> Edges:
    """Join rows if either is among the other's k nearest or, with `mutual`, if both are."""
    n = len(X)
    require_memory(100 * n * k, f"A graph with {k:,} neighbours a row", "Lower NumNeighbors.")
    D, I = nearest_others(metric, X, k)
    edges = Edges(np.repeat(np.arange(n), k), I.ravel(), D.ravel().astype(np.float64))
    keys = np.minimum(edges.tails, edges.heads) * n + np.maximum(edges.tails, edges.heads)
    order = keys.argsort()
    repeated = np.diff(keys[order], prepend=-1) == 0
    return edges.where(order[repeated if mutual else ~repeated])


def radius_edges(metric: Metric | Handle, X: np.ndarray, radius: float) -> Edges:
    """Join rows that are within `radius`."""
    offsets, rows, distances = within(metric, X, X, radius)
    require_memory(48 * len(rows), f"A graph of {len(rows) // 2:,} edges", "Use a smaller Radius.")
    tails = np.repeat(np.arange(len(X)), np.diff(offsets))
    return Edges(tails, rows, distances.astype(np.float64, copy=False)).where(tails < rows)


def gaussian_weights(lengths: Edges, scale: float | None) -> Edges:
    """exp(-(d / scale)^2), without the edges that get no weight. None is the median length."""
    if scale is None:
        positive = lengths.values[lengths.values > 0]
        scale = float(np.median(positive)) if len(positive) else 1.0
    with np.errstate(over="ignore", invalid="ignore"):
        weights = np.exp(-np.square(lengths.values / scale))
    return lengths._replace(values=weights).where(weights > 0)


def matrix_edges(S: np.ndarray) -> Edges:
    """The entries above the diagonal of a matrix of similarities."""
    require_memory(48 * int(np.count_nonzero(S)), "The graph of S", "Set weak similarities to 0.")
    tails, heads = np.divmod(np.flatnonzero(np.triu(S > 0, 1)), len(S))
    return Edges(tails, heads, S[tails, heads].astype(np.float64, copy=False))
