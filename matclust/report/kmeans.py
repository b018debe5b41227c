"""K-means clustering, the choice of its k, and the evidence for that choice."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError
from matclust.partition.kmeans import kmeans
from matclust.report.clustering import (
    SAMPLE,
    USUAL_K,
    Clustering,
    mean_silhouette,
    require_distances,
    require_k,
    sample,
)
from matclust.report.data import Data
from matclust.report.pairs import AS_DATA
from matclust.sampling.seeding import rng

REPLICATES = 10
MOST_ITERATIONS = 1000


class Fit(NamedTuple):
    """The outputs of `kmeans`. D is kept for few items only."""

    idx: np.ndarray
    C: np.ndarray
    sumd: np.ndarray
    D: np.ndarray | None = None


class Search(NamedTuple):
    """How k-means is run. Every k starts from the seed, so that it can be repeated alone."""

    metric: str
    replicates: int
    seed: int

    def options(self) -> dict[str, Any]:
        """The options of `kmeans`."""
        return {"Distance": self.metric, "Replicates": self.replicates, "MaxIter": MOST_ITERATIONS}

    def fit(self, X: np.ndarray, k: int) -> Fit:
        """The best of the replicates."""
        before = rng(self.seed, nargout=1)
        try:
            return Fit(*kmeans(X, k, nargout=3 + (len(X) <= SAMPLE), **self.options()))
        finally:
            rng(before)


class Scan(NamedTuple):
    """K-means for several values of k."""

    fits: dict[int, Fit]
    silhouettes: dict[int, float]
    sampled: int  # The items that were clustered.

    @property
    def best(self) -> int:
        """The k with the highest mean silhouette."""
        return list(self.fits)[np.nan_to_num(list(self.silhouettes.values()), nan=-1).argmax()]


@dataclass(frozen=True)
class Partition(Clustering):
    """K clusters about their centres."""

    command = "kmeans"

    search: Search
    fit: Fit
    scanned: Scan | None

    def arrays(self) -> dict[str, np.ndarray]:
        return {"idx": self.labels, "C": self.fit.C, "sumd": self.fit.sumd}

    def settings(self) -> dict[str, Any]:
        return {"replicates": self.search.replicates, "seed": self.search.seed}

    @cached_property
    def scan(self) -> Scan:
        """The evidence that chose k, or the same for a k that was given."""
        return self.scanned or scan_k(self.data.X, self.search, self.k)


def _distinct(X: np.ndarray, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    seen = set()
    for start in range(0, len(X), 256):
        seen |= {row.tobytes() for row in X[start : start + 256] + 0.0}  # The sum makes -0 into 0.
        if len(seen) >= enough:
            return enough
    return len(seen)


def scan_k(X: np.ndarray, search: Search, also: int = 2) -> Scan:
    """K-means for each usual k, and for `also`, on a sample if the items are many."""
    # With the first item, and the first that differs from it, a sample is never all one point.
    X = X[sample(len(X), np.array([0, (X[0] != X).argmax() // X.shape[1]]))]
    # An item alone in its cluster scores a perfect silhouette, so few items allow few clusters.
    most = _distinct(X, min(USUAL_K, max(len(X) // 4, min(len(X) // 2, 4), 2)))
    ks = sorted({*range(2, max(most, 2) + 1), min(max(also, 2), len(X))})
    fits, scores = {}, {}
    with Progress("choosing k", sum(ks)) as progress:
        for k in ks:
            fits[k] = search.fit(X, k)
            scores[k] = mean_silhouette(X, fits[k].idx, search.metric)
            progress.reach(sum(fits))
    return Scan(fits, scores, len(X))


def run_kmeans(
    data: Data,
    metric: str = "sqeuclidean",
    *,
    k: int | None = None,
    replicates: int | None = None,
    seed: int = 0,
) -> Partition:
    """Split `data` into k clusters, or into as many as give the best mean silhouette."""
    if data.pairs:
        raise InputError(
            "matclust:BadPairs",
            "The table holds distances or correlations, and k-means needs measurements. Use "
            f"matclust hier. {AS_DATA}",
        )
    require_k(data, k)
    require_distances(data, "binary hamming" if metric == "hamming" else metric)
    X, search = data.X, Search(metric, replicates or REPLICATES, seed)
    if (distinct := _distinct(X, k or 2)) < (k or 2):
        raise InputError(
            "matclust:TooManyClusters",
            f"There cannot be {k or 2} clusters, because the "
            f"{'variables' if data.by_variables else 'rows'} have only {distinct} different "
            f"set{'s' * (distinct > 1)} of values.",
        )
    scan = None
    if k is None:
        scan = scan_k(X, search)
        k = scan.best
    fit = scan.fits[k] if scan and scan.sampled == len(X) else search.fit(X, k)
    return Partition(data, metric, fit.idx, "silhouette" if scan else "given", search, fit, scan)
