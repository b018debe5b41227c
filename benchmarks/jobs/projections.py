"""Projections, correlations, group statistics and the pictures that go with them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import matclust as m
from benchmarks.data import rows
from benchmarks.job import Contest, Job, close

ONE = ("mixture",)


def _up_to_sign(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return close(np.abs(ours), np.abs(theirs))


def _pca(p: int, kind: str, n: int) -> Contest:
    from sklearn.decomposition import PCA

    X = rows(kind, n, p)
    peers = {"scikit-learn": lambda: PCA().fit_transform(X)}
    return Contest(lambda: m.pca(X, nargout=2)[1], peers, _up_to_sign, calls=max(20_000 // n, 1))


def _cmdscale(kind: str, n: int) -> Contest:
    from sklearn.manifold import ClassicalMDS

    D = m.squareform(m.pdist(rows(kind, n, 10), "cityblock"))
    peers = {"scikit-learn": lambda: ClassicalMDS(2, metric="precomputed").fit_transform(D)}
    return Contest(lambda: m.cmdscale(D, 2, nargout=1), peers, _up_to_sign)


def _mdscale(kind: str, n: int) -> Contest:
    from scipy.optimize import isotonic_regression
    from sklearn.manifold import MDS

    given = m.pdist(rows(kind, n, 10))
    D, order = m.squareform(given), given.argsort()
    peer = MDS(2, metric_mds=False, metric="precomputed", init="classical_mds", n_init=1)

    def stress(Y: np.ndarray) -> float:
        distances = m.pdist(Y)[order]
        misfit = distances - isotonic_regression(distances).x
        return float(np.linalg.norm(misfit) / np.linalg.norm(distances))

    return Contest(
        lambda: m.mdscale(D, 2, nargout=1),
        {"scikit-learn": lambda: peer.fit_transform(D)},
        lambda ours, theirs: stress(ours) <= 1.01 * stress(theirs),
    )


def _tsne(kind: str, n: int) -> Contest:
    from sklearn.manifold import TSNE, trustworthiness

    X = rows(kind, n, 20)
    return Contest(
        lambda: m.tsne(X, nargout=1),
        {"scikit-learn": lambda: TSNE(random_state=0).fit_transform(X)},
        lambda ours, theirs: trustworthiness(X, ours) > trustworthiness(X, theirs) - 0.01,
    )


def _corr(method: str, p: int, kind: str, n: int) -> Contest:
    import pandas as pd
    from scipy.stats import spearmanr

    X = rows(kind, n, p)
    peers: dict[str, dict[str, Callable[[], Any]]] = {
        "Pearson": {"NumPy": lambda: np.corrcoef(X, rowvar=False)},
        "Spearman": {"SciPy": lambda: spearmanr(X).statistic},
        "Kendall": {"pandas": lambda: pd.DataFrame(X).corr("kendall")},
    }
    calls = max(200_000 // X.size, 1) if method == "Pearson" else 1
    return Contest(lambda: m.corr(X, Type=method, nargout=1), peers[method], calls=calls)


def _grpstats(kind: str, n: int) -> Contest:
    import pandas as pd

    X, group = rows(kind, n, 10), np.random.default_rng(0).integers(8, size=n)
    peers = {"pandas": lambda: pd.DataFrame(X).groupby(group).mean()}
    return Contest(lambda: m.grpstats(X, group, nargout=1), peers)


def _confusionmat(kind: str, n: int) -> Contest:
    from sklearn.metrics import confusion_matrix

    known, predicted = np.random.default_rng(0).integers(8, size=(2, n))
    peers = {"scikit-learn": lambda: confusion_matrix(known, predicted)}
    return Contest(lambda: m.confusionmat(known, predicted, nargout=1), peers)


def _mapminmax(kind: str, n: int) -> Contest:
    from sklearn.preprocessing import minmax_scale

    X = rows(kind, n, 10).T.copy()
    peers = {"scikit-learn": lambda: minmax_scale(X, (-1, 1), axis=1)}
    return Contest(lambda: m.mapminmax(X, nargout=1), peers)


def _clustergram(kind: str, n: int) -> Contest:
    import seaborn
    from matplotlib import pyplot
    from scipy.cluster.hierarchy import linkage

    pyplot.switch_backend("Agg")
    X = rows(kind, n, 30)

    def drawn(tree: np.ndarray) -> np.ndarray:
        pyplot.gcf().canvas.draw()
        pyplot.close()
        return tree[:, 2]

    def peer() -> np.ndarray:
        by_row, by_column = (linkage(A, "average", optimal_ordering=True) for A in (X, X.T))
        seaborn.clustermap(X, row_linkage=by_row, col_linkage=by_column, figsize=(7, 6))
        return drawn(by_row)

    return Contest(lambda: drawn(m.clustergram(X).RowTree), {"seaborn": peer})


JOBS = [
    Job("pca, 100 columns", 200_000, 1, partial(_pca, 100), ONE),
    Job("pca, small", 150, 1, partial(_pca, 4), ONE, scales=False),
    Job("cmdscale(D, 2)", 2000, 10, _cmdscale, ONE),
    Job("mdscale", 300, 2, _mdscale, ONE),
    Job("mdscale, small", 30, 2, _mdscale, ONE, scales=False),
    Job("tsne, 20 columns", 2000, 2, _tsne, ONE),
    Job("corr, 200 columns", 20_000, 1, partial(_corr, "Pearson", 200), ONE),
    Job("corr, small", 30, 1, partial(_corr, "Pearson", 8), ONE, scales=False),
    Job("corr, Spearman, 200 columns", 20_000, 1, partial(_corr, "Spearman", 200), ONE),
    Job("corr, Kendall, 30 columns", 500, 1, partial(_corr, "Kendall", 30), ONE),
    Job("grpstats", 500_000, 1, _grpstats, ONE),
    Job("confusionmat", 1_000_000, 1, _confusionmat, ONE),
    Job("mapminmax", 500_000, 1, _mapminmax, ONE),
    Job("clustergram, 30 columns", 1000, 2, _clustergram, ONE),
    Job("clustergram, small", 40, 2, _clustergram, ONE, scales=False),
]
