"""Rules out leaves by distances estimated in float32, with a bound on their error.

With many columns a search looks into many leaves in vain. The estimate |x|^2 - 2 x.y + |y|^2 costs
a quarter of the exact sum. A leaf that it does not rule out is measured exactly, so no result
depends on it. A leaf's float32 copy holds its coordinates, its tags and a lower bound on |y|^2.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Singles,
    all_less,
    load,
    load_singles,
    multiply_add,
    splat,
    splat_singles,
    store,
    where,
)
from matclust.distance._estimates import error_share
from matclust.neighbours._kdtree.nodes import LEAF_SIZE, Nodes

HALF_LEAF = LEAF_SIZE // 2  # One vector of float32.


@helper
def update_float32(nodes: Nodes, slot: int) -> None:
    """Bring up to date the float32 copy of a slot, and of the rest of its vector."""
    leaves, leaves32, frame = nodes.leaves, nodes.leaves32, nodes.frame
    if not len(leaves32):
        return
    p = len(frame) - 1
    leaf, lane = slot // LEAF_SIZE, slot % LEAF_SIZE // LANES * LANES
    source = leaf * (p + 1) * LEAF_SIZE + lane
    target = leaf * (p + 2) * LEAF_SIZE + lane
    live = load(leaves, source) < np.inf
    squares = splat(0.0)
    for column in range(p):
        values = (load(leaves, source + column * LEAF_SIZE) - frame[column]) * frame[p]
        store(leaves32, target + column * LEAF_SIZE, where(live, values, 0.0))
        squares = squares + values * values
    store(leaves32, target + p * LEAF_SIZE, where(live, load(leaves, source + p * LEAF_SIZE), 0.0))
    store(leaves32, target + (p + 1) * LEAF_SIZE, squares * (1 - error_share(p)))


@kernel
def fill_float32(nodes: Nodes, start: int, stop: int) -> None:
    """Make the float32 copy of some leaves."""
    for slot in range(start * LEAF_SIZE, stop * LEAF_SIZE, LANES):
        update_float32(nodes, slot)


@inlined
def prepare_query(nodes: Nodes, x: np.ndarray, query32: np.ndarray) -> None:
    """Write -2x in the tree's frame, and then a lower bound on |x|^2."""
    p, frame = len(x), nodes.frame
    square = 0.0
    for column in range(p):
        value = (x[column] - frame[column]) * frame[p]
        query32[column] = -2 * value
        square += value * value
    # The constant covers underflow. Far outside the frame, NaN rules nothing out.
    query32[p] = square * (1 - error_share(p)) - 1e-30 if square < 1e30 else np.nan


@inlined
def estimate(nodes: Nodes, leaf: int, query32: np.ndarray) -> tuple[Singles, Singles]:
    """|y|^2 - 2 x.y for each half of a leaf."""
    leaves32, p = nodes.leaves32, len(query32) - 1
    at = leaf * (p + 2) * LEAF_SIZE
    front = load_singles(leaves32, at + (p + 1) * LEAF_SIZE)
    back = load_singles(leaves32, at + (p + 1) * LEAF_SIZE + HALF_LEAF)
    for column in range(np.uint64(p)):
        x = splat_singles(query32[column])
        front = multiply_add(front, x, load_singles(leaves32, at))
        back = multiply_add(back, x, load_singles(leaves32, at + HALF_LEAF))
        at += LEAF_SIZE
    return front, back


@inlined
def estimate_two(nodes: Nodes, leaf: int, queries32: np.ndarray) -> tuple[Singles, ...]:
    """As `estimate`, for the first two queries. More would not fit AVX2's registers."""
    leaves32, p = nodes.leaves32, queries32.shape[1] - 1
    at = leaf * (p + 2) * LEAF_SIZE
    a = c = load_singles(leaves32, at + (p + 1) * LEAF_SIZE)
    b = d = load_singles(leaves32, at + (p + 1) * LEAF_SIZE + HALF_LEAF)
    for column in range(np.uint64(p)):
        front, back = load_singles(leaves32, at), load_singles(leaves32, at + HALF_LEAF)
        x = splat_singles(queries32[0, column])
        a, b = multiply_add(a, x, front), multiply_add(b, x, back)
        x = splat_singles(queries32[1, column])
        c, d = multiply_add(c, x, front), multiply_add(d, x, back)
        at += LEAF_SIZE
    return a, b, c, d


@inlined
def rules_out(
    nodes: Nodes,
    leaf: int,
    estimates: tuple[Singles, Singles],
    query32: np.ndarray,
    weighted: bool,
    tag: float,
    bound: float,
) -> bool:
    """Whether the estimates prove that no point of a leaf costs less than `bound`."""
    front, back = estimates
    p = len(query32) - 1
    bound = bound * nodes.frame[p] * nodes.frame[p] * (1 + error_share(p))
    if weighted:
        tags, negated = (leaf * (p + 2) + p) * LEAF_SIZE, splat_singles(-bound)
        front = multiply_add(front, negated, load_singles(nodes.leaves32, tags))
        back = multiply_add(back, negated, load_singles(nodes.leaves32, tags + HALF_LEAF))
        bound *= tag
    limit = splat_singles(bound - np.float64(query32[p]))
    return all_less(limit, front) & all_less(limit, back)
