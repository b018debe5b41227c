"""Sums, averages and spreads along a dimension."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    DOUBLE,
    along,
    at_most,
    by_variable,
    floats,
    invalid,
    is_empty,
    mismatch,
    positions,
    split_flags,
    with_axes,
)
from matclust.mscript.values import (
    EMPTY,
    Categorical,
    Shape,
    Table,
    Value,
    cast,
    cell,
    class_of,
    elements,
    to_float,
    to_int,
    to_numeric,
)

NAN_FLAGS = ("omitnan", "includenan", "omitmissing", "includemissing")
_ndarray = np.ndarray
_AXES = {1.0: 0, 2.0: 1}


class Slices(NamedTuple):
    """An array arranged for a reduction along one axis."""

    data: np.ndarray
    axis: int
    shape: Shape  # Of the result.
    flags: set[str]

    @property
    def omit_nan(self) -> bool:
        """Whether NaN is to be left out."""
        return not self.flags.isdisjoint(("omitnan", "omitmissing"))

    def result(self, values: Any) -> np.ndarray:
        """One value for each slice, in the result's shape."""
        return np.asarray(values).reshape(self.shape, order="F")


def slices_of(array: np.ndarray, args: Sequence[Value], *flags: str) -> Slices:
    """Read a dimension, a vector of them or 'all', and flags."""
    dim, given = None, set[str]()
    if len(args) == 1 and type(args[0]) is float:
        dim = args[0]
    elif args:
        rest, given = split_flags(args, "all", *NAN_FLAGS, *flags)
        (dim,) = at_most(rest, 1)
    if "all" in given or (dim is None and array.shape == (0, 0)):
        return Slices(array.reshape(-1, 1, order="F"), 0, (1, 1), given)
    if dim is None or type(dim) is float:
        array, axis = along(array, dim)
        return Slices(array, axis, (*array.shape[:axis], 1, *array.shape[axis + 1 :]), given)
    axes = sorted(positions(dim).flat)
    array = with_axes(array, axes[-1] + 1)
    shape = tuple(1 if axis in axes else length for axis, length in enumerate(array.shape))
    data = np.moveaxis(array, axes, range(len(axes))).reshape(-1, math.prod(shape), order="F")
    return Slices(data, 0, shape, given)


def plain_axis(x: Value, args: Sequence[Value]) -> int | None:
    """The axis, if this is a plain reduction of a matrix of doubles. Those sit in hot loops."""
    if type(x) is not _ndarray or x.dtype is not DOUBLE or x.ndim != 2 or not x.size:
        return None
    if not args:
        return 1 if len(x) == 1 else 0
    return _AXES.get(args[0]) if len(args) == 1 and type(args[0]) is float else None


def down_table(function: Callable[..., Value], x: Table, *args: Value) -> Table:
    result = by_variable(function, x, *args)
    if result.height != 1:
        raise unsupported("a reduction across a table's variables", "跨表变量的归约")
    return result


def _total(ufunc: np.ufunc, x: Value, args: Sequence[Value]) -> Value:
    if type(x) is Table:
        return down_table(partial(_total, ufunc), x, args)
    array = x if type(x) is _ndarray and x.dtype.kind != "U" else to_numeric(x)
    s = slices_of(array, args, "double", "native", "default")
    data = np.where(np.isnan(s.data), ufunc.identity, s.data) if s.omit_nan else s.data
    kind = array.dtype.kind
    total = s.result(ufunc.reduce(data, s.axis, None if kind in "fc" else float))
    if "double" in s.flags:
        return cast(total, np.dtype(float))
    return cast(total, array.dtype) if "native" in s.flags else total


def sum_(x: Value, *args: Value) -> Value:
    if not args:
        if type(x) is float:
            return x
        if type(x) is _ndarray and x.ndim == 2 and 1 in x.shape:
            if x.dtype is DOUBLE:
                return (
                    sum(x.ravel().tolist(), 0.0) if x.size < 32 else float(np.add.reduce(x, None))
                )
            if x.dtype.char == "?":
                return float(np.count_nonzero(x))
    if (axis := plain_axis(x, args)) is not None:
        return np.add.reduce(x, axis, keepdims=True)
    return _total(np.add, x, args)


