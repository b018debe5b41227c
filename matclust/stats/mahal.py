"""mahal: squared Mahalanobis distances from a sample."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations, place, real_array
from matclust._compat.outputs import outputs
from matclust.errors import InputError, listed, warn
from matclust.stats._mahal import in_one_pass, squared_distances
from matclust.stats._quadratic import Form, NotDefinite, of_sample


def mahal(Y: Any, X: Any, *, nargout: int | None = None) -> Any:
    """Squared Mahalanobis distance from each row of Y to the mean of the sample X.

    ::

        d2 = mahal(Y, X)
        d2 = mahal(gm, X)

    Parameters
    ----------
    Y : (m, p) array_like or gmdistribution
        A 1-D array is one row if X has that many columns, and otherwise one variable. For a
        mixture, the distances are from each row of X to each of its components.
    X : (n, p) array_like
        With more rows than columns. Its covariance has the divisor n - 1.

    Returns
    -------
    d2 : (m,) ndarray
        If X has NaN or Inf, or its covariance is singular, all are NaN and a warning says why.

    See Also
    --------
    pdist2

    Examples
    --------
    >>> mahal([[4, 1], [1, 1]], [[0, 0], [2, 0], [0, 2], [2, 2]]).round(4)
    array([6.75, 0.  ])
    """
    wanted = outputs("mahal", 1, nargout)
    if hasattr(type(Y), "posterior"):  # A Gaussian mixture.
        return wanted.give(Y.mahal(X, nargout=1))
    X = observations(X, "X")
    points = real_array(Y, "Y")
    n, p = X.shape
    Y = observations(points[None] if points.shape == (p,) else points, "Y")
    if Y.shape[1] != p or not p:
        raise InputError(
            "stats:mahal:InputSizeMismatch",
            f"Y and X need the same, 1 or more, columns; Y has {Y.shape[1]} and X has {p}.",
        )
    if n <= p:
        raise InputError(
            "stats:mahal:TooFewRows",
            f"The sample X, which comes second, needs more rows than columns; it is {n}-by-{p}.",
        )
    sample = in_one_pass(X) or _in_two_passes(X)
    d2 = squared_distances(Y, *sample) if sample else np.full(len(Y), np.nan)
    with np.errstate(over="ignore"):
        return wanted.give(d2.astype(min(X.dtype, Y.dtype), copy=False))


def _in_two_passes(X: np.ndarray) -> tuple[np.ndarray, Form] | None:
    """The mean and covariance of X, or a warning that says why it has none."""
    if not (finite := np.isfinite(X)).all():
        at = place(X.shape, int(finite.argmin()))
        warn("matclust:MissingData", f"X has NaN or Inf at {at}, so every distance is NaN.")
        return None
    try:
        return of_sample(X)
    except NotDefinite as fault:
        warn(
            "MATLAB:singularMatrix",
            "The covariance of X is singular, so every distance is NaN. Look for a constant or "
            f"for collinearity in {listed('column', fault.columns)}.",
        )
        return None
