"""Single linkage from rows under the tie rule.

The rule needs every pair whose distance is the height of the link that joins it. Where a link
shares its height with another, each point on its smaller side asks the kd-tree for those on the
other side at just that distance. `kernels.flood` then makes the merges.
"""

from __future__ import annotations

import numpy as np

from matclust.core.kdtree import KdTree
from matclust.core.tree import from_edges, line_up
from matclust.kernels import flood, row_ties
from matclust.kernels.parallel import share
from matclust.resources import thread_count

_MOST_PAIRS = 4_000_000  # With more, the matrix is as quick.
_ASKS = 512  # In one task.


def _runs(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each start and the numbers after it, as many as its count, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def too_many_copies(sizes: np.ndarray) -> bool:
    """Whether groups of equal rows, of these sizes, hold too many pairs to list."""
    return bool((sizes * (sizes - 1)).sum() > 2 * _MOST_PAIRS)


def settle_ties(
    index: KdTree, edges: np.ndarray, heights: np.ndarray, row_of: np.ndarray, first: np.ndarray
) -> np.ndarray | None:
    """The children of each link, from a spanning tree of slots. None if too many pairs are tied.

    `row_of` gives each slot's row, and `first` the first row that equals each row.
    """
    if (found := _tight_pairs(index, edges, heights)) is None:
        return None
    n, order = len(first), first.argsort()
    later = np.cumsum(np.bincount(first))[first[order]] - np.arange(1, n + 1)
    equal = np.column_stack([order.repeat(later), order[_runs(np.arange(1, n + 1), later)]])
    ends = np.vstack([equal, row_of[found[0]]])
    lengths, children = np.append(np.zeros(len(equal)), found[1]), np.empty((n - 1, 2), np.int64)
    flood.flood.pick(n * n / 8 + 32 * len(ends))(ends, lengths, children)
    return children


def _tight_pairs(
    index: KdTree, edges: np.ndarray, heights: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """The edges, and the pairs that tie with them, shortest first. None if there are too many."""
    n, equal = len(heights) + 1, heights[1:] == heights[:-1]
    if not equal.any():
        return edges, heights
    tied = np.append(equal, False) | np.append(False, equal)
    children = from_edges(edges, heights).children
    size, place, _ = line_up(children)
    a, b = children[tied].T
    small, large = np.where(size[a] <= size[b], (a, b), (b, a))
    slots = place[:n].argsort()[_runs(place[small], size[small])]
    links, large = np.flatnonzero(tied).repeat(size[small]), large.repeat(size[small])
    asks = np.column_stack([slots, place[large], place[large] + size[large]])
    index.tag(place[:n])
    find, found = row_ties.pairs_at.pick(len(asks) * index.points.size), []

    def task(number: int) -> None:
        some, count = slice(number * _ASKS, (number + 1) * _ASKS), 8 * _ASKS
        while sum(map(len, found)) <= _MOST_PAIRS:
            pairs = np.empty((count, 2), np.int64)
            count = find(index.nodes, index.points, asks[some], heights[links[some]], pairs)
            if count <= len(pairs):
                pairs[:count, 0] += some.start
                found.append(pairs[:count])
                return

    share(task, -(-len(asks) // _ASKS), "linkage", thread_count())
    if sum(map(len, found)) > _MOST_PAIRS:
        return None
    asked, others = np.vstack(found).T
    ends = np.vstack([edges[~tied], np.column_stack([slots[asked], others])])
    lengths = np.concatenate([heights[~tied], heights[links[asked]]])
    order = lengths.argsort()
    return ends[order], lengths[order]
