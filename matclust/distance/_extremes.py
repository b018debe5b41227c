"""The nearest or farthest rows of X for each row of Y, without the whole distance matrix."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import LANES, any_lane, load
from matclust.distance._pairwise import Metric, Targets

_FEWEST_FOR_A_TREE = 2_000_000  # Pairs.
_MOST_INSERTED = 256  # Beyond this many, sorting is quicker than keeping a list in order.


def extremes(
    metric: Metric, X: np.ndarray, Y: np.ndarray, k: int, largest: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The distances to, and the indices of, the k extreme rows of X: a row for each row of Y."""
    if not largest and metric.transform_targets is None and len(X) * len(Y) > _FEWEST_FOR_A_TREE:
        from matclust.neighbours._search import nearest

        return nearest(metric, X, Y, k)
    if metric.transform_targets is not None:
        metric = metric._replace(
            transform=metric.transform_targets, transform_targets=metric.transform
        )
    measure = Targets(metric, X).from_rows
    return extremes_by_rows(measure, X, Y, k, largest, thread_count(), 1 << 18)


def extremes_by_rows(
    measure: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    Y: np.ndarray,
    k: int,
    largest: bool,
    threads: int = 1,
    cells: int = 1 << 24,
) -> tuple[np.ndarray, np.ndarray]:
    """As `extremes`, where `measure` gives the distances from some rows of Y to all of X."""
    D, I = np.empty((len(Y), k)), np.empty((len(Y), k), np.int64)
    rows = max(cells // max(len(X), 1) // 4, 1) * 4

    def part(number: int) -> None:
        chosen = slice(number * rows, (number + 1) * rows)
        block = np.ascontiguousarray(measure(Y[chosen]))
        if np.float32 in (X.dtype, Y.dtype):  # Singles are ranked as such, ties and all.
            with np.errstate(over="ignore"):
                block = block.astype(np.float32).astype(np.float64)
        select(block, largest, D[chosen], I[chosen])

    parallel_tasks(part, -(-len(Y) // rows) if k else 0, "pdist2", threads)
    return D, I


def select(block: np.ndarray, largest: bool, D: np.ndarray, I: np.ndarray) -> None:
    """Fill D and I with each row's extreme values and their places. NaN is the largest."""
    k = D.shape[1]
    if k <= _MOST_INSERTED and _insert_least(block, -1.0 if largest else 1.0, D, I):
        return
    if np.isnan(block).any():
        order = np.lexsort((-block, ~np.isnan(block))) if largest else block.argsort(kind="stable")
        I[:] = order[:, :k]
    else:
        for row, keys in enumerate(-block if largest else block):
            candidates = np.flatnonzero(keys <= np.partition(keys, k - 1)[k - 1])
            I[row] = candidates[keys[candidates].argsort(kind="stable")[:k]]
    D[:] = np.take_along_axis(block, I, axis=1)


@kernel
def _insert_least(block: np.ndarray, sign: float, D: np.ndarray, I: np.ndarray) -> bool:
    """Insertion-sort each row's values for which `sign` times the value is least. False on NaN."""
    m, k = block.shape[1], D.shape[1]
    for row in range(len(block)):
        n_kept = 0
        worst = np.nan  # Nothing is at or above NaN, so all values pass until the list is full.
        for left in range(0, m, LANES):
            if left + LANES <= m and not any_lane(~(sign * load(block, row * m + left) >= worst)):
                continue
            for column in range(left, min(left + LANES, m)):
                key = sign * block[row, column]
                if key >= worst:
                    continue
                if key != key:
                    return False
                slot = min(n_kept, k - 1)
                while slot and key < sign * D[row, slot - 1]:
                    D[row, slot] = D[row, slot - 1]
                    I[row, slot] = I[row, slot - 1]
                    slot -= 1
                D[row, slot] = block[row, column]
                I[row, slot] = column
                n_kept += 1
                if n_kept >= k:
                    worst = sign * D[row, k - 1]
    return True
