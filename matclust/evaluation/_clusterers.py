"""The ways in which evalclusters comes by a solution for each k."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, real_array
from matclust._compat.groups import Groups, label_array, read_groups
from matclust._compat.options import Choices
from matclust._compat.scalars import shown
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.distance._arguments import Distance
from matclust.errors import InputError
from matclust.evaluation._distance import DistanceArgument, spelling
from matclust.hierarchy._cuts import cut_into
from matclust.hierarchy._linkage_arguments import link_table, link_vector
from matclust.hierarchy._methods import METHODS
from matclust.partition._kmeans.data import screen
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.partition._kmeans.request import Request
from matclust.partition._kmeans.rows import Rows

BAD_CLUST = "stats:evalclusters:BadClust"

_REPLICATES = 5
_ALGORITHMS = Choices.of("clust, as text,", BAD_CLUST, "kmeans", "linkage", "gmdistribution")
_EUCLIDEAN = ("squaredeuclidean", "euclidean")
_KMEANS_METRICS = KMEANS_METRICS | dict.fromkeys(_EUCLIDEAN, KMEANS_METRICS["sqeuclidean"])


def read_algorithm(clust: str, measure: DistanceArgument) -> str:
    """The algorithm's full name, if it can work with that distance."""
    name = _ALGORITHMS.match(clust)
    if name == "kmeans" and _name(measure) not in _KMEANS_METRICS:
        raise InputError(
            "stats:evalclusters:BadDistance",
            f"'kmeans' cannot cluster by {spelling(_name(measure)) or 'such'} distances. To use "
            "them only for judging, pass lambda X, k: kmeans(X, k, 'Replicates', 5) as clust.",
        )
    return name


def _name(measure: DistanceArgument) -> str:
    return measure.name if isinstance(measure, Distance) and isinstance(measure.name, str) else ""


def clusterer(clust: Any, measure: DistanceArgument, X: np.ndarray) -> Callable[[int], Groups]:
    """A function from k to a solution for the complete rows X. What all k share is done once."""
    if callable(clust):
        return partial(_by_function, clust, X)
    if clust == "gmdistribution":
        return partial(_by_mixture, X)
    if clust == "kmeans":
        metric = _KMEANS_METRICS[_name(measure)]
        ready, _, largest = screen(X, metric)
        rows = Rows(metric, rescaled(ready, scale_exponent(largest)))
        return lambda k: _numbered(Request(k, metric, replicates=_REPLICATES).run(rows).labels, k)
    if len(X) == 1:
        return lambda k: _numbered(np.zeros(1), 1)
    if isinstance(measure, np.ndarray):
        tree = link_vector(measure, len(X), METHODS["average"])
    elif _name(measure) in _EUCLIDEAN:
        tree = link_table(X, METHODS["ward"], Distance())[0]
    else:
        tree = link_table(X, METHODS["average"], measure)[0]
    return lambda k: _numbered(cut_into(tree, k) - 1, k)


def _numbered(codes: np.ndarray, k: int) -> Groups:
    return Groups(codes.astype(np.int64), np.arange(1, k + 1, dtype=np.int64)).used()


def _by_mixture(X: np.ndarray, k: int) -> Groups:
    from matclust.mixture.fitgmdist import fitgmdist

    gm = fitgmdist(X, k, SharedCovariance=True, Replicates=_REPLICATES)
    labels = gm.cluster(X)
    return _numbered(labels - 1, k)


def _by_function(function: Callable[..., Any], X: np.ndarray, k: int) -> Groups:
    what = f"The result of clust for k = {k}"
    try:
        answer = function(X.copy(), k)
    except Exception as error:
        raise InputError(BAD_CLUST, f"The function clust failed for k = {k}: {error}") from error
    if len(shape := label_array(answer, what).shape) == 2 and shape == (len(X), k):
        scores = real_array(answer, what) if k > 1 else np.ones(shape)
        answer = np.where(np.isnan(scores).any(axis=1), np.nan, scores.argmax(axis=1) + 1)
    groups = read_groups(answer, what, len(X)).used()
    if groups.codes.min() < 0:
        raise InputError(BAD_CLUST, f"{what} has no label for row {groups.codes.argmin() + 1}.")
    return groups


def read_solutions(clust: Any, n: int) -> list[Groups]:
    """The columns of a matrix of labels. A vector is one solution."""
    if is_pandas(clust, "DataFrame"):
        columns = [column for _, column in clust.items()]
    else:
        labels = label_array(clust, "clust")
        columns = list(labels.T) if labels.ndim == 2 and len(labels) == n else [labels]
        if labels.ndim == 2 and len(labels) not in (1, n):
            columns = []
    if not columns:
        raise InputError(
            BAD_CLUST,
            f"clust must have a row for each of the {n} observations, and a solution in each "
            f"column; it is {shown(np.asarray(clust))}.",
        )
    return [read_groups(column, "clust", n) for column in columns]
