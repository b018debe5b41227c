"""Sums of distances from each row to each cluster, without keeping the distances."""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Vector,
    any_lane,
    fits,
    lane_numbers,
    load,
    maximum,
    minimum,
    reduce_sum,
    splat,
    store,
    where,
)
from matclust.distance._condensed import condensed_offset
from matclust.distance._pairwise_kernels import BAND, band_sums
from matclust.distance._terms import Finish, Term, finish_sums

# A squared distance below this share of a row's squared length loses too many digits to products.
_NEAR = 2.0**-11


@inlined
def _distances(step: Finish, sums: Vector, columns: int) -> Vector:
    distances = finish_sums(step, sums, columns, 2.0)
    # Jaccard's share is 0/0 between rows of zeros, which are equal.
    return maximum(distances, 0.0) if step == Finish.JACCARD else distances


@cache
def adder(term: Term, step: Finish, by_products: bool) -> Kernel:
    """The kernel that adds up distances, with one metric's term and last step compiled in.

    `by_products` takes squared distances from products and the rows' squared `lengths`, at half
    the cost, and works out directly only those of rows that are near each other. The panels then
    hold the first run twice: as it is, and times -2.
    """

    def add(
        weights: np.ndarray,
        X: np.ndarray,
        lengths: np.ndarray,
        edges: np.ndarray,
        panels: np.ndarray,
        by_row: np.ndarray,
        by_run: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Measure runs of rows, which lie between `edges`, against the first run, in `panels`.

        Each distance is used twice: `by_row` gains each row's total to the first run, and `by_run`
        holds each run's total to each row of the first.
        """
        p, size, width = X.shape[1], edges[1] - edges[0], by_run.shape[1]
        for run in range(start, stop):
            for j in range(0, width, LANES):
                store(by_run, run * width + j, splat(0.0))
            for i in range(edges[run], edges[run + 1], BAND):
                rows = min(edges[run + 1] - i, BAND)
                t0 = t1 = t2 = t3 = splat(0.0)
                for j in range(0, size, LANES):
                    if by_products:
                        a, b, c, d = band_sums(Term.PRODUCT, X, i, panels, width + j, weights, 2.0)
                        far = load(lengths, edges[0] + j)
                        a, b = (far + lengths[i]) + a, (far + lengths[i + 1]) + b
                        c, d = (far + lengths[i + 2]) + c, (far + lengths[i + 3]) + d
                        if any_lane(minimum(minimum(a, b), minimum(c, d)) < far * _NEAR):
                            a, b, c, d = band_sums(term, X, i, panels, j, weights, 2.0)
                    else:
                        a, b, c, d = band_sums(term, X, i, panels, j, weights, 2.0)
                    a, b = _distances(step, a, p), _distances(step, b, p)
                    c, d = _distances(step, c, p), _distances(step, d, p)
                    if not fits(j, 0, size):
                        real = lane_numbers() < size - j
                        a, b = where(real, a, 0.0), where(real, b, 0.0)
                        c, d = where(real, c, 0.0), where(real, d, 0.0)
                    t0, t1, t2, t3 = t0 + a, t1 + b, t2 + c, t3 + d
                    if rows == BAND:
                        a = (a + b) + (c + d)
                    elif rows > 1:
                        a = a + b if rows == 2 else a + b + c
                    store(by_run, run * width + j, load(by_run, run * width + j) + a)
                for row in range(i, i + rows):
                    by_row[row] += reduce_sum(t0)
                    t0, t1, t2 = t1, t2, t3

    return kernel(add)


@kernel
def sweep(
    values: np.ndarray, order: np.ndarray, codes: np.ndarray, passed: np.ndarray, sums: np.ndarray
) -> None:
    """Add to `sums[row, cluster]` the gaps in one column to that cluster's rows earlier in `order`.

    The values rise or fall in that order. `passed` is two rows of zeros, as wide as `sums`.
    """
    width, before = sums.shape[1], values[order[0]]
    for row in order:
        gap, before = abs(values[row] - before), values[row]
        for left in range(0, width, LANES):
            gaps = load(passed, width + left) + load(passed, left) * gap
            store(passed, width + left, gaps)
            store(sums, row * width + left, load(sums, row * width + left) + gaps)
        passed[0, codes[row]] += 1


@kernel
def add_pairs(
    y: np.ndarray, scale: float, codes: np.ndarray, sums: np.ndarray, start: int, stop: int
) -> None:
    """Add some rows' distances to later rows, from a `pdist` vector, to `sums[cluster, row]`.

    Pieces write to each other's rows, so they must run one after another.
    """
    n = len(codes)
    for i in range(start, stop):
        distances = y[condensed_offset(i, n) + i + 1 : condensed_offset(i, n) + n]
        later, to_own, from_here = codes[i + 1 :], sums[codes[i], i + 1 :], sums[:, i]
        for j in range(len(later)):
            to_own[j] += np.float64(distances[j]) * scale
        for j in range(len(later)):
            from_here[np.uint64(later[j])] += np.float64(distances[j]) * scale
