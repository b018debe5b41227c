"""The five distances of k-means, each with the centre that minimises its sum."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from matclust.distance._pairwise import Metric, Targets
from matclust.distance._terms import Finish, Term
from matclust.distance._unit_rows import unit_rows
from matclust.errors import InputError


class Centre(IntEnum):
    """What a cluster's centre is."""

    MEAN = auto()
    DIRECTION = auto()  # The mean of unit rows. Distances are measured to it at unit length.
    MEDIAN = auto()


class KMeansMetric(NamedTuple):
    """A distance of k-means. On unit rows, cosine and correlation are half the squared distance."""

    name: str
    term: Term
    centre: Centre
    centres_rows: bool = False  # Whether each row loses its own mean first.
    binary: bool = False  # Whether the data must be 0 or 1.

    @property
    def by_sums(self) -> bool:
        """Whether a centre follows from its cluster's column sums."""
        return self.centre is not Centre.MEDIAN or self.binary

    def prepared(self, X: np.ndarray) -> np.ndarray:
        """Rows as this metric works on them."""
        return unit_rows(X, self.centres_rows)[0] if self.centre is Centre.DIRECTION else X

    def factor(self, n_columns: int) -> float:
        """A distance, over the sum of its terms."""
        if self.binary:
            return 1 / n_columns
        return 0.5 if self.centre is Centre.DIRECTION else 1

    def from_sums(self, sums: np.ndarray) -> np.ndarray:
        """The centres, from each cluster's column sums and size. An empty cluster's is NaN."""
        sizes = sums[:, -1:]
        if not sizes.all():
            sizes = np.where(sizes, sizes, np.nan)
        means = sums[:, :-1] / sizes
        return np.sign(means - 0.5) / 2 + 0.5 if self.binary else means

    def targets(self, centres: np.ndarray) -> np.ndarray:
        """The points that distances to these centres are measured to."""
        if self.centre is not Centre.DIRECTION:
            return centres
        units, norms = unit_rows(centres, centre=False)
        if (norms < 1e-15).any():
            raise InputError(
                "stats:kmeans:ZeroCentroid",
                f"The rows of cluster {np.nanargmin(norms) + 1} cancel out, so its centre has no "
                "direction. Use more clusters, or another distance.",
            )
        return units

    def distances(self, X: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """The distance from each prepared row to each centre."""
        D = Targets(Metric(self.term, Finish.IDENTITY), self.targets(centres)).from_rows(X)
        factor = self.factor(X.shape[1])
        if factor != 1:
            D *= factor
        return D


KMEANS_METRICS = {
    metric.name: metric
    for metric in (
        KMeansMetric("sqeuclidean", Term.SQUARE, Centre.MEAN),
        KMeansMetric("cityblock", Term.ABSOLUTE, Centre.MEDIAN),
        KMeansMetric("cosine", Term.SQUARE, Centre.DIRECTION),
        KMeansMetric("correlation", Term.SQUARE, Centre.DIRECTION, centres_rows=True),
        KMeansMetric("hamming", Term.ABSOLUTE, Centre.MEDIAN, binary=True),
    )
}
