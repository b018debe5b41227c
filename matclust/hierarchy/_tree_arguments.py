"""MATLAB's (n-1)-by-3 matrix Z, to and from a checked tree."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.scalars import shown
from matclust.errors import InputError
from matclust.hierarchy import _tree_check as tree_check
from matclust.hierarchy._tree import Tree

_BAD = "matclust:BadTree"


def read_tree(value: Any, name: str = "Z") -> tuple[Tree, np.dtype]:
    """The tree in `value`, and the float type that results from it take.

    A height may be NaN or Inf, as `linkage` gives for missing or infinite distances.
    """
    Z = real_array(value, name)
    if Z.shape == (3,):
        Z = Z.reshape(1, 3)
    if Z.ndim != 2 or Z.shape[1] != 3 or not len(Z):
        shape = "-by-".join(map(str, Z.shape)) if Z.ndim > 1 else f"a vector of {Z.size}"
        advice = f" If it is SciPy's tree, convert it with from_scipy({name})."
        raise InputError(
            _BAD,
            f"{name} must be the (n-1)-by-3 matrix that linkage returns; it is {shape}."
            + advice * (Z.ndim == 2 and Z.shape[1] == 4),
        )
    tree = Tree(np.empty((len(Z), 2), np.int64), np.empty(len(Z)))
    read = tree_check.read_links
    fault, row, column = read(np.ascontiguousarray(Z, np.float64), *tree)
    if fault:
        raise InputError(_BAD, _complaint(Z, name, fault, row, column))
    return tree, Z.dtype


def _complaint(Z: np.ndarray, name: str, fault: int, row: int, column: int) -> str:
    at = f"Row {row + 1}, column {column + 1} of {name} is {Z[row, column]:.15g}"
    if fault == tree_check.NEGATIVE_HEIGHT:
        return f"{at}, but a height cannot be negative."
    if np.array_equal(np.sort(Z[:, :2], axis=None), np.arange(2 * len(Z))):
        return (
            f"{name} numbers its leaves from 0, as SciPy does, and MATLAB numbers them from 1. "
            f"Convert it with from_scipy({name})."
        )
    if fault == tree_check.USED_TWICE:
        return f"{at}, but that node has already been merged."
    return f"{at}, but a node in that row must be a whole number from 1 to {len(Z) + 1 + row}."


def write_tree(tree: Tree, dtype: Any = np.float64) -> np.ndarray:
    """Z for `tree`. It is float32 only on request, and only while node numbers stay exact."""
    Z = np.empty((len(tree.heights), 3))
    tree_check.write_links(tree.children, tree.heights, Z)
    return Z.astype(dtype, copy=False) if len(Z) < 1 << 23 else Z


def distances_of(value: Any, name: str, leaves: int) -> np.ndarray:
    """The vector of distances between `leaves` observations."""
    y, count = real_array(value, name), leaves * (leaves - 1) // 2
    if y.size != count or (y.ndim > 1 and count not in y.shape):
        raise InputError(
            "matclust:InputSizeMismatch",
            f"{name} must be the {count:,} distances between {leaves:,} observations, as pdist "
            f"gives them; it is {shown(y)}.",
        )
    return y.ravel()
