"""Single, Ward, centroid and median linkage straight from the rows, in linear memory."""

from __future__ import annotations

import numpy as np

from matclust.core.tree import Tree


def _squares(columns: np.ndarray, point: np.ndarray) -> np.ndarray:
    total = np.zeros(columns.shape[1])
    for column, value in zip(columns, point, strict=True):
        total += (column - value) ** 2
    return total


def spanning_tree(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends and lengths of a minimum spanning tree's edges, shortest first."""
    n, columns = len(X), X.T.copy()
    gap, near, outside = np.full(n, np.inf), np.zeros(n, np.int64), np.ones(n, bool)
    ends, lengths, last = np.empty((n - 1, 2), np.int64), np.empty(n - 1), 0
    for edge in range(n - 1):
        outside[last], gap[last] = False, np.inf
        squares = _squares(columns, X[last])
        nearer = outside & (squares < gap)
        gap[nearer], near[nearer] = squares[nearer], last
        last = int(gap.argmin())
        ends[edge], lengths[edge] = (near[last], last), np.sqrt(gap[last])
    order = np.argsort(lengths, kind="stable")
    return ends[order], lengths[order]


def link_rows(X: np.ndarray, method: str) -> Tree:
    """The hierarchy of the rows of X under Euclidean distance."""
    n = len(X)
    node, children = np.arange(n), np.empty((n - 1, 2), np.int64)
    if method == "single":
        ends, heights = spanning_tree(X)
        for link, pair in enumerate(ends):
            children[link] = low, high = np.sort(node[pair])
            node[(node == low) | (node == high)] = n + link
        return Tree(children, heights)
    columns, size, heights = (X - X[0]).T.copy(), np.ones(n), np.empty(n - 1)
    gap, near, live = np.zeros(n), np.full(n, -1), np.ones(n, bool)

    def search(a: int) -> None:
        cost = _squares(columns, columns[:, a])
        if method == "ward":
            cost *= 2 * size * size[a] / (size + size[a])
        cost[~live] = cost[a] = np.inf
        near[a], gap[a] = cost.argmin(), cost.min()

    for link in range(n - 1):
        while near[a := int(gap.argmin())] < 0:
            search(a)
        b = near[a]
        children[link], heights[link] = np.sort(node[[a, b]]), np.sqrt(gap[a])
        share = 0.5 if method == "median" else size[b] / (size[a] + size[b])
        columns[:, a] += share * (columns[:, b] - columns[:, a])
        size[a] += size[b]
        node[a], live[b], gap[b] = n + link, False, np.inf
        near[(near == a) | (near == b)] = -1
        search(a)
    return Tree(children, heights)
