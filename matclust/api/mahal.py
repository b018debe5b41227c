"""mahal: squared Mahalanobis distances from a sample."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.args.arrays import observations, place, real_array
from matclust.args.outputs import outputs
from matclust.core.mahalanobis import squared_distances
from matclust.core.quadratic import NotDefinite, of_sample
from matclust.errors import InputError, listed, warn
from matclust.kernels.distances import magnitudes


def mahal(Y: Any, X: Any, *, nargout: int | None = None) -> Any:
    """The squared Mahalanobis distance from each row of Y to the mean of the sample X.

    d2 = mahal(Y, X)

    Y: m-by-p. A 1-D array is one row if X has that many columns, and otherwise one variable.
    X: n-by-p, with more rows than columns. Its covariance has the divisor n - 1.
    d2: m squared distances. If X has NaN or Inf, or its covariance is singular, they are all NaN
        and a warning says why.

    >>> mahal([[4, 1], [1, 1]], [[0, 0], [2, 0], [0, 2], [2, 2]]).round(4)
    array([6.75, 0.  ])
    """
    wanted = outputs("mahal", 1, nargout)
    X, points = observations(X, "X"), real_array(Y, "Y")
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
    d2 = np.full(len(Y), np.nan, np.float32 if 4 in (X.itemsize, Y.itemsize) else np.float64)
    if magnitudes.pick(X.size)(X)[1] == np.inf:
        at = place(X.shape, int(np.isfinite(X).argmin()))
        warn("matclust:MissingData", f"X has NaN or Inf at {at}, so every distance is NaN.")
        return wanted.give(d2)
    try:
        squared_distances(Y, *of_sample(X), d2)
    except NotDefinite as fault:
        warn(
            "MATLAB:singularMatrix",
            "The covariance of X is singular, so every distance is NaN. Look for a constant or "
            f"for collinearity in {listed('column', fault.columns)}.",
        )
    return wanted.give(d2)
