"""fcmOptions: the settings of fuzzy c-means."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from matclust._compat.arrays import observations, vector
from matclust._compat.options import Choices, Options
from matclust._compat.scalars import is_default, nonnegative_number, number, switch, whole_number
from matclust.errors import InputError

_DEFAULTS = {
    "NumClusters": "auto",
    "Exponent": 2.0,
    "MaxNumIteration": 100,
    "MinImprovement": 1e-5,
    "DistanceMetric": "euclidean",
    "Verbose": True,
    "ClusterCenters": None,
}
OPTIONS = Options("fcmOptions", *_DEFAULTS)

_BAD_OPTION = "fuzzy:general:errFCM_InvalidOption"
_NAMES = Choices.of("A property of fcmOptions", "MATLAB:noPublicFieldForClass", *_DEFAULTS)
_AUTO = Choices.of("NumClusters, as text,", _BAD_OPTION, "auto")
_METRICS = Choices.of("DistanceMetric", _BAD_OPTION, "euclidean", "mahalanobis", "fmle")


def _cluster_counts(value: Any, name: str) -> Any:
    if isinstance(value, str):
        return _AUTO.match(value)
    counts = [whole_number(k, name, _BAD_OPTION, least=2) for k in vector(value, name)]
    return counts[0] if len(counts) == 1 else np.array(counts)


def _exponent(value: Any, name: str) -> float:
    if not 1 < (exponent := number(value, name, _BAD_OPTION)) < np.inf:
        raise InputError(_BAD_OPTION, f"{name} must be finite and above 1; it is {exponent:g}.")
    return exponent


def _centres(value: Any, name: str) -> np.ndarray:
    centres = observations(value, name).astype(np.float64)
    if len(centres) < 2 or not np.isfinite(centres).all():
        raise InputError(_BAD_OPTION, f"{name} must have 2 or more rows, without NaN or Inf.")
    return centres


_READERS: dict[str, Any] = {
    "NumClusters": _cluster_counts,
    "Exponent": _exponent,
    "MaxNumIteration": whole_number,
    "MinImprovement": partial(nonnegative_number, identifier=_BAD_OPTION),
    "DistanceMetric": lambda value, _: _METRICS.match(value),
    "Verbose": switch,
    "ClusterCenters": _centres,
}


class fcmOptions:
    """The settings that `fcm` takes.

    ::

        opt = fcmOptions()
        opt = fcmOptions(Name, Value)

    Each is also a property that can be read and set: ``opt.Exponent = 3``.

    Parameters
    ----------
    NumClusters : int, array_like or 'auto', default 'auto'
        The number of clusters, or several numbers to choose among. 'auto' tries 2 to 11.
    Exponent : float, default 2
        Above 1. The higher it is, the more the clusters overlap.
    MaxNumIteration : int, default 100
    MinImprovement : float, default 1e-5
        Stop when the objective changes by less than this.
    DistanceMetric : {'euclidean', 'mahalanobis', 'fmle'}, default 'euclidean'
        Round clusters; Gustafson and Kessel's ellipses of equal volume; or Gath and Geva's
        ellipses of any size, which start from the Euclidean solution.
    Verbose : bool, default True
        Whether to print the objective after each iteration.
    ClusterCenters : array_like, optional
        Centres to start from, in place of random memberships.

    See Also
    --------
    fcm

    Examples
    --------
    >>> opt = fcmOptions(NumClusters=3)
    >>> opt.Verbose = False
    >>> opt.NumClusters, opt.Exponent
    (3, 2.0)
    """

    NumClusters: Any
    Exponent: float
    MaxNumIteration: int
    MinImprovement: float
    DistanceMetric: str
    Verbose: bool
    ClusterCenters: np.ndarray | None

    def __init__(self, *args: Any, nargout: int | None = None, **options: Any) -> None:
        vars(self).update(_DEFAULTS)
        for name, value in OPTIONS.parse(args, options).items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        name = _NAMES.match(name)
        vars(self)[name] = _DEFAULTS[name] if is_default(value) else _READERS[name](value, name)

    def __repr__(self) -> str:
        return f"fcmOptions({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"
