"""Single linkage from rows: Boruvka's rounds on a kd-tree.

One search lists each point's few nearest neighbours, and most rounds are settled from the lists.
A point searches again only when its list lies wholly in its own part and it might still hold that
part's cheapest edge.
"""

from __future__ import annotations

import numpy as np

from matclust.core.kdtree import KdTree
from matclust.core.single import boruvka
from matclust.core.tree import Tree
from matclust.kernels import foreign
from matclust.kernels.nearest import FOREIGN, OTHER
from matclust.progress import Progress


def spanning_tree(index: KdTree, progress: Progress) -> Tree | None:
    """The tree of the slots of `index`, with squared heights and ties in any order."""
    points = index.points
    n, p = points.shape
    costs = np.full((n, min(4 if p < 6 else 8, n - 1)), np.inf)
    ends = index.search(
        OTHER, points, np.arange(n), costs, lambda done: progress.reach(done / n / 2)
    )
    floor, end = costs[:, 0].copy(), ends[:, 0].copy()
    (best, bars), (count, asking) = np.empty((2, n)), np.empty((2, n), np.int64)

    def search(parts: int, part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        progress.reach(1 - np.log(parts) / np.log(n) / 2)
        foreign.recall.pick(16 * n)(costs, ends, part, floor, end, best, count)
        largest = count.argmax()
        best[largest] = 0.0
        index.tag(part[:n])
        for stride in (257, 17, 1):
            asked = foreign.in_doubt.pick(4 * n)(part, floor, best, stride, asking, bars)
            found = bars[:asked, None].copy()
            slots = index.search(FOREIGN, points, asking[:asked], found)
            foreign.learn.pick(4 * n)(asking[:asked], found, slots, part, floor, end, best)
        return np.where((end < 0) | (part[:n] == largest), np.inf, floor), end.astype(float)

    return boruvka(n, search)
