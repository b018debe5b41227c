"""The command line, as a whole process, beside the script that a Python user would write."""

from __future__ import annotations

import json
import os
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import process
from benchmarks.data import rows
from benchmarks.job import Contest, Job
from benchmarks.jobs.scripts import SIZES, no_worse
from matclust import zscore

_FRAME = """import json, sys, numpy, pandas
table = pandas.read_csv(sys.argv[1])
X = table.select_dtypes('number')
X = ((X - X.mean()) / X.std()).to_numpy()
{}
print(json.dumps(dict(names=table['name'].tolist(), labels=T.tolist())))"""
_HIER = {
    "pandas + fastcluster": """from fastcluster import linkage_vector
from scipy.cluster.hierarchy import fcluster
T = fcluster(linkage_vector(X, 'ward'), 4, 'maxclust')""",
}
_KMEANS = {
    "pandas + scikit-learn": """from sklearn.cluster import KMeans
T = KMeans(4, n_init=10, random_state=0).fit_predict(X) + 1""",
    "pandas + SciPy": """from scipy.cluster.vq import kmeans, vq
T = vq(X, kmeans(X, 4, iter=10, rng=0)[0])[0] + 1""",
}
_CHOOSING = {
    "pandas + scikit-learn": """from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
fit = lambda X, k: KMeans(k, n_init=10, random_state=0).fit_predict(X)
some = X[numpy.random.default_rng(0).permutation(len(X))[:5000]]
scores = {k: silhouette_score(some, fit(some, k), metric='sqeuclidean') for k in range(2, 11)}
T = fit(X, max(scores, key=scores.get)) + 1""",
}


def _command(words: str, scripts: dict[str, str], kind: str, n: int) -> Contest:
    import pandas as pd

    folder = TemporaryDirectory()
    table = pd.DataFrame(rows(kind, n, 6, groups=4).round(4), columns=list("uvwxyz"))
    table.insert(0, "name", [f"case {row}" for row in range(n)])
    table.to_csv(os.path.join(folder.name, "table.csv"), index=False)

    def labels(*arguments: str) -> np.ndarray:
        printed = process.run(*arguments, os.path.join(folder.name, "table.csv"))
        return np.array(json.loads(printed)["labels"])

    return Contest(
        partial(labels, "-m", "matclust", *words.split(), "--json"),
        {name: partial(labels, "-c", _FRAME.format(script)) for name, script in scripts.items()},
        partial(no_worse, zscore(table.iloc[:, 1:].to_numpy())),
    )


JOBS = [
    Job(f"matclust {name}, {n:,}x6 CSV", n, 2, setup, ("mixture",), whole_process=True)
    for name, setup, sizes in (
        ("hier", partial(_command, "hier -k 4", _HIER), SIZES),
        ("kmeans", partial(_command, "kmeans -k 4", _KMEANS), SIZES),
        ("kmeans choosing k", partial(_command, "kmeans", _CHOOSING), (200, 100_000)),
    )
    for n in sizes
]
