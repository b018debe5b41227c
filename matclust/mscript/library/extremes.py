"""The least and the greatest."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript import operators
from matclust.mscript.library._args import DOUBLE, axis_of, invalid, is_empty, split_flags
from matclust.mscript.library.reductions import (
    NAN_FLAGS,
    down_table,
    keeps_nan,
    plain_axis,
    slices_of,
)
from matclust.mscript.values import (
    EMPTY,
    Categorical,
    Table,
    Value,
    cast,
    class_of,
    elements,
    normal,
    shape_of,
    to_numeric,
)

_ndarray = np.ndarray  # One look-up fewer in hot loops.


def _extreme(largest: bool) -> Callable[..., Value]:
    skipping, keeping = (np.fmax, np.maximum) if largest else (np.fmin, np.minimum)
    pick, place = (max, _ndarray.argmax) if largest else (min, _ndarray.argmin)

    def extreme(x: Value, y: Value = None, *args: Value, nargout: int) -> Value:
        if y is None:
            if type(x) is float:
                return x if nargout < 2 else (x, 1.0)
            if type(x) is _ndarray and x.dtype is DOUBLE and x.size in x.shape and x.size:
                first = place(x)
                best = x.item(first)
                if best == best:
                    return best if nargout < 2 else (best, float(first) + 1.0)
        elif type(x) is float and type(y) is float and not args:
            return y if x != x else pick(x, y)
        elif not args:
            return _pairwise(skipping, x, y)
        elif y is not EMPTY and not is_empty(y):
            flags = split_flags(args, *NAN_FLAGS)
            if flags[0]:
                raise invalid(
                    "With a dimension, the second argument must be [].",
                    "指定维度时，第二个参数必须是 []。",
                )
            return _pairwise(keeping if keeps_nan(flags[1]) else skipping, x, y)
        if type(x) is Table:
            return down_table(partial(extreme, nargout=1), x, y, *args)
        if type(x) is Categorical and x.ordinal:
            codes, at = extreme(np.where(x.data > 0, x.data, np.nan), y, *args, nargout=2)
            return x.like(np.nan_to_num(np.atleast_2d(codes)).astype(x.data.dtype)), at
        if (axis := plain_axis(x, args)) is not None:
            if nargout < 2:
                return skipping.reduce(x, axis, keepdims=True)
            if not math.isnan(x.item(place(x))):  # NumPy takes a NaN for the extreme.
                return skipping.reduce(x, axis, keepdims=True), place(x, axis, keepdims=True) + 1.0
        array = elements(x) if class_of(x) == "logical" else to_numeric(x)
        s = slices_of(array, args, "linear")
        if not s.data.shape[s.axis]:
            return (np.empty(array.shape),) * 2 if nargout > 1 else np.empty(array.shape)
        keys = abs(s.data) if array.dtype.kind == "c" else s.data
        best = (keeping if keeps_nan(s.flags) else skipping).reduce(keys, s.axis, keepdims=True)
        if nargout < 2 and keys is s.data:
            return s.result(best)
        at = ((keys == best) | ((keys != keys) & (best != best))).argmax(s.axis, keepdims=True)
        best = np.take_along_axis(s.data, at, s.axis)
        if "linear" in s.flags:
            linear = slices_of(
                np.arange(array.size).reshape(array.shape, order="F"), args, "linear"
            )
            at = np.take_along_axis(linear.data, at, s.axis)
        return (s.result(best), s.result(at + 1.0)) if nargout > 1 else s.result(best)

    return extreme


def _pairwise(ufunc: np.ufunc, x: Value, y: Value) -> np.ndarray:
    if type(x) is _ndarray and x.dtype is DOUBLE and type(y) is float:
        return ufunc(x, y)
    if class_of(x) == class_of(y) == "logical":
        return ufunc(*operators.expand(elements(x), elements(y)))
    a, b = operators.expand(to_numeric(x), to_numeric(y))
    if "c" in (a.dtype.kind, b.dtype.kind):
        return np.where(ufunc(abs(a), abs(b)) == abs(a), a, b)
    narrow = [z.dtype for z in (a, b) if z.dtype != float]
    return cast(ufunc(a, b), narrow[0]) if narrow else ufunc(a, b)


def bounds(x: Value, *args: Value) -> tuple[Value, Value]:
    dims = args or (axis_of(shape_of(x)) + 1.0,)
    return _min(x, EMPTY, *dims, nargout=1), _max(x, EMPTY, *dims, nargout=1)


def range_(x: Value, *args: Value) -> Value:
    low, high = bounds(x, *args)
    return operators.minus(normal(high), normal(low))


_max, _min = _extreme(True), _extreme(False)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "max": _max,
    "min": _min,
    "nanmax": _max,
    "nanmin": _min,
    "minmax": lambda x: np.hstack(bounds(x, 2.0)),
}
