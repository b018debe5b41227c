"""The distance of a run: as arguments, as code, and measured on a sample of the items."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np

from matclust.distance._metrics import METRICS
from matclust.errors import MatclustWarning
from matclust.report.choice import PAIRS_SAMPLE, SAMPLE, Judge, dithered, sample
from matclust.report.clustering import Line, silhouette_metric
from matclust.report.dataset.data import Data
from matclust.report.recipe import arguments


class Distance(NamedTuple):
    """A metric, with Minkowski's exponent if one was given."""

    metric: str
    exponent: float | None = None
    given: bool = False  # Whether X is the square table of distances itself.

    def arguments(self) -> list[Any]:
        """The arguments of `pdist` that follow X."""
        name = "squaredeuclidean" if self.metric == "sqeuclidean" else self.metric
        return [name] if self.exponent is None else [name, self.exponent]

    def condensed(self, X: np.ndarray, items: np.ndarray) -> np.ndarray:
        """The distances between some items."""
        from matclust import pdist, squareform

        with warnings.catch_warnings(action="ignore", category=MatclustWarning):
            if self.given:
                return squareform(X[np.ix_(items, items)])
            # Two metrics scale by the columns' spread, and a sample may have none.
            return np.nan_to_num(pdist(X[items], *self.arguments()))

    def linking(self, X: np.ndarray, method: str) -> tuple[Any, ...]:
        """The arguments of `linkage`."""
        if self.given:
            return self.condensed(X, np.arange(len(X))), method
        return X, method, self.arguments()

    def code(self) -> tuple[str, str]:
        """`arguments` in MATLAB and in Python."""
        python = arguments(*self.arguments())
        return (METRICS[self.metric].matlab_handle if not self.given else "") or python, python

    def pdist_call(self) -> tuple[str, ...]:
        """The expression for all the distances, in MATLAB and in Python."""
        return tuple("squareform(X)" if self.given else f"pdist(X, {code})" for code in self.code())

    def linkage_line(self, method: str) -> Line:
        """The statement that makes the tree."""
        matlab, python = self.code()
        if self.given or matlab != python:
            return Line(*(f"Z = linkage({call}, {method!r})" for call in self.pdist_call()))
        if self.exponent is not None:
            matlab, python = f"{{{matlab}}}", f"[{python}]"
        return Line(*(f"Z = linkage(X, {method!r}, {code})" for code in (matlab, python)))


def judge_sample(
    data: Data, distance: Distance, needed: Any = (), most: int = SAMPLE
) -> tuple[Judge, np.ndarray]:
    """A judge of partitions of some items, which include those `needed`; and those items."""
    squared = silhouette_metric(distance.metric) == "sqeuclidean"
    items = sample(len(data.X), most if squared else min(most, PAIRS_SAMPLE), needed)

    def judge_of(X: np.ndarray) -> Judge:
        metric = "sqeuclidean" if squared else distance.condensed(X, np.arange(len(X)))
        return Judge(X, metric, data.is_outlier[items])

    X = data.X[np.ix_(items, items)] if distance.given else data.X[items]
    unrounded = judge_of(dithered(X, data.steps)) if data.steps.any() else None
    return judge_of(X)._replace(unrounded=unrounded), items