def _mean(s: Slices) -> np.ndarray:
    """The mean, with the axis kept."""
    if not s.omit_nan:
        return np.add.reduce(s.data, s.axis, keepdims=True) / s.data.shape[s.axis]
    count = (s.data == s.data).sum(s.axis, keepdims=True, dtype=s.data.real.dtype)
    return np.nansum(s.data, s.axis, keepdims=True) / count


def mean(x: Value, *args: Value) -> Value:
    if (axis := plain_axis(x, args)) is not None:
        if x.size == x.shape[axis]:
            return sum_(x) / x.size
        return np.add.reduce(x, axis, keepdims=True) / float(x.shape[axis])
    if type(x) is Table:
        return down_table(mean, x, *args)
    s = slices_of(floats(x), args, "double", "native", "default")
    result = s.result(_mean(s))
    if "double" in s.flags:
        return cast(result, np.dtype(float))
    return cast(result, elements(x).dtype) if "native" in s.flags else result


def var(x: Value, *args: Value) -> Value:
    if type(x) is Table:
        return down_table(var, x, *args)
    if not args and (axis := plain_axis(x, args)) is not None and x.shape[axis] > 1:
        centre = mean(x)
        return np.add.reduce(np.square(x - centre), axis, keepdims=True) / (
            x.shape[axis] - 1
        ), centre
    weights = EMPTY
    if args and type(args[0]) in (float, bool, _ndarray):
        weights, args = floats(args[0]), args[1:]
    s = slices_of(floats(x), args)
    used = s.data == s.data if s.omit_nan else np.ones(s.data.shape, bool)
    if weights.size > 1:
        if weights.size != s.data.shape[s.axis]:
            raise mismatch(x, weights)
        shape = [-1 if axis == s.axis else 1 for axis in range(s.data.ndim)]
        w = weights.reshape(shape) * used
        divisor = w.sum(s.axis, keepdims=True)
        centre = np.sum(w * s.data, s.axis, keepdims=True, where=used) / divisor
        squares = w * abs(s.data - centre) ** 2
    else:
        flag = weights.item() if weights.size else 0
        if flag not in (0, 1):
            raise invalid("The weight must be 0, 1 or a vector.", "权重必须是 0、1 或向量。")
        count = used.sum(s.axis, keepdims=True, dtype=s.data.real.dtype)
        divisor = np.where(count > 1, count - 1 + flag, count)
        centre = _mean(s)
        squares = abs(s.data - centre) ** 2
    total = np.sum(squares, s.axis, keepdims=True, where=used)
    return s.result(total / divisor), s.result(centre)


def std(x: Value, *args: Value) -> Value:
    if type(x) is Table:
        return down_table(std, x, *args)
    variance, centre = var(x, *args)
    return np.sqrt(variance), centre


