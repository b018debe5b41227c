"""Draws from a multivariate normal distribution."""

from __future__ import annotations

import numpy as np

from matclust.errors import InputError
from matclust.sampling import _stream as stream
from matclust.stats._axes import column_signs

_BAD_COVARIANCE = "stats:mvnrnd:BadCovariance2DSymPos"


def covariance_factor(covariance: np.ndarray, name: str) -> np.ndarray:
    """A T with T'T equal to `covariance`, which is d-by-d or a 1-by-d diagonal.

    T is the upper Cholesky factor. For a singular matrix it has a row for each positive eigenvalue.
    """
    if not np.isfinite(covariance).all():
        raise InputError(_BAD_COVARIANCE, f"{name} holds NaN or Inf.")
    rounding = 10 * np.finfo(covariance.dtype).eps * np.abs(covariance).max(initial=0)
    covariance = covariance.astype(np.float64)
    if len(covariance) == 1:
        if (covariance < 0).any():
            raise InputError(_BAD_COVARIANCE, f"{name} holds a negative variance.")
        return np.diag(np.sqrt(covariance[0]))
    if (np.abs(covariance - covariance.T) > rounding).any():
        raise InputError(_BAD_COVARIANCE, f"{name} must be symmetric, and is not.")
    try:
        return np.linalg.cholesky(covariance).T
    except np.linalg.LinAlgError:
        values, vectors = np.linalg.eigh(covariance)
    rounding *= len(values)
    if values[0] < -rounding:
        raise InputError(
            _BAD_COVARIANCE,
            f"{name} must be positive semi-definite, but it has the eigenvalue {values[0]:.4g}.",
        )
    vectors *= column_signs(vectors)  # So that draws do not depend on LAPACK.
    positive = values > rounding
    return (vectors[:, positive] * np.sqrt(values[positive])).T


def correlated_normals(n: int, factor: np.ndarray) -> np.ndarray:
    """`randn(n, r) @ factor`."""
    return stream.normals(n * len(factor)).reshape(len(factor), n).T @ factor
