"""Where EM starts: the option Start of fitgmdist."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Choices
from matclust.errors import InputError, size_text
from matclust.mixture._arguments import read_mixture
from matclust.mixture._em import EMOptions, covariances_from_scatter
from matclust.mixture._model import Mixture
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.partition._kmeans.rows import Rows
from matclust.partition._kmeans.starts import plus_rows
from matclust.sampling._draws import without_replacement
from matclust.stats._moments import standardise

_BAD_START = "stats:gmdistribution:BadStart"
_RANDOM_STARTS = Choices.of("Start", _BAD_START, "plus", "randSample")


def read_start(
    start: Any, X: np.ndarray, complete: np.ndarray, k: int, options: EMOptions
) -> Callable[[], Mixture]:
    """A function that gives each replicate's start. X holds the rows that `complete` marks."""
    if isinstance(start, str):
        return _random_start(_RANDOM_STARTS.match(start), X, k, options)
    if isinstance(start, Mapping) or hasattr(start, "mu"):
        mixture = _from_structure(start, (k, X.shape[1]), options)
    else:
        mixture = _from_labels(_read_labels(start, complete, k), X, k, options)
    return lambda: mixture


def _random_start(name: str, X: np.ndarray, k: int, options: EMOptions) -> Callable[[], Mixture]:
    scores, _, deviations = standardise(X)
    variances = deviations**2 + options.regularization
    covariance = variances[None] if options.diagonal else np.diag(variances)
    covariances = np.repeat(covariance[None], 1 if options.shared else k, axis=0)
    if options.regularization:
        scores *= deviations / np.sqrt(variances)
    scaled = Rows(KMEANS_METRICS["sqeuclidean"], scores)

    def start() -> Mixture:
        rows = plus_rows(scaled, k) if name == "plus" else without_replacement(len(X), k)
        return Mixture(np.full(k, 1 / k), X[rows], covariances)

    return start


def _from_structure(start: Any, shape: tuple[int, int], options: EMOptions) -> Mixture:
    def field(name: str) -> Any:
        return start.get(name) if isinstance(start, Mapping) else getattr(start, name, None)

    if field("mu") is None or field("Sigma") is None:
        raise InputError(_BAD_START, "A structure given as Start needs the fields mu and Sigma.")
    proportions = field("ComponentProportion")
    if proportions is None:
        proportions = field("PComponents")
    mixture = read_mixture(field("mu"), field("Sigma"), proportions)
    (k, d), covariances = shape, mixture.covariances
    if mixture.means.shape != shape:
        raise InputError(
            "stats:gmdistribution:MisshapedInitMu",
            f"Start.mu must be {k}-by-{d}; its size is {mixture.means.shape}.",
        )
    pages, height = 1 if options.shared else k, 1 if options.diagonal else d
    if covariances.shape[:2] not in ((pages, height), (1, height)):
        size = size_text((height, d, k) if pages > 1 else (height, d))
        raise InputError(
            "stats:gmdistribution:MisshapedInitCov",
            f"For this CovarianceType and SharedCovariance, Start.Sigma must be "
            f"{size}; its size is {np.shape(field('Sigma'))}.",
        )
    return mixture._replace(covariances=np.repeat(covariances, pages // len(covariances), axis=0))


def _read_labels(start: Any, complete: np.ndarray, k: int) -> np.ndarray:
    labels = vector(start, "Start, unless it is a name or a structure,")
    if len(labels) != len(complete):
        raise InputError(
            "stats:gmdistribution:MisshapedInitIdx",
            f"Start needs a label for each of the {len(complete)} rows; it has {len(labels)}.",
        )
    labels = labels[complete]
    if not np.array_equal(np.unique(labels), np.arange(1, k + 1)):
        raise InputError(
            "stats:gmdistribution:WrongInitIdx",
            f"The labels in Start must be the numbers 1 to {k}, each at least once.",
        )
    return labels.astype(np.int64) - 1


def _from_labels(labels: np.ndarray, X: np.ndarray, k: int, options: EMOptions) -> Mixture:
    means, scatter = [], []
    for j in range(k):
        members = X[labels == j]
        means.append(members.mean(axis=0))
        members -= means[-1]
        squares = (members * members).sum(axis=0)[None] if options.diagonal else members.T @ members
        scatter.append(squares)
    sizes = np.bincount(labels)
    covariances = covariances_from_scatter(np.array(scatter), sizes, len(X), options)
    return Mixture(sizes / len(X), np.array(means), covariances)
