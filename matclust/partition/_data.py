"""Checks on the rows that a clusterer is given."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations, place
from matclust.errors import InputError

_LARGEST_VALUE = np.float64(1e150)  # Sums of squares must stay finite.


def finite_rows(value: Any, name: str, function: str) -> np.ndarray:
    """A matrix that is not empty, and holds no NaN or Inf."""
    X = observations(value, name)
    if not X.size:
        raise InputError(f"matclust:{function}:EmptyData", f"{name} is empty.")
    if not -_LARGEST_VALUE < X.min() <= X.max() < _LARGEST_VALUE:
        at = int((np.abs(X) < _LARGEST_VALUE).argmin())
        raise InputError(
            f"matclust:{function}:NonFiniteData",
            f"{name} holds {X.flat[at]:g} at {place(X.shape, at)}, which {function} cannot use. "
            "Leave out that row, or fill it in.",
        )
    return X


def check_cluster_count(k: int, n: int, function: str) -> None:
    """Refuse more clusters than rows."""
    if k > n:
        raise InputError(
            f"stats:{function}:TooManyClusters",
            f"There cannot be {k} clusters, as the number of complete rows is {n}.",
        )
