"""Kernels that find all the points of a kd-tree within some distance of each query."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, helper, inlined
from matclust._runtime.simd import LANES, Vector, any_lane, lane, mask_bits
from matclust.neighbours._kdtree.nearest import STACK_SIZE, squares_to_boxes, squares_to_points
from matclust.neighbours._kdtree.nodes import LEAF_SIZE, Nodes


@inlined
def _append_within(
    values: Vector, bound: float, first: int, slots: np.ndarray, squares: np.ndarray, count: int
) -> int:
    if any_lane(values <= bound):
        for i in range(LANES):
            slots[np.uint64(count)] = first + i
            squares[np.uint64(count)] = lane(values, i)
            count += lane(values, i) <= bound
    return count


@helper
def _points_within(
    nodes: Nodes,
    Q: np.ndarray,
    query: int,
    bound: float,
    slots: np.ndarray,
    squares: np.ndarray,
    stack: np.ndarray,
) -> int:
    """List the points whose squared distance from a row of Q is at most the finite `bound`.

    `slots` and `squares` need room for one more than the tree's points, and `stack` for
    STACK_SIZE integers. Returns how many points there are.
    """
    x = Q[query]
    stack[0], depth, count = -1, 1, 0
    while depth:
        depth -= 1
        box = stack[depth]
        leaf = box - nodes.first_leaf
        if leaf < 0:
            near = mask_bits(squares_to_boxes(nodes, box + 1, x) <= bound)
            for child in range(LANES):
                stack[depth] = (box + 1) * LANES + child
                depth += near >> child & 1
        else:
            a, b, c, d = squares_to_points(nodes, leaf, x)
            for first in range(leaf * LEAF_SIZE, (leaf + 1) * LEAF_SIZE, LANES):
                count = _append_within(a, bound, first, slots, squares, count)
                a, b, c = b, c, d
    return count


class Balls(NamedTuple):
    """Radius searches. Search i is around row `queries[i]` of Q."""

    Q: np.ndarray
    queries: np.ndarray
    radii: np.ndarray
    float32: bool  # Whether distances are rounded to float32 before they are compared.
    counts: np.ndarray  # How many points each search found.
    offsets: np.ndarray  # Search i may write `room[i]` results from `offsets[i]`.
    room: np.ndarray
    rows: np.ndarray
    distances: np.ndarray


@inlined
def _insert_in_order(
    distances: np.ndarray, rows: np.ndarray, count: int, distance: float, row: int
) -> None:
    """Add to a list that is sorted by distance and then row. A full list drops its last."""
    place = min(count, len(rows))
    while place and (distance, row) < (distances[place - 1], rows[place - 1]):
        if place < len(rows):
            distances[place], rows[place] = distances[place - 1], rows[place - 1]
        place -= 1
    if place < len(rows):
        distances[place], rows[place] = distance, row


@allocating_kernel
def search_balls(
    nodes: Nodes, row_of: np.ndarray, balls: Balls, nearest_first: bool, start: int, stop: int
) -> None:
    """Count the points of some balls, and list as many as there is room for."""
    slots, squares = np.empty(len(row_of) + 1, np.int64), np.empty(len(row_of) + 1)
    stack = np.empty(STACK_SIZE, np.int64)
    for i in range(start, stop):
        radius = balls.radii[i]
        # A square a little above radius^2 may still have a root that rounds to the radius.
        bound = min((radius * (1 + 2.0**-22)) ** 2, 1e308)
        found = _points_within(nodes, balls.Q, balls.queries[i], bound, slots, squares, stack)
        begin, end = balls.offsets[i], balls.offsets[i] + balls.room[i]
        distances, rows = balls.distances[begin:end], balls.rows[begin:end]
        count = 0
        for j in range(found):
            distance = np.sqrt(squares[j])
            if balls.float32:
                distance = np.float64(np.float32(distance))
            if distance > radius:
                continue
            if nearest_first:
                _insert_in_order(distances, rows, count, distance, row_of[slots[j]])
            elif count < len(rows):
                distances[count], rows[count] = distance, row_of[slots[j]]
            count += 1
        balls.counts[i] = count
