"""Neighbour search under any metric, a tile of the distance matrix at a time.

Under a Minkowski distance, the queries of a tile are close together, and are measured only against
the leaves of a kd-tree that can hold a neighbour. Memory is linear in the rows.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeGuard

import numpy as np

from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.resources import thread_count
from matclust.distance._arguments import Handle
from matclust.distance._pairwise import Metric, Targets, needs_fixing
from matclust.distance._terms import POWER_TERMS, Term
from matclust.neighbours._kdtree import KDTree, in_range
from matclust.neighbours._kdtree.nodes import LEAF_SIZE
from matclust.neighbours._kdtree.tree import median_split_order

_MINKOWSKI_TERMS = (*POWER_TERMS, Term.ABSOLUTE, Term.MAXIMUM)
_TILE_CELLS = 1 << 18
_QUERIES_PER_GROUP = 4 * LEAF_SIZE
_FEWEST_FOR_A_TREE = 4000  # Rows, in each table.
_MOST_COLUMNS = 10


class Tile(NamedTuple):
    """Distances from some rows of Y to some rows of X, which include all their neighbours."""

    queries: np.ndarray
    rows: np.ndarray  # Rising.
    distances: np.ndarray


def distances_to(metric: Metric | Handle, X: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function from some rows to the matrix of their distances to the rows of X."""
    if isinstance(metric, Metric):
        return Targets(metric, X).from_rows

    def by_handle(Y: np.ndarray) -> np.ndarray:
        D = np.empty((len(Y), len(X)))
        for row in range(len(Y)):
            D[row] = metric(Y, row, X)
        return D

    return by_handle


def row_batches(rows: int, columns: int) -> list[slice]:
    """Runs of rows that each make a tile with so many columns."""
    height = max(_TILE_CELLS // max(columns, 1) // 4, 1) * 4
    return [slice(start, min(start + height, rows)) for start in range(0, rows, height)]


def without_transform(
    metric: Metric | Handle, X: np.ndarray, Y: np.ndarray
) -> tuple[Metric | Handle, np.ndarray, np.ndarray]:
    """The same Minkowski distance, on tables that are already transformed."""
    if isinstance(metric, Metric) and metric.transform and metric.term in _MINKOWSKI_TERMS:
        points = metric.transform(X)
        return metric._replace(transform=None), points, points if Y is X else metric.transform(Y)
    return metric, X, Y


def for_each_tile(
    metric: Metric | Handle,
    X: np.ndarray,
    Y: np.ndarray,
    visit: Callable[[Tile], object],
    radius: float | np.ndarray,
) -> None:
    """Call `visit`, from several threads, on tiles that hold each row of Y once.

    A tile may leave out the rows of X that are beyond `radius`, or beyond each query's own.
    """
    metric, X, Y = without_transform(metric, X, Y)
    if min(len(X), len(Y)) < _FEWEST_FOR_A_TREE or not tree_suits(metric, X, Y):
        measure, rows, batches = (
            distances_to(metric, X),
            np.arange(len(X)),
            row_batches(len(Y), len(X)),
        )

        def by_brute_force(number: int) -> None:
            batch = batches[number]
            visit(Tile(np.arange(batch.start, batch.stop), rows, measure(Y[batch])))

        threads = thread_count() if isinstance(metric, Metric) else 1
        parallel_tasks(by_brute_force, len(batches), "neighbours", threads)
        return
    leaves = _Leaves(metric, X)
    order = leaves.order if Y is X else median_split_order(Y.astype(np.float64, copy=False))

    def by_leaves(number: int) -> None:
        queries = order[number * _QUERIES_PER_GROUP :][:_QUERIES_PER_GROUP]
        points = Y[queries]
        bounds, reach = leaves.lower_bounds(points), np.broadcast_to(radius, len(Y))[queries].max()
        rows = leaves.rows_in(np.flatnonzero(bounds <= reach * (1 + 1e-12)))
        measure = distances_to(metric, X[rows])
        for batch in row_batches(len(queries), len(rows)):
            visit(Tile(queries[batch], rows, measure(points[batch])))

    parallel_tasks(by_leaves, -(-len(Y) // _QUERIES_PER_GROUP), "neighbours", thread_count())


def is_minkowski(metric: Metric | Handle) -> TypeGuard[Metric]:
    """Whether boxes bound this distance, once `without_transform` has been applied."""
    if not isinstance(metric, Metric) or metric.term not in _MINKOWSKI_TERMS:
        return False
    return metric.weights is None or bool(np.isfinite(metric.weights).all())


def tree_suits(metric: Metric | Handle, X: np.ndarray, Y: np.ndarray) -> bool:
    """Whether they also prune, on these tables."""
    if not is_minkowski(metric):
        return False
    if not 0 < X.shape[1] <= _MOST_COLUMNS or not in_range(X, Y):
        return False
    return metric.term is not Term.POWER or not (needs_fixing(metric, X) or needs_fixing(metric, Y))


class _Leaves:
    """The leaves of a kd-tree of X, with their bounding boxes."""

    def __init__(self, metric: Metric | Handle, X: np.ndarray) -> None:
        tree, starts = KDTree(X.astype(np.float64, copy=False)), np.arange(0, len(X), LEAF_SIZE)
        self.order, self._metric = tree.order, metric
        self._low = np.minimum.reduceat(tree.points, starts).T.copy()
        self._high = np.maximum.reduceat(tree.points, starts).T.copy()

    def lower_bounds(self, points: np.ndarray) -> np.ndarray:
        """For each leaf, a distance that none of its rows is nearer than, to any of `points`."""
        low, high = points.min(axis=0)[:, None], points.max(axis=0)[:, None]
        gaps = np.maximum(np.maximum(self._low - high, low - self._high), 0).T
        return distances_to(self._metric, gaps)(np.zeros((1, len(low))))[0]

    def rows_in(self, leaves: np.ndarray) -> np.ndarray:
        slots = (leaves[:, None] * LEAF_SIZE + np.arange(LEAF_SIZE)).ravel()
        return np.sort(self.order[slots[slots < len(self.order)]])
