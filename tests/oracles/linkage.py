"""Linkage as its definition reads, one pair at a time."""

from itertools import combinations

import numpy as np

SQUARED = ("centroid", "median", "ward")

UPDATES = {
    "single": lambda a, b, h, p, q, s: min(a, b),
    "complete": lambda a, b, h, p, q, s: max(a, b),
    "average": lambda a, b, h, p, q, s: (p * a + q * b) / (p + q),
    "weighted": lambda a, b, h, p, q, s: (a + b) / 2,
    "centroid": lambda a, b, h, p, q, s: (p * a + q * b) / (p + q) - p * q * h / (p + q) ** 2,
    "median": lambda a, b, h, p, q, s: (a + b) / 2 - h / 4,
    "ward": lambda a, b, h, p, q, s: ((p + s) * a + (q + s) * b - s * h) / (p + q + s),
}


class Clusters:
    def __init__(self, y, method):
        self.n = n = round((1 + (1 + 8 * len(y)) ** 0.5) / 2)
        self.method, self.live, self.size = method, list(range(n)), [1] * n
        values = (v * v if method in SQUARED else v for v in map(float, y))
        self.d = dict(zip(map(frozenset, combinations(range(n), 2)), values, strict=True))

    def between(self, a, b):
        return self.d[frozenset((a, b))]

    def closest(self):
        """The pairs of list positions at the smallest distance, in pdist order."""
        pairs = list(combinations(range(len(self.live)), 2))
        gaps = [self.between(self.live[i], self.live[j]) for i, j in pairs]
        least = min(gaps)
        return [pair for pair, gap in zip(pairs, gaps, strict=True) if gap == least]

    def merge(self, i, j):
        a, b, new = self.live[i], self.live[j], len(self.size)
        h, p, q = self.between(a, b), self.size[a], self.size[b]
        for t in set(self.live) - {a, b}:
            args = (self.between(a, t), self.between(b, t), h, p, q, self.size[t])
            self.d[frozenset((new, t))] = UPDATES[self.method](*args)
        self.size.append(p + q)
        self.live[j] = new
        self.live[i] = self.live[0]
        del self.live[0]
        return [min(a, b) + 1, max(a, b) + 1, np.sqrt(h) if self.method in SQUARED else h]


def naive_linkage(y, method):
    clusters, Z = Clusters(y, method), []
    while len(live := clusters.live) > 1:
        pairs = clusters.closest()
        newest = max(live[k] for pair in pairs for k in pair)
        if newest >= clusters.n:
            pairs = [(i, j) for i, j in pairs if newest in (live[i], live[j])]
        Z.append(clusters.merge(*pairs[-1]))
    return np.array(Z)


def assert_merges_closest_pairs(Z, X, method):
    """Replay Z on the rows: each step must join a closest pair, at that distance."""
    centres, sizes = dict(enumerate(X - X[0], 1)), dict.fromkeys(range(1, len(X) + 1), 1.0)
    nearest = np.sqrt(((X[:, None] - X) ** 2).sum(axis=2))
    members = {leaf: [leaf - 1] for leaf in centres}
    slack = 1e-9 * nearest.max()
    for new, (a, b, height) in enumerate(Z, len(X) + 1):
        a, b, nodes = int(a), int(b), list(centres)
        assert a < b
        if method == "single":
            owner = np.empty(len(X))
            for node in nodes:
                owner[members[node]] = node
            least = nearest[owner[:, None] != owner].min()
            own = nearest[np.ix_(members[a], members[b])].min()
        else:
            C, s = np.array(list(centres.values())), np.array([sizes[node] for node in nodes])
            gaps = np.sqrt(((C[:, None] - C) ** 2).sum(axis=2))
            if method == "ward":
                gaps *= np.sqrt(2 * np.outer(s, s) / np.add.outer(s, s))
            np.fill_diagonal(gaps, np.inf)
            least, own = gaps.min(), gaps[nodes.index(a), nodes.index(b)]
        assert abs(own - least) <= slack and abs(own - height) <= slack
        share = 0.5 if method == "median" else sizes[b] / (sizes[a] + sizes[b])
        centres[new] = (1 - share) * centres.pop(a) + share * centres.pop(b)
        sizes[new], members[new] = sizes[a] + sizes[b], members[a] + members[b]
