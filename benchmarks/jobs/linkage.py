"""linkage by way of a distance matrix."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.data import SMOOTH, rows
from benchmarks.job import Contest, Job, close
from matclust import linkage, pdist


def same_heights(kind: str, method: str, ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Peers break ties otherwise, so on whole numbers only the merges of equal rows must agree."""
    if kind in ("ratings", "binary", "scores", "even line") and method != "single":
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


def _job(
    method: str, n: int, target: float, kinds: tuple[str, ...], note: str = "", p: int = 10
) -> Job:
    name = f"linkage {method}, distances of {n:,}{note}"
    headline = n == 10_000 and not note and method in ("single", "average")
    return Job(name, n, target, partial(_contest, method, False, p=p), kinds, headline=headline)


_MIXTURE = ("mixture",)
JOBS = [
    *(_job(method, 10_000, 4, _MIXTURE) for method in ("single", "average", "ward")),
    _job("centroid", 10_000, 2, _MIXTURE),
    *(_job(method, 1_000, 2, SMOOTH) for method in ("single", "average")),
    *(
        _job(method, n, 2, ("ratings", "binary", "scores"), ", tied")
        for method in ("single", "average", "ward")
        for n in (1_000, 4_000)
    ),
    *(_job(method, 10_000, 2, ("ratings",), ", tied") for method in ("single", "complete")),
    # These need only be no cliff.
    _job("average", 4_000, 0.5, ("chain", "even line", "all equal"), ", degenerate", p=3),
    Job("linkage average, 10,000x10", 10_000, 3, partial(_contest, "average", True), _MIXTURE),
]
