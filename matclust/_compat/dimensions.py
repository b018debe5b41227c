"""MATLAB's `dim`, `vecdim` and 'all'."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Choices
from matclust._compat.scalars import is_default, whole_number

_ALL = Choices.of("A dimension given as text", "MATLAB:getdimarg:invalidDim", "all")


def read_axes(dim: Any, shape: tuple[int, ...]) -> tuple[int, ...]:
    """The 0-based axes to work along. By default that is the first whose length is not 1."""
    if is_default(dim):
        return (next((axis for axis, size in enumerate(shape) if size != 1), 0),)[: len(shape)]
    if isinstance(dim, str):
        _ALL.match(dim)
        return tuple(range(len(shape)))
    dims = {whole_number(d, "dim", "MATLAB:getdimarg:invalidDim") for d in vector(dim, "dim")}
    return tuple(sorted(d - 1 for d in dims if d <= len(shape)))


class Pages:
    """An array seen as 3-D and contiguous, with the chosen axes as its middle one."""

    __slots__ = ("_axes", "_order", "_shape", "values")

    def __init__(self, X: np.ndarray, axes: tuple[int, ...]) -> None:
        self._shape, self._axes = X.shape, axes
        order = list(range(X.ndim))
        if not X.flags.c_contiguous and X.flags.f_contiguous:
            order.reverse()
        first = min((order.index(axis) for axis in axes), default=0)
        after = [axis for axis in order[first:] if axis not in axes]
        groups = (order[:first], [axis for axis in order if axis in axes], after)
        self._order = [axis for group in groups for axis in group]
        sizes = [prod(X.shape[axis] for axis in group) for group in groups]
        self.values = np.ascontiguousarray(X.transpose(self._order)).reshape(sizes)

    def restore(self, pages: np.ndarray) -> np.ndarray:
        """An array like `values`, in the first shape."""
        return self._back(pages, self._shape)

    def restore_statistic(self, pages: np.ndarray) -> Any:
        """One value for each slice, in a shape that broadcasts. A row is 1-D, one value a float."""
        shape = tuple(1 if axis in self._axes else n for axis, n in enumerate(self._shape))
        return as_statistic(self._back(pages.astype(self.values.dtype), shape))

    def _back(self, pages: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        moved = pages.reshape([shape[axis] for axis in self._order])
        return moved.transpose(sorted(range(len(shape)), key=self._order.__getitem__))


def as_statistic(values: np.ndarray) -> Any:
    """`values`, with a row made 1-D and a single value made a number."""
    if values.size == 1:
        return values.ravel()[0]
    return values[0] if values.ndim == 2 and len(values) == 1 else values
