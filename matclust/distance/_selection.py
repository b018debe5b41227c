"""The few least values of each row."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.simd import LANES, any_lane, load


@kernel
def least(block: np.ndarray, sign: float, D: np.ndarray, I: np.ndarray) -> bool:
    """Keep, in order, the values for which `sign` times the value is least. False on a NaN."""
    m, k = block.shape[1], D.shape[1]
    for row in range(len(block)):
        kept, bar = 0, np.nan  # Nothing is at or above NaN, so all pass until the list is full.
        for left in range(0, m, LANES):
            if left + LANES <= m and not any_lane(~(sign * load(block, row * m + left) >= bar)):
                continue
            for column in range(left, min(left + LANES, m)):
                key = sign * block[row, column]
                if not key >= bar:
                    if key != key:
                        return False
                    place = min(kept, k - 1)
                    while place and key < sign * D[row, place - 1]:
                        D[row, place], I[row, place] = D[row, place - 1], I[row, place - 1]
                        place -= 1
                    D[row, place], I[row, place] = block[row, column], column
                    kept += 1
                    if kept >= k:
                        bar = sign * D[row, k - 1]
    return True


@kernel
def rank(
    costs: np.ndarray,
    ends: np.ndarray,
    row_of: np.ndarray,
    targets: np.ndarray,
    D: np.ndarray,
    I: np.ndarray,
    done: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Turn lists of squares and slots into rows of D and I, with equal distances in row order.

    A target is `done` if its list goes on past the last distance that it needs.
    """
    k = D.shape[1]
    for number in range(start, stop):
        target = targets[number]
        for place in range(costs.shape[1]):
            distance = np.sqrt(costs[number, place])
            if place >= k and distance > D[target, k - 1]:
                done[target] = True
                break
            row, at = row_of[ends[number, place]], min(place, k - 1)
            if place < k or row < I[target, at]:
                while at and distance == D[target, at - 1] and row < I[target, at - 1]:
                    I[target, at] = I[target, at - 1]
                    at -= 1
                D[target, min(place, k - 1)], I[target, at] = distance, row
