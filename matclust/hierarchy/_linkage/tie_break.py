"""The order in which equally close pairs merge, as fitted to MATLAB's stored outputs.

The live clusters stand in a list, at first in row order. Pairs wait in a queue, at first empty.

1. If the queue is empty, fill it with the `queue_length` closest pairs, nearest first. Among
   equals, the pair that is later in pdist order of list positions goes first.
2. Merge the pair at its front. Call its present positions i < j.
3. The merged cluster takes position j, the head of the list moves to position i, and the list's
   first position is dropped.
4. Drop from the queue the pairs that hold either merged cluster, and those farther apart than the
   new cluster's smallest distance.

Most of a queue is dropped unused, so it is never written out. A cluster's *slot* is its position
at the last fill. The matrix still has the distance between any two unmerged clusters under their
slots, since a move copies a row and leaves the original. So the queue's front is found by search:
it is the closest such pair, provided that fewer than `queue_length` pairs came before it. Those
have all been dropped by then, and a heap keeps count of them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined
from matclust._runtime.simd import (
    LANES,
    any_lane,
    first_lane,
    lane,
    lane_numbers,
    load,
    load_before,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    splat,
    store,
    where,
)
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._methods import Update

MIN_QUEUE_LENGTH, MAX_QUEUE_LENGTH = 16, 512


class Queue(NamedTuple):
    """The pairs that may merge before the next fill. Arrays have LANES spare entries."""

    n: int
    length: int
    min_dist: np.ndarray  # By slot: at most the distance to any unmerged later slot.
    next_min_dist: np.ndarray  # By position: at most any distance written in its row since.
    position: np.ndarray  # By slot: where the cluster is now, or NaN once it has merged.
    slot: np.ndarray  # By position: the inverse, with NaN for a cluster made since the fill.
    heap_distance: np.ndarray  # The first `length` dropped pairs, with the last of them on top,
    heap_order: np.ndarray  # and each one's place in pdist order.
    heap_room: np.ndarray  # One number. While there is room, the top is Inf.


@inlined
def queue_length(n: int, update: int) -> int:
    """16 below 64 rows, 32 below 128, and so on up to 512; but 1 for single linkage."""
    if update == Update.SINGLE:
        return 1
    length = MIN_QUEUE_LENGTH
    while length < MAX_QUEUE_LENGTH and n >= 4 * length:
        length *= 2
    return length


@inlined
def _comes_before(distance: float, order: float, other_distance: float, other_order: float) -> bool:
    """Step 1's order. It also takes vectors."""
    return (distance < other_distance) | ((distance == other_distance) & (order > other_order))


@inlined
def fill(queue: Queue, head: int) -> None:
    """Step 1, for the list from `head` on."""
    for at in range(head, queue.n, LANES):
        store(queue.min_dist, at, minimum(load(queue.min_dist, at), load(queue.next_min_dist, at)))
        store(queue.next_min_dist, at, splat(np.inf))
        store(queue.position, at, lane_numbers() + at)
        store(queue.slot, at, lane_numbers() + at)
    queue.heap_distance[0] = queue.heap_order[0] = np.inf
    queue.heap_room[0] = queue.length


@inlined
def front(queue: Queue, D: np.ndarray, first: int, limit: float) -> tuple[int, int]:
    """Step 2: the positions of the next pair, or -1 and -1 if the queue is empty.

    `first` is the first slot, and `limit` the least distance of any cluster made since the fill.
    """
    n, min_dist, position = queue.n, queue.min_dist, queue.position
    while True:
        bound = _least(min_dist, first, n)
        if bound > limit or bound == np.inf:
            return -1, -1
        a = _last_equal(min_dist, bound, first, n)
        distance, b = _last_nearest(D, condensed_offset(a, n), position, a + 1, n)
        if distance == bound:
            break
        min_dist[a] = distance  # The bound came from a cluster that has merged.
    if not _comes_before(distance, a * n + b, queue.heap_distance[0], queue.heap_order[0]):
        return -1, -1
    return int(min(position[a], position[b])), int(max(position[a], position[b]))


