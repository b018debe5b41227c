"""What a call of kmeans asks for, and running it on any rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.options import Choices
from matclust._compat.scalars import is_default, shown, switch, whole_number
from matclust._runtime.scaling import rescaled
from matclust.distance._terms import SQUARE
from matclust.errors import InputError, InputTypeError, warn
from matclust.partition._kmeans import starts
from matclust.partition._kmeans.data import screen
from matclust.partition._kmeans.metrics import MEASURES, Measure
from matclust.partition._kmeans.online_kernels import MEAN
from matclust.partition._kmeans.replicates import best_of
from matclust.partition._kmeans.rows import AnyRows, Rows
from matclust.partition._kmeans.solve import Plan, Solution, solve
from matclust.sampling import _stream as stream

DISTANCES = Choices("Distance", "stats:kmeans:UnknownDistance", MEASURES)

_STARTS = Choices.of("Start", "stats:kmeans:UnknownStart", "plus", "sample", "uniform", "cluster")
_EMPTY_ACTIONS = Choices.of(
    "EmptyAction", "stats:kmeans:UnknownEmptyAction", "singleton", "error", "drop"
)
_MISSHAPED = "stats:kmeans:MisshapedStart"


class Request(NamedTuple):
    """The checked arguments of kmeans."""

    k: int
    measure: Measure = MEASURES["sqeuclidean"]
    start: str | np.ndarray = "plus"  # Or prepared centres, a k-by-p page for each replicate.
    replicates: int = 1
    plan: Plan = Plan()
    display: str = "off"

    def twos_of_distance(self, twos: int) -> int:
        """What scaling the rows by a power of two does to a distance."""
        return twos * (2 if self.measure.term == SQUARE else 1)

    def largest_start(self) -> float:
        """The greatest magnitude among given centres."""
        return 0.0 if isinstance(self.start, str) else float(np.abs(self.start).max())

    def run(self, rows: AnyRows, twos: int = 0) -> Solution:
        """The best replicate, on rows that were scaled by `twos`, and in their units."""
        n, _ = rows.shape
        if self.k > n:
            raise InputError(
                "stats:kmeans:TooManyClusters",
                f"k is {self.k}, but X has only {n} complete row{'s' * (n != 1)}.",
            )

        def shown_total(total: float) -> str:
            return f"{rescaled(np.asarray(total), -self.twos_of_distance(twos)):g}"

        def watch(iteration: int, phase: int, moved: int, total: float) -> None:
            if iteration == 1:
                print(f"{'iter':>6}\t{'phase':>6}\t{'num':>8}\t{'sum':>12}")
            print(f"{iteration:6}\t{phase:6}\t{moved:8}\t{shown_total(total):>12}")

        def finished(number: int, solution: Solution) -> None:
            if not solution.converged:
                several = self.replicates > 1
                warn(
                    "stats:kmeans:FailedToConverge" + "Rep" * several,
                    f"Failed to converge in {solution.iterations} iterations"
                    + f" during replicate {number + 1}" * several
                    + ".",
                )
            if self.display == "final":
                print(
                    f"Replicate {number + 1}, {solution.iterations} iterations, total sum of "
                    f"distances = {shown_total(solution.totals.sum())}."
                )

        plan = self.plan._replace(watch=watch) if self.display == "iter" else self.plan
        best = best_of(self.replicates, rows, lambda r: self._start(rows, r, twos), plan, finished)
        if self.display != "off":
            print(f"Best total sum of distances = {shown_total(best.totals.sum())}")
        return best

    def _start(self, rows: AnyRows, replicate: int, twos: int) -> np.ndarray:
        if not isinstance(self.start, str):
            return rescaled(self.start[replicate], twos)
        if self.start == "uniform":
            return starts.uniform(cast(Rows, rows), self.k)
        if self.start == "cluster":
            n = rows.shape[0]
            tenth = Rows(self.measure, rows.take(stream.sample(n, max(n // 10, self.k))))
            pilot = self.plan._replace(when_empty="singleton")
            return solve(tenth, starts.sample(tenth, self.k), pilot).centres
        return (starts.plus if self.start == "plus" else starts.sample)(rows, self.k)


def read_request(
    k: Any, columns: int, given: Mapping[str, Any], limit: int, display: str
) -> Request:
    """The request for data of that many columns, with MaxIter and Display already settled."""
    if not columns:
        raise InputError("stats:kmeans:InvalidData", "X needs at least 1 column.")
    measure = DISTANCES.match(given.get("Distance", "sqeuclidean"))
    k = None if is_default(k) else whole_number(k, "k", "stats:kmeans:InvalidK")
    start = given.get("Start", "plus")
    start = _STARTS.match(start) if isinstance(start, str) else _pages(start, k, columns, measure)
    pages = 1 if isinstance(start, str) else len(start)
    replicates = whole_number(given.get("Replicates", pages), "Replicates", "stats:kmeans:BadReps")
    if not isinstance(start, str):
        k = start.shape[1]
        if replicates != pages:
            raise InputError(
                _MISSHAPED,
                f"Replicates is {replicates}, but Start's third dimension holds {pages} start(s).",
            )
    elif start == "uniform" and measure.name == "hamming":
        raise InputError("stats:kmeans:UniformStartForHamm", "hamming cannot start from 'uniform'.")
    if k is None:
        raise InputTypeError("stats:kmeans:MissingK", "Give k, or the centres to Start from.")
    when_empty = _EMPTY_ACTIONS.match(given.get("EmptyAction", "singleton"))
    online = switch(given.get("OnlinePhase", "off"), "OnlinePhase")
    return Request(k, measure, start, replicates, Plan(limit, when_empty, online), display)


def _pages(value: Any, k: int | None, columns: int, measure: Measure) -> np.ndarray:
    given = start = real_array(value, "Start").astype(np.float64)
    if start.ndim < 2 or (columns == 1 and start.shape[:-1] == (1,)):
        start = start.reshape((-1, 1) if columns == 1 else (1, -1))
    if start.ndim > 3 or start.shape[1] != columns or k not in (None, len(start)):
        raise InputError(
            _MISSHAPED,
            f"Start must be {k or 'k'}-by-{columns}, a centre in each row; it is {shown(given)}.",
        )
    if not np.isfinite(start).all():
        raise InputError(_MISSHAPED, "Start cannot hold NaN or Inf.")
    pages = np.ascontiguousarray(np.moveaxis(np.atleast_3d(start), 2, 0))
    if measure.term != SQUARE or measure.centre == MEAN:
        return pages
    return screen(pages.reshape(-1, columns), measure, "Start").rows.reshape(pages.shape)


def in_given_units(values: np.ndarray, twos: int, dtype: Any, name: str) -> np.ndarray:
    """Results from scaled rows, scaled back; with a warning if they do not fit the type."""
    if not twos and values.dtype == dtype:
        return values
    with np.errstate(over="ignore"):
        result = rescaled(values, -twos).astype(dtype, copy=False)
    if np.isinf(result).any() or (twos and ((result == 0) & (values != 0)).any()):
        warn(
            "matclust:Overflow",
            f"{name} has values that overflow or underflow. The labels are not affected.",
        )
    return result
