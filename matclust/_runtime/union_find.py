"""Disjoint sets of the numbers below n, held as an array of parents that starts as `arange(n)`."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined


@inlined
def find(parent: np.ndarray, member: int) -> int:
    """The root of a member's set, with path halving."""
    while parent[np.uint64(member)] != member:
        grandparent = parent[np.uint64(parent[np.uint64(member)])]
        parent[np.uint64(member)] = grandparent
        member = grandparent
    return member


@inlined
def union(parent: np.ndarray, a: int, b: int) -> int:
    """Join the sets of two members. Returns the root, which is the set's lowest member."""
    a, b = find(parent, a), find(parent, b)
    parent[np.uint64(max(a, b))] = min(a, b)
    return min(a, b)
