"""A min-heap with four children a node, padded with Inf."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined


class Heap(NamedTuple):
    """Keys, and the item that each belongs to."""

    keys: np.ndarray
    items: np.ndarray


def from_sorted(keys: np.ndarray, order: np.ndarray) -> Heap:
    """The heap of the indices of `keys`, given the order that sorts them."""
    return Heap(np.append(keys[order], np.full(4, np.inf)), np.append(order, np.zeros(4, np.int64)))


@helper
def replace_top(heap: Heap, key: float, item: int) -> None:
    """Put an entry in place of the least."""
    keys, items = heap
    at = 0
    while 4 * at + 4 < len(keys):
        first = 4 * at + 1
        left = first + (keys[first + 1] < keys[first])
        right = first + 2 + (keys[first + 3] < keys[first + 2])
        child = left + (right - left) * (keys[right] < keys[left])
        if not keys[child] < key:
            break
        keys[at], items[at] = keys[child], items[child]
        at = child
    keys[at], items[at] = key, item


@inlined
def has_rival(heap: Heap, bound: float, live: np.ndarray) -> bool:
    """Whether an entry below the top has a key up to `bound`, and an item with `live` above 0."""
    at = 1
    while at:  # Depth first.
        if at < len(heap.keys) and heap.keys[at] <= bound:
            if live[heap.items[at]] > 0:
                return True
            at = 4 * at + 1
            continue
        while at and at % 4 == 0:  # A last child.
            at = (at - 1) // 4
        at += at > 0
    return False
