"""The record of a hierarchy."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.hierarchy import _walks as walks
from matclust.hierarchy._linkage import mst_kernels as spanning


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
    links = len(children)
    size, place = np.empty((2, 2 * links + 1), np.int64)
    line = Line(size, place, np.empty(links, np.int64))
    walks.lay_out(children, *line)
    return line


def lowest_leaves(children: np.ndarray) -> np.ndarray:
    """The lowest leaf under each node."""
    lowest = np.empty(2 * len(children) + 1, np.int64)
    walks.lowest_leaves(children, lowest)
    return lowest


def from_edges(ends: np.ndarray, heights: np.ndarray) -> Tree:
    """The tree that joins, for each row of `ends` in turn, the clusters of those two leaves."""
    children, parent = np.empty_like(ends), np.arange(2 * len(ends) + 1, dtype=np.int64)
    spanning.join_edges(ends, parent, children)
    return Tree(children, heights)


def rising(values: np.ndarray) -> np.ndarray:
    """The stable order of `values`. NumPy's other sort is faster, and serves if none are equal."""
    order = values.argsort()
    ranked = values[order]
    return values.argsort(kind="stable") if (ranked[1:] == ranked[:-1]).any() else order


def tied_links(heights: np.ndarray) -> np.ndarray:
    """Which of some rising heights equal another."""
    equal = heights[1:] == heights[:-1]
    return np.append(equal, False) | np.append(False, equal) if len(heights) else equal
