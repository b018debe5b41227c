"""Finds the cheapest few points of a kd-tree for each query.

A cost starts as a squared distance, summed left to right, so it has the bits of the direct
formula. A box's bound is summed in the same order, and so is never above a cost inside it.
"""

from __future__ import annotations

import numpy as np

from matclust.kernels.estimates import WIDE, error_share
from matclust.kernels.jit import allocating_kernel, inlined
from matclust.kernels.kdtree import LEAF, Nodes
from matclust.kernels.simd import (
    LANES,
    Vector,
    add_product,
    all_less,
    any_lane,
    first_lane,
    greater,
    lane_numbers,
    lesser,
    load,
    load_singles,
    lowest,
    splat,
    splat_singles,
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
def _sketch(nodes: Nodes, Q: np.ndarray, query: int, sketches: np.ndarray, row: int) -> None:
    """Write -2x for a query in the tree's frame, and then at most |x|^2, in single precision."""
    p, frame, square = Q.shape[1], nodes.frame, 0.0
    for column in range(p):
        value = (Q[query, column] - frame[column]) * frame[p]
        sketches[row, column], square = -2 * value, square + value * value
    # The constant covers underflow. Far outside the frame, NaN rules nothing out.
    sketches[row, p] = square * (1 - error_share(p)) - 1e-30 if square < 1e30 else np.nan


@inlined
def _ruled_out(
    nodes: Nodes, leaf: int, goal: int, sketches: np.ndarray, row: int, tag: float, bar: float
) -> bool:
    """Whether estimates prove that nothing in a leaf costs less than `bar`."""
    rough, p = nodes.rough, sketches.shape[1] - 1
    at, scale = leaf * (p + 2) * LEAF, nodes.frame[p]
    a, b = load_singles(rough, at + (p + 1) * LEAF), load_singles(rough, at + (p + 1) * LEAF + WIDE)
    for column in range(np.uint64(p)):
        x = splat_singles(sketches[np.uint64(row), column])
        a = add_product(a, x, load_singles(rough, at))
        b = add_product(b, x, load_singles(rough, at + WIDE))
        at += LEAF
    bar = bar * scale * scale * (1 + error_share(p))
    if goal == WEIGHTED:
        a = add_product(a, splat_singles(-bar), load_singles(rough, at))
        b = add_product(b, splat_singles(-bar), load_singles(rough, at + WIDE))
        bar *= tag
    limit = splat_singles(bar - np.float64(sketches[row, p]))
    return all_less(limit, a) & all_less(limit, b)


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
def _without(lane: int, bounds: Vector) -> Vector:
    return where(lane_numbers() == np.float64(lane), np.inf, bounds)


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

    One of the tree's own points starts in its own leaf, and climbs. `trail` and `sketches` are room.
    """
    tag, bar, screened = _tag(nodes, goal, query), costs[row, costs.shape[1] - 1], len(nodes.rough)
    if screened:
        _sketch(nodes, Q, query, sketches, 0)
    # An entry of -1 stands for the root. `bounds` is for the siblings of `entry` still to be seen.
    entry = -1 if goal == ANY else nodes.first_leaf + query // LEAF
    bounds, level, scanned = splat(np.inf), 0, 0
    top = entry
    while True:
        leaf = entry - nodes.first_leaf
        if leaf < 0:
            store(trail, level * LANES, bounds)
            group, level = entry + 1, level + 1
            bounds = _bounds(nodes, group, goal, Q, query, tag)
        else:
            group = entry >> 3
            if not (screened and scanned and _ruled_out(nodes, leaf, goal, sketches, 0, tag, bar)):
                bar = _scan(nodes, leaf, goal, Q, query, tag, costs, ends, row)
            scanned += 1
        while not any_lane(bounds < bar):
            if level:
                group, level = (group - 1) >> 3, level - 1
                bounds = load(trail, level * LANES)
            elif top >= 0:
                group = top >> 3
                bounds = _without(top & 7, _bounds(nodes, group, goal, Q, query, tag))
                top = group - 1
            else:
                return scanned
        lane = first_lane(bounds == lowest(bounds))
        bounds, entry = _without(lane, bounds), group * LANES + lane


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
    """As `search`, by brute force: a tile of queries against every leaf."""
    sketches, screened = np.empty((_TILE, Q.shape[1] + 1), np.float32), len(nodes.rough)
    for tile in range(start, stop, _TILE):
        for leaf in range(len(nodes.leaves)):
            for row in range(tile, min(tile + _TILE, stop)):
                query, bar = queries[row], costs[row, costs.shape[1] - 1]
                tag = _tag(nodes, goal, query)
                if not leaf:
                    _sketch(nodes, Q, query, sketches, row - tile)
                if not (screened and _ruled_out(nodes, leaf, goal, sketches, row - tile, tag, bar)):
                    _scan(nodes, leaf, goal, Q, query, tag, costs, ends, row)
