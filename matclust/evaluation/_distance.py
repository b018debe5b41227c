"""The distance argument of silhouette and evalclusters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust._compat.arrays import is_vector, real_array
from matclust._compat.options import Choices
from matclust._compat.scalars import is_default, shown
from matclust.distance._arguments import Distance, Handle, fit
from matclust.distance._domains import Domain
from matclust.distance._metrics import COSINE, METRICS
from matclust.distance._pairwise import Metric
from matclust.distance._terms import Finish
from matclust.distance._unit_rows import zero_norm_rows
from matclust.errors import InputError, InputTypeError, listed
from matclust.evaluation import _silhouette as silhouette

# MATLAB's spelling here, and pdist's.
_MATLAB_NAMES = {
    "sqEuclidean": "squaredeuclidean",
    "Euclidean": "euclidean",
    "cityblock": "cityblock",
    "cosine": "cosine",
    "correlation": "correlation",
    "Hamming": "hamming",
    "Jaccard": "jaccard",
}
_NAMES = Choices(
    "Distance",
    "stats:silhouette:UnknownDistance",
    _MATLAB_NAMES,
    {
        name: name
        for name, spec in METRICS.items()
        if spec.symmetric and name not in map(str.lower, _MATLAB_NAMES)
    },
)

DistanceArgument = Distance | np.ndarray  # An array is a vector of distances.


def read_distance_argument(
    distance: Any, parameters: Sequence[Any] = (), given: Any = None
) -> DistanceArgument:
    """A name, a function or a `pdist` vector, with the arguments and options that follow it."""
    if callable(distance):
        return Distance(Handle(distance, "silhouette", parameters))
    if is_default(distance) or isinstance(distance, str):
        name = "squaredeuclidean" if is_default(distance) else _NAMES.match(distance)
        row = METRICS[name]
        spare = [*parameters[row.takes_parameter :], *(set(given or ()) - set(row.options))]
        measure: DistanceArgument = Distance(name, next(iter(parameters), None), given or {})
    else:
        measure = _read_vector(distance)
        spare = [*parameters, *(given or ())]
    if spare:
        raise InputTypeError(
            "matclust:UnusedParameter", f"This distance has no use for {shown(spare[0])}."
        )
    return measure


def spelling(name: str) -> str:
    """pdist's name for a distance, as silhouette and evalclusters spell it."""
    return next((word for word, meaning in _MATLAB_NAMES.items() if meaning == name), name)


def as_given(measure: DistanceArgument) -> Any:
    """The name, function or vector that `measure` was read from."""
    if isinstance(measure, np.ndarray):
        return measure
    return spelling(measure.name) if isinstance(measure.name, str) else measure.name.function


def _read_vector(value: Any) -> np.ndarray:
    y = real_array(value, "Distance")
    if not is_vector(y):
        raise InputError(
            "stats:silhouette:DistanceMatrixNotUpperTri",
            f"Distances must come as a vector, as pdist gives them; these are {shown(y)}. For a "
            "square matrix D, pass squareform(D).",
        )
    if y.size and np.fmin.reduce(y, None) < 0:
        raise InputError(
            "matclust:NegativeDistance",
            f"A distance cannot be negative, but number {(y < 0).argmax() + 1} of the vector is.",
        )
    return y.ravel()


def check_vector(y: np.ndarray, n: int) -> None:
    """Refuse a vector that does not have one distance for each pair of n rows."""
    if len(y) != n * (n - 1) // 2:
        raise InputError(
            "stats:silhouette:DistanceMatrixSizeMismatch",
            f"{n} rows have {n * (n - 1) // 2} pairs, but {len(y)} distances were given.",
        )


def fit_rows(distance: Distance, X: Any) -> tuple[Metric | Handle, np.ndarray]:
    """As `fit`, but silent on rows that have no direction: see `check_directions`."""
    domain = METRICS[distance.name].domain if isinstance(distance.name, str) else Domain.ANY
    metric, (rows,) = fit("pdist", distance, check_rows=domain.is_enforced, X=X)
    return metric, rows


def metric_for(measure: DistanceArgument, X: np.ndarray) -> Metric | Handle | np.ndarray:
    """What `cluster_distances` takes, for rows that are numbers already."""
    return measure if isinstance(measure, np.ndarray) else fit_rows(measure, X)[0]


def check_directions(metric: Metric | Handle | np.ndarray, X: np.ndarray, kept: np.ndarray) -> None:
    """Refuse, among the rows that are kept, one that the metric cannot place."""
    if not isinstance(metric, Metric):
        return
    if metric.weights is not None and np.isinf(metric.weights).any():
        columns = listed("column", np.flatnonzero(np.isinf(metric.weights)))
        raise InputError("matclust:MissingDistances", f"X has no scale in {columns}.")
    if metric.finish not in (Finish.ONE_MINUS, Finish.ONE_MINUS_ABSOLUTE):
        return
    centred = metric is not COSINE
    if (lost := zero_norm_rows(X, centred) & kept).any():
        cause = "is constant along" if centred else "is all zeros in"
        raise InputError(
            "stats:silhouette:InappropriateDistance",
            f"X {cause} {listed('row', np.flatnonzero(lost))}. Such a row has no direction, so "
            "this distance cannot measure from it. Leave it out, or choose another distance.",
        )


def cluster_distances(
    metric: Metric | Handle | np.ndarray, X: Any, codes: np.ndarray
) -> silhouette.ClusterDistances:
    """How far the rows whose code is not -1 are from each other's clusters."""
    kept = codes >= 0
    if isinstance(metric, np.ndarray):
        found = silhouette.of_pairs(metric, codes)
    else:
        rows, codes = (X, codes) if kept.all() else (X[kept], codes[kept])
        if isinstance(metric, Metric):
            found = silhouette.of_rows(metric, rows, codes)
        else:
            numbers = np.flatnonzero(kept).tolist()
            found = silhouette.of_blocks(
                lambda start, stop: np.array(
                    [metric(X, row, rows).astype(np.float64) for row in numbers[start:stop]]
                ),
                codes,
            )
    valid = (found.own >= 0) & (found.own < np.inf) & (found.other >= 0)
    if codes.max() > 0:
        valid &= found.other < np.inf
    if not valid.all():
        raise InputError(
            "matclust:MissingDistances",
            "Distances must be finite and not negative, but the means of those from "
            f"{listed('row', np.flatnonzero(kept)[~valid])} are not.",
        )
    return found
