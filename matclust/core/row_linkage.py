"""Single, Ward, centroid and median linkage straight from the rows, in linear memory.

Equal rows merge first, and stand in the rest as one. `row_single` and `row_centres` do the rest,
with ties in any order that keeps each merge to a closest pair. Where the tie rule is promised,
`row_ties` applies it to single linkage. The other methods give up at the first tie or near-tie
that could matter, and the caller uses the matrix.

Time is about n log n where a kd-tree prunes, and n^2 where it does not. Single linkage's heights
have the bits of `pdist`. The others' pairs are chosen by centres rounded to doubles, so a pair is
closest to within 1e-16 of a column's range; their heights are right to the last bits or so.
"""

from __future__ import annotations

import numpy as np

from matclust.core.duplicates import first_copies
from matclust.core.kdtree import PRUNES, KdTree
from matclust.core.row_centres import merge_centres
from matclust.core.row_single import spanning_edges
from matclust.core.row_ties import settle_ties
from matclust.core.tree import Tree, from_edges
from matclust.kernels.nearest import OTHER
from matclust.kernels.updates import SINGLE
from matclust.progress import Progress
from matclust.resources import fits_in_memory, require_memory

_WIDE = 48  # Columns.
_LEAST_SQUARE = 1e-290  # Below this, underflow may have cost a squared distance its digits.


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
    copies = np.flatnonzero(first != np.arange(n))
    sizes = np.bincount(first) if len(copies) else np.ones(n)
    kept = np.flatnonzero(sizes) if len(copies) else slice(None)
    rows, sizes = X[kept], sizes[kept]
    if len(copies) > 1 and rule != SINGLE and not any_order:
        return None
    index = KdTree(rows if rule == SINGLE else _near_origin(rows))
    if not any_order and _matrix_is_quicker(index, rule):
        return None
    found = _link_distinct(index, sizes, rule, any_order)
    if found is None or (found[1] < _LEAST_SQUARE).any():
        return None
    edges, lengths = found[0], np.sqrt(found[1])
    row_of = first[kept][index.order] if len(copies) else index.order
    heights = np.concatenate([np.zeros(len(copies)), lengths])
    if any_order or rule != SINGLE or (heights[1:] > heights[:-1]).all():
        equal = np.column_stack([first[copies], copies])
        return from_edges(np.vstack([equal, row_of.take(edges)]), heights)
    children = settle_ties(index, edges, lengths, row_of, first)
    return None if children is None else Tree(children, heights)


def _link_distinct(
    index: KdTree, sizes: np.ndarray, rule: int, any_order: bool
) -> tuple[np.ndarray, np.ndarray] | None:
    """For each link in turn, a slot of either cluster, and the squared height."""
    if len(sizes) == 1:
        return np.empty((0, 2), np.int64), np.empty(0)
    with Progress("linkage", 1.0) as progress:
        if rule == SINGLE:
            return spanning_edges(index, progress)
        return merge_centres(index, sizes[index.order].astype(float), rule, any_order, progress)


def _matrix_is_quicker(index: KdTree, rule: int) -> bool:
    """Whether the rows are wide and the tree prunes little, so each pair is best measured once."""
    n, p = index.points.shape
    if rule == SINGLE or p < _WIDE or not fits_in_memory(8 * n * n):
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
