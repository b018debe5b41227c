"""silhouette, evalclusters and the other companions, and SPSS's two procedures."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.data import rows
from benchmarks.job import Contest, Job
from matclust import (
    crosstab,
    evalclusters,
    gscatter,
    kmeans,
    mahal,
    normalize,
    pdist,
    rng,
    silhouette,
    spss,
    squareform,
    tabulate,
)


def _labelled(kind: str, n: int, p: int, k: int = 10) -> tuple[np.ndarray, np.ndarray]:
    rng(1)
    return (X := rows(kind, n, p)), kmeans(X, k, "MaxIter", 5)


def _silhouette(metric: str, p: int, kind: str, n: int) -> Contest:
    from sklearn.metrics import silhouette_samples

    X, T = _labelled(kind, n, p, min(10, n // 50))
    if metric == "precomputed":
        D = squareform(y := pdist(X))
        peer = partial(silhouette_samples, D, T, metric=metric)
        return Contest(lambda: silhouette([], T, y), {"scikit-learn": peer})
    peer = partial(silhouette_samples, X, T, metric=metric)
    return Contest(lambda: silhouette(X, T, metric), {"scikit-learn": peer}, calls=1 + 9000 // n)


def _normalize(method: str, gaps: bool, kind: str, n: int) -> Contest:
    from sklearn import preprocessing

    X = rows(kind, n, 20)
    if gaps:
        X[::97, ::3] = np.nan

    def by_range() -> np.ndarray:
        return (X - (low := X.min(axis=0))) / (X.max(axis=0) - low)

    def by_quartiles() -> np.ndarray:
        low, middle, high = np.quantile(X, [0.25, 0.5, 0.75], axis=0, method="hazen")
        return (X - middle) / (high - low)

    mean, std = (np.nanmean, np.nanstd) if gaps else (np.mean, np.std)
    plain, theirs = {
        "zscore": (lambda: (X - mean(X, axis=0)) / std(X, axis=0, ddof=1), preprocessing.scale),
        "range": (by_range, preprocessing.minmax_scale),
        "medianiqr": (by_quartiles, preprocessing.robust_scale),
    }[method]

    def agree(a: np.ndarray, b: np.ndarray) -> bool:
        """scikit-learn divides by n, and places quartiles a little differently."""
        return np.allclose(a[::101], b[::101], 1e-3, 1e-3, equal_nan=True)

    peers: dict[str, Any] = {"NumPy": plain, "scikit-learn": partial(theirs, X)}
    return Contest(lambda: normalize(X, method), peers, agree)


def _mahal(p: int, kind: str, n: int) -> Contest:
    X = rows(kind, n, p)

    def plain() -> np.ndarray:
        gaps = X - X.mean(axis=0)
        return np.einsum("ij,ij->i", gaps @ np.linalg.inv(gaps.T @ gaps / (n - 1)), gaps)

    return Contest(lambda: mahal(X, X), {"NumPy": plain})


def _given_solutions(criterion: str, kind: str, n: int) -> Contest:
    from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

    X = rows(kind, n, 10)
    solutions = np.column_stack([_labelled(kind, n, 10, k)[1] for k in range(2, 10)])
    score = davies_bouldin_score if criterion == "DaviesBouldin" else calinski_harabasz_score
    return Contest(
        lambda: evalclusters(X, solutions, criterion).CriterionValues,
        {"scikit-learn": lambda: [score(X, T) for T in solutions.T]},
    )


def _with_kmeans(criterion: str, p: int, kind: str, n: int) -> Contest:
    from sklearn.cluster import KMeans
    from sklearn.metrics import calinski_harabasz_score

    X, ks, sets = rows(kind, n, p, groups=4), range(2, 7), 20

    def fit(table: np.ndarray, k: int) -> Any:
        return KMeans(k, n_init=5, max_iter=100, tol=0, random_state=0).fit(table)

    def theirs() -> Any:
        if criterion != "gap":
            return [calinski_harabasz_score(X, fit(X, k).labels_) for k in ks]
        boxes = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (sets, n, p))
        logs = np.log([[fit(table, k).inertia_ for k in ks] for table in (X, *boxes)])
        return logs[1:].mean(axis=0) - logs[0]

    def ours() -> np.ndarray:
        rng(1)
        more: dict[str, Any] = (
            {"B": sets, "ReferenceDistribution": "uniform"} if criterion == "gap" else {}
        )
        return evalclusters(X, "kmeans", criterion, KList=ks, **more).CriterionValues

    # The two draw differently, so they find different local optima.
    return Contest(ours, {"scikit-learn": theirs}, partial(np.allclose, rtol=0.15, atol=0.1))


def _counts(two: bool, kind: str, n: int) -> Contest:
    import pandas as pd
    from scipy.stats import contingency

    a, b = np.ascontiguousarray(rows(kind, n, 2).T, np.int64)
    peers: dict[str, Callable[[], Any]]
    if two:
        peers = {
            "SciPy": lambda: contingency.crosstab(a, b).count,
            "pandas": lambda: pd.crosstab(a, b),
        }
        return Contest(lambda: crosstab(a, b), peers)
    peers = {
        "NumPy": lambda: np.bincount(a)[1:],
        "pandas": lambda: pd.Series(a).value_counts().sort_index(),
    }
    return Contest(lambda: tabulate(a)[:, 1], peers)


def _gscatter(kind: str, n: int) -> Contest:
    from matplotlib.figure import Figure

    X, T = _labelled(kind, n, 2, 5)

    def picture(draw: Callable[[Any], int]) -> int:
        points = draw((figure := Figure()).add_subplot())
        figure.savefig(io.BytesIO(), format="png")
        return points

    def ours(axes: Any) -> int:
        return sum(len(line.get_xydata()) for line in gscatter(axes, X[:, 0], X[:, 1], T))

    def theirs(axes: Any) -> int:
        points = axes.scatter(X[:, 0], X[:, 1], s=25, c=T, linewidths=0)
        axes.legend(*points.legend_elements(), loc="upper right")
        return len(points.get_offsets())

    return Contest(partial(picture, ours), {"matplotlib": partial(picture, theirs)})


def _spss_cluster(kind: str, n: int) -> Contest:
    import fastcluster

    X = rows(kind, n, 10)
    return Contest(
        lambda: spss.cluster(X).schedule[:, 3],
        {"fastcluster": lambda: fastcluster.linkage(X, "average", "sqeuclidean")[:, 2]},
    )


def _quick_cluster(kind: str, n: int) -> Contest:
    from sklearn.cluster import KMeans

    X = rows(kind, n, 16)
    start = spss.quick_cluster(X, 8, Method="classify").initial_centers

    def theirs() -> np.ndarray:
        """It makes no analysis of variance."""
        model = KMeans(8, init=start, max_iter=10, tol=0).fit(X)
        return model.labels_ + 1

    return Contest(
        lambda: spss.quick_cluster(X, Initial=start).membership, {"scikit-learn": theirs}
    )


JOBS = [
    Job(
        "silhouette Euclidean, 20,000x10",
        20_000,
        20,
        partial(_silhouette, "euclidean", 10),
        headline=True,
    ),
    *(
        Job(
            f"silhouette {name}, {n:,}x{p}",
            n,
            target,
            partial(_silhouette, metric, p),
            scales=n > 999,
        )
        for name, metric, n, p, target in (
            ("sqEuclidean", "sqeuclidean", 20_000, 10, 20),
            ("cosine", "cosine", 20_000, 10, 20),
            ("cityblock", "cityblock", 20_000, 10, 20),
            ("Euclidean", "euclidean", 5000, 100, 2),
            ("Euclidean", "euclidean", 150, 4, 2),
            ("from distances", "precomputed", 5000, 10, 2),
        )
    ),
    *(
        Job(
            f"normalize {method}{' with NaN' * gaps}, {n:,}x20",
            n,
            2,
            partial(_normalize, method, gaps),
        )
        for method, gaps, n in (
            ("zscore", False, 1_000_000),
            ("zscore", True, 1_000_000),
            ("range", False, 1_000_000),
            ("medianiqr", False, 200_000),
        )
    ),
    *(Job(f"mahal, {n:,}x{p}", n, 2, partial(_mahal, p)) for n, p in ((10**6, 10), (100_000, 50))),
    *(
        Job(
            f"evalclusters {name}, 8 solutions, 200,000x10",
            200_000,
            2,
            partial(_given_solutions, name),
        )
        for name in ("CalinskiHarabasz", "DaviesBouldin")
    ),
    Job("evalclusters kmeans, 20,000x10", 20_000, 2, partial(_with_kmeans, "CalinskiHarabasz", 10)),
    Job("evalclusters gap, 150x4", 150, 2, partial(_with_kmeans, "gap", 4), scales=False),
    Job("crosstab, 1,000,000", 1_000_000, 2, partial(_counts, True), ("ratings",)),
    Job("tabulate, 1,000,000", 1_000_000, 2, partial(_counts, False), ("ratings",)),
    Job("gscatter to PNG, 100,000", 100_000, 2, _gscatter),
    Job("spss.cluster, 5,000x10", 5000, 2, _spss_cluster),
    Job("spss.quick_cluster from one start, 200,000x16, k=8", 200_000, 2, _quick_cluster),
]
