"""Flat clusters from a tree, numbered as MATLAB numbers them: from 1."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust.hierarchy._tree import Tree


def cut_into(tree: Tree, k: int) -> np.ndarray:
    """Exactly k clusters, by undoing the last k - 1 links."""
    n = tree.leaves
    if k >= n:
        return np.arange(1, n + 1, dtype=np.int64)
    labels = np.zeros(2 * n - 1, np.int64)
    _label_by_row(tree.children, n - k, labels)
    return labels[:n]


@kernel
def _label_by_row(children: np.ndarray, kept: int, labels: np.ndarray) -> None:
    """Number the nodes that the first `kept` links leave, as the later links name them."""
    n, count = len(children) + 1, 0
    for link in range(kept, n - 1):
        for child in children[link]:
            if child < n + kept:
                count += 1
                labels[child] = count
    if not count:
        labels[2 * n - 2] = 1
    for link in range(kept - 1, -1, -1):
        labels[children[link, 0]] = labels[children[link, 1]] = labels[n + link]


def cut_at(tree: Tree, highest: np.ndarray, cutoff: float) -> np.ndarray:
    """The largest clusters in which no link scores above `cutoff`. See `highest_below`."""
    with np.errstate(over="ignore"):
        kept = highest <= cutoff
    labels = np.zeros(2 * tree.leaves - 1, np.int64)
    _label_by_column(tree.children, kept, labels)
    return labels[: tree.leaves]


@kernel
def _label_by_column(children: np.ndarray, kept: np.ndarray, labels: np.ndarray) -> None:
    """Number the nodes that the `kept` links leave: all first children before any second."""
    n, count = len(children) + 1, 0
    for column in range(2):
        for link in range(n - 1):
            child = children[link, column]
            if not kept[link] and (child < n or kept[child - n]):
                count += 1
                labels[child] = count
    if not count:
        labels[2 * n - 2] = 1
    for link in range(n - 2, -1, -1):
        if kept[link]:
            labels[children[link, 0]] = labels[children[link, 1]] = labels[n + link]


def highest_below(tree: Tree, scores: np.ndarray) -> np.ndarray:
    """For each link, the highest of its own score and those under it. NaN is the highest."""
    highest = scores.astype(np.float64)
    _raise_to_highest(tree.children, highest)
    return highest


@kernel
def _raise_to_highest(children: np.ndarray, scores: np.ndarray) -> None:
    n = len(children) + 1
    for link in range(n - 1):
        for child in children[link]:
            if child >= n and (scores[child - n] > scores[link] or np.isnan(scores[child - n])):
                scores[link] = scores[child - n]


def by_first_appearance(labels: np.ndarray) -> np.ndarray:
    """Labels from 1 to k, renumbered in the order in which they first occur.

    >>> by_first_appearance(np.array([3, 3, 1, 2]))
    array([1, 1, 2, 3])
    """
    first = np.full(labels.max(initial=0), len(labels))
    np.minimum.at(first, labels - 1, np.arange(len(labels)))
    return first.argsort().argsort().astype(np.int64)[labels - 1] + 1
