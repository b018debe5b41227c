"""Ties as their definition reads, and MATLAB's command window as a model of its layout."""

from copy import deepcopy
from itertools import combinations

from tests.oracles.linkage import Clusters


def _tied_pairs(clusters):
    pairs = list(combinations(range(len(clusters.live)), 2))
    gaps = [clusters.between(clusters.live[i], clusters.live[j]) for i, j in pairs]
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
