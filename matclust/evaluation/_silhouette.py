"""Each row's mean distance to its own cluster and to the nearest other one.

Clusters are given as codes from 0 to k - 1, all of them used. No route holds all the distances.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matclust._runtime.panels import pack
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory, single_threaded
from matclust._runtime.simd import LANES
from matclust.distance._metrics import HAMMING, JACCARD
from matclust.distance._minkowski import CITYBLOCK, SQUARED_EUCLIDEAN
from matclust.distance._pairwise import Metric, Targets
from matclust.distance._terms import Finish, Term
from matclust.evaluation import _silhouette_kernels as loops
from matclust.evaluation._scatter import scatter, within_range

_RUN = 512  # Rows of one cluster that stay in the cache while all later rows go against them.
_MOST_SWEPT = 64  # Clusters for which each row may keep a sum.
_BLOCK = 1 << 18  # Distances held at once.


class Reach(NamedTuple):
    """How far each row is from the rest."""

    own: np.ndarray  # The sum of its distances to the rest of its cluster.
    other: np.ndarray  # Its lowest mean distance to another cluster, or Inf if there is none.
    twos: int = 0  # Both are multiplied by 2 to this power.

    def widths(self, codes: np.ndarray) -> np.ndarray:
        """The silhouette values. A row alone in its cluster is at distance 0 from it."""
        own = self.own / np.maximum(np.bincount(codes) - 1, 1)[codes]
        with np.errstate(invalid="ignore"):
            return (self.other - own) / np.maximum(own, self.other)

    def log_w(self, codes: np.ndarray) -> float:
        """The log of the gap statistic's W, which adds each cluster's pairs over its size."""
        halves = np.bincount(codes, self.own) / (2 * np.bincount(codes))
        with np.errstate(divide="ignore"):
            return float(np.log(halves.sum()) - self.twos * np.log(2))


def of_rows(metric: Metric, X: np.ndarray, codes: np.ndarray) -> Reach:
    """The reach of finite rows under a symmetric metric."""
    if metric.term == Term.SQUARE or metric is CITYBLOCK:
        rows, twos = within_range(metric.transform(X) if metric.transform else X)
        if metric is SQUARED_EUCLIDEAN:
            return _by_centres(rows, codes, 2 * twos)
        if metric is CITYBLOCK and (k := int(codes.max()) + 1) <= min(len(X) // 200, _MOST_SWEPT):
            return _by_sweeps(rows, codes, k, twos)
        return _by_runs(metric, rows, codes, twos)
    if metric.finish == Finish.ONE_MINUS and metric.transform:
        # Between rows of unit length, 1 minus the product is half the squared distance.
        return _by_centres(metric.transform(X), codes, 1)
    if metric is HAMMING or metric is JACCARD:
        return _by_runs(metric, X.astype(np.float64, copy=False), codes, 0)
    targets = Targets(metric, X)
    return of_blocks(lambda start, stop: targets.from_rows(X[start:stop]), codes)


def _blocks(n: int, width: int) -> list[tuple[int, int]]:
    rows = max(_BLOCK // width, 4)
    return [(start, min(start + rows, n)) for start in range(0, n, rows)]


def _by_centres(X: np.ndarray, codes: np.ndarray, twos: int) -> Reach:
    """The mean squared distance to a cluster is that to its centre, plus the cluster's variance."""
    sizes, centres, squares = scatter(X, codes, int(codes.max()) + 1)
    spreads, other = np.bincount(codes, squares), np.empty(len(X))
    with Progress("silhouette", len(X)) as progress:
        for start, stop in _blocks(len(X), len(sizes)):
            means = Targets(SQUARED_EUCLIDEAN, X[start:stop]).from_rows(centres)
            means += (spreads / sizes)[:, None]
            other[start:stop] = _lowest_other(means, codes[start:stop])
            progress.reach(stop)
    return Reach(squares * sizes[codes] + spreads[codes], other, twos)


