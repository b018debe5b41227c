"""Runs of k-means from given centres: Lloyd's batch phase, then the online phase if asked.

S. P. Lloyd, "Least squares quantization in PCM", IEEE Trans. Information Theory 28 (2), 1982.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple, cast

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, warn
from matclust.partition._kmeans.bounds import HamerlyBounds
from matclust.partition._kmeans.online import Sweeper
from matclust.partition._kmeans.rows import AnyRows, Medians, Rows

EMPTY = "stats:kmeans:EmptyCluster"


class KMeansOptions(NamedTuple):
    """The settings of one run."""

    max_iterations: int = 100
    empty_action: str = "singleton"  # Or 'drop' or 'error'.
    online: bool = False
    needs_totals: bool = True  # Whether the totals are wanted. They cost a pass over the rows.
    # Told each iteration's number, phase, rows moved and total.
    on_iteration: Callable[[int, int, int, float], None] | None = None


class Solution(NamedTuple):
    """Where a run ended."""

    labels: Any  # From 0.
    centres: np.ndarray
    totals: np.ndarray  # Each cluster's sum of distances.
    iterations: int
    converged: bool


class _Run:
    def __init__(self, rows: AnyRows, start: np.ndarray, settings: KMeansOptions) -> None:
        self.rows = rows
        self.settings = settings
        self.k = len(start)
        self.centres = start
        self.iteration = 0
        self._medians: Medians | None = None

    def recentre(self, sums: np.ndarray) -> None:
        if self.rows.metric.by_sums:
            self.centres = self.rows.metric.from_sums(sums)
        else:
            self._medians = cast(Rows, self.rows).medians(sums[:, -1], self._medians)
            self.centres = self._medians.centres

    def totals(self) -> np.ndarray:
        return self.rows.totals(self.centres)

    def report(self, phase: int, moved: int) -> None:
        if self.settings.on_iteration:
            self.settings.on_iteration(self.iteration, phase, moved, float(self.totals().sum()))

    def refill(self, sums: np.ndarray) -> None:
        """Give each empty cluster the row that is furthest from its own centre."""
        for cluster in np.flatnonzero(sums[:, -1] == 0).tolist():
            if self.settings.empty_action == "error":
                raise InputError(
                    EMPTY,
                    f"Cluster {cluster + 1} lost all its rows at iteration {self.iteration}.",
                )
            _, row = self.rows.farthest(self.centres, sums[:, -1] > 1)
            self.rows.move(row, cluster)
            sums = self.rows.sums(self.k)
            self.recentre(sums)

    def batch(self, show_progress: Callable[[int], None]) -> bool:
        """Reassign all rows at once, until none moves. False if the iterations run out."""
        bounds = HamerlyBounds(self.rows.metric, self.centres, self.rows.shape[0])
        total_at_last_refill = np.inf
        moved, sums = self.rows.assign(bounds, first_pass=True)
        while moved:
            self.iteration += 1
            self.recentre(sums)
            if self.settings.empty_action != "drop" and not sums[:, -1].all():
                self.refill(sums)
                # Equal rows can be passed round forever by the rounding of their mean.
                if not (total := self.totals().sum()) < total_at_last_refill:
                    break
                total_at_last_refill = total
            self.report(1, moved)
            if self.iteration >= self.settings.max_iterations:
                return False
            show_progress(self.iteration)
            bounds.move(self.centres)
            moved, sums = self.rows.assign(bounds, first_pass=False)
        return True

    def online(self, show_progress: Callable[[int], None]) -> bool:
        """Sweep the rows until none gains by moving. False if the iterations run out."""
        sweeper = Sweeper(cast(Rows, self.rows), self.k)
        move = sweeper.next_move()
        while True:
            self.iteration += 1
            sweeper.sweep(move)
            move = move and sweeper.next_move()
            if self.settings.on_iteration:
                self.recentre(self.rows.sums(self.k))
                self.report(2, int(move is not None))
            if move is None or self.iteration >= self.settings.max_iterations:
                return move is None
            show_progress(self.iteration)


def solve(rows: AnyRows, start: np.ndarray, settings: KMeansOptions) -> Solution:
    """Run from the centres `start`. Cluster j grows from its row j."""
    run = _Run(rows, start, settings)
    with Progress("kmeans", min(settings.max_iterations, 10_000)) as progress:
        converged = run.batch(progress.reach)
        if settings.online and converged:
            converged = run.online(progress.reach)
    run.recentre(rows.sums(run.k))  # Running sums have picked up rounding.
    totals = run.totals() if settings.needs_totals else np.empty(0)
    return Solution(rows.labelling(), run.centres, totals, run.iteration, converged)


def best_of(
    replicates: int,
    rows: AnyRows,
    start: Callable[[int], np.ndarray],
    settings: KMeansOptions,
    finished: Callable[[int, Solution], None],
) -> Solution:
    """The first run with the least total. One that fails on an empty cluster is skipped."""
    best = None
    with Progress("kmeans", replicates) if replicates > 1 else nullcontext() as progress:
        for number in range(replicates):
            centres = start(number)
            try:
                solution = solve(rows, centres, settings)
            except InputError as error:
                if error.identifier != EMPTY or replicates == 1:
                    raise
                warn(EMPTY + "Rep", f"Replicate {number + 1} is skipped. {error}")
                continue
            finished(number, solution)
            if best is None or solution.totals.sum() < best.totals.sum():
                best = solution
            if progress:
                progress.reach(number + 1)
    if best is None:
        raise InputError(EMPTY + "AllReps", "A cluster lost all its rows in every replicate.")
    return best
