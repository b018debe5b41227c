"""Linkage on a distance matrix, one closest pair at a time. It serves every method and input.

This is the only algorithm that settles ties, which it leaves to `tie_break`. Each row of the
condensed matrix has a lower bound on its distances, repaired only when it is the least of all. The
live clusters are the last rows, so the matrix stays dense as it shrinks.

D. Müllner, "Modern hierarchical, agglomerative clustering algorithms", arXiv:1109.2378 (2011).
"""

from __future__ import annotations

import threading
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import (
    LANES,
    load,
    load_before,
    minimum,
    prefetch,
    reduce_min,
    splat,
    store,
    store_masked,
)
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._linkage import tie_break
from matclust.hierarchy._linkage.lance_williams import pairs_among, updated_distance
from matclust.hierarchy._linkage.tie_break import Queue
from matclust.hierarchy._methods import Method
from matclust.hierarchy._tree import Tree

_STEPS_PER_CALL = 10_000_000  # Between looks at Ctrl-C.
_BLOCK_ROWS = 128
_PREFETCH_ROWS = 128
_MAX_KEPT = 500_000  # Distances.

_kept = threading.local()


class Clusters(NamedTuple):
    """The live clusters, by position in the list. Arrays have LANES spare entries."""

    node: np.ndarray
    size: np.ndarray
    within: np.ndarray  # For WITHIN_GROUPS, the sum of the distances inside it.
    to_i: np.ndarray  # The distances to the two clusters that are merging,
    to_j: np.ndarray
    to_merged: np.ndarray  # and to their union.


# The state is one array, since each argument adds to the cost of a small call.
_STATE_ROWS = 13


@inlined
def unpack(state: np.ndarray, n: int, update: int) -> tuple[Clusters, Queue]:
    """Name the rows of the state."""
    clusters = Clusters(state[0], state[1], state[2], state[3], state[4], state[5])
    arrays = state[6], state[7], state[8], state[9], state[10], state[11], state[12]
    return clusters, Queue(n, tie_break.queue_length(n, update), *arrays)


def prepare(y: np.ndarray, D: np.ndarray, n: int, scale: float, squared: bool) -> np.ndarray:
    """Fill the working matrix D, which may be y, and return the state before any merge."""
    state = np.full((_STATE_ROWS, max(n, tie_break.MIN_QUEUE_LENGTH) + LANES), np.inf)
    parallel_for(_prepare_rows, n, len(y) / 4, y, D, state, n, scale, squared)
    return state


