"""Finds equal rows, by hashing."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio.
_HALF_WORD = np.uint64(32)


def first_copies(X: np.ndarray) -> np.ndarray:
    """For each row of finite, C-contiguous doubles, the first row that equals it."""
    n, p = X.shape
    table = np.full(2 << n.bit_length(), -1, np.int32)
    first = np.empty(n, np.int64)
    batch_size = 5_000_000 // (p + 8) + 1
    for start in range(0, n, batch_size):
        _insert_rows(X, X.view(np.uint64), table, first, start, min(start + batch_size, n))
    return first


def first_k_copies(X: np.ndarray, k: int) -> np.ndarray:
    """The rows that have fewer than k equal rows before them. No other can be among k nearest."""
    first = first_copies(X)
    if np.bincount(first).max() <= k:
        return np.arange(len(X), dtype=np.int64)
    order = first.argsort(kind="stable")
    groups = first[order]
    return np.sort(np.append(order[:k], order[k:][groups[k:] != groups[:-k]]))


@kernel
def _insert_rows(
    X: np.ndarray, bits: np.ndarray, table: np.ndarray, first: np.ndarray, start: int, stop: int
) -> None:
    """Look some rows up in a hash table with linear probing, and enter those that are new."""
    p, mask = X.shape[1], len(table) - 1
    for row in range(start, stop):
        code = _MULTIPLIER
        for column in range(p):
            word = bits[row, column] if X[row, column] != 0 else np.uint64(0)  # -0 equals 0.
            code = (code ^ word ^ (word >> _HALF_WORD)) * _MULTIPLIER
            code ^= code >> _HALF_WORD
        at = np.int64((code * _MULTIPLIER) >> _HALF_WORD) & mask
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
