"""Finds the cheapest few points of a kd-tree for each query.

A cost starts as a squared distance, summed left to right, so it has the bits of the direct
formula. A box's bound is summed in the same order, and so is never above a cost inside it.
"""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import allocating_kernel, inlined, kernel
from matclust.kernels.kdtree import LEAF, Nodes
from matclust.kernels.simd import (
    LANES,
    Vector,
    any_lane,
    first_lane,
    greater,
    lane_numbers,
    lesser,
    load,
    lowest,
    splat,
    store,
    where,
)

# What a query looks for. In all but the first, it is one of the tree's own points.
ANY = 0
OTHER = 1  # Any point but itself.
WEIGHTED = 2  # The same, with the squared distance divided by the sum of the two tags.
FOREIGN = 3  # A point with another tag.

TRAIL = 12 * LANES  # Room for a group's bounds at each level, in a tree of any size.

_TILE = 32  # The queries that go against a leaf while it is in the cache.


@inlined
def _tag(nodes: Nodes, goal: int, slot: int) -> float:
    if goal < WEIGHTED:
        return 0.0
    return nodes.leaves[slot // LEAF, nodes.leaves.shape[1] - 1, slot % LEAF]


@inlined
def _bounds(nodes: Nodes, group: int, goal: int, Q: np.ndarray, query: int, tag: float) -> Vector:
    """The least that a point in each of a group's boxes can cost."""
    boxes, p = nodes.boxes, Q.shape[1]
    at, total = group * (p + 1) * 2 * LANES, splat(0.0)
    for column in range(np.uint64(p)):
        x = Q[np.uint64(query), column]
        gap = lesser(greater(x, load(boxes, at)), load(boxes, at + LANES)) - x
        total = total + gap * gap
        at += 2 * LANES
    if goal == WEIGHTED:
        return lesser(total / (tag + load(boxes, at + LANES)), np.inf)
    if goal == FOREIGN:
        return where((load(boxes, at) == tag) & (load(boxes, at + LANES) == tag), np.inf, total)
    return total


@inlined
def _priced(goal: int, squares: Vector, tag: float, tags: Vector) -> Vector:
    if goal == WEIGHTED:
        return lesser(squares / (tag + tags), np.inf)
    return where(tags == tag, np.inf, squares)


@inlined
def _scan(
    nodes: Nodes,
    leaf: int,
    goal: int,
    Q: np.ndarray,
    query: int,
    tag: float,
    costs: np.ndarray,
    ends: np.ndarray,
    row: int,
) -> float:
    """Enter a leaf's points in one row of `costs` and `ends`. Returns the row's last cost."""
    leaves, p, last = nodes.leaves, Q.shape[1], costs.shape[1] - 1
    at = leaf * (p + 1) * LEAF
    a = b = c = d = splat(0.0)
    for column in range(np.uint64(p)):
        x = Q[np.uint64(query), column]
        e, f = load(leaves, at) - x, load(leaves, at + LANES) - x
        a, b = a + e * e, b + f * f
        e, f = load(leaves, at + 2 * LANES) - x, load(leaves, at + 3 * LANES) - x
        c, d = c + e * e, d + f * f
        at += LEAF
    if goal >= WEIGHTED:
        a = _priced(goal, a, tag, load(leaves, at))
        b = _priced(goal, b, tag, load(leaves, at + LANES))
        c = _priced(goal, c, tag, load(leaves, at + 2 * LANES))
        d = _priced(goal, d, tag, load(leaves, at + 3 * LANES))
    bar = costs[row, last]
    if not any_lane(lesser(lesser(a, b), lesser(c, d)) < bar):
        return bar
    lanes, taken = lane_numbers(), np.float64(-1 if goal == ANY else query - leaf * LEAF)
    while True:
        a, b = where(lanes == taken, np.inf, a), where(lanes + 8.0 == taken, np.inf, b)
        c, d = where(lanes + 16.0 == taken, np.inf, c), where(lanes + 24.0 == taken, np.inf, d)
        ab, cd = lesser(b, a), lesser(d, c)
        both = lesser(cd, ab)
        cost = lowest(both)
        if not cost < bar:
            return bar
        quarter = where(cd < ab, where(d < c, 24.0, 16.0), where(b < a, 8.0, 0.0))
        taken = lowest(where(both == cost, lanes + quarter, np.inf))
        place = last
        while place and cost < costs[row, place - 1]:
            costs[row, place], ends[row, place] = costs[row, place - 1], ends[row, place - 1]
            place -= 1
        costs[row, place], ends[row, place] = cost, leaf * LEAF + int(taken)
        if place == last:
            return cost
        bar = costs[row, last]


@inlined
def descend(
    nodes: Nodes,
    goal: int,
    Q: np.ndarray,
    query: int,
    costs: np.ndarray,
    ends: np.ndarray,
    row: int,
    trail: np.ndarray,
) -> int:
    """Search for one query, nearest box first. Returns how many leaves that took."""
    tag, bar = _tag(nodes, goal, query), costs[row, costs.shape[1] - 1]
    group = level = scanned = 0
    bounds = _bounds(nodes, 0, goal, Q, query, tag)
    while True:
        if any_lane(bounds < bar):
            lane = first_lane(bounds == lowest(bounds))
            bounds = where(lane_numbers() == np.float64(lane), np.inf, bounds)
            entry = group * LANES + lane
            if entry >= nodes.first_leaf:
                bar = _scan(nodes, entry - nodes.first_leaf, goal, Q, query, tag, costs, ends, row)
                scanned += 1
            else:
                store(trail, level * LANES, bounds)
                group, level = entry + 1, level + 1
                bounds = _bounds(nodes, group, goal, Q, query, tag)
        elif level:
            group, level = (group - 1) >> 3, level - 1
            bounds = load(trail, level * LANES)
        else:
            return scanned


@allocating_kernel
def search(
    nodes: Nodes,
    goal: int,
    Q: np.ndarray,
    queries: np.ndarray,
    costs: np.ndarray,
    ends: np.ndarray,
    start: int,
    stop: int,
) -> int:
    """Keep, in order, each query's points that cost less than its row of `costs` does so far.

    `queries` are rows of Q. Returns how many leaves were scanned in all.
    """
    trail, scanned = np.empty(TRAIL), 0
    for row in range(start, stop):
        scanned += descend(nodes, goal, Q, queries[row], costs, ends, row, trail)
    return scanned


@kernel
def sweep(
    nodes: Nodes,
    goal: int,
    Q: np.ndarray,
    queries: np.ndarray,
    costs: np.ndarray,
    ends: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """As `search`, by brute force: a tile of queries against every leaf."""
    for tile in range(start, stop, _TILE):
        for leaf in range(len(nodes.leaves)):
            for row in range(tile, min(tile + _TILE, stop)):
                query = queries[row]
                _scan(nodes, leaf, goal, Q, query, _tag(nodes, goal, query), costs, ends, row)
