"""The k nearest rows of X, or those within a radius, for each row of Y. Indices are 0-based."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.resources import fits_in_memory, require_memory, thread_count
from matclust.distance._arguments import Handle
from matclust.distance._extremes import extremes_by_rows
from matclust.distance._pairwise import Metric
from matclust.distance._terms import Finish, Term
from matclust.neighbours._kdtree import Cost, KDTree, in_range, k_nearest, tree_pays, within_radius
from matclust.neighbours._minkowski_nearest import minkowski_nearest
from matclust.neighbours._scan import scan_nearest, scan_suits
from matclust.neighbours._tiles import (
    Tile,
    distances_to,
    for_each_tile,
    is_minkowski,
    tree_suits,
    without_transform,
)

_FEWEST_QUERIES = 150  # For fewer, brute force is quicker than building a tree.
_MOST_INSERTED = 100  # For more neighbours, a heap is quicker than a sorted list.
_SAMPLED_QUERIES = 100
_MOST_SCANNED = 0.2  # The share of the leaves, beyond which brute force lists neighbours sooner.
_BYTES_PER_PAIR = 32
_FEWEST_PAIRS_TO_SCREEN = 1_000_000


class NeighbourLists(NamedTuple):
    """Query i has the entries from `offsets[i]` to `offsets[i + 1]`."""

    offsets: np.ndarray
    rows: np.ndarray
    distances: np.ndarray

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """One array for each query, from a value for each entry."""
        return [values[start:stop] for start, stop in pairwise(self.offsets.tolist())]


def is_euclidean(metric: Metric | Handle) -> bool:
    """Whether the kd-tree measures this distance, once `without_transform` has been applied."""
    return isinstance(metric, Metric) and (metric.term, metric.finish) == (Term.SQUARE, Finish.SQRT)


class _Complete(NamedTuple):
    """The rows of X and of Y that have no NaN, and their places."""

    X: np.ndarray
    Y: np.ndarray
    rows: np.ndarray
    queries: np.ndarray


def _complete_rows(metric: Metric | Handle, X: np.ndarray, Y: np.ndarray) -> _Complete | None:
    """Set aside rows with NaN, if only they keep a tree from being used. They are near nothing."""
    if len(X) * len(Y) < _FEWEST_PAIRS_TO_SCREEN or not is_minkowski(metric) or in_range(X, Y):
        return None
    rows, queries = (np.flatnonzero(~np.isnan(table).any(axis=1)) for table in (X, Y))
    points = X[rows]
    complete = _Complete(points, points if Y is X else Y[queries], rows, queries)
    return complete if in_range(complete.X, complete.Y) else None


def nearest(
    metric: Metric | Handle, X: np.ndarray, Y: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Distances and rows, each len(Y)-by-k. Equal distances are in row order, and NaN is last."""
    require_memory(24 * k * len(Y), f"Listing {k:,} neighbours of each row", "Ask for fewer.")
    dtype = min(X.dtype, Y.dtype)
    if (complete := _complete_rows(metric, X, Y)) and k <= len(complete.rows):
        D, I = np.full((len(Y), k), np.nan, dtype), np.tile(np.arange(k), (len(Y), 1))
        D[complete.queries], places = nearest(metric, complete.X, complete.Y, k)
        I[complete.queries] = complete.rows[places]
        return D, I
    given = metric, X, Y
    metric, X, Y = without_transform(metric, X, Y)
    if is_euclidean(metric) and dtype == np.float64 and scan_suits(X, Y, k):
        return scan_nearest(X, Y, k)
    prunes = k > 0 and len(Y) >= _FEWEST_QUERIES and tree_suits(metric, X, Y)
    # `k_nearest` ranks in the tables' precision, which a transform may have raised.
    plain = is_euclidean(metric) and dtype in (X.dtype, Y.dtype)
    if plain and (k < _MOST_INSERTED if prunes else tree_pays(X, Y, k)):
        return k_nearest(X, Y, k)
    if prunes and isinstance(metric, Metric):
        return minkowski_nearest(metric, X, Y, k, dtype)
    metric, X, Y = given
    threads = thread_count() if isinstance(metric, Metric) else 1
    D, I = extremes_by_rows(distances_to(metric, X), X, Y, k, False, threads, 1 << 18)
    return D.astype(dtype, copy=False), I


