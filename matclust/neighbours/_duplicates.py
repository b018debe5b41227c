"""Equal rows."""

from __future__ import annotations

import numpy as np

from matclust.neighbours import _duplicates_kernels as duplicates


def first_copies(X: np.ndarray) -> np.ndarray:
    """For each row of finite doubles, the first that equals it."""
    n, p = X.shape
    table, first = np.full(2 << n.bit_length(), -1, np.int32), np.empty(n, np.int64)
    find, batch = duplicates.first_copies, 5_000_000 // (p + 8) + 1
    for start in range(0, n, batch):
        find(X, X.view(np.uint64), table, first, start, min(start + batch, n))
    return first


def early_copies(X: np.ndarray, most: int) -> np.ndarray:
    """The rows that have fewer than `most` equal rows before them."""
    first = first_copies(X)
    if np.bincount(first).max() <= most:
        return np.arange(len(X), dtype=np.int64)
    order = first.argsort(kind="stable")
    groups = first[order]
    return np.sort(np.append(order[:most], order[most:][groups[most:] != groups[:-most]]))
