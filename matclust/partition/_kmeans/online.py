"""The online phase: single rows move, in order, whenever that lowers the total.

J. A. Hartigan, "Clustering Algorithms", Wiley, 1975, chapter 4.
"""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import Kernel, inlined, kernel
from matclust._runtime.panels import magnitudes
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
    any_lane,
    first_lane,
    lane,
    lane_numbers,
    load,
    maximum,
    minimum,
    reduce_min,
    splat,
    sqrt,
    where,
)
from matclust.partition._kmeans.bounds import ROUND_DOWN, ROUND_UP
from matclust.partition._kmeans.metrics import Centre
from matclust.partition._kmeans.rows import Rows


class _Clusters(NamedTuple):
    """A column for each cluster, padded to whole vectors with columns of NaN."""

    centres: np.ndarray  # The mean; the sum of the unit rows; or the lower middle value.
    upper_middles: np.ndarray  # For medians only.
    sizes: np.ndarray


class Sweeper:
    """Keeps each cluster's centre up to date as rows move."""

    def __init__(self, rows: Rows, k: int) -> None:
        n, p = rows.shape
        width = -(-k // LANES) * LANES
        self._rows = rows
        self._sums = rows.sums(k).copy()
        self._clusters = _Clusters(
            np.full((p, width), np.nan), np.full((p, width), np.nan), np.zeros(width)
        )
        # With means, `_drift` bounds how far any row's gain has changed since the phase began. A
        # row is passed over until that reaches its entry in `_skip_until`.
        self._drift = 0.0
        self._skip_until = np.zeros(n)
        self._diameter = 2 * p**0.5 * magnitudes(rows.X)[1]
        self._find_move = _move_kernel(rows.metric.centre)
        self._rows_per_call = 100_000_000 // (width * (p + 8)) + 1  # So that Ctrl-C gets through.
        for cluster in np.flatnonzero(self._sums[:, -1]).tolist():
            self._update_centre(cluster)

    def next_move(self, start: int = 0) -> tuple[int, int] | None:
        """The first row from `start` that gains by moving, and where to."""
        X = self._rows.X
        state = (self._rows.labels, self._clusters, self._skip_until, self._drift)
        for first in range(start, len(X), self._rows_per_call):
            row, target = self._find_move(
                X, *state, first, min(first + self._rows_per_call, len(X))
            )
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
                before = self._clusters.centres[:, cluster].tolist()
                self._update_centre(cluster)
                self._drift += self._change(cluster, before)
            move = self.next_move(row + 1)

    def _update_centre(self, cluster: int) -> None:
        metric = self._rows.metric
        centres, upper_middles, sizes = self._clusters
        sums = self._sums[cluster, :-1]
        size = sizes[cluster] = self._sums[cluster, -1]
        if metric.centre is Centre.MEAN:
            centres[:, cluster] = sums / size
        elif metric.centre is Centre.DIRECTION:
            centres[:, cluster] = sums
        elif metric.binary:
            centres[:, cluster] = 2 * sums > size
            upper_middles[:, cluster] = 2 * sums >= size
        else:
            centres[:, cluster], upper_middles[:, cluster] = self._rows.middles(cluster)

    def _change(self, cluster: int, before: list[float]) -> float:
        """At most how far one row's move changed the root of any row's cost in a cluster.

        That root is the distance to the mean, times sqrt(s / (s + 1)) or sqrt(s / (s - 1)).
        """
        if self._rows.metric.centre is not Centre.MEAN:
            return 0.0
        step = math.dist(before, self._clusters.centres[:, cluster].tolist())
        smallest_size = max(float(self._clusters.sizes[cluster]) - 2, 1.0)
        return 1.5 * step + self._diameter / (2 * smallest_size**2)


@inlined
def _costs(centre: Centre, x: np.ndarray, clusters: _Clusters, left: int) -> tuple[Vector, Vector]:
    """For eight clusters: what the row x would add by joining, and would save by leaving."""
    p, width = clusters.centres.shape
    size = load(clusters.sizes, left)
    if centre == Centre.MEAN:
        squares = splat(0.0)
        for column in range(p):
            difference = load(clusters.centres, column * width + left) - np.float64(x[column])
            squares = squares + difference * difference
        return squares * size / (size + 1.0), squares * size / (size - 1.0)
    if centre == Centre.DIRECTION:
        # A cluster's total is its size less the norm of its sum.
        product = squares = splat(0.0)
        for column in range(p):
            sums = load(clusters.centres, column * width + left)
            product = product + sums * np.float64(x[column])
            squares = squares + sums * sums
        join = 1.0 + sqrt(squares) - sqrt(absolute(squares + 2.0 * product + 1.0))
        leave = 1.0 - sqrt(squares) + sqrt(absolute(squares - 2.0 * product + 1.0))
        return join + 1e-14 * size, leave
    if centre == Centre.MEDIAN:
        join = leave = splat(0.0)
        for column in range(p):
            below = load(clusters.centres, column * width + left) - np.float64(x[column])
            above = np.float64(x[column]) - load(clusters.upper_middles, column * width + left)
            join = join + maximum(0.0, maximum(below, above))
            leave = leave - minimum(below, above)
        return join, leave
    return splat(np.nan), splat(np.nan)


@cache
def _move_kernel(centre: Centre) -> Kernel:
    def find_move(
        X: np.ndarray,
        labels: np.ndarray,
        clusters: _Clusters,
        skip_until: np.ndarray,
        drift: float,
        start: int,
        stop: int,
    ) -> tuple[int, int]:
        """The first row from `start` that gains by moving and its best cluster, or else -1."""
        for row in range(start, stop):
            if skip_until[np.uint64(row)] > drift:
                continue
            own = labels[row]
            if clusters.sizes[own] < 2:
                continue
            cheapest, target = np.inf, -1
            saving = 0.0
            for left in range(0, len(clusters.sizes), LANES):
                join, leave = _costs(centre, X[row], clusters, left)
                if left <= own < left + LANES:
                    saving = lane(leave, own - left)
                join = where(lane_numbers() == own - left, np.inf, minimum(join, np.inf))
                if any_lane(join < cheapest):
                    cheapest = reduce_min(join)
                    target = left + first_lane(join == cheapest)
            if cheapest < saving * (1 - 1e-12):  # A gain that is only rounding could cycle.
                return row, target
            if centre == Centre.MEAN:
                slack = (np.sqrt(cheapest) + drift) * ROUND_DOWN
                skip_until[row] = slack - np.sqrt(saving) * ROUND_UP
        return stop, -1

    return kernel(find_move)
