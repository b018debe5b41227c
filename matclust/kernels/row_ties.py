"""What single linkage needs to follow the tie rule from rows."""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import allocating_kernel, kernel
from matclust.kernels.kdtree import LEAF, Nodes
from matclust.kernels.nearest import ANY, TRAIL, box_bounds, leaf_squares, without
from matclust.kernels.simd import LANES, any_lane, first_lane, load, root, where
from matclust.kernels.sketches import estimates, rule_out, sketch
from matclust.kernels.tie_rule import last_marked, take_places


@kernel
def order_copies(first: np.ndarray, room: np.ndarray, marks: np.ndarray, ends: np.ndarray) -> None:
    """Write, in the tie rule's order, a row of either cluster for each merge of equal rows.

    The first group to show two rows, from the end of the list, merges them, and then takes in its
    other rows from the last on. `first` is the first row that equals each; `marks` starts as 0.
    """
    n, link = len(first), 0
    at, position, following, seen = room[0], room[1], room[2], room[3]
    for row in range(n):
        at[row], position[row], following[row], seen[row] = row, row, -1, -1
        if first[row] != row:
            following[row], following[first[row]] = following[first[row]], row
    for top in range(n - 1, -1, -1):
        while top >= link and at[top] < n and seen[first[at[top]]] >= 0:
            row, edge, count = first[at[top]], top, 0
            a = last_row = seen[row]
            while row >= 0:
                if row != last_row:
                    marks[position[row]], count = 1.0, count + 1
                row = following[row]
            for _ in range(count):
                edge = last_marked(marks, link, edge)
                ends[link, 0], ends[link, 1] = last_row, at[edge]
                take_places(at, position, link, a, at[edge], n + link)
                marks[edge], marks[link] = marks[link], 0.0
                a, link = n + link, link + 1
        if top >= link and at[top] < n:
            seen[first[at[top]]] = at[top]


@allocating_kernel
def pairs_at(
    nodes: Nodes, points: np.ndarray, asks: np.ndarray, heights: np.ndarray, pairs: np.ndarray
) -> int:
    """For each slot and range of tags in `asks`: the points with other tags, just `heights` away.

    Writes the number of the ask and the point's slot, while there is room. Returns the full count.
    """
    p, count = points.shape[1], 0
    waiting, sketches = np.empty(TRAIL, np.int64), np.empty((1, p + 1), np.float32)
    for ask in range(len(asks)):
        slot, first, stop = asks[ask, 0], np.float64(asks[ask, 1]), np.float64(asks[ask, 2])
        height, waiting[0], depth = heights[ask], -1, 1
        reach = height * height * (1 + 1e-15)
        sketch(nodes, points, slot, sketches, 0)
        while depth:
            depth -= 1
            group, leaf = waiting[depth] + 1, waiting[depth] - nodes.first_leaf
            if leaf < 0:
                at = ((group + 1) * (p + 1) - 1) * 2 * LANES
                able = (load(nodes.boxes, at) < first) | (load(nodes.boxes, at + LANES) >= stop)
                bounds = where(able, box_bounds(nodes, group, ANY, points, slot, 0.0), np.inf)
                while any_lane(bounds <= reach):
                    lane = first_lane(bounds <= reach)
                    bounds = without(lane, bounds)
                    waiting[depth], depth = group * LANES + lane, depth + 1
                continue
            if len(nodes.rough):
                low, high = estimates(nodes, leaf, sketches)
                if rule_out(nodes, leaf, low, high, sketches, 0, False, 0.0, reach):
                    continue
            a, b, c, d = leaf_squares(nodes, leaf, points, slot)
            for left in range(0, LEAF, LANES):
                if any_lane(a <= reach):
                    tags = load(nodes.leaves, (leaf * (p + 1) + p) * LEAF + left)
                    a = where((tags < first) | (tags >= stop), root(a), np.inf)
                    while any_lane(a == height):
                        lane = first_lane(a == height)
                        a = without(lane, a)
                        if count < len(pairs):
                            pairs[count, 0], pairs[count, 1] = ask, leaf * LEAF + left + lane
                        count += 1
                a, b, c = b, c, d
    return count