def median(x: Value, *args: Value) -> Value:
    if type(x) is Table:
        return down_table(median, x, *args)
    if type(x) is Categorical and x.ordinal:
        codes = np.ceil(median(np.where(x.data > 0, x.data, np.nan), *args))
        return x.like(np.nan_to_num(np.atleast_2d(codes)).astype(x.data.dtype))
    s = slices_of(floats(x), args)
    if not s.data.shape[s.axis]:
        return np.full(s.shape, np.nan)
    ordered = np.sort(s.data, s.axis)
    count = (ordered == ordered).sum(s.axis, keepdims=True)
    low, high = (np.take_along_axis(ordered, k, s.axis) for k in ((count - 1) // 2, count // 2))
    middle = (low + high) / 2
    if not s.omit_nan:
        middle[count < ordered.shape[s.axis]] = np.nan
    return cast(s.result(middle), elements(x).dtype if class_of(x) != "char" else DOUBLE)


def mode(x: Value, *args: Value, nargout: int = 1) -> Value:
    if type(x) is Table:
        return down_table(mode, x, *args)
    if type(x) is Categorical:
        codes, counts = mode(np.where(x.data > 0, x.data, np.nan), *args)
        return x.like(np.nan_to_num(codes).astype(x.data.dtype)), counts
    s = slices_of(floats(x), args)
    # A NaN at the end gives a slice with no values something to pick.
    ordered = np.insert(np.sort(s.data, s.axis), s.data.shape[s.axis], np.nan, s.axis)
    ordered = np.moveaxis(ordered, s.axis, -1)
    places = np.arange(ordered.shape[-1])
    starts = np.where(ordered != np.roll(ordered, 1, -1), places, 0)
    runs = (places + 1 - np.maximum.accumulate(starts, -1)) * (ordered == ordered)
    counts = runs.max(-1, keepdims=True)
    value = s.result(np.take_along_axis(ordered, runs.argmax(-1, keepdims=True), -1))
    results = cast(value, elements(x).dtype) if counts.all() else value, s.result(counts * 1.0)
    if nargout < 3:
        return results
    is_mode = (runs == counts) & (runs > 0)
    pairs = zip(*(z.reshape(-1, len(places), order="F") for z in (ordered, is_mode)), strict=True)
    return *results, cell((values[kept, None] for values, kept in pairs), s.shape)


def keeps_nan(flags: set[str]) -> bool:
    return not flags.isdisjoint(("includenan", "includemissing"))


def _truth(ufunc: np.ufunc, x: Value, *args: Value) -> Value:
    if type(x) is bool and not args:
        return x
    if type(x) is _ndarray and x.dtype.kind == "b":
        array = x
    else:  # NaN is passed over, by both functions.
        array = abs(floats(x)) > 0 if ufunc is np.logical_or else floats(x) != 0
    if not args and array.size in array.shape and array.size:
        count = np.count_nonzero(array)
        return bool(count > 0 if ufunc is np.logical_or else count == array.size)
    s = slices_of(array, args)
    return s.result(ufunc.reduce(s.data, s.axis))


def _cumulative(ufunc: np.ufunc, x: Value, *args: Value) -> Value:
    if (axis := plain_axis(x, args)) is not None:
        return ufunc.accumulate(x, axis)
    if type(x) is Table:
        return by_variable(partial(_cumulative, ufunc), x, *args)
    rest, flags = split_flags(args, "reverse", "forward", *NAN_FLAGS)
    array, axis = along(floats(x), *at_most(rest, 1))
    if ufunc.identity is None and keeps_nan(flags):
        ufunc = np.maximum if ufunc is np.fmax else np.minimum
    elif ufunc.identity is not None and flags & {"omitnan", "omitmissing"}:
        array = np.where(np.isnan(array), ufunc.identity, array)
    if "reverse" in flags:
        result = np.flip(ufunc.accumulate(np.flip(array, axis), axis), axis)
    else:
        result = ufunc.accumulate(array, axis)
    return cast(result, to_numeric(x).dtype)


def diff(x: Value, order: Value = None, dim: Value = None) -> Value:
    array = floats(x)
    if array.size <= 1 and dim is None:
        return EMPTY
    for _ in range(1 if is_empty(order) else to_int(order)):
        array, axis = along(array, dim)
        array = np.diff(array, axis=axis)
    return cast(array, to_numeric(x).dtype)


def vecnorm(x: Value, p: Value = 2.0, dim: Value = None) -> Value:
    array, axis = along(floats(x), dim)
    return np.linalg.norm(array, to_float(p), axis, keepdims=True)


def _omitting(function: Callable[..., Value]) -> Callable[..., Value]:
    return lambda *args: function(*args, "omitnan")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "prod": lambda x, *args: _total(np.multiply, x, args),
    "any": partial(_truth, np.logical_or),
    "all": partial(_truth, np.logical_and),
    "cumsum": partial(_cumulative, np.add),
    "cumprod": partial(_cumulative, np.multiply),
    "cummax": partial(_cumulative, np.fmax),
    "cummin": partial(_cumulative, np.fmin),
    "nnz": lambda x: float(np.count_nonzero(x if type(x) is _ndarray else to_numeric(x))),
    "nansum": _omitting(sum_),
    "nanmean": _omitting(mean),
    "nanmedian": _omitting(median),
    "nanstd": _omitting(std),
    "nanvar": _omitting(var),
    "rms": lambda x, *args: np.sqrt(mean(abs(floats(x)) ** 2, *args)),
    "sumsqr": lambda x: np.nansum(floats(x) ** 2),
    "meansqr": lambda x: np.nanmean(floats(x) ** 2),
    "sumabs": lambda x: np.nansum(abs(floats(x))),
    "mean2": lambda x: mean(x, "all"),
    "std2": lambda x: std(x, 0.0, "all")[0],
}
