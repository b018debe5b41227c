"""Single linkage from rows under the tie rule.

The rule needs every pair whose distance is the height of the link that joins it. At a height that
links share, the points of the clusters that meet there ask the kd-tree for those at just that
distance. `kernels.flood` then makes the merges.
"""

from __future__ import annotations

import numpy as np

from matclust.core.kdtree import KdTree
from matclust.core.single import flood_after_copies
from matclust.core.tree import from_edges, line_up
from matclust.kernels import row_ties
from matclust.kernels.parallel import share
from matclust.resources import thread_count

_MOST_PAIRS = 4_000_000  # With more, the matrix is as quick.
_ASKS = 512  # In one task.


def _runs(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each start and the numbers after it, as many as its count, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def settle_ties(
    index: KdTree, edges: np.ndarray, heights: np.ndarray, row_of: np.ndarray, first: np.ndarray
) -> np.ndarray | None:
    """The children of each link, from a spanning tree of slots. None if too many pairs are tied.

    `row_of` gives each slot's row, and `first` the first row that equals each row.
    """
    if (found := _tight_pairs(index, edges, heights)) is None:
        return None
    return flood_after_copies(first, row_of[found[0]], found[1])


def _askers(
    children: np.ndarray, heights: np.ndarray, size: np.ndarray, tied: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The clusters that meet at tied links, but for the largest of each meeting, and those links.

    So a point asks at most log n times: its cluster has doubled each time.
    """
    n = len(heights) + 1
    links, nodes = np.flatnonzero(tied).repeat(2), children[tied].ravel()
    inner = (nodes >= n) & (heights[np.maximum(nodes - n, 0)] == heights[links])
    meeting = np.arange(n - 1)
    meeting[nodes[inner] - n] = links[inner]
    for _ in range(n.bit_length()):
        meeting = meeting[meeting]
    nodes, links = nodes[~inner], meeting[links[~inner]]
    order = (links * n + size[nodes]).argsort()
    lesser = order[:-1][np.diff(links[order]) == 0]
    return nodes[lesser], links[lesser]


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
    askers, links = _askers(children, heights, size, tied)
    slots = place[:n].argsort()[_runs(place[askers], size[askers])]
    links, askers = links.repeat(size[askers]), askers.repeat(size[askers])
    asks = np.column_stack([slots, place[askers], place[askers] + size[askers]])
    index.tag(place[:n])
    find = row_ties.pairs_at.pick(len(asks) * index.points.size)
    found: list[np.ndarray] = []

    def task(number: int) -> None:
        some, count = slice(number * _ASKS, (number + 1) * _ASKS), 8 * _ASKS
        while sum(len(part) for part in found) <= _MOST_PAIRS:
            pairs = np.empty((count, 2), np.int64)
            count = find(index.nodes, index.points, asks[some], heights[links[some]], pairs)
            if count <= len(pairs):
                pairs[:count, 0] += some.start
                found.append(pairs[:count])
                return

    share(task, -(-len(asks) // _ASKS), "linkage", thread_count())
    if sum(len(part) for part in found) > _MOST_PAIRS:
        return None
    asked, others = np.vstack(found).T
    ends = np.vstack([edges[~tied], np.column_stack([slots[asked], others])])
    lengths = np.concatenate([heights[~tied], heights[links[asked]]])
    order = lengths.argsort()
    return ends[order], lengths[order]
