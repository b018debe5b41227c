"""What a call of kmeans asks for, and running it on any rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np

from matclust._compat.options import Choices
from matclust._compat.scalars import is_default, switch, whole_number
from matclust._runtime.scaling import rescaled
from matclust.distance._terms import Term
from matclust.errors import InputError, InputTypeError, counted, warn
from matclust.partition._kmeans import starts
from matclust.partition._kmeans.data import screen
from matclust.partition._kmeans.metrics import KMEANS_METRICS, Centre, KMeansMetric
from matclust.partition._kmeans.rows import AnyRows, Rows
from matclust.partition._kmeans.solve import KMeansOptions, Solution, best_of, solve
from matclust.partition._replicates import print_best, print_replicate, read_pages, read_replicates
from matclust.sampling import _stream as stream

DISTANCES = Choices("Distance", "stats:kmeans:UnknownDistance", KMEANS_METRICS)

_STARTS = Choices.of("Start", "stats:kmeans:UnknownStart", "plus", "sample", "uniform", "cluster")
_EMPTY_ACTIONS = Choices.of(
    "EmptyAction", "stats:kmeans:UnknownEmptyAction", "singleton", "error", "drop"
)


class Request(NamedTuple):
    """The checked arguments of kmeans."""

    k: int
    metric: KMeansMetric = KMEANS_METRICS["sqeuclidean"]
    start: str | np.ndarray = "plus"  # Or prepared centres, a k-by-p page for each replicate.
    replicates: int = 1
    settings: KMeansOptions = KMeansOptions()
    display: str = "off"

    def distance_exponent(self, exponent: int) -> int:
        """What scaling the rows by a power of two does to a distance."""
        return exponent * (2 if self.metric.term == Term.SQUARE else 1)

    def largest_start(self) -> float:
        """The greatest magnitude among given centres."""
        return 0.0 if isinstance(self.start, str) else float(np.abs(self.start).max())

    def run(self, rows: AnyRows, exponent: int = 0) -> Solution:
        """The best replicate, on rows that were scaled by 2^exponent, and in their units."""
        n, _ = rows.shape
        if not n:
            raise InputError("stats:kmeans:TooManyClusters", "X has no row without NaN.")
        if self.k > n:
            raise InputError(
                "stats:kmeans:TooManyClusters",
                f"k is {self.k}, but X has only {counted(n, 'complete row')}.",
            )

        def unscaled(total: float) -> float:
            return float(rescaled(np.asarray(total), -self.distance_exponent(exponent)))

        def on_iteration(iteration: int, phase: int, moved: int, total: float) -> None:
            if iteration == 1:
                print(f"{'iter':>6}\t{'phase':>6}\t{'num':>8}\t{'sum':>12}")
            print(f"{iteration:6}\t{phase:6}\t{moved:8}\t{unscaled(total):12g}")

        def finished(number: int, solution: Solution) -> None:
            if not solution.converged:
                message = f"Failed to converge in {solution.iterations} iterations"
                if self.replicates > 1:
                    message += f" during replicate {number + 1}."
                    warn("stats:kmeans:FailedToConvergeRep", message)
                else:
                    warn("stats:kmeans:FailedToConverge", f"{message}.")
            if self.display == "final":
                print_replicate(number + 1, solution.iterations, unscaled(solution.totals.sum()))

        settings = (
            self.settings._replace(on_iteration=on_iteration)
            if self.display == "iter"
            else self.settings
        )
        best = best_of(
            self.replicates, rows, lambda r: self._start(rows, r, exponent), settings, finished
        )
        if self.display != "off":
            print_best(unscaled(best.totals.sum()))
        return best

    def _start(self, rows: AnyRows, replicate: int, exponent: int) -> np.ndarray:
        if not isinstance(self.start, str):
            return rescaled(self.start[replicate], exponent)
        if self.start == "uniform":
            return starts.uniform(cast(Rows, rows), self.k)
        if self.start == "cluster":
            n = rows.shape[0]
            tenth = Rows(self.metric, rows.take(stream.sample(n, max(n // 10, self.k))))
            pilot = self.settings._replace(empty_action="singleton")
            return solve(tenth, starts.sample(tenth, self.k), pilot).centres
        return (starts.plus if self.start == "plus" else starts.sample)(rows, self.k)


def read_request(
    k: Any, columns: int, given: Mapping[str, Any], limit: int, display: str
) -> Request:
    """The request for data of that many columns, with MaxIter and Display already settled."""
    if not columns:
        raise InputError("stats:kmeans:InvalidData", "X needs at least 1 column.")
    metric = DISTANCES.match(given.get("Distance", "sqeuclidean"))
    k = None if is_default(k) else whole_number(k, "k", "stats:kmeans:InvalidK")
    start = given.get("Start", "plus")
    start = _STARTS.match(start) if isinstance(start, str) else _pages(start, k, columns, metric)
    replicates = read_replicates(given, start, 1, "kmeans")
    if not isinstance(start, str):
        k = start.shape[1]
    elif start == "uniform" and metric.binary:
        raise InputError("stats:kmeans:UniformStartForHamm", "hamming cannot start from 'uniform'.")
    if k is None:
        raise InputTypeError("stats:kmeans:MissingK", "Give k, or the centres to Start from.")
    empty_action = _EMPTY_ACTIONS.match(given.get("EmptyAction", "singleton"))
    online = switch(given.get("OnlinePhase", "off"), "OnlinePhase")
    return Request(
        k, metric, start, replicates, KMeansOptions(limit, empty_action, online), display
    )


def _pages(value: Any, k: int | None, columns: int, metric: KMeansMetric) -> np.ndarray:
    pages = read_pages(value, k, columns, "kmeans")
    if metric.centre is not Centre.DIRECTION:
        return pages
    return screen(pages.reshape(-1, columns), metric, "Start").rows.reshape(pages.shape)


def in_given_units(values: np.ndarray, exponent: int, dtype: Any, name: str) -> np.ndarray:
    """Results from scaled rows, scaled back; with a warning if they do not fit the type."""
    if not exponent and values.dtype == dtype:
        return values
    with np.errstate(over="ignore"):
        result = rescaled(values, -exponent).astype(dtype, copy=False)
    if np.isinf(result).any() or (exponent and ((result == 0) & (values != 0)).any()):
        warn(
            "matclust:Overflow",
            f"{name} has values that overflow or underflow. The labels are not affected.",
        )
    return result