def nearest_others(metric: Metric | Handle, X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`, from each row of X to the others."""
    D, I = nearest(metric, X, X, k + 1)
    others = np.arange(len(X))[:, None] != I
    others[others.all(axis=1), -1] = False  # Copies of the row came before it, and filled its list.
    return D[others].reshape(len(X), k), I[others].reshape(len(X), k)


def exact_radius(radius: float | np.ndarray, dtype: np.dtype) -> np.ndarray:
    """The largest double that is within `radius`, once both are rounded to `dtype`."""
    with np.errstate(over="ignore", invalid="ignore"):
        rounded = np.asarray(radius, dtype)
        if dtype == np.float64:
            return rounded
        halfway = (rounded.astype(np.float64) + np.nextafter(rounded, np.float32(np.inf))) / 2
        return np.where(halfway.astype(dtype) <= rounded, halfway, np.nextafter(halfway, 0))


def within(
    metric: Metric | Handle, X: np.ndarray, Y: np.ndarray, radius: float | np.ndarray
) -> NeighbourLists:
    """The rows within a radius, or within each query's own, in no particular order."""
    dtype = min(X.dtype, Y.dtype)
    radii = np.broadcast_to(exact_radius(radius, dtype), len(Y))
    if complete := _complete_rows(metric, X, Y):
        lists = within(
            metric, complete.X, complete.Y, np.broadcast_to(radius, len(Y))[complete.queries]
        )
        offsets = lists.offsets[complete.queries.searchsorted(np.arange(len(Y) + 1))]
        return NeighbourLists(offsets, complete.rows[lists.rows], lists.distances)
    metric, X, Y = without_transform(metric, X, Y)
    if not fits_in_memory(_BYTES_PER_PAIR * len(X) * len(Y)):
        _require_room(metric, X, Y, radii)
    if is_euclidean(metric) and len(Y) >= _FEWEST_QUERIES and _tree_prunes(metric, X, Y, radii):
        points = X.astype(np.float64, copy=False)
        queries = points if Y is X else Y.astype(np.float64, copy=False)
        lists = NeighbourLists(*within_radius(points, queries, radii))
    else:
        lists = _within_by_tiles(metric, X, Y, radii)
    return lists._replace(distances=lists.distances.astype(dtype, copy=False))


def _tree_prunes(metric: Metric | Handle, X: np.ndarray, Y: np.ndarray, radii: np.ndarray) -> bool:
    """Whether a kd-tree beats brute force. With many columns, a sample of the queries tells."""
    if not X.size or not in_range(X, Y):
        return False
    if tree_suits(metric, X, Y):
        return True
    sample = np.arange(0, len(Y), -(-len(Y) // _SAMPLED_QUERIES))
    bounds = np.repeat(np.square(radii[sample, None].clip(0, 1e150)), 256, axis=1)
    tree, queries = KDTree(X.astype(np.float64, copy=False)), Y[sample].astype(np.float64)
    return tree.fraction_scanned(Cost.ANY, queries, np.arange(len(sample)), bounds) < _MOST_SCANNED


def _require_room(metric: Metric | Handle, X: np.ndarray, Y: np.ndarray, radii: np.ndarray) -> None:
    """Refuse lists that a sample of the queries shows to be too long. Counting all is quadratic."""
    step = -(-len(Y) // _SAMPLED_QUERIES)
    counts: list[int] = []

    def count(tile: Tile) -> None:
        counts.append(int(np.count_nonzero(tile.distances <= radii[::step][tile.queries, None])))

    for_each_tile(metric, X, Y[::step], count, radii[::step])
    pairs = sum(counts) * step
    job = f"Listing about {pairs:,} neighbours"
    require_memory(_BYTES_PER_PAIR * pairs, job, "Use a smaller radius.")


def _within_by_tiles(
    metric: Metric | Handle, X: np.ndarray, Y: np.ndarray, radii: np.ndarray
) -> NeighbourLists:
    counts, found = np.zeros(len(Y), np.int64), []

    def keep_near(tile: Tile) -> None:
        cells = np.flatnonzero(tile.distances <= radii[tile.queries, None])
        queries, places = np.divmod(cells, len(tile.rows))
        counts[tile.queries] = np.bincount(queries, minlength=len(tile.queries))
        found.append((tile.queries, tile.rows[places], tile.distances.take(cells)))

    for_each_tile(metric, X, Y, keep_near, radius=radii)
    offsets = np.append(0, counts.cumsum())
    lists = NeighbourLists(offsets, np.empty(offsets[-1], np.int64), np.empty(offsets[-1]))
    for queries, rows, distances in found:
        ends = counts[queries].cumsum()
        entries = np.repeat(offsets[queries + 1] - ends, counts[queries]) + np.arange(len(rows))
        lists.rows[entries], lists.distances[entries] = rows, distances
    return lists


@kernel
def _shell_sort(lists: NeighbourLists, start: int, stop: int) -> None:
    for query in range(start, stop):
        begin, end = lists.offsets[query], lists.offsets[query + 1]
        distances, rows = lists.distances[begin:end], lists.rows[begin:end]
        gap = 1
        while 12 * gap < len(rows):
            gap = 3 * gap + 1
        while gap:
            for entry in range(gap, len(rows)):
                distance, row, at = distances[entry], rows[entry], entry
                while at >= gap and (distance, row) < (distances[at - gap], rows[at - gap]):
                    distances[at], rows[at] = distances[at - gap], rows[at - gap]
                    at -= gap
                distances[at], rows[at] = distance, row
            gap //= 3


def sort_lists(lists: NeighbourLists) -> NeighbourLists:
    """Each list by distance, and then by row. The arrays of `lists` may be reused."""
    doubles = lists._replace(distances=lists.distances.astype(np.float64, copy=False))
    parallel_for(_shell_sort, len(lists.offsets) - 1, 30 * len(lists.rows), doubles)
    return doubles._replace(distances=doubles.distances.astype(lists.distances.dtype, copy=False))
