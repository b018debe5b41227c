"""pdist2: the distances from the rows of one table to those of another."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_tall
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import whole_number
from matclust._runtime.resources import require_memory
from matclust.distance._arguments import EXTRA_OPTIONS, Distance, Handle, fit, read_distance
from matclust.distance._extremes import extremes, extremes_by_rows
from matclust.distance._pairwise import Metric, between_tables
from matclust.errors import InputError, InputTypeError

OPTIONS = Options(
    "pdist2",
    "Smallest",
    "Largest",
    "CacheSize",
    extra=("Distance", "DistParameter", *EXTRA_OPTIONS),
)


def pdist2(X: Any, Y: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Distances from each row of X to each row of Y.

    ::

        D = pdist2(X, Y)
        D = pdist2(X, Y, Distance, DistParameter)
        [D, I] = pdist2(X, Y, Distance, 'Smallest', K)
        [D, I] = pdist2(X, Y, Distance, 'Largest', K)

    Parameters
    ----------
    X, Y : (nx, p) and (ny, p) array_like
        Either may be a Dask array or DataFrame. In memory, a 1-D array is one row if the other
        has that many columns, and otherwise one variable.
    Distance, DistParameter, Weights, Labels, Categorical, CacheSize : optional
        As for `pdist`, and also 'kl', the Kullback-Leibler divergence. Default scales,
        covariances and classes are those of X.
    Smallest, Largest : int, optional
        Keep, for each row of Y, only its K nearest or farthest rows of X.

    Returns
    -------
    D : (nx, ny) or (min(K, nx), ny) ndarray
        With K, each column is in order, and NaN counts as largest.
    I : (min(K, nx), ny) ndarray of int
        The rows of X, from 1, that those distances are to. Of equal distances, the earlier row
        comes first.

    See Also
    --------
    pdist, knnsearch

    Examples
    --------
    >>> pdist2([[0, 0], [3, 4]], [[0, 0], [6, 8]])
    array([[ 0., 10.],
           [ 5.,  5.]])
    >>> [D, I] = pdist2([[0, 0], [3, 4]], [[0, 0], [6, 8]], 'euclidean', 'Smallest', 1)
    >>> I
    array([[1, 2]])
    """
    wanted = outputs("pdist2", 2, nargout)
    distance = read_distance("pdist2", OPTIONS, args, options)
    ends = [name for name in ("Smallest", "Largest") if name in distance.given]
    if len(ends) > 1:
        raise InputError("stats:pdist2:SmallestAndLargest", "Give Smallest or Largest, not both.")
    if wanted.count > 1 and not ends:
        raise InputTypeError(
            "stats:pdist2:TooManyOutputs", "pdist2 gives I only with 'Smallest' or 'Largest'."
        )
    k = whole_number(distance.given[ends[0]], ends[0], "stats:pdist2:BadK") if ends else None
    largest = ends == ["Largest"]
    if is_tall(X) or is_tall(Y):
        from matclust.distance._pdist2_dask import tall_pdist2

        return wanted.give(*tall_pdist2(_measure, distance, X, Y, k, largest))
    return wanted.give(*_measure(distance, X, Y, k, largest))


def _measure(
    distance: Distance, X: Any, Y: Any, k: int | None, largest: bool
) -> tuple[np.ndarray, ...]:
    metric, (X, Y) = fit("pdist2", distance, X=X, Y=Y)
    dtype = X.dtype if X.itemsize < Y.itemsize else Y.dtype
    rows = len(X) if k is None else min(k, len(X))
    require_memory(
        rows * len(Y) * (dtype.itemsize if k is None else 24),
        "The distance matrix",
        "'Smallest', K keeps only the K nearest rows of X for each row of Y.",
    )
    if k is not None:
        if isinstance(metric, Metric):
            D, I = extremes(metric, X, Y, rows, largest)
        else:
            D, I = extremes_by_rows(lambda part: _by_handle(metric, X, part).T, X, Y, rows, largest)
        I += 1
        return D.T.astype(dtype, copy=False), I.T
    if isinstance(metric, Metric):
        return (between_tables(metric, X, Y, dtype),)
    return (_by_handle(metric, X, Y).astype(dtype, copy=False),)


def _by_handle(handle: Handle, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    D = np.empty((len(X), len(Y)))
    for row in range(len(X)):
        D[row] = handle(X, row, Y)
    return D
