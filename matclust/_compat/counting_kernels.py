"""Counts cluster numbers."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel


@kernel
def tally(values: np.ndarray, counts: np.ndarray, start: int, stop: int) -> None:
    """Count equal shares of `values`, each into a row of `counts`.

    A share that holds anything but whole numbers from 1 to the last column is marked in column 0.
    """
    shares, size = counts.shape
    for share in range(start, stop):
        row = counts[share]
        for value in values[len(values) * share // shares : len(values) * (share + 1) // shares]:
            if not 1 <= value < size or np.int64(value) != value:
                row[0] = 1
                break
            row[np.uint64(value)] += 1
