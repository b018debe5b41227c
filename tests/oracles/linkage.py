"""Linkage as its definition and its tie rule read, on a square matrix."""

import numpy as np

SQUARED = ("centroid", "median", "ward")

UPDATES = {
    "single": lambda a, b, h, p, q, s: np.minimum(a, b),
    "complete": lambda a, b, h, p, q, s: np.maximum(a, b),
    "average": lambda a, b, h, p, q, s: a * (p / (p + q)) + b * (q / (p + q)),
    "weighted": lambda a, b, h, p, q, s: (a + b) / 2,
    "centroid": lambda a, b, h, p, q, s: (p * a + q * b) / (p + q) - p * q * h / (p + q) ** 2,
    "median": lambda a, b, h, p, q, s: (a + b) / 2 - h / 4,
    "ward": lambda a, b, h, p, q, s: ((p + s) * a + (q + s) * b - s * h) / (p + q + s),
}


class Clusters:
    """The list `live` of nodes. Their distances are the last rows and columns of `D`."""

    def __init__(self, y, method):
        self.n = n = round((1 + (1 + 8 * len(y)) ** 0.5) / 2)
        self.method, self.live, self.size = method, list(range(n)), np.ones(2 * n - 1)
        self.D = np.full((n, n), np.inf)
        i, j = np.triu_indices(n, 1)
        self.D[i, j] = self.D[j, i] = np.float64(y) ** (2 if method in SQUARED else 1)

    def closest(self, count=None):
        """The list positions of the closest pairs, in pdist order; or the queue of `count`."""
        nearest = self.D.min(axis=1)
        # Each pair is in two rows, so at least `count` pairs are within this.
        rank = 2 * count - 1 if count and count > 1 else 0
        bound = np.sort(nearest)[rank] if rank < len(nearest) else np.inf
        rows = np.flatnonzero(nearest <= bound)
        i, j = np.nonzero(self.D[rows] <= bound)
        pairs = np.column_stack([rows[i], j])[rows[i] < j]
        if count:
            pairs = pairs[::-1]
            pairs = pairs[self.D[tuple(pairs.T)].argsort(kind="stable")[:count]]
        return list(map(tuple, pairs.tolist()))

    def merge(self, i, j):
        D, live, size = self.D, self.live, self.size
        a, b, h, new = live[i], live[j], D[i, j], 2 * self.n - len(live)
        row = UPDATES[self.method](D[i], D[j], h, size[a], size[b], size[live])
        row[[i, j]] = np.inf
        D[j] = D[:, j] = row
        live[j], size[new] = new, size[a] + size[b]
        D[i] = D[:, i] = D[0].copy()
        D[i, i], live[i] = np.inf, live[0]
        self.D, self.live = D[1:, 1:], live[1:]
        return [min(a, b) + 1, max(a, b) + 1, np.sqrt(h) if self.method in SQUARED else h]


def naive_linkage(y, method):
    clusters, Z, queue = Clusters(y, method), [], []
    sizes = {64: 16, 128: 32, 256: 64, 512: 128, 1024: 256, np.inf: 512}
    length = 1 if method == "single" else next(N for n, N in sizes.items() if clusters.n < n)
    while len(live := clusters.live) > 1:
        if not queue:
            queue = [(live[i], live[j], clusters.D[i, j]) for i, j in clusters.closest(length)]
        a, b, _ = queue[0]
        i, j = sorted([live.index(a), live.index(b)])
        Z.append(clusters.merge(i, j))
        limit = clusters.D[j - 1].min()
        queue = [(c, d, h) for c, d, h in queue if h <= limit and {a, b}.isdisjoint((c, d))]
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
