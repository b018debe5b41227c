"""kmeans."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from benchmarks.data import SMOOTH, rows
from benchmarks.job import Contest, Job
from matclust import kmeans, pdist2, rng
from matclust.partition._kmeans import starts
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.partition._kmeans.rows import Rows

_ITERATIONS = 50


def _total(X: np.ndarray, C: np.ndarray, metric: str = "squaredeuclidean") -> float:
    return float(pdist2(X, C, metric).min(axis=1).sum(dtype=float))


def _as_good(X: np.ndarray, slack: float, metric: str, ours: Any, theirs: Any) -> bool:
    """Whether our centres fit as well. A peer's rounding, or its seeds, lead it elsewhere."""
    return _total(X, ours, metric) <= (1 + slack) * _total(X, theirs, metric)


def _estimators(**settings: Any) -> dict[str, Any]:
    from sklearn.cluster import KMeans

    found = {
        "scikit-learn": KMeans(**settings),
        "scikit-learn Elkan": KMeans(algorithm="elkan", **settings),
    }
    try:
        from sklearnex.cluster import KMeans as IntelKMeans
    except ImportError:  # It is not built for every machine.
        return found
    return found | {"scikit-learn-intelex": IntelKMeans(**settings)}


def _fit(estimator: Any, X: np.ndarray) -> np.ndarray:
    return estimator.fit(X).cluster_centers_


def _from_start(p: int, k: int, dtype: str, kind: str, n: int) -> Contest:
    X = rows(kind, n, p, k).astype(dtype)
    rng(1)
    start = starts.plus(Rows(KMEANS_METRICS["sqeuclidean"], X), k).astype(dtype)
    peers = _estimators(n_clusters=k, init=start, n_init=1, tol=0, max_iter=_ITERATIONS)
    return Contest(
        lambda: kmeans(X, k, Start=start, MaxIter=_ITERATIONS, nargout=2)[1],
        {name: partial(_fit, peer, X) for name, peer in peers.items()},
        partial(_as_good, X, 1e-3, "squaredeuclidean"),
    )


def _with_empties(kind: str, n: int) -> Contest:
    """A start anywhere in the data's box leaves most clusters empty."""
    X = rows(kind, n, 16)
    start = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (200, 16))
    peers = _estimators(n_clusters=200, init=start, n_init=1, tol=0, max_iter=_ITERATIONS)
    return Contest(
        lambda: kmeans(X, 200, Start=start, MaxIter=_ITERATIONS, nargout=2)[1],
        {name: partial(_fit, peer, X) for name, peer in peers.items()},
        partial(_as_good, X, 0.05, "squaredeuclidean"),
    )


def _seeding(p: int, k: int, kind: str, n: int) -> Contest:
    """Seeding has no public function of its own, so this times the one inside kmeans."""
    from sklearn.cluster import kmeans_plusplus

    X = rows(kind, n, p, k)
    peers = {"scikit-learn": lambda: kmeans_plusplus(X, k, n_local_trials=1, random_state=0)[0]}
    if "scikit-learn-intelex" in _estimators():
        from daal4py import kmeans_init

        seeder = partial(kmeans_init, k, method="plusPlusDense", nTrials=1)
        peers["scikit-learn-intelex"] = lambda: seeder().compute(X).centroids
    rng(1)
    agree = partial(_as_good, X, 2, "squaredeuclidean")
    return Contest(lambda: starts.plus(Rows(KMEANS_METRICS["sqeuclidean"], X), k), peers, agree)


def _replicates(calls: int, p: int, k: int, replicates: int, kind: str, n: int) -> Contest:
    X = rows(kind, n, p, k)
    peers = _estimators(n_clusters=k, n_init=replicates, tol=0, max_iter=100, random_state=0)

    def ours() -> np.ndarray:
        rng(1)
        return kmeans(X, k, Replicates=replicates, nargout=2)[1]

    agree = partial(_as_good, X, 1, "squaredeuclidean")
    return Contest(ours, {name: partial(_fit, e, X) for name, e in peers.items()}, agree, calls)


def _plain_loop(X: np.ndarray, C: np.ndarray, distance: str) -> np.ndarray:
    """No library has these distances with their own centres, so the peer is SciPy and NumPy."""
    from scipy.spatial.distance import cdist

    by_angle, before = distance in ("cosine", "correlation"), None
    if by_angle:
        X, C = (A - A.mean(axis=1, keepdims=True) * (distance != "cosine") for A in (X, C))
        X = X / np.linalg.norm(X, axis=1, keepdims=True)
    for _ in range(_ITERATIONS):
        if by_angle:
            labels = (X @ (C.T / np.linalg.norm(C, axis=1))).argmax(axis=1)
        else:
            labels = cdist(X, C, "cityblock").argmin(axis=1)
        if np.array_equal(labels, before):  # type: ignore[arg-type]
            break
        centre: Any = np.mean if by_angle else np.median
        C, before = np.array([centre(X[labels == j], axis=0) for j in range(len(C))]), labels
    return C


def _other_distance(distance: str, kind: str, n: int) -> Contest:
    X = rows(kind, n, 16, 16)
    start = np.random.default_rng(0).permutation(np.unique(X[:1000], axis=0))[:16]
    return Contest(
        lambda: kmeans(X, 16, Start=start, Distance=distance, MaxIter=_ITERATIONS, nargout=2)[1],
        {"NumPy": lambda: _plain_loop(X, start, distance)},
        partial(_as_good, X, 0.03, "cityblock" if distance == "hamming" else distance),
    )


def _online(kind: str, n: int) -> Contest:
    """No peer has an online phase: this is both of ours against their batch phase alone."""
    X = rows(kind, n, 8, 10)
    peers = _estimators(n_clusters=10, init=X[:10], n_init=1, tol=0, max_iter=999)
    return Contest(
        lambda: kmeans(X, 10, Start=X[:10], OnlinePhase="on", MaxIter=999, nargout=2)[1],
        {name: partial(_fit, peer, X) for name, peer in peers.items()},
        partial(_as_good, X, 1e-6, "squaredeuclidean"),
    )


_SIZES = ((200_000, 16, 32), (1_000_000, 4, 8), (50_000, 128, 100))
JOBS = [
    *(
        Job(
            f"kmeans, {n:,}x{p}, k={k}",
            n,
            3 if p < 128 else 2,
            partial(_from_start, p, k, "f8"),
            headline=p == 16,
        )
        for n, p, k in _SIZES
    ),
    Job("kmeans float32, 200,000x16, k=32", 200_000, 2, partial(_from_start, 16, 32, "f4")),
    *(
        Job(f"kmeans seeding, {n:,}x{p}, k={k}", n, 2, partial(_seeding, p, k))
        for n, p, k in _SIZES
    ),
    Job("kmeans 5 replicates, 50,000x8, k=10", 50_000, 2, partial(_replicates, 1, 8, 10, 5)),
    Job("kmeans with empty clusters, 100,000x16, k=200", 100_000, 2, _with_empties, ("mixture",)),
    Job("kmeans in a loop, 150x4, k=3", 150, 2, partial(_replicates, 50, 4, 3, 1), scales=False),
    Job("kmeans with online phase, 50,000x8, k=10", 50_000, 2, _online),
    *(
        Job(
            f"kmeans {distance}, 100,000x16, k=16",
            100_000,
            2,
            partial(_other_distance, distance),
            ("binary",) if distance == "hamming" else SMOOTH,
        )
        for distance in ("cityblock", "cosine", "correlation", "hamming")
    ),
]
