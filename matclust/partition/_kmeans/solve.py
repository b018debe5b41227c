"""One run of k-means from given centres."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError
from matclust.partition._kmeans.metrics import Guide
from matclust.partition._kmeans.online import Sweeper
from matclust.partition._kmeans.rows import AnyRows, Rows

EMPTY = "stats:kmeans:EmptyCluster"


class Plan(NamedTuple):
    """How a run goes."""

    most_iterations: int = 100
    when_empty: str = "singleton"  # Or 'drop' or 'error'.
    online: bool = False
    totalled: bool = True  # Whether the totals are wanted. They cost a pass over the rows.
    # Told each iteration's number, phase, rows moved and total.
    watch: Callable[[int, int, int, float], None] | None = None


class Solution(NamedTuple):
    """Where a run ended."""

    labels: Any  # From 0.
    centres: np.ndarray
    totals: np.ndarray  # Each cluster's sum of distances.
    iterations: int
    converged: bool


class _Run:
    def __init__(self, rows: AnyRows, start: np.ndarray, plan: Plan) -> None:
        self.rows, self.plan, self.k = rows, plan, len(start)
        self.C, self.iteration = start, 0
        self._known: tuple[np.ndarray, np.ndarray] | None = None

    def recentre(self, sums: np.ndarray) -> None:
        if self.rows.measure.by_sums:
            self.C = self.rows.measure.from_sums(sums)
        else:
            rows = cast(Rows, self.rows)
            self.C = rows.medians(sums, self._known)
            self._known = rows.labels.copy(), self.C

    def totals(self) -> np.ndarray:
        return self.rows.totals(self.C)

    def report(self, phase: int, moved: int) -> None:
        if self.plan.watch:
            self.plan.watch(self.iteration, phase, moved, float(self.totals().sum()))

    def refill(self, sums: np.ndarray) -> None:
        """Give each empty cluster the row that is furthest from its own centre."""
        for cluster in np.flatnonzero(sums[:, -1] == 0).tolist():
            if self.plan.when_empty == "error":
                raise InputError(
                    EMPTY,
                    f"Cluster {cluster + 1} lost all its rows at iteration {self.iteration}.",
                )
            self.rows.move(self.rows.farthest(self.C, sums[:, -1] > 1)[1], cluster)
            self.recentre(sums := self.rows.sums(self.k))

    def batch(self, reach: Callable[[int], None]) -> bool:
        """Reassign all rows at once, until none moves. False if the iterations run out."""
        guide, at_last_refill = Guide(self.rows.measure, self.C, self.rows.shape[0]), np.inf
        moved, sums = self.rows.assign(guide, True)
        while moved:
            self.iteration += 1
            self.recentre(sums)
            if self.plan.when_empty != "drop" and not sums[:, -1].all():
                self.refill(sums)
                # Equal rows can be passed round forever by the rounding of their mean.
                if not (total := self.totals().sum()) < at_last_refill:
                    break
                at_last_refill = total
            self.report(1, moved)
            if self.iteration >= self.plan.most_iterations:
                return False
            reach(self.iteration)
            guide.move(self.C)
            moved, sums = self.rows.assign(guide, False)
        return True

    def online(self, reach: Callable[[int], None]) -> bool:
        """Sweep the rows until none gains by moving. False if the iterations run out."""
        sweeper = Sweeper(cast(Rows, self.rows), self.k)
        move = sweeper.next_move()
        while True:
            self.iteration += 1
            sweeper.sweep(move)
            move = move and sweeper.next_move()
            if self.plan.watch:
                self.recentre(self.rows.sums(self.k))
                self.report(2, int(move is not None))
            if move is None or self.iteration >= self.plan.most_iterations:
                return move is None
            reach(self.iteration)


def solve(rows: AnyRows, start: np.ndarray, plan: Plan) -> Solution:
    """Run from the centres `start`. Cluster j grows from its row j."""
    run = _Run(rows, start, plan)
    with Progress("kmeans", min(plan.most_iterations, 10_000)) as progress:
        converged = run.batch(progress.reach)
        if plan.online and converged:
            converged = run.online(progress.reach)
    run.recentre(rows.sums(run.k))  # Running sums have picked up rounding.
    totals = run.totals() if plan.totalled else np.empty(0)
    return Solution(rows.labelling(), run.C, totals, run.iteration, converged)
