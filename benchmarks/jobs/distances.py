"""pdist and pdist2."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.data import SMOOTH, rows
from benchmarks.job import Contest, Job
from matclust import pdist, pdist2

_SCIPY_NAMES = {"squaredeuclidean": "sqeuclidean", "chebychev": "chebyshev"}


def _agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Compare the first row and a spread of the rest. A peer may give the whole square."""
    if ours.shape != theirs.shape:
        ours, theirs = ours[: len(theirs) - 1], theirs[0, 1:]
    slack = 1e-6 if ours.itemsize == 8 else 1e-3
    return np.allclose(ours.flat[::101], theirs.flat[::101], slack, slack, equal_nan=True)


def _by_product(X: np.ndarray, Y: np.ndarray, centre: bool) -> np.ndarray:
    """Cosine or correlation distance, in plain NumPy."""
    X, Y = (A - A.mean(axis=1, keepdims=True) if centre else A for A in (X, Y))
    X, Y = (A / np.linalg.norm(A, axis=1, keepdims=True) for A in (X, Y))
    D = X @ Y.T
    return np.subtract(1, D, out=D)


def _named(metric: str, p: int, two: bool, dtype: Any, kind: str, n: int) -> Contest:
    from scipy.spatial import distance
    from sklearn.metrics import pairwise_distances

    X = rows(kind, n, p).astype(dtype)
    Y = rows(kind, n // 2, p, seed=1).astype(dtype) if two else X
    tables = (X, Y) if two else (X,)
    theirs = distance.cdist if two else distance.pdist
    peers: dict[str, Callable[[], Any]] = {}
    if p < 200:
        peers["SciPy"] = lambda: theirs(*tables, _SCIPY_NAMES.get(metric, metric))
    if metric in ("euclidean", "fasteuclidean"):
        peers["scikit-learn"] = lambda: pairwise_distances(*tables)
    elif metric in ("cosine", "correlation"):
        peers["NumPy"] = lambda: _by_product(X, Y, metric == "correlation")
    return Contest(lambda: (pdist2 if two else pdist)(*tables, metric), peers, _agree)


def _lopsided(metric: str, few: int, kind: str, n: int) -> Contest:
    from scipy.spatial.distance import cdist

    X, Y = rows(kind, n, 16), rows(kind, few, 16, seed=1)
    peers = {"SciPy": lambda: cdist(X, Y, metric), "SciPy, turned": lambda: cdist(Y, X, metric).T}
    return Contest(lambda: pdist2(X, Y, metric), peers, _agree)


def _special(metric: str, kind: str, n: int) -> Contest:
    """Metrics with a parameter, or with only a near equivalent in SciPy."""
    from scipy.spatial.distance import pdist as theirs
    from scipy.stats import rankdata

    X = np.abs(rows(kind, n, 16))
    weights, B = np.linspace(0.5, 2, 16), np.eye(16) + 0.1
    classes, last = np.arange(n) % 3, np.arange(n) % 7
    shares = np.array([np.bincount(classes[last == v]) / np.sum(last == v) for v in range(7)])
    mixed = np.column_stack([X, last])
    ours, peer = {
        "minkowski 3": (lambda: pdist(X, "minkowski", 3), lambda: theirs(X, "minkowski", p=3)),
        "minkowski 1.5": (
            lambda: pdist(X, "minkowski", 1.5),
            lambda: theirs(X, "minkowski", p=1.5),
        ),
        "weighted minkowski": (
            lambda: pdist(X, "minkowski", 2, Weights=weights),
            lambda: theirs(X, "minkowski", p=2, w=weights),
        ),
        "spearman": (
            lambda: pdist(X, "spearman"),
            lambda: theirs(rankdata(X, axis=1), "correlation"),
        ),
        "bnorm": (lambda: pdist(X, "bnorm", B), lambda: theirs(X, "mahalanobis", VI=B)),
        "lance": (lambda: pdist(X, "lance"), lambda: theirs(X, "canberra") / 16),
        "abscorrelation": (
            lambda: pdist(X, "abscorrelation"),
            lambda: 1 - np.abs(1 - theirs(X, "correlation")),
        ),
        "minkovdm": (
            lambda: pdist(mixed, "minkovdm", Labels=classes, Categorical=17),
            lambda: theirs(np.hstack([X, shares[last]])),
        ),
    }[metric]
    return Contest(ours, {"SciPy": peer}, _agree)


def _job(metric: str, p: int, target: float, two: bool = False, single: bool = False) -> Job:
    name = f"pdist{'2' * two} {metric}, 10,000x{p}{' by 5,000' * two}{' float32' * single}"
    setup = partial(_named, metric, p, two, np.float32 if single else np.float64)
    kinds = ("binary",) if metric in ("hamming", "jaccard") else SMOOTH
    headline = metric in ("euclidean", "cosine") and p == 32 and not two and not single
    return Job(name, 10_000, target, setup, kinds, headline)


_OTHERS = "squaredeuclidean seuclidean mahalanobis cityblock chebychev hamming jaccard"
_SPECIAL = ("minkowski 3", "minkowski 1.5", "weighted minkowski", "spearman")
_COURSE = ("bnorm", "lance", "abscorrelation", "minkovdm")
JOBS = [
    *(
        _job(metric, p, 4 if metric == "euclidean" and p < 256 else 2, two)
        for two in (False, True)
        for metric in ("euclidean", "cosine", "correlation")[: 3 - two]
        for p in (4, 32, 256)
    ),
    *(
        Job(f"pdist2 {metric}, 500,000x16 by {few}", 500_000, 2, partial(_lopsided, metric, few))
        for metric in ("euclidean", "cosine")
        for few in (1, 8)
    ),
    *(_job("fasteuclidean", 256, 1, two) for two in (False, True)),
    _job("euclidean", 32, 4, single=True),
    *(_job(metric, 16, 5) for metric in _OTHERS.split()),
    *(Job(f"pdist {m}, 4,000x16", 4000, 5, partial(_special, m)) for m in _SPECIAL + _COURSE),
]
