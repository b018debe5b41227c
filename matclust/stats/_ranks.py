"""Ranks, with ties sharing their mean."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.resources import thread_count

_BLOCK = 1 << 17  # Values handled at a time, few enough to stay in the cache.


def row_ranks(X: np.ndarray) -> np.ndarray:
    """Ranks within each row. A NaN stays NaN.

    >>> row_ranks(np.array([[5.0, 1.0, 5.0]]))
    array([[2.5, 1. , 2.5]])
    """
    ranks = np.empty(X.shape)
    height = max(_BLOCK // max(X.shape[1], 1), 8)  # Whole cache lines, if X is a transpose.

    def rank_block(number: int) -> None:
        block = slice(number * height, (number + 1) * height)
        rows = ranks[block]
        rows[:] = X[block]
        _replace_by_ranks(rows, rows.argsort())

    if len(X) <= height:
        rank_block(0)
    else:
        parallel_tasks(rank_block, -(-len(X) // height), "ranks", thread_count())
    return ranks


@kernel
def _replace_by_ranks(rows: np.ndarray, orders: np.ndarray) -> None:
    for number in range(len(rows)):
        values, order = rows[number], orders[number]
        first = 0
        while first < len(order) and not np.isnan(values[order[first]]):
            end = first + 1
            while end < len(order) and values[order[end]] == values[order[first]]:
                end += 1
            for place in range(first, end):
                values[order[place]] = (first + end + 1) / 2
            first = end
