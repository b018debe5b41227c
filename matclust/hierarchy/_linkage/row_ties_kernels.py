"""What single linkage needs to follow the tie rule from rows."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel
from matclust._runtime.simd import LANES, any_lane, first_lane, load, sqrt, where
from matclust.neighbours._kdtree_kernels import LEAF, Nodes
from matclust.neighbours._nearest import ANY, TRAIL, box_bounds, leaf_squares, without
from matclust.neighbours._sketches import estimates, rule_out, sketch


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
                    a = where((tags < first) | (tags >= stop), sqrt(a), np.inf)
                    while any_lane(a == height):
                        lane = first_lane(a == height)
                        a = without(lane, a)
                        if count < len(pairs):
                            pairs[count, 0], pairs[count, 1] = ask, leaf * LEAF + left + lane
                        count += 1
                a, b, c = b, c, d
    return count
