"""The table of distances: each name, its parameter, and what it asks of the data."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import place, vector
from matclust._compat.scalars import number
from matclust.distance import _transforms as metrics
from matclust.distance._pairwise import EUCLIDEAN, Metric
from matclust.distance._quadratic import bnorm, mahalanobis
from matclust.errors import InputError, listed, warn
from matclust.stats._moments import moments_skipping_nan

Tables = Mapping[str, np.ndarray]  # By argument name; X comes first.


class Row(NamedTuple):
    """How a named distance is made from the call, its data, a parameter and weights."""

    build: Callable[[str, Tables, Any, Any], Metric]
    parameter: bool = False
    options: tuple[str, ...] = ()


def _plain(metric: Metric) -> Row:
    return Row(lambda *_: metric)


def _per_column(value: Any, name: str, identifier: str, columns: int) -> np.ndarray:
    values = vector(value, name).astype(np.float64)
    if len(values) != columns:
        raise InputError(
            identifier,
            f"{name} needs one value for each of {columns} columns; it has {len(values)}.",
        )
    if len(bad := np.flatnonzero(~((values >= 0) & (values < np.inf)))):
        raise InputError(
            identifier,
            f"{name} must be finite and not negative; value {bad[0] + 1} is {values[bad[0]]:g}.",
        )
    return values


def read_weights(weights: Any, columns: int) -> np.ndarray:
    """The option Weights: one for each column, and all 1 by default."""
    if weights is None:
        return np.ones(columns)
    return _per_column(weights, "Weights", "matclust:InvalidWeights", columns)


def read_exponent(power: Any, identifier: str) -> float:
    """Minkowski's exponent, which is 2 by default."""
    power = 2.0 if power is None else number(power, "The exponent", identifier)
    if power <= 0:
        raise InputError(identifier, f"The exponent must be above 0; it is {power:g}.")
    return power


def _minkowski(call: str, tables: Tables, power: Any, weights: Any) -> Metric:
    power = read_exponent(power, f"stats:{call}:InvalidExponent")
    if weights is not None:
        weights = read_weights(weights, tables["X"].shape[1])
    return metrics.minkowski(power, weights)


def _seuclidean(call: str, tables: Tables, scales: Any, _: Any) -> Metric:
    X = tables["X"]
    if scales is None:
        scales, fault, where = moments_skipping_nan(X)[1], "ConstantColumns", "X is constant in"
    else:
        scales = _per_column(scales, "The scale S", f"stats:{call}:InvalidWeights", X.shape[1])
        fault, where = "ZeroInverseWeights", "The scale S is 0 for"
    if not scales.all() and (len(X) > 1 or len(tables) > 1):
        warn(
            f"stats:{call}:{fault}",
            f"{where} {listed('column', np.flatnonzero(scales == 0))}, so standardised distances "
            "are NaN or Inf. Leave that out.",
        )
    return metrics.standardised(scales)


def _cosine(call: str, tables: Tables, *_: Any) -> Metric:
    for name, X in tables.items():
        if len(flat := metrics.flat_rows(X, False)):
            warn(
                f"stats:{call}:ZeroPoints",
                f"{name} is all zeros in {listed('row', flat)}. Such a row has no "
                "direction, so its cosine distances are NaN.",
            )
    return metrics.COSINE


def _correlated(metric: Metric, fault: str) -> Row:
    def build(call: str, tables: Tables, *_: Any) -> Metric:
        for name, X in tables.items():
            if len(flat := metrics.flat_rows(X, True)):
                warn(
                    f"stats:{call}:{fault}",
                    f"{name} is constant along {listed('row', flat)}. Such a "
                    "row has no correlation, so its distances are NaN.",
                )
        return metric

    return Row(build)


def _jaccard(call: str, tables: Tables, *_: Any) -> Metric:
    if tables["X"].shape[1] > (most := metrics.MOST_JACCARD_COLUMNS):
        raise InputError("matclust:TooManyColumns", f"jaccard takes at most {most:,} columns.")
    empty = {name: np.flatnonzero(~X.any(axis=1)) for name, X in tables.items()}
    if all(len(rows) > (len(tables) == 1) for rows in empty.values()):
        warn(
            "matclust:ZeroPoints",
            f"X is all zeros in {listed('row', empty['X'])}. The jaccard distance between two "
            "such rows is NaN.",
        )
    return metrics.JACCARD


def require_amounts(tables: Tables, what: str, *, shares: bool = False) -> None:
    """Refuse negative data, and with `shares` also rows that cannot be scaled to sum to 1."""
    for name, X in tables.items():
        if (negative := X < 0).any():
            at = int(negative.argmax())
            raise InputError(
                "matclust:NegativeData",
                f"{what} is for data of 0 or more, but {name} is negative at "
                f"{place(X.shape, at)}: {X.flat[at]:g}.",
            )
        if shares and len(bad := np.flatnonzero(~X.any(axis=1) | np.isinf(X).any(axis=1))):
            raise InputError(
                "matclust:NotADistribution",
                f"{what} scales each row to sum to 1, but {name} sums to 0 or Inf in "
                f"{listed('row', bad)}.",
            )


def _lance(call: str, tables: Tables, *_: Any) -> Metric:
    require_amounts(tables, "The Lance-Williams distance")
    return metrics.LANCE


def _kullback_leibler(call: str, tables: Tables, *_: Any) -> Metric:
    if len(tables) == 1:
        raise InputError(
            "matclust:NotSymmetric",
            "The Kullback-Leibler divergence is not symmetric, so one value cannot stand for a "
            "pair. pdist2(X, X, 'kl') gives both directions.",
        )
    require_amounts(tables, "The Kullback-Leibler divergence", shares=True)
    return metrics.KULLBACK_LEIBLER


_SEUCLIDEAN = Row(_seuclidean, True)

MATLAB_METRICS = {
    "euclidean": _plain(EUCLIDEAN),
    "squaredeuclidean": _plain(metrics.SQUARED_EUCLIDEAN),
    "seuclidean": _SEUCLIDEAN,
    "mahalanobis": Row(mahalanobis, True),
    "cityblock": _plain(metrics.CITYBLOCK),
    "minkowski": Row(_minkowski, True, ("Weights",)),
    "chebychev": _plain(metrics.CHEBYCHEV),
    "cosine": Row(_cosine),
    "correlation": _correlated(metrics.CORRELATION, "ConstantPoints"),
    "spearman": _correlated(metrics.SPEARMAN, "TiedPoints"),
    "hamming": _plain(metrics.HAMMING),
    "jaccard": Row(_jaccard),
    "fasteuclidean": _plain(EUCLIDEAN),
    "fastsquaredeuclidean": _plain(metrics.SQUARED_EUCLIDEAN),
    "fastseuclidean": _SEUCLIDEAN,
}
COURSE_METRICS = {
    "bnorm": Row(bnorm, True),
    "lance": Row(_lance),
    # Once each unordered column is replaced by its class shares, MinkovDM is Minkowski's distance.
    "minkovdm": Row(_minkowski, True, ("Weights", "Labels", "Categorical")),
    "abscorrelation": _correlated(metrics.ABSOLUTE_CORRELATION, "ConstantPoints"),
    "kl": Row(_kullback_leibler),
}
METRICS = MATLAB_METRICS | COURSE_METRICS
