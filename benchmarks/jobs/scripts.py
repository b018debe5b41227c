"""A course's four lines: as a whole process, and in a hot loop."""

from __future__ import annotations

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.data import rows
from benchmarks.job import Contest, Job
from benchmarks.jobs.trees import same_clusters
from matclust import cluster, linkage, pdist, zscore

_OURS = """from matclust import *
T = cluster(linkage(pdist(zscore(X)), 'average'), 'maxclust', 3)"""
_SCIPY = """from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
T = fcluster(linkage(pdist((X - X.mean(0)) / X.std(0, ddof=1)), 'average'), 3, 'maxclust')"""


def _process(kind: str, n: int) -> Contest:
    start = f"import numpy\nX = numpy.array({rows(kind, n, 4).round(9).tolist()})"

    def run(lines: str) -> list[str]:
        # An empty cache makes each run the first after installing.
        with TemporaryDirectory() as cache:
            command = [sys.executable, "-c", f"{start}\n{lines}\nprint(*T)"]
            settings = os.environ | {"NUMBA_CACHE_DIR": cache}
            return subprocess.check_output(command, env=settings, text=True).split()

    return Contest(lambda: run(_OURS), {"SciPy": lambda: run(_SCIPY)}, same_clusters)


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

    return Contest(ours, {"fastcluster": theirs}, same_clusters, calls=200)


JOBS = [
    Job("whole script, first run, 20x4", 20, 3, _process, headline=True, scales=False),
    Job("whole script, first run, 200x4", 200, 2, _process, scales=False),
    Job("whole script, first run, 1,000x4", 1000, 2, _process, scales=False),
    Job("script in a loop, 20x4", 20, 2, _loop, scales=False),
    Job("script in a loop, 150x4", 150, 2, _loop, scales=False),
]
