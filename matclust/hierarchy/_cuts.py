"""Flat clusters from a tree, numbered as MATLAB numbers them: from 1."""

from __future__ import annotations

import numpy as np

from matclust.hierarchy import _link_statistics as link_statistics
from matclust.hierarchy import _walks as walks
from matclust.hierarchy._tree import Tree

_NO_MARKS = np.empty(0, bool)


def _labels(tree: Tree, undone: np.ndarray, first: int, by_column: bool) -> np.ndarray:
    n = tree.leaves
    labels = np.empty(2 * n - 1, np.int64)
    walks.number_clusters(tree.children, undone, first, by_column, labels)
    return labels[:n]


def cut_into(tree: Tree, k: int) -> np.ndarray:
    """Exactly k clusters, by undoing the last k - 1 links."""
    if k >= tree.leaves:
        return np.arange(1, tree.leaves + 1, dtype=np.int64)
    return _labels(tree, _NO_MARKS, tree.leaves - k, False)


def cut_at(tree: Tree, highest: np.ndarray, cutoff: float) -> np.ndarray:
    """The largest clusters in which no link scores above `cutoff`. See `highest_below`."""
    with np.errstate(over="ignore"):
        return _labels(tree, ~(highest <= cutoff), 0, True)


def highest_below(tree: Tree, scores: np.ndarray) -> np.ndarray:
    """For each link, the highest of its own score and those under it."""
    highest = scores.copy()
    walks.raise_to_highest(tree.children, highest)
    return highest


def inconsistency(tree: Tree, depth: int) -> np.ndarray:
    """Each link's mean, deviation, count and coefficient, over `depth` levels from it down."""
    links = len(tree.heights)
    table = np.empty((links, 4))
    passes = max(depth - 1, 0)
    scale, levels = link_statistics.begin(*tree, table)
    deepen = link_statistics.deepen
    if depth >= levels:
        deepen(*tree, scale, table, True)
    else:
        for _ in range(passes):
            deepen(*tree, scale, table, False)
    link_statistics.finish(tree.heights, scale, table)
    return table


def by_first_appearance(labels: np.ndarray) -> np.ndarray:
    """Labels from 1 to k, renumbered in the order in which they first occur.

    >>> by_first_appearance(np.array([3, 3, 1, 2]))
    array([1, 1, 2, 3])
    """
    first = np.full(labels.max(initial=0), len(labels))
    np.minimum.at(first, labels - 1, np.arange(len(labels)))
    return first.argsort().argsort().astype(np.int64)[labels - 1] + 1
