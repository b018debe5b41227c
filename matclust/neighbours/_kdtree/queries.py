"""Nearest-neighbour and radius queries from the rows of Y to those of X.

Distances have the bits of `pdist2`, and are float32 if either table is. The tables must not be
empty, and must be `in_range`. Pass one array as both X and Y to build a single tree.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.panels import magnitudes
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.resources import fits_in_memory, require_memory
from matclust._runtime.scaling import scale_exponent
from matclust.neighbours._duplicates import first_k_copies
from matclust.neighbours._kdtree.nearest import Cost
from matclust.neighbours._kdtree.radius import Balls, search_balls
from matclust.neighbours._kdtree.tree import KDTree, median_split_order

_RESULTS_PER_BATCH = 1 << 19


def in_range(X: np.ndarray, Y: np.ndarray) -> bool:
    """Whether all values are finite, and no squared difference can overflow or underflow."""
    ranges = [magnitudes(np.ascontiguousarray(table)) for table in (X, Y)]
    return all(most < np.inf and not scale_exponent(most, least) for least, most in ranges)


def tree_pays(X: np.ndarray, Y: np.ndarray, k: int) -> bool:
    """Whether `k_nearest` may be called, and would be quicker than brute force."""
    large = 0 < k < min(256, len(X) // 128) and len(Y) >= 400 and X.shape[1] > 0
    return large and fits_in_memory(32 * (X.size + Y.size)) and in_range(X, Y)


def k_nearest(X: np.ndarray, Y: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances to, and the indices of, the k nearest rows of X: a row for each row of Y.

    Of rows that are equally far, the earlier comes first.
    """
    kept = first_k_copies(_doubles(X), k)
    search = _Search(X if len(kept) == len(X) else X[kept], Y)
    row_of = kept[search.tree.order]
    D, I = np.empty((len(Y), k)), np.empty((len(Y), k), np.int64)
    batch_size = _RESULTS_PER_BATCH // k + 1
    with Progress("nearest rows", len(Y)) as progress:
        for start in range(0, len(Y), batch_size):
            queries = np.arange(start, min(start + batch_size, len(Y)), dtype=np.int64)
            # One neighbour more than is wanted shows whether the last place is tied.
            squares = np.full((len(queries), min(k + 1, len(kept))), np.inf)
            slots = search.tree.search(Cost.ANY, search.Q, queries, squares)
            targets, tied = search.query_rows[start:], np.empty(len(queries), bool)
            found = (squares, slots, row_of, search.dtype is np.float32, targets, D, I, tied)
            parallel_for(_list_nearest, len(queries), 8 * squares.size, *found)
            if len(tied := queries[tied]):
                targets, room = search.query_rows[tied], np.full(len(tied), k)
                balls = search.balls(tied, D[targets, k - 1], room, row_of, True)
                I[targets] = balls.rows.reshape(-1, k)
            progress.reach(start + len(queries))
    return D.astype(search.dtype, copy=False), I


@kernel
def _list_nearest(
    squares: np.ndarray,
    slots: np.ndarray,
    row_of: np.ndarray,
    float32: bool,
    targets: np.ndarray,
    D: np.ndarray,
    I: np.ndarray,
    tied: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Write what searches found to the rows `targets` of D and I, and mark those with ties."""
    for query in range(start, stop):
        distances, rows = D[targets[query]], I[targets[query]]
        before, has_tie = -1.0, False
        for place in range(squares.shape[1]):
            distance = np.sqrt(squares[query, place])
            if float32:
                distance = np.float64(np.float32(distance))
            has_tie |= distance == before
            before = distance
            if place < len(rows):
                distances[place], rows[place] = distance, row_of[slots[query, place]]
        tied[query] = has_tie


def within_radius(
    X: np.ndarray, Y: np.ndarray, radius: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of X that are at most `radius` from each row of Y, in CSR form.

    Returns offsets, rows and distances. Row i of Y has the entries from `offsets[i]` to
    `offsets[i + 1]`, in no particular order.
    """
    search = _Search(X, Y)
    queries, rows = np.arange(len(Y), dtype=np.int64), search.query_rows
    radii = np.broadcast_to(radius, len(Y))[rows]
    counts = search.balls(queries, radii, np.zeros_like(queries), search.tree.order, False).counts
    offsets = np.zeros(len(Y) + 1, np.int64)
    offsets[rows + 1] = counts
    offsets = offsets.cumsum()
    pairs = int(offsets[-1])
    require_memory(20 * pairs, f"Listing {pairs:,} pairs of neighbours", "Use a smaller radius.")
    balls = search.balls(queries, radii, counts, search.tree.order, False, offsets[rows])
    return offsets, balls.rows, balls.distances.astype(search.dtype, copy=False)


class _Search:
    """A tree of X, and the rows of Y in an order in which neighbours share their leaves."""

    def __init__(self, X: np.ndarray, Y: np.ndarray) -> None:
        self.dtype = np.float32 if np.float32 in (X.dtype, Y.dtype) else np.float64
        self.tree = KDTree(_doubles(X))
        self.Q, self.query_rows = self.tree.points, self.tree.order
        if Y is not X:
            Y = _doubles(Y)
            self.query_rows = median_split_order(Y)
            self.Q = Y.take(self.query_rows, axis=0)

    def balls(
        self,
        queries: np.ndarray,
        radii: np.ndarray,
        room: np.ndarray,
        row_of: np.ndarray,
        nearest_first: bool,
        offsets: np.ndarray | None = None,
    ) -> Balls:
        """Search around some rows of Q. By default their results follow one another."""
        results = room.sum()
        balls = Balls(
            self.Q,
            queries,
            _doubles(radii),
            float32=self.dtype is np.float32,
            counts=np.empty(len(queries), np.int64),
            offsets=room.cumsum() - room if offsets is None else offsets,
            room=room,
            rows=np.empty(results, np.int64),
            distances=np.empty(results),
        )
        steps = len(queries) * (self.tree.points.size / 100 + 300)
        arguments = (self.tree.nodes, row_of, balls, nearest_first)
        parallel_for(search_balls, len(queries), steps, *arguments, label="neighbours")
        return balls


def _doubles(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values, np.float64)
