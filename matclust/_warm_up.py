"""Small calls that reach every kernel. The build hook runs them, and installs what they compile.

Add a call for each route of a new function, on doubles, at the least size that takes the route.
They may use NumPy and SciPy, but not pandas or matplotlib, which the build does not have. Jobs run
side by side in the order listed, so the slowest to compile come first.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

import numpy as np

import matclust as mc

JOBS: list[Callable[[], None]] = []


def job(function: Callable[[], None]) -> Callable[[], None]:
    JOBS.append(function)
    return function


def table(rows: int, columns: int) -> np.ndarray:
    """Rows with no ties among their distances."""
    return np.random.default_rng(0).random((rows, columns))


def ratings(rows: int, columns: int) -> np.ndarray:
    """Rows of whole numbers from 1 to 5, with many ties."""
    return np.ceil(5 * table(rows, columns))


@job
def linkages() -> None:
    for method in ("single", "complete", "average", "weighted", "ward", "centroid", "median"):
        for X in table(20, 3), table(2000, 3), ratings(2000, 3):
            mc.linkage(X, method)
            mc.linkage(mc.pdist(X), method)


@job
def partitions() -> None:
    for distance in ("sqeuclidean", "cityblock", "cosine", "correlation", "hamming"):
        for X in table(20, 3), table(5000, 20):
            rows = X.round() if distance == "hamming" else X
            mc.kmeans(rows, 3, Distance=distance, OnlinePhase="on", MaxIter=5, nargout=4)


@job
def distances() -> None:
    X = table(40, 3)
    for metric in ("euclidean", "seuclidean", "cityblock", "chebychev", "cosine", "hamming"):
        mc.pdist(X, metric)
        mc.pdist2(X, X, metric, Smallest=2)
    mc.squareform(mc.squareform(mc.pdist(X)))


@job
def trees() -> None:
    y = mc.pdist(table(20, 3))
    Z = mc.linkage(y)
    mc.cluster(Z, MaxClust=3)
    mc.cluster(Z, Cutoff=1)
    mc.cophenet(Z, y, nargout=2)
    mc.optimalleaforder(Z, y)


@job
def evaluations() -> None:
    X, labels = table(20, 3), np.arange(20) % 3
    for distance in ("sqeuclidean", "euclidean", "cityblock", "cosine", mc.pdist(X)):
        mc.silhouette(X, labels, distance, nargout=1)


@job
def statistics() -> None:
    X = table(20, 3)
    mc.zscore(X)
    mc.normalize(X, "range")
    mc.mahal(X, X)
    mc.randsample(10, 3)


if __name__ == "__main__":
    from matclust._runtime import prebuild, store

    prebuild.prebuild(JOBS, sys.argv[1] if len(sys.argv) > 1 else store.prebuilt)
