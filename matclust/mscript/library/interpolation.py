"""Interpolation."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    at_most,
    choice,
    flat,
    floats,
    is_empty,
    is_vector,
    matrix,
    mismatch,
    number_or,
    split_flags,
)
from matclust.mscript.memory import check_size
from matclust.mscript.values import Value, is_text, numel, shape_of


def interp1(x: Value, *args: Value) -> Value:
    if len(args) == 1 or is_text(args[1]):
        x, args = np.arange(1.0, (numel(x) if is_vector(x) else len(x)) + 1)[None], (x, *args)
    y, queries, method, outside = at_most(args, 4)
    methods = ("linear", "nearest", "previous", "next", "spline", "pchip", "cubic", "makima")
    how = "linear" if is_empty(method) else choice(method, *methods)
    values = flat(y)[:, None] if is_vector(y) else matrix(y)
    if len(values) != numel(x):
        raise mismatch(x, y)
    order = flat(x).argsort()
    knots, values, points = flat(x)[order], values[order], flat(queries)
    if how in methods[:4]:
        left = (knots.searchsorted(points, "right") - 1).clip(0, len(knots) - 2)
        share = ((points - knots[left]) / (knots[left + 1] - knots[left]))[:, None]
        if how == "linear":
            result = values[left] + share * (values[left + 1] - values[left])
            result = np.where(share == 0, values[left], result)  # Even beside a NaN.
        else:
            onward = {"nearest": share >= 0.5, "previous": share >= 1, "next": share > 0}[how]
            result = np.where(onward, values[left + 1], values[left])
    else:
        from scipy import interpolate

        curves = {
            "spline": interpolate.CubicSpline,
            "makima": partial(interpolate.Akima1DInterpolator, method="makima"),
        }
        result = curves.get(how, interpolate.PchipInterpolator)(knots, values)(
            points, extrapolate=True
        )
    if is_text(outside):
        choice(outside, "extrap")
    elif outside is not None or how in methods[:4]:
        result[~((points >= knots[0]) & (points <= knots[-1]))] = number_or(outside, np.nan)
    result[np.isnan(points)] = np.nan
    return result.reshape(floats(queries).shape, order="F") if is_vector(y) else result


def interp2(*args: Value) -> Value:
    from scipy.interpolate import RegularGridInterpolator

    rest, flags = split_flags(args, "linear", "nearest", "spline")
    if len(rest) == 3:
        height, width = shape_of(rest[0])
        rest = [np.arange(1.0, width + 1)[None], np.arange(1.0, height + 1)[None], *rest]
    if len(rest) != 5:
        raise unsupported("interp2 without query points", "没有查询点的 interp2")
    x, y, v, xq, yq = rest
    across = flat(x) if is_vector(x) else matrix(x)[0]
    down = flat(y) if is_vector(y) else matrix(y)[:, 0]
    how = min(flags, default="linear").replace("spline", "cubic")
    # Only splines extrapolate.
    outside = None if how == "cubic" else np.nan
    surface = RegularGridInterpolator((down, across), matrix(v), how, False, outside)
    return surface(tuple(np.broadcast_arrays(floats(yq), floats(xq))))


def griddata(x: Value, y: Value, v: Value, xq: Value, yq: Value, method: Value = "linear") -> Value:
    """'v4' is Sandwell's (1987) biharmonic spline."""
    from scipy import interpolate, special

    how = choice(method, "linear", "nearest", "v4")
    if how != "v4":
        return interpolate.griddata((flat(x), flat(y)), flat(v), (floats(xq), floats(yq)), how)
    known, queries = flat(x) + 1j * flat(y), floats(xq) + 1j * floats(yq)
    check_size((len(known), max(len(known), queries.size)), 32)

    def green(points: np.ndarray) -> np.ndarray:
        gaps = abs(points[..., None] - known)
        return special.xlogy(gaps**2, gaps) - gaps**2

    return green(queries) @ np.linalg.solve(green(known), flat(v))


def _curve(method: str, x: Value, y: Value, queries: Value) -> Value:
    """Unlike `interp1`, these take a matrix as a curve in each row."""
    if is_vector(y):
        return interp1(x, y, queries, method)
    return interp1(x, matrix(y).T, queries, method).T


FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: partial(_curve, name) for name in ("spline", "pchip")
}
