"""The colon operator."""

from __future__ import annotations

import math
import sys

import numpy as np

from matclust.mscript.memory import check_size
from matclust.mscript.values import CHAR, Object, Value, cast, is_char, normal, to_numeric

_SHORT = 100_000  # Elements, below which there is no need to ask whether memory will last.


def colon(start: Value, step: Value, stop: Value) -> Value:
    """``start:step:stop``."""
    if (whole := whole_range(start, step, stop)) and 1 < abs(stop - start) / abs(step) < _SHORT:
        return np.arange(start, whole.stop, step)[None]
    if type(start) is float and type(step) is float and type(stop) is float:
        return normal(_doubles(start, step, stop))
    if isinstance(start, Object) and (method := start.method("colon")):
        return method(start, step, stop)
    parts = [to_numeric(part) for part in (start, step, stop)]
    if any(part.size == 0 for part in parts):
        return np.zeros((1, 0))
    result = _doubles(*(float(part.flat[0].real) for part in parts))
    if is_char(start) and is_char(stop):
        return normal(cast(result, CHAR))
    other_classes = (part.dtype for part in parts if part.dtype.char not in "dDF")
    return normal(cast(result, next(other_classes, result.dtype)))


def _doubles(start: float, step: float, stop: float) -> np.ndarray:
    if math.isnan(start) or math.isnan(step) or math.isnan(stop):
        return np.full((1, 1), np.nan)
    if step == 0 or (start < stop and step < 0) or (start > stop and step > 0):
        return np.zeros((1, 0))
    if math.isinf(step) or start == stop:
        return np.full((1, 1), start)
    check_size((1, (stop - start) / step + 1))
    if start.is_integer() and step.is_integer():
        return (start + step * np.arange((stop - start) // step + 1)).reshape(1, -1)
    # The last element may miss `stop` by a rounding error, and then is `stop` exactly.
    tolerance = 2 * sys.float_info.epsilon * max(abs(start), abs(stop))
    steps = round((stop - start) / step)
    if math.copysign(1, step) * (start + steps * step - stop) > tolerance:
        steps -= 1
    last = start + steps * step
    if abs(last - stop) < tolerance:
        last = stop
    # Each half is counted from its own end, so that a symmetric range is exactly symmetric.
    offsets = step * np.arange((steps + 1) // 2)
    middle = [] if steps % 2 else [(start + last) / 2]
    return np.concatenate([start + offsets, middle, last - offsets[::-1]]).reshape(1, -1)


def whole_range(start: Value, step: Value, stop: Value) -> range | None:
    """The range as Python's, if it is one of whole doubles."""
    if (
        type(start) is float
        and type(step) is float
        and type(stop) is float
        and start.is_integer()
        and step.is_integer()
        and step
        and abs(stop) < 2.0**53
    ):
        beyond = math.floor(stop) + 1 if step > 0 else math.ceil(stop) - 1
        return range(math.floor(start), beyond, math.floor(step))
    return None


def span(start: Value, step: Value, stop: Value) -> Value | range:
    """``start:step:stop`` as a subscript: a rising ``range`` where it can be, which is a slice."""
    whole = whole_range(start, step, stop)
    if whole and start >= 1 and step > 0:
        return whole
    return colon(start, step, stop)


def unspanned(subscript: Value | range) -> Value:
    """The value that a result of `span` stands for."""
    if type(subscript) is range:
        return colon(float(subscript.start), float(subscript.step), float(subscript[-1]))
    return subscript
