"""Single, Ward, centroid and median linkage straight from the rows, in linear memory.

Equal rows merge first, and stand in the rest as one. `row_single` and `row_centres` do the rest,
with ties in any order that keeps each merge to a closest pair. Where the tie rule is promised,
`row_ties` applies it to single linkage. The other methods start again, by the rule, at the first
near-tie that could matter. Where ties are too many for either, the caller uses the matrix.

Time is about n log n where a kd-tree prunes, and n^2 where it does not. Single linkage's heights
have the bits of `pdist`. The others' pairs are chosen by centres rounded to doubles, so a pair is
closest to within 1e-16 of a column's range; their heights are right to the last bits or so.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.progress import Progress
from matclust._runtime.resources import fits_in_memory, require_memory
from matclust.hierarchy._linkage.boruvka import nearest_lists, spanning_edges
from matclust.hierarchy._linkage.copies import merge_copies
from matclust.hierarchy._linkage.lance_williams import SINGLE
from matclust.hierarchy._linkage.mst import flood_after_copies
from matclust.hierarchy._linkage.row_centres import merge_by_rule, merge_centres
from matclust.hierarchy._linkage.row_ties import tight_pairs
from matclust.hierarchy._tree import Tree, from_edges
from matclust.neighbours._duplicates import first_copies
from matclust.neighbours._kdtree import PRUNES, KdTree
from matclust.neighbours._nearest import OTHER

_WIDE = 48  # Columns.
_MOST_BY_RULE = 12  # Columns. With more, the matrix settles ties as quickly.
_LEAST = 1e-145  # Below this, underflow may have cost a distance's square its digits.


def link_rows(X: np.ndarray, rule: int, any_order: bool) -> Tree | None:
    """The tree of finite float64 rows, in C order, whose squares do not overflow.

    None if some are too close to square their distance or, unless `any_order`, if the matrix is
    needed for a tie, or would be quicker.
    """
    n, p = X.shape
    require_memory(
        n * (200 + p * (36 if rule == SINGLE else 64)),
        f"Linking {n:,} rows of {p:,} columns",
        "Link a sample of the rows, or the centres of a kmeans with many clusters.",
    )
    first = first_copies(X)
    kept = np.flatnonzero(first == np.arange(n))
    tree: Tree | None
    with Progress("linkage", 1.0) as progress:
        if len(kept) == 1:
            tree = _after_copies(first, np.empty((0, 2), np.int64), np.empty(0), any_order)
        elif rule == SINGLE:
            tree = _link_nearest(X, first, kept, any_order, progress)
        else:
            tree = _link_centres(_near_origin(X), first, kept, rule, any_order, progress)
    return tree if tree and not (tree.heights[n - len(kept) :] < _LEAST).any() else None


def _index_of(X: np.ndarray, kept: np.ndarray) -> tuple[KdTree, np.ndarray]:
    """A kd-tree of some rows, and the row in each of its slots."""
    if len(kept) == len(X):
        return (index := KdTree(X)), index.order
    return (index := KdTree(X.take(kept, axis=0))), kept[index.order]


def _after_copies(
    first: np.ndarray, ends: np.ndarray, lengths: np.ndarray, any_order: bool
) -> Tree:
    """The tree that joins equal rows, and then the clusters of each pair of rows in `ends`."""
    if copies := len(first) - 1 - len(ends):
        later = np.flatnonzero(first != np.arange(len(first)))
        equal = np.column_stack([first[later], later]) if any_order else merge_copies(first)[0]
        ends, lengths = np.vstack([equal, ends]), np.append(np.zeros(copies), lengths)
    return from_edges(ends, lengths)


def _link_nearest(
    X: np.ndarray, first: np.ndarray, kept: np.ndarray, any_order: bool, progress: Progress
) -> Tree | None:
    index, row_of = _index_of(X, kept)
    lists = nearest_lists(index, progress)
    costs, ends = lists if any_order else (lists[0].copy(), lists[1].copy())
    edges, squares = spanning_edges(index, costs, ends, progress)
    lengths = np.sqrt(squares)
    if any_order or (lengths[1:] > lengths[:-1]).all():
        return _after_copies(first, row_of.take(edges), lengths, any_order)
    if (found := tight_pairs(index, lists, edges, lengths)) is None:
        return None
    heights = np.append(np.zeros(len(X) - len(kept)), lengths)
    return Tree(flood_after_copies(first, row_of.take(found[0]), found[1]), heights)


def _link_centres(
    X: np.ndarray,
    first: np.ndarray,
    kept: np.ndarray,
    rule: int,
    any_order: bool,
    progress: Progress,
) -> Tree | None:
    index, row_of = _index_of(X, kept)
    if not any_order and _matrix_is_quicker(index):
        return None
    sizes = np.bincount(first)[row_of].astype(float)
    if found := merge_centres(index, sizes, rule, any_order, progress):
        return _after_copies(first, row_of.take(found[0]), np.sqrt(found[1]), any_order)
    return merge_by_rule(X, first, rule, progress) if X.shape[1] <= _MOST_BY_RULE else None


def _matrix_is_quicker(index: KdTree) -> bool:
    """Whether the rows are wide and the tree prunes little, so each pair is best measured once."""
    n, p = index.points.shape
    if p < _WIDE or not fits_in_memory(8 * n * n):
        return False
    return index.share_scanned(OTHER, index.points, np.arange(n), np.full((n, 1), np.inf)) > PRUNES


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
