"""Moving windows and smoothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    column,
    flat,
    floats,
    is_empty,
    is_vector,
    matrix,
    oriented,
    split_options,
)
from matclust.mscript.library.reductions import NAN_FLAGS, keeps_nan, var
from matclust.mscript.values import EMPTY, Value, is_text, to_float, to_int, to_text


def detrend(x: Value, degree: Value = 1.0) -> Value:
    data = flat(x)[:, None] if is_vector(x) else matrix(x)
    order = (
        ("constant", "linear").index(choice(degree, "constant", "linear"))
        if is_text(degree)
        else to_int(degree)
    )
    basis = np.vander(np.linspace(-1, 1, len(data)), order + 1)
    rest = data - basis @ np.linalg.lstsq(basis, data)[0]
    return oriented(rest, x) if is_vector(x) else rest


def _deviation(windows: np.ndarray, axis: int, centre: Callable[..., Any]) -> np.ndarray:
    return centre(abs(windows - centre(windows, axis=axis, keepdims=True)), axis=axis)


# Each statistic as it is, and leaving out NaN.
_STATISTICS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "mean": (np.mean, np.nanmean),
    "sum": (np.sum, np.nansum),
    "prod": (np.prod, np.nanprod),
    "median": (np.median, np.nanmedian),
    "max": (np.max, np.fmax.reduce),
    "min": (np.min, np.fmin.reduce),
    "mad": (partial(_deviation, centre=np.median), partial(_deviation, centre=np.nanmedian)),
}
_BLOCK = 2**20  # How many elements of windows are worked on at once.


def _sides(window: Value) -> tuple[int, int]:
    """How many points lie before the current one, and after it."""
    widths = flat(window)
    if len(widths) == 2:
        return int(widths[0]), int(widths[1])
    return math.floor(widths.item() / 2), math.ceil(widths.item() / 2) - 1


def _slide(statistic: Callable[..., Any], x: Value, window: Value, *args: Value) -> np.ndarray:
    """A statistic of each window. `args` are a dimension and 'Endpoints'."""
    rest, given = split_options(args, Endpoints="shrink")
    array, axis = along(floats(x), *at_most(rest, 1))
    data, (before, after), ends = np.moveaxis(array, axis, -1), _sides(window), given["Endpoints"]
    rule = choice(ends, "shrink", "discard", "fill") if is_text(ends) else "fill"
    if rule == "fill":
        widths = [(0, 0)] * (data.ndim - 1) + [(before, after)]
        data = np.pad(data, widths, constant_values=np.nan if is_text(ends) else to_float(ends))
    n, result = data.shape[-1], np.empty_like(data)
    stop = max(n - after, before)
    if stop > before:
        windows = sliding_window_view(data, before + after + 1, axis=-1)
        parts = np.array_split(windows, min(windows.size // _BLOCK + 1, stop - before), axis=-2)
        result[..., before:stop] = np.concatenate([statistic(part, axis=-1) for part in parts], -1)
    if rule != "shrink":
        return np.moveaxis(result[..., before:stop], -1, axis)
    for k in [*range(min(before, n)), *range(stop, n)]:
        result[..., k] = statistic(data[..., max(k - before, 0) : k + after + 1], axis=-1)
    return np.moveaxis(result, -1, axis)


def _omits_nan(args: Sequence[Value], default: bool) -> tuple[list[Value], bool]:
    """The arguments without a flag about NaN, and whether NaN is left out."""
    words = [to_text(arg) if is_text(arg) else "" for arg in args]
    flags = set(words) & set(NAN_FLAGS)
    rest = [arg for arg, word in zip(args, words, strict=True) if word not in flags]
    return rest, not keeps_nan(flags) if flags else default


def moving(name: str, x: Value, window: Value, *args: Value) -> np.ndarray:
    """`movmean` and its like."""
    rest, omit = _omits_nan(args, name in ("max", "min"))
    return _slide(_STATISTICS[name][omit and np.isnan(floats(x)).any().item()], x, window, *rest)


def movvar(x: Value, window: Value, *args: Value) -> np.ndarray:
    rest, omit = _omits_nan(args, False)
    weight = rest.pop(0) if rest and not is_text(rest[0]) else EMPTY
    flags = ["omitnan"] if omit else []

    def variance(windows: np.ndarray, axis: int) -> np.ndarray:
        return var(windows[None], weight, windows.ndim + 1.0, *flags)[0][0, ..., 0]

    return _slide(variance, x, window, *rest)


def smooth(y: Value, span: Value = 5.0, method: Value = "moving") -> Value:
    """A moving average, whose window narrows at the ends so as to stay centred."""
    choice(span if is_text(span) else method, "moving")
    values, width = flat(y), 5 if is_text(span) else to_float(span)
    half = (min(math.ceil(width * len(values)) if width < 1 else int(width), len(values)) - 1) // 2
    result = moving("mean", column(values), 2.0 * half + 1, "omitnan")
    for k in range(half):
        result[k], result[-1 - k] = (
            np.nanmean(values[: 2 * k + 1]),
            np.nanmean(values[-1 - 2 * k :]),
        )
    return result


def smoothdata(x: Value, *args: Value) -> tuple[Value, Value]:
    rest, omit = _omits_nan(args, True)
    dims = [rest.pop(0)] if rest and not is_text(rest[0]) else []
    method, window = at_most(rest, 2)
    how = choice(method or "movmean", "movmean", "movmedian", "gaussian")
    array, axis = along(floats(x), *dims)
    if is_empty(window):
        raise unsupported("smoothdata without a window", "未指定窗口的 smoothdata")
    if how.startswith("mov"):
        flags = ["omitnan"] if omit else []
        return moving(how[3:], x, window, *dims, *flags), window
    before, after = _sides(window)
    weights = np.exp(-0.5 * (np.arange(-before, after + 1) / (flat(window).sum() / 5)) ** 2)
    used = ~np.isnan(array) | (not omit)
    total, weight = (
        _slide(lambda part, axis: part @ weights, z, window, axis + 1.0, "Endpoints", 0.0)
        for z in (np.where(used, array, 0), used * 1.0)
    )
    return total / weight, window


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f"mov{name}": partial(moving, name) for name in _STATISTICS},
    "movstd": lambda *args: np.sqrt(movvar(*args)),
}
