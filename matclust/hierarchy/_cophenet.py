"""How well a tree's heights agree with the distances that it came from."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust.hierarchy import _link_statistics as link_statistics
from matclust.hierarchy._tree import Tree, line_up


def cophenetic_correlation(tree: Tree, y: np.ndarray, out: np.ndarray | None = None) -> float:
    """Pearson's correlation of y with each pair's joining height. `out` takes those heights."""
    n = tree.leaves
    _, place, joins = line_up(tree.children)
    # Sums about a typical value keep their digits, and give exactly 0 for a constant.
    frame = np.array([*_frame(y[: n - 1]), *_frame(tree.heights[joins])])
    sums = np.zeros((5, n))
    args = (y, frame, tree.heights, place[:n], joins, np.empty(0) if out is None else out, sums)
    parallel_for(
        link_statistics.cophenetic,
        n - 1,
        4 * len(y) + 100 * n,
        *args,
        label="cophenet",
    )
    with np.errstate(invalid="ignore"):
        u, v, uu, vv, uv = sums.sum(axis=1).tolist()
    spread_u, spread_v = uu - u * u / len(y), vv - v * v / len(y)
    if not (0 < spread_u < math.inf and 0 < spread_v < math.inf):
        return math.nan
    return max(-1.0, min((uv - u * v / len(y)) / math.sqrt(spread_u) / math.sqrt(spread_v), 1.0))


def _frame(values: np.ndarray) -> tuple[float, float]:
    twos = math.frexp(max(values.max(), -values.min()))[1]
    return float(values[len(values) // 2]), math.ldexp(1.0, min(-twos, 1000))
