"""SPSS's k-means: its initial centres, its passes and its stopping rule."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory, single_threaded
from matclust._runtime.simd import LANES
from matclust.distance._minkowski import SQUARED_EUCLIDEAN
from matclust.distance._pairwise import Targets
from matclust.partition._kmeans.bounds import HamerlyBounds
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.partition._kmeans.rows import Rows
from matclust.spss import _quick_kernels as loops


def _padded(table: np.ndarray) -> np.ndarray:
    padded = np.full((len(table), -(-table.shape[1] // LANES) * LANES), np.inf)
    padded[:, : table.shape[1]] = table
    return padded


def squares_between(C: np.ndarray, diagonal: float) -> np.ndarray:
    """The squared distance between each two centres."""
    require_memory(24 * len(C) ** 2, f"Comparing {len(C):,} centres", "Use fewer clusters.")
    squares = Targets(SQUARED_EUCLIDEAN, C).from_rows(C)
    np.fill_diagonal(squares, diagonal)
    return squares


def well_separated(X: np.ndarray, k: int) -> np.ndarray:
    """The places of k complete rows that lie far apart, found in one pass from the first k."""
    chosen = np.arange(k, dtype=np.int64)
    if k > 1:
        separations = _padded(squares_between(X[:k], np.inf))
        state = (chosen, _padded(X[:k].T), separations, np.empty(k), np.empty(separations.shape[1]))
        with single_threaded():
            parallel_for(
                loops.separate_centres, len(X), X.size * separations.shape[1] / 4, X, *state
            )
    return chosen


class Passes:
    """Assigns the cases to centres, again and again. Cases may have NaN if `has_nan`."""

    def __init__(self, X: np.ndarray, C: np.ndarray, has_nan: bool) -> None:
        self._rows = Rows(KMEANS_METRICS["sqeuclidean"], X)
        self._bounds = HamerlyBounds(self._rows.metric, C, len(X))
        self._has_nan = has_nan
        self.labels = np.empty(0, np.int32)

    def means(self, C: np.ndarray, running: bool = False) -> np.ndarray:
        """The centres after one pass from C. A centre with no case stays where it was."""
        rows, X = self._rows, self._rows.X
        if running or self._has_nan:
            centres = _padded(C.T)
            self.labels = np.empty(len(X), np.int32)
            sums, counts = np.zeros((2, *C.shape))
            state = (running, centres, np.empty(centres.shape[1]), self.labels, sums, counts)
            with single_threaded():
                parallel_for(loops.assign_known, len(X), len(X) * centres.size / 4, X, *state)
            if running:
                return centres[:, : len(C)].T.copy()
        else:
            self._bounds.move(C)
            both = rows.assign(self._bounds, first_pass=not len(rows.labels))[1]
            sums = both[:, :-1]
            counts = both[:, -1:]
            self.labels = rows.labels
        return np.where(counts > 0, sums / np.maximum(counts, 1), C)


class Iterations(NamedTuple):
    """How the centres moved, and where the cases ended."""

    shifts: np.ndarray  # (iterations, k): the distance that each centre moved
    converged: bool
    least_gap: float  # The smallest distance between initial centres; NaN for one centre.
    labels: np.ndarray  # From 0.
    centres: np.ndarray


def iterate(
    passes: Passes, C: np.ndarray, most: int, tolerance: float, running: bool
) -> Iterations:
    """Move the centres until none moves more than `tolerance` of the least initial gap."""
    least_gap = float(np.sqrt(squares_between(C, np.inf).min())) if len(C) > 1 else np.nan
    shifts = list[np.ndarray]()
    converged = False
    with Progress("quick_cluster", most) as progress:
        while len(shifts) < most and not converged:
            before = C
            C = passes.means(C, running)
            shifts.append(np.sqrt(((C - before) ** 2).sum(axis=1)))
            converged = shifts[-1].max() <= np.fmax(tolerance * least_gap, 0)
            progress.reach(len(shifts))
    C = passes.means(C)
    return Iterations(np.reshape(shifts, (-1, len(C))), converged, least_gap, passes.labels, C)
