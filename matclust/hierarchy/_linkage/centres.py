"""Ward, centroid and median linkage from points, with the clusters' centres in a kd-tree.

Each cluster has a key: the cost of merging with its nearest neighbour, as of its last search. The
lowest key is at most the cheapest merge, and is that merge if the neighbour has not changed since.
Ward's method merges all reciprocal nearest neighbours at once, with the searches shared among
threads. The others are not reducible, and take one pair at a time from a heap, as in Müllner's
generic algorithm. So does Ward's when a round finds little, as on a chain.

Ties are noticed, but taken in any order. Costs are squared distances.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.progress import Progress
from matclust.hierarchy._linkage import heap
from matclust.hierarchy._methods import Update
from matclust.hierarchy._tree import stable_order
from matclust.neighbours._kdtree import Cost, KDTree
from matclust.neighbours._kdtree.nearest import STACK_SIZE, make_query, search_one
from matclust.neighbours._kdtree.nodes import LEAF_SIZE, Nodes, remove_point, set_coordinate
from matclust.neighbours._kdtree.screen import update_float32

_FEW_CLUSTERS = 512  # So few are worth neither a round nor a new tree.
_SLOW_SEARCH = 200  # Leaves times columns. Such a search outweighs all the work around it.
_STEPS_PER_CALL = 40_000_000  # Between looks at Ctrl-C.


class Clusters(NamedTuple):
    """One entry for each slot of the kd-tree."""

    centre: np.ndarray
    residue: np.ndarray  # What rounding took from the centre. Heights need it, far from the origin.
    size: np.ndarray  # 0 in an empty slot.
    point: np.ndarray  # The slot that one of its points had in the first tree.
    height: np.ndarray  # The cost of the merge that made it.
    key: np.ndarray
    neighbour: np.ndarray  # The slot that gave the key,
    neighbour_size: np.ndarray  # and the size in it then. The key is stale once that differs.


class Links(NamedTuple):
    """The links made so far, and what counts as a tie."""

    update: int
    tolerance: float  # Costs within this fraction of each other are tied,
    rounding: float  # as are distances between centres that differ by this much.
    tied: np.ndarray  # One flag. Once it is set, no more ties are looked for.
    ends: np.ndarray
    costs: np.ndarray


class _Scratch(NamedTuple):
    """What one search writes in."""

    costs: np.ndarray
    found: np.ndarray
    stack: np.ndarray
    query32: np.ndarray


class Agglomeration:
    """Links the points of a kd-tree, each of which stands for `sizes` equal rows."""

    def __init__(self, tree: KDTree, sizes: np.ndarray, links: Links, progress: Progress) -> None:
        n = len(sizes)
        self._tree, self._links, self._progress = tree, links, progress
        self._ward = links.update == Update.WARD
        self._made = 0
        self._slow_searches = False
        self._clusters = Clusters(
            centre=tree.points,
            residue=np.zeros(tree.points.shape),
            size=sizes,
            point=np.arange(n, dtype=np.int64),
            height=np.zeros(n),
            key=np.zeros(n),
            neighbour=np.zeros(n, np.int64),
            neighbour_size=np.full(n, -1.0),
        )

    @property
    def _live(self) -> int:
        return len(self._links.costs) + 1 - self._made

    def run(self, stop_at_tie: bool) -> None:
        """Make the links. The kd-tree is rebuilt whenever half its points have gone."""
        while self._live > 1 and not (stop_at_tie and self._links.tied[0]):
            if self._made:
                self._rebuild()
            stop = self._made + (self._live // 2 if self._live > _FEW_CLUSTERS else self._live - 1)
            if self._ward:  # Ward's cost is the squared distance over the sum of these tags.
                self._tree.set_tags(0.5 / self._clusters.size)
            self._merge_by_rounds(stop)
            self._merge_by_heap(stop)

    def _rebuild(self) -> None:
        old = self._clusters
        old.neighbour_size[old.size[old.neighbour] == 0] = -1.0
        live = np.flatnonzero(old.size)
        self._tree = KDTree(old.centre.take(live, axis=0))
        old_slot = live[self._tree.order]
        new_slot = np.zeros(len(old.size), np.int64)
        new_slot[old_slot] = np.arange(len(old_slot))
        moved = Clusters(self._tree.points, *(field.take(old_slot, axis=0) for field in old[1:]))
        self._clusters = moved._replace(neighbour=new_slot[moved.neighbour])

    def _report(self, searched: float = 1.0) -> None:
        self._progress.reach((searched + 2 * self._made / len(self._links.costs)) / 3)

    def _refresh_keys(self) -> None:
        clusters, size = self._clusters, self._clusters.size
        stale = np.flatnonzero((size[clusters.neighbour] != clusters.neighbour_size) & (size > 0))
        if self._slow_searches:  # The dearer half may well go stale again before it merges.
            stale = stale[clusters.key[stale] <= np.median(clusters.key[size > 0])]
        costs = np.full((len(stale), 1 if self._links.tied[0] else 2), np.inf)
        found = self._tree.search(
            Cost.WEIGHTED if self._ward else Cost.OTHER,
            clusters.centre,
            stale,
            costs,
            lambda done: self._report(1.0 if self._made else done / len(stale)),
        )
        self._slow_searches = self._tree.leaves_per_query * clusters.centre.shape[1] > _SLOW_SEARCH
        _set_keys(self._links, clusters, stale, costs, found)

    def _merge_by_rounds(self, stop: int) -> None:
        while self._made < stop:
            self._refresh_keys()
            if not self._ward or self._live <= _FEW_CLUSTERS:
                return
            before = self._made
            self._made = _merge_reciprocal(self._links, self._clusters, self._tree.nodes, before)
            self._tree.fit_boxes()
            if self._made - before < self._live // (256 if self._slow_searches else 64):
                return

    def _merge_by_heap(self, stop: int) -> None:
        if self._made >= stop:
            return
        queue = heap.from_sorted(self._clusters.key, stable_order(self._clusters.key))
        p = self._clusters.centre.shape[1]
        scratch = _Scratch(
            np.empty(2), np.zeros(2, np.int64), np.empty(STACK_SIZE), np.empty(p + 1, np.float32)
        )
        state = (self._links, self._clusters, self._tree.nodes, queue, scratch)
        leaves = _STEPS_PER_CALL // (LEAF_SIZE * (p + 32)) + 1
        while self._made < stop:
            self._made = _merge_cheapest(*state, self._made, stop, leaves)
            self._report()


@inlined
def _tied_up_to(links: Links, cost: float, size: float) -> float:
    """The highest cost that counts as tied with `cost`, for a cluster of this size."""
    weight = 2.0 * size if links.update == Update.WARD else 1.0
    return cost * (1.0 + links.tolerance) + 4.0 * links.rounding * np.sqrt(cost * weight)


@inlined
def _set_key(
    links: Links, clusters: Clusters, slot: int, costs: np.ndarray, found: np.ndarray
) -> None:
    """Take a search's result as the key. A runner-up may show a tie."""
    clusters.key[slot], clusters.neighbour[slot] = costs[0], found[0]
    clusters.neighbour_size[slot] = clusters.size[found[0]]
    if len(costs) > 1 and costs[1] <= _tied_up_to(links, costs[0], clusters.size[slot]):
        links.tied[0] = True


