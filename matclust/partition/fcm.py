"""fcm: fuzzy c-means."""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError, counted
from matclust.partition import _fcm
from matclust.partition._blocks import to_blocks
from matclust.partition._data import finite_rows
from matclust.partition.fcm_options import fcmOptions
from matclust.sampling import _stream as stream

_VECTOR_FIELDS = ("Exponent", "MaxNumIteration", "MinImprovement", "Verbose")
_AUTO_COUNTS = range(2, 12)


class _Solution(NamedTuple):
    centres: np.ndarray
    last: _fcm.Step
    history: np.ndarray
    validity: float


def fcm(data: Any, k: Any = None, options: Any = None, *, nargout: int | None = None) -> Any:
    """Fuzzy c-means: give each row a degree of membership in every cluster.

    ::

        [centers, U, objFcn] = fcm(data, k)
        [centers, U, objFcn] = fcm(data, k, [exponent, iterations, improvement, display])
        [centers, U, objFcn, info] = fcm(data, fcmOptions(...))

    Parameters
    ----------
    data : array_like
        n-by-p, without NaN or Inf.
    k : int or fcmOptions, optional
        The number of clusters, or all the settings. By default 2 to 11 clusters are tried, and
        the solution with the lowest Xie-Beni index is returned.
    options : array_like, default [2, 100, 1e-5, 1]
        Exponent, MaxNumIteration, MinImprovement and Verbose of `fcmOptions`. NaN, or a shorter
        vector, leaves the default.

    Returns
    -------
    centers : ndarray
        k-by-p.
    U : ndarray
        k-by-n memberships: a row for each cluster. Each column sums to 1, and
        ``U.argmax(axis=0) + 1`` gives labels.
    objFcn : ndarray
        The objective after each iteration.
    info : SimpleNamespace
        OptimalNumClusters, and for each number in NumClusters: ClusterCenters,
        FuzzyPartitionMatrix, ObjectiveFcnValue, CovarianceMatrix and ValidityIndex.

    See Also
    --------
    fcmOptions, subclust, kmeans, fitgmdist

    References
    ----------
    J. C. Bezdek, Pattern Recognition with Fuzzy Objective Function Algorithms, Plenum, 1981.

    Examples
    --------
    >>> [centers, U] = fcm([0, 1, 10, 11], fcmOptions(NumClusters=2, Verbose=False))
    >>> sorted(centers.round(2).ravel().tolist()), U.shape
    ([0.5, 10.5], (2, 4))
    """
    wanted = outputs("fcm", 4, nargout)
    settings = _read_settings(k, options)
    X = finite_rows(data, "data", "fcm")
    counts = _cluster_counts(settings, *X.shape)
    stored = 4 * max(counts) + sum(counts) * (wanted.count > 3)
    require_memory(8 * len(X) * stored, "The memberships", "Use fewer clusters.")
    dtype = X.dtype
    origin = X.mean(axis=0, dtype=np.float64)
    X = X - origin
    solutions = _solve_each(X, origin, counts, settings)
    kept = list(solutions) if wanted.count > 3 else []
    best = min(kept or solutions, key=lambda solution: solution.validity)
    U = best.last.memberships().astype(dtype, copy=False) if wanted.count > 1 else None
    return wanted.give(best.centres.astype(dtype), U, best.history, kept and _info(kept, best))


def _read_settings(k: Any, options: Any) -> fcmOptions:
    if isinstance(k, fcmOptions) and is_default(options):
        return k
    if isinstance(k, fcmOptions) or isinstance(options, fcmOptions):
        raise InputTypeError(
            "matclust:fcm:MixedForms",
            "Write fcm(data, fcmOptions(NumClusters=k, ...)), or fcm(data, k, vector).",
        )
    values = [] if is_default(options) else vector(options, "options").tolist()
    named = zip(_VECTOR_FIELDS, values, strict=False)
    given = {name: value for name, value in named if not np.isnan(value)}
    return fcmOptions(NumClusters=k, **given | {"Verbose": bool(given.get("Verbose", True))})


def _cluster_counts(settings: fcmOptions, n: int, p: int) -> list[int]:
    automatic = isinstance(settings.NumClusters, str)
    centres = settings.ClusterCenters
    if not automatic:
        counts = np.ravel(settings.NumClusters).tolist()
    elif centres is not None:
        counts = [len(centres)]
    else:
        counts = [k for k in _AUTO_COUNTS if k < max(n, 3)]
    if max(counts) > n:
        raise InputError(
            "matclust:fcm:TooManyClusters",
            f"There cannot be {max(counts)} clusters, as data has only {counted(n, 'row')}.",
        )
    if centres is not None and (counts != [len(centres)] or centres.shape[1] != p):
        raise InputError(
            "matclust:fcm:MisshapedCenters",
            f"ClusterCenters needs a row for each cluster, and data's {p} columns; its size is "
            f"{centres.shape}, and NumClusters is {settings.NumClusters}.",
        )
    return counts


def _solve_each(
    X: np.ndarray, origin: np.ndarray, counts: list[int], settings: fcmOptions
) -> Iterator[_Solution]:
    """A run for each count. 'auto' passes over those that leave a covariance singular."""
    failures = []
    for count in counts:
        try:
            yield _solve(X, origin, count, settings)
        except InputError as singular:
            failures.append(singular)
            if not isinstance(settings.NumClusters, str) or len(failures) == len(counts):
                raise failures[0] from None


def _solve(X: np.ndarray, origin: np.ndarray, k: int, settings: fcmOptions) -> _Solution:
    """One run, on rows from which `origin` has been subtracted."""
    exponent, metric = settings.Exponent, settings.DistanceMetric
    limits = settings.MaxNumIteration, settings.MinImprovement
    if settings.ClusterCenters is None:
        U = stream.uniforms(k * len(X)).reshape(-1, k).T
        U /= U.sum(axis=0)
        if metric == "fmle":  # Its exponential distance needs a good start.
            U = _fcm.converge(_fcm.euclidean_steps(X, U, exponent), *limits, False)[0].memberships()
    else:
        U = _fcm.memberships(to_blocks(X), settings.ClusterCenters - origin, exponent)
    if metric == "euclidean":
        steps = _fcm.euclidean_steps(X, U, exponent)
    else:
        steps = _fcm.elliptical_steps(X, U, exponent, likelihood=metric == "fmle")
    last, history = _fcm.converge(steps, *limits, settings.Verbose)
    validity = _fcm.xie_beni(history[-1], last.centres, len(X))
    return _Solution(last.centres + origin, last, history, validity)


def _info(solutions: list[_Solution], best: _Solution) -> SimpleNamespace:
    covariances = [each.last.covariances for each in solutions]
    return SimpleNamespace(
        NumClusters=np.array([len(each.centres) for each in solutions]),
        ClusterCenters=[each.centres for each in solutions],
        FuzzyPartitionMatrix=[each.last.memberships() for each in solutions],
        ObjectiveFcnValue=[each.history for each in solutions],
        CovarianceMatrix=[np.moveaxis(each, 0, 2) for each in covariances if each is not None],
        ValidityIndex=np.array([each.validity for each in solutions]),
        OptimalNumClusters=len(best.centres),
    )