def _lowest_other(means: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The least of each column but for the row that its code names, which is overwritten."""
    means[codes, np.arange(len(codes))] = np.inf
    return means.min(axis=0)


def _by_sweeps(X: np.ndarray, codes: np.ndarray, k: int, twos: int) -> Reach:
    """City-block distances add up over columns, and in a sorted column they are running sums."""
    (n, p), width = X.shape, -(-k // LANES) * LANES
    require_memory(16 * n * width, f"Summing over {k} clusters", "Use a sample of the rows.")
    sums, sweep = np.zeros((n, width)), loops.sweep
    with Progress("silhouette", p) as progress:
        for column in range(p):
            values = X[:, column].copy()
            order = values.argsort()
            for way in (order, order[::-1].copy()):
                sweep(values, way, codes, np.zeros((2, width)), sums)
            progress.reach(column + 1)
    return _from_sums(sums[:, :k].T, codes, twos)


def _from_sums(sums: np.ndarray, codes: np.ndarray, twos: int) -> Reach:
    """From each cluster's total distance to each row. The totals are overwritten."""
    own = sums[codes, np.arange(len(codes))]
    sums /= np.bincount(codes)[:, None]
    return Reach(own, _lowest_other(sums, codes), twos)


def _by_runs(metric: Metric, X: np.ndarray, codes: np.ndarray, twos: int) -> Reach:
    """Sort the rows by cluster, and measure each run of them against itself and all later ones."""
    n, p = X.shape
    order, sizes = codes.argsort(kind="stable"), np.bincount(codes)
    X, ends = X[order], np.cumsum(sizes).tolist()
    height = max(min(_RUN, _BLOCK // 8 // p) // LANES, 1) * LANES
    runs = [range(end - size, end, height) for size, end in zip(sizes.tolist(), ends, strict=True)]
    edges = np.array([*(start for starts in runs for start in starts), n], np.int64)
    firsts = np.cumsum([0, *map(len, runs)])  # Each cluster's first run.
    own, other, weights = np.zeros(n), np.full(n, np.inf), np.ones(p)
    lengths = np.append(np.einsum("ij,ij->i", X, X), np.zeros(LANES))
    by_products = metric.term == Term.SQUARE and p > 4 and n > 2000
    add = loops.adder(metric.term, metric.finish, by_products)
    with Progress("silhouette", n * n) as progress:
        for cluster, end in enumerate(ends):
            for number, start in enumerate(runs[cluster], firsts[cluster]):
                size = min(height, end - start)
                panels = np.empty((-(-size // LANES), p, LANES))
                parallel_for(pack, len(panels), size * p, X[start : start + size], panels)
                by_run = np.empty((len(edges) - 1 - number, len(panels) * LANES))
                if by_products:
                    panels = np.concatenate([panels, -2 * panels])
                args = (weights, X, lengths, edges[number:], panels, own, by_run)
                steps = (n - start) * size * (p + 4)
                parallel_for(add, len(by_run), steps / LANES, *args)
                by_run[0] = 0  # `own` has the run's distances to itself already.
                cuts = np.maximum(firsts[cluster:-1] - number, 0)
                sums = np.add.reduceat(by_run[:, :size], cuts)
                here = slice(start, start + size)
                own[here] += sums[0]
                later = (sums[1:] / sizes[cluster + 1 :, None]).min(axis=0, initial=np.inf)
                np.minimum(other[here], later, out=other[here])
                progress.reach(n * n - (n - start) ** 2)
            np.minimum(other[end:], own[end:] / sizes[cluster], out=other[end:])
            own[end:] = 0
    reach = Reach(np.empty(n), np.empty(n), twos)
    reach.own[order], reach.other[order] = own, other
    return reach


def of_blocks(measure: Callable[[int, int], np.ndarray], codes: np.ndarray) -> Reach:
    """The reach, where `measure(start, stop)` gives the distances from those rows to all rows."""
    n, order, sizes = len(codes), codes.argsort(kind="stable"), np.bincount(codes)
    own, other = np.empty((2, n))
    with Progress("silhouette", n) as progress:
        for start, stop in _blocks(n, n):
            distances, rows = measure(start, stop), np.arange(stop - start)
            distances[rows, rows + start] = 0
            sums = np.add.reduceat(distances.take(order, axis=1), np.cumsum(sizes) - sizes, axis=1)
            own[start:stop] = sums[rows, codes[start:stop]]
            other[start:stop] = _lowest_other((sums / sizes).T, codes[start:stop])
            progress.reach(stop)
    return Reach(own, other)


def of_pairs(y: np.ndarray, codes: np.ndarray) -> Reach:
    """The reach from a `pdist` vector. Rows whose code is -1 take no part, and get no result."""
    n, kept = len(codes), codes >= 0
    k = int(codes.max()) + 1
    require_memory(16 * n * k, f"Summing over {k:,} clusters", "Use fewer.")
    for twos in (0, -64):  # The second round is for sums beyond a double's range.
        sums = np.zeros((k + 1, n))
        with single_threaded():
            parallel_for(
                loops.add_pairs, n, len(y), y, 2.0**twos, codes + 1, sums, label="silhouette"
            )
        sums = sums[1:, kept]
        if not np.isinf(sums).any():
            break
    return _from_sums(sums, codes[kept], twos)