def link(y: np.ndarray, n: int, method: Method, scale: float, overwrite: bool) -> tuple[Tree, int]:
    """The tree of the distances `y * scale`, with NaN as Inf, and how many of its links are made.

    The rest would be infinitely high. A squared method's heights are left squared.
    """
    D = y if overwrite else _working_matrix(len(y))
    state = prepare(y, D, n, scale, method.squared)
    tree = Tree(np.empty((n - 1, 2), np.int64), np.empty(n - 1))
    links = stop = 0
    with Progress("linkage", n * n) as progress:
        while stop <= links < n - 1:
            stop = min(links + _STEPS_PER_CALL // n + 1, n - 1)
            links = _merge(D, state, int(method.update), *tree, links, stop)
            progress.reach(n * n - (n - links) ** 2)
    return tree, links


def _working_matrix(size: int) -> np.ndarray:
    """A small one is kept for the next call, as fresh pages cost more than linking on them does."""
    if size > _MAX_KEPT:
        return np.empty(size)
    if len(getattr(_kept, "matrix", ())) < size:
        _kept.matrix = np.empty(size)
    return _kept.matrix[:size]


@kernel
def _prepare_rows(
    y: np.ndarray,
    D: np.ndarray,
    state: np.ndarray,
    n: int,
    scale: float,
    squared: bool,
    start: int,
    stop: int,
) -> None:
    clusters, queue = unpack(state, n, 0)
    for row in range(start, stop):
        offset, least = condensed_offset(row, n), splat(np.inf)
        for at in range(row + 1, n, LANES):
            values = load_before(y, offset, at, n, np.inf) * scale
            values = minimum(values * values if squared else values, np.inf)
            store_masked(D, offset + at, 0, n - at, values)
            least = minimum(values, least)
        queue.min_dist[row] = reduce_min(least)
        clusters.node[row], clusters.size[row], clusters.within[row] = row, 1.0, 0.0


@kernel
def _merge(
    D: np.ndarray,
    state: np.ndarray,
    update: int,
    children: np.ndarray,
    heights: np.ndarray,
    link: int,
    stop: int,
) -> int:
    """Merge until there are at least `stop` links, or no finite distance. Returns the links made.

    Each link drops one position, so `link` is also the head of the list.
    """
    n = len(heights) + 1
    clusters, queue = unpack(state, n, update)
    node = clusters.node
    while link < stop:
        tie_break.fill(queue, link)
        first = link
        limit = np.inf  # The least distance of any cluster made since the fill.
        while True:
            i, j = tie_break.front(queue, D, first, limit)
            if i < 0:
                break
            children[link, 0], children[link, 1] = min(node[i], node[j]), max(node[i], node[j])
            heights[link] = D[condensed_offset(i, n) + j]
            nearest = merge_pair(D, clusters, queue.next_min_dist, update, n, link, i, j)
            limit = min(limit, nearest)
            tie_break.drop_pairs(queue, link, i, clusters.to_i, heights[link], limit)
            tie_break.drop_pairs(queue, link, j, clusters.to_j, heights[link], limit)
            tie_break.move_head(queue, link, i)
            link += 1
        if link == first:  # Even a fresh queue was empty.
            break
    return link


@helper
def merge_pair(
    D: np.ndarray,
    clusters: Clusters,
    bounds: np.ndarray,
    update: int,
    n: int,
    head: int,
    i: int,
    j: int,
) -> float:
    """Merge the clusters at i < j into j, and move the head to i: step 3 of `tie_break`.

    Their old distances are left in `to_i` and `to_j`, and `bounds` is lowered to each row's new
    ones. Returns the new cluster's least distance.
    """
    node, size, within, to_i, to_j, to_merged = clusters
    pair = condensed_offset(i, n) + j
    height, p, q, inside = D[pair], size[i], size[j], within[i] + within[j]
    bounds[i] = bounds[j] = np.inf
    least = splat(np.inf)
    # A column has a cache line for each row. By blocks, it is written while those are still near.
    for start in range(head, n, _BLOCK_ROWS):
        stop = min(start + _BLOCK_ROWS, n)
        _read_row(D, n, i, start, stop, to_i)
        _read_row(D, n, j, start, stop, to_j)
        to_i[i] = to_i[j] = to_j[i] = to_j[j] = np.inf  # The union is not its own nearest.
        for at in range(start, stop, LANES):
            a, b, s = load(to_i, at), load(to_j, at), load(size, at)
            new = updated_distance(update, a, b, height, p, q, s, inside + load(within, at))
            new = minimum(new, np.inf)  # NaN becomes Inf.
            store(to_merged, at, new)
            least = minimum(new, least)
        first = max(start, head + 1)
        if i > head:
            _write_row(D, n, i, first, stop, D, condensed_offset(head, n), bounds)
        _write_row(D, n, j, first, stop, to_merged, 0, bounds)
    to_i[j] = height
    node[j], size[j], within[j] = n + head, p + q, height * pairs_among(p + q)
    if i > head:
        node[i], size[i], within[i] = node[head], size[head], within[head]
        D[pair] = to_merged[head]  # The one distance that both written rows share.
        bounds[i] = min(bounds[i], D[pair])
    return reduce_min(least)


@inlined
def _read_row(D: np.ndarray, n: int, row: int, start: int, stop: int, out: np.ndarray) -> None:
    """Copy the distances from `row` to the positions from `start` to `stop`."""
    at = condensed_offset(start, n) + row
    ahead = condensed_offset(start + _PREFETCH_ROWS, n) + row
    for other in range(start, min(row, stop)):
        out[np.uint64(other)] = D[np.uint64(at)]
        prefetch(D, ahead)
        at += n - other - 2
        ahead += n - other - 2 - _PREFETCH_ROWS
    offset = condensed_offset(row, n)
    for other in range(max(row + 1, start), stop, LANES):
        store(out, other, load_before(D, offset, other, stop, np.inf))


@inlined
def _write_row(
    D: np.ndarray,
    n: int,
    row: int,
    start: int,
    stop: int,
    source: np.ndarray,
    shift: int,
    bounds: np.ndarray,
) -> None:
    """Set the distances from `row` to those positions to `source[shift + position]`."""
    at, end = condensed_offset(start, n) + row, min(row, stop)
    for other in range(start, end):
        D[np.uint64(at)] = source[np.uint64(shift + other)]
        at += n - other - 2
    for other in range(start, end, LANES):
        values = load_before(source, shift, other, end, np.inf)
        store(bounds, other, minimum(values, load(bounds, other)))
    offset, least = condensed_offset(row, n), splat(bounds[row])
    for other in range(max(row + 1, start), stop, LANES):
        values = load_before(source, shift, other, stop, np.inf)
        store_masked(D, offset + other, 0, stop - other, values)
        least = minimum(values, least)
    bounds[row] = reduce_min(least)
