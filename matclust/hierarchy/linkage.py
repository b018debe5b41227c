"""linkage: the tree of hierarchical clusters."""

from __future__ import annotations

from typing import Any

from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.distance._arguments import EXTRA_OPTIONS
from matclust.hierarchy._linkage_arguments import link_either, read_linkage
from matclust.hierarchy._tree_arguments import write_tree

OPTIONS = Options("linkage", "SaveMemory", extra=("Method", "Distance", *EXTRA_OPTIONS))


def linkage(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Agglomerative hierarchical clustering: merge the two closest clusters until one is left.

    ::

        Z = linkage(X)
        Z = linkage(X, Method)
        Z = linkage(X, Method, Distance)
        Z = linkage(X, Method, Distance, 'SaveMemory', value)
        Z = linkage(y, Method)

    Parameters
    ----------
    X : (n, p) array_like
        One observation a row. A 1-D array or a single row is y, the distances from `pdist`. For
        observations of one variable, pass ``X.reshape(-1, 1)``.
    Method : str, default 'single'
        'single', 'complete', 'average', 'weighted', 'centroid', 'median' or 'ward'.
    Distance : str, callable or list, default 'euclidean'
        As for `pdist`. A parameter goes with its metric in a list, as in ``['minkowski', 3]``.
    Weights, Labels, Categorical : array_like, optional
        As for `pdist`.
    SaveMemory : {'on', 'off'}, optional
        'on' links Euclidean rows by single, centroid, median or ward without a distance matrix, and
        takes ties in any order. 'off' always uses the matrix.

    Returns
    -------
    Z : (n - 1, 3) ndarray
        Row i joins two nodes at a height, and makes node n + i. Nodes 1 to n are the observations.
        Rows with NaN join last, at height NaN, with a warning.

    See Also
    --------
    cluster, dendrogram, cophenet, pdist
    ties : Whether the clusters depend on a choice among equally close pairs.

    Notes
    -----
    Equally close pairs merge in an order that is fitted to MATLAB's outputs, and ``linkage(X)`` is
    then ``linkage(pdist(X))``. By default they are taken in another order, with a warning, by
    centroid, median and ward above 10,000 rows, and wherever the matrix does not fit in memory.

    References
    ----------
    .. [1] D. Müllner, "Modern hierarchical, agglomerative clustering algorithms",
       arXiv:1109.2378, 2011.

    Examples
    --------
    >>> linkage([[0], [1], [5]], 'average')
    array([[1. , 2. , 1. ],
           [3. , 4. , 4.5]])
    """
    wanted = outputs("linkage", 1, nargout)
    return wanted.give(write_tree(*link_either(X, *read_linkage(OPTIONS, args, options))))
