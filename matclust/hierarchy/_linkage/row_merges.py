"""Merges clusters that are known by their centres, which stand in the slots of a kd-tree.

Each cluster has a key: the cost of merging with the nearest one, as of its last search. Every
pair was seen by the later of its two searches, so the lowest key is at most the cheapest merge,
and is that merge if the neighbour has not changed since.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust.hierarchy._linkage.lance_williams import MEDIAN, WARD
from matclust.neighbours._kdtree_kernels import Nodes, put, roughen, vacate
from matclust.neighbours._nearest import OTHER, WEIGHTED, descend

TIED = -1  # Returned in place of a count of links.

# Costs within this share of each other might be ordered otherwise by way of the matrix.
NEAR_TIE = 1e-11

Room = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # What `descend` writes in.


class Clusters(NamedTuple):
    """One entry for each slot."""

    centre: np.ndarray
    residue: np.ndarray  # What rounding took from the centre. Heights need it, far from the origin.
    size: np.ndarray  # 0 in a slot that is vacated.
    member: np.ndarray  # The slot that one of its points had in the first tree.
    height: np.ndarray  # The cost of the merge that made it.
    key: np.ndarray
    near: np.ndarray  # The slot that gave the key,
    near_size: np.ndarray  # and the size in it then. The key is stale once that differs.


class Merging(NamedTuple):
    """The method, and the links made by it."""

    rule: int
    grain: float  # How far rounding may move a distance between centres. Negative to ignore ties.
    ends: np.ndarray
    costs: np.ndarray


@inlined
def reach(job: Merging, cost: float, size: float) -> float:
    """The highest cost that counts as tied with `cost`, for a cluster of this size."""
    weight = 2.0 * size if job.rule == WARD else 1.0
    return cost * (1.0 + NEAR_TIE) + 4.0 * job.grain * np.sqrt(cost * weight)


@inlined
def take_key(
    job: Merging, clusters: Clusters, slot: int, costs: np.ndarray, ends: np.ndarray, row: int
) -> bool:
    """Take a search's result as the key. False if the runner-up is too close to call."""
    cost, near = costs[row, 0], ends[row, 0]
    clusters.key[slot], clusters.near[slot] = cost, near
    clusters.near_size[slot] = clusters.size[near]
    return costs.shape[1] == 1 or costs[row, 1] > reach(job, cost, clusters.size[slot])


@kernel
def adopt(
    job: Merging, clusters: Clusters, slots: np.ndarray, costs: np.ndarray, ends: np.ndarray
) -> bool:
    """Take the results of searches from `slots`. False on a near-tie that must not be ignored."""
    clear = True
    for row in range(len(slots)):
        clear &= take_key(job, clusters, slots[row], costs, ends, row)
    return clear


@inlined
def join(job: Merging, clusters: Clusters, nodes: Nodes, a: int, b: int, link: int) -> None:
    """Merge the cluster in slot b into that in slot a, whose key becomes stale."""
    centre, residue, size, member, height, _, _, near_size = clusters
    p, whole = centre.shape[1], size[a] + size[b]
    share, cost = 0.5 if job.rule == MEDIAN else size[b] / whole, 0.0
    for column in range(p):
        old = centre[a, column]
        gap = (centre[b, column] - old) + (residue[b, column] - residue[a, column])
        cost += gap * gap
        step = residue[a, column] + share * gap
        centre[a, column] = new = old + step
        residue[a, column] = step - (new - old)
        put(nodes, a, column, new)
    if job.rule == WARD:
        cost = max(cost * (2.0 * size[a] * size[b] / whole), height[a], height[b])
        put(nodes, a, p, 0.5 / whole)
    roughen(nodes, a)
    vacate(nodes, b)
    job.ends[link, 0], job.ends[link, 1], job.costs[link] = member[a], member[b], cost
    size[a], size[b], height[a], near_size[a] = whole, 0.0, cost, -1.0


@inlined
def _has_rival(job: Merging, clusters: Clusters, a: int, b: int) -> bool:
    """Whether b, which is a's nearest, may have another cluster as near as a."""
    if job.grain < 0 or clusters.near[b] == a:
        return False
    return clusters.key[b] <= reach(job, clusters.key[a], clusters.size[b])


@kernel
def merge_mutual(job: Merging, clusters: Clusters, nodes: Nodes, links: int) -> int:
    """Merge the pairs that have nothing nearer than each other. Returns the links so far.

    That is for Ward's method alone, in which no merge brings a cluster nearer to a third.
    """
    size, key = clusters.size, clusters.key
    for a in range(len(size)):
        b = clusters.near[a]
        if size[a] > 0 and size[b] == clusters.near_size[a] and key[b] >= key[a]:
            if _has_rival(job, clusters, a, b):
                return TIED
            join(job, clusters, nodes, a, b, links)
            links += 1
    return links


@helper
def settle(keys: np.ndarray, slots: np.ndarray, key: float, slot: int) -> None:
    """Put an entry in place of the top of a heap with four children a node, padded with Inf."""
    at = 0
    while 4 * at + 4 < len(keys):
        first = 4 * at + 1
        left = first + (keys[first + 1] < keys[first])
        right = first + 2 + (keys[first + 3] < keys[first + 2])
        child = left + (right - left) * (keys[right] < keys[left])
        if not keys[child] < key:
            break
        keys[at], slots[at], at = keys[child], slots[child], child
    keys[at], slots[at] = key, slot


@inlined
def next_within(keys: np.ndarray, slots: np.ndarray, size: np.ndarray, most: float, at: int) -> int:
    """The heap's next entry after `at`, depth first, of a live cluster and a key up to `most`.

    -1 if there is none.
    """
    at = 4 * at + 1
    while at:
        if at < len(keys) and keys[at] <= most:
            if size[slots[at]] > 0:
                return at
            at = 4 * at + 1
        else:
            while at and at % 4 == 0:
                at = (at - 1) >> 2
            at += at > 0
    return -1


@kernel
def merge_in_order(
    job: Merging,
    clusters: Clusters,
    nodes: Nodes,
    keys: np.ndarray,
    slots: np.ndarray,
    room: Room,
    links: int,
    stop: int,
    budget: int,
) -> int:
    """Merge the cheapest pair until there are `stop` links, or `budget` leaves have been scanned.

    `keys` and `slots` are a heap of the clusters. Returns the links so far.
    """
    costs, ends, trail, sketches = room
    size, goal = clusters.size, WEIGHTED if job.rule == WARD else OTHER
    while links < stop and budget > 0:
        a, key = slots[0], keys[0]
        b = clusters.near[a]
        if size[a] == 0:
            settle(keys, slots, np.inf, a)
            continue
        if size[b] == clusters.near_size[a]:
            if _has_rival(job, clusters, a, b):
                return TIED
            join(job, clusters, nodes, a, b, links)
            if job.grain >= 0 and next_within(keys, slots, size, reach(job, key, size[a]), 0) > 0:
                return TIED
            links += 1
            if links == len(job.costs):
                break
        costs[0, 0] = costs[0, -1] = np.inf
        budget -= 1 + descend(nodes, goal, clusters.centre, a, costs, ends, 0, trail, sketches)
        if not take_key(job, clusters, a, costs, ends, 0):
            return TIED
        # Where all pairs tie, a rise by rounding alone would send every stale key to a search.
        if not key <= costs[0, 0] <= key * (1.0 + 1e-13):
            settle(keys, slots, costs[0, 0], a)
    return links
