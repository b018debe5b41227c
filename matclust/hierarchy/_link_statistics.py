"""Statistics of a tree's heights: inconsistency, and agreement with the distances.

While it is built, a row of the inconsistency table holds the mean less the link's own height, the
sum of squares about the mean, and the count. So no digits are lost to a large offset.
"""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import allocating_kernel, kernel
from matclust._runtime.loops import copy, take
from matclust._runtime.simd import LANES, load, load_before, reduce_sum, splat
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._walks import links_from


@kernel
def begin(children: np.ndarray, heights: np.ndarray, table: np.ndarray) -> tuple[float, int]:
    """Fill the table for depth 1. Returns a scale for the heights, and the tree's levels."""
    n, largest = len(heights) + 1, 0.0
    for link in range(n - 1):
        largest = max(largest, heights[link]) if heights[link] < np.inf else largest
        table[link, 0], table[link, 1], table[link, 2], table[link, 3] = 0.0, 0.0, 1.0, 1.0
        for child in children[link]:
            if child >= n:
                table[link, 3] = max(table[link, 3], table[child - n, 3] + 1)
    return math.ldexp(1.0, min(470 - math.frexp(largest)[1], 1000)), int(table[n - 2, 3])


@kernel
def deepen(
    children: np.ndarray, heights: np.ndarray, scale: float, table: np.ndarray, fully: bool
) -> None:
    """Take in one more level, by going down the links, or all levels, by going up them."""
    n = len(heights) + 1
    for step in range(n - 1):
        link = step if fully else n - 2 - step
        mean, squares, count = 0.0, 0.0, 1.0
        for child in children[link]:
            if child >= n:
                under = child - n
                gap = (heights[under] - heights[link]) * scale + table[under, 0] - mean
                share = table[under, 2] / (count + table[under, 2])
                squares += table[under, 1] + gap * gap * (count * share)
                mean += gap * share
                count += table[under, 2]
        table[link, 0], table[link, 1], table[link, 2] = mean, squares, count


@kernel
def finish(heights: np.ndarray, scale: float, table: np.ndarray) -> None:
    """Put the table in MATLAB's form."""
    for link in range(len(heights)):
        mean, count = table[link, 0], table[link, 2]
        deviation = np.sqrt(table[link, 1] / max(count - 1, 1.0))
        table[link, 0], table[link, 1] = heights[link] + mean / scale, deviation / scale
        table[link, 3] = (0.0 - mean) / deviation if deviation != 0 else 0.0
        if not heights[link] < np.inf:
            table[link, 3] = np.nan


@allocating_kernel
def cophenetic(
    y: np.ndarray,
    frame: np.ndarray,
    heights: np.ndarray,
    place: np.ndarray,
    joins: np.ndarray,
    out: np.ndarray,
    sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """For some rows of y, the sums of u, v, uu, vv and uv; and the heights, if `out` has room.

    u is the distance and v the height, each less a centre and times a scale, from `frame`.
    """
    n = len(place)
    links, joined, row = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n + LANES)
    for leaf in range(start, stop):
        links_from(place[leaf], joins, links)
        later, offset = place[leaf + 1 :], condensed_offset(leaf, n) + leaf + 1
        take(links, later, joined)
        take(heights, joined[: len(later)], row)
        if len(out):
            copy(row, out[offset : offset + len(later)])
        row[len(later) : len(later) + LANES] = frame[2]
        su = sv = suu = svv = suv = splat(0.0)
        for at in range(0, len(later), LANES):
            u = (load_before(y, offset, at, len(later), frame[0]) - frame[0]) * frame[1]
            v = (load(row, at) - frame[2]) * frame[3]
            su, sv, suv = su + u, sv + v, suv + (u * v)
            suu, svv = suu + (u * u), svv + (v * v)
        sums[0, leaf], sums[1, leaf], sums[2, leaf] = (
            reduce_sum(su),
            reduce_sum(sv),
            reduce_sum(suu),
        )
        sums[3, leaf], sums[4, leaf] = reduce_sum(svv), reduce_sum(suv)
