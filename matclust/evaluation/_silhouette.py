"""Each row's distances to its own cluster and to the nearest other, for silhouette values.

Clusters are given as codes from 0 to k - 1, all of them used. No route holds all the distances.

P. J. Rousseeuw, "Silhouettes: a graphical aid to the interpretation and validation of cluster
analysis", Journal of Computational and Applied Mathematics 20, 1987.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory, single_threaded
from matclust._runtime.simd import LANES, load, store
from matclust.distance._condensed import condensed_offset
from matclust.distance._metrics import HAMMING, JACCARD
from matclust.distance._minkowski import CITYBLOCK, SQUARED_EUCLIDEAN
from matclust.distance._pairwise import Metric, Targets
from matclust.distance._terms import Finish, Term
from matclust.evaluation._scatter import scatter, within_range
from matclust.evaluation._silhouette_blocked import blocked_sums

_MOST_SWEPT_CLUSTERS = 64  # In a sweep, each row keeps a sum for each cluster.
_BLOCK = 1 << 18  # Distances held at once.


class ClusterDistances(NamedTuple):
    """How far each row is from its own cluster and from the next."""

    own: np.ndarray  # The sum of its distances to the rest of its cluster.
    other: np.ndarray  # Its lowest mean distance to another cluster, or Inf if there is none.
    exponent: int = 0  # Both are multiplied by 2 to this power.

    def silhouettes(self, codes: np.ndarray) -> np.ndarray:
        """The silhouette values. A row alone in its cluster is at distance 0 from it."""
        own = self.own / np.maximum(np.bincount(codes) - 1, 1)[codes]
        with np.errstate(invalid="ignore"):
            return (self.other - own) / np.maximum(own, self.other)

    def log_w(self, codes: np.ndarray) -> float:
        """The log of the gap statistic's W, which adds each cluster's pairs over its size."""
        halves = np.bincount(codes, self.own) / (2 * np.bincount(codes))
        with np.errstate(divide="ignore"):
            return float(np.log(halves.sum()) - self.exponent * np.log(2))


def of_rows(metric: Metric, X: np.ndarray, codes: np.ndarray) -> ClusterDistances:
    """The distances of finite rows under a symmetric metric."""
    if metric.term is Term.SQUARE or metric is CITYBLOCK:
        rows, exponent = within_range(metric.transform(X) if metric.transform else X)
        if metric is SQUARED_EUCLIDEAN:
            return _by_centres(rows, codes, 2 * exponent)
        k = int(codes.max()) + 1
        if metric is CITYBLOCK and k <= min(len(X) // 200, _MOST_SWEPT_CLUSTERS):
            return _by_sweeps(rows, codes, k, exponent)
        return ClusterDistances(*blocked_sums(metric, rows, codes), exponent)
    if metric.finish is Finish.ONE_MINUS and metric.transform:
        # Between rows of unit length, 1 minus the product is half the squared distance.
        return _by_centres(metric.transform(X), codes, 1)
    if metric is HAMMING or metric is JACCARD:
        return ClusterDistances(*blocked_sums(metric, X.astype(np.float64, copy=False), codes))
    targets = Targets(metric, X)
    return of_blocks(lambda start, stop: targets.from_rows(X[start:stop]), codes)


def _blocks(n: int, width: int) -> list[tuple[int, int]]:
    rows = max(_BLOCK // width, 4)
    return [(start, min(start + rows, n)) for start in range(0, n, rows)]


def _by_centres(X: np.ndarray, codes: np.ndarray, exponent: int) -> ClusterDistances:
    """The mean squared distance to a cluster is that to its centre, plus the cluster's variance."""
    sizes, centres, squares = scatter(X, codes, int(codes.max()) + 1)
    spreads = np.bincount(codes, squares)
    other = np.empty(len(X))
    with Progress("silhouette", len(X)) as progress:
        for start, stop in _blocks(len(X), len(sizes)):
            means = Targets(SQUARED_EUCLIDEAN, X[start:stop]).from_rows(centres)
            means += (spreads / sizes)[:, None]
            other[start:stop] = _lowest_other(means, codes[start:stop])
            progress.reach(stop)
    return ClusterDistances(squares * sizes[codes] + spreads[codes], other, exponent)


