"""Integrals and slopes."""

from __future__ import annotations

import numpy as np

from matclust.mscript.library._args import along, at_most, flat, floats, is_row, is_vector
from matclust.mscript.session import Session
from matclust.mscript.values import Value, numel, to_float


def _trapezia(*args: Value) -> tuple[np.ndarray, int]:
    if len(args) == 1 or (len(args) == 2 and numel(args[1]) == 1):
        args = (1.0, *args)
    x, y, dim = at_most(args, 3)
    array, axis = along(floats(y), dim)
    values = np.moveaxis(array, axis, -1)
    if numel(x) == 1:
        steps = flat(x)
    else:
        steps = np.diff(flat(x) if is_vector(x) else np.moveaxis(floats(x), axis, -1))
    return np.moveaxis(steps * (values[..., 1:] + values[..., :-1]) / 2, -1, axis), axis


def trapz(*args: Value) -> Value:
    areas, axis = _trapezia(*args)
    return areas.sum(axis, keepdims=True)


def cumtrapz(*args: Value) -> Value:
    areas, axis = _trapezia(*args)
    return np.insert(areas.cumsum(axis), 0, 0, axis)


def gradient(f: Value, *spacings: Value) -> Value:
    array = floats(f)
    axes = [int(is_row(f))] if is_vector(f) else [1, 0, *range(2, array.ndim)]
    steps = [*spacings] * len(axes) if len(spacings) == 1 else spacings or [1.0] * len(axes)
    slopes = []
    for axis, step in zip(axes, steps, strict=True):
        rise = np.gradient(array, axis=axis)
        run = flat(step) if numel(step) == 1 else np.gradient(flat(step))
        slopes.append(np.moveaxis(np.moveaxis(rise, axis, -1) / run, -1, axis))
    return tuple(slopes)


def integral(f: Value, a: Value, b: Value, *, session: Session) -> Value:
    from scipy.integrate import quad

    return quad(lambda x: to_float(session.call(f, x)[0]), to_float(a), to_float(b), limit=200)[0]


quad = quadl = integral
