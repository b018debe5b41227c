"""Ward, centroid and median linkage from rows, by keeping the clusters' centres in a kd-tree.

Ward's method merges all mutually nearest pairs at once, round after round, with the searches
shared among threads. The others must merge one pair at a time, since a merge can bring clusters
nearer; they take the lowest key from a heap, and search again only when a stale key comes to the
top. Ward's method does so too when its rounds find little, as on a chain. The tree is rebuilt
whenever half its points have gone. One pair at a time means one thread, so on wide rows that no
tree prunes, centroid and median go at the speed of memory.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.progress import Progress
from matclust.hierarchy._linkage import row_merges, row_rule
from matclust.hierarchy._linkage.copies import merge_copies
from matclust.hierarchy._linkage.lance_williams import WARD
from matclust.hierarchy._linkage.matrix_bits import History
from matclust.hierarchy._linkage.row_merges import TIED, Clusters, Merging
from matclust.hierarchy._tree import Tree, rising
from matclust.neighbours._kdtree import KdTree
from matclust.neighbours._kdtree_kernels import LEAF
from matclust.neighbours._nearest import OTHER, TRAIL, WEIGHTED

_FEW = 512  # Clusters. So few are worth neither a round nor a new tree.
_COSTLY = 200  # Leaves times columns. Such a search outweighs all the work around it.
_BETWEEN_LOOKS = 40_000_000  # Steps between looks at Ctrl-C.


class _Agglomeration:
    def __init__(
        self, index: KdTree, sizes: np.ndarray, rule: int, any_order: bool, progress: Progress
    ) -> None:
        n = len(sizes)
        grain = -1.0 if any_order else 2.0**-52 * np.linalg.norm(np.abs(index.points).max(axis=0))
        self.job = Merging(rule, float(grain), np.empty((n - 1, 2), np.int64), np.empty(n - 1))
        self.index, self.progress, self.links = index, progress, 0
        self.history: History | None = None  # With one, ties are settled by the rule.
        self.clusters = Clusters(
            index.points,
            np.zeros(index.points.shape),
            sizes,
            np.arange(n, dtype=np.int64),
            height=np.zeros(n),
            key=np.zeros(n),
            near=np.zeros(n, np.int64),
            near_size=np.full(n, -1.0),
        )
        self.costly = False

    @property
    def listed(self) -> int:
        """The neighbours that a search lists. A second shows up a tie."""
        return 1 if self.job.grain < 0 or self.history else 2

    @property
    def live(self) -> int:
        return len(self.job.costs) + 1 - self.links

    def run(self) -> bool:
        """Make all the links. False if a near-tie was met that could not be settled."""
        while self.live > 1:
            if self.links:
                self._rebuild()
            stop = self.links + (self.live // 2 if self.live > _FEW else self.live - 1)
            if self.job.rule == WARD:
                self.index.tag(0.5 / self.clusters.size)
            if not (self._by_rounds(stop) and self._in_order(stop)):
                return False
        return True

    def _rebuild(self) -> None:
        old = self.clusters
        live = np.flatnonzero(old.size)
        old.near_size[old.size[old.near] == 0] = -1.0
        self.index = KdTree(old.centre.take(live, axis=0))
        was, now = live[self.index.order], np.zeros(len(old.size), np.int64)
        now[was] = np.arange(len(was))
        moved = Clusters(self.index.points, *(field.take(was, axis=0) for field in old[1:]))
        self.clusters = moved._replace(near=now[moved.near])

    def _report(self, searched: float = 1.0) -> None:
        self.progress.reach((searched + 2 * self.links / len(self.job.costs)) / 3)

    def _refresh(self) -> bool:
        """Search from every cluster whose key is stale."""
        clusters, size = self.clusters, self.clusters.size
        stale = np.flatnonzero((size[clusters.near] != clusters.near_size) & (size > 0))
        if self.links and self.costly:  # The dearer half may well go stale again before it merges.
            stale = stale[clusters.key[stale] <= np.median(clusters.key[size > 0])]
        costs = np.full((len(stale), self.listed), np.inf)
        ends = self.index.search(
            WEIGHTED if self.job.rule == WARD else OTHER,
            clusters.centre,
            stale,
            costs,
            lambda done: self._report(1.0 if self.links else done / len(stale)),
        )
        self.costly = self.index.effort * clusters.centre.shape[1] > _COSTLY
        return bool(row_merges.adopt(self.job, clusters, stale, costs, ends))

    def _by_rounds(self, stop: int) -> bool:
        while self.links < stop:
            if not self._refresh():
                return False
            if self.job.rule != WARD or self.history or self.live <= _FEW:
                break
            merge, before = row_merges.merge_mutual, self.links
            self.links = merge(self.job, self.clusters, self.index.nodes, before)
            if self.links == TIED:
                return False
            self.index.fit()
            if self.links - before < self.live // (256 if self.costly else 64):
                break
        return True

    def _in_order(self, stop: int) -> bool:
        if self.links >= stop:
            return True
        clusters, (n, p) = self.clusters, self.clusters.centre.shape
        slots = np.append(rising(clusters.key), np.zeros(4, np.int64))
        keys = clusters.key[slots]
        keys[n:] = np.inf
        room = np.empty((1, self.listed)), np.zeros((1, self.listed), np.int64), np.empty(TRAIL)
        aid = self.history or (*room, np.empty((1, p + 1), np.float32))
        state = (self.job, clusters, self.index.nodes, keys, slots, aid)
        loop = row_rule.merge_by_rule if self.history else row_merges.merge_in_order
        merge = loop
        while TIED < self.links < stop:
            self.links = merge(*state, self.links, stop, _BETWEEN_LOOKS // (LEAF * (p + 32)) + 1)
            self._report()
        return self.links != TIED


def merge_centres(
    index: KdTree, sizes: np.ndarray, rule: int, any_order: bool, progress: Progress
) -> tuple[np.ndarray, np.ndarray] | None:
    """For each link in turn, a slot of either cluster, and the squared height.

    `sizes` counts the copies of each point. None on a near-tie, unless `any_order`.
    """
    merging = _Agglomeration(index, sizes, rule, any_order, progress)
    if not merging.run():
        return None
    job = merging.job
    if rule != WARD:
        return job.ends, job.costs
    order = rising(job.costs)
    costs = job.costs[order]
    if not any_order and (costs[1:] <= costs[:-1] * (1 + row_merges.NEAR_TIE)).any():
        return None
    return job.ends.take(order, axis=0), costs


def merge_by_rule(X: np.ndarray, first: np.ndarray, rule: int, progress: Progress) -> Tree | None:
    """The tie rule's tree. None if the matrix would be as quick.

    `first` is the first row that equals each.
    """
    n, (equal, listed) = len(X), merge_copies(first)
    copies, rows = len(equal), first[np.append(np.arange(n), equal[:, 0])]
    size, position = np.ones(2 * n), np.empty(2 * n, np.int64)
    size[n : n + copies], position[listed] = np.bincount(first)[rows[n:]], np.arange(copies, n)
    history = History(
        X,
        np.vstack([equal, np.empty((n - 1 - copies, 2), np.int64)]),
        copies,
        size,
        np.full(2 * n, np.nan),
        np.append(np.zeros(copies, np.int64), listed),
        position,
        np.array([n * n // 3 + 64 * n]),
    )
    index = KdTree(X[rows[listed]])
    merging = _Agglomeration(index, size[listed[index.order]], rule, False, progress)
    merging.history, merging.clusters.member[:] = history, listed[index.order]
    if not merging.run():
        return None
    return Tree(history.children, np.append(np.zeros(copies), np.sqrt(merging.job.costs)))
