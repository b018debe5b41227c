"""silhouette: how well each row sits in its cluster."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.groups import Groups, read_groups
from matclust._compat.missing import incomplete_rows
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default
from matclust.distance._arguments import EXTRA_OPTIONS
from matclust.errors import InputError, listed, warn
from matclust.evaluation import _distance

OPTIONS = Options("silhouette", extra=("Distance", *EXTRA_OPTIONS))


def silhouette(X: Any, clust: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Score each row from -1 to 1, by how much nearer it is to its own cluster than to the next.

    ::

        silhouette(X, clust)           draws the silhouette plot
        s = silhouette(X, clust)       draws nothing
        [s, h] = silhouette(X, clust)  draws it, and also returns the figure
        ... = silhouette(X, clust, Distance, DistParameter, ...)

    Parameters
    ----------
    X : (n, p) array_like
        A 1-D array is one variable.
    clust : (n,) array_like
        Labels: numbers, logicals, texts or a pandas categorical.
    Distance : str, callable or array_like, default 'sqEuclidean'
        'sqEuclidean' (unlike scikit-learn's default), 'Euclidean', 'cityblock', 'cosine',
        'correlation', 'Hamming' or 'Jaccard'; a `pdist` vector, with which X may be []; or a
        function ``f(X0, X, ...)`` from a 1-by-p row to all rows, which is passed any further
        arguments. Unlike in MATLAB, any other name of `pdist` works too, spelt in full.
    Weights, Labels, Categorical : optional
        As for `pdist`.

    Returns
    -------
    s : (n,) ndarray
        ``(b - a) / max(a, b)``, where a is a row's mean distance to the rest of its cluster, and
        b its lowest mean distance to another cluster. A row alone in its cluster scores 1. A row
        with a missing label, or with a NaN in X, is left out and scores NaN.
    h : matplotlib.figure.Figure
        The plot.

    See Also
    --------
    evalclusters

    References
    ----------
    .. [1] P. J. Rousseeuw, "Silhouettes", J. Computational and Applied Mathematics 20, 1987.

    Examples
    --------
    >>> s = silhouette([0, 1, 4, 6], [1, 1, 2, 2], 'Euclidean')
    >>> s.round(4)
    array([0.8   , 0.75  , 0.4286, 0.6364])
    """
    wanted = outputs("silhouette", 2, nargout)
    measure = _read_distance(args, options)
    metric: Any = measure
    if isinstance(measure, np.ndarray):
        groups = read_groups(clust, "clust", None if is_default(X) else len(X))
        _distance.check_vector(measure, len(groups.codes))
        dtype = measure.dtype
    else:
        metric, X = _distance.fit_rows(measure, X)
        groups = _complete(read_groups(clust, "clust", len(X)), X)
        dtype = X.dtype
        _distance.check_directions(metric, X, groups.codes >= 0)
    groups = groups.used()
    kept = groups.codes >= 0
    if not kept.any():
        raise InputError("matclust:EmptyData", "No row has both a label and all its values.")
    s = np.full(len(kept), np.nan, dtype)
    s[kept] = _distance.cluster_distances(metric, X, groups.codes).silhouettes(groups.codes[kept])
    if len(groups.levels) == 1:
        warn("matclust:OneCluster", "With only one cluster, every silhouette value is NaN.")
    elif (undefined := np.isnan(s) & kept).any():
        warn(
            "matclust:ZeroDistances",
            f"The silhouette value is NaN for {listed('row', np.flatnonzero(undefined))}, which "
            "two clusters are both at distance 0 from.",
        )
    if wanted.count == 1:
        return wanted.give(s)
    from matclust.evaluation._silhouette_plot import draw_silhouette

    return wanted.give(s, draw_silhouette(s, groups.codes, groups.names()))


def _read_distance(args: tuple[Any, ...], keywords: dict[str, Any]) -> _distance.DistanceArgument:
    if args and callable(args[0]):
        count = len(args)
    else:
        count = next((at for at, arg in enumerate(args) if OPTIONS.is_name(arg)), len(args))
    given = OPTIONS.parse(args[count:], keywords)
    distance = given.pop("Distance", args[0] if count else None)
    return _distance.read_distance_argument(distance, args[1:count], given)


def _complete(groups: Groups, X: np.ndarray) -> Groups:
    """The same groups, without the rows that have a NaN."""
    missing = incomplete_rows(X) & (groups.codes >= 0)
    if not missing.any():
        return groups
    warn(
        "matclust:MissingDataRemoved",
        f"X has NaN in {listed('row', np.flatnonzero(missing))}. Such rows are left out.",
    )
    return Groups(np.where(missing, -1, groups.codes), groups.levels)
