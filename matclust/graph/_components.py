"""The connected components of a graph."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.union_find import union


@kernel
def join_edges(parent: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> None:
    """Join the sets at the two ends of each edge."""
    for edge in range(len(tails)):
        union(parent, tails[edge], heads[edge])


def component_numbers(parent: np.ndarray) -> np.ndarray:
    """Each member's set, numbered from 0 in the order of their lowest members."""
    while not np.array_equal(grandparent := parent[parent], parent):
        parent = grandparent
    return (np.cumsum(parent == np.arange(len(parent))) - 1)[parent]
