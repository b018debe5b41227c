"""k-medoids: PAM and CLARA (Kaufman and Rousseeuw 1990), and alternation (Park and Jun 2009).

Each algorithm is a generator that improves `medoids` in place, and yields the total distance after
every iteration. Its last iteration is one that changed nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.resources import require_memory
from matclust._runtime.simd import LANES, load_before, minimum, reduce_sum, splat
from matclust.distance._arguments import Handle
from matclust.distance._minkowski import SQUARED_EUCLIDEAN
from matclust.distance._pairwise import Metric
from matclust.errors import InputError
from matclust.neighbours._tiles import distances_to, row_batches
from matclust.sampling._draws import first_above, plus_plus, without_replacement

_ROUNDING = 1e-13  # Totals that differ by less than this share are equal.
_ONLINE_CANDIDATES = 8  # The members near to a medoid that are tried, and as many far from it.

_UNDEFINED = "Some distances are undefined for a row of zeros, or a constant row or column."


class Points:
    """The rows of X, and the distances between them."""

    def __init__(self, metric: Metric | Handle, X: np.ndarray, numbers: np.ndarray) -> None:
        self.metric, self.X, self.n = metric, X, len(X)
        self._numbers = numbers  # The caller's row numbers, for messages.
        self._measure = distances_to(metric, X)
        self._matrix: np.ndarray | None = None

    def subset(self, rows: np.ndarray) -> Points:
        return Points(self.metric, self.X.take(rows, axis=0), self._numbers[rows])

    def distances_from(self, rows: np.ndarray | slice) -> np.ndarray:
        """The distances from some rows to all."""
        if self._matrix is not None:
            return self._matrix[rows].copy()
        D = self._measure(self.X[rows])
        if not (D.max() < np.inf and (isinstance(self.metric, Metric) or D.min() >= 0)):
            i, j = np.argwhere(~((D >= 0) & (np.inf > D)))[0]
            undefined = np.isnan(D[i, j]) and isinstance(self.metric, Metric)
            raise InputError(
                "stats:kmedoids:BadDistance",
                f"The distance between rows {self._numbers[rows][i] + 1} and "
                f"{self._numbers[j] + 1} is {D[i, j]:g}. "
                + (_UNDEFINED if undefined else "It must be finite and not negative."),
            )
        return D

    def matrix(self) -> np.ndarray:
        """All the distances. Once they are known, `distances_from` looks them up."""
        if self._matrix is None:
            job = f"The Algorithm 'pam' on {self.n:,} rows"
            way_out = "'small', 'large' and 'clara' need no distance matrix."
            require_memory(8 * self.n**2, job, way_out)
            self._matrix = self.distances_from(slice(None))
        return self._matrix


def plus_medoids(points: Points, k: int) -> np.ndarray:
    """k different rows, drawn as by k-means++."""
    nearest, running_totals = np.full((2, points.n), np.inf)

    def weigh(chosen: list[int]) -> float:
        row = chosen[-1]
        np.minimum(nearest, points.distances_from(slice(row, row + 1))[0], out=nearest)
        nearest[row] = 0
        if not nearest.cumsum(out=running_totals)[-1]:  # Every other row is a copy of a medoid.
            np.isin(np.arange(points.n), chosen, invert=True).cumsum(out=running_totals)
        return running_totals[-1]

    return plus_plus(points.n, k, weigh, partial(first_above, running_totals))


def assign(D: np.ndarray, medoids: np.ndarray) -> np.ndarray:
    """Each row's nearest medoid, from the k-by-n distances. A medoid is in its own cluster."""
    labels = D.argmin(axis=0)
    labels[medoids] = np.arange(len(medoids))
    return labels


@kernel
def _nearest_later(D: np.ndarray, out: np.ndarray) -> None:
    """For each medoid, every row's distance to the nearest of the later medoids."""
    k, n = D.shape
    for j in range(k - 1, -1, -1):
        for row in range(n):
            out[j, row] = min(D[j + 1, row], out[j + 1, row]) if j + 1 < k else np.inf


