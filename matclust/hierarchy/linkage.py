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
    """Merge the two closest clusters, again and again, until one is left.

    Z = linkage(X)
    Z = linkage(X, Method)
    Z = linkage(X, Method, Distance)
    Z = linkage(X, Method, Distance, 'SaveMemory', value)
    Z = linkage(y, Method)

    X: n-by-p, one observation a row. A 1-D array or a single row is y, the distances from `pdist`.
    Method: 'single' (default), 'complete', 'average', 'weighted', 'centroid', 'median' or 'ward'.
    Distance, Weights, Labels, Categorical: as for `pdist`. A parameter goes with its metric in a
        list, as in ['minkowski', 3].
    SaveMemory: 'on' links Euclidean rows without a distance matrix, for single, centroid, median
        and ward, and takes ties in any order. That is the default above 10,000 rows.
    Z: (n-1)-by-3. Row i joins two nodes at a height, and makes node n + i. Nodes 1 to n are the
        observations. Rows with NaN join last, at height NaN, with a warning.

    >>> linkage([[0], [1], [5]], 'average')
    array([[1. , 2. , 1. ],
           [3. , 4. , 4.5]])
    """
    wanted = outputs("linkage", 1, nargout)
    return wanted.give(write_tree(*link_either(X, *read_linkage(OPTIONS, args, options))))
