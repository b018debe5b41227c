"""What evalclusters returns: a class for each criterion, with MATLAB's properties."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.groups import Groups
from matclust._compat.missing import with_gaps
from matclust._compat.scalars import whole_number
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.errors import InputError
from matclust.evaluation import _criteria as criteria
from matclust.evaluation import _distance
from matclust.evaluation._clusterers import clusterer
from matclust.evaluation._scatter import within_range

BAD_KLIST = "stats:evalclusters:BadKList"


class Problem(NamedTuple):
    """The data, and how it is clustered and measured."""

    X: np.ndarray
    kept: np.ndarray  # The rows that take part.
    clust: Any  # 'kmeans', 'linkage', a function, or None for given solutions.
    measure: _distance.DistanceArgument  # A vector holds the distances of the kept rows only.

    def rows(self) -> np.ndarray:
        """The rows that take part."""
        return self.X if self.kept.all() else self.X[self.kept]


class Trial(NamedTuple):
    """One number of clusters."""

    k: int
    solution: Groups | None
    value: float
    detail: Any = None  # Each cluster's mean silhouette, or each reference set's log W.


Scorer = Callable[[Groups], tuple[float, Any]]  # From a solution to a trial's value and detail.


class Evaluation(ABC):
    """The value of a criterion for several numbers of clusters. Methods return a new object."""

    CriterionName: ClassVar[str]

    def __init__(self, problem: Problem) -> None:
        self._problem: Problem | None = problem
        self._trials: list[Trial] = []
        self.ClusteringFunction = problem.clust
        self.NumObservations = int(problem.kept.sum())

    @property
    def InspectedK(self) -> np.ndarray:
        """The numbers of clusters that were tried."""
        return np.array([trial.k for trial in self._trials], np.int64)

    @property
    def CriterionValues(self) -> np.ndarray:
        """The criterion, for each of InspectedK."""
        return np.array([trial.value for trial in self._trials])

    @property
    def OptimalK(self) -> Any:
        """The best of InspectedK, or NaN if no value is known."""
        return np.nan if (best := self._best()) is None else self._trials[best].k

    @property
    def OptimalY(self) -> np.ndarray:
        """Each row's cluster at OptimalK. It is empty for given solutions, and once compact."""
        best = self._best()
        groups = None if best is None else self._trials[best].solution
        if groups is None or self._problem is None:
            return np.empty(0)
        labels = groups.levels[groups.codes] if groups.numeric else groups.codes + 1
        return with_gaps(labels, None if self._problem.kept.all() else self._problem.kept)

    @property
    def X(self) -> np.ndarray:
        """The data. It is empty once compact."""
        return np.empty((0, 0)) if self._problem is None else self._problem.X

    @property
    def Missing(self) -> np.ndarray:
        """Which rows were left out. It is empty once compact."""
        return np.empty(0, bool) if self._problem is None else ~self._problem.kept

    def addK(self, klist: Any) -> Self:
        """With those of `klist` that are new evaluated too, and InspectedK in rising order."""
        known = self.InspectedK.tolist()
        self._require_problem("addK")
        new = [k for k in read_klist(klist, self.NumObservations) if k not in known]
        trials = self._trials + (self._evaluate(new) if new else [])
        return self._with(sorted(trials, key=lambda trial: trial.k))

    def compact(self) -> Self:
        """Without X, OptimalY and Missing."""
        small = self._with(trial._replace(solution=None) for trial in self._trials)
        small._problem = None
        return small

    def plot(self, ax: Any = None) -> Any:
        """Draw the criterion against k, in `ax` or the current axes, and return the line."""
        from matclust.evaluation._criterion_plot import draw_criterion

        values = self.CriterionValues
        errors = getattr(self, "SE", None)
        return draw_criterion(ax, self.InspectedK, values, errors, self._best(), self.CriterionName)

    def __repr__(self) -> str:
        names = ("NumObservations", "InspectedK", "CriterionValues", "OptimalK")
        lines = (f"{name:>19}: {_in_short_format(getattr(self, name))}" for name in names)
        return "\n".join([f"  {type(self).__name__} with properties:", "", *lines])

    def _with(self, trials: Iterable[Trial]) -> Self:
        other = copy(self)
        other._trials = list(trials)
        return other

    def _require_problem(self, job: str) -> Problem:
        if self._problem is None:
            raise InputError(
                "stats:evalclusters:CompactObject", f"{job} needs X, which compact drops."
            )
        if self._problem.clust is None:
            raise InputError(
                "stats:evalclusters:NoClusteringFunction",
                f"{job} cannot cluster, since the solutions were given as a matrix.",
            )
        return self._problem

    def _evaluate(self, ks: Sequence[int]) -> list[Trial]:
        """Cluster the data for each k in turn, and score the solutions."""
        problem = self._require_problem("evalclusters")
        rows = problem.rows()
        trials = list[Trial]()
        require_memory(8 * len(rows) * len(ks), "Keeping a solution for each k", "Try fewer.")
        with Progress("evalclusters", len(ks)) as progress:
            solve = clusterer(problem.clust, problem.measure, rows)
            score = self._scorer(problem, rows)
            for k in ks:
                groups = solve(k)
                trials.append(Trial(k, groups, *score(groups)))
                progress.reach(len(trials))
        return trials

    @abstractmethod
    def _scorer(self, problem: Problem, rows: np.ndarray) -> Scorer:
        """The criterion, made ready for these rows."""

    def _best(self) -> int | None:
        """The place of the best trial. Of equal ones, that with the fewest clusters."""
        order = self.InspectedK.argsort(kind="stable")
        known = order[~np.isnan(self.CriterionValues[order])]
        return int(known[self._choose(known)]) if len(known) else None

    def _choose(self, places: np.ndarray) -> int:
        return int(self.CriterionValues[places].argmax())


