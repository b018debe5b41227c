"""to_scipy and from_scipy: a tree in MATLAB's format or in SciPy's."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.scalars import shown
from matclust.errors import InputError
from matclust.hierarchy._tree import line_up
from matclust.hierarchy._tree_arguments import read_tree, write_tree


def to_scipy(Z: Any) -> np.ndarray:
    """Convert a tree for `scipy.cluster.hierarchy`.

    ::

        S = to_scipy(Z)

    Parameters
    ----------
    Z : (n - 1, 3) array_like
        With nodes counted from 1, as `linkage` gives it.

    Returns
    -------
    S : (n - 1, 4) ndarray
        With nodes counted from 0, and each new cluster's size in the last column.

    See Also
    --------
    from_scipy

    Examples
    --------
    >>> to_scipy([[1, 2, 1], [3, 4, 4.5]])
    array([[0. , 1. , 1. , 2. ],
           [2. , 3. , 4.5, 3. ]])
    """
    tree, _ = read_tree(Z)
    return np.column_stack([*tree, line_up(tree.children).size[tree.leaves :]])


def from_scipy(Z: Any) -> np.ndarray:
    """Convert a tree from `scipy.cluster.hierarchy` or fastcluster.

    ::

        M = from_scipy(Z)

    Parameters
    ----------
    Z : (n - 1, 4) array_like
        With nodes counted from 0. The column of sizes may be missing.

    Returns
    -------
    M : (n - 1, 3) ndarray
        With nodes counted from 1, and the lower one first. The merges stay SciPy's: on tied data
        they may differ from those of `linkage`.

    See Also
    --------
    to_scipy

    Examples
    --------
    >>> from_scipy([[0, 1, 1, 2], [2, 3, 4.5, 3]])
    array([[1. , 2. , 1. ],
           [3. , 4. , 4.5]])
    """
    S = np.atleast_2d(real_array(Z, "Z"))
    if S.ndim != 2 or S.shape[1] not in (3, 4) or not len(S):
        raise InputError(
            "matclust:BadTree", f"Z must be SciPy's (n-1)-by-4 tree; it is {shown(S)}."
        )
    if S[:, :2].min() == 1:
        raise InputError(
            "matclust:BadTree", "Z counts its nodes from 1, so it is not in SciPy's format."
        )
    tree, _ = read_tree(S[:, :3] + np.array([1.0, 1.0, 0.0]), "Z, with 1 added to each node,")
    if S.shape[1] == 4:
        sizes = line_up(tree.children).size[tree.leaves :]
        if len(wrong := np.flatnonzero(S[:, 3] != sizes)):
            raise InputError(
                "matclust:BadTree",
                f"Row {wrong[0] + 1}, column 4 of Z is {S[wrong[0], 3]:g}, but that merge holds "
                f"{sizes[wrong[0]]} observations.",
            )
    tree.children.sort(axis=1)
    return write_tree(tree)
