"""Single linkage from a distance matrix, by its minimum spanning tree.

The tree's edges, shortest first, are the merges (Gower and Ross, 1969). Boruvka's algorithm finds
them in a few rounds, each of which adds every component's shortest outgoing edge. Unlike Prim's, it
reads the matrix in order, and on every core.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_tasks, triangle_stripes
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import (
    LANES,
    any_lane,
    argmin_lanes,
    load,
    load_before,
    minimum,
    prefetch,
    splat,
    store,
    where,
)
from matclust._runtime.union_find import find
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._tree import Tree, from_edges

_PREFETCH_AHEAD = 512


class Forest(NamedTuple):
    """The components so far, and their leaves' shortest edges out."""

    component: np.ndarray  # By leaf, as a float, with LANES spare entries.
    parent: np.ndarray  # The same components as a union-find.
    min_dist: np.ndarray  # By stripe of the matrix and by leaf: the shortest edge seen there,
    neighbour: np.ndarray  # and its other end.


def link(y: np.ndarray, n: int) -> Tree | None:
    """The tree; or None if two merges tie, or a distance is NaN, negative or needed and Inf."""
    stripes = triangle_stripes(n)
    forest = Forest(
        component=np.arange(float(n + LANES)),
        parent=np.arange(n, dtype=np.int64),
        min_dist=np.full((len(stripes), n + LANES), np.inf),
        neighbour=np.zeros((len(stripes), n + LANES)),
    )
    ends, lengths = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    best_leaf, has_nan = np.empty(n, np.int64), np.zeros(len(stripes), bool)

    def scan(stripe: int) -> None:
        has_nan[stripe] = _find_shortest_edges(y, forest, stripe, *stripes[stripe])

    edges = 0
    while edges < n - 1:
        parallel_tasks(scan, len(stripes), "linkage", thread_count())
        before = edges
        edges = _join_components(forest, best_leaf, ends, lengths, edges)
        if edges == before or has_nan.any():
            return None
    order = lengths.argsort()
    heights = lengths[order]
    if heights[0] < 0 or (heights[1:] == heights[:-1]).any():
        return None
    return from_edges(ends.take(order, axis=0), heights)


@kernel
def _find_shortest_edges(y: np.ndarray, forest: Forest, stripe: int, start: int, stop: int) -> bool:
    """Offer each distance in some rows of y to both its leaves. Returns whether any is NaN."""
    component, n = forest.component, len(forest.parent)
    min_dist, neighbour = forest.min_dist[stripe], forest.neighbour[stripe]
    nans = splat(0.0)
    for leaf in range(start, stop):
        offset, own = condensed_offset(leaf, n), component[leaf]
        least, starts = splat(np.inf), splat(0.0)
        for at in range(leaf + 1, n, LANES):
            values, known = load_before(y, offset, at, n, np.inf), load(min_dist, at)
            prefetch(y, offset + at + _PREFETCH_AHEAD)
            nans = where(values != values, 1.0, nans)
            values = where(load(component, at) != own, values, np.inf)
            store(neighbour, at, where(values < known, np.float64(leaf), load(neighbour, at)))
            store(min_dist, at, minimum(values, known))
            starts = where(values < least, at, starts)
            least = minimum(values, least)
        distance, other = argmin_lanes(least, starts)
        if distance < min_dist[leaf]:
            min_dist[leaf], neighbour[leaf] = distance, other
    return any_lane(nans > 0.0)


@kernel
def _join_components(
    forest: Forest, best_leaf: np.ndarray, ends: np.ndarray, lengths: np.ndarray, edges: int
) -> int:
    """Add each component's shortest edge, unless it closes a cycle. Returns the edges so far."""
    parent, n = forest.parent, len(forest.parent)
    min_dist, neighbour = forest.min_dist[0], forest.neighbour[0]
    for leaf in range(n):
        best_leaf[leaf] = leaf
        for stripe in range(1, len(forest.min_dist)):
            if forest.min_dist[stripe, leaf] < min_dist[leaf]:
                min_dist[leaf] = forest.min_dist[stripe, leaf]
                neighbour[leaf] = forest.neighbour[stripe, leaf]
        root = int(forest.component[leaf])  # The lowest leaf, so it has been seen.
        if min_dist[leaf] < min_dist[best_leaf[root]]:
            best_leaf[root] = leaf
    for root in range(n):
        leaf = best_leaf[root]
        if forest.component[root] == root and min_dist[leaf] < np.inf:
            a, b = find(parent, leaf), find(parent, int(neighbour[leaf]))
            if a != b:
                parent[max(a, b)] = min(a, b)
                ends[edges, 0], ends[edges, 1] = leaf, neighbour[leaf]
                lengths[edges] = min_dist[leaf]
                edges += 1
    for leaf in range(n):
        forest.component[leaf] = find(parent, leaf)
        for stripe in range(len(forest.min_dist)):
            forest.min_dist[stripe, leaf] = np.inf
    return edges
