"""Finds in a kd-tree the pairs that tie with a link of a single-linkage tree."""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import allocating_kernel
from matclust.kernels.kdtree import LEAF, Nodes
from matclust.kernels.nearest import ANY, TRAIL, box_bounds, leaf_squares
from matclust.kernels.simd import LANES, any_lane, first_lane, lane_numbers, load, root, where


@allocating_kernel
def pairs_at(
    nodes: Nodes, points: np.ndarray, asks: np.ndarray, heights: np.ndarray, pairs: np.ndarray
) -> int:
    """For each slot, first tag and stop in `asks`: the points with such a tag, just `heights` away.

    Writes the number of the ask and the point's slot, while there is room. Returns the full count.
    """
    p, count, waiting = points.shape[1], 0, np.empty(TRAIL, np.int64)
    for ask in range(len(asks)):
        slot, first, stop = asks[ask, 0], np.float64(asks[ask, 1]), np.float64(asks[ask, 2])
        height, waiting[0], depth = heights[ask], -1, 1
        reach = height * height * (1 + 1e-15)
        while depth:
            depth -= 1
            group, leaf = waiting[depth] + 1, waiting[depth] - nodes.first_leaf
            if leaf < 0:
                at = ((group + 1) * (p + 1) - 1) * 2 * LANES
                able = (load(nodes.boxes, at) < stop) & (load(nodes.boxes, at + LANES) >= first)
                bounds = where(able, box_bounds(nodes, group, ANY, points, slot, 0.0), np.inf)
                while any_lane(bounds <= reach):
                    lane = first_lane(bounds <= reach)
                    bounds = where(lane_numbers() == np.float64(lane), np.inf, bounds)
                    waiting[depth], depth = group * LANES + lane, depth + 1
                continue
            a, b, c, d = leaf_squares(nodes, leaf, points, slot)
            for left in range(0, LEAF, LANES):
                if any_lane(a <= reach):
                    tags = load(nodes.leaves, (leaf * (p + 1) + p) * LEAF + left)
                    a = where((tags >= first) & (tags < stop), root(a), np.inf)
                    while any_lane(a == height):
                        lane = first_lane(a == height)
                        a = where(lane_numbers() == np.float64(lane), np.inf, a)
                        if count < len(pairs):
                            pairs[count, 0], pairs[count, 1] = ask, leaf * LEAF + left + lane
                        count += 1
                a, b, c = b, c, d
    return count
