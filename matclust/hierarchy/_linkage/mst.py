"""Single linkage from a vector of distances, by its minimum spanning tree."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_tasks, triangle_stripes
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import LANES
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._cuts import cut_into
from matclust.hierarchy._linkage import flood
from matclust.hierarchy._linkage import mst_kernels as spanning
from matclust.hierarchy._linkage.copies import distances_between, merge_copies
from matclust.hierarchy._tree import Line, Tree, from_edges, line_up, tied_links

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
    line = line_up(tree.children)
    leaves, gaps = line.place[:n].argsort(), heights[line.joins]
    if n < _FEWEST_LISTED:
        return Tree(_flood(n, *edges, (y, leaves, gaps)), heights)
    first, kept, between = _without_copies(y, tree)
    if between is not y:
        edges = _spanning_edges(between, len(kept))
        assert edges is not None
        line = line_up(from_edges(*edges).children)
    ends, lengths, dense = _tight_pairs(between, edges, line, len(y) // 100 + 4 * n)
    lookup = (y, leaves, np.where(np.isin(gaps, dense), gaps, np.nan)) if dense else _NO_LOOKUP
    return Tree(flood_after_copies(first, kept[ends], lengths, lookup), heights)


def _spanning_edges(y: np.ndarray, n: int) -> Edges | None:
    ends, lengths = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    grow = spanning.grow_tree if n <= _MOST_CACHED else _join_by_rounds
    if not grow(y, ends, lengths):
        return None
    order = lengths.argsort()
    return ends.take(order, axis=0), lengths.take(order)


def _join_by_rounds(y: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> bool:
    """Boruvka's method, which reads y in order."""
    n, edges = len(lengths) + 1, 0
    part, parent = np.arange(float(n + LANES)), np.arange(n, dtype=np.int64)
    join, chosen = spanning.join_parts, np.empty(n, np.int64)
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
    runs, scan = triangle_stripes(n), spanning.cheapest_edges
    cost, end = np.full((2, len(runs), n + LANES), np.inf)
    sound = []

    def task(k: int) -> None:
        sound.append(scan(y, part, cost[k], end[k], *runs[k]))

    parallel_tasks(task, len(runs), "linkage", thread_count())
    best = cost.argmin(axis=0), np.arange(n + LANES)
    return (cost[best], end[best]) if all(sound) else None


def flood_after_copies(
    first: np.ndarray, ends: np.ndarray, lengths: np.ndarray, lookup: flood.Lookup = _NO_LOOKUP
) -> np.ndarray:
    """Each link's children, when equal leaves merge and then the tight pairs do, shortest first.

    `first` is the first leaf that equals each.
    """
    n, equal = len(first), merge_copies(first)[0]
    if len(equal):  # Those merges are in order already, so each is given a length of its own.
        ends, lengths = np.vstack([equal, ends]), np.append(np.arange(-len(equal), 0), lengths)
    return _flood(n, ends, lengths, lookup)


def _flood(n: int, ends: np.ndarray, lengths: np.ndarray, lookup: flood.Lookup) -> np.ndarray:
    children = np.empty((n - 1, 2), np.int64)
    flood.flood(ends, lengths, lookup, children)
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


def _tight_pairs(
    y: np.ndarray, edges: Edges, line: Line, most: int
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """The pairs that could make a link, with their lengths, rising; and the dense heights.

    So that no more than `most` are listed, those heights have only their spanning edges.
    """
    ends, heights = edges
    dense: list[float] = []
    n, tied = len(heights) + 1, tied_links(heights)
    while tied.any():
        pairs, whole = _pairs_at(y, line, np.where(tied, heights, np.nan), most)
        lengths = y[condensed_offset(pairs[:, 0], n) + pairs[:, 1]]  # type: ignore[arg-type]
        if whole:
            lengths = np.concatenate([lengths, heights[~tied]])
            order = lengths.argsort()
            return np.vstack([pairs, ends[~tied]]).take(order, axis=0), lengths[order], dense
        levels, counts = np.unique(lengths, return_counts=True)
        dense += levels[counts >= counts.max() / 4].tolist()
        tied &= ~np.isin(heights, dense)
    return ends, heights, dense


def _pairs_at(y: np.ndarray, line: Line, heights: np.ndarray, most: int) -> tuple[np.ndarray, bool]:
    """About `most` tight pairs of the links whose height is not NaN, and whether that is all."""
    n, ceiling, (_, place, joins) = len(heights) + 1, np.nanmax(heights), line
    parts, scan = triangle_stripes(n), flood.tight_pairs
    room = most // len(parts) + n
    found = [np.empty((room, 2), np.int32) for _ in parts]

    def task(k: int) -> None:
        links = np.empty(n, np.int64)
        found[k] = found[k][
            : scan(y, ceiling, heights, place[:n], joins, links, found[k], *parts[k])
        ]

    parallel_tasks(task, len(parts), "linkage", thread_count())
    return np.vstack(found, dtype=np.int64), all(len(part) < room for part in found)
