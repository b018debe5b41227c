"""Merges clusters that are known by their centres, as `row_merges` does, but by the tie rule.

Costs from centres cannot tell near-ties apart. So all the pairs within a horizon, just above the
cheapest, are found, and if there are several they are given the matrix's bits and merged in the
rule's order. A cluster's `member` is its node.
"""

from __future__ import annotations

from heapq import heappop, heappush

import numpy as np

from matclust._runtime.jit import allocating_kernel, helper, inlined
from matclust.hierarchy._linkage.lance_williams import WARD
from matclust.hierarchy._linkage.matrix_bits import History, square_between
from matclust.hierarchy._linkage.row_merges import (
    TIED,
    Clusters,
    Merging,
    Room,
    join,
    next_within,
    reach,
    settle,
    take_key,
)
from matclust.hierarchy._linkage.tie_break import take_places
from matclust.neighbours._kdtree_kernels import Nodes
from matclust.neighbours._nearest import OTHER, TRAIL, WEIGHTED, descend

_MOST_TIED = 64  # With one cluster. With more, the matrix is as quick.


@helper
def _search(rule: int, clusters: Clusters, nodes: Nodes, slot: int, bar: float, room: Room) -> int:
    costs, ends, trail, sketches = room
    for k in range(costs.shape[1]):
        costs[0, k] = bar
    goal = WEIGHTED if rule == WARD else OTHER
    return 1 + descend(nodes, goal, clusters.centre, slot, costs, ends, 0, trail, sketches)


@inlined
def _rank(history: History, a: int, b: int) -> int:
    """Of tied pairs, the highest rank goes first."""
    n, i, j = len(history.rows), history.position[a], history.position[b]
    return (max(a, b, n - 1) * n + min(i, j)) * n + max(i, j)


@allocating_kernel
def merge_by_rule(
    job: Merging,
    clusters: Clusters,
    nodes: Nodes,
    keys: np.ndarray,
    slots: np.ndarray,
    history: History,
    links: int,
    stop: int,
    budget: int,
) -> int:
    """As `row_merges.merge_in_order`. TIED if the ties are too many, or too costly to settle."""
    size, node, (n, p) = clusters.size, clusters.member, history.rows.shape
    rest = np.empty(TRAIL), np.empty((1, p + 1), np.float32)
    one = (np.empty((1, 1)), np.zeros((1, 1), np.int64), *rest)
    many = (np.empty((1, _MOST_TIED)), np.zeros((1, _MOST_TIED), np.int64), *rest)
    asks, values = np.empty((2 * n, 3), np.uint64), np.empty((2 * n, 2))
    # By node: its slot, or -1; and the last horizon in which it was searched from, or had a pair.
    slot_of, searched, paired = np.full(2 * n, -1), np.full(2 * n, -1), np.full(2 * n, -1)
    for slot in range(len(size)):
        if size[slot] > 0:
            slot_of[node[slot]] = slot
    to_search, found, pairs = [0], [(0, 0)], [(0.0, 0, 0, 0)]
    while links < stop and budget > 0:
        a = slots[0]
        if size[a] == 0:
            settle(keys, slots, np.inf, a)
            continue
        if size[clusters.near[a]] != clusters.near_size[a]:
            budget -= _search(job.rule, clusters, nodes, a, np.inf, one)
            take_key(job, clusters, a, one[0], one[1], 0)
            settle(keys, slots, clusters.key[a], a)
            continue
        opened, sure, entry = links, reach(job, keys[0], n), 0
        horizon = reach(job, sure, n)
        to_search.clear(), pairs.clear()  # type: ignore[func-returns-value]
        while entry >= 0:
            to_search.append(slots[entry])
            entry = next_within(keys, slots, size, horizon, entry)
        while links < len(job.costs):
            found.clear()
            for a in to_search:
                budget -= _search(job.rule, clusters, nodes, a, horizon, many)
                if many[0][0, -1] < horizon:
                    return TIED
                for k in range(_MOST_TIED):
                    if not many[0][0, k] < horizon:
                        break
                    other = node[many[1][0, k]]
                    if links > opened or searched[other] != opened:
                        found.append((node[a], other))
                searched[node[a]] = opened
            alone = links == opened and len(found) == 1
            for u, v in found:
                square = 0.0 if alone else square_between(history, job.rule, u, v, asks, values)
                if np.isnan(square):
                    return TIED
                if square <= sure:
                    heappush(pairs, (square, -_rank(history, u, v), u, v))
                    paired[u] = paired[v] = opened
            while pairs and min(slot_of[pairs[0][2]], slot_of[pairs[0][3]]) < 0:
                heappop(pairs)
            if not pairs:
                break
            square, _, u, v = heappop(pairs)
            a, b, link = slot_of[u], slot_of[v], history.copies + links
            if clusters.key[b] < clusters.key[a]:  # The lower key is a bound for the union too.
                a, b = b, a
            join(job, clusters, nodes, a, b, links)
            node[a], slot_of[n + link], slot_of[u], slot_of[v] = n + link, a, -1, -1
            history.children[link, 0], history.children[link, 1] = min(u, v), max(u, v)
            history.size[n + link], links = size[a], links + 1
            moved = take_places(history.at, history.position, link, u, v, n + link)
            if alone:
                break
            job.costs[links - 1] = history.square[n + link] = square
            to_search.clear()
            to_search.append(a)
            if moved >= 0 and paired[moved] == opened:  # Its pairs now rank higher.
                to_search.append(slot_of[moved])
        if links == opened:
            return TIED
    return links
