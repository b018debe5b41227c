"""knnsearch and rangesearch: the rows of one table that are nearest to those of another."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import nonnegative_number, switch, whole_number
from matclust.distance._arguments import fit
from matclust.neighbours._arguments import METRIC_OPTIONS, read_metric
from matclust.neighbours._search import NeighbourLists, nearest, sort_lists, within

_SHARED_OPTIONS = (*METRIC_OPTIONS, "SortIndices", "NSMethod", "BucketSize", "CacheSize")
_KNN_OPTIONS = Options("knnsearch", "K", "IncludeTies", *_SHARED_OPTIONS)
_RANGE_OPTIONS = Options("rangesearch", *_SHARED_OPTIONS)
_METHODS = Choices.of("NSMethod", "stats:createns:BadNSMethod", "kdtree", "exhaustive")


def _read_tables(function: str, X: Any, Y: Any, given: Mapping[str, Any]) -> tuple[Any, Any, Any]:
    """The metric, and X and Y as numbers."""
    _METHODS.match(given.get("NSMethod", "kdtree"))
    whole_number(given.get("BucketSize", 50), "BucketSize", f"stats:{function}:BadBucketSize")
    metric, (points, queries) = fit("pdist2", read_metric(function, given), X=X, Y=Y)
    return metric, points, points if Y is X else queries


def _cells(lists: NeighbourLists, given: Mapping[str, Any], count: int) -> list[list[np.ndarray]]:
    if switch(given.get("SortIndices", True), "SortIndices"):
        lists = sort_lists(lists)
    return [lists.split(values) for values in (lists.rows + 1, lists.distances)[: max(count, 1)]]


def knnsearch(X: Any, Y: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """For each row of Y, find the nearest rows of X.

    ::

        Idx = knnsearch(X, Y)
        [Idx, D] = knnsearch(X, Y, Name, Value)

    Parameters
    ----------
    X, Y : array_like
        nx-by-p rows to search among, and ny-by-p queries. A 1-D array is one row if the other
        has that many columns, and otherwise one variable.
    K : int, default 1
        The number of neighbours. At most nx are returned.
    IncludeTies : bool, default False
        Whether to add every row that is as near as the K-th. Idx and D are then lists.
    Distance : str or callable, default 'euclidean'
        A distance of `pdist2`.
    P, Cov, Scale : float or array_like, optional
        The exponent of 'minkowski' (2), the covariance of 'mahalanobis', and the column scales of
        'seuclidean'. By default the last two are those of X.
    SortIndices : bool, default True
        False lets the neighbours come in any order.
    NSMethod, BucketSize, CacheSize : optional
        Accepted for MATLAB's sake. The search is always exact, and picks its own method.

    Returns
    -------
    Idx : ndarray or list of ndarray
        ny-by-K rows of X, from 1, nearest first; 1-D if K is 1. Of equally near rows the first
        comes first, and NaN distances come last.
    D : ndarray or list of ndarray
        The distances to them.

    See Also
    --------
    rangesearch, pdist2

    Examples
    --------
    >>> [Idx, D] = knnsearch([[0, 0], [3, 4], [6, 8]], [[0, 0], [6, 8]], 'K', 2)
    >>> Idx.tolist(), D.tolist()
    ([[1, 2], [3, 2]], [[0.0, 5.0], [0.0, 5.0]])
    """
    wanted = outputs("knnsearch", 2, nargout)
    given = _KNN_OPTIONS.parse(args, options)
    k = whole_number(given.get("K", 1), "K", "stats:knnsearch:BadK")
    include_ties = switch(given.get("IncludeTies", False), "IncludeTies")
    metric, X, Y = _read_tables("knnsearch", X, Y, given)
    D, I = nearest(metric, X, Y, min(k, len(X)))
    I += 1
    if not include_ties:
        return wanted.give(I.ravel(), D.ravel()) if k == 1 else wanted.give(I, D)
    radii = np.nan_to_num(D.max(axis=1, initial=0), nan=-1, posinf=np.inf)
    cells = _cells(within(metric, X, Y, radii), given, wanted.count)
    for query in np.flatnonzero(radii < 0):  # NaN ties with nothing.
        for cell, values in zip(cells, (I, D), strict=False):
            cell[query] = values[query]
    return wanted.give(*cells)


def rangesearch(
    X: Any, Y: Any, r: Any, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """For each row of Y, find all the rows of X within a distance.

    ::

        Idx = rangesearch(X, Y, r)
        [Idx, D] = rangesearch(X, Y, r, Name, Value)

    Parameters
    ----------
    X, Y : array_like
        nx-by-p rows to search among, and ny-by-p queries.
    r : float
        The radius. A row at exactly this distance counts.
    Distance, P, Cov, Scale, SortIndices, NSMethod, BucketSize, CacheSize : optional
        As for `knnsearch`.

    Returns
    -------
    Idx : list of ndarray
        For each query, rows of X, from 1, nearest first. MATLAB's ``Idx{i}`` is ``Idx[i - 1]``.
    D : list of ndarray
        The distances to them.

    See Also
    --------
    knnsearch, dbscan

    Examples
    --------
    >>> rangesearch([[0, 0], [3, 4], [6, 8]], [[3, 3], [9, 0]], 5)
    [array([2, 1]), array([], dtype=int64)]
    """
    wanted = outputs("rangesearch", 2, nargout)
    given = _RANGE_OPTIONS.parse(args, options)
    radius = nonnegative_number(r, "r", "stats:rangesearch:BadRadius")
    metric, X, Y = _read_tables("rangesearch", X, Y, given)
    return wanted.give(*_cells(within(metric, X, Y, radius), given, wanted.count))
