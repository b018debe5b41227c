"""The scripts that a course sets: as whole processes, and in a hot loop."""

from __future__ import annotations

import os
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import process
from benchmarks.data import rows
from benchmarks.job import Contest, Job
from benchmarks.jobs.trees import same_clusters
from matclust import cluster, linkage, pdist, zscore

SIZES = 20, 200, 1_000, 3_000, 10_000, 100_000

_HIERARCHICAL = {
    "matclust": """from matclust import *
T = cluster(linkage(pdist(zscore(X)), 'average'), 'maxclust', 4)""",
    "SciPy": """from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
T = fcluster(linkage(pdist((X - X.mean(0)) / X.std(0, ddof=1)), 'average'), 4, 'maxclust')""",
    "fastcluster": """from fastcluster import linkage
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist
y = pdist((X - X.mean(0)) / X.std(0, ddof=1))
T = fcluster(linkage(y, 'average', preserve_input=False), 4, 'maxclust')""",
}
_WARD = {
    "matclust": """from matclust import *
T = cluster(linkage(X, 'ward'), 'maxclust', 4)""",
    "SciPy": """from scipy.cluster.hierarchy import fcluster, linkage
T = fcluster(linkage(X, 'ward'), 4, 'maxclust')""",
    "fastcluster": """from fastcluster import linkage_vector
from scipy.cluster.hierarchy import fcluster
T = fcluster(linkage_vector(X, 'ward'), 4, 'maxclust')""",
}
_KMEANS = {
    "matclust": """from matclust import *
T = kmeans(X, 4, 'Replicates', 5)""",
    "SciPy": """from scipy.cluster.vq import kmeans, vq
T = vq(X, kmeans(X, 4, iter=5, rng=0)[0])[0]""",
    "scikit-learn": """from sklearn.cluster import KMeans
T = KMeans(4, n_init=5, random_state=0).fit_predict(X)""",
}
_FRAME = """import sys, numpy
X = numpy.load(sys.argv[1])
{}
sys.stdout.buffer.write(T.astype('i8').tobytes())"""


def no_worse(X: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether our labels leave no more scatter than a peer's, from other seeds or ties."""

    def scatter(T: np.ndarray) -> float:
        return sum(X[label == T].var(axis=0).sum() * np.sum(label == T) for label in set(T))

    return scatter(ours) <= 1.01 * scatter(theirs)


def _process(scripts: dict[str, str], kind: str, n: int) -> Contest:
    X, folder = rows(kind, n, 6, groups=4), TemporaryDirectory()
    np.save(os.path.join(folder.name, "X.npy"), X)

    def labels(script: str) -> np.ndarray:
        printed = process.run(
            "-Wignore", "-c", _FRAME.format(script), os.path.join(folder.name, "X.npy")
        )
        return np.frombuffer(printed, np.int64)

    peers = {name: partial(labels, script) for name, script in scripts.items()}
    ours = peers.pop("matclust")
    if scripts is _WARD and n > 20_000:
        del peers["SciPy"]  # Its matrix would take 37 GiB.
    is_unique = scripts is not _KMEANS and kind != "rounded"
    return Contest(ours, dict(peers), same_clusters if is_unique else partial(no_worse, X))


def _loop(kind: str, n: int) -> Contest:
    import fastcluster
    from scipy.cluster.hierarchy import fcluster
    from scipy.spatial import distance

    X = rows(kind, n, 4)

    def theirs() -> np.ndarray:
        y = distance.pdist((X - X.mean(0)) / X.std(0, ddof=1))
        return fcluster(fastcluster.linkage(y, "average"), 3, "maxclust")

    def ours() -> np.ndarray:
        return cluster(linkage(pdist(zscore(X)), "average"), "maxclust", 3)

    return Contest(ours, {"fastcluster": theirs}, same_clusters, calls=10_000 // n)


JOBS = [
    *(
        Job(f"{name}, {n:,}x6", n, 2, partial(_process, scripts), (kind,), whole_process=True)
        for name, scripts, kind, sizes in (
            ("hierarchical script", _HIERARCHICAL, "mixture", SIZES[:-1]),
            ("ward script", _WARD, "mixture", SIZES),
            ("ward script on rounded data", _WARD, "rounded", SIZES),
            ("kmeans script", _KMEANS, "mixture", SIZES),
        )
        for n in sizes
    ),
    *(Job(f"script in a loop, {n}x4", n, 2, _loop, scales=False) for n in (20, 60, 150, 500)),
]
