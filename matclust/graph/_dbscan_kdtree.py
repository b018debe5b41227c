"""Euclidean DBSCAN on the kd-tree, in three passes: core points, clusters, border points.

Counting stops at minpts, and joining skips any box whose core points are all in the query's cluster
already. So a wide radius costs no more than a narrow one. Sets of a leaf's points are bit masks.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined, kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES, mask_bits
from matclust._runtime.union_find import find, union
from matclust.graph._dbscan import NOISE
from matclust.neighbours._kdtree import KDTree, screen
from matclust.neighbours._kdtree.nearest import STACK_SIZE, squares_to_boxes, squares_to_points
from matclust.neighbours._kdtree.nodes import LEAF_SIZE, Nodes

_ROOT = -1  # The box that stands for the whole tree.
_STEPS_PER_CALL = 2e9

# The powers of two below 2^36 differ modulo 37.
_BIT_OF_REMAINDER = np.zeros(37, np.int64)
_BIT_OF_REMAINDER[[(1 << bit) % 37 for bit in range(36)]] = range(36)


class Search(NamedTuple):
    """A tree, its points in slot order, and the largest square that makes a neighbour."""

    nodes: Nodes
    points: np.ndarray
    bound: float
    screened: bool  # Whether estimates in float32 come first.


class Cores(NamedTuple):
    """What is known of the core points in each box. A box's members are its points or children."""

    members: np.ndarray  # The members that are, or hold, a core point.
    first: np.ndarray  # The slot of the box's first core point.
    unjoined: np.ndarray  # The members that are not yet known to be in that point's cluster.


@inlined
def _lowest_bit(bits: int) -> int:
    return _BIT_OF_REMAINDER[np.uint64(bits & -bits) % np.uint64(37)]


