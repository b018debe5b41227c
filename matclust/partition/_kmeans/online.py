"""The online phase: single rows move, in order, whenever that lowers the total."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.panels import magnitudes
from matclust._runtime.simd import LANES
from matclust.partition._kmeans.online_kernels import MEAN, MEDIAN, move_finder
from matclust.partition._kmeans.rows import Rows


class Sweeper:
    """Keeps each cluster's centre up to date as rows move."""

    def __init__(self, rows: Rows, k: int) -> None:
        (n, p), width = rows.shape, -(-k // LANES) * LANES
        self._rows, self._sums = rows, rows.sums(k).copy()
        self._low, self._high = np.full((2, p, width), np.nan)
        self._sizes, self._safe, self._drift = np.zeros(width), np.zeros(n), 0.0
        self._diameter = 2 * p**0.5 * magnitudes(rows.X)[1]
        self._find = move_finder(rows.measure.centre)
        self._stride = 100_000_000 // (width * (p + 8)) + 1
        for cluster in np.flatnonzero(self._sums[:, -1]).tolist():
            self._refresh(cluster)

    def _refresh(self, cluster: int) -> None:
        measure, sums = self._rows.measure, self._sums[cluster, :-1]
        size = self._sizes[cluster] = self._sums[cluster, -1]
        if measure.centre != MEDIAN:
            self._low[:, cluster] = sums / size if measure.centre == MEAN else sums
        elif measure.by_sums:
            self._low[:, cluster], self._high[:, cluster] = 2 * sums > size, 2 * sums >= size
        else:
            self._low[:, cluster], self._high[:, cluster] = self._rows.middles(cluster)

    def _change(self, cluster: int, before: list[float]) -> float:
        """At most how far one row's move changed the root of any row's cost in a cluster.

        That root is the distance to the mean, times sqrt(s / (s + 1)) or sqrt(s / (s - 1)).
        """
        if self._rows.measure.centre != MEAN:
            return 0.0
        step, fewest = math.dist(before, self._low[:, cluster].tolist()), self._sizes[cluster] - 2
        return 1.5 * step + self._diameter / (2 * max(fewest, 1.0) ** 2)

    def next_move(self, start: int = 0) -> tuple[int, int] | None:
        """The first row from `start` that gains by moving, and where to."""
        X, labels = self._rows.X, self._rows.labels
        state = (self._low, self._high, self._sizes, self._safe, self._drift)
        for first in range(start, len(X), self._stride):
            row, target = self._find(X, labels, *state, first, min(first + self._stride, len(X)))
            if target >= 0:
                return row, target
        return None

    def sweep(self, move: tuple[int, int] | None) -> None:
        """Make `move`, and every one after it up to the last row."""
        while move is not None:
            row, target = move
            source = self._rows.labels[row]
            self._rows.move(row, target)
            for cluster, sign in ((source, -1.0), (target, 1.0)):
                self._sums[cluster, :-1] += sign * self._rows.X[row]
                self._sums[cluster, -1] += sign
                before = self._low[:, cluster].tolist()
                self._refresh(cluster)
                self._drift += self._change(cluster, before)
            move = self.next_move(row + 1)
