"""kmeans: k clusters, each about a centre."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, is_tall, observations
from matclust._compat.missing import warn_of_missing, with_gaps
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.statset import DISPLAYS, fields, iteration_limit
from matclust._runtime.resources import require_memory
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.errors import InputError, listed
from matclust.partition._kmeans.data import screen
from matclust.partition._kmeans.request import Request, in_given_units, read_request
from matclust.partition._kmeans.rows import Rows

OPTIONS = Options(
    "kmeans",
    *("Distance", "Start", "Replicates", "EmptyAction", "OnlinePhase"),
    *("MaxIter", "Display", "Options"),
)


def kmeans(X: Any, k: Any = None, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """k-means clustering, which minimises the within-cluster sum of distances to k centres.

    ::

        idx = kmeans(X, k)
        [idx, C, sumd, D] = kmeans(X, k, Name, Value)

    Parameters
    ----------
    X : (n, p) array_like
        May be a Dask array or DataFrame. A vector is n observations of one variable.
    k : int
        The number of clusters. It may be [] if Start gives the centres.
    Distance : {'sqeuclidean', 'cityblock', 'cosine', 'correlation', 'hamming'}, optional
        The first is the default.
    Start : {'plus', 'sample', 'uniform', 'cluster'} or array_like, default 'plus'
        How to draw the first centres from the stream that `rng` seeds; or the centres
        themselves, k-by-p or k-by-p-by-r.
    Replicates : int, default 1
        How many runs to take the best of.
    EmptyAction : {'singleton', 'drop', 'error'}, default 'singleton'
        What to do when a cluster loses all its rows.
    OnlinePhase : {'off', 'on'}, default 'off'
        Whether to go on to move single rows, until no move lowers the total.
    MaxIter : int, default 100
        The most iterations.
    Display : {'off', 'final', 'iter'}, default 'off'
        What to print.
    Options : structure, optional
        From `statset`, for MaxIter and Display.

    Returns
    -------
    idx : (n,) ndarray
        Each row's cluster, from 1. Rows with NaN are left out, with a warning, and get NaN.
    C : (k, p) ndarray
        The centres.
    sumd : (k,) ndarray
        Each cluster's total distance.
    D : (n, k) ndarray
        The distance from each row to each centre. For 'sqeuclidean' it is squared.

    See Also
    --------
    kmedoids, silhouette, evalclusters

    References
    ----------
    .. [1] S. P. Lloyd, "Least squares quantization in PCM", IEEE Trans. Inf. Theory 28, 1982.
    .. [2] D. Arthur and S. Vassilvitskii, "k-means++: the advantages of careful seeding", 2007.

    Examples
    --------
    >>> [idx, C] = kmeans([0, 1, 10, 11], 2, 'Start', [[0], [9]])
    >>> idx, C.ravel()
    (array([1, 1, 2, 2]), array([ 0.5, 10.5]))
    """
    wanted = outputs("kmeans", 4, nargout)
    given = OPTIONS.parse(args, options)
    if "Options" in given:
        given = fields(given["Options"], "Options") | given
        if "Streams" in given or given.get("UseSubstreams"):
            raise InputError(
                "matclust:NoSubstreams", "There is one random stream, which rng seeds; no others."
            )
    limit = iteration_limit(given["MaxIter"]) if "MaxIter" in given else 100
    display = DISPLAYS.match(given.get("Display", "off"))

    def request_for(columns: int) -> Request:
        request = read_request(k, columns, given, limit, display)
        needs_totals = wanted.count > 2 or request.replicates > 1 or display != "off"
        return request._replace(settings=request.settings._replace(needs_totals=needs_totals))

    if is_tall(X):
        from matclust.partition._kmeans.dask_kmeans import tall_kmeans

        return wanted.give(*tall_kmeans(X, request_for, wanted.count))
    table = observations(X, "X")
    if not len(table):
        raise InputError("stats:kmeans:TooManyClusters", "X is empty: it has no rows.")
    if len(table) == 1 and not is_pandas(X, "DataFrame"):
        table = table.reshape(-1, 1)
    return wanted.give(*_in_memory(table, request_for(table.shape[1]), wanted.count))


def _in_memory(X: np.ndarray, request: Request, count: int) -> list[np.ndarray]:
    if count > 3:
        require_memory(12 * len(X) * min(request.k, len(X)), "D", "Ask for [idx, C, sumd] only.")
    complete, kept, largest = screen(X, request.metric)
    if kept is not None:
        warn_of_missing("kmeans", "X", listed("row", np.flatnonzero(~kept)))
    exponent = scale_exponent(max(largest, request.largest_start()))
    rows = Rows(request.metric, rescaled(complete, exponent))
    best = request.run(rows, exponent)
    distance_exponent = request.distance_exponent(exponent)
    results = [with_gaps(np.add(best.labels, 1, dtype=np.int64), kept)]
    if count > 1:
        results.append(rescaled(best.centres, -exponent).astype(X.dtype, copy=False))
    if count > 2:
        results.append(in_given_units(best.totals, distance_exponent, X.dtype, "sumd"))
    if count > 3:
        D = request.metric.distances(rows.X, best.centres)
        results.append(with_gaps(in_given_units(D, distance_exponent, X.dtype, "D"), kept))
    return results