def _best_swap(totals: np.ndarray, current: float) -> int | None:
    """The first of the lowest totals, if it is below the current one."""
    lowest = totals.min(initial=np.inf)
    if lowest < current * (1 - _ROUNDING):
        return int((totals <= lowest * (1 + _ROUNDING / 2)).argmax())
    return None


def _totals_with(points: Points, candidates: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The total distance if each candidate in turn joined medoids that are `others` away."""
    totals = np.empty(len(candidates))
    for batch in row_batches(len(candidates), points.n):
        D = points.distances_from(candidates[batch])
        _capped_sums(D, others, totals[batch])
    return totals


@inlined
def _capped_sum(distances: np.ndarray, caps: np.ndarray) -> float:
    n, sums = len(caps), splat(0.0)
    for at in range(0, n, LANES):
        capped = minimum(load_before(distances, 0, at, n, 0.0), load_before(caps, 0, at, n, 0.0))
        sums = sums + capped
    return reduce_sum(sums)


@kernel
def _capped_sums(D: np.ndarray, caps: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(D)):
        out[row] = _capped_sum(D[row], caps)


class _Swaps(NamedTuple):
    """What PAM keeps for each row, from one medoid's turn to the next."""

    earlier: np.ndarray  # Its distance to the nearest of the medoids that have had their turn.
    caps: np.ndarray  # Its distance to the nearest medoid but the one whose turn it is.
    totals: np.ndarray  # The total distance, if it took that medoid's place.
    drift: np.ndarray  # A bound on the rounding that updates have left in its total.


@inlined
def _update_totals(D: np.ndarray, later: np.ndarray, swaps: _Swaps) -> None:
    """Go on to the caps of the next turn."""
    earlier, caps, totals, _ = swaps
    for row in range(len(D)):
        before, after, distances = caps[row], min(earlier[row], later[row]), D[row]
        if before != after:
            caps[row] = after
            for c in range(len(totals)):
                totals[c] += min(distances[c], after) - min(distances[c], before)


@inlined
def _best_row(D: np.ndarray, swaps: _Swaps, medoid: int) -> int:
    """The first row with the lowest total, unless `medoid` is as good. Leaders are summed anew."""
    _, caps, totals, drift = swaps
    bar = np.inf
    for row in range(len(totals)):
        drift[row] = max(drift[row], 1e-9 * totals[row])
        bar = min(bar, totals[row] + drift[row])
    best, lowest = medoid, _capped_sum(D[medoid], caps)
    for row in range(len(totals)):
        if totals[row] - drift[row] <= bar:
            total = _capped_sum(D[row], caps)
            if total < lowest * (1 - _ROUNDING):
                best, lowest = row, total
    return best


@kernel
def _take_turns(
    D: np.ndarray, medoids: np.ndarray, later: np.ndarray, swaps: _Swaps, start: int, stop: int
) -> None:
    """Replace some medoids, in order."""
    for j in range(start, stop):
        _update_totals(D, later[j], swaps)
        medoids[j] = _best_row(D, swaps, medoids[j])
        for row, distance in enumerate(D[medoids[j]]):
            swaps.earlier[row] = min(swaps.earlier[row], distance)


def pam(points: Points, medoids: np.ndarray) -> Iterator[float]:
    """Replace each medoid in turn by the row that lowers the total most.

    From one turn to the next, only the rows of two clusters change their nearest other medoid. So
    the totals for all candidates are updated, and a sweep costs O(n^2) rather than O(k n^2).
    """
    matrix, n, k = points.matrix(), points.n, len(medoids)
    later, swaps = np.empty((k, n)), _Swaps(*np.zeros((4, n)))
    turns = 100_000_000 // n**2 + 1  # In one call, so that Ctrl-C gets through.
    while True:
        before = medoids.tolist()
        _nearest_later(matrix[medoids], later)
        swaps.earlier.fill(np.inf)
        for start in range(0, k, turns):
            _take_turns(matrix, medoids, later, swaps, start, min(start + turns, k))
        yield swaps.earlier.sum()
        if medoids.tolist() == before:
            return


def _best_member(points: Points, members: np.ndarray, medoid: int, tried: int) -> int:
    """The member with the least total distance to all members, of at most `tried` random ones."""
    cluster, position = points.subset(members), members.searchsorted([medoid])
    sampled = tried < cluster.n
    candidates = without_replacement(cluster.n, tried) if sampled else np.arange(cluster.n)
    if points.metric is SQUARED_EUCLIDEAN:  # The best is the one nearest to the mean.
        gaps = cluster.X.take(candidates, axis=0) - np.einsum("ij->j", cluster.X) / cluster.n
        squares = np.einsum("ij,ij->i", gaps, gaps)
        candidates = candidates[squares <= squares.min() * (1 + 1e-9)][:_ONLINE_CANDIDATES]
    totals = _totals_with(cluster, np.append(position, candidates), np.full(cluster.n, np.inf))
    best = _best_swap(totals[1:], totals[0])
    return medoid if best is None else members[candidates[best]]


def _swap_online(points: Points, medoids: np.ndarray, D: np.ndarray) -> None:
    """One sweep as PAM's, over only the members nearest to and furthest from each medoid."""
    labels = assign(D, medoids)
    earlier, later = np.full(points.n, np.inf), np.empty_like(D)
    _nearest_later(D, later)
    for j in range(len(D)):
        others = np.minimum(earlier, later[j])
        members = np.flatnonzero(labels == j)
        members = members[D[j, members].argsort(kind="stable")]
        candidates = np.union1d(members[1 : _ONLINE_CANDIDATES + 1], members[-_ONLINE_CANDIDATES:])
        totals = _totals_with(points, candidates, others)
        if (best := _best_swap(totals, np.minimum(D[j], others).sum())) is not None:
            medoids[j] = candidates[best]
            D[j] = points.distances_from(medoids[j : j + 1])[0]
        np.minimum(earlier, D[j], out=earlier)


def alternate(
    points: Points, medoids: np.ndarray, online: bool, share_tried: float | None = None
) -> Iterator[float]:
    """Assign the rows, and move each medoid to its cluster's best member; then try swaps."""
    tried = points.n if share_tried is None else math.ceil(share_tried * points.n)
    D, labels = points.distances_from(medoids), np.full(points.n, -1)
    while True:
        before, old_labels, labels = medoids.copy(), labels, assign(D, medoids)
        for j, medoid in enumerate(before):
            inside = labels == j
            if share_tried or not np.array_equal(inside, old_labels == j):
                medoids[j] = _best_member(points, np.flatnonzero(inside), medoid, tried)
        if len(moved := np.flatnonzero(medoids != before)):
            D[moved] = points.distances_from(medoids[moved])
        elif online:
            _swap_online(points, medoids, D)
            labels = np.where((medoids != before)[labels], -1, labels)  # Search those anew.
        yield D.min(axis=0).sum()
        if np.array_equal(medoids, before):
            return


def clara(points: Points, medoids: np.ndarray, sample_size: int) -> Iterator[float]:
    """Run PAM on the medoids and a random sample of other rows, while that lowers the total."""
    k, total = len(medoids), points.distances_from(medoids).min(axis=0).sum()
    while True:
        others = np.delete(np.arange(points.n), medoids)
        drawn = without_replacement(len(others), min(sample_size - k, len(others)))
        sample, found = np.append(medoids, others[drawn]), np.arange(k)
        for _ in pam(points.subset(sample), found):
            pass
        new_total = points.distances_from(sample[found]).min(axis=0).sum()
        if not new_total < total:
            yield total
            return
        medoids[:], total = sample[found], new_total
        yield total
