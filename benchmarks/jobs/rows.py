"""The jobs that go by a kd-tree: linkage without a distance matrix, and the nearest rows."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.data import SMOOTH, rows
from benchmarks.job import Contest, Job, close
from benchmarks.jobs.linkage import same_heights
from matclust import linkage, pdist2
from matclust._runtime.resources import thread_count


def _linking(method: str, p: int, save_memory: str | None, kind: str, n: int) -> Contest:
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
    ours = partial(linkage, X, method, SaveMemory=save_memory)
    return Contest(ours, peers, partial(same_heights, kind, method))


def _nearest(p: int, kind: str, n: int) -> Contest:
    from scipy.spatial import KDTree
    from sklearn.neighbors import NearestNeighbors

    X, Y = np.split(rows(kind, 2 * n, p), 2)
    finder = NearestNeighbors(n_neighbors=10, n_jobs=thread_count())
    peers = {"scikit-learn": lambda: finder.fit(X).kneighbors(Y)[0]}
    if p <= 15:
        peers["SciPy"] = lambda: KDTree(X).query(Y, 10, workers=thread_count())[0]
    return Contest(lambda: pdist2(X, Y, Smallest=10, nargout=1).T, peers, close)


def _job(method: str, n: int, p: int, target: float, kinds: tuple[str, ...], note: str = "") -> Job:
    name = f"linkage {method}, {n:,}x{p:,}{note}"
    headline = (n, p, note) == (20_000, 10, "") and method in ("single", "ward")
    setup = partial(_linking, method, p, "on" if "SaveMemory" in note else None)
    return Job(name, n, target, setup, kinds, headline=headline)


_MIXTURE = ("mixture",)
JOBS = [
    _job("single", 20_000, 10, 2, SMOOTH),
    _job("single", 100_000, 3, 2, SMOOTH),
    _job("ward", 20_000, 10, 8, ("uniform",)),
    _job("centroid", 20_000, 3, 5, _MIXTURE),
    _job("ward", 2_000, 1_000, 2, _MIXTURE),
    *(_job(method, 5_000, 10, 2, ("ratings",), ", tied") for method in ("single", "ward")),
    *(
        _job(method, 10_000, 3, 2, ("scores", "duplicates"), ", tied")
        for method in ("single", "ward", "centroid")
    ),
    *(
        _job(method, 20_000, 10, 2, ("ratings",), ", tied, SaveMemory")
        for method in ("single", "ward")
    ),
    *(
        Job(f"pdist2 Smallest 10, {n:,}x{p} twice", n, 2, partial(_nearest, p))
        for n, p in ((100_000, 3), (20_000, 10), (10_000, 50))
    ),
]
