"""Single linkage from rows under the tie rule.

The rule needs every pair whose distance is the height of the link that joins it. At a height that
links share, the points of the clusters that meet there look for those at just that distance: in
their lists of neighbours if these reach further, or else in the kd-tree. `kernels.flood` then
makes the merges.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.resources import thread_count
from matclust.hierarchy._linkage import row_ties_kernels as row_ties
from matclust.hierarchy._linkage.boruvka import Lists
from matclust.hierarchy._tree import from_edges, line_up, tied_links
from matclust.neighbours._kdtree import KdTree

_MOST_PAIRS = 4_000_000  # With more, the matrix is as quick.
_ASKS = 512  # In one task.


def _runs(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each start and the numbers after it, as many as its count, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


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


def tight_pairs(
    index: KdTree, lists: Lists, edges: np.ndarray, heights: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """The edges, and the pairs that tie with them, shortest first. None if there are too many."""
    n, tied = len(heights) + 1, tied_links(heights)
    children = from_edges(edges, heights).children
    size, place, _ = line_up(children)
    askers, links = _askers(children, heights, size, tied)
    slots = place[:n].argsort()[_runs(place[askers], size[askers])]
    links, askers = links.repeat(size[askers]), askers.repeat(size[askers])
    asks = np.column_stack([slots, place[askers], place[askers] + size[askers]])
    wanted, near, listed = heights[links], np.sqrt(lists[0][slots]), lists[1][slots]
    known = near[:, -1] > wanted
    foreign = (place[listed] < asks[:, 1:2]) | (place[listed] >= asks[:, 2:])
    row, column = np.nonzero((near == wanted[:, None]) & foreign & known[:, None])
    ends = [edges[~tied], np.column_stack([slots[row], listed[row, column]])]
    lengths = [heights[~tied], wanted[row]]
    if (found := _ask_tree(index, place[:n], asks[~known], wanted[~known])) is None:
        return None
    ends.append(np.column_stack([slots[~known][found[:, 0]], found[:, 1]]))
    every = np.concatenate([*lengths, wanted[~known][found[:, 0]]])
    order = every.argsort()
    return np.vstack(ends).take(order, axis=0), every[order]


def _ask_tree(
    index: KdTree, place: np.ndarray, asks: np.ndarray, heights: np.ndarray
) -> np.ndarray | None:
    """Each point at an ask's height, outside its range of places, with the number of the ask."""
    index.tag(place)
    find = row_ties.pairs_at
    found = [np.empty((0, 2), np.int64)]

    def task(number: int) -> None:
        some, count = slice(number * _ASKS, (number + 1) * _ASKS), 8 * _ASKS
        while sum(len(part) for part in found) <= _MOST_PAIRS:
            pairs = np.empty((count, 2), np.int64)
            count = find(index.nodes, index.points, asks[some], heights[some], pairs)
            if count <= len(pairs):
                pairs[:count, 0] += some.start
                found.append(pairs[:count])
                return

    parallel_tasks(task, -(-len(asks) // _ASKS), "linkage", thread_count())
    return np.vstack(found) if sum(len(part) for part in found) <= _MOST_PAIRS else None
