"""The options Distance, P, Cov and Scale, as the neighbour and graph functions spell them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from matclust._compat.options import Options
from matclust._compat.scalars import shown
from matclust.distance._arguments import Distance, read_distance
from matclust.distance._metrics import METRICS
from matclust.errors import InputError, InputTypeError

METRIC_OPTIONS = ("Distance", "P", "Cov", "Scale")

_PARAMETER_OF = {"P": "minkowski", "Cov": "mahalanobis", "Scale": "seuclidean"}
_DISTANCE_ONLY = Options("pdist2", extra=("Distance",))


def is_precomputed(given: Mapping[str, Any]) -> bool:
    """Whether Distance is 'precomputed', or a prefix of it."""
    name = given.get("Distance")
    return isinstance(name, str) and bool(name) and "precomputed".startswith(name.lower())


def read_metric(function: str, given: Mapping[str, Any], default: str = "euclidean") -> Distance:
    """The distance that the parsed options name, with its parameter."""
    name = given.get("Distance", default)
    if given.keys().isdisjoint(METRIC_OPTIONS):
        return Distance(default)
    if isinstance(name, str) and len(name) > 1 and "sqeuclidean".startswith(name.lower()):
        name = "squaredeuclidean"
    distance = read_distance("pdist2", _DISTANCE_ONLY, (), {"Distance": name})
    spec = METRICS[distance.name] if isinstance(distance.name, str) else None
    if spec and (not spec.symmetric or "Labels" in spec.options):
        raise InputError(
            f"stats:{function}:BadDistance",
            f"{function} cannot use {distance.name!r}. pdist2 can, also with 'Smallest'.",
        )
    for option, owner in _PARAMETER_OF.items():
        if option in given:
            if distance.name not in (owner, "fast" + owner):
                raise InputTypeError(
                    f"stats:{function}:InvalidDistanceParameter",
                    f"{option} is only for the Distance {owner!r}, and this one is {shown(name)}.",
                )
            distance = distance._replace(parameter=given[option])
    return distance
