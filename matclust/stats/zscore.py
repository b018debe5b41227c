"""zscore: standard scores."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_tall, place, real_array
from matclust._compat.dimensions import Pages, read_axes
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number
from matclust.errors import InputError, warn
from matclust.stats._moments import standardise_pages


def zscore(X: Any, flag: Any = None, dim: Any = None, *, nargout: int | None = None) -> Any:
    """Centre each column on 0, and scale it to a standard deviation of 1.

    ::

        Z = zscore(X)
        Z = zscore(X, flag)
        [Z, mu, sigma] = zscore(X, flag, dim)

    Parameters
    ----------
    X : array_like
        Any array, or a Dask array or DataFrame.
    flag : {0, 1}, default 0
        0 divides the sum of squares by n - 1, and 1 by n.
    dim : int, list of int or 'all', optional
        The dimension to work along, from 1. The default is the first whose length is not 1.

    Returns
    -------
    Z : ndarray
        The shape of X. A constant column becomes zeros. A column with a NaN becomes NaN, with a
        warning.
    mu, sigma : ndarray
        Shaped so that ``(X - mu) / sigma`` is Z: 1-D for the columns of a matrix.

    See Also
    --------
    normalize : Skips NaN, and has other scalings.

    Examples
    --------
    >>> zscore([2, 4, 9]).round(4)
    array([-0.8321, -0.2774,  1.1094])
    """
    wanted = outputs("zscore", 3, nargout)
    by_n = False
    if not is_default(flag):
        if (flag := number(flag, "flag", "stats:zscore:BadFlag")) not in (0, 1):
            raise InputError("stats:zscore:BadFlag", f"flag must be 0 or 1; it is {flag:g}.")
        by_n = flag == 1
    if is_tall(X):
        from matclust.stats._zscore_dask import tall_zscore

        return wanted.give(*tall_zscore(X, by_n, dim))
    X = real_array(X, "X")
    if dim is None and wanted.count < 2 and X.ndim == 2 and X.size > X.shape[1] and X.flags.carray:
        scores, _, _, finite = standardise_pages(X[None], by_n)
        if finite:
            return wanted.give(scores[0])
    pages = Pages(X, read_axes(dim, X.shape))
    if not X.size:
        unknown = np.full((len(pages.values), 1, pages.values.shape[2]), np.nan)
        return wanted.give(X.copy(), *map(pages.restore_statistic, (unknown, unknown)))
    scores, means, deviations, finite = standardise_pages(pages.values, by_n)
    if not finite:
        warn(
            "matclust:MissingData",
            f"X has NaN or Inf, first at {place(X.shape, int(np.isfinite(X).argmin()))}, so the "
            "scores that share its mean are all NaN. normalize skips NaN.",
        )
    statistics = (means, deviations)[: max(wanted.count - 1, 0)]
    return wanted.give(pages.restore(scores)[()], *map(pages.restore_statistic, statistics))
