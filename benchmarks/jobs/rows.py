"""The jobs that go by a kd-tree: linkage without a distance matrix, and the nearest rows."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.data import FOR_LINKAGE, SMOOTH, rows
from benchmarks.job import Contest, Job, close
from benchmarks.jobs.linkage import same_heights
from matclust import linkage, pdist2
from matclust._runtime.resources import thread_count


def _linking(method: str, p: int, kind: str, n: int) -> Contest:
    import fastcluster
    import quitefastmst

    X = rows(kind, n, p)
    peers = {}
    if method == "single":
        # It gives only the spanning tree, whose lengths stand in for Z's heights.
        peers["quitefastmst"] = lambda: np.broadcast_to(quitefastmst.mst_euclid(X)[0], (3, n - 1)).T
    if p > 100:
        peers["fastcluster"] = lambda: fastcluster.linkage(X, method)
    elif method != "single":
        peers["fastcluster"] = lambda: fastcluster.linkage_vector(X, method)
    return Contest(lambda: linkage(X, method), peers, partial(same_heights, kind, method))


def _nearest(p: int, kind: str, n: int) -> Contest:
    from scipy.spatial import KDTree
    from sklearn.neighbors import NearestNeighbors

    X, Y = np.split(rows(kind, 2 * n, p), 2)
    finder = NearestNeighbors(n_neighbors=10, n_jobs=thread_count())
    peers = {"scikit-learn": lambda: finder.fit(X).kneighbors(Y)[0]}
    if p <= 15:
        peers["SciPy"] = lambda: KDTree(X).query(Y, 10, workers=thread_count())[0]
    return Contest(lambda: pdist2(X, Y, Smallest=10, nargout=1).T, peers, close)


_TARGETS = {"single": (2, 2, 2), "ward": (8, 100, 2), "centroid": (5, 5, 2), "median": (5, 5, 2)}
_SHAPES = (20_000, 10), (100_000, 3), (3_000, 1_000)
_TIED = tuple(kind for kind in FOR_LINKAGE if kind not in SMOOTH)
JOBS = [
    *(
        Job(
            f"linkage {method}, {n:,}x{p:,}{', awkward' * (kinds is _TIED)}",
            n,
            target if kinds is SMOOTH else 2,
            partial(_linking, method, p),
            kinds,
            headline=kinds is SMOOTH and (method, p) in (("ward", 10), ("single", 10)),
        )
        for method, targets in _TARGETS.items()
        for (n, p), target in zip(_SHAPES, targets, strict=True)
        for kinds in (SMOOTH, _TIED)
        if kinds is SMOOTH or p == 10 or (p == 3 and method == "single")
    ),
    *(
        Job(
            f"linkage {method}, 10,000x{p}, by the tie rule",
            10_000,
            2,
            partial(_linking, method, p),
            (*_TIED, "scores", "even line"),
        )
        for method in ("single", "ward", "centroid")
        for p in (3, 10)
    ),
    *(
        Job(f"pdist2 Smallest 10, {n:,}x{p} twice", n, 2, partial(_nearest, p))
        for n, p in ((100_000, 3), (20_000, 10), (10_000, 50))
    ),
]
