"""Single, Ward, centroid and median linkage of Euclidean points, in linear memory.

This prepares the points for `boruvka` or `centres`, and makes a tree of what those find. Time is
about n log n where a kd-tree prunes, and n^2 where it does not. Single linkage's heights have the
bits of `pdist`; the others' are right to the last few.
"""

from __future__ import annotations

import math
from enum import Enum

import numpy as np

from matclust._runtime.panels import magnitudes
from matclust._runtime.progress import Progress
from matclust._runtime.resources import fits_in_memory, require_memory
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.errors import listed, warn
from matclust.hierarchy._linkage import boruvka, centres
from matclust.hierarchy._methods import Method, Update
from matclust.hierarchy._tree import (
    NEAR_TIE,
    Tree,
    chain_the_rest,
    from_edges,
    has_near_tie,
    stable_order,
)
from matclust.neighbours._duplicates import first_copies
from matclust.neighbours._kdtree import Cost, KDTree
from matclust.neighbours._kdtree.tree import MAX_USEFUL_FRACTION

_MANY_COLUMNS = 48
_LEAST_HEIGHT = 1e-145  # Below this, underflow may have cost a distance's square its digits.
_SAME_BITS = 1e-15  # NEAR_TIE would find ties by chance among a million heights.


class OnTie(Enum):
    """What to do about equally close pairs."""

    HAND_OVER = "return None, for the generic algorithm to settle them"
    WARN = "take them in any order, and say so"
    IGNORE = "take them in any order"


def link(X: np.ndarray, method: Method, on_tie: OnTie) -> Tree | None:
    """The tree; or None if the matrix is needed, for a tie or for values out of range."""
    least, most = magnitudes(X)
    if most == np.inf:
        return _link_finite_rows(X, method, on_tie)
    # The ties that count are those of pdist, which rounds singles and denormals, and may overflow.
    if on_tie is OnTie.HAND_OVER and (X.itemsize == 4 or least < 1e-280 or most > 1e300):
        return None
    exponent = scale_exponent(most, least, 450)
    if exponent < 0 and math.ldexp(least, exponent) < 1e-300:
        return None
    n, p = X.shape
    require_memory(
        n * (200 + p * (64 if method.squared else 36)),
        f"Linking {n:,} rows of {p:,} columns",
        "Link a sample of the rows, or the centres of a kmeans with many clusters.",
    )
    found = _link_moderate(rescaled(X, exponent).astype(np.float64, copy=False), method, on_tie)
    if found is None:
        return None
    tree, tied = found
    if tied and on_tie is OnTie.WARN:
        warn(
            "matclust:TiesInAnyOrder",
            f"Some pairs are equally close. These {n:,} rows were linked without a distance "
            "matrix, which takes such pairs in another order, so the tree may differ from that of "
            f"linkage(pdist(X)). 'SaveMemory', 'off' gives that tree, in {4e-9 * n * n:.1f} GB; "
            "'on' accepts any order.",
        )
    return Tree(tree.children, rescaled(tree.heights, -exponent))


def _link_moderate(X: np.ndarray, method: Method, on_tie: OnTie) -> tuple[Tree, bool] | None:
    """The tree of points whose squares are in range, and whether a tie was met."""
    hand_over = on_tie is OnTie.HAND_OVER
    # Equal rows merge first, and then stand in the kd-tree as one point.
    first = first_copies(X)
    is_copy = first != np.arange(len(X))
    copies, distinct = np.flatnonzero(is_copy), np.flatnonzero(~is_copy)
    ends, heights = np.column_stack([first[copies], copies]), np.zeros(len(copies))
    tied = len(copies) > 1 or on_tie is OnTie.IGNORE
    if tied and hand_over:
        return None
    if len(distinct) == 1:
        return from_edges(ends, heights), tied

    points = _near_origin(X) if method.squared else X
    tree = KDTree(points.take(distinct, axis=0) if len(copies) else points)
    row_of = distinct[tree.order]
    with Progress("linkage", 1.0) as progress:
        if method.update == Update.SINGLE:
            slots, squares = boruvka.spanning_tree(tree, progress)
            tied = tied or has_near_tie(np.sqrt(squares), 0.0)
        elif hand_over and _matrix_is_quicker(tree):
            return None
        else:
            sizes = np.bincount(first)[row_of].astype(np.float64)
            slots, squares, tied = _link_centres(tree, sizes, method, tied, hand_over, progress)
    if (tied and hand_over) or squares.min() < _LEAST_HEIGHT**2:
        return None
    ends, heights = np.vstack([ends, row_of.take(slots)]), np.append(heights, np.sqrt(squares))
    return from_edges(ends, heights), tied


