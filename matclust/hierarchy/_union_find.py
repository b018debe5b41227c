"""Disjoint sets, as a forest with path halving."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined


@inlined
def find_root(parent: np.ndarray, member: int) -> int:
    """The root of a member's set."""
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member
