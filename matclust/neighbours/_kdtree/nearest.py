"""Kernels that find the cheapest few points of a kd-tree for each query.

A cost starts as a squared distance, summed left to right, so it has the bits of the direct
formula. A box's lower bound is summed in the same order, and so is never above a cost inside it.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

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
from matclust.neighbours._kdtree import screen
from matclust.neighbours._kdtree.nodes import LEAF_SIZE, Nodes

STACK_SIZE = 12 * LANES  # A node's eight children at each level, in a tree of any size.

_TILE = 48  # The queries that go against a leaf while it is in the cache.


class Cost(IntEnum):
    """What a search minimises. In all but the first, a query is one of the tree's own slots."""

    ANY = 0  # The squared distance.
    OTHER = 1  # The same, to any point but the query itself.
    WEIGHTED = 2  # The same, divided by the sum of the two points' tags.
    OTHER_TAG = 3  # The squared distance to a point with another tag.


class Query(NamedTuple):
    """One search."""

    cost: int  # A `Cost`.
    point: np.ndarray
    slot: int  # Its own, unless the cost is ANY.
    tag: float
    costs: np.ndarray  # The cheapest points so far, in order. Others must beat the last.
    slots: np.ndarray


@inlined
def make_query(
    nodes: Nodes, cost: int, Q: np.ndarray, row: int, costs: np.ndarray, slots: np.ndarray
) -> Query:
    """The search from a row of Q, whose results go in `costs` and `slots`."""
    tag = 0.0
    if cost >= Cost.WEIGHTED:
        tag = nodes.leaves[row // LEAF_SIZE, Q.shape[1], row % LEAF_SIZE]
    return Query(cost, Q[row], row, tag, costs, slots)


@inlined
def squares_to_boxes(nodes: Nodes, node: int, x: np.ndarray) -> Vector:
    """The squared distances from x to the boxes of a node's children."""
    at = node * (len(x) + 1) * 2 * LANES
    total = splat(0.0)
    for column in range(np.uint64(len(x))):
        low, high = load(nodes.boxes, at), load(nodes.boxes, at + LANES)
        gap = minimum(maximum(x[column], low), high) - x[column]
        total = total + gap * gap
        at += 2 * LANES
    return total


@inlined
def squares_to_points(
    nodes: Nodes, leaf: int, x: np.ndarray
) -> tuple[Vector, Vector, Vector, Vector]:
    """The squared distances from x to the points of a leaf."""
    leaves = nodes.leaves
    at = leaf * (len(x) + 1) * LEAF_SIZE
    a = b = c = d = splat(0.0)
    for column in range(np.uint64(len(x))):
        e, f = load(leaves, at) - x[column], load(leaves, at + LANES) - x[column]
        a, b = a + e * e, b + f * f
        e, f = load(leaves, at + 2 * LANES) - x[column], load(leaves, at + 3 * LANES) - x[column]
        c, d = c + e * e, d + f * f
        at += LEAF_SIZE
    return a, b, c, d


@inlined
def _lower_bounds(nodes: Nodes, node: int, query: Query) -> Vector:
    """The least that a point in each of a node's boxes can cost."""
    squares = squares_to_boxes(nodes, node, query.point)
    if query.cost < Cost.WEIGHTED:
        return squares
    at = ((node + 1) * nodes.boxes.shape[1] - 1) * 2 * LANES
    low_tag, high_tag = load(nodes.boxes, at), load(nodes.boxes, at + LANES)
    if query.cost == Cost.WEIGHTED:
        return minimum(squares / (query.tag + high_tag), np.inf)
    return where((low_tag == query.tag) & (high_tag == query.tag), np.inf, squares)


@inlined
def _apply_tags(query: Query, squares: Vector, tags: Vector) -> Vector:
    if query.cost == Cost.WEIGHTED:
        return minimum(squares / (query.tag + tags), np.inf)
    return where(tags == query.tag, np.inf, squares)


@inlined
def _without(lane: float, values: Vector) -> Vector:
    return where(lane_numbers() == np.float64(lane), np.inf, values)


@inlined
def _scan_leaf(nodes: Nodes, leaf: int, query: Query) -> float:
    """Enter a leaf's points in the query's results. Returns the cost to beat."""
    leaves, costs, slots = nodes.leaves, query.costs, query.slots
    a, b, c, d = squares_to_points(nodes, leaf, query.point)
    if query.cost >= Cost.WEIGHTED:
        tags = ((leaf + 1) * leaves.shape[1] - 1) * LEAF_SIZE
        a = _apply_tags(query, a, load(leaves, tags))
        b = _apply_tags(query, b, load(leaves, tags + LANES))
        c = _apply_tags(query, c, load(leaves, tags + 2 * LANES))
        d = _apply_tags(query, d, load(leaves, tags + 3 * LANES))
    last = len(costs) - 1
    if not any_lane(minimum(minimum(a, b), minimum(c, d)) < costs[last]):
        return costs[last]
    taken = float(-1 if query.cost == Cost.ANY else query.slot - leaf * LEAF_SIZE)
    while True:
        a, b = _without(taken, a), _without(taken - LANES, b)
        c, d = _without(taken - 2 * LANES, c), _without(taken - 3 * LANES, d)
        ab, cd = minimum(b, a), minimum(d, c)
        cheapest = minimum(cd, ab)
        cost = reduce_min(cheapest)
        if not cost < costs[last]:
            return costs[last]
        quarter = where(cd < ab, where(d < c, 3.0, 2.0), where(b < a, 1.0, 0.0))
        taken = reduce_min(where(cheapest == cost, quarter * LANES + lane_numbers(), np.inf))
        place = last
        while place and cost < costs[place - 1]:
            costs[place], slots[place] = costs[place - 1], slots[place - 1]
            place -= 1
        costs[place], slots[place] = cost, leaf * LEAF_SIZE + int(taken)
        if place == last:
            return cost


@inlined
def search_one(nodes: Nodes, query: Query, stack: np.ndarray, query32: np.ndarray) -> int:
    """Search depth first, nearest box first. Returns how many leaves that took.

    One of the tree's own points starts in its leaf, and climbs. The last two are scratch arrays.
    """
    bound = query.costs[len(query.costs) - 1]
    screened, weighted = len(nodes.leaves32) > 0, query.cost == Cost.WEIGHTED
    if screened:
        screen.prepare_query(nodes, query.point, query32)
    box = -1 if query.cost == Cost.ANY else nodes.first_leaf + query.slot // LEAF_SIZE
    highest_box = box  # The search has been confined to this one. The root's is -1.
    siblings = splat(np.inf)  # The lower bounds of those of `box` that are still to be seen.
    depth = scanned = 0
    while True:
        leaf = box - nodes.first_leaf
        if leaf < 0:
            store(stack, depth * LANES, siblings)
            node, depth = box + 1, depth + 1
            siblings = _lower_bounds(nodes, node, query)
        else:
            node = box // LANES
            skip = False
            if screened and scanned:
                estimates = screen.estimate(nodes, leaf, query32)
                skip = screen.rules_out(nodes, leaf, estimates, query32, weighted, query.tag, bound)
            if not skip:
                bound = _scan_leaf(nodes, leaf, query)
            scanned += 1
        while not any_lane(siblings < bound):
            if depth:
                node, depth = (node - 1) // LANES, depth - 1
                siblings = load(stack, depth * LANES)
            elif highest_box >= 0:
                node = highest_box // LANES
                siblings = _without(highest_box % LANES, _lower_bounds(nodes, node, query))
                highest_box = node - 1
            else:
                return scanned
        lane = first_lane(siblings == reduce_min(siblings))
        siblings = _without(lane, siblings)
        box = node * LANES + lane


class Batch(NamedTuple):
    """Searches from the rows `rows` of Q, each with a row of `costs` and of `slots`."""

    cost: int
    Q: np.ndarray
    rows: np.ndarray
    costs: np.ndarray
    slots: np.ndarray


@inlined
def _query_of(nodes: Nodes, batch: Batch, i: int) -> Query:
    return make_query(nodes, batch.cost, batch.Q, batch.rows[i], batch.costs[i], batch.slots[i])


@allocating_kernel
def search_tree(nodes: Nodes, batch: Batch, start: int, stop: int) -> int:
    """Do some of a batch's searches. Returns how many leaves were scanned in all."""
    stack = np.empty(STACK_SIZE)
    query32 = np.empty(batch.Q.shape[1] + 1, np.float32)
    scanned = 0
    for i in range(start, stop):
        scanned += search_one(nodes, _query_of(nodes, batch, i), stack, query32)
    return scanned


@allocating_kernel
def search_all_leaves(nodes: Nodes, batch: Batch, start: int, stop: int) -> None:
    """As `search_tree`, by brute force, for a tree that has a float32 copy."""
    queries32 = np.zeros((_TILE, batch.Q.shape[1] + 1), np.float32)
    tags = np.empty(_TILE)
    weighted, last = batch.cost == Cost.WEIGHTED, batch.costs.shape[1] - 1
    for tile in range(start, stop, _TILE):
        count = min(_TILE, stop - tile)
        for i in range(count):
            query = _query_of(nodes, batch, tile + i)
            tags[i] = query.tag
            screen.prepare_query(nodes, query.point, queries32[i])
        for leaf in range(len(nodes.leaves)):
            for first in range(0, count, 2):
                a, b, c, d = screen.estimate_two(nodes, leaf, queries32[first:])
                for i in range(first, min(first + 2, count)):
                    row, bound = tile + i, batch.costs[tile + i, last]
                    if not screen.rules_out(
                        nodes, leaf, (a, b), queries32[i], weighted, tags[i], bound
                    ):
                        _scan_leaf(nodes, leaf, _query_of(nodes, batch, row))
                    a, b = c, d
