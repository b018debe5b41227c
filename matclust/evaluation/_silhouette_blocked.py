"""Silhouette sums from all pairs of rows, measuring each pair once and keeping no distance.

The rows are sorted by cluster and cut into blocks that fit in the cache. Each block is measured
against itself and all later ones.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, inlined, kernel
from matclust._runtime.panels import pack
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import (
    LANES,
    Vector,
    fits,
    lane_numbers,
    load,
    maximum,
    reduce_sum,
    splat,
    store,
    where,
)
from matclust.distance._pairwise import Metric
from matclust.distance._pairwise_kernels import BAND, band_sums
from matclust.distance._terms import Finish, Term, finish_sums

_MOST_BLOCK_ROWS = 512
_MOST_BLOCK_VALUES = 1 << 15


def blocked_sums(metric: Metric, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's total distance to its own cluster, and its least mean distance to another."""
    n, p = X.shape
    order = codes.argsort(kind="stable")
    X = X[order]
    sizes = np.bincount(codes)
    ends = np.cumsum(sizes).tolist()
    height = max(min(_MOST_BLOCK_ROWS, _MOST_BLOCK_VALUES // p) // LANES, 1) * LANES
    starts = [
        range(end - size, end, height) for size, end in zip(sizes.tolist(), ends, strict=True)
    ]
    edges = np.array([*(start for cluster in starts for start in cluster), n], np.int64)
    first_blocks = np.cumsum([0, *map(len, starts)])
    add_distances = _sum_kernel(metric.term, metric.finish)

    own = np.zeros(n)
    other = np.full(n, np.inf)
    with Progress("silhouette", n * n) as progress:
        for cluster, end in enumerate(ends):
            for block, start in enumerate(starts[cluster], first_blocks[cluster]):
                size = min(height, end - start)
                here = slice(start, start + size)
                panels = np.empty((-(-size // LANES), p, LANES))
                parallel_for(pack, len(panels), size * p, X[here], panels)
                by_block = np.zeros((len(edges) - 1 - block, len(panels) * LANES))
                args = (X, np.ones(p), edges[block:], panels, own, by_block)
                steps = (n - start) * size * (p + 4) / LANES
                parallel_for(add_distances, len(by_block), steps, *args)

                by_block[0] = 0  # `own` has the block's distances to itself already.
                cluster_starts = np.maximum(first_blocks[cluster:-1] - block, 0)
                by_cluster = np.add.reduceat(by_block[:, :size], cluster_starts)
                own[here] += by_cluster[0]
                later_means = by_cluster[1:] / sizes[cluster + 1 :, None]
                np.minimum(other[here], later_means.min(axis=0, initial=np.inf), out=other[here])
                progress.reach(n * n - (n - start) ** 2)
            # For later rows, `own` has gathered the totals to this cluster.
            np.minimum(other[end:], own[end:] / sizes[cluster], out=other[end:])
            own[end:] = 0

    rank = np.empty(n, np.int64)
    rank[order] = np.arange(n)
    return own[rank], other[rank]


@inlined
def _finish(finish: Finish, sums: Vector, n_columns: int) -> Vector:
    distances = finish_sums(finish, sums, n_columns, 2.0)
    # Jaccard's ratio is 0/0 between rows of zeros, which are equal.
    return maximum(distances, 0.0) if finish == Finish.JACCARD else distances


@cache
def _sum_kernel(term: Term, finish: Finish) -> Kernel:
    def add_distances(
        X: np.ndarray,
        weights: np.ndarray,
        edges: np.ndarray,
        panels: np.ndarray,
        by_row: np.ndarray,
        by_block: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Measure blocks of rows, which lie between `edges`, against the first, in `panels`.

        Each distance is used twice: `by_row` gains each row's total to the first block, and
        `by_block` each block's total to each row of the first.
        """
        p = X.shape[1]
        size = edges[1] - edges[0]
        width = by_block.shape[1]
        for block in range(start, stop):
            for i in range(edges[block], edges[block + 1], BAND):
                n_rows = min(edges[block + 1] - i, BAND)
                total0 = total1 = total2 = total3 = splat(0.0)
                for j in range(0, size, LANES):
                    a, b, c, d = band_sums(term, X, i, panels, j, weights, 2.0)
                    a, b = _finish(finish, a, p), _finish(finish, b, p)
                    c, d = _finish(finish, c, p), _finish(finish, d, p)
                    if not fits(j, 0, size):
                        inside = lane_numbers() < size - j
                        a, b = where(inside, a, 0.0), where(inside, b, 0.0)
                        c, d = where(inside, c, 0.0), where(inside, d, 0.0)
                    total0, total1, total2, total3 = total0 + a, total1 + b, total2 + c, total3 + d
                    if n_rows == BAND:
                        a = (a + b) + (c + d)
                    elif n_rows > 1:
                        a = a + b if n_rows == 2 else a + b + c
                    store(by_block, block * width + j, load(by_block, block * width + j) + a)
                for row in range(i, i + n_rows):
                    by_row[row] += reduce_sum(total0)
                    total0, total1, total2 = total1, total2, total3

    return kernel(add_distances)
