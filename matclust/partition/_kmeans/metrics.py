"""The five ways in which k-means measures from a row to a centre."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.distance import _terms as terms
from matclust.distance._estimates import frame_centres
from matclust.distance._pairwise import Metric, Targets
from matclust.distance._pairwise_kernels import BAND
from matclust.distance._transforms import unit_rows
from matclust.errors import InputError
from matclust.partition._kmeans import centres
from matclust.partition._kmeans.online_kernels import DIRECTION, MEAN, MEDIAN


class Measure(NamedTuple):
    """A distance, with the centre that makes its total least.

    Cosine and correlation work on unit rows, where they are half the squared distance.
    """

    name: str
    term: int
    centre: int

    @property
    def by_sums(self) -> bool:
        """Whether a centre follows from its cluster's column sums."""
        return self.name != "cityblock"

    def prepared(self, X: np.ndarray) -> np.ndarray:
        """Rows as this measure works on them."""
        return unit_rows(X, self.name == "correlation")[0] if self.centre == DIRECTION else X

    def factor(self, columns: int) -> float:
        """A distance, over the sum of its terms."""
        return 1 / columns if self.name == "hamming" else 0.5 if self.centre == DIRECTION else 1

    def from_sums(self, sums: np.ndarray) -> np.ndarray:
        """The centres, from each cluster's sums and size. An empty cluster's is NaN."""
        sizes = sums[:, -1:]
        means = sums[:, :-1] / (sizes if sizes.all() else np.where(sizes, sizes, np.nan))
        return np.sign(means - 0.5) / 2 + 0.5 if self.centre == MEDIAN else means

    def aimed(self, C: np.ndarray) -> np.ndarray:
        """The points that distances to the centres C are measured to."""
        if self.centre != DIRECTION:
            return C
        units, norms = unit_rows(C, False)
        if (norms < 1e-15).any():
            raise InputError(
                "stats:kmeans:ZeroCentroid",
                f"The rows of cluster {np.nanargmin(norms) + 1} cancel out, so its centre has no "
                "direction. Use more clusters, or another distance.",
            )
        return units

    def table(self, X: np.ndarray, C: np.ndarray) -> np.ndarray:
        """The distance from each prepared row to each centre."""
        D = Targets(Metric(self.term, terms.AS_IS), self.aimed(C)).from_rows(X)
        return D if (factor := self.factor(X.shape[1])) == 1 else np.multiply(D, factor, out=D)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("sqeuclidean", terms.SQUARE, MEAN),
        Measure("cityblock", terms.ABSOLUTE, MEDIAN),
        Measure("cosine", terms.SQUARE, DIRECTION),
        Measure("correlation", terms.SQUARE, DIRECTION),
        Measure("hamming", terms.ABSOLUTE, MEDIAN),
    )
}


class Guide:
    """The centres that rows are being assigned to, and the paths that they took to get there."""

    __slots__ = ("_measure", "_spaced", "bands", "centres", "estimated", "estimator", "paths")

    def __init__(self, measure: Measure, C: np.ndarray, rows: int) -> None:
        (k, p), self._measure = C.shape, measure
        self.bands = np.full((-(-k // BAND) * BAND, p), np.inf)
        self.centres = self.bands[:k]
        self.centres[:] = measure.aimed(C)
        self.paths = np.zeros((3, k))
        self._spaced = k * k <= 4 * rows  # Whether the centres' spacing is cheap to find.
        # Whether estimates in single precision save more than they cost.
        self.estimated = measure.term == terms.SQUARE and k >= 4 and rows > 2000
        self.estimator = (np.empty(p + 1), np.empty((len(self.bands), p + 1), np.float32), 0.0)
        self._reframe()

    def move(self, C: np.ndarray) -> None:
        """Go on to the centres C."""
        steer = centres.steer
        steer(self._measure.term, self._measure.aimed(C), self.centres, self.paths, self._spaced)
        self._reframe()

    def _reframe(self) -> None:
        if self.estimated:
            frame, rough, _ = self.estimator
            greatest = frame_centres(self.centres, frame, rough, True)
            self.estimator = (frame, rough, greatest)
