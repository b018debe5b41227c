"""Single linkage from a vector of distances, by its minimum spanning tree."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust.core.tree import Tree, from_edges, line_up
from matclust.kernels import flood, spanning
from matclust.kernels.distances import row_offset
from matclust.kernels.parallel import share, stripes
from matclust.kernels.simd import LANES
from matclust.resources import thread_count

# Given how many parts there are and each leaf's part: each leaf's cheapest edge to another part.
Search = Callable[[int, np.ndarray], "tuple[np.ndarray, np.ndarray] | None"]


def boruvka(n: int, search: Search) -> Tree | None:
    """The single-linkage tree, with ties in any order. None if `search` cannot connect it."""
    part, parent = np.arange(float(n + LANES)), np.arange(n, dtype=np.int64)
    ends, lengths, edges = np.empty((n - 1, 2), np.int64), np.empty(n - 1), 0
    join, chosen = spanning.join_parts.pick(64 * n), np.empty(n, np.int64)
    while edges < n - 1:
        found, before = search(n - edges, part), edges
        if (
            not found
            or (edges := join(*found, part, parent, chosen, ends, lengths, edges)) == before
        ):
            return None
    order = np.argsort(lengths, kind="stable")
    return from_edges(ends[order], lengths[order])


def spanning_tree(y: np.ndarray, n: int) -> Tree | None:
    """The tree with ties in any order. None if y has a NaN, or Inf keeps some leaves apart."""
    parts, scan = stripes(n), spanning.cheapest_edges.pick(8 * len(y))

    def search(_: int, part: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        cost, end = np.full((2, len(parts), n + LANES), np.inf)
        sound = []

        def task(k: int) -> None:
            sound.append(scan(y, part, cost[k], end[k], *parts[k]))

        share(task, len(parts), "linkage", thread_count())
        best = cost.argmin(axis=0), np.arange(n + LANES)
        return (cost[best], end[best]) if all(sound) else None

    return boruvka(n, search)


def settle_ties(y: np.ndarray, tree: Tree) -> Tree | None:
    """A single-linkage `tree` of y, reordered by the tie rule. None if too many pairs are tied."""
    n, heights = tree.leaves, tree.heights
    tied = np.flatnonzero(heights[1:] == heights[:-1])
    if not len(tied):
        return tree
    _, place, joins = line_up(tree.children)
    parts, scan = stripes(n), flood.tight_pairs.pick(2 * len(y))
    found = np.empty((len(parts), len(y) // 12 // len(parts) + n, 2), np.int32)
    counts = [0] * len(parts)

    def task(k: int) -> None:
        links = np.empty(n, np.int64)
        counts[k] = scan(
            y, heights[tied[-1]], heights, place[:n], joins, links, found[k], *parts[k]
        )

    share(task, len(parts), "linkage", thread_count())
    if min(counts) < 0:
        return None
    ends = np.vstack([found[k, :count] for k, count in enumerate(counts)], dtype=np.int64)
    lengths = y[row_offset(ends[:, 0], n) + ends[:, 1]]  # type: ignore[arg-type]
    order, above = np.argsort(lengths), tied[-1] + 2
    # Above the last tie, any leaf of each child stands for a link's pair.
    some_leaf = np.argsort(place[:n])[place]
    ends = np.vstack([ends[order], some_leaf[tree.children[above:]]])
    lengths = np.concatenate([lengths[order], heights[above:]])
    children = np.empty_like(tree.children)
    flood.flood.pick(n * n / 8 + 32 * len(ends))(ends, lengths, children)
    return Tree(children, heights)
