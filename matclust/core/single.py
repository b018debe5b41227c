"""Single linkage from a vector of distances, by its minimum spanning tree."""

from __future__ import annotations

import numpy as np

from matclust.core.copies import distances_between, merge_copies
from matclust.core.cuts import cut_into
from matclust.core.tree import Tree, from_edges, line_up
from matclust.kernels import flood, spanning
from matclust.kernels.distances import row_offset
from matclust.kernels.parallel import share, stripes
from matclust.kernels.simd import LANES
from matclust.resources import thread_count

_MOST_CACHED = 1200  # Leaves, whose distances can then be read in any order.
_FEWEST_LISTED = 400  # Leaves. With fewer, looking tight pairs up is quicker.
_NO_LOOKUP = (np.empty(0), np.empty(0, np.int64), np.empty(0))

Edges = tuple[np.ndarray, np.ndarray]  # Two leaves each, and the lengths, rising.


def link_single(y: np.ndarray, n: int) -> Tree | None:
    """The tie rule's tree. None if y has a NaN, or Inf keeps some leaves apart."""
    if (edges := _spanning_edges(y, n)) is None:
        return None
    tree = from_edges(*edges)
    heights = tree.heights
    if (heights[1:] != heights[:-1]).all():
        return tree
    if n >= _FEWEST_LISTED:
        first, kept, between = _without_copies(y, tree)
        small = edges if between is y else _spanning_edges(between, len(kept))
        if small and (found := _tight_pairs(between, from_edges(*small), len(y) // 100 + 4 * n)):
            return Tree(flood_after_copies(first, kept[found[0]], found[1]), heights)
    _, place, joins = line_up(tree.children)
    return Tree(_flood(n, *edges, (y, place[:n].argsort(), heights[joins])), heights)


def _spanning_edges(y: np.ndarray, n: int) -> Edges | None:
    ends, lengths = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    grow = spanning.grow_tree.pick(4 * len(y)) if n <= _MOST_CACHED else _join_by_rounds
    if not grow(y, ends, lengths):
        return None
    order = lengths.argsort()
    return ends.take(order, axis=0), lengths.take(order)


def _join_by_rounds(y: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> bool:
    """Boruvka's method, which reads y in order."""
    n, edges = len(lengths) + 1, 0
    part, parent = np.arange(float(n + LANES)), np.arange(n, dtype=np.int64)
    join, chosen = spanning.join_parts.pick(64 * n), np.empty(n, np.int64)
    while edges < n - 1:
        if (found := _cheapest_edges(y, n, part)) is None:
            return False
        before, edges = edges, join(*found, part, parent, chosen, ends, lengths, edges)
        if edges == before:
            return False
    return True


def _cheapest_edges(
    y: np.ndarray, n: int, part: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """The cost and far end of each leaf's cheapest edge to another part. None if y has a NaN."""
    runs, scan = stripes(n), spanning.cheapest_edges.pick(8 * len(y))
    cost, end = np.full((2, len(runs), n + LANES), np.inf)
    sound = []

    def task(k: int) -> None:
        sound.append(scan(y, part, cost[k], end[k], *runs[k]))

    share(task, len(runs), "linkage", thread_count())
    best = cost.argmin(axis=0), np.arange(n + LANES)
    return (cost[best], end[best]) if all(sound) else None


def flood_after_copies(first: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each link's children, when equal leaves merge and then the tight pairs do, shortest first.

    `first` is the first leaf that equals each.
    """
    n, equal = len(first), merge_copies(first)[0]
    if len(equal):  # Those merges are in order already, so each is given a length of its own.
        ends, lengths = np.vstack([equal, ends]), np.append(np.arange(-len(equal), 0), lengths)
    return _flood(n, ends, lengths, _NO_LOOKUP)


def _flood(n: int, ends: np.ndarray, lengths: np.ndarray, lookup: flood.Lookup) -> np.ndarray:
    children = np.empty((n - 1, 2), np.int64)
    flood.flood.pick(n * n / 8 + 32 * len(ends))(ends, lengths, lookup, children)
    return children


def _without_copies(y: np.ndarray, tree: Tree) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each leaf's first copy, the leaves that are their own, and the distances between those.

    Copies are at 0 from each other, and equally far from all else. They are sought only if many.
    """
    n, m = tree.leaves, int(np.count_nonzero(tree.heights)) + 1
    if tree.heights[0] == 0 and m <= n // 3:
        _, kept, kind = np.unique(cut_into(tree, m), return_index=True, return_inverse=True)
        if (between := distances_between(y, kind, m)) is not None:
            return kept[kind], kept, between
    return np.arange(n), np.arange(n), y


def _tight_pairs(y: np.ndarray, tree: Tree, most: int) -> Edges | None:
    """The pairs that could make a link, and their lengths, rising. None if there are too many."""
    n, heights = tree.leaves, tree.heights
    if n == 1:
        return tree.children, heights
    last_tie = np.flatnonzero(heights[1:] == heights[:-1]).max(initial=-1)
    _, place, joins = line_up(tree.children)
    parts, scan = stripes(n), flood.tight_pairs.pick(2 * len(y))
    found = np.empty((len(parts), most // len(parts) + n, 2), np.int32)
    counts = [0] * len(parts)

    def task(k: int) -> None:
        links = np.empty(n, np.int64)
        counts[k] = scan(
            y, heights[last_tie + 1], heights, place[:n], joins, links, found[k], *parts[k]
        )

    share(task, len(parts), "linkage", thread_count())
    if min(counts) < 0:
        return None
    ends = np.vstack([found[k, :count] for k, count in enumerate(counts)], dtype=np.int64)
    lengths = y[row_offset(ends[:, 0], n) + ends[:, 1]]  # type: ignore[arg-type]
    order, above = np.argsort(lengths), last_tie + 2
    # Above the last tie, any leaf of each child stands for a link's pair.
    some_leaf = np.argsort(place[:n])[place]
    ends = np.vstack([ends[order], some_leaf[tree.children[above:]]])
    return ends, np.concatenate([lengths[order], heights[above:]])
