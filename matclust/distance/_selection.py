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
