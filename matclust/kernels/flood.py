"""Single linkage under the tie rule, from the pairs that are as close as their clusters ever are.

At one distance those pairs make a graph on the clusters. A merge gives the newest cluster, which
then goes first, so it floods its whole part of the graph before any other pair merges.
"""

from __future__ import annotations

import numpy as np

from matclust.kernels.distances import row_offset
from matclust.kernels.jit import allocating_kernel, kernel
from matclust.kernels.simd import LANES, any_lane, load_before
from matclust.kernels.spanning import find
from matclust.kernels.tie_rule import last_marked, take_places
from matclust.kernels.walks import links_from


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

    Returns how many there are in these rows of y, or -1 if `ends` has no room for them.
    """
    n, count = len(place), 0
    for leaf in range(start, stop):
        offset, traced = row_offset(leaf, n), False
        for at in range(leaf + 1, n, LANES):
            if any_lane(load_before(y, offset, at, n, np.inf) <= ceiling):
                if not traced:
                    links_from(place[leaf], joins, links)
                    traced = True
                for other in range(at, min(at + LANES, n)):
                    distance = y[offset + other]
                    if distance <= ceiling and distance == heights[links[place[other]]]:
                        if count == len(ends):
                            return -1
                        ends[count, 0], ends[count, 1] = leaf, other
                        count += 1
    return count


@allocating_kernel
def flood(ends: np.ndarray, lengths: np.ndarray, children: np.ndarray) -> None:
    """Fill `children` from the tight pairs, which come shortest first. `ends` is overwritten."""
    n, link, begin = len(children) + 1, 0, 0
    parent, position, at = np.arange(2 * n), np.arange(2 * n), np.arange(n)
    end_of, first, following = ends.reshape(-1), np.full(2 * n, -1), np.full(ends.size, -1)
    # Marks by position: clusters beside the flood, and leaves that may have a later neighbour.
    shore, starts, seeds = np.zeros(n), np.zeros(n), np.zeros(2 * n)
    while begin < len(lengths):
        if begin + 1 == len(lengths) or lengths[begin + 1] != lengths[begin]:  # No tie.
            a, b = find(parent, ends[begin, 0]), find(parent, ends[begin, 1])
            children[link, 0], children[link, 1] = min(a, b), max(a, b)
            parent[a] = parent[b] = n + link
            take_places(at, position, link, a, b, n + link)
            link, begin = link + 1, begin + 1
            continue
        stop, newest, top = begin, 0, n - 1
        while stop < len(lengths) and lengths[stop] == lengths[begin]:
            for half in (2 * stop, 2 * stop + 1):
                end_of[half] = cluster = find(parent, end_of[half])
                following[half], first[cluster] = first[cluster], half
                starts[position[cluster]] = seeds[cluster] = 1.0
                newest = max(newest, cluster)
            stop += 1
        begin = stop
        while True:
            newest = last_marked(seeds, n, newest)
            if newest >= n:
                a = newest
            else:
                top = last_marked(starts, link, top)
                if top < link:
                    break
                a, starts[top] = at[top], 0.0
                half = first[a]
                while half >= 0 and position[end_of[half ^ 1]] < top:
                    half = following[half]
                if half < 0:
                    continue
            b, edge, beside = a, -1, 0
            while True:
                half, first[b], seeds[b] = first[b], -1, 0.0
                while half >= 0:
                    other, half = end_of[half ^ 1], following[half]
                    if first[other] >= 0 and not shore[position[other]]:
                        shore[position[other]] = 1.0
                        edge, beside = max(edge, position[other]), beside + 1
                if not beside:
                    break
                edge = last_marked(shore, link, edge)
                b, shore[edge], beside = at[edge], 0.0, beside - 1
                children[link, 0], children[link, 1] = min(a, b), max(a, b)
                parent[a] = parent[b] = n + link
                moved = take_places(at, position, link, a, b, n + link)
                if moved >= 0 and first[moved] >= 0:
                    shore[position[moved]], shore[link] = shore[link], 0.0
                    edge, top = max(edge, position[moved]), max(top, position[moved])
                    starts[position[moved]], half = 1.0, first[moved]
                    while half >= 0:
                        starts[position[end_of[half ^ 1]]], half = 1.0, following[half]
                a = n + link
                link += 1
