"""What the two kinds of clustering share: their result, their checks and their evidence."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from matclust.errors import InputError, MatclustWarning
from matclust.report.data import Data

# Evidence that needs every pair of items is estimated from this many, if there are more.
SAMPLE = 5000
# Evidence is shown for every k up to this.
USUAL_K = 10


@dataclass(frozen=True)
class Clustering(ABC):
    """The items of `data` in clusters."""

    command: ClassVar[str]

    data: Data
    metric: str
    labels: np.ndarray  # From 1.
    basis: str  # How k was settled: 'given', 'cutoff', 'jump' or 'silhouette'.

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many items each cluster has."""
        return np.bincount(self.labels)[1:]

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.sizes)

    def members(self, cluster: int) -> np.ndarray:
        """The items in a cluster, whose number counts from 1."""
        return np.flatnonzero(self.labels == cluster)

    def table_labels(self) -> np.ndarray:
        """A label for each row of the table, with NaN for a skipped one; or for each variable."""
        if self.data.by_variables:
            return self.labels.astype(np.float64)
        labels = np.full(len(self.data.table), np.nan)
        labels[self.data.complete] = self.labels
        return labels

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """The results, under their usual names in MATLAB."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The choices that only this kind of clustering has."""


def require_k(data: Data, k: int | None) -> None:
    """Refuse more clusters than there are items."""
    if k is not None and k > len(data.X):
        items = "variables" if data.by_variables else "complete rows"
        raise InputError(
            "matclust:TooManyClusters", f"-k is {k}, but there are only {len(data.X):,} {items}."
        )


def require_distances(data: Data, metric: str) -> None:
    """Refuse, by its name in the file, an item or a variable that `metric` cannot measure."""
    X = data.X

    def refuse(faulty: Any, fault: str) -> None:
        if faulty.any():
            raise InputError(
                "matclust:NoDistance",
                f"The {metric} distance cannot be used, because "
                f"{data.describe(int(faulty.argmax()))} {fault}. Choose another --metric.",
            )

    scaled = " once it is z-scored" * data.standardised
    if metric == "cosine":
        refuse(~X.any(axis=1), f"is all zeros{scaled}")
    elif metric in ("correlation", "abscorrelation", "spearman"):
        refuse((X[:, :1] == X).all(axis=1), f"has the same value throughout{scaled}")
    elif metric == "jaccard" and (empty := ~X.any(axis=1)).sum() > 1:
        refuse(empty, "is all zeros, and so is another")
    elif metric == "lance":
        refuse((X < 0).any(axis=1), "has a negative value")
    elif metric == "binary hamming":
        refuse(((X != 0) & (X != 1)).any(axis=1), "has a value other than 0 and 1")
    elif metric in ("seuclidean", "mahalanobis") and (flat := (X[0] == X).all(axis=0)).any():
        which = "a row" if data.by_variables else f"the column {data.titles[flat.argmax()]!r}"
        raise InputError(
            "matclust:NoDistance",
            f"The {metric} distance cannot be used, because {which} is constant. Leave it out, or "
            "choose another --metric.",
        )


def sample(count: int, needed: np.ndarray) -> np.ndarray:
    """All of `count` items in order, or about `SAMPLE` of them that include those `needed`."""
    if count <= SAMPLE:
        return np.arange(count)
    return np.union1d(np.random.default_rng(0).choice(count, SAMPLE, replace=False), needed)


def mean_silhouette(X: np.ndarray, labels: np.ndarray, distance: Any) -> float:
    """The mean silhouette value, or NaN if no item has one."""
    from matclust.evaluation.silhouette import silhouette

    with warnings.catch_warnings(action="ignore", category=MatclustWarning):
        values = silhouette(X, labels, distance, nargout=1)
    values = values[~np.isnan(values)]
    return float(values.mean()) if len(values) else np.nan
