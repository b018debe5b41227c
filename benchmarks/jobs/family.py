"""Mixtures, fuzzy c-means, k-medoids, graph methods, neighbour search and sampling."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

import matclust as m
from benchmarks.data import rows
from benchmarks.job import Contest, Job, close


def _quietly(call: Callable[[], Any]) -> Callable[[], Any]:
    """Runs of a fixed length warn that they have not converged."""

    def quiet() -> Any:
        with warnings.catch_warnings(action="ignore"):
            return call()

    return quiet


def _mixture(p: int, k: int, kind: str, n: int) -> Contest:
    from sklearn.mixture import GaussianMixture

    X, identity = rows(kind, n, p, k), np.eye(p)
    start, stop = {"mu": X[:k], "Sigma": identity}, m.statset(MaxIter=20, TolFun=0)
    fit = _quietly(lambda: m.fitgmdist(X, k, Start=start, Regularize=1e-6, Options=stop))
    peer = GaussianMixture(
        k,
        tol=0,
        reg_covar=1e-6,
        max_iter=fit().NumIterations,  # Ours stops early if the likelihood falls by a rounding.
        init_params="random_from_data",
        weights_init=np.full(k, 1 / k),
        means_init=X[:k],
        precisions_init=np.array([identity] * k),
    )
    return Contest(
        lambda: fit().mu,
        {"scikit-learn": _quietly(lambda: peer.fit(X).means_)},
        lambda ours, theirs: np.allclose(ours, theirs, atol=1e-3),
    )


def _posterior(kind: str, n: int) -> Contest:
    from sklearn.mixture import GaussianMixture

    X = rows(kind, n, 10, 8)
    peer = GaussianMixture(8, random_state=0).fit(X[:2000])
    gm = m.gmdistribution(peer.means_, np.dstack(peer.covariances_), peer.weights_)
    peers = {"scikit-learn": lambda: peer.predict_proba(X)}
    return Contest(lambda: gm.posterior(X, nargout=1), peers)


def _fuzzy(p: int, k: int, kind: str, n: int) -> Contest:
    from skfuzzy import cmeans

    X = rows(kind, n, p, k)

    def ours() -> np.ndarray:
        m.rng(1)
        centres, _ = m.fcm(X, k, [2, 30, 0, 0])
        return centres

    def theirs() -> np.ndarray:
        U = np.random.RandomState(1).random_sample((n, k)).T
        return cmeans(X.T, k, 2, 0, 30, init=U / U.sum(axis=0))[0]

    return Contest(ours, {"scikit-fuzzy": theirs})


def _medoids(p: int, k: int, kind: str, n: int) -> Contest:
    from kmedoids import fasterpam
    from scipy.spatial.distance import cdist
    from sklearn.metrics import euclidean_distances

    X = rows(kind, n, p, k)

    def ours() -> float:
        m.rng(1)
        _, _, sumd = m.kmedoids(X, k)
        return sumd.sum()

    def theirs(matrix: Callable[[], np.ndarray]) -> float:
        return fasterpam(matrix(), k, random_state=1).loss

    peers: dict[str, Callable[[], Any]] = {
        "FasterPAM, SciPy": partial(theirs, lambda: cdist(X, X, "sqeuclidean")),
        "FasterPAM, scikit-learn": partial(theirs, lambda: euclidean_distances(X, squared=True)),
    }
    # The two swap in different orders, and so may end in different local minima.
    return Contest(ours, peers, lambda ours, theirs: ours <= 1.05 * theirs)


def _radius_for(X: np.ndarray, neighbours: int) -> float:
    _, D = m.knnsearch(X, X[:500], K=neighbours)
    return 1.0001 * float(np.median(D[:, -1]))


def _dbscan(p: int, kind: str, n: int) -> Contest:
    from sklearn.cluster import DBSCAN

    X = rows(kind, n, p)
    epsilon = _radius_for(X, 15)
    peers: dict[str, Callable[[], Any]] = {}
    if n * p <= 10_000:
        peers["scikit-learn"] = lambda: DBSCAN(epsilon, min_samples=10).fit_predict(X)
    with suppress(ImportError):
        from sklearnex.cluster import DBSCAN as IntelDBSCAN

        if n <= 20_000:  # It is quadratic.
            intel = IntelDBSCAN(epsilon, min_samples=10)
            peers["scikit-learn-intelex"] = lambda: intel.fit_predict(X)
    if p <= 3:  # Its grid is slow with more columns.
        from dbscan import DBSCAN as grid_dbscan

        peers["dbscan"] = lambda: grid_dbscan(X, epsilon, 10)[0]
    return Contest(
        lambda: m.dbscan(X, epsilon, 10, nargout=1),
        peers or {"scikit-learn": lambda: DBSCAN(epsilon, min_samples=10).fit_predict(X)},
        lambda ours, theirs: np.array_equal(ours < 0, theirs < 0) and max(ours) == max(theirs) + 1,
    )


def _nearest(kind: str, n: int) -> Contest:
    from pykdtree.kdtree import KDTree as SmallKDTree
    from scipy.spatial import KDTree

    X, Y = np.split(rows(kind, 2 * n, 3), 2)
    peers: dict[str, Callable[[], Any]] = {
        "pykdtree": lambda: SmallKDTree(X).query(Y, 5),
        "SciPy": lambda: KDTree(X).query(Y, 5, workers=-1),
    }
    return Contest(
        lambda: m.knnsearch(X, Y, K=5, nargout=2),
        peers,
        lambda ours, theirs: close(ours[1], theirs[0]),
        calls=max(2000 // n, 1),
    )


def _within(kind: str, n: int) -> Contest:
    from scipy.spatial import KDTree

    X, Y = np.split(rows(kind, 2 * n, 3), 2)
    radius = _radius_for(X, 15)
    return Contest(
        lambda: m.rangesearch(X, Y, radius, nargout=1),
        {"SciPy": lambda: KDTree(X).query_ball_point(Y, radius, workers=-1)},
        lambda ours, theirs: list(map(len, ours)) == list(map(len, theirs)),
        calls=max(2000 // n, 1),
    )


def _spectral(kind: str, n: int) -> Contest:
    from sklearn.cluster import SpectralClustering
    from sklearn.metrics import adjusted_rand_score

    X, neighbours = rows(kind, n, 5, 5), int(np.ceil(np.log(n))) + 1

    def theirs(solver: str) -> Callable[[], Any]:
        options = {"affinity": "nearest_neighbors", "n_neighbors": neighbours, "n_init": 5}
        model = SpectralClustering(5, eigen_solver=solver, random_state=0, **options)
        return _quietly(lambda: model.fit_predict(X))

    solvers = ("lobpcg", "arpack") if n <= 2000 else ("lobpcg",)
    return Contest(
        lambda: m.spectralcluster(X, 5, nargout=1),
        {f"scikit-learn, {solver}": theirs(solver) for solver in solvers},
        # Its edges all have one weight, so the two differ at the clusters' borders.
        lambda ours, theirs: adjusted_rand_score(ours, theirs) > 0.9,
    )


def _normal_rows(kind: str, n: int) -> Contest:
    Sigma, draw = np.cov(rows(kind, 100, 5).T), np.random.RandomState(0)
    return Contest(
        lambda: m.mvnrnd(np.zeros(5), Sigma, n, nargout=1),
        {"NumPy's RandomState": lambda: draw.multivariate_normal(np.zeros(5), Sigma, n)},
        lambda ours, theirs: np.allclose(np.cov(ours.T), np.cov(theirs.T), 0.1, 0.5),
    )


def _job(name: str, n: int, target: float, setup: Callable[[str, int], Contest]) -> Job:
    return Job(name, n, target, setup, ("mixture",), scales=n > 2000)


JOBS = [
    _job("fitgmdist, 4 columns, k = 3", 150, 5, partial(_mixture, 4, 3)),
    _job("fitgmdist, 10 columns, k = 8", 50_000, 5, partial(_mixture, 10, 8)),
    _job("fitgmdist, 100 columns, k = 8", 10_000, 5, partial(_mixture, 100, 8)),
    _job("posterior, 10 columns, k = 8", 100_000, 1, _posterior),
    _job("fcm, 4 columns, k = 3", 150, 5, partial(_fuzzy, 4, 3)),
    _job("fcm, 10 columns, k = 8", 100_000, 5, partial(_fuzzy, 10, 8)),
    _job("fcm, 100 columns, k = 8", 20_000, 5, partial(_fuzzy, 100, 8)),
    _job("kmedoids, 4 columns, k = 3", 150, 2, partial(_medoids, 4, 3)),
    _job("kmedoids, 10 columns, k = 10", 2900, 2, partial(_medoids, 10, 10)),
    _job("dbscan, a small table", 300, 2, partial(_dbscan, 2)),
    _job("dbscan, 2 columns", 200_000, 2, partial(_dbscan, 2)),
    _job("dbscan, 10 columns", 20_000, 2, partial(_dbscan, 10)),
    _job("knnsearch, a small table", 300, 2, _nearest),
    _job("knnsearch, 3 columns, K = 5", 200_000, 2, _nearest),
    _job("rangesearch, a small table", 300, 2, _within),
    _job("rangesearch, 3 columns", 100_000, 2, _within),
    _job("spectralcluster, a small table", 300, 2, _spectral),
    _job("spectralcluster, 5 columns, k = 5", 20_000, 2, _spectral),
    _job("mvnrnd, 5 columns", 200_000, 1, _normal_rows),
]
