"""Single, Ward, centroid and median linkage straight from the rows, in linear memory."""

from __future__ import annotations

import numpy as np

from matclust.core.kdtree import KdTree
from matclust.core.row_centres import merge_centres
from matclust.core.row_single import spanning_tree
from matclust.core.tree import Tree, from_edges, lowest_leaves
from matclust.kernels import duplicates
from matclust.kernels.updates import SINGLE
from matclust.progress import Progress


def link_rows(X: np.ndarray, rule: int, any_order: bool) -> Tree | None:
    """The tree of finite float64 rows. Unless `any_order`, None if a tie may have shaped it."""
    n = len(X)
    first = _first_copies(X)
    repeats = first != np.arange(n)
    kept, copies = np.flatnonzero(~repeats), np.flatnonzero(repeats)
    if len(copies) > 1 and not any_order:
        return None
    ends, squares = np.empty((0, 2), np.int64), np.empty(0)
    if len(kept) > 1:
        rows = X.take(kept, axis=0) if len(copies) else X
        with Progress("linkage", 1.0) as progress:
            if rule == SINGLE:
                index = KdTree(rows)
                tree = spanning_tree(index, progress)
                found = tree and (
                    index.order[lowest_leaves(tree.children)[tree.children]],
                    tree.heights,
                )
            else:
                sizes = np.bincount(first)[kept].astype(float)
                found = merge_centres(KdTree(_near_origin(rows)), sizes, rule, any_order, progress)
        if found is None:
            return None
        ends, squares = found
    ends = np.vstack([np.column_stack([first[copies], copies]), kept[ends]])
    heights = np.concatenate([np.zeros(len(copies)), np.sqrt(squares)])
    if not any_order and (heights[1:] == heights[:-1]).any():
        return None
    return from_edges(ends, heights)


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
