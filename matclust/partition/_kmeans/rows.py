"""What k-means asks of its rows, and how rows in memory answer. `dask_rows` answers likewise."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np

from matclust._runtime.parallel import parallel_for, parallel_tasks
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import LANES
from matclust.partition._kmeans.bounds import HamerlyBounds
from matclust.partition._kmeans.centres import (
    BLOCK,
    Moves,
    add_rows,
    apply_moves,
    farthest_row,
    own_distances,
)
from matclust.partition._kmeans.lloyd import Assignment, assignment_kernel
from matclust.partition._kmeans.metrics import KMeansMetric
from matclust.partition._kmeans.seeding import SeedWeights

_UNASSIGNED = Assignment(np.empty(0, np.int32), np.empty(0))


class AnyRows(Protocol):
    """Prepared rows, each with a label from 0. Only centres and sums pass in and out."""

    metric: KMeansMetric
    shape: tuple[int, int]

    def take(self, indices: np.ndarray) -> np.ndarray:
        """Some of the rows, as doubles."""

    def add_seed(self, seeds: np.ndarray, n_to_come: int) -> float:
        """Weigh each row by its distance to the nearest seed, of which the last is new.

        Returns the total weight.
        """

    def locate(self, weight: float) -> int:
        """The first row at which the running total of the weights passes `weight`."""

    def assign(self, bounds: HamerlyBounds, first_pass: bool) -> tuple[int, np.ndarray]:
        """Give each row its nearest centre. Returns how many moved, and what `sums` gives."""

    def sums(self, k: int) -> np.ndarray:
        """Each cluster's column sums and, in a last column, its size."""

    def totals(self, centres: np.ndarray) -> np.ndarray:
        """Each cluster's total distance."""

    def farthest(self, centres: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
        """The greatest distance of a row from its centre in a `movable` cluster, and that row."""

    def move(self, row: int, label: int) -> None:
        """Put a row in a cluster."""

    def labelling(self) -> Any:
        """The labels as they stand, safe from a later first pass."""


class Medians(NamedTuple):
    """Each cluster's medians, and the labels that they were found for."""

    centres: np.ndarray
    labels: np.ndarray


class Rows:
    """Prepared rows in memory. See `AnyRows` for the methods."""

    def __init__(self, metric: KMeansMetric, X: np.ndarray) -> None:
        self.metric = metric
        self.X = X
        self.shape = (len(X), X.shape[1])
        self._state = _UNASSIGNED
        self._sums = np.empty(0)
        self._weights: SeedWeights | None = None

    @property
    def labels(self) -> np.ndarray:
        """Each row's cluster, from 0."""
        return self._state.labels

    def take(self, indices: np.ndarray) -> np.ndarray:
        return self.X[indices].astype(np.float64, copy=False)

    def add_seed(self, seeds: np.ndarray, n_to_come: int) -> float:
        if self._weights is None or len(seeds) == 1:
            self._weights = SeedWeights(len(self.X))
        return self._weights.add_seed(self.metric.term, self.X, seeds, n_to_come)

    def locate(self, weight: float) -> int:
        assert self._weights is not None
        return self._weights.locate(weight)

    def assign(self, bounds: HamerlyBounds, first_pass: bool) -> tuple[int, np.ndarray]:
        n, p = self.shape
        k = len(bounds.centres)
        if first_pass:
            self._state = Assignment(np.empty(n, np.int32), np.empty(n))
            self._weights = None
        n_blocks = -(-n // BLOCK)
        moves = Moves(np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n_blocks, np.int64))
        centres = (bounds.padded, bounds.drift, bounds.float32, bounds.uses_float32)
        steps = n * (k + 4) * (p + 4) / LANES
        assign_blocks = assignment_kernel(self.metric.term)
        parallel_for(
            assign_blocks, n_blocks, steps, self.X, *centres, first_pass, self._state, moves
        )
        n_moved = n if first_pass else int(np.add.reduce(moves.counts))
        if n_moved > n // 8 or (n_moved and self.X.size < 20_000):
            return n_moved, self.sums(k)
        if n_moved:
            before = self._sums
            self._sums = before.copy()
            apply_moves(self.X, self.labels, moves, self._sums)
            # Taking a huge row out of a sum leaves its rounding behind.
            if (np.abs(before).max(axis=1) > 1e3 * np.abs(self._sums).max(axis=1)).any():
                return n_moved, self.sums(k)
        return n_moved, self._sums

    def sums(self, k: int) -> np.ndarray:
        n, p = self.shape
        # Equal parts of the rows are summed apart, so that no sum depends on the threads.
        parts = np.zeros((min(n // max(16_384, 8 * k), 15) + 1, k, p + 1))
        parallel_for(add_rows, len(parts), n * (p + 4) / 2, self.X, self.labels, parts)
        self._sums = parts.sum(axis=0) if len(parts) > 1 else parts[0]
        return self._sums

    def _own_distances(self, centres: np.ndarray) -> np.ndarray:
        return own_distances(self.metric.term, self.X, self.metric.targets(centres), self.labels)

    def totals(self, centres: np.ndarray) -> np.ndarray:
        distances = self._own_distances(centres)
        factor = self.metric.factor(self.shape[1])
        if factor != 1:
            distances *= factor
        return np.bincount(self.labels, distances, len(centres))

    def farthest(self, centres: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
        return farthest_row(self._own_distances(centres), self.labels, movable)

    def move(self, row: int, label: int) -> None:
        self._state.labels[row] = label
        self._state.margin[row] = -np.inf

    def labelling(self) -> np.ndarray:
        return self.labels

    def middles(self, cluster: int) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper middle value of each column, in a cluster that has rows."""
        columns = np.ascontiguousarray(self.X[np.flatnonzero(self.labels == cluster)].T, np.float64)
        half, odd = divmod(columns.shape[1], 2)
        columns.partition(half, axis=1)
        upper = columns[:, half]
        return upper if odd else columns[:, :half].max(axis=1), upper

    def medians(self, sizes: np.ndarray, earlier: Medians | None) -> Medians:
        """Each cluster's medians. Those of clusters that have not changed come from `earlier`."""
        centres = np.full((len(sizes), self.shape[1]), np.nan)
        changed = np.full(len(sizes), earlier is None)
        if earlier is not None:
            moved = np.flatnonzero(earlier.labels != self.labels)
            changed[earlier.labels[moved]] = changed[self.labels[moved]] = True
            centres[~changed] = earlier.centres[~changed]
        clusters = np.flatnonzero(changed & (sizes > 0))

        def find(number: int) -> None:
            lower, upper = self.middles(clusters[number])
            centres[clusters[number]] = lower + (upper - lower) / 2

        parallel_tasks(
            find, len(clusters), "kmeans", thread_count() if self.X.size > 200_000 else 1
        )
        return Medians(centres, self.labels.copy())