@inlined
def _count_bits(bits: int) -> int:
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    return (((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24) & 0xFF


@inlined
def _query(search: Search, slot: int, query32: np.ndarray) -> np.ndarray:
    """A point. If it has many columns, `query32` is made ready to screen leaves for it."""
    x = search.points[slot]
    if search.screened:
        screen.prepare_query(search.nodes, x, query32)
    return x


@inlined
def _near_points(search: Search, leaf: int, x: np.ndarray, query32: np.ndarray) -> int:
    if search.screened:
        estimates = screen.estimate(search.nodes, leaf, query32)
        if screen.rules_out(search.nodes, leaf, estimates, query32, False, 0.0, search.bound):
            return 0
    a, b, c, d = squares_to_points(search.nodes, leaf, x)
    low = mask_bits(a <= search.bound) | mask_bits(b <= search.bound) << LANES
    high = mask_bits(c <= search.bound) | mask_bits(d <= search.bound) << LANES
    return low | high << 2 * LANES


@inlined
def _push_near_children(
    search: Search, box: int, allowed: int, x: np.ndarray, stack: np.ndarray, depth: int
) -> int:
    near = mask_bits(squares_to_boxes(search.nodes, box + 1, x) <= search.bound) & allowed
    while near:
        stack[np.uint64(depth)] = (box + 1) * LANES + _lowest_bit(near)
        depth += 1
        near &= near - 1
    return depth


@allocating_kernel
def _count_neighbours(
    search: Search, minpts: int, counts: np.ndarray, start: int, stop: int
) -> None:
    """Count each point's neighbours, its own leaf first, until there are minpts."""
    stack = np.empty(STACK_SIZE, np.int64)
    query32 = np.empty(len(search.nodes.frame), np.float32)
    for slot in range(start, stop):
        x, own = _query(search, slot, query32), slot // LEAF_SIZE
        count = _count_bits(_near_points(search, own, x, query32))
        stack[0], depth = _ROOT, 1
        while depth and count < minpts:
            depth -= 1
            leaf = stack[depth] - search.nodes.first_leaf
            if leaf < 0:
                depth = _push_near_children(search, stack[depth], 255, x, stack, depth)
            elif leaf != own:
                count += _count_bits(_near_points(search, leaf, x, query32))
        counts[slot] = count


@kernel
def _locate_cores(core: np.ndarray, first_leaf: int, cores: Cores) -> None:
    """Fill `members` and `first`. The root's entries are the last ones."""
    for slot in range(len(core)):
        box, member = first_leaf + slot // LEAF_SIZE, slot % LEAF_SIZE
        while core[slot]:
            known = cores.members[box]
            cores.members[box] |= 1 << member
            if known:
                break
            cores.first[box] = slot
            if box == _ROOT:
                break
            box, member = box // LANES - 1, box % LANES


@inlined
def _is_joined(cores: Cores, first_leaf: int, box: int, root: int, parent: np.ndarray) -> bool:
    """Whether all of a box's core points are known to be in the set of its first, `root`."""
    unjoined = cores.unjoined[box]
    while unjoined:
        member = _lowest_bit(unjoined)
        if box >= first_leaf:
            slot = (box - first_leaf) * LEAF_SIZE + member
        elif cores.unjoined[(box + 1) * LANES + member]:
            break
        else:
            slot = cores.first[(box + 1) * LANES + member]
        if find(parent, slot) != root:
            break
        unjoined &= unjoined - 1
    cores.unjoined[box] = unjoined
    return not unjoined


@allocating_kernel
def _join_cores(search: Search, cores: Cores, slots: np.ndarray, parent: np.ndarray) -> None:
    """Join each of some core points to its core neighbours in its own leaf and earlier ones."""
    stack, first_leaf = np.empty(STACK_SIZE, np.int64), search.nodes.first_leaf
    query32 = np.empty(len(search.nodes.frame), np.float32)
    for slot in slots:
        x, root = _query(search, slot, query32), find(parent, slot)
        stack[0], depth = _ROOT, 1
        while depth:
            depth -= 1
            box = stack[depth]
            if cores.first[box] > slot:
                continue
            other = find(parent, cores.first[box])
            joined = _is_joined(cores, first_leaf, box, other, parent)
            if other == root and joined:
                continue
            if box < first_leaf:
                depth = _push_near_children(search, box, cores.members[box], x, stack, depth)
                continue
            near = _near_points(search, box - first_leaf, x, query32) & cores.members[box]
            # The points that are known to be with the leaf's first need one union between them.
            if near & ~cores.unjoined[box]:
                root = union(parent, root, other)
            near &= cores.unjoined[box]
            while near:
                root = union(parent, root, (box - first_leaf) * LEAF_SIZE + _lowest_bit(near))
                near &= near - 1


@kernel
def _number_clusters(
    parent: np.ndarray, core: np.ndarray, slot_of: np.ndarray, labels: np.ndarray
) -> None:
    """Label the core points, numbering clusters in the order of their first rows."""
    count = 0
    for slot in slot_of:
        if core[slot]:
            root = find(parent, slot)
            if labels[root] == NOISE:
                count += 1
                labels[root] = count
            labels[slot] = labels[root]


@allocating_kernel
def _attach_borders(
    search: Search, cores: Cores, slots: np.ndarray, labels: np.ndarray, start: int, stop: int
) -> None:
    """Give each of some other points the lowest label among its core neighbours."""
    stack = np.empty(STACK_SIZE, np.int64)
    query32 = np.empty(len(search.nodes.frame), np.float32)
    for slot in slots[start:stop]:
        x = _query(search, slot, query32)
        stack[0], depth = _ROOT, 1
        while depth:
            depth -= 1
            box = stack[depth]
            leaf = box - search.nodes.first_leaf
            if leaf < 0:
                depth = _push_near_children(search, box, cores.members[box], x, stack, depth)
                continue
            near = _near_points(search, leaf, x, query32) & cores.members[box]
            while near:
                label = labels[leaf * LEAF_SIZE + _lowest_bit(near)]
                if labels[slot] == NOISE or label < labels[slot]:
                    labels[slot] = label
                near &= near - 1


def largest_square(radius: float) -> float:
    """The largest double whose square root is at most `radius`."""
    square = min(radius, 1e150) ** 2
    while np.sqrt(square) > radius:
        square = np.nextafter(square, 0)
    while radius < 1e150 and np.sqrt(np.nextafter(square, np.inf)) <= radius:
        square = np.nextafter(square, np.inf)
    return float(square)


def label_by_tree(X: np.ndarray, bound: float, minpts: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and which rows are core points. Neighbours are within the square `bound`."""
    n = len(X)
    tree = KDTree(X)
    search = Search(
        tree.nodes, tree.points, bound, X.shape[1] >= 16 and len(tree.nodes.leaves32) > 0
    )
    counts = np.empty(n, np.int64)
    # A search scans a few leaves in two dimensions, and most of them in many.
    steps = min(n, LEAF_SIZE << min(X.shape[1], 30)) * X.shape[1] / LANES + 200
    parallel_for(_count_neighbours, n, n * steps, search, minpts, counts, label="dbscan")
    core = counts >= minpts
    cores = Cores(*np.zeros((3, tree.nodes.first_leaf + len(tree.nodes.leaves) + 1), np.int64))
    _locate_cores(core, tree.nodes.first_leaf, cores)
    cores.unjoined[:] = cores.members

    slots = np.flatnonzero(core)
    parent = np.arange(n)
    batch = int(_STEPS_PER_CALL / steps) + 1
    with Progress("dbscan", len(slots)) as progress:
        for start in range(0, len(slots), batch):
            _join_cores(search, cores, slots[start : start + batch], parent)
            progress.reach(start + batch)
    labels = np.full(n, NOISE)
    slot_of = np.empty(n, np.int64)
    slot_of[tree.order] = np.arange(n)
    _number_clusters(parent, core, slot_of, labels)

    borders = np.flatnonzero(~core & (counts > 1))
    arguments = search, cores, borders, labels
    parallel_for(_attach_borders, len(borders), len(borders) * steps, *arguments, label="dbscan")
    return labels[slot_of], core[slot_of]
