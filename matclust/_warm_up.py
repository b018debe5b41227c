"""Small calls that reach every kernel. The build hook runs them, and installs what they compile.

Add a call for each route of a new function, on doubles, at the least size that takes the route.
They may use NumPy, but not SciPy, pandas or matplotlib, which the build does not have. Jobs run
side by side in the order listed, so the slowest to compile come first.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

import numpy as np

import matclust as mc
from matclust.distance._metrics import METRICS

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
    X = table(4000, 3)
    for method in ("single", "ward"):
        mc.linkage(X[:20], method)
        mc.linkage(X, method)
        mc.linkage(mc.pdist(X), method)


@job
def kd_trees() -> None:
    for X in ratings(3000, 2), table(3000, 30):
        mc.pdist2(X, X, Smallest=2)


@job
def partitions() -> None:
    for distance in ("sqeuclidean", "cityblock", "cosine", "hamming"):
        X = table(20, 3).round() if distance == "hamming" else table(20, 3)
        mc.kmeans(X, 3, Distance=distance, OnlinePhase="on", nargout=4)
    mc.kmeans(table(30_000, 20), 16, MaxIter=20, nargout=1)  # Estimates, and running sums.
    mc.kmeans(table(20, 3), Start=[[0, 0, 0], [9, 9, 9]], nargout=1)  # An empty cluster.


@job
def distances() -> None:
    X = table(50, 40)
    for name, spec in METRICS.items():
        if spec.on_command_line or not spec.takes_parameter:
            mc.pdist2(X, X, name, Smallest=2, nargout=1)
            mc.pdist2(table(1000, 40), X[:1], name, nargout=1)
    mc.pdist(X, "minkowski", 3)
    mc.vdm([1, 2], [1, 2])
    mc.vdm([1, 2], [1, 2], 3)
    mc.pdist([0, np.nan])
    mc.pdist2(table(4000, 3), table(1000, 3), Smallest=2, nargout=1)
    mc.ismetric(mc.squareform(mc.squareform(mc.pdist(X))))
    mc.squareform(mc.squareform([1, 2, 3]))  # Whole numbers keep their type.


@job
def soft_clusters() -> None:
    X = table(40, 3)
    mc.fitgmdist(X, 1, nargout=1)
    mc.fcm(X, mc.fcmOptions(NumClusters=2, Verbose=False), nargout=2)
    mc.subclust(X, 0.5, nargout=1)
    mc.datasample(X, 2, Replace=False, Weights=X[:, 0], nargout=1)
    mc.randn()
    mc.rand("state", 0)
    mc.rand()
    mc.rng("default")


@job
def neighbours_and_graphs() -> None:
    from matclust.projection._tsne import Affinities, gradient  # tsne itself needs SciPy.

    X = table(400, 3)
    for algorithm in ("pam", "small"):
        mc.kmedoids(X[:40], 2, Algorithm=algorithm, nargout=1)
    mc.knnsearch(X, X, nargout=1)
    mc.knnsearch(X, X, Distance="cityblock", nargout=1)
    mc.rangesearch(X, X, 0.1, nargout=1)
    mc.spectralcluster(X, 2, nargout=1)
    gradient(Affinities(np.zeros(3, np.int64), np.zeros(0, np.int32), np.zeros(0)), table(2, 2))
    for distance in ("euclidean", "cityblock"):
        mc.dbscan(X, 0.15, 5, Distance=distance, nargout=1)


@job
def trees() -> None:
    from matclust.hierarchy._layout import lay_out
    from matclust.hierarchy._tree_arguments import read_tree

    y = mc.pdist(table(20, 3))
    Z = mc.linkage(y)
    mc.cluster(Z, MaxClust=3)
    mc.cluster(Z, Cutoff=1)
    mc.cophenet(Z, y, nargout=2)
    mc.optimalleaforder(Z, y)
    lay_out(read_tree(Z)[0], 30).positions()  # As dendrogram does, but without matplotlib.
    mc.ties([[0], [1], [2], [9]], "average", MaxClust=2)


@job
def evaluations() -> None:
    X, labels = table(600, 3), np.arange(600) % 3
    for distance in ("sqeuclidean", "euclidean", "cityblock", "hamming", "jaccard", mc.pdist(X)):
        mc.silhouette(X, labels, distance, nargout=1)
    mc.silhouette(X[:20], labels[:20], "cityblock", nargout=1)
    mc.spss.cluster(X[:20], nargout=1).schedule_table()
    mc.spss.quick_cluster(X, 3, Method="update", nargout=1)


@job
def statistics() -> None:
    X = table(20, 3)
    mc.zscore(X)
    mc.normalize(X.astype(np.float32))  # Small tables of singles need one kernel of their own.
    mc.normalize(X, "range")
    mc.mahal(X, table(2000, 3))
    mc.pca(table(20_000, 50), nargout=2)
    mc.normalize(X, "norm")
    mc.tabulate(np.ones(3), nargout=1)
    mc.tabulate(np.ones(3, np.int64), nargout=1)
    mc.normalize(X)
    mc.randperm(10, 3)
    for kind in ("Pearson", "Kendall"):
        mc.corr(X, Type=kind, nargout=1)


@job
def text_files() -> None:
    from matclust.io._regular_lines import read_fields

    read_fields(np.frombuffer(b"1\n", np.uint8), ",", ".", np.zeros(1, bool))


if __name__ == "__main__":
    from matclust._runtime import prebuild, store

    prebuild.prebuild(JOBS, sys.argv[1] if len(sys.argv) > 1 else store.prebuilt)