@kernel
def _set_keys(
    links: Links, clusters: Clusters, slots: np.ndarray, costs: np.ndarray, found: np.ndarray
) -> None:
    for row in range(len(slots)):
        _set_key(links, clusters, slots[row], costs[row], found[row])


@inlined
def _merge(links: Links, clusters: Clusters, nodes: Nodes, a: int, link: int) -> None:
    """Merge the neighbour of the cluster in slot a into it. Its key becomes stale."""
    centre, residue, size, key = clusters.centre, clusters.residue, clusters.size, clusters.key
    b = clusters.neighbour[a]
    if clusters.neighbour[b] != a and key[b] <= _tied_up_to(links, key[a], size[b]):
        links.tied[0] = True
    p, merged_size = centre.shape[1], size[a] + size[b]
    fraction = 0.5 if links.update == Update.MEDIAN else size[b] / merged_size
    cost = 0.0
    for column in range(p):
        old = centre[a, column]
        gap = (centre[b, column] - old) + (residue[b, column] - residue[a, column])
        cost += gap * gap
        step = residue[a, column] + fraction * gap
        centre[a, column] = new = old + step
        residue[a, column] = step - (new - old)
        set_coordinate(nodes, a, column, new)
    if links.update == Update.WARD:
        cost *= 2.0 * size[a] * size[b] / merged_size
        cost = max(cost, clusters.height[a], clusters.height[b])  # Rounding must not let it fall.
        set_coordinate(nodes, a, p, 0.5 / merged_size)
    update_float32(nodes, a)
    remove_point(nodes, b)
    links.ends[link, 0], links.ends[link, 1] = clusters.point[a], clusters.point[b]
    links.costs[link] = clusters.height[a] = cost
    size[a], size[b] = merged_size, 0.0
    clusters.neighbour_size[a] = -1.0


@kernel
def _merge_reciprocal(links: Links, clusters: Clusters, nodes: Nodes, link: int) -> int:
    """Merge the pairs that have nothing nearer than each other. Returns the links so far."""
    size, key = clusters.size, clusters.key
    for a in range(len(size)):
        b = clusters.neighbour[a]
        if size[a] > 0 and size[b] == clusters.neighbour_size[a] and key[b] >= key[a]:
            _merge(links, clusters, nodes, a, link)
            link += 1
    return link


@kernel
def _merge_cheapest(
    links: Links,
    clusters: Clusters,
    nodes: Nodes,
    queue: heap.Heap,
    scratch: _Scratch,
    link: int,
    stop: int,
    leaves: int,
) -> int:
    """Merge until there are `stop` links, or so many leaves are scanned. Returns the links."""
    size, centre = clusters.size, clusters.centre
    cost = Cost.WEIGHTED.value if links.update == Update.WARD else Cost.OTHER.value
    length = 1 if links.tied[0] else 2
    costs, found = scratch.costs[:length], scratch.found[:length]
    while link < stop and leaves > 0:
        a, key = queue.items[0], queue.keys[0]
        if size[a] == 0:
            heap.replace_top(queue, np.inf, a)
            continue
        if size[clusters.neighbour[a]] == clusters.neighbour_size[a]:
            _merge(links, clusters, nodes, a, link)
            if not links.tied[0]:
                links.tied[0] = heap.has_rival(queue, _tied_up_to(links, key, size[a]), size)
            link += 1
            if link == len(links.costs):
                break
        costs[0] = costs[length - 1] = np.inf
        query = make_query(nodes, cost, centre, a, costs, found)
        leaves -= 1 + search_one(nodes, query, scratch.stack, scratch.query32)
        _set_key(links, clusters, a, costs, found)
        # Where all pairs tie, a rise by rounding alone would send every stale key to a search.
        if not key <= costs[0] <= key * (1.0 + 1e-13):
            heap.replace_top(queue, costs[0], a)
    return link
