"""The command line, as a whole process, beside the script that a Python user would write."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryDirectory

from benchmarks.data import rows
from benchmarks.job import Contest, Job
from matclust.stats._agreement import Overlap

_READ = """import json, sys, numpy, pandas
table = pandas.read_csv(sys.argv[1])
X = table.select_dtypes('number')
X = ((X - X.mean()) / X.std()).to_numpy()
"""
_PRINT = "\nprint(json.dumps({'names': table['name'].tolist(), 'labels': T.tolist()}))"
_SCIPY = """from scipy.cluster.hierarchy import fcluster, linkage
Z = linkage(X, 'average')
T = fcluster(Z, 2 + numpy.diff(Z[-10:, 2])[::-1].argmax(), 'maxclust')"""
_SKLEARN = """from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
fit = lambda X, k: KMeans(k, n_init=10, random_state=0).fit_predict(X)
some = X[numpy.random.default_rng(0).permutation(len(X))[:5000]]
scores = {k: silhouette_score(some, fit(some, k), metric='sqeuclidean') for k in range(2, 11)}
T = fit(X, max(scores, key=scores.get)) + 1"""


def _command(name: str, peer: str, lines: str) -> Callable[[str, int], Contest]:
    def setup(kind: str, n: int) -> Contest:
        import pandas as pd

        folder = TemporaryDirectory()
        table = pd.DataFrame(rows(kind, n, 5, groups=4).round(4), columns=list("vwxyz"))
        table.insert(0, "name", [f"case {row}" for row in range(n)])
        table.to_csv(os.path.join(folder.name, "table.csv"), index=False)

        def labels(*arguments: str) -> pd.Series:
            command = [sys.executable, *arguments, os.path.join(folder.name, "table.csv")]
            return pd.Series(json.loads(subprocess.check_output(command))["labels"])

        return Contest(
            lambda: labels("-m", "matclust", name, "--json"),
            {peer: lambda: labels("-c", _READ + lines + _PRINT)},
            lambda ours, theirs: (
                Overlap.of(ours.to_numpy(), theirs.to_numpy()).adjusted_rand() > 0.99
            ),
        )

    return setup


_HIER = _command("hier", "pandas + SciPy", _SCIPY)
_KMEANS = _command("kmeans", "pandas + scikit-learn", _SKLEARN)

JOBS = [
    Job(f"matclust {name}, {n:,}x5 CSV", n, 2, setup, ("mixture",), scales=n > 100)
    for name, setup, sizes in (("hier", _HIER, (30, 15_000)), ("kmeans", _KMEANS, (30, 100_000)))
    for n in sizes
]
