"""The best order of a tree's leaves, by Bar-Joseph's dynamic programme.

Leaves are numbered along a line, so each node is a run of them. A link is a row of `spans`: where
its left run begins, divides and ends, and where its right run divides and ends. `best[i, j]` is
the least cost of the node that first joins i and j, with those two at its ends.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, helper, inlined, kernel
from matclust._runtime.simd import LANES, load, minimum, splat, store_masked
from matclust.distance._pairwise_kernels import BAND


@inlined
def _other_ends(leaf: int, begin: int, middle: int, end: int) -> tuple[int, int]:
    """The leaves that can stand at the far end of a run from `leaf`."""
    if end - begin == 1:
        return begin, end
    return (middle, end) if leaf < middle else (begin, middle)


@helper
def _min_plus(
    A: np.ndarray, inner: tuple[int, int], B: np.ndarray, outer: tuple[int, int], out: np.ndarray
) -> None:
    """For up to four rows, `out[i, j]` is the least `A[i, k] + B[k, j]` over the inner range."""
    last, width = len(A) - 1, B.shape[1]
    x0, x1, x2, x3 = A[0], A[min(1, last)], A[min(2, last)], A[min(3, last)]
    for j in range(outer[0], outer[1], LANES):
        a = b = c = d = splat(np.inf)
        for k in range(inner[0], inner[1]):
            y, at = load(B, k * width + j), np.uint64(k)
            a, b = minimum(x0[at] + y, a), minimum(x1[at] + y, b)
            c, d = minimum(x2[at] + y, c), minimum(x3[at] + y, d)
        for row in range(len(A)):
            store_masked(out, row * width + j, 0, outer[1] - j, a)
            a, b, c = b, c, d


@allocating_kernel
def join(spans: np.ndarray, cost: np.ndarray, best: np.ndarray, start: int, stop: int) -> None:
    """Fill in `best` for these links, for rows `start` to `stop` of each left run."""
    partial = np.empty((BAND, cost.shape[1]))
    for link in range(len(spans)):
        begin, middle, split, divide, end = spans[link]
        i, last = begin + start, min(begin + stop, split)
        while i < last:
            rows = min(BAND, (min(middle, last) if i < middle else last) - i)
            band, j = best[i : i + rows], split
            _min_plus(band, _other_ends(i, begin, middle, split), cost, (split, end), partial)
            while j < end:
                upto = divide if j < divide else end
                _min_plus(partial[:rows], _other_ends(j, split, divide, end), best, (j, upto), band)
                j = upto
            for j in range(split, end):
                for row in range(i, i + rows):
                    best[j, row] = best[row, j]
            i += rows


@kernel
def trace(
    spans: np.ndarray, children: np.ndarray, cost: np.ndarray, best: np.ndarray, ends: np.ndarray
) -> None:
    """From the root's first and last leaf in `ends`, find each node's, and put `children` so."""
    n = len(spans) + 1
    for link in range(n - 2, -1, -1):
        begin, middle, split, divide, end = spans[link]
        first, last = ends[n + link]
        i, j = min(first, last), max(first, last)
        (h0, h1), (k0, k1) = (
            _other_ends(i, begin, middle, split),
            _other_ends(j, split, divide, end),
        )
        least, inner_left, inner_right = np.inf, h0, k0
        for h in range(h0, h1):
            for k in range(k0, k1):
                if best[i, h] + cost[h, k] + best[j, k] < least:
                    least, inner_left, inner_right = best[i, h] + cost[h, k] + best[j, k], h, k
        a, b = children[link]
        if first > last:
            a, b, inner_left, inner_right = b, a, inner_right, inner_left
        children[link, 0], children[link, 1] = a, b
        ends[a, 0], ends[a, 1], ends[b, 0], ends[b, 1] = first, inner_left, inner_right, last
