"""Distances given by a matrix: Mahalanobis's, and the B-norm."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.scalars import shown
from matclust.distance._domains import Tables
from matclust.distance._pairwise import EUCLIDEAN, Metric
from matclust.distance._transforms import project
from matclust.errors import InputError, listed
from matclust.stats._quadratic import Form, NotDefinite, of_matrix, of_sample


def _given(value: Any, name: str, identifier: str, columns: int) -> Form:
    given = np.atleast_2d(real_array(value, name))
    matrix = given.astype(np.float64)
    if matrix.shape != (columns, columns) or not np.isfinite(matrix).all():
        raise InputError(
            identifier,
            f"{name} must be a finite {columns}-by-{columns} matrix; it is {shown(matrix)}.",
        )
    sizes = np.sqrt(np.abs(matrix.diagonal()))
    uneven = np.abs(matrix - matrix.T) > np.finfo(given.dtype).eps ** 0.5 * np.outer(sizes, sizes)
    if uneven.any():
        i, j = np.argwhere(uneven)[0] + 1
        raise InputError(identifier, f"{name} must be symmetric, but ({i},{j}) is not ({j},{i}).")
    try:
        return of_matrix(matrix)
    except NotDefinite as fault:
        raise InputError(
            identifier,
            f"{name} must be positive definite, and is not: see {listed('column', fault.columns)}.",
        ) from None


def _projected(X: np.ndarray, axes: np.ndarray) -> Metric:
    """Euclidean distance between scores on the rows of `axes`."""
    # Measuring from a point among the data keeps the digits that a large offset would cost.
    origin = np.nan_to_num(X[0].astype(np.float64), posinf=0, neginf=0) if len(X) else np.zeros(1)
    return EUCLIDEAN._replace(transform=partial(project, origin=origin, axes=axes))


def sample_form(X: np.ndarray, identifier: str) -> tuple[np.ndarray, Form]:
    """The mean and covariance of the complete rows of X, or an error that says why not."""
    if np.isinf(X).any():
        rows = listed("row", np.flatnonzero(np.isinf(X).any(axis=1)))
        raise InputError(identifier, f"X has no covariance, because of Inf in {rows}.")
    complete = X[~np.isnan(X).any(axis=1)]
    if len(complete) <= X.shape[1]:
        raise InputError(
            identifier,
            f"The covariance of X is singular: its {X.shape[1]} columns need more complete rows "
            f"than that, and it has {len(complete)}.",
        )
    try:
        return of_sample(complete)
    except NotDefinite as fault:
        columns = listed("column", fault.columns)
        cause = "is constant" if len(fault.columns) == 1 else "are constant or collinear"
        raise InputError(
            identifier, f"The covariance of X is singular: {columns} {cause}. Leave one out."
        ) from None


def fit_mahalanobis(call: str, tables: Tables, covariance: Any, _: Any) -> Metric:
    """Mahalanobis's distance, by default under the covariance of X."""
    X = tables["X"]
    if covariance is not None:
        form = _given(covariance, "The covariance C", f"stats:{call}:InvalidCov", X.shape[1])
    elif len(X) < 2 and len(tables) == 1:
        form = of_matrix(np.eye(X.shape[1]))  # There are no pairs to measure.
    else:
        form = sample_form(X, f"stats:{call}:SingularCov")[1]
    return _projected(X, form.inverse_axes())


def fit_bnorm(call: str, tables: Tables, B: Any, _: Any) -> Metric:
    """The root of (x - y)' B (x - y)."""
    if B is None:
        raise InputError("matclust:InvalidB", "'bnorm' needs its matrix: pdist(X, 'bnorm', B).")
    form = _given(B, "B", "matclust:InvalidB", tables["X"].shape[1])
    return _projected(tables["X"], form.axes())
