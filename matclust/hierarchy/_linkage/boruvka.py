"""Euclidean minimum spanning tree by Boruvka's algorithm on a kd-tree, for single linkage.

Each round adds every component's shortest outgoing edge. One search lists each point's few nearest
neighbours, and most rounds are settled from those lists. A point searches again only when its list
lies wholly in its own component, and it might still hold that component's shortest edge. The
largest component never searches: the others will find it.

W. B. March, P. Ram and A. G. Gray, "Fast Euclidean minimum spanning tree: algorithm, analysis, and
applications", KDD (2010).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.progress import Progress
from matclust._runtime.union_find import find
from matclust.hierarchy._tree import stable_order
from matclust.neighbours._kdtree import Cost, KDTree

_LIST_LENGTH = 3  # Longer lists cost more at first than they save later.

# A few points of a large component search first, so that the rest have a low bound to beat.
_STRIDES = (257, 17, 1)


class Forest(NamedTuple):
    """The components so far, numbered from 0, and the edges out of them. Lengths are squared."""

    component: np.ndarray  # By point.
    list_dist: np.ndarray  # By point: its nearest neighbours, in order,
    list_point: np.ndarray
    min_dist: np.ndarray  # and at most its distance to another component.
    neighbour: np.ndarray  # The point at that distance, for the points in `exact`.
    exact: np.ndarray  # A list of the points whose `min_dist` is exact.
    shortest: np.ndarray  # By component: the shortest edge known,
    size: np.ndarray  # and the number of points.


def spanning_tree(tree: KDTree, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The slots that each edge joins, and the squared lengths, shortest first."""
    points, n = tree.points, len(tree.points)
    slots = np.arange(n, dtype=np.int64)
    list_dist = np.full((n, min(_LIST_LENGTH, n - 1)), np.inf)
    list_point = tree.search(
        Cost.OTHER, points, slots, list_dist, lambda done: progress.reach(done / n / 2)
    )
    forest = Forest(
        component=slots.astype(np.int32),
        list_dist=list_dist,
        list_point=list_point,
        min_dist=np.empty(n),
        neighbour=np.empty(n, np.int32),
        exact=slots,
        shortest=np.empty(n),
        size=np.ones(n, np.int32),
    )
    ends, lengths = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    queries, bounds, scratch = np.empty(n, np.int64), np.empty((n, 1)), np.empty((2, n), np.int32)
    components = exact = n
    while components > 1:
        exact = _read_lists(forest, components, exact)
        forest.shortest[forest.size[:components].argmax()] = -1.0
        if components < n:
            tree.set_tags(forest.component)
        for stride in _STRIDES:
            if components * stride < n:
                count = _choose_queries(forest, stride, queries, bounds)
                found = tree.search(Cost.OTHER_TAG, points, queries[:count], bounds[:count])
                exact = _record_results(forest, exact, queries[:count], bounds, found)
        components = _join_components(forest, components, exact, scratch, ends, lengths)
        progress.reach(1 - math.log(components, n) / 2)
    order = stable_order(lengths)
    return ends.take(order, axis=0), lengths.take(order)


@kernel
def _read_lists(forest: Forest, components: int, exact: int) -> int:
    """Move exact points on to their first neighbour outside. Returns how many still have one."""
    component, list_point = forest.component, forest.list_point
    for own in range(components):
        forest.shortest[own] = np.inf
    length, kept = list_point.shape[1], 0
    for number in range(exact):  # Without branches, which could not be predicted.
        point = np.uint64(forest.exact[number])
        inside, all_inside = 0, 1
        for place in range(np.uint64(length)):
            all_inside &= component[np.uint64(list_point[point, place])] == component[point]
            inside += all_inside
        first = np.uint64(min(inside, length - 1))
        distance, home = forest.list_dist[point, first], np.uint64(component[point])
        forest.min_dist[point], forest.neighbour[point] = distance, list_point[point, first]
        forest.shortest[home] = min(forest.shortest[home], distance + all_inside * 1e308)
        forest.exact[kept] = point
        kept += 1 - all_inside
    return kept


@kernel
def _choose_queries(forest: Forest, stride: int, queries: np.ndarray, bounds: np.ndarray) -> int:
    """Of every `stride`-th point, list those that may beat their component's shortest edge."""
    count = np.uint64(0)
    for point in range(np.uint64(0), np.uint64(len(queries)), np.uint64(stride)):
        bound = forest.shortest[np.uint64(forest.component[point])]
        queries[count], bounds[count, 0] = point, bound
        count += np.uint64(forest.min_dist[point] < bound)
    return int(count)


@kernel
def _record_results(
    forest: Forest, exact: int, queries: np.ndarray, distances: np.ndarray, found: np.ndarray
) -> int:
    """Take in the results of searches. Returns the new number of exact points."""
    for row in range(len(queries)):
        point, distance, neighbour = queries[row], distances[row, 0], found[row, 0]
        forest.min_dist[point] = distance
        if neighbour < 0:
            continue
        forest.neighbour[point] = neighbour
        for place in range(forest.list_dist.shape[1]):
            forest.list_dist[point, place], forest.list_point[point, place] = distance, neighbour
        own = forest.component[point]
        forest.shortest[own] = min(forest.shortest[own], distance)
        forest.exact[exact] = point
        exact += 1
    return exact


@kernel
def _join_components(
    forest: Forest,
    components: int,
    exact: int,
    scratch: np.ndarray,
    ends: np.ndarray,
    lengths: np.ndarray,
) -> int:
    """Add each component's shortest edge, unless it closes a cycle. Returns how many are left."""
    component, size = forest.component, forest.size
    best_point, parent = scratch[0], scratch[1]
    for own in range(components):
        best_point[own], parent[own] = -1, own
    for number in range(exact):
        point = np.uint64(forest.exact[number])
        home = np.uint64(component[point])
        is_best = forest.min_dist[point] == forest.shortest[home]
        best_point[home] = max(best_point[home], (np.int64(point) + 1) * is_best - 1)
    edge = len(component) - components
    for own in range(components):
        start = best_point[own]
        if start >= 0:
            end = forest.neighbour[start]
            a, b = find(parent, own), find(parent, component[end])
            if a != b:
                parent[max(a, b)] = min(a, b)
                ends[edge, 0], ends[edge, 1], lengths[edge] = start, end, forest.shortest[own]
                edge += 1
    left, renamed = 0, best_point
    for own in range(components):  # A parent has the lower number, so it is renamed first.
        points = size[own]
        size[own], renamed[own] = 0, left
        renamed[own] = renamed[parent[own]]
        size[renamed[own]] += points
        left += parent[own] == own
    for slot in range(np.uint64(len(component))):
        component[slot] = renamed[np.uint64(component[slot])]
    return left
