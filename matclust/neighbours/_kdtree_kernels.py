"""Builds and updates a kd-tree laid out for vectors.

Points stand in slots, 32 to a leaf. A leaf holds them column by column, with one more column for
a tag that searches may use; an empty slot is Inf throughout. Three halvings make one level, so a
node has eight children, and their bounding boxes fill the lanes of a group. Group g has the
entries 8g to 8g + 7, entry e bounds group e + 1, and the last level's entries bound the leaves.

With many columns a search looks into many leaves in vain, so the leaves have a copy in single
precision that rules most of them out, as `sketches` tells.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust._runtime.simd import (
    LANES,
    load,
    maximum,
    minimum,
    reduce_max,
    reduce_min,
    splat,
    store,
    where,
)
from matclust.distance._estimates import error_share

LEAF = 4 * LANES

_SAMPLE = 24  # The points that decide which column a node is split on.


class Nodes(NamedTuple):
    """The arrays of a tree of points with p columns."""

    leaves: np.ndarray  # (leaves, p + 1, LEAF)
    boxes: np.ndarray  # (groups, p + 1, 2, LANES): the lower and the upper ends.
    first_leaf: int  # The entry that bounds leaf 0.
    rough: np.ndarray  # (leaves or 0, p + 2, LEAF): singles in the frame, tags, and at most |x|^2.
    frame: np.ndarray  # An origin among the points and, last, a scale.


@inlined
def _widest_column(X: np.ndarray, order: np.ndarray, low: int, high: int) -> int:
    """The column in which a sample of the rows varies most."""
    stride = max((high - low) // _SAMPLE, 2)
    count, widest, most = (high - low + stride - 1) // stride, 0, 0.0
    for column in range(X.shape[1]):
        origin, total, squares = X[order[low], column], 0.0, 0.0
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
def _select(keys: np.ndarray, order: np.ndarray, low: int, middle: int, high: int) -> None:
    """Arrange that no key before `middle` is above one from there on."""
    draw = 1
    while low < middle < high:
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
        third = (high - low) // 3
        at = low + (draw * third >> 31)
        a, b, c = keys[at], keys[at + third], keys[at + 2 * third]
        pivot = max(min(a, b), min(max(a, b), c))
        cut = _partition(keys, order, low, high, pivot)
        if cut == low:
            cut = _partition(keys, order, low, high, np.nextafter(pivot, np.inf))
            low = min(cut, middle)
        elif cut <= middle:
            low = cut
        else:
            high = cut


@kernel
def split(
    X: np.ndarray, order: np.ndarray, keys: np.ndarray, span: int, least: int, start: int, stop: int
) -> None:
    """Halve some blocks of `span` places in `order`, and their halves, down to `least` places."""
    for block in range(start, stop):
        end, width = min((block + 1) * span, len(order)), span
        while width > least:
            for low in range(block * span, end - width // 2, width):
                high = min(low + width, end)
                column = np.uint64(_widest_column(X, order, low, high))
                for at in range(np.uint64(low), np.uint64(high)):
                    keys[at] = X[np.uint64(order[at]), column]
                _select(keys, order, low, low + width // 2, high)
            width //= 2


@kernel
def fill(
    X: np.ndarray, order: np.ndarray, points: np.ndarray, leaves: np.ndarray, start: int, stop: int
) -> None:
    """Copy the rows of X, in order, into `points` and into some leaves. Their tags are 0."""
    p = X.shape[1]
    for leaf in range(start, stop):
        for lane in range(LEAF):
            slot = leaf * LEAF + lane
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
    leaves, boxes, first_leaf, _, _ = nodes
    columns = leaves.shape[1]
    for entry in range(len(boxes) * LANES - 1, -1, -1):
        for column in range(first_column, columns):
            low, high = splat(np.inf), splat(-np.inf)
            if entry < first_leaf and entry + 1 < len(boxes):
                at = ((entry + 1) * columns + column) * 2 * LANES
                low, high = load(boxes, at), load(boxes, at + LANES)
            elif 0 <= entry - first_leaf < len(leaves):
                at = ((entry - first_leaf) * columns + column) * LEAF
                for quarter in range(4):
                    values = load(leaves, at + quarter * LANES)
                    low = minimum(values, low)
                    high = maximum(where(values < np.inf, values, -np.inf), high)
            boxes[entry >> 3, column, 0, entry & 7] = reduce_min(low)
            boxes[entry >> 3, column, 1, entry & 7] = reduce_max(high)


@helper
def roughen(nodes: Nodes, slot: int) -> None:
    """Bring up to date the single-precision copy of a slot, and of the rest of its vector."""
    leaves, _, _, rough, frame = nodes
    if len(rough):
        p, leaf, lane = len(frame) - 1, slot // LEAF, slot % LEAF // LANES * LANES
        source, target = leaf * (p + 1) * LEAF + lane, leaf * (p + 2) * LEAF + lane
        live, squares = load(leaves, source) < np.inf, splat(0.0)
        for column in range(p):
            values = (load(leaves, source + column * LEAF) - frame[column]) * frame[p]
            store(rough, target + column * LEAF, where(live, values, 0.0))
            squares = squares + values * values
        store(rough, target + p * LEAF, where(live, load(leaves, source + p * LEAF), 0.0))
        store(rough, target + (p + 1) * LEAF, squares * (1 - error_share(p)))


@kernel
def roughen_all(nodes: Nodes, start: int, stop: int) -> None:
    """Make the single-precision copy of some leaves."""
    for slot in range(start * LEAF, stop * LEAF, LANES):
        roughen(nodes, slot)


@inlined
def put(nodes: Nodes, slot: int, column: int, value: float) -> None:
    """Change one coordinate of a point, and stretch the boxes above it to fit."""
    leaves, boxes, first_leaf, _, _ = nodes
    leaves[slot // LEAF, column, slot % LEAF] = value
    entry = first_leaf + slot // LEAF
    while entry >= 0:
        group, lane = entry >> 3, entry & 7
        low, high = boxes[group, column, 0, lane], boxes[group, column, 1, lane]
        if low <= value <= high:
            break
        boxes[group, column, 0, lane] = min(low, value)
        boxes[group, column, 1, lane] = max(high, value)
        entry = group - 1


@inlined
def vacate(nodes: Nodes, slot: int) -> None:
    """Take a point out. The boxes stay as they are."""
    for column in range(nodes.leaves.shape[1]):
        nodes.leaves[slot // LEAF, column, slot % LEAF] = np.inf
    if len(nodes.rough):
        nodes.rough[slot // LEAF, -1, slot % LEAF] = np.inf
