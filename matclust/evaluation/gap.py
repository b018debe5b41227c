"""What evalclusters returns for the gap statistic, which clusters reference sets too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from matclust._compat.scalars import whole_number
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.evaluation import _criteria as criteria
from matclust.evaluation import _distance
from matclust.evaluation._clusterers import clusterer
from matclust.evaluation.evaluations import Evaluation, Problem, Scorer, Trial


class GapEvaluation(Evaluation):
    """How much tighter the clusters are than those of uniform data."""

    CriterionName = "Gap"

    def __init__(self, problem: Problem, sets: int, reference: str, search: str) -> None:
        super().__init__(problem)
        self.Distance = _distance.as_given(problem.measure)
        self.B = sets
        self.ReferenceDistribution, self.SearchMethod = reference, search

    @property
    def LogW(self) -> np.ndarray:
        """For each of InspectedK, the log of the data's dispersion within clusters."""
        return np.array([trial.value for trial in self._trials])

    @property
    def ExpectedLogW(self) -> np.ndarray:
        """Its mean over the reference sets."""
        return np.array([trial.detail.mean() for trial in self._trials])

    @property
    def StdLogW(self) -> np.ndarray:
        """Its standard deviation over them, with the divisor B."""
        with np.errstate(invalid="ignore"):
            return np.array([trial.detail.std() for trial in self._trials])

    @property
    def SE(self) -> np.ndarray:
        """The standard error of the gap."""
        return self.StdLogW * np.sqrt(1 + 1 / self.B)

    @property
    def CriterionValues(self) -> np.ndarray:
        """The gap, for each of InspectedK."""
        with np.errstate(invalid="ignore"):
            return self.ExpectedLogW - self.LogW

    def increaseB(self, nref: Any) -> Self:
        """With `nref` more reference sets."""
        sets = whole_number(nref, "nref", "stats:evalclusters:BadB")
        more = self._references(self._require_problem("increaseB"), self.InspectedK.tolist(), sets)
        pairs = zip(self._trials, more, strict=True)
        other = self._with(t._replace(detail=np.append(t.detail, logs)) for t, logs in pairs)
        other.B += sets
        return other

    def _evaluate(self, ks: Sequence[int]) -> list[Trial]:
        # MATLAB's order on the random stream: all the reference sets, then the data, last k first.
        references = self._references(self._require_problem("evalclusters"), ks, self.B)
        pairs = zip(reversed(super()._evaluate(ks[::-1])), references, strict=True)
        return [trial._replace(detail=logs) for trial, logs in pairs]

    def _references(self, problem: Problem, ks: Sequence[int], sets: int) -> np.ndarray:
        """log W for each k, in each of that many new reference sets."""
        require_memory(8 * len(ks) * sets, f"{sets:,} reference sets", "Use a smaller B.")
        logs = np.empty((len(ks), sets))
        box = criteria.ReferenceBox(
            problem.rows().astype(np.float64), self.ReferenceDistribution == "PCA"
        )
        with Progress("reference sets", sets) as progress:
            for number in range(sets):
                rows = box.draw()
                solve = clusterer(problem.clust, problem.measure, rows)
                score = self._scorer(problem, rows)
                logs[:, number] = [score(solve(k))[0] for k in ks]
                progress.reach(number + 1)
        return logs

    def _scorer(self, problem: Problem, rows: np.ndarray) -> Scorer:
        metric = _distance.metric_for(problem.measure, rows)
        return lambda groups: (
            _distance.cluster_distances(metric, rows, groups.codes).log_w(groups.codes),
            None,
        )

    def _choose(self, places: np.ndarray) -> int:
        first = self.SearchMethod == "firstMaxSE"
        return criteria.gap_choice(self.CriterionValues[places], self.SE[places], first)
