"""Indexing of a condensed distance matrix: the pairs (0, 1), (0, 2), ..., (n - 2, n - 1)."""

from __future__ import annotations

from math import isqrt

from matclust._runtime.jit import inlined


@inlined
def condensed_offset(row: int, n: int) -> int:
    """The pair (row, j), for j > row, is at this offset plus j."""
    return (row * (2 * n - row - 3) >> 1) - 1


@inlined
def condensed_index(i: int, j: int, n: int) -> int:
    """The index of the pair of two different rows, in either order."""
    return condensed_offset(min(i, j), n) + max(i, j)


def condensed_pair(index: int, size: int) -> tuple[int, int]:
    """The rows i < j of the pair at `index`, in a condensed matrix of `size` pairs.

    >>> [condensed_pair(index, 3) for index in range(3)]
    [(0, 1), (0, 2), (1, 2)]
    """
    n = (1 + isqrt(1 + 8 * size)) // 2
    i = n - 2 - (isqrt(8 * (size - 1 - index) + 1) - 1) // 2
    return i, index - condensed_offset(i, n)
