"""Finds the cheapest few points of a kd-tree for each query.

A cost starts as a squared distance, summed left to right, so it has the bits of the direct
formula. A box's bound is summed in the same order, and so is never above a cost inside it.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.simd import (
    LANES,
    Vector,
    any_lane,
    first_lane,
    lane_numbers,
    load,
    maximum,
    minimum,
    reduce_min,
    splat,
    store,
    where,
)
from matclust.distance._estimates import WIDE
from matclust.distance._pairwise_kernels import BAND
from matclust.neighbours._kdtree_kernels import LEAF, Nodes
from matclust.neighbours._sketches import band_estimates, estimates, rule_out, sketch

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
def box_bounds(
    nodes: Nodes, group: int, goal: int, Q: np.ndarray, query: int, tag: float
) -> Vector:
    """The least that a point in each of a group's boxes can cost."""
    boxes, p = nodes.boxes, Q.shape[1]
    at, total = group * (p + 1) * 2 * LANES, splat(0.0)
    for column in range(np.uint64(p)):
        x = Q[np.uint64(query), column]
        gap = minimum(maximum(x, load(boxes, at)), load(boxes, at + LANES)) - x
        total = total + gap * gap
        at += 2 * LANES
    if goal == WEIGHTED:
        return minimum(total / (tag + load(boxes, at + LANES)), np.inf)
    if goal == FOREIGN:
        return where((load(boxes, at) == tag) & (load(boxes, at + LANES) == tag), np.inf, total)
    return total


@inlined
def leaf_squares(
    nodes: Nodes, leaf: int, Q: np.ndarray, query: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """The squared distances from a query to the points of a leaf."""
    leaves, p = nodes.leaves, Q.shape[1]
    at = leaf * (p + 1) * LEAF
    a = b = c = d = splat(0.0)
    for column in range(np.uint64(p)):
        x = Q[np.uint64(query), column]
        e, f = load(leaves, at) - x, load(leaves, at + LANES) - x
        a, b = a + e * e, b + f * f
        e, f = load(leaves, at + 2 * LANES) - x, load(leaves, at + 3 * LANES) - x
        c, d = c + e * e, d + f * f
        at += LEAF
    return a, b, c, d


@inlined
def _priced(goal: int, squares: Vector, tag: float, tags: Vector) -> Vector:
    if goal == WEIGHTED:
        return minimum(squares / (tag + tags), np.inf)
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
    leaves, last = nodes.leaves, costs.shape[1] - 1
    a, b, c, d = leaf_squares(nodes, leaf, Q, query)
    at = ((leaf + 1) * leaves.shape[1] - 1) * LEAF
    if goal >= WEIGHTED:
        a = _priced(goal, a, tag, load(leaves, at))
        b = _priced(goal, b, tag, load(leaves, at + LANES))
        c = _priced(goal, c, tag, load(leaves, at + 2 * LANES))
        d = _priced(goal, d, tag, load(leaves, at + 3 * LANES))
    bar = costs[row, last]
    if not any_lane(minimum(minimum(a, b), minimum(c, d)) < bar):
        return bar
    lanes, taken = lane_numbers(), float(-1 if goal == ANY else query - leaf * LEAF)
    while True:
        a, b = where(lanes == taken, np.inf, a), where(lanes + 8.0 == taken, np.inf, b)
        c, d = where(lanes + 16.0 == taken, np.inf, c), where(lanes + 24.0 == taken, np.inf, d)
        ab, cd = minimum(b, a), minimum(d, c)
        both = minimum(cd, ab)
        cost = reduce_min(both)
        if not cost < bar:
            return bar
        quarter = where(cd < ab, where(d < c, 24.0, 16.0), where(b < a, 8.0, 0.0))
        taken = reduce_min(where(both == cost, lanes + quarter, np.inf))
        place = last
        while place and cost < costs[row, place - 1]:
            costs[row, place], ends[row, place] = costs[row, place - 1], ends[row, place - 1]
            place -= 1
        costs[row, place], ends[row, place] = cost, leaf * LEAF + int(taken)
        if place == last:
            return cost
        bar = costs[row, last]


@inlined
def without(lane: int, values: Vector) -> Vector:
    """`values` with Inf in one lane."""
    return where(lane_numbers() == np.float64(lane), np.inf, values)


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
    sketches: np.ndarray,
) -> int:
    """Search for one query, nearest box first. Returns how many leaves that took.

    One of the tree's points starts in its own leaf, and climbs. `trail` and `sketches` are room.
    """
    tag, bar, screened = _tag(nodes, goal, query), costs[row, costs.shape[1] - 1], len(nodes.rough)
    if screened:
        sketch(nodes, Q, query, sketches, 0)
    # An entry of -1 stands for the root. `bounds` is for the siblings of `entry` still to be seen.
    entry = -1 if goal == ANY else nodes.first_leaf + query // LEAF
    bounds, level, scanned = splat(np.inf), 0, 0
    top = entry
    while True:
        leaf = entry - nodes.first_leaf
        if leaf < 0:
            store(trail, level * LANES, bounds)
            group, level = entry + 1, level + 1
            bounds = box_bounds(nodes, group, goal, Q, query, tag)
        else:
            group = entry >> 3
            in_vain = False
            if screened and scanned:
                a, b = estimates(nodes, leaf, sketches)
                in_vain = rule_out(nodes, leaf, a, b, sketches, 0, goal == WEIGHTED, tag, bar)
            if not in_vain:
                bar = _scan(nodes, leaf, goal, Q, query, tag, costs, ends, row)
            scanned += 1
        while not any_lane(bounds < bar):
            if level:
                group, level = (group - 1) >> 3, level - 1
                bounds = load(trail, level * LANES)
            elif top >= 0:
                group = top >> 3
                bounds = without(top & 7, box_bounds(nodes, group, goal, Q, query, tag))
                top = group - 1
            else:
                return scanned
        lane = first_lane(bounds == reduce_min(bounds))
        bounds, entry = without(lane, bounds), group * LANES + lane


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
    trail, sketches, scanned = np.empty(TRAIL), np.empty((1, Q.shape[1] + 1), np.float32), 0
    for row in range(start, stop):
        scanned += descend(nodes, goal, Q, queries[row], costs, ends, row, trail, sketches)
    return scanned


@allocating_kernel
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
    """As `search`, by brute force, for a tree that has a copy in single precision."""
    sketches = np.zeros((_TILE, Q.shape[1] + 1), np.float32)
    for tile in range(start, stop, _TILE):
        count = min(_TILE, stop - tile)
        for row in range(count):
            sketch(nodes, Q, queries[tile + row], sketches, row)
        for leaf in range(len(nodes.leaves)):
            for band in range(0, count, BAND):
                a, b, c, d = band_estimates(nodes, leaf, 0, sketches, band)
                e, f, g, h = band_estimates(nodes, leaf, WIDE, sketches, band)
                for row in range(band, min(band + BAND, count)):
                    query, bar = queries[tile + row], costs[tile + row, costs.shape[1] - 1]
                    tag = _tag(nodes, goal, query)
                    if not rule_out(nodes, leaf, a, e, sketches, row, goal == WEIGHTED, tag, bar):
                        _scan(nodes, leaf, goal, Q, query, tag, costs, ends, tile + row)
                    a, b, c, e, f, g = b, c, d, f, g, h
