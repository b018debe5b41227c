"""Finds equal rows, by hashing."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@kernel
def first_copies(
    X: np.ndarray, bits: np.ndarray, table: np.ndarray, first: np.ndarray, start: int, stop: int
) -> None:
    """Note for some rows the first row equal to each. Earlier rows must have been done.

    `bits` is X viewed as uint64. `table` starts as -1, and its length is a power of two above n.
    """
    p, mask = X.shape[1], len(table) - 1
    for row in range(start, stop):
        code = _ODD
        for column in range(p):
            word = bits[row, column] if X[row, column] != 0 else np.uint64(0)
            code = (code ^ word ^ (word >> _HALF)) * _ODD
            code ^= code >> _HALF
        at = np.int64((code * _ODD) >> _HALF) & mask
        while table[at] >= 0:
            other, column = table[at], 0
            while column < p and X[row, column] == X[other, column]:
                column += 1
            if column == p:
                break
            at = (at + 1) & mask
        if table[at] < 0:
            table[at] = row
        first[row] = table[at]
