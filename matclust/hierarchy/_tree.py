"""The record of a hierarchy, and walks over it. None of them recurses."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.union_find import find

# Heights within this fraction of each other might change places under another order of operations.
NEAR_TIE = 1e-11


class Tree(NamedTuple):
    """n - 1 links in merge order. Leaves are nodes 0 to n - 1, and link i makes node n + i."""

    children: np.ndarray  # (n - 1, 2), int64
    heights: np.ndarray  # (n - 1,), float64

    @property
    def leaves(self) -> int:
        """The number of observations."""
        return len(self.heights) + 1


class Line(NamedTuple):
    """A tree's leaves in a line, with first children first."""

    size: np.ndarray  # For each node, the leaves under it,
    place: np.ndarray  # and where the first of them stands.
    joins: np.ndarray  # The link between each place and the next.


def line_up(children: np.ndarray) -> Line:
    """The leaves in the order that `children` gives."""
    size, place = np.empty((2, 2 * len(children) + 1), np.int64)
    line = Line(size, place, np.empty(len(children), np.int64))
    _fill_line(np.ascontiguousarray(children), line)
    return line


@kernel
def _fill_line(children: np.ndarray, line: Line) -> None:
    size, place, joins = line
    n = len(children) + 1
    for leaf in range(n):
        size[leaf] = 1
    for link in range(n - 1):
        size[n + link] = size[children[link, 0]] + size[children[link, 1]]
    place[2 * n - 2] = 0
    for link in range(n - 2, -1, -1):
        first, second = children[link, 0], children[link, 1]
        place[first] = place[n + link]
        place[second] = place[first] + size[first]
        joins[place[second] - 1] = link


def from_edges(ends: np.ndarray, heights: np.ndarray) -> Tree:
    """The tree that joins, for each row of `ends` in turn, the clusters of those two leaves."""
    children = np.empty((len(ends), 2), np.int64)
    _join_edges(ends, np.arange(2 * len(ends) + 1, dtype=np.int64), children)
    return Tree(children, heights)


@kernel
def _join_edges(ends: np.ndarray, parent: np.ndarray, children: np.ndarray) -> None:
    for link in range(len(ends)):
        a, b = find(parent, ends[link, 0]), find(parent, ends[link, 1])
        children[link, 0], children[link, 1] = min(a, b), max(a, b)
        parent[a] = parent[b] = len(ends) + 1 + link


def chain_the_rest(tree: Tree, links: int, height: float) -> None:
    """Complete a tree of which only `links` are made, joining what is left from the newest down."""
    n = tree.leaves
    if links < n - 1:
        unmerged = np.ones(n + links, bool)
        unmerged[tree.children[:links]] = False
        newest, *others = np.flatnonzero(unmerged)[::-1]
        tree.children[links:, 0] = others
        tree.children[links:, 1] = np.append(newest, np.arange(n + links, 2 * n - 2))
        tree.heights[links:] = height


def stable_order(values: np.ndarray) -> np.ndarray:
    """A stable argsort. NumPy's default one is faster, and serves if no two values are equal."""
    order = values.argsort()
    return values.argsort(kind="stable") if has_near_tie(values[order], 0.0) else order


def has_near_tie(ordered: np.ndarray, tolerance: float) -> bool:
    """Whether two of some sorted values are within that fraction of each other."""
    return bool((ordered[1:] <= ordered[:-1] * (1 + tolerance)).any())
