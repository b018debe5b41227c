"""The kd-tree. No result depends on the number of threads.

Whether boxes prune depends on the data more than on the number of columns, so each batch of
queries measures it on a sample, and goes by brute force if they do not.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust._runtime.panels import empty_aligned
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.neighbours._kdtree.nearest import Batch, Cost, search_all_leaves, search_tree
from matclust.neighbours._kdtree.nodes import (
    LEAF_SIZE,
    Nodes,
    fill_leaves,
    fit_boxes,
    split_blocks,
)
from matclust.neighbours._kdtree.screen import fill_float32

# A search that scans more than this fraction of the leaves is no better than brute force.
MAX_USEFUL_FRACTION = 0.4

_SAMPLE_QUERIES = 12
_SCREENED_COLUMNS = range(6, 100_000)  # Where the float32 copy pays, and its error bound holds.
_BLOCK_SIZE = 4096  # A block of this many points is split down to its leaves by one thread.
_STEPS_BETWEEN_REPORTS = 4e9


class KDTree:
    """A kd-tree of finite, C-contiguous float64 rows.

    Attributes
    ----------
    order : ndarray
        The row of X in each slot.
    points : ndarray
        `X[order]`.
    nodes : Nodes
        What kernels search.
    leaves_per_query : float
        How many leaves a query of the last `search` scanned.
    """

    def __init__(self, X: np.ndarray) -> None:
        n, p = X.shape
        self.order = median_split_order(X)
        self.points = np.empty_like(X)
        self.leaves_per_query = 0.0
        leaves = -(-n // LEAF_SIZE)
        first_leaf, level_size = 0, LANES
        while level_size < leaves:
            first_leaf += level_size
            level_size *= LANES
        screened = p in _SCREENED_COLUMNS
        self.nodes = Nodes(
            leaves=empty_aligned((leaves, p + 1, LEAF_SIZE)),
            boxes=empty_aligned((-(-(first_leaf + leaves) // LANES), p + 1, 2, LANES)),
            first_leaf=first_leaf,
            leaves32=empty_aligned((leaves if screened else 0, p + 2, LEAF_SIZE), np.float32),
            frame=np.zeros(p + 1),
        )
        parallel_for(fill_leaves, leaves, 4 * X.size, X, self.order, self.points, self.nodes.leaves)
        self.fit_boxes()
        if screened:
            sample = np.sort(self.points[:: -(-n // 15)], axis=0)
            root = self.nodes.boxes[0, :p]
            extent = (root[:, 1].max(axis=1) - root[:, 0].min(axis=1)).max()
            self.nodes.frame[:p] = sample[len(sample) // 3]
            self.nodes.frame[p] = 1 / max(extent, 1e-150)
            self._fill_float32()

    def _fill_float32(self) -> None:
        leaves32 = self.nodes.leaves32
        parallel_for(fill_float32, len(leaves32), leaves32.size / 4, self.nodes)

    def fit_boxes(self) -> None:
        """Tighten the boxes, after points have moved or left."""
        fit_boxes(self.nodes, 0)

    def set_tags(self, tags: np.ndarray) -> None:
        """Give each slot the number that the costs WEIGHTED and OTHER_TAG go by."""
        column = self.nodes.leaves[:, -1]
        full, rest = divmod(len(tags), LEAF_SIZE)
        column[:full] = tags[: full * LEAF_SIZE].reshape(full, LEAF_SIZE)
        column[full:, :rest] = tags[full * LEAF_SIZE :]
        fit_boxes(self.nodes, self.points.shape[1])
        self._fill_float32()

    def fraction_scanned(
        self, cost: Cost, Q: np.ndarray, rows: np.ndarray, costs: np.ndarray
    ) -> float:
        """The fraction of the leaves that a `search` scans, by a sample of its queries."""
        step = -(-len(rows) // _SAMPLE_QUERIES)
        rows, costs = rows[::step].copy(), costs[::step].copy()
        sample = Batch(int(cost), Q, rows, costs, np.empty(costs.shape, np.int64))
        scanned: int = search_tree(self.nodes, sample, 0, len(rows))
        return scanned / len(rows) / len(self.nodes.leaves)

    def search(
        self,
        cost: Cost,
        Q: np.ndarray,
        rows: np.ndarray,
        costs: np.ndarray,
        report: Callable[[int], object] | None = None,
    ) -> np.ndarray:
        """Find the cheapest points for each of some rows of Q, and return their slots.

        A query's row of `costs` comes in as upper bounds, and is lowered to those points' costs. A
        slot is -1 where no point was cheap enough. `report` hears how many queries are done.
        """
        slots = np.full(costs.shape, -1, np.int64)
        if not len(rows):
            return slots
        fraction = self.fraction_scanned(cost, Q, rows, costs)
        self.leaves_per_query = fraction * len(self.nodes.leaves)
        search = search_tree
        if fraction > MAX_USEFUL_FRACTION and len(self.nodes.leaves32):
            search, fraction = search_all_leaves, 1.0
        points_per_query = fraction * len(self.points) + 4 * LEAF_SIZE
        steps_per_query = points_per_query * (Q.shape[1] + 8) + 256 * costs.shape[1]
        batch_size = int(_STEPS_BETWEEN_REPORTS / steps_per_query) + 1
        for start in range(0, len(rows), batch_size):
            part = slice(start, start + batch_size)
            batch = Batch(int(cost), Q, rows[part], costs[part], slots[part])
            count = len(batch.rows)
            parallel_for(search, count, count * steps_per_query / (2 * LANES), self.nodes, batch)
            if report:
                report(start + count)
        return slots


def median_split_order(X: np.ndarray) -> np.ndarray:
    """The rows, ordered so that each aligned run of 2^k leaves is a cell of the tree."""
    n, p = X.shape
    order, keys = np.arange(n, dtype=np.int64), np.empty(n)
    span = 1 << (n - 1).bit_length()
    while span > LEAF_SIZE:
        least = span // 2 if span > _BLOCK_SIZE else LEAF_SIZE
        steps = n * (16 + p // 4) * (span // least).bit_length()
        parallel_for(split_blocks, -(-n // span), steps, X, order, keys, span, least)
        span = least
    return order