def _link_centres(
    tree: KDTree, sizes: np.ndarray, method: Method, tied: bool, hand_over: bool, progress: Progress
) -> tuple[np.ndarray, np.ndarray, bool]:
    count = len(sizes) - 1
    extent = np.linalg.norm(np.abs(tree.points).max(axis=0)) if hand_over else 0.0
    links = centres.Links(
        int(method.update),
        tolerance=NEAR_TIE if hand_over else _SAME_BITS,
        rounding=float(extent) * 2.0**-52,
        tied=np.array([tied]),
        ends=np.zeros((count, 2), np.int64),
        costs=np.zeros(count),
    )
    centres.Agglomeration(tree, sizes, links, progress).run(stop_at_tie=hand_over)
    if not method.reducible:
        return links.ends, links.costs, bool(links.tied[0])
    order = stable_order(links.costs)  # Rounds merge out of order.
    costs = links.costs[order]
    tied = bool(links.tied[0]) or has_near_tie(costs, links.tolerance)
    return links.ends.take(order, axis=0), costs, tied


def _matrix_is_quicker(tree: KDTree) -> bool:
    """Whether the rows are wide and the tree prunes little, so each pair is best measured once."""
    n, p = tree.points.shape
    if p < _MANY_COLUMNS or not fits_in_memory(8 * n * n):
        return False
    slots, costs = np.arange(n, dtype=np.int64), np.full((n, 1), np.inf)
    return tree.fraction_scanned(Cost.OTHER, tree.points, slots, costs) > MAX_USEFUL_FRACTION


def _near_origin(X: np.ndarray) -> np.ndarray:
    """X less the offset of each column that lies far enough out for that to be exact."""
    might_be_far = (X[0] != 0) & (np.abs(X[:16] - X[0]) <= np.abs(X[0])).all(axis=0)
    if not might_be_far.any():
        return X
    low, high = X.min(axis=0), X.max(axis=0)
    far = high - low <= np.minimum(np.abs(low), np.abs(high))
    return X - np.where(far, low, 0.0) if far.any() else X


def _link_finite_rows(X: np.ndarray, method: Method, on_tie: OnTie) -> Tree | None:
    """The tree of the finite rows, with the others chained on last."""
    finite = np.isfinite(X).all(axis=1)
    n, m = len(X), int(finite.sum())
    # The other rows have places in the list that settles ties, but here no tie is settled.
    part = link(X[finite], method, on_tie) if m > 1 else None
    if part is None:
        return None
    warn(
        "matclust:MissingDistances",
        f"X has NaN or Inf in {listed('row', np.flatnonzero(~finite))}, which counts as "
        "infinitely far. Such rows join last, at no finite height.",
    )
    nodes = np.append(np.flatnonzero(finite), np.arange(n, n + m - 1))
    tree = Tree(np.empty((n - 1, 2), np.int64), np.empty(n - 1))
    tree.children[: m - 1], tree.heights[: m - 1] = nodes[part.children], part.heights
    chain_the_rest(tree, m - 1, np.nan if np.isnan(X).any() else np.inf)
    return tree
