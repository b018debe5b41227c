"""dbscan: clusters of any shape, where the rows are dense."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import n_from_condensed, real_array
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, nonnegative_number, shown, whole_number
from matclust._runtime.resources import require_memory
from matclust.distance._arguments import Distance, fit
from matclust.distance._minkowski import SQUARED_EUCLIDEAN
from matclust.errors import InputError, listed, warn
from matclust.graph._dbscan import NOISE, label_by_tiles, scan_distances, scan_matrix
from matclust.graph._dbscan_kdtree import label_by_tree, largest_square
from matclust.neighbours._arguments import METRIC_OPTIONS, is_precomputed, read_metric
from matclust.neighbours._kdtree import in_range
from matclust.neighbours._search import exact_radius, is_euclidean
from matclust.neighbours._tiles import without_transform

OPTIONS = Options("dbscan", *METRIC_OPTIONS)

_BAD_EPSILON = "stats:dbscan:InvalidEpsilon"


def dbscan(
    X: Any, epsilon: Any, minpts: Any, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """Cluster the rows of X by density, and mark those in sparse places as noise.

    ::

        idx = dbscan(X, epsilon, minpts)
        [idx, corepts] = dbscan(X, epsilon, minpts, Name, Value)
        [idx, corepts] = dbscan(D, epsilon, minpts, 'Distance', 'precomputed')

    A core point has minpts or more rows, itself included, within epsilon. Core points within
    epsilon of each other share a cluster, and other rows join the first cluster that has a core
    point within epsilon of them.

    Parameters
    ----------
    X : array_like
        n-by-p. Rows with NaN or Inf are noise, with a warning. With 'precomputed': distances as
        `pdist` or `pdist2` gives them, or logical values that are true for neighbours.
    epsilon : float
        The radius, in the units of the distance. With logical values, ``[]``.
    minpts : int
        The least number of neighbours of a core point.
    Distance : str or callable, default 'euclidean'
        A distance of `pdist2`, or 'precomputed'.
    P, Cov, Scale : float or array_like, optional
        The parameter of 'minkowski', 'mahalanobis' or 'seuclidean'.

    Returns
    -------
    idx : ndarray of int
        Each row's cluster, from 1, or -1 for noise.
    corepts : ndarray of bool
        Which rows are core points.

    See Also
    --------
    knnsearch, rangesearch, spectralcluster

    References
    ----------
    M. Ester, H.-P. Kriegel, J. Sander and X. Xu, "A density-based algorithm for discovering
    clusters in large spatial databases with noise", KDD, 1996.

    Examples
    --------
    >>> dbscan([1, 2, 3, 10, 20, 21], 1, 2)
    array([ 1,  1,  1, -1,  2,  2])
    """
    wanted = outputs("dbscan", 2, nargout)
    given = OPTIONS.parse(args, options)
    minpts = whole_number(minpts, "minpts", "stats:dbscan:InvalidMinPts")
    if is_precomputed(given):
        adjacent = _read_adjacency(X, epsilon)
        return wanted.give(*label_by_tiles(len(adjacent), scan_matrix(adjacent), minpts))
    distance = read_metric("dbscan", given)
    epsilon = nonnegative_number(epsilon, "epsilon", _BAD_EPSILON)
    return wanted.give(*_from_rows(X, distance, epsilon, minpts))


def _read_adjacency(D: Any, epsilon: Any) -> np.ndarray:
    """The square logical matrix of neighbours."""
    if np.asarray(D).dtype == bool:
        if not is_default(epsilon):
            raise InputError(_BAD_EPSILON, "When D is logical, epsilon must be [].")
        near = np.ascontiguousarray(D)
    else:
        D = real_array(D, "D")
        near = np.less_equal(D, nonnegative_number(epsilon, "epsilon", _BAD_EPSILON), order="C")
    if near.ndim == 2 and near.shape[0] == near.shape[1]:
        return near
    n = n_from_condensed(near.size) if near.size in near.shape else None
    if n is None:
        raise InputError(
            "stats:dbscan:InvalidDistanceMatrix",
            f"D must be square, or a vector from pdist; it is {shown(near)}.",
        )
    require_memory(3 * n * n, f"The neighbours of {n:,} rows", "Pass the rows themselves.")
    upper = ~np.tri(n, dtype=bool)
    upper[upper.copy()] = near.ravel()
    np.fill_diagonal(upper, True)
    return upper | upper.T


def _from_rows(
    data: Any, distance: Distance, epsilon: float, minpts: int
) -> tuple[np.ndarray, np.ndarray]:
    metric, (X,) = fit("pdist2", distance, X=data)
    radius = float(exact_radius(epsilon, X.dtype))
    if callable(metric) or np.isfinite(X).all():
        return _label(metric, X, radius, minpts)
    finite = np.isfinite(X).all(axis=1)
    warn(
        "stats:dbscan:MissingData",
        f"X has NaN or Inf in {listed('row', np.flatnonzero(~finite))}. Such rows are noise.",
    )
    labels = np.full(len(X), NOISE)
    core = np.zeros(len(X), bool)
    labels[finite], core[finite] = _label(metric, X[finite], radius, minpts)
    return labels, core


def _label(metric: Any, X: np.ndarray, radius: float, minpts: int) -> tuple[np.ndarray, np.ndarray]:
    metric, X, _ = without_transform(metric, X, X)
    squared = metric is SQUARED_EUCLIDEAN
    if (squared or is_euclidean(metric)) and X.size and in_range(X, X):
        bound = min(radius, 1e300) if squared else largest_square(radius)
        return label_by_tree(np.ascontiguousarray(X, np.float64), bound, minpts)
    return label_by_tiles(len(X), scan_distances(metric, X, radius), minpts)
