"""Reads MATLAB's Z into a tree, finding the first thing wrong with it."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, kernel

NOT_A_NODE, USED_TWICE, NEGATIVE_HEIGHT = 1, 2, 3


@allocating_kernel
def read_links(Z: np.ndarray, children: np.ndarray, heights: np.ndarray) -> tuple[int, int, int]:
    """Fill `children` and `heights`. Returns the fault, or 0, with its row and column."""
    n = len(Z) + 1
    used = np.zeros(2 * n - 1, np.bool_)
    for row in range(n - 1):
        for side in range(2):
            value = Z[row, side]
            if not (1 <= value <= n + row) or value != int(value):
                return NOT_A_NODE, row, side
            node = int(value) - 1
            if used[node]:
                return USED_TWICE, row, side
            used[node] = True
            children[row, side] = node
        if Z[row, 2] < 0:
            return NEGATIVE_HEIGHT, row, 2
        heights[row] = Z[row, 2]
    return 0, 0, 0


@kernel
def write_links(children: np.ndarray, heights: np.ndarray, Z: np.ndarray) -> None:
    """Fill Z, with nodes counted from 1."""
    for row in range(len(Z)):
        Z[row, 0], Z[row, 1], Z[row, 2] = children[row, 0] + 1, children[row, 1] + 1, heights[row]
