"""clusterdata: pdist, linkage and cluster in one call."""

from __future__ import annotations

from typing import Any

from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.distance._arguments import EXTRA_OPTIONS, read_distance
from matclust.hierarchy._cut_arguments import CUT_OPTIONS, positional_cut, read_cuts
from matclust.hierarchy._linkage_arguments import link_table
from matclust.hierarchy._methods import METHOD_NAMES

OPTIONS = Options(
    "clusterdata", *CUT_OPTIONS, "Distance", "Linkage", "SaveMemory", extra=EXTRA_OPTIONS
)


def clusterdata(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Cluster the rows of X hierarchically: `pdist`, `linkage` and `cluster` in one call.

    ::

        T = clusterdata(X, c)
        T = clusterdata(X, Name, Value)

    Parameters
    ----------
    X : (n, p) array_like
        One observation a row. Nothing is standardised. A 1-D array is one variable.
    c : float or array_like
        MaxClust if it is a whole number of 2 or more, and otherwise Cutoff.
    Cutoff, MaxClust, Criterion, Depth : optional
        As for `cluster`.
    Distance, Weights, Labels, Categorical : optional
        As for `pdist`. The default is 'euclidean'.
    Linkage, SaveMemory : optional
        As for `linkage`. The default method is 'single'.

    Returns
    -------
    T : ndarray of int
        Each row's cluster, from 1.

    See Also
    --------
    pdist, linkage, cluster

    Examples
    --------
    >>> clusterdata([1, 2, 8, 9], 'MaxClust', 2, 'Linkage', 'ward')
    array([2, 2, 1, 1])
    """
    wanted = outputs("clusterdata", 1, nargout)
    distance = read_distance("pdist", OPTIONS, (None, *positional_cut(args)), options)
    cuts = read_cuts(distance.given)
    method = METHOD_NAMES.match(distance.given.get("Linkage", "single"))
    return wanted.give(cuts.apply(*link_table(X, method, distance)))
