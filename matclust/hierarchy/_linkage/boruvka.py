"""Single linkage from rows: Boruvka's rounds on a kd-tree.

One search lists each point's few nearest neighbours, and most rounds are settled from the lists.
A point searches again only when its list lies wholly in its own part and it might still hold that
part's cheapest edge. The largest part never searches: the others will find it.
"""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.progress import Progress
from matclust.hierarchy._linkage import boruvka_kernels as foreign
from matclust.hierarchy._tree import rising
from matclust.neighbours._kdtree import KdTree
from matclust.neighbours._nearest import FOREIGN, OTHER

_LISTED = 3  # Neighbours. Longer lists cost more at first than they save later.

# A few points of a large part search first, so that the rest have a low cost to beat.
_STRIDES = (257, 17, 1)

Lists = tuple[np.ndarray, np.ndarray]  # For each slot: squared distances, rising, and their slots.


def nearest_lists(index: KdTree, progress: Progress) -> Lists:
    """Each point's few nearest neighbours."""
    n = len(index.points)
    costs, slots = np.full((n, min(_LISTED, n - 1)), np.inf), np.arange(n, dtype=np.int64)
    return costs, index.search(
        OTHER, index.points, slots, costs, lambda k: progress.reach(k / n / 2)
    )


def spanning_edges(
    index: KdTree, costs: np.ndarray, ends: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The slots that a minimum spanning tree's edges join, and their squared lengths, rising.

    The lists that it starts from are overwritten.
    """
    points = index.points
    n, everyone = len(points), np.arange(len(points), dtype=np.int64)
    forest = foreign.Forest(
        everyone.astype(np.int32),
        costs,
        ends,
        floor=np.empty(n),
        end=np.empty(n, np.int32),
        informed=everyone,
        best=np.empty(n),
        size=np.ones(n, np.int32),
    )
    edges, lengths = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    asking, bars, room = np.empty(n, np.int64), np.empty((n, 1)), np.empty((2, n), np.int32)
    parts = informed = n
    while parts > 1:
        informed = foreign.recall(forest, parts, informed)
        forest.best[forest.size[:parts].argmax()] = -1.0
        if parts < n:
            index.tag(forest.part)
        for stride in (stride for stride in _STRIDES if parts * stride < n):
            asked = foreign.in_doubt(forest, stride, asking, bars[:, 0])
            found = index.search(FOREIGN, points, asking[:asked], bars[:asked])
            informed = foreign.learn(forest, informed, asking[:asked], bars, found)
        parts = foreign.join(forest, parts, informed, room, edges, lengths)
        progress.reach(1 - math.log(parts, n) / 2)
    order = rising(lengths)
    return edges.take(order, axis=0), lengths.take(order)
