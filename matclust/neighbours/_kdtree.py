"""Exact nearest neighbours by Euclidean distance: a kd-tree, or brute force where that is quicker.

Whether boxes prune depends on the data more than on the number of columns, so each batch of
queries measures it on a sample. No result depends on the number of threads.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.neighbours import _kdtree_kernels as kdtree
from matclust.neighbours import _nearest as nearest
from matclust.neighbours._kdtree_kernels import LEAF

PRUNES = 0.4  # A search that scans more than this share of the leaves is no better than a sweep.

_PROBES = 12
_SCREENED = range(6, 100_000)  # The numbers of columns for which single precision pays.
_BLOCK = 4096  # Points. A block of this many is split down to its leaves in one go.
_BETWEEN_REPORTS = 4e9  # Steps.


class KdTree:
    """The finite rows of X, in slots: `points` is `X[order]`."""

    def __init__(self, X: np.ndarray) -> None:
        n, p = X.shape
        self.effort = 0.0  # The leaves that a query of the last search scanned.
        self.order = order = np.arange(n, dtype=np.int64)
        keys, span = np.empty(n), max(1 << (n - 1).bit_length(), LEAF)
        while span > LEAF:
            least = span // 2 if span > _BLOCK else LEAF
            steps = n * (16 + p // 4) * (span // least).bit_length()
            parallel_for(kdtree.split, -(-n // span), steps, X, order, keys, span, least)
            span = least
        count, first_leaf, level = -(-n // LEAF), 0, LANES
        while level < count:
            first_leaf, level = first_leaf + level, level * LANES
        self.points = np.empty_like(X)
        self.nodes = kdtree.Nodes(
            _aligned((count, p + 1, LEAF)),
            _aligned((-(-(first_leaf + count) // LANES), p + 1, 2, LANES)),
            first_leaf,
            _aligned((count * (p in _SCREENED), p + 2, LEAF), np.float32),
            np.zeros(p + 1),
        )
        parallel_for(kdtree.fill, count, 4 * X.size, X, order, self.points, self.nodes.leaves)
        self.fit()
        if p in _SCREENED:
            frame, root = self.nodes.frame, self.nodes.boxes[0, :p]
            frame[:p] = np.sort(self.points[:: -(-n // 15)], axis=0)[min(n, 15) // 3]
            frame[p] = 1 / max(
                float((root[:, 1].max(axis=1) - root[:, 0].min(axis=1)).max()), 1e-150
            )
            self._roughen()

    def _roughen(self) -> None:
        rough = self.nodes.rough
        parallel_for(kdtree.roughen_all, len(rough), rough.size / 4, self.nodes)

    def fit(self, first_column: int = 0) -> None:
        """Tighten the boxes, after points have moved or left."""
        kdtree.fit_boxes(self.nodes, first_column)

    def tag(self, tags: np.ndarray) -> None:
        """Give each point the number that weighted and foreign searches go by."""
        column, whole = self.nodes.leaves[:, -1], len(tags) // LEAF
        column[:whole] = tags[: whole * LEAF].reshape(whole, LEAF)
        column[whole:, : len(tags) % LEAF] = tags[whole * LEAF :]
        self.fit(self.points.shape[1])
        if len(self.nodes.rough):
            self._roughen()

    def share_scanned(
        self, goal: int, Q: np.ndarray, queries: np.ndarray, costs: np.ndarray
    ) -> float:
        """The share of the leaves that a search takes, by a sample of `queries`."""
        sample = slice(None, None, -(-len(queries) // _PROBES))
        queries, costs = queries[sample].copy(), costs[sample].copy()
        scanned = nearest.search(
            self.nodes, goal, Q, queries, costs, np.empty(costs.shape, np.int64), 0, len(queries)
        )
        return float(scanned) / len(queries) / len(self.nodes.leaves)

    def search(
        self,
        goal: int,
        Q: np.ndarray,
        queries: np.ndarray,
        costs: np.ndarray,
        report: Callable[[int], object] = int,
    ) -> np.ndarray:
        """Lower each row of `costs` to those of a query's cheapest points, and give their slots.

        `goal` is from `kernels.nearest`, and `queries` are rows of Q. A slot is -1 where no point
        was cheap enough. `report` hears now and then how many queries are done.
        """
        ends = np.full(costs.shape, -1, np.int64)
        if not len(queries):
            return ends
        share = self.share_scanned(goal, Q, queries, costs)
        self.effort = share * len(self.nodes.leaves)
        blind = share > PRUNES and len(self.nodes.rough) > 0
        loop, share = (nearest.sweep, 1.0) if blind else (nearest.search, share)
        each = (share * len(self.points) + 4 * LEAF) * (Q.shape[1] + 8) + 256 * costs.shape[1]
        batch = int(_BETWEEN_REPORTS / each) + 1
        for start in range(0, len(queries), batch):
            some = [array[start : start + batch] for array in (queries, costs, ends)]
            count = len(some[0])
            parallel_for(loop, count, count * each / (2 * LANES), self.nodes, goal, Q, *some)
            report(start + count)
        return ends


def _aligned(shape: tuple[int, ...], dtype: type = np.float64) -> np.ndarray:
    """An empty array in which no vector straddles two cache lines."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + 64, np.uint8)
    skip = -room.ctypes.data % 64
    return room[skip : skip + size].view(dtype).reshape(shape)
