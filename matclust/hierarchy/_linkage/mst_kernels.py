"""Minimum spanning trees, and the hierarchy that their edges make."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined, kernel
from matclust._runtime.simd import (
    LANES,
    any_lane,
    argmin_lanes,
    first_lane,
    load,
    load_before,
    maximum,
    minimum,
    reduce_min,
    splat,
    store,
    where,
)
from matclust.distance._condensed import condensed_offset


@inlined
def find(parent: np.ndarray, member: int) -> int:
    """The root of a member's set."""
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


@allocating_kernel
def grow_tree(y: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> bool:
    """Prim's method, for a y that fits in the cache. False if y has a NaN, or Inf parts it."""
    n, leaf = len(lengths) + 1, 0
    outside, offsets = np.arange(n), np.empty(n, np.int64)
    cost, end, row = np.full(n + LANES, np.inf), np.zeros(n + LANES), np.zeros(n + LANES)
    for other in range(n):
        offsets[other] = condensed_offset(other, n)
    place, unknown = 0, splat(0.0)
    for edge in range(n - 1):
        count, rest, costs, nearest = n - 1 - edge, outside[place:], cost[place:], end[place:]
        for k in range(count - place):
            rest[k], costs[k], nearest[k] = rest[k + 1], costs[k + 1], nearest[k + 1]
        for k in range(place):
            row[k] = y[np.uint64(offsets[np.uint64(outside[k])] + leaf)]
        later, offset = row[place:], offsets[leaf]
        for k in range(count - place):
            later[k] = y[np.uint64(offset + rest[k])]
        store(row, count, splat(np.inf))
        store(cost, count, splat(np.inf))
        best, starts = splat(np.inf), splat(0.0)
        for at in range(0, count, LANES):
            lanes, known = load(row, at), load(cost, at)
            store(end, at, where(lanes < known, np.float64(leaf), load(end, at)))
            known, unknown = minimum(lanes, known), where(lanes != lanes, 1.0, unknown)
            store(cost, at, known)
            starts, best = where(known < best, at, starts), minimum(known, best)
        lengths[edge], place = argmin_lanes(best, starts)
        if place < 0:
            return False
        leaf = outside[place]
        ends[edge, 0], ends[edge, 1] = end[place], leaf
    return not any_lane(unknown > 0.0)


@kernel
def cheapest_edges(
    y: np.ndarray, part: np.ndarray, cost: np.ndarray, end: np.ndarray, start: int, stop: int
) -> bool:
    """Lower each leaf's cost of reaching another part, by the pairs in some rows of y.

    y is read in order, and each distance serves both its leaves. False on a NaN.
    """
    n = len(part) - LANES
    for leaf in range(start, stop):
        offset, own, best, place = condensed_offset(leaf, n), part[leaf], cost[leaf], end[leaf]
        for at in range(leaf + 1, n, LANES):
            lanes, costs = load_before(y, offset, at, n, np.inf), load(cost, at)
            apart = load(part, at) != own
            if any_lane(apart & ~(lanes >= maximum(costs, best))):
                if any_lane(lanes != lanes):
                    return False
                lanes = where(apart, lanes, np.inf)
                store(end, at, where(lanes < costs, np.float64(leaf), load(end, at)))
                store(cost, at, where(lanes < costs, lanes, costs))
                if any_lane(lanes < best):
                    best = reduce_min(lanes)
                    place = at + first_lane(lanes == best)
        cost[leaf], end[leaf] = best, place
    return True


@kernel
def join_parts(
    cost: np.ndarray,
    end: np.ndarray,
    part: np.ndarray,
    parent: np.ndarray,
    chosen: np.ndarray,
    ends: np.ndarray,
    lengths: np.ndarray,
    edges: int,
) -> int:
    """Add each part's cheapest edge, unless it closes a cycle. Returns the edges so far."""
    n = len(parent)
    chosen[:] = -1
    for leaf in range(n):
        own = int(part[leaf])
        if cost[leaf] < (np.inf if chosen[own] < 0 else cost[chosen[own]]):
            chosen[own] = leaf
    for leaf in chosen:
        if leaf >= 0:
            a, b = find(parent, leaf), find(parent, int(end[leaf]))
            if a != b:
                parent[max(a, b)] = min(a, b)
                ends[edges, 0], ends[edges, 1], lengths[edges] = leaf, end[leaf], cost[leaf]
                edges += 1
    for leaf in range(n):
        part[leaf] = find(parent, leaf)
    return edges


@kernel
def join_edges(ends: np.ndarray, parent: np.ndarray, children: np.ndarray) -> None:
    """Merge, edge by edge, the clusters that hold its two leaves. `parent` starts as 0, 1, ..."""
    for link in range(len(ends)):
        a, b = find(parent, ends[link, 0]), find(parent, ends[link, 1])
        children[link, 0], children[link, 1] = min(a, b), max(a, b)
        parent[a] = parent[b] = len(ends) + 1 + link