def evaluated(eva: Evaluation, ks: Sequence[int]) -> Evaluation:
    """A new evaluation's results for `ks`."""
    return eva._with(eva._evaluate(ks))


def scored(eva: Evaluation, problem: Problem, solutions: Sequence[Groups]) -> Evaluation:
    """A new evaluation's results for given solutions."""
    score = eva._scorer(problem, problem.rows())
    return eva._with(Trial(len(groups.levels), None, *score(groups)) for groups in solutions)


def read_klist(klist: Any, n: int) -> list[int]:
    """Numbers of clusters for n rows, each once, in the order given."""
    ks = [whole_number(k, "Each value in KList", BAD_KLIST) for k in vector(klist, "KList")]
    if max(ks, default=0) > n:
        raise InputError(BAD_KLIST, f"KList goes up to {max(ks)}, but X has {n} complete rows.")
    return list(dict.fromkeys(ks))


def _in_short_format(value: Any) -> str:
    """A number or a row, as MATLAB's `format short` displays a property."""

    def word(x: float) -> str:
        if not np.isfinite(x):
            return str(x).replace("nan", "NaN").replace("inf", "Inf")
        if x == round(x) and abs(x) < 1e9:
            return str(round(x))
        return f"{x:.4f}" if 1e-3 <= abs(x) < 1e3 else f"{x:.4e}"

    words = [word(x) for x in np.ravel(value).tolist()]
    return words[0] if len(words) == 1 else f"[{' '.join(words)}]"


class CalinskiHarabaszEvaluation(Evaluation):
    """The variance between clusters over that within them. The highest is best."""

    CriterionName = "CalinskiHarabasz"

    def _scorer(self, problem: Problem, rows: np.ndarray) -> Scorer:
        rows = within_range(rows)[0]
        return lambda groups: (criteria.calinski_harabasz(rows, groups.codes), None)


class DaviesBouldinEvaluation(Evaluation):
    """The clusters' radii over the gaps between their centres. The lowest is best."""

    CriterionName = "DaviesBouldin"

    def _scorer(self, problem: Problem, rows: np.ndarray) -> Scorer:
        rows = within_range(rows)[0]
        return lambda groups: (criteria.davies_bouldin(rows, groups.codes), None)

    def _choose(self, places: np.ndarray) -> int:
        return int(self.CriterionValues[places].argmin())


class SilhouetteEvaluation(Evaluation):
    """The mean silhouette value. The highest is best."""

    CriterionName = "Silhouette"

    def __init__(self, problem: Problem, priors: str) -> None:
        super().__init__(problem)
        self.Distance = _distance.as_given(problem.measure)
        self.ClusterPriors = priors

    @property
    def ClusterSilhouettes(self) -> list[np.ndarray]:
        """For each of InspectedK, each cluster's mean silhouette value."""
        return [trial.detail.copy() for trial in self._trials]

    def _scorer(self, problem: Problem, rows: np.ndarray) -> Scorer:
        metric = _distance.metric_for(problem.measure, rows)

        def score(groups: Groups) -> tuple[float, np.ndarray]:
            if len(groups.levels) == 1:
                return np.nan, np.full(1, np.nan)
            values = _distance.cluster_distances(metric, rows, groups.codes).silhouettes(
                groups.codes
            )
            means = np.bincount(groups.codes, values) / groups.counts()
            return float((means if self.ClusterPriors == "equal" else values).mean()), means

        return score
