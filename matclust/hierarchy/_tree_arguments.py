"""MATLAB's (n-1)-by-3 matrix Z, to and from a checked tree."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

import numpy as np

from matclust._compat.arrays import is_vector, real_array
from matclust._compat.scalars import shown
from matclust._runtime.jit import allocating_kernel, kernel
from matclust.errors import InputError, size_text
from matclust.hierarchy._tree import Tree

_BAD_TREE = "matclust:BadTree"


class _Fault(IntEnum):
    NONE = 0
    NOT_A_NODE = 1
    USED_TWICE = 2
    NEGATIVE_HEIGHT = 3


def read_tree(value: Any, name: str = "Z") -> tuple[Tree, np.dtype]:
    """The tree in `value`, and the float type that results from it take.

    A height may be NaN or Inf, as `linkage` gives for missing or infinite distances.
    """
    Z = real_array(value, name)
    if Z.shape == (3,):
        Z = Z.reshape(1, 3)
    if Z.ndim != 2 or Z.shape[1] != 3 or not len(Z):
        shape = size_text(Z.shape) if Z.ndim > 1 else f"a vector of {Z.size}"
        message = f"{name} must be the (n-1)-by-3 matrix that linkage returns; it is {shape}."
        if Z.ndim == 2 and Z.shape[1] == 4:
            message += f" If it is SciPy's tree, convert it with from_scipy({name})."
        raise InputError(_BAD_TREE, message)
    children, heights = np.empty((len(Z), 2), np.int64), np.empty(len(Z))
    fault, row, column = _read_links(np.ascontiguousarray(Z, np.float64), children, heights)
    if fault:
        raise InputError(_BAD_TREE, _describe_fault(Z, name, fault, row, column))
    return Tree(children, heights), Z.dtype


@allocating_kernel
def _read_links(Z: np.ndarray, children: np.ndarray, heights: np.ndarray) -> tuple[int, int, int]:
    """Fill `children` and `heights`. Returns the first fault, with its row and column."""
    n = len(Z) + 1
    used = np.zeros(2 * n - 1, np.bool_)
    for row in range(n - 1):
        for side in range(2):
            value = Z[row, side]
            if not (1 <= value <= n + row) or value != int(value):
                return _Fault.NOT_A_NODE.value, row, side
            node = int(value) - 1
            if used[node]:
                return _Fault.USED_TWICE.value, row, side
            used[node] = True
            children[row, side] = node
        if Z[row, 2] < 0:
            return _Fault.NEGATIVE_HEIGHT.value, row, 2
        heights[row] = Z[row, 2]
    return _Fault.NONE.value, 0, 0


def _describe_fault(Z: np.ndarray, name: str, fault: int, row: int, column: int) -> str:
    at = f"Row {row + 1}, column {column + 1} of {name} is {Z[row, column]:.15g}"
    if fault == _Fault.NEGATIVE_HEIGHT:
        return f"{at}, but a height cannot be negative."
    if np.array_equal(np.sort(Z[:, :2], axis=None), np.arange(2 * len(Z))):
        return (
            f"{name} numbers its leaves from 0, as SciPy does, and MATLAB numbers them from 1. "
            f"Convert it with from_scipy({name})."
        )
    if fault == _Fault.USED_TWICE:
        return f"{at}, but that node has already been merged."
    return f"{at}, but a node in that row must be a whole number from 1 to {len(Z) + 1 + row}."


def write_tree(tree: Tree, dtype: Any = np.float64) -> np.ndarray:
    """Z for `tree`. It is float32 only on request, and only while node numbers stay exact."""
    Z = np.empty((len(tree.heights), 3))
    _write_links(tree.children, tree.heights, Z)
    return Z.astype(dtype, copy=False) if len(Z) < 1 << 23 else Z


@kernel
def _write_links(children: np.ndarray, heights: np.ndarray, Z: np.ndarray) -> None:
    for row in range(len(Z)):
        Z[row, 0], Z[row, 1], Z[row, 2] = children[row, 0] + 1, children[row, 1] + 1, heights[row]


def distances_of(value: Any, name: str, leaves: int) -> np.ndarray:
    """The condensed distances between `leaves` observations."""
    y = real_array(value, name)
    count = leaves * (leaves - 1) // 2
    if y.size != count or not is_vector(y):
        raise InputError(
            "matclust:InputSizeMismatch",
            f"{name} must be the {count:,} distances between {leaves:,} observations, as pdist "
            f"gives them; it is {shown(y)}.",
        )
    return y.ravel()
