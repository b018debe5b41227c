"""Rules out a kd-tree's leaves by estimates in single precision, as in `estimates`.

A leaf that is not ruled out is measured exactly, so no result depends on the estimates.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.simd import Singles, all_less, load_singles, multiply_add, splat_singles
from matclust.distance._estimates import WIDE, error_share
from matclust.neighbours._kdtree_kernels import LEAF, Nodes


@inlined
def sketch(nodes: Nodes, Q: np.ndarray, query: int, sketches: np.ndarray, row: int) -> None:
    """Write -2x for a query in the tree's frame, and then at most |x|^2."""
    p, frame, square = Q.shape[1], nodes.frame, 0.0
    for column in range(p):
        value = (Q[query, column] - frame[column]) * frame[p]
        sketches[row, column], square = -2 * value, square + value * value
    # The constant covers underflow. Far outside the frame, NaN rules nothing out.
    sketches[row, p] = square * (1 - error_share(p)) - 1e-30 if square < 1e30 else np.nan


@inlined
def estimates(nodes: Nodes, leaf: int, sketches: np.ndarray) -> tuple[Singles, Singles]:
    """|y|^2 - 2 x.y for the first sketch and each half of a leaf."""
    rough, p = nodes.rough, sketches.shape[1] - 1
    at = leaf * (p + 2) * LEAF
    a, b = load_singles(rough, at + (p + 1) * LEAF), load_singles(rough, at + (p + 1) * LEAF + WIDE)
    for column in range(np.uint64(p)):
        x = splat_singles(sketches[0, column])
        a = multiply_add(a, x, load_singles(rough, at))
        b = multiply_add(b, x, load_singles(rough, at + WIDE))
        at += LEAF
    return a, b


@inlined
def band_estimates(
    nodes: Nodes, leaf: int, lane: int, sketches: np.ndarray, band: int
) -> tuple[Singles, Singles, Singles, Singles]:
    """As `estimates`, for four sketches and the half of a leaf that starts at `lane`."""
    rough, p = nodes.rough, sketches.shape[1] - 1
    at = leaf * (p + 2) * LEAF + lane
    a = b = c = d = load_singles(rough, at + (p + 1) * LEAF)
    for column in range(np.uint64(p)):
        y = load_singles(rough, at)
        a = multiply_add(a, splat_singles(sketches[band, column]), y)
        b = multiply_add(b, splat_singles(sketches[band + 1, column]), y)
        c = multiply_add(c, splat_singles(sketches[band + 2, column]), y)
        d = multiply_add(d, splat_singles(sketches[band + 3, column]), y)
        at += LEAF
    return a, b, c, d


@inlined
def rule_out(
    nodes: Nodes,
    leaf: int,
    a: Singles,
    b: Singles,
    sketches: np.ndarray,
    row: int,
    weighted: bool,
    tag: float,
    bar: float,
) -> bool:
    """Whether the estimates a and b prove that nothing in a leaf costs less than `bar`."""
    p = sketches.shape[1] - 1
    bar = bar * nodes.frame[p] * nodes.frame[p] * (1 + error_share(p))
    if weighted:
        at = (leaf * (p + 2) + p) * LEAF
        a = multiply_add(a, splat_singles(-bar), load_singles(nodes.rough, at))
        b = multiply_add(b, splat_singles(-bar), load_singles(nodes.rough, at + WIDE))
        bar *= tag
    limit = splat_singles(bar - np.float64(sketches[row, p]))
    return all_less(limit, a) & all_less(limit, b)
