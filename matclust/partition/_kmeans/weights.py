"""The weights by which k-means++ draws its next seed."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust.distance._estimates import WIDE, frame_centres
from matclust.partition._kmeans import seeding
from matclust.partition._kmeans.centres import BLOCK


class Weights:
    """Each row's distance to the nearest seed so far."""

    def __init__(self, rows: int) -> None:
        self._nearest, self._totals = np.full(rows, np.inf), np.empty(-(-rows // BLOCK))
        self._sketch: tuple[np.ndarray, np.ndarray] | None = None

    def sketch(self, X: np.ndarray, seeds: np.ndarray) -> None:
        """Keep a copy of X in single precision, half its size, to make later seeds quicker."""
        n, p = X.shape
        frame, panels = np.empty(p + 1), np.empty((-(-n // WIDE), p + 1, WIDE), np.float32)
        frame_centres(seeds, frame, np.empty((len(seeds), p + 1), np.float32), True)
        parallel_for(seeding.sketch, len(panels), X.size, X, frame, panels)
        self._sketch = frame, panels

    def approach(self, term: int, X: np.ndarray, seed: np.ndarray) -> float:
        """Take in a 1-by-p seed, and give the total weight."""
        blocks, state = len(self._totals), (self._nearest, self._totals)
        if self._sketch is None:
            parallel_for(
                seeding.approacher(term), blocks, (X.size + 4 * len(X)) / 4, X, seed, *state
            )
        else:
            frame, panels = self._sketch
            rough = np.empty((1, len(frame)), np.float32)
            frame_centres(seed, frame, rough, False)
            args = (X, seed, panels, rough[0], frame[-1] ** 2, *state)
            parallel_for(seeding.approach_by_sketch, blocks, panels.size / 8, *args)
        return float(self._totals.cumsum()[-1])

    def locate(self, weight: float) -> int:
        """The first row at which the running total of the weights passes `weight`."""
        ends = self._totals.cumsum()
        block = int(min(ends.searchsorted(weight, "right"), ends.argmax()))
        running = self._nearest[block * BLOCK : (block + 1) * BLOCK].cumsum()
        place = running.searchsorted(weight - ends[block - 1] * (block > 0), "right")
        return block * BLOCK + int(min(place, running.argmax()))
