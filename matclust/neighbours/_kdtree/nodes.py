"""The arrays of a kd-tree, laid out for SIMD, and the kernels that build and update them.

Points stand in slots, 32 to a leaf. A leaf holds them column by column, with one more column for
a tag that searches may use. An empty slot is Inf throughout. Three median splits make one level,
so a node has eight children, whose bounding boxes fill the lanes of a vector. Node g has the boxes
8g to 8g + 7. Box b bounds node b + 1 or, from `first_leaf` on, a leaf.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.simd import (
    LANES,
    load,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    splat,
    where,
)

LEAF_SIZE = 4 * LANES

_SAMPLE_SIZE = 24  # The points that decide which column a node is split on.


class Nodes(NamedTuple):
    """The arrays of a tree of points with p columns."""

    leaves: np.ndarray  # (leaves, p + 1, LEAF_SIZE)
    boxes: np.ndarray  # (nodes, p + 1, 2, LANES): the lower and the upper ends.
    first_leaf: int  # The box that bounds leaf 0.
    leaves32: np.ndarray  # (leaves or 0, p + 2, LEAF_SIZE): the copy that `screen` works on.
    frame: np.ndarray  # The origin of that copy's coordinates and, last, their scale.


@inlined
def _widest_column(X: np.ndarray, order: np.ndarray, low: int, high: int) -> int:
    """The column in which a sample of the rows `order[low:high]` varies most."""
    stride = max((high - low) // _SAMPLE_SIZE, 2)
    count = (high - low + stride - 1) // stride
    widest, most = 0, 0.0
    for column in range(X.shape[1]):
        origin = X[order[low], column]
        total = squares = 0.0
        for number in range(1, count):
            gap = X[order[low + number * stride], column] - origin
            total += gap
            squares += gap * gap
        spread = squares - total * (total / count)
        if spread > most:
            widest, most = column, spread
    return widest


@inlined
def _partition(keys: np.ndarray, order: np.ndarray, low: int, high: int, pivot: float) -> int:
    """Move the keys below `pivot` to the front, without a branch. Returns where they end."""
    front = np.uint64(low)  # Unsigned, which spares numba's test for a negative index.
    for at in range(np.uint64(low), np.uint64(high)):
        key, row = keys[at], order[at]
        keys[at], order[at] = keys[front], order[front]
        keys[front], order[front] = key, row
        front += np.uint64(key < pivot)
    return np.int64(front)  # type: ignore[return-value]


@inlined
def _quickselect(keys: np.ndarray, order: np.ndarray, low: int, middle: int, high: int) -> None:
    """Arrange that no key before `middle` is above one from there on."""
    seed = 1
    while low < middle < high:
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        third = (high - low) // 3
        at = low + (seed * third >> 31)
        a, b, c = keys[at], keys[at + third], keys[at + 2 * third]
        pivot = max(min(a, b), min(max(a, b), c))
        cut = _partition(keys, order, low, high, pivot)
        if cut == low:  # The pivot is the least key: set aside all that equal it.
            cut = _partition(keys, order, low, high, np.nextafter(pivot, np.inf))
            low = min(cut, middle)
        elif cut <= middle:
            low = cut
        else:
            high = cut


@kernel
def split_blocks(
    X: np.ndarray, order: np.ndarray, keys: np.ndarray, span: int, least: int, start: int, stop: int
) -> None:
    """Halve some blocks of `span` places in `order`, and their halves, down to `least` places."""
    for block in range(start, stop):
        end = min((block + 1) * span, len(order))
        width = span
        while width > least:
            for low in range(block * span, end - width // 2, width):
                high = min(low + width, end)
                column = np.uint64(_widest_column(X, order, low, high))
                for at in range(np.uint64(low), np.uint64(high)):
                    keys[at] = X[np.uint64(order[at]), column]
                _quickselect(keys, order, low, low + width // 2, high)
            width //= 2


@kernel
def fill_leaves(
    X: np.ndarray, order: np.ndarray, points: np.ndarray, leaves: np.ndarray, start: int, stop: int
) -> None:
    """Copy the rows of X, in order, into `points` and into some leaves. Their tags are 0."""
    p = X.shape[1]
    for leaf in range(start, stop):
        for lane in range(LEAF_SIZE):
            slot = leaf * LEAF_SIZE + lane
            if slot < len(order):
                row = order[slot]
                for column in range(p):
                    leaves[leaf, column, lane] = points[slot, column] = X[row, column]
                leaves[leaf, p, lane] = 0.0
            else:
                for column in range(p + 1):
                    leaves[leaf, column, lane] = np.inf


@kernel
def fit_boxes(nodes: Nodes, first_column: int) -> None:
    """Make every box tight, in the columns from `first_column` on."""
    leaves, boxes = nodes.leaves, nodes.boxes
    columns = leaves.shape[1]
    for box in range(len(boxes) * LANES - 1, -1, -1):
        leaf = box - nodes.first_leaf
        for column in range(first_column, columns):
            low, high = splat(np.inf), splat(-np.inf)
            if leaf < 0 and box + 1 < len(boxes):
                at = ((box + 1) * columns + column) * 2 * LANES
                low, high = load(boxes, at), load(boxes, at + LANES)
            elif 0 <= leaf < len(leaves):
                for lane in range(0, LEAF_SIZE, LANES):
                    values = load(leaves, (leaf * columns + column) * LEAF_SIZE + lane)
                    low = minimum(values, low)
                    high = maximum(where(values < np.inf, values, -np.inf), high)
            boxes[box // LANES, column, 0, box % LANES] = reduce_min(low)
            boxes[box // LANES, column, 1, box % LANES] = reduce_max(high)


@inlined
def set_coordinate(nodes: Nodes, slot: int, column: int, value: float) -> None:
    """Change one coordinate of a point, and stretch the boxes above it to fit."""
    boxes = nodes.boxes
    nodes.leaves[slot // LEAF_SIZE, column, slot % LEAF_SIZE] = value
    box = nodes.first_leaf + slot // LEAF_SIZE
    while box >= 0:
        node, lane = box // LANES, box % LANES
        low, high = boxes[node, column, 0, lane], boxes[node, column, 1, lane]
        if low <= value <= high:
            break
        boxes[node, column, 0, lane] = min(low, value)
        boxes[node, column, 1, lane] = max(high, value)
        box = node - 1


@inlined
def remove_point(nodes: Nodes, slot: int) -> None:
    """Empty a slot. The boxes stay as they are."""
    leaf, lane = slot // LEAF_SIZE, slot % LEAF_SIZE
    for column in range(nodes.leaves.shape[1]):
        nodes.leaves[leaf, column, lane] = np.inf
    if len(nodes.leaves32):
        nodes.leaves32[leaf, -1, lane] = np.inf
