"""The nearest rows by Euclidean distance, from a kd-tree: the same bits and order as without.

A search lists one neighbour more than is wanted. If that one ties with the last wanted, a row that
comes earlier might tie too, so the search is repeated with a longer list.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.panels import magnitudes
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.resources import fits_in_memory
from matclust._runtime.scaling import scale_exponent
from matclust.distance import _selection as selection
from matclust.neighbours._duplicates import early_copies
from matclust.neighbours._kdtree import KdTree
from matclust.neighbours._nearest import ANY

_LONGEST = 256  # Neighbours in a list.
_CELLS = 1 << 21  # In the lists of one batch.


def suits(X: np.ndarray, Y: np.ndarray, k: int) -> bool:
    """Whether a tree of X would repay its building, and every square is within range."""
    if not (0 < k < min(_LONGEST, len(X) // 128) and len(Y) >= 400 and X.shape[1]):
        return False
    if not fits_in_memory(32 * (X.size + Y.size)):
        return False
    ranges = [magnitudes(table) for table in (X, Y)]
    return not any(most == np.inf or scale_exponent(most, least) for least, most in ranges)


def fill_smallest(X: np.ndarray, Y: np.ndarray, D: np.ndarray, I: np.ndarray) -> np.ndarray:
    """Fill a row of D and I for each row of Y. Returns those left undone, for too many ties."""
    X, k = X.astype(np.float64, copy=False), D.shape[1]
    kept = early_copies(X, k)
    index = KdTree(X if len(kept) == len(X) else X[kept])
    asking = KdTree(Y.astype(np.float64, copy=False))  # Queries in its order share their leaves.
    row_of, done, listed = kept[index.order], np.zeros(len(Y), bool), k + 1
    with Progress("pdist2", len(Y)) as progress:

        def answer(queries: np.ndarray) -> None:
            costs, before = np.full((len(queries), listed), np.inf), int(np.count_nonzero(done))
            ends = index.search(
                ANY, asking.points, queries, costs, lambda count: progress.reach(before + count)
            )
            lists = (costs, ends, row_of, asking.order[queries])
            parallel_for(selection.rank, len(queries), 8 * costs.size, *lists, D, I, done)

        while listed <= _LONGEST and not done.all():
            pending, batch = np.flatnonzero(~done[asking.order]), _CELLS // listed
            for start in range(0, len(pending), batch):
                answer(pending[start : start + batch])
            listed *= 3
    return np.flatnonzero(~done)
