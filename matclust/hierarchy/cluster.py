"""cluster: flat clusters from a tree."""

from __future__ import annotations

from typing import Any

from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.hierarchy._cut_arguments import CUT_OPTIONS, positional_cut, read_cuts
from matclust.hierarchy._tree_arguments import read_tree

OPTIONS = Options("cluster", *CUT_OPTIONS)


def cluster(Z: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Cut a tree into clusters.

    ::

        T = cluster(Z, 'MaxClust', k)
        T = cluster(Z, 'Cutoff', c)
        T = cluster(Z, 'Cutoff', c, 'Criterion', 'distance')
        T = cluster(Z, c)
        [idx, nlogL, P, logpdf, d2] = cluster(gm, X)

    Parameters
    ----------
    Z : (n - 1, 3) array_like or gmdistribution
        A tree from `linkage`. With a Gaussian mixture, the call is ``gm.cluster(X)``.
    c : float or array_like
        Alone, it is MaxClust if it is a whole number of 2 or more, and otherwise Cutoff.
    MaxClust : int or array_like
        Undo the last k - 1 links, which leaves exactly k clusters.
    Cutoff : float or array_like
        Keep the largest clusters in which no link scores above c.
    Criterion : {'inconsistent', 'distance'}, optional
        What a link scores. With Cutoff the default is its inconsistency, not its height.
    Depth : int, default 2
        The levels that the inconsistency is taken over.

    Returns
    -------
    T : ndarray of int
        Each observation's cluster, from 1. A vector of k or c gives a column for each.

    See Also
    --------
    linkage, clusterdata, inconsistent, members

    Examples
    --------
    >>> cluster([[1, 2, 1], [3, 4, 4.5]], 'maxclust', 2)
    array([2, 2, 1])
    """
    if hasattr(type(Z), "posterior"):  # A Gaussian mixture.
        wanted = outputs("cluster", 5, nargout)
        results = Z.cluster(*args, **options, nargout=max(wanted.count, 1))
        return wanted.give(*results) if wanted.count > 1 else wanted.give(results)
    wanted = outputs("cluster", 1, nargout)
    cuts = read_cuts(OPTIONS.parse(positional_cut(args), options))
    return wanted.give(cuts.apply(*read_tree(Z)))
