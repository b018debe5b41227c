"""Sets copies aside in a vector of distances. They merge first, and then stand as one leaf."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust.hierarchy._linkage import copies_kernels as copies


def merge_copies(first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The children of the links that join copies, and the tie rule's list of nodes after them.

    `first` is the first leaf that equals each.
    """
    n = len(first)
    links = int(np.count_nonzero(first != np.arange(n)))
    if not links:
        return np.empty((0, 2), np.int64), np.arange(n, dtype=np.int64)
    children, room = np.empty((links, 2), np.int64), np.empty((4, 2 * n), np.int64)
    copies.order_copies(first, room, np.zeros(n), children)
    return children, room[0, links:n]


def distances_between(y: np.ndarray, kind: np.ndarray, m: int) -> np.ndarray | None:
    """The distances between the m kinds of leaves. None unless a kind's leaves are all copies."""
    members, begins = kind.argsort(), np.append(0, np.bincount(kind).cumsum())
    between, faults = np.empty(m * (m - 1) // 2), np.empty(m, bool)
    parallel_for(
        copies.between_kinds, m, len(y) + 4 * m * m, y, kind, members, begins, between, faults
    )
    return None if faults.any() else between
