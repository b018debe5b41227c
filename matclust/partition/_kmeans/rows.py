"""What k-means asks of its rows, and how rows in memory answer."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from matclust._runtime.parallel import parallel_for, parallel_tasks
from matclust._runtime.resources import fits_in_memory, thread_count
from matclust._runtime.simd import LANES
from matclust.distance._terms import SQUARE
from matclust.partition._kmeans import centres
from matclust.partition._kmeans.centres import BLOCK
from matclust.partition._kmeans.lloyd import assigner
from matclust.partition._kmeans.metrics import Guide, Measure
from matclust.partition._kmeans.weights import Weights


class AnyRows(Protocol):
    """Prepared rows, each with a label from 0. Only centres and sums pass in and out."""

    measure: Measure
    shape: tuple[int, int]

    def take(self, places: np.ndarray) -> np.ndarray:
        """Some of the rows, as doubles."""

    def approach(self, seeds: np.ndarray, more: int) -> float:
        """Weigh each row by its distance to the nearest seed, and give the total.

        The last seed is new, and `more` are to come.
        """

    def locate(self, weight: float) -> int:
        """The first row at which the running total of the weights passes `weight`."""

    def assign(self, guide: Guide, fresh: bool) -> tuple[int, np.ndarray]:
        """Give each row its nearest centre. The rows that moved, and then what `sums` gives."""

    def sums(self, k: int) -> np.ndarray:
        """Each cluster's column sums and, in a last column, its size."""

    def totals(self, C: np.ndarray) -> np.ndarray:
        """Each cluster's total distance."""

    def farthest(self, C: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
        """How far the row of a `movable` cluster that is furthest from its centre is, and which."""

    def move(self, row: int, label: int) -> None:
        """Put a row in a cluster."""

    def labelling(self) -> Any:
        """The labels as they stand, safe from a later fresh start."""


class Rows:
    """Prepared rows in memory. See `AnyRows` for the methods."""

    def __init__(self, measure: Measure, X: np.ndarray) -> None:
        self.measure, self.X = measure, X
        self.shape = (len(X), X.shape[1])
        self._blocks = -(-len(X) // BLOCK)
        self.labels = np.empty(0, np.int32)
        self._bounds = self._sums = np.empty(0)
        self._weights: Weights | None = None
        # Between assignments, `move` changes few clusters, so the others' figures are kept: sums by
        # parts of the rows, with the clusters still right; and distances, with their centres.
        self._parts: tuple[np.ndarray, np.ndarray] | None = None
        self._own: tuple[np.ndarray, np.ndarray] | None = None

    def take(self, places: np.ndarray) -> np.ndarray:
        return self.X[places].astype(np.float64, copy=False)

    def approach(self, seeds: np.ndarray, more: int) -> float:
        if self._weights is None or len(seeds) == 1:
            self._weights = Weights(len(self.X))
        large = self.measure.term == SQUARE and self.shape[1] >= LANES and self.X.size > 500_000
        if large and len(seeds) == 4 and more >= 12 and fits_in_memory(8 * self.X.size):
            self._weights.sketch(self.X, seeds)
        return self._weights.approach(self.measure.term, self.X, seeds[-1:])

    def locate(self, weight: float) -> int:
        assert self._weights is not None
        return self._weights.locate(weight)

    def assign(self, guide: Guide, fresh: bool) -> tuple[int, np.ndarray]:
        (n, p), k = self.shape, len(guide.centres)
        self._parts = self._own = None
        if fresh:
            self.labels, self._bounds, self._weights = np.empty(n, np.int32), np.empty((2, n)), None
        moves, counts = np.empty((n, 2), np.int32), np.empty(self._blocks, np.int64)
        args = (self.X, guide.bands, guide.paths, guide.estimator, fresh, self.labels, self._bounds)
        loop, steps = assigner(self.measure.term, guide.estimated), n * (k + 4) * (p + 4)
        parallel_for(loop, self._blocks, steps / LANES, *args, moves, counts)
        moved = n if fresh else int(np.add.reduce(counts))
        if moved > n // 8 or (moved and self.X.size < 20_000):
            return moved, self.sums(k)
        if moved:
            before, self._sums = self._sums, self._sums.copy()
            centres.add_moves(self.X, self.labels, moves, counts, self._sums)
            # Taking a huge row out of a sum leaves its rounding behind.
            if (np.abs(before).max(axis=1) > 1e3 * np.abs(self._sums).max(axis=1)).any():
                return moved, self.sums(k)
        return moved, self._sums

    def sums(self, k: int) -> np.ndarray:
        n, p = self.shape
        if self._parts is None:
            count = min(n // max(16_384, 8 * k), 15) + 1
            self._parts = np.zeros((count, k, p + 1)), np.zeros(k, bool)
        else:
            self._parts[0][:, ~self._parts[1]] = 0
        parts, known = self._parts
        parallel_for(
            centres.add_rows, len(parts), n * (p + 4) / 2, self.X, self.labels, known, parts
        )
        known.fill(True)
        self._sums = parts.sum(axis=0) if len(parts) > 1 else parts[0].copy()
        return self._sums

    def _measure(self, C: np.ndarray, known: np.ndarray, own: np.ndarray) -> np.ndarray:
        (n, p), args = self.shape, (self.measure.term, self.X, self.measure.aimed(C), self.labels)
        parallel_for(centres.own_distances, n, n * (p + 4) / 2, *args, known, own)
        return own

    def totals(self, C: np.ndarray) -> np.ndarray:
        own = self._measure(C, np.zeros(len(C), bool), np.empty(len(self.X)))
        if (factor := self.measure.factor(self.shape[1])) != 1:
            own *= factor
        return np.bincount(self.labels, own, len(C))

    def farthest(self, C: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
        own, before = self._own or (np.empty(len(self.X)), np.nan)
        self._own = self._measure(C, np.equal(before, C).all(axis=1), own), C
        return centres.farthest(own, self.labels, movable)

    def move(self, row: int, label: int) -> None:
        if self._parts:
            self._parts[1][self.labels[row]] = self._parts[1][label] = False
        self.labels[row], self._bounds[:, row] = label, -np.inf

    def labelling(self) -> np.ndarray:
        return self.labels

    def middles(self, cluster: int) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper middle value of each column, in a cluster that has rows."""
        columns = np.ascontiguousarray(self.X[np.flatnonzero(self.labels == cluster)].T, np.float64)
        half, odd = divmod(columns.shape[1], 2)
        columns.partition(half, axis=1)
        return columns[:, half] if odd else columns[:, :half].max(axis=1), columns[:, half]

    def medians(self, sums: np.ndarray, known: tuple[np.ndarray, np.ndarray] | None) -> np.ndarray:
        """Each cluster's medians. `known` holds earlier labels, and the medians that they had."""
        C, stale = np.full((len(sums), self.shape[1]), np.nan), sums[:, -1] > 0
        if known is not None:
            moved, changed = np.flatnonzero(known[0] != self.labels), np.zeros(len(sums), bool)
            changed[known[0][moved]] = changed[self.labels[moved]] = True
            C[~changed], stale = known[1][~changed], stale & changed
        clusters = np.flatnonzero(stale)

        def find(number: int) -> None:
            low, high = self.middles(clusters[number])
            C[clusters[number]] = low + (high - low) / 2

        parallel_tasks(
            find, len(clusters), "kmeans", thread_count() if self.X.size > 200_000 else 1
        )
        return C