@inlined
def _least(values: np.ndarray, start: int, stop: int) -> float:
    even = odd = splat(np.inf)  # Two minima, so that neither waits for the other.
    for at in range(start, stop, LANES):
        even, odd = odd, minimum(load(values, at), even)
    return reduce_min(minimum(even, odd))


@inlined
def _last_equal(values: np.ndarray, value: float, start: int, stop: int) -> int:
    at = max(stop - LANES, start)
    while not any_lane(load(values, at) == value):
        at = max(at - LANES, start)
    return at + int(reduce_max(where(load(values, at) == value, lane_numbers(), 0.0)))


@inlined
def _last_nearest(
    D: np.ndarray, offset: int, position: np.ndarray, start: int, stop: int
) -> tuple[float, int]:
    """The least of a row's distances to unmerged slots, and the last slot at that distance."""
    least, starts = splat(np.inf), splat(0.0)
    for at in range(start, stop, LANES):
        distances = where(
            load(position, at) >= 0.0, load_before(D, offset, at, stop, np.inf), np.inf
        )
        starts = where(distances <= least, at, starts)
        least = minimum(distances, least)
    distance = reduce_min(least)
    return distance, int(reduce_max(where(least == distance, starts + lane_numbers(), 0.0)))


@helper
def drop_pairs(
    queue: Queue, head: int, i: int, distances: np.ndarray, height: float, limit: float
) -> None:
    """Step 4, for the cluster at position i, given its distances, none of them below `height`."""
    n, own = queue.n, queue.slot[i]
    queue.slot[i] = queue.position[int(own)] = np.nan
    queue.min_dist[int(own)] = np.inf
    if queue.length == 1:  # Nothing is left to count.
        queue.heap_distance[0] = -np.inf
        return
    last_distance, last_order = queue.heap_distance[0], queue.heap_order[0]
    # Late positions come first in the queue, so going backwards spares the heap some work.
    for at in range(head + (n - 1 - head) // LANES * LANES, head - 1, -LANES):
        values = load(distances, at)
        if not any_lane(values <= min(limit, last_distance)):
            continue
        if not _comes_before(height, (at + LANES) * n, last_distance, last_order):
            break  # No slot is above its position, so no pair from here on is early enough.
        slots = load(queue.slot, at)
        orders = minimum(own, slots) * n + maximum(own, slots)
        values = where((slots >= 0.0) & (values <= limit), values, np.nan)
        while any_lane(_comes_before(values, orders, last_distance, last_order)):
            k = first_lane(_comes_before(values, orders, last_distance, last_order))
            _push(queue, distances[at + k], lane(orders, k))
            last_distance, last_order = queue.heap_distance[0], queue.heap_order[0]
            values = where(lane_numbers() == k, np.nan, values)


@inlined
def _push(queue: Queue, distance: float, order: float) -> None:
    """Add a pair to the heap, which fills from its end, and then has its top replaced."""
    distances, orders = queue.heap_distance, queue.heap_order
    at = max(int(queue.heap_room[0]) - 1, 0)
    queue.heap_room[0] = at
    while 2 * at + 1 < queue.length:
        left, right = 2 * at + 1, min(2 * at + 2, queue.length - 1)
        child = left + _comes_before(distances[left], orders[left], distances[right], orders[right])
        if not _comes_before(distance, order, distances[child], orders[child]):
            break
        distances[at], orders[at] = distances[child], orders[child]
        at = child
    distances[at], orders[at] = distance, order


@inlined
def move_head(queue: Queue, head: int, i: int) -> None:
    """Step 3: note that the head of the list moves to position i, unless it has just merged."""
    slot = queue.slot[i] = queue.slot[head]
    if slot >= 0:
        queue.position[int(slot)] = i
