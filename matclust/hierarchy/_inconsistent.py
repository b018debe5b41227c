"""The inconsistency of a tree's links (Zahn, 1971).

While it is built, a row of the table holds the mean less the link's own height, the sum of squares
about the mean, and the count. So no digits are lost to a large offset.
"""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import kernel
from matclust.hierarchy._tree import Tree


def inconsistency(tree: Tree, depth: int) -> np.ndarray:
    """Each link's mean, deviation, count and coefficient, over `depth` levels from it down."""
    table = np.empty((len(tree.heights), 4))
    largest, levels = _start_table(*tree, table)
    scale = 2.0 ** min(470 - math.frexp(largest)[1], 1000)  # Keeps the squares in range.
    if depth >= levels:
        _add_levels(*tree, scale, table, True)
    else:
        for _ in range(depth - 1):
            _add_levels(*tree, scale, table, False)
    _finish_table(tree.heights, scale, table)
    return table


@kernel
def _start_table(children: np.ndarray, heights: np.ndarray, table: np.ndarray) -> tuple[float, int]:
    """Fill the table for depth 1. Returns the largest finite height, and the tree's levels."""
    n, largest = len(heights) + 1, 0.0
    for link in range(n - 1):
        if heights[link] < np.inf:
            largest = max(largest, heights[link])
        levels = 1.0
        for child in children[link]:
            if child >= n:
                levels = max(levels, table[child - n, 3] + 1)
        table[link, 0], table[link, 1], table[link, 2], table[link, 3] = 0.0, 0.0, 1.0, levels
    return largest, int(table[n - 2, 3])


@kernel
def _add_levels(
    children: np.ndarray, heights: np.ndarray, scale: float, table: np.ndarray, all_levels: bool
) -> None:
    """Take in one more level, by going down the links, or all levels, by going up them."""
    n = len(heights) + 1
    for step in range(n - 1):
        link = step if all_levels else n - 2 - step
        mean, squares, count = 0.0, 0.0, 1.0
        for child in children[link]:
            if child >= n:
                under = child - n
                gap = (heights[under] - heights[link]) * scale + table[under, 0] - mean
                fraction = table[under, 2] / (count + table[under, 2])
                squares += table[under, 1] + gap * gap * (count * fraction)
                mean += gap * fraction
                count += table[under, 2]
        table[link, 0], table[link, 1], table[link, 2] = mean, squares, count


@kernel
def _finish_table(heights: np.ndarray, scale: float, table: np.ndarray) -> None:
    for link in range(len(heights)):
        mean, count = table[link, 0], table[link, 2]
        deviation = np.sqrt(table[link, 1] / max(count - 1, 1.0))
        table[link, 0], table[link, 1] = heights[link] + mean / scale, deviation / scale
        table[link, 3] = (0.0 - mean) / deviation if deviation != 0 else 0.0
        if not heights[link] < np.inf:
            table[link, 3] = np.nan
