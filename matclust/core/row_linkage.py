"""Single, Ward, centroid and median linkage straight from the rows, in linear memory.

Equal rows merge first, and stand in the rest as one. `row_single` and `row_centres` do the rest,
with ties in any order that keeps each merge to a closest pair. Where the tie rule is promised,
they give up at the first tie or near-tie that could matter, and the caller uses the matrix.

Time is about n log n where a kd-tree prunes, and n^2 where it does not. Single linkage's heights
have the bits of `pdist`. The others' pairs are chosen by centres rounded to doubles, so a pair is
closest to within 1e-16 of a column's range; their heights are right to the last bits or so.
"""

from __future__ import annotations

import numpy as np

from matclust.core.kdtree import KdTree, rising
from matclust.core.row_centres import merge_centres
from matclust.core.row_single import spanning_edges
from matclust.core.tree import Tree, from_edges
from matclust.kernels import duplicates
from matclust.kernels.updates import SINGLE
from matclust.progress import Progress
from matclust.resources import require_memory

_LEAST_SQUARE = 1e-290  # Below this, underflow may have cost a squared distance its digits.


def link_rows(X: np.ndarray, rule: int, any_order: bool) -> Tree | None:
    """The tree of finite float64 rows, in C order, whose squares do not overflow.

    None if some are too close to square their distance or, unless `any_order`, if a tie may have
    shaped the tree.
    """
    n, p = X.shape
    require_memory(
        n * (200 + p * (36 if rule == SINGLE else 64)),
        f"Linking {n:,} rows of {p:,} columns",
        "Link a sample of the rows, or the centres of a kmeans with many clusters.",
    )
    first = _first_copies(X)
    copies = np.flatnonzero(first != np.arange(n))
    if len(copies) > 1 and not any_order:
        return None
    sizes = np.bincount(first) if len(copies) else np.ones(n)
    kept = np.flatnonzero(sizes) if len(copies) else slice(None)
    found = _link_distinct(X[kept], sizes[kept], rule, any_order)
    if found is None or (found[1] < _LEAST_SQUARE).any():
        return None
    ends, heights = found[0], np.sqrt(found[1])
    if len(copies):
        ends = np.vstack([np.column_stack([first[copies], copies]), first[kept][ends]])
        heights = np.concatenate([np.zeros(len(copies)), heights])
    if not any_order and (heights[1:] == heights[:-1]).any():
        return None
    return from_edges(ends, heights)


def _link_distinct(
    X: np.ndarray, sizes: np.ndarray, rule: int, any_order: bool
) -> tuple[np.ndarray, np.ndarray] | None:
    """For each link in turn, a row of either cluster, and the squared height."""
    if len(X) == 1:
        return np.empty((0, 2), np.int64), np.empty(0)
    with Progress("linkage", 1.0) as progress:
        if rule != SINGLE:
            return merge_centres(KdTree(_near_origin(X)), sizes, rule, any_order, progress)
        index = KdTree(X)
        edges, squares = spanning_edges(index, progress)
    order = rising(squares)
    return index.order.take(edges).take(order, axis=0), squares.take(order)


def _first_copies(X: np.ndarray) -> np.ndarray:
    """For each row, the first that equals it."""
    n, p = X.shape
    table, first = np.full(2 << n.bit_length(), -1, np.int32), np.empty(n, np.int64)
    find, batch = duplicates.first_copies.pick(8 * X.size), 20_000_000 // (p + 32) + 1
    for start in range(0, n, batch):
        find(X, X.view(np.uint64), table, first, start, min(start + batch, n))
    return first


def _near_origin(X: np.ndarray) -> np.ndarray:
    """X less the offset of each column that lies far enough out for that to be exact."""
    if not ((X[0] != 0) & (np.abs(X[:16] - X[0]) <= np.abs(X[0])).all(axis=0)).any():
        return X
    low, high = X.min(axis=0), X.max(axis=0)
    far = high - low <= np.minimum(np.abs(low), np.abs(high))
    return X - np.where(far, low, 0.0) if far.any() else X


def with_strays(tree: Tree, sound: np.ndarray, height: float) -> Tree:
    """The tree of the rows that `sound` marks, with the rest chained on at `height`, last first."""
    n, links = len(sound), len(tree.heights)
    nodes = np.concatenate([np.flatnonzero(sound), np.arange(n, 2 * n - 1)])
    strays = np.flatnonzero(~sound)[::-1]
    chain = np.column_stack([strays, nodes[2 * links : 2 * links + len(strays)]])
    return Tree(
        np.vstack([nodes[tree.children], np.sort(chain, axis=1)], dtype=np.int64),
        np.append(tree.heights, np.full(len(strays), height)),
    )
