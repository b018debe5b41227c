"""The k nearest rows under any Minkowski distance, by a kd-tree and a heap for each query.

Distances are summed as `pdist2` sums them, so they have its bits. The kd-tree's own search is
quicker where it applies: to Euclidean distance, with a small k.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, helper, inlined
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import (
    LANES,
    any_lane,
    first_lane,
    load,
    maximum,
    minimum,
    reduce_min,
    splat,
    store,
    where,
)
from matclust.distance._pairwise import Metric
from matclust.distance._terms import Finish, Term, add_term, finish_sums
from matclust.neighbours._duplicates import first_k_copies
from matclust.neighbours._kdtree import KDTree
from matclust.neighbours._kdtree.nearest import STACK_SIZE
from matclust.neighbours._kdtree.nodes import LEAF_SIZE, Nodes
from matclust.neighbours._kdtree.tree import median_split_order

_SLACK = 1 + 2.0**-22  # A distance this far above another may still round to the same float32.
_FEWEST_TO_SORT = 20_000  # For so many rows, queries go in an order that keeps leaves in the cache.


class Search(NamedTuple):
    """A tree, and a `Metric` in the form that a kernel takes."""

    nodes: Nodes
    row_of: np.ndarray
    term: Term
    finish: Finish
    power: float
    weights: np.ndarray
    float32: bool  # Whether distances are rounded before they are ranked.


@helper
def _measure(search: Search, box: int, x: np.ndarray, out: np.ndarray) -> None:
    """The distances from x to a leaf's points, or else to the boxes of a node's children."""
    nodes, p = search.nodes, len(x)
    leaf = box - nodes.first_leaf
    for first in range(0, LANES if leaf < 0 else LEAF_SIZE, LANES):
        sums = splat(0.0)
        for column in range(p):
            if leaf < 0:
                at = ((box + 1) * (p + 1) + column) * 2 * LANES
                y = minimum(
                    maximum(x[column], load(nodes.boxes, at)), load(nodes.boxes, at + LANES)
                )
            else:
                y = load(nodes.leaves, (leaf * (p + 1) + column) * LEAF_SIZE + first)
            sums = add_term(search.term, sums, x[column], y, search.weights[column], search.power)
        distances = finish_sums(search.finish, sums, p, search.power)
        # Empty slots and boxes are infinite, which a weight of 0 would hide.
        store(out, first, where((y < np.inf) & (y > -np.inf), distances, np.inf))


@inlined
def _precedes(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    return (distance < other_distance) | ((distance == other_distance) & (row < other_row))


@inlined
def _replace_top(D: np.ndarray, I: np.ndarray, size: int, distance: float, row: int) -> None:
    """Drop the top of a max-heap of (distance, row), and put in another."""
    at, child = 0, 1
    while child < size:
        right = min(child + 1, size - 1)
        child += _precedes(D[child], I[child], D[right], I[right])
        if _precedes(D[child], I[child], distance, row):
            break
        D[at], I[at] = D[child], I[child]
        at, child = child, 2 * child + 1
    D[at], I[at] = distance, row


@inlined
def _offer_points(
    search: Search, leaf: int, near: np.ndarray, D: np.ndarray, I: np.ndarray
) -> None:
    for first in range(0, LEAF_SIZE, LANES):
        if any_lane(load(near, first) <= D[0] * _SLACK):
            for at in range(first, min(first + LANES, len(search.row_of) - leaf * LEAF_SIZE)):
                distance = np.float64(np.float32(near[at])) if search.float32 else near[at]
                row = search.row_of[leaf * LEAF_SIZE + at]
                if _precedes(distance, row, D[0], I[0]):
                    _replace_top(D, I, len(D), distance, row)


@inlined
def _push_children(
    box: int, near: np.ndarray, reach: float, boxes: np.ndarray, bounds: np.ndarray, depth: int
) -> int:
    """Stack the children within `reach`, with the nearest on top. Returns the new depth."""
    nearest = first_lane(load(near, 0) == reduce_min(load(near, 0)))
    for turn in range(LANES - 1, -1, -1):
        child = nearest ^ turn
        boxes[depth], bounds[depth] = (box + 1) * LANES + child, near[child]
        depth += near[child] <= reach
    return depth


@allocating_kernel
def _search(
    search: Search,
    Y: np.ndarray,
    order: np.ndarray,
    D: np.ndarray,
    I: np.ndarray,
    start: int,
    stop: int,
) -> None:
    boxes, bounds, near = np.empty(STACK_SIZE, np.int64), np.empty(STACK_SIZE), np.empty(LEAF_SIZE)
    for query in order[start:stop]:
        distances, rows = D[query], I[query]
        boxes[0], bounds[0], depth = -1, 0.0, 1
        while depth:
            depth -= 1
            box, reach = boxes[depth], min(distances[0] * _SLACK, 1e308)
            if bounds[depth] > reach:
                continue
            _measure(search, box, Y[query], near)
            if box >= search.nodes.first_leaf:
                _offer_points(search, box - search.nodes.first_leaf, near, distances, rows)
            else:
                depth = _push_children(box, near, reach, boxes, bounds, depth)
        for last in range(len(rows) - 1, 0, -1):  # Heapsort.
            distance, row = distances[last], rows[last]
            distances[last], rows[last] = distances[0], rows[0]
            _replace_top(distances, rows, last, distance, row)


def minkowski_nearest(
    metric: Metric, X: np.ndarray, Y: np.ndarray, k: int, dtype: np.dtype
) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`, for tables that `tree_suits`."""
    X, Y = np.ascontiguousarray(X, np.float64), np.ascontiguousarray(Y, np.float64)
    n, p = X.shape
    kept = first_k_copies(X, k)
    tree = KDTree(X.take(kept, axis=0))
    weights = np.ones(p) if metric.weights is None else metric.weights
    rounded = dtype == np.float32
    search = Search(
        tree.nodes, kept[tree.order], metric.term, metric.finish, metric.power, weights, rounded
    )
    order = median_split_order(Y) if n >= _FEWEST_TO_SORT else np.arange(len(Y))
    D, I = np.full((len(Y), k), np.inf), np.full((len(Y), k), n)
    steps = len(Y) * (min(n, LEAF_SIZE << p) * p / LANES + 100 * k)
    parallel_for(_search, len(Y), steps, search, Y, order, D, I, label="neighbours")
    return D.astype(dtype, copy=False), I
