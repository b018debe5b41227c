"""The cophenetic correlation (Sokal and Rohlf, 1962), without a matrix of cophenetic distances."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel
from matclust._runtime.loops import copy, take
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, load_before, reduce_sum, splat
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._tree import Line, Tree, line_up


class _Units(NamedTuple):
    """Sums about a typical value keep their digits, and give exactly 0 for a constant."""

    origin: float
    scale: float


def _units_for(values: np.ndarray) -> _Units:
    exponent = math.frexp(max(values.max(), -values.min()))[1]
    return _Units(float(values[len(values) // 2]), math.ldexp(1.0, min(-exponent, 1000)))


def cophenetic_correlation(tree: Tree, y: np.ndarray, out: np.ndarray | None = None) -> float:
    """Pearson's correlation of y with each pair's joining height. `out` takes those heights."""
    n = tree.leaves
    line = line_up(tree.children)
    units = _units_for(y[: n - 1]), _units_for(tree.heights[line.joins])
    sums = np.zeros((5, n))
    arguments = (y, tree.heights, line, *units, np.empty(0) if out is None else out, sums)
    parallel_for(_sum_rows, n - 1, 4 * len(y) + 100 * n, *arguments, label="cophenet")
    with np.errstate(invalid="ignore"):
        u, v, uu, vv, uv = sums.sum(axis=1).tolist()
    spread_u, spread_v = uu - u * u / len(y), vv - v * v / len(y)
    if not (0 < spread_u < math.inf and 0 < spread_v < math.inf):
        return math.nan
    return max(-1.0, min((uv - u * v / len(y)) / math.sqrt(spread_u) / math.sqrt(spread_v), 1.0))


@allocating_kernel
def _sum_rows(
    y: np.ndarray,
    heights: np.ndarray,
    line: Line,
    u_units: _Units,
    v_units: _Units,
    out: np.ndarray,
    sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """For some rows of y, the sums of u, v, uu, vv and uv, where u is y and v the height."""
    n = len(heights) + 1
    by_place, row = np.empty(n), np.empty(n)
    for leaf in range(start, stop):
        # Two leaves are joined by the latest of the links that stand between them.
        own, latest = line.place[leaf], 0
        for place in range(np.uint64(own), np.uint64(n - 1)):
            latest = max(latest, line.joins[place])
            by_place[place + np.uint64(1)] = heights[np.uint64(latest)]
        latest = 0
        for place in range(own - 1, -1, -1):
            latest = max(latest, line.joins[np.uint64(place)])
            by_place[np.uint64(place)] = heights[np.uint64(latest)]
        count, offset = n - 1 - leaf, condensed_offset(leaf, n) + leaf + 1
        take(by_place, line.place[leaf + 1 : n], row)
        if len(out):
            copy(row, out[offset : offset + count])
        su = sv = suu = svv = suv = splat(0.0)
        for at in range(0, count, LANES):
            u = (load_before(y, offset, at, count, u_units.origin) - u_units.origin) * u_units.scale
            v = (load_before(row, 0, at, count, v_units.origin) - v_units.origin) * v_units.scale
            su, sv = su + u, sv + v
            suu, svv, suv = suu + u * u, svv + v * v, suv + u * v
        sums[0, leaf], sums[1, leaf] = reduce_sum(su), reduce_sum(sv)
        sums[2, leaf], sums[3, leaf] = reduce_sum(suu), reduce_sum(svv)
        sums[4, leaf] = reduce_sum(suv)
