"""linkage by way of a distance matrix."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.data import FOR_LINKAGE, SMOOTH, rows
from benchmarks.job import Contest, Job, close
from matclust import linkage, pdist


def same_heights(kind: str, method: str, ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Peers break ties otherwise, so on whole numbers only the merges of equal rows must agree."""
    if kind in ("ratings", "scores", "even line") and method != "single":
        return np.sum(ours[:, 2] == 0) == np.sum(theirs[:, 2] == 0)
    return close(np.sort(ours[:, 2]), np.sort(theirs[:, 2]))


def _contest(method: str, from_rows: bool, kind: str, n: int, p: int = 10) -> Contest:
    import fastcluster
    from scipy.cluster import hierarchy

    X = rows("uniform" if kind == "all equal" else kind, n, p)
    given = X if from_rows else np.ones(n * (n - 1) // 2) if kind == "all equal" else pdist(X)
    peers = {
        "fastcluster": lambda: fastcluster.linkage(given, method),
        "SciPy": lambda: hierarchy.linkage(given, method),
    }
    return Contest(lambda: linkage(given, method), peers, partial(same_heights, kind, method))


_TARGETS = {"single": 4, "complete": 4, "average": 4, "weighted": 4, "ward": 4}
_TIED = tuple(kind for kind in FOR_LINKAGE if kind not in SMOOTH)
JOBS = [
    *(
        Job(
            f"linkage {method}, distances of 10,000{', awkward' * (kinds is _TIED)}",
            10_000,
            2 if kinds is _TIED else _TARGETS.get(method, 2),
            partial(_contest, method, False),
            kinds,
            headline=kinds is SMOOTH and method in ("single", "average"),
        )
        for method in (*_TARGETS, "centroid", "median")
        for kinds in (SMOOTH, _TIED)
    ),
    *(
        Job(
            f"linkage {method}, distances of 8,000, few values",
            8_000,
            2,
            partial(_contest, method, False, p=3),
            ("ratings", "scores", "even line", "all equal"),
        )
        for method in ("single", "average")
    ),
    *(
        Job(f"linkage {method}, distances of 1,000", 1_000, 2, partial(_contest, method, False))
        for method in ("single", "average")
    ),
    *(
        Job(f"linkage {method}, 15,000x10", 15_000, 3, partial(_contest, method, True), FOR_LINKAGE)
        for method in ("average", "complete")
    ),
]