def _lowest_other(means: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The least of each column but for the row that its code names, which is overwritten."""
    means[codes, np.arange(len(codes))] = np.inf
    return means.min(axis=0)


def _by_sweeps(X: np.ndarray, codes: np.ndarray, k: int, exponent: int) -> ClusterDistances:
    """City-block distances add up over columns, and in a sorted column they are running sums."""
    n, p = X.shape
    width = -(-k // LANES) * LANES
    require_memory(16 * n * width, f"Summing over {k} clusters", "Use a sample of the rows.")
    sums = np.zeros((n, width))
    with Progress("silhouette", p) as progress:
        for column in range(p):
            values = X[:, column].copy()
            order = values.argsort()
            for direction in (order, order[::-1].copy()):
                _sweep(values, direction, codes, np.zeros(width), np.zeros(width), sums)
            progress.reach(column + 1)
    return _from_sums(sums[:, :k].T, codes, exponent)


def _from_sums(sums: np.ndarray, codes: np.ndarray, exponent: int) -> ClusterDistances:
    """From each cluster's total distance to each row. The totals are overwritten."""
    own = sums[codes, np.arange(len(codes))]
    sums /= np.bincount(codes)[:, None]
    return ClusterDistances(own, _lowest_other(sums, codes), exponent)


def of_blocks(measure: Callable[[int, int], np.ndarray], codes: np.ndarray) -> ClusterDistances:
    """The same, where `measure(start, stop)` gives the distances from those rows to all rows."""
    n = len(codes)
    order = codes.argsort(kind="stable")
    sizes = np.bincount(codes)
    own, other = np.empty((2, n))
    with Progress("silhouette", n) as progress:
        for start, stop in _blocks(n, n):
            distances = measure(start, stop)
            rows = np.arange(stop - start)
            distances[rows, rows + start] = 0
            sums = np.add.reduceat(distances.take(order, axis=1), np.cumsum(sizes) - sizes, axis=1)
            own[start:stop] = sums[rows, codes[start:stop]]
            other[start:stop] = _lowest_other((sums / sizes).T, codes[start:stop])
            progress.reach(stop)
    return ClusterDistances(own, other)


def of_pairs(y: np.ndarray, codes: np.ndarray) -> ClusterDistances:
    """The same, from a `pdist` vector. Rows whose code is -1 take no part, and get no result."""
    n = len(codes)
    kept = codes >= 0
    k = int(codes.max()) + 1
    require_memory(16 * n * k, f"Summing over {k:,} clusters", "Use fewer.")
    for exponent in (0, -64):  # The second round is for sums beyond a double's range.
        sums = np.zeros((k + 1, n))
        with single_threaded():
            parallel_for(
                _add_condensed, n, len(y), y, 2.0**exponent, codes + 1, sums, label="silhouette"
            )
        sums = sums[1:, kept]
        if not np.isinf(sums).any():
            break
    return _from_sums(sums, codes[kept], exponent)


@kernel
def _sweep(
    values: np.ndarray,
    order: np.ndarray,
    codes: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to `sums[row, cluster]` one column's distances to that cluster's rows earlier in `order`.

    The values rise or fall in that order. `counts` and `totals` start at 0, and follow each
    cluster's rows so far and their total distance from the present one.
    """
    width = sums.shape[1]
    previous = values[order[0]]
    for row in order:
        step = abs(values[row] - previous)
        previous = values[row]
        for left in range(0, width, LANES):
            distances = load(totals, left) + load(counts, left) * step
            store(totals, left, distances)
            store(sums, row * width + left, load(sums, row * width + left) + distances)
        counts[codes[row]] += 1


@kernel
def _add_condensed(
    condensed: np.ndarray, scale: float, codes: np.ndarray, sums: np.ndarray, start: int, stop: int
) -> None:
    """Add some rows' distances to later rows to `sums[cluster, row]`, for both rows of each pair.

    Pieces write to each other's rows, so they must run one after another.
    """
    n = len(codes)
    for i in range(start, stop):
        offset = condensed_offset(i, n)
        distances = condensed[offset + i + 1 : offset + n]
        later_codes = codes[i + 1 :]
        to_cluster_of_i = sums[codes[i], i + 1 :]
        from_i = sums[:, i]
        for j in range(len(later_codes)):
            to_cluster_of_i[j] += np.float64(distances[j]) * scale
        for j in range(len(later_codes)):
            from_i[np.uint64(later_codes[j])] += np.float64(distances[j]) * scale
