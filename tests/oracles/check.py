"""Ties as their definition reads, and MATLAB's command window as a model of its layout."""

from copy import deepcopy
from itertools import combinations

import numpy as np

from tests.oracles.linkage import Clusters


def _tied_pairs(clusters):
    pairs = list(combinations(range(len(clusters.live)), 2))
    gaps = [clusters.D[i, j] for i, j in pairs]
    limit = min(gaps) * (1 + 1e-12)
    return [pair for pair, gap in zip(pairs, gaps, strict=True) if gap <= limit]


def tied_rows(y, Z, method):
    clusters, rows = Clusters(y, method), []
    for row, pair in enumerate(Z[:, :2].astype(int) - 1, 1):
        if len(_tied_pairs(clusters)) > 1:
            rows.append(row)
        clusters.merge(*sorted(map(clusters.live.index, pair)))
    return rows


def every_grouping(y, method, k):
    """Each set of k clusters that some way of settling ties leads to."""

    def follow(clusters, members):
        if len(clusters.live) == k:
            yield frozenset(members[node] for node in clusters.live)
            return
        for pair in _tied_pairs(clusters):
            after = deepcopy(clusters)
            a, b, _ = after.merge(*pair)
            yield from follow(after, [*members, members[a - 1] | members[b - 1]])

    start = Clusters(y, method)
    return set(follow(start, [frozenset([leaf]) for leaf in range(start.n)]))


def displayed(matrix, per_block=7, decimals=4, name="ans"):
    """`matrix` laid out as MATLAB's fixed formats do it: one scale, and blocks of columns."""
    matrix = np.atleast_2d(matrix)
    finite = matrix[np.isfinite(matrix)]
    whole = (finite == np.rint(finite)).all() and (np.abs(finite) < 1e9).all()
    power = 0 if whole else int(np.floor(np.log10(np.abs(finite).max())))
    power *= abs(power) >= 3

    def word(value):
        if not np.isfinite(value):
            return {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}[str(value)]
        return f"{value:.0f}" if whole or value == 0 else f"{value / 10.0**power:.{decimals}f}"

    lines = [f"{name} =", "", *[f"   1.0e{power:+03} *", ""] * (power != 0)]
    for start in range(0, width := matrix.shape[1], per_block):
        stop = min(start + per_block, width)
        if width > per_block:
            several = f"  Columns {start + 1} through {stop}"
            lines += [several if stop > start + 1 else f"  Column {stop}", ""]
        lines += ["".join(f"  {word(value):>8}" for value in row[start:stop]) for row in matrix]
        lines.append("")
    return "\n".join(lines)
