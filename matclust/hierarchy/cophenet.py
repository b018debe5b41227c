"""cophenet: how faithfully a tree keeps the distances."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.outputs import outputs
from matclust._runtime.resources import require_memory
from matclust.hierarchy._cophenet import cophenetic_correlation
from matclust.hierarchy._tree_arguments import distances_of, read_tree


def cophenet(Z: Any, Y: Any, *, nargout: int | None = None) -> Any:
    """The cophenetic correlation: how faithfully a tree keeps the distances.

    ::

        c = cophenet(Z, Y)
        [c, d] = cophenet(Z, Y)

    Parameters
    ----------
    Z : (n - 1, 3) array_like
        A tree from `linkage`.
    Y : array_like
        The distances from `pdist`.

    Returns
    -------
    c : float
        The correlation of Y and d. It is NaN if either is constant.
    d : ndarray
        For each pair in Y, the height of the link that first joins it.

    See Also
    --------
    linkage, inconsistent

    References
    ----------
    .. [1] R. R. Sokal and F. J. Rohlf, "The comparison of dendrograms by objective methods",
       Taxon 11, 1962.

    Examples
    --------
    >>> [c, d] = cophenet([[1, 2, 1], [3, 4, 4]], [1, 5, 4])
    >>> print(f"{c:.4f}", d)
    0.9707 [1. 4. 4.]
    """
    wanted = outputs("cophenet", 2, nargout)
    tree, dtype = read_tree(Z)
    y = distances_of(Y, "Y", tree.leaves)
    d = None
    if wanted.count > 1:
        require_memory(len(y) * dtype.itemsize, "The output d", "c alone needs none of it.")
        d = np.empty(len(y), dtype)
    c = cophenetic_correlation(tree, y, d)
    return wanted.give((np.float32 if 4 in (y.itemsize, dtype.itemsize) else np.float64)(c), d)
