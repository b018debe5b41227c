"""Complete, average, weighted and Ward linkage by rounds, where that gives the tie rule's tree.

Under these methods a merge never brings a cluster nearer, so two that are each other's nearest
will merge, whatever happens first. Rounds read the matrix in order, and on every core.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust._runtime.parallel import parallel_tasks, triangle_stripes
from matclust._runtime.progress import Progress
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import LANES
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._linkage import reciprocal_kernels as loops
from matclust.hierarchy._tree import Tree, from_edges

_MOST_PASSES = 10  # Over the whole matrix. Merging in exact order costs about as much.


def link_by_rounds(y: np.ndarray, n: int, rule: int, squared: bool) -> Tree | None:
    """The tree; or None if a tie may shape it, rounds merge too little, or y is out of range."""
    if _often_tied(y, n):
        return None
    ints, reals = np.zeros((7, n + LANES), np.int64), np.ones((5, n + LANES))
    ints[loops.BASE, :n] = condensed_offset(np.arange(n), n)  # type: ignore[arg-type]
    near = np.full((len(triangle_stripes(n)), 3, n + LANES), np.inf)
    names, ends, heights = np.arange(n), np.empty((n - 1, 2), np.int64), np.empty(n - 1)

    def over_rows(m: int, loop: Callable[..., Any], *args: Any) -> np.ndarray:
        parts = triangle_stripes(m)
        parallel_tasks(
            lambda k: loop(*args, near[k], *parts[k]), len(parts), "linkage", thread_count()
        )
        return near[: len(parts)]

    plan, contract = loops.pair_up, loops.contractor(rule)
    m, old, first_pairs = n, y, 0
    with Progress("linkage", n * n) as progress:
        found = over_rows(n, loops.survey, y, n)
        while pairs := plan(found, m, m == n, squared, ints, reals, names, ends, heights):
            first, m, first_pairs = m == n, m - pairs, first_pairs or pairs
            if m == 1:
                return _in_order(ends, heights, first_pairs, squared)
            if m / pairs * m * m / 6 > _MOST_PASSES * len(y):
                break
            new = np.empty(m * (m - 1) // 2) if first else old
            found = over_rows(m, contract, old, squared and first, new, m, pairs, ints, reals)
            old = new
            progress.reach(n * n - m * m)
    return None


def _often_tied(y: np.ndarray, n: int) -> bool:
    """Whether several of the first rows have three nearest later ones: a survey would be vain."""
    rows = (
        y[condensed_offset(row, n) + row + 1 :][: n - 1 - row] for row in range(min(n // 100, 24))
    )
    return sum(int(np.count_nonzero(row == row.min())) > 2 for row in rows) > 2


def _in_order(ends: np.ndarray, heights: np.ndarray, exact: int, squared: bool) -> Tree | None:
    """The merges by height. The first `exact` are of two leaves, so their heights have no error."""
    order = np.argsort(heights)
    ends, heights = ends[order], heights[order]
    close = heights[1:] <= heights[:-1] * loops.MARGIN
    if (close & (np.maximum(order[1:], order[:-1]) >= exact)).any() or heights[-1] == np.inf:
        return None
    if close.any():
        loops.order_ties(ends, heights, order)
        ends = ends[order]
    return from_edges(ends, np.sqrt(heights) if squared else heights)
