"""Single linkage under the tie rule, from the pairs that are as close as their clusters ever are.

At one distance those pairs make a graph on the clusters. A merge gives the newest cluster, which
then goes first, so it floods its whole part of the graph before any other pair merges.

A height's pairs may all be listed. Or only a spanning tree's are, and the rest are looked up as
needed, which is quick where there are too many to list: the flood soon borders on everything.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, helper, inlined, kernel
from matclust._runtime.simd import LANES, any_lane, load_before
from matclust.distance._condensed import condensed_index, condensed_offset
from matclust.hierarchy._linkage.mst_kernels import find
from matclust.hierarchy._linkage.tie_break import last_marked, take_places
from matclust.hierarchy._walks import links_from


@kernel
def tight_pairs(
    y: np.ndarray,
    ceiling: float,
    heights: np.ndarray,
    place: np.ndarray,
    joins: np.ndarray,
    links: np.ndarray,
    ends: np.ndarray,
    start: int,
    stop: int,
) -> int:
    """List the pairs, up to `ceiling`, whose distance is the height of the link that joins them.

    Returns how many there are in these rows of y. It stops once `ends` is full.
    """
    n, count = len(place), 0
    for leaf in range(start, stop):
        offset, traced = condensed_offset(leaf, n), False
        for at in range(leaf + 1, n, LANES):
            if any_lane(load_before(y, offset, at, n, np.inf) <= ceiling):
                if not traced:
                    links_from(place[leaf], joins, links)
                    traced = True
                for other in range(at, min(at + LANES, n)):
                    distance = y[offset + other]
                    if distance <= ceiling and distance == heights[links[place[other]]]:
                        if count == len(ends):
                            return count
                        ends[count, 0], ends[count, 1] = leaf, other
                        count += 1
    return count


# The distances, the leaves in the tree's line, and the height of the link from each to the next.
# That is NaN for a height whose pairs are all listed.
Lookup = tuple[np.ndarray, np.ndarray, np.ndarray]


@inlined
def _touch(lookup: Lookup, spans: np.ndarray, a: int, b: int, height: float) -> bool:
    y, leaves, _ = lookup
    for i in range(spans[a, 0], spans[a, 1]):
        for j in range(spans[b, 0], spans[b, 1]):
            if y[np.uint64(condensed_index(leaves[i], leaves[j], len(leaves)))] == height:
                return True
    return False


@helper
def _part_of(
    lookup: Lookup, spans: np.ndarray, parent: np.ndarray, a: int, height: float, out: np.ndarray
) -> int:
    """List the other clusters in a's part of the graph, and count them. None without a lookup."""
    _, leaves, gaps = lookup
    count = 0
    for side in range(2 if len(leaves) else 0):
        edge = spans[a, side]
        while 0 < edge < len(leaves) and gaps[edge - 1] == height:
            out[count] = find(parent, leaves[edge - 1 + side])
            edge, count = spans[out[count], side], count + 1
    return count


@inlined
def _join(
    a: int, b: int, link: int, parent: np.ndarray, spans: np.ndarray, children: np.ndarray
) -> None:
    node = len(children) + 1 + link
    children[link, 0], children[link, 1] = min(a, b), max(a, b)
    parent[a] = parent[b] = node
    spans[node, 0], spans[node, 1] = min(spans[a, 0], spans[b, 0]), max(spans[a, 1], spans[b, 1])


@allocating_kernel
def flood(ends: np.ndarray, lengths: np.ndarray, lookup: Lookup, children: np.ndarray) -> None:
    """Fill `children` from the tight pairs, which come shortest first. `ends` is overwritten.

    If they are all listed, `lookup` is empty.
    """
    n, link, begin = len(children) + 1, 0, 0
    parent, position, at = np.arange(2 * n), np.arange(2 * n), np.arange(n)
    end_of, first, following = ends.reshape(-1), np.full(2 * n, -1), np.full(ends.size, -1)
    # Marks by position: clusters beside the flood, and leaves that may have a later neighbour.
    shore, starts, seeds = np.zeros(n), np.zeros(n), np.zeros(2 * n)
    spans, dry, others = np.zeros((2 * n, 2), np.int64), np.arange(n), np.arange(n)
    for place, leaf in enumerate(lookup[1]):
        spans[leaf, 0], spans[leaf, 1] = place, place + 1
    while begin < len(lengths):
        height = lengths[begin]
        if begin + 1 == len(lengths) or lengths[begin + 1] != height:  # No tie.
            a, b = find(parent, ends[begin, 0]), find(parent, ends[begin, 1])
            _join(a, b, link, parent, spans, children)
            take_places(at, position, link, a, b, n + link)
            link, begin = link + 1, begin + 1
            continue
        newest, top, cleared = 0, n - 1, n
        while begin < len(lengths) and lengths[begin] == height:
            for half in (2 * begin, 2 * begin + 1):
                end_of[half] = cluster = find(parent, end_of[half])
                following[half], first[cluster] = first[cluster], half
                starts[position[cluster]] = seeds[cluster] = 1.0
                newest = max(newest, cluster)
            begin += 1
        while True:
            a = newest = last_marked(seeds, n, newest)
            if newest < n:
                top = last_marked(starts, link, top)
                if top < link:
                    break
                a, starts[top], cleared = at[top], 0.0, min(cleared, top)
                if first[a] < 0:
                    continue
            unreached = _part_of(lookup, spans, parent, a, height, dry)
            half, leads = first[a], a >= n
            while half >= 0 and not leads:
                leads, half = position[end_of[half ^ 1]] > top, following[half]
            for other in dry[:unreached]:
                leads = leads or (position[other] > top and _touch(lookup, spans, a, other, height))
            b, edge, beside = a, -1, 0
            while leads:
                half, first[b], seeds[b] = first[b], -1, 0.0
                while half >= 0:
                    other, half = end_of[half ^ 1], following[half]
                    if first[other] >= 0 and not shore[position[other]]:
                        shore[position[other]] = 1.0
                        edge, beside = max(edge, position[other]), beside + 1
                listed, unreached = unreached, 0
                for other in dry[:listed]:
                    if first[other] >= 0 and not shore[position[other]]:
                        if _touch(lookup, spans, b, other, height):
                            shore[position[other]] = 1.0
                            edge, beside = max(edge, position[other]), beside + 1
                        else:
                            dry[unreached], unreached = other, unreached + 1
                if not beside:
                    break
                edge = last_marked(shore, link, edge)
                b, shore[edge], beside = at[edge], 0.0, beside - 1
                _join(a, b, link, parent, spans, children)
                moved = take_places(at, position, link, a, b, n + link)
                if moved >= 0 and first[moved] >= 0:
                    place = position[moved]
                    shore[place], shore[link], starts[place] = shore[link], 0.0, 1.0
                    edge, top = max(edge, place), max(top, place)
                    if place > cleared and not shore[place]:  # It may be others' later neighbour.
                        half = first[moved]
                        while half >= 0:
                            starts[position[end_of[half ^ 1]]], half = 1.0, following[half]
                        for k in range(_part_of(lookup, spans, parent, moved, height, others)):
                            starts[position[others[k]]] = 1.0
                a, link = n + link, link + 1
