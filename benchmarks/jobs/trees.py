"""zscore, squareform, and the functions that take a tree."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import matclust as m
from benchmarks.data import rows
from benchmarks.job import Contest, Job


def _zscore(kind: str, n: int) -> Contest:
    X = rows(kind, n, 20)
    return Contest(lambda: m.zscore(X), {"NumPy": lambda: (X - X.mean(0)) / X.std(0, ddof=1)})


def _squareform(back: bool, kind: str, n: int) -> Contest:
    from scipy.spatial.distance import squareform

    y = m.pdist(rows(kind, n, 4))
    given = m.squareform(y) if back else y
    peers = {"SciPy": lambda: squareform(given)}  # Both sides check for symmetry.
    return Contest(lambda: m.squareform(given), peers, np.array_equal)


def same_clusters(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether two labellings differ only in their numbering."""
    return len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


def _of_tree(name: str, kind: str, n: int) -> Contest:
    from scipy.cluster import hierarchy

    X = rows(kind, n, 3)
    Z = m.linkage(X, "ward")
    S = m.to_scipy(Z)
    if name == "inconsistent":
        return Contest(lambda: m.inconsistent(Z), {"SciPy": lambda: hierarchy.inconsistent(S)})
    if name == "maxclust":
        peers = {"SciPy": lambda: hierarchy.fcluster(S, 10, "maxclust")}
        return Contest(lambda: m.cluster(Z, "maxclust", 10), peers, same_clusters)
    if name == "cutoff":
        peers = {"SciPy": lambda: hierarchy.fcluster(S, 1.1)}
        return Contest(lambda: m.cluster(Z, "cutoff", 1.1), peers, same_clusters)
    y = m.pdist(X)
    if name == "cophenet":
        return Contest(lambda: m.cophenet(Z, y), {"SciPy": lambda: hierarchy.cophenet(S, y)[0]})

    def length(order: np.ndarray) -> float:
        return np.linalg.norm(np.diff(X[order], axis=0), axis=1).sum()

    return Contest(
        lambda: m.optimalleaforder(Z, y),
        {"SciPy": lambda: hierarchy.leaves_list(hierarchy.optimal_leaf_ordering(S, y))},
        lambda ours, theirs: length(ours - 1) <= length(theirs) * (1 + 1e-12),
    )


def _dendrogram(leaves: int, kind: str, n: int) -> Contest:
    from matplotlib.figure import Figure
    from scipy.cluster import hierarchy

    Z = m.linkage(rows(kind, n, 3), "ward")
    S, fold = m.to_scipy(Z), "lastp" if leaves else None

    def to_png(draw: Callable[[Any], Any]) -> int:
        figure = Figure()
        order = draw(figure.add_subplot())
        figure.savefig(io.BytesIO(), format="png")
        return len(order)

    return Contest(
        lambda: to_png(lambda axes: m.dendrogram(axes, Z, leaves, nargout=3)[2]),
        {"SciPy": lambda: to_png(lambda ax: hierarchy.dendrogram(S, leaves, fold, ax=ax)["ivl"])},
    )


_ONE = ("mixture",)
JOBS = [
    Job("zscore, 1,000,000x20", 1_000_000, 5, _zscore, headline=True),
    Job("squareform to a matrix, 5,000", 5000, 2, partial(_squareform, False), _ONE),
    Job("squareform to a vector, 5,000", 5000, 2, partial(_squareform, True), _ONE),
    Job("inconsistent, 100,000", 100_000, 2, partial(_of_tree, "inconsistent")),
    Job("cluster by MaxClust, 100,000", 100_000, 2, partial(_of_tree, "maxclust")),
    Job("cluster by Cutoff, 100,000", 100_000, 2, partial(_of_tree, "cutoff")),
    Job("cophenet, 10,000", 10_000, 5, partial(_of_tree, "cophenet")),
    Job("optimalleaforder, 1,000", 1000, 15, partial(_of_tree, "order"), headline=True),
    Job("dendrogram to PNG, 30 leaves of 10,000", 10_000, 2, partial(_dendrogram, 30), _ONE),
    Job("dendrogram to PNG, all 1,000 leaves", 1000, 2, partial(_dendrogram, 0), _ONE),
]
