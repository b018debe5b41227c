"""The centres' side of Hamerly's bounds: how far each has moved.

Hamerly keeps, for each row, an upper bound on the distance to its centre and a lower bound on that
to any other, and loosens both at every iteration. Here a row keeps only their difference, and the
loosening is accumulated per centre, so that a row whose bounds hold is read and never written.

G. Hamerly, "Making k-means even faster", SIAM International Conference on Data Mining, 2010.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust.distance._estimates import frame_centres
from matclust.distance._pairwise_kernels import BAND
from matclust.distance._terms import Term
from matclust.partition._kmeans.centres import row_distance
from matclust.partition._kmeans.metrics import KMeansMetric

# Far more than any rounding error, so that a bound is never too tight.
ROUND_UP, ROUND_DOWN = 1 + 1e-10, 1 - 1e-10


class Float32Centres(NamedTuple):
    """The centres, for estimates in single precision: see `distance._estimates`."""

    frame: np.ndarray
    coefficients: np.ndarray
    greatest_square: float


class HamerlyBounds:
    """The centres that rows are being assigned to, and their drift."""

    def __init__(self, metric: KMeansMetric, centres: np.ndarray, n_rows: int) -> None:
        k, p = centres.shape
        self._metric = metric
        self.padded = np.full((-(-k // BAND) * BAND, p), np.inf)  # Whole bands, for the kernel.
        self.centres = self.padded[:k]
        self.centres[:] = metric.targets(centres)
        # Summed over the iterations: a centre's own step, and the longest step of any other.
        self.drift = np.zeros(k)
        self.uses_float32 = metric.term is Term.SQUARE and k >= 4 and n_rows > 2000
        coefficients = np.empty((len(self.padded), p + 1), np.float32)
        self.float32 = Float32Centres(np.empty(p + 1), coefficients, 0.0)
        self._update_float32()

    def move(self, centres: np.ndarray) -> None:
        """Go on to the next iteration's centres."""
        new = self._metric.targets(centres)
        _move_centres(self._metric.term, new, self.centres, self.drift)
        self._update_float32()

    def _update_float32(self) -> None:
        if self.uses_float32:
            frame, coefficients, _ = self.float32
            greatest_square = frame_centres(self.centres, frame, coefficients, True)
            self.float32 = Float32Centres(frame, coefficients, greatest_square)


@kernel
def _move_centres(term: Term, new: np.ndarray, centres: np.ndarray, drift: np.ndarray) -> None:
    """Overwrite `centres` with `new`, and add to their drift. A NaN centre goes to infinity."""
    k, p = new.shape
    longest = second_longest = 0.0
    fastest = 0
    for c in range(k):
        dropped = new[c, 0] != new[c, 0]
        distance = 0.0 if dropped else row_distance(term, new, c, centres, c)
        step = (np.sqrt(distance) if term == Term.SQUARE else distance) * ROUND_UP
        drift[c] += step
        second_longest = max(second_longest, min(step, longest))
        if step > longest:
            longest, fastest = step, c
        for column in range(p):
            centres[c, column] = np.inf if dropped else new[c, column]
    for c in range(k):
        drift[c] += second_longest if c == fastest else longest
