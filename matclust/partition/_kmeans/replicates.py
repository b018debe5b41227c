"""The best of several runs of k-means."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np

from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.progress import Progress
from matclust._runtime.resources import thread_count
from matclust.errors import InputError, warn
from matclust.partition._kmeans.rows import AnyRows, Rows
from matclust.partition._kmeans.solve import EMPTY, KMeansOptions, Solution, solve

# Runs go side by side if a pass, in steps, outweighs the Python around it, and a whole run ends
# soon enough for Ctrl-C. Longer ones share each pass among the threads, which is as good.
_LEAST_PASS, _MOST_RUN = 500_000, 2_000_000_000


def best_of(
    replicates: int,
    rows: AnyRows,
    start: Callable[[int], np.ndarray],
    settings: KMeansOptions,
    finished: Callable[[int, Solution], None],
) -> Solution:
    """The first run with the least total. One that fails on an empty cluster is skipped."""
    best, number = None, 0
    with Progress("kmeans", replicates) if replicates > 1 else nullcontext() as progress:
        while number < replicates:
            starts = [start(number)]
            together = min(_at_once(rows, len(starts[0]), settings), replicates - number)
            starts += map(start, range(number + 1, number + together))
            for outcome in _solve_all(rows, starts, settings):
                number += 1
                if isinstance(outcome, InputError):
                    if outcome.identifier != EMPTY or replicates == 1:
                        raise outcome
                    warn(EMPTY + "Rep", f"Replicate {number} is skipped. {outcome}")
                    continue
                finished(number - 1, outcome)
                if best is None or outcome.totals.sum() < best.totals.sum():
                    best = outcome
            if progress:
                progress.reach(number)
    if best is None:
        raise InputError(EMPTY + "AllReps", "A cluster lost all its rows in every replicate.")
    return best


def _at_once(rows: AnyRows, k: int, settings: KMeansOptions) -> int:
    steps = rows.shape[0] * (rows.shape[1] + 4) * (k + 4)
    suited = _LEAST_PASS < steps < _MOST_RUN / settings.max_iterations and not settings.online
    apart = isinstance(rows, Rows) and rows.metric.by_sums and not settings.on_iteration
    return 4 * thread_count() if suited and apart else 1


def _solve_all(
    rows: AnyRows, starts: list[np.ndarray], settings: KMeansOptions
) -> list[Solution | InputError]:
    outcomes: dict[int, Solution | InputError] = {}

    def attempt(number: int) -> None:
        own = Rows(rows.metric, rows.X) if number and isinstance(rows, Rows) else rows
        try:
            outcomes[number] = solve(own, starts[number], settings)
        except InputError as error:
            outcomes[number] = error

    if len(starts) == 1:
        attempt(0)
    else:
        parallel_tasks(attempt, len(starts), "kmeans", thread_count())
    return [outcomes[number] for number in range(len(starts))]
