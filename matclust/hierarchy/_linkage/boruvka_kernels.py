"""Boruvka's rounds, from what each point knows of its nearest points in other parts."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust.hierarchy._linkage.mst_kernels import find


class Forest(NamedTuple):
    """The parts so far, which are numbered from 0, and the ways out of them."""

    part: np.ndarray  # For each point: its part,
    costs: np.ndarray  # a list of neighbours, nearest first,
    ends: np.ndarray
    floor: np.ndarray  # and at most the cost of its nearest foreign point.
    end: np.ndarray  # That point, for those in `informed`, whose floor is exact.
    informed: np.ndarray
    best: np.ndarray  # For each part: the cheapest edge known,
    size: np.ndarray  # and the number of points.


@kernel
def recall(forest: Forest, parts: int, count: int) -> int:
    """Move `count` informed points on to their first foreign neighbours. Counts those with one."""
    part, costs, ends, floor, end, informed, best, _ = forest
    best[:parts] = np.inf
    last, kept = costs.shape[1] - 1, 0
    for number in range(count):
        point = np.uint64(informed[number])
        own, place, inside = part[point], 0, 1
        for at in range(np.uint64(last + 1)):
            inside &= part[np.uint64(ends[point, at])] == own
            place += inside
        first = np.uint64(min(place, last))
        cost, home = costs[point, first], np.uint64(own)
        floor[point], end[point], informed[kept] = cost, ends[point, first], point
        best[home] = min(best[home], cost + inside * 1e308)
        kept += 1 - inside
    return kept


@kernel
def in_doubt(forest: Forest, stride: int, points: np.ndarray, bars: np.ndarray) -> int:
    """List those of every `stride`-th point that may beat their part's best edge, and its cost."""
    count = np.uint64(0)
    for point in range(np.uint64(0), np.uint64(len(points)), np.uint64(stride)):
        bar = forest.best[np.uint64(forest.part[point])]
        points[count], bars[count] = point, bar
        count += np.uint64(forest.floor[point] < bar)
    return int(count)


@kernel
def learn(forest: Forest, count: int, points: np.ndarray, found: np.ndarray, at: np.ndarray) -> int:
    """Take in the results of searches. Returns the new `count` of informed points."""
    part, costs, ends, floor, end, informed, best, _ = forest
    for row in range(len(points)):
        point, cost = points[row], found[row, 0]
        floor[point] = cost
        if at[row, 0] >= 0:
            end[point], informed[count] = at[row, 0], point
            for place in range(costs.shape[1]):
                costs[point, place], ends[point, place] = cost, at[row, 0]
            best[part[point]] = min(best[part[point]], cost)
            count += 1
    return count


@kernel
def join(
    forest: Forest, parts: int, count: int, room: np.ndarray, edges: np.ndarray, lengths: np.ndarray
) -> int:
    """Add each part's best edge, unless it closes a cycle. Returns how many parts are left."""
    part, _, _, floor, end, informed, best, size = forest
    chosen, parent, edge = room[0], room[1], len(part) - parts
    for own in range(parts):
        chosen[own], parent[own] = -1, own
    for number in range(count):
        point = np.uint64(informed[number])
        home = np.uint64(part[point])
        chosen[home] = max(chosen[home], (np.int64(point) + 1) * (floor[point] == best[home]) - 1)
    for own in range(parts):
        start = chosen[own]
        if start >= 0:
            a, b = find(parent, own), find(parent, part[end[start]])
            if a != b:
                parent[max(a, b)] = min(a, b)
                edges[edge, 0], edges[edge, 1], lengths[edge] = start, end[start], best[own]
                edge += 1
    left, renamed = 0, chosen
    for own in range(parts):  # A parent has the lower number, so it is renamed first.
        root, points = parent[own] == own, size[own]
        size[own], renamed[own] = 0, left
        renamed[own] = renamed[parent[own]]
        size[renamed[own]] += points
        left += root
    for slot in range(np.uint64(len(part))):
        part[slot] = renamed[np.uint64(part[slot])]
    return left
