"""Polynomials, interpolation, filters, calculus and search."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    is_empty,
    is_row,
    is_vector,
    matrix,
    mismatch,
    number_or,
    oriented,
)
from matclust.mscript.values import Function, Value, is_text, normal, numel, to_float, to_int

if TYPE_CHECKING:
    from matclust.mscript.session import Session


def polyfit(x: Value, y: Value, degree: Value, *, nargout: int) -> tuple[Value, ...]:
    if numel(x) != numel(y):
        raise mismatch(x, y)
    points = flat(x)
    scaling = np.array([points.mean(), points.std(ddof=1)] if nargout > 2 else [0, 1.0])
    basis = np.vander((points - scaling[0]) / scaling[1], to_int(degree) + 1)
    q, r = np.linalg.qr(basis)
    solve = np.linalg.solve if len(r) == r.shape[1] else lambda a, b: np.linalg.lstsq(a, b)[0]
    p = solve(r, q.T @ flat(y))
    fit = {
        "R": normal(r),
        "df": float(max(len(points) - len(p), 0)),
        "normr": float(np.linalg.norm(flat(y) - basis @ p)),
    }
    return p, fit, scaling[:, None]


def polyval(p: Value, x: Value, fit: Value = None, scaling: Value = None) -> Value:
    points = floats(x) if scaling is None else (floats(x) - flat(scaling)[0]) / flat(scaling)[1]
    values = np.polyval(flat(p), points)
    if type(fit) is not dict:
        return values
    spread = np.linalg.solve(matrix(fit["R"]).T, np.vander(points.ravel(), numel(p)).T)
    error = np.sqrt(1 + (spread**2).sum(axis=0)) * fit["normr"] / np.sqrt(fit["df"])
    return values, error.reshape(points.shape)


def _cropped(full: np.ndarray, a: np.ndarray, b: np.ndarray, shape: Value) -> np.ndarray:
    """The part of a full convolution that 'full', 'same' or 'valid' names."""
    how = choice(shape, "full", "same", "valid")
    if how == "full":
        return full
    sides = zip(a.shape, b.shape, strict=True)
    return full[
        tuple(slice(k // 2, k // 2 + n) if how == "same" else slice(k - 1, n) for n, k in sides)
    ]


def conv(u: Value, v: Value, shape: Value = "full") -> Value:
    a, b = flat(u), flat(v)
    return oriented(
        _cropped(np.convolve(a, b), a, b, shape), u if len(a) > len(b) or shape != "full" else v
    )


def conv2(x: Value, kernel: Value, shape: Value = "full") -> Value:
    a, b = matrix(x), matrix(kernel)
    full = np.zeros(np.add(a.shape, b.shape) - 1, np.result_type(a, b))
    for (i, j), weight in np.ndenumerate(b):
        full[i : i + a.shape[0], j : j + a.shape[1]] += weight * a
    return _cropped(full, a, b, shape)


def deconv(u: Value, v: Value) -> tuple[Value, Value]:
    quotient = np.polydiv(flat(u), flat(v))[0]
    return oriented(quotient, u), oriented(flat(u) - np.convolve(flat(v), quotient), u)


def filter_(b: Value, a: Value, x: Value, state: Value = None, dim: Value = None) -> Value:
    from scipy.signal import lfilter

    array, axis = along(floats(x), dim)
    shape = [*array.shape[:axis], max(numel(a), numel(b)) - 1, *array.shape[axis + 1 :]]
    start = np.zeros(shape) if is_empty(state) else floats(state).reshape(shape)
    y, final = lfilter(flat(b), flat(a), array, axis, start)
    return y, np.moveaxis(final, axis, 0)


def _transform(function: Callable[..., Any], x: Value, n: Value = None, dim: Value = None) -> Value:
    array, axis = along(floats(x), dim)
    result = function(array, None if is_empty(n) else to_int(n), axis)
    # The inverse of a conjugate-symmetric spectrum is real, apart from rounding.
    return (
        np.real_if_close(result, 10 * max(abs(result).max(initial=0), 0.2))
        if function is np.fft.ifft
        else result
    )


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
    return result.reshape(floats(queries).shape, order="F") if is_vector(y) else result


def interp2(x: Value, y: Value, v: Value, xq: Value, yq: Value, method: Value = "linear") -> Value:
    from scipy.interpolate import RegularGridInterpolator

    across = flat(x) if is_vector(x) else matrix(x)[0]
    down = flat(y) if is_vector(y) else matrix(y)[:, 0]
    how = choice(method, "linear", "nearest", "spline").replace("spline", "cubic")
    surface = RegularGridInterpolator((down, across), matrix(v), how, bounds_error=False)
    return surface(tuple(np.broadcast_arrays(floats(yq), floats(xq))))


def griddata(x: Value, y: Value, v: Value, xq: Value, yq: Value, method: Value = "linear") -> Value:
    from scipy.interpolate import griddata

    how = choice(method, "linear", "nearest")
    return griddata((flat(x), flat(y)), flat(v), (floats(xq), floats(yq)), how)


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


def _scalar_function(f: Function) -> Callable[[float], float]:
    return lambda x: to_float(f(float(x)))


def integral(f: Value, a: Value, b: Value, *, session: Session) -> Value:
    from scipy.integrate import quad

    return quad(_scalar_function(session.function(f)), to_float(a), to_float(b), limit=200)[0]


def fzero(f: Value, start: Value, *, session: Session) -> tuple[Value, Value]:
    from scipy.optimize import brentq

    function, ends = _scalar_function(session.function(f)), flat(start)
    low, high, step = ends[0], ends[-1], abs(ends[0]) / 50 or 0.02
    while len(ends) == 1 and function(low) * function(high) > 0 and step < 1e300:
        step *= 2**0.5
        low, high = ends[0] - step, ends[0] + step
    root = brentq(function, low, high, xtol=1e-300, maxiter=2000)
    return root, function(root)


def fminbnd(f: Value, low: Value, high: Value, *, session: Session) -> tuple[Value, Value]:
    from scipy.optimize import fminbound

    function = _scalar_function(session.function(f))
    best = fminbound(function, to_float(low), to_float(high), xtol=1e-4)
    return best, function(best)


def fminsearch(f: Value, start: Value, *, session: Session) -> tuple[Value, Value]:
    from scipy.optimize import fmin

    function, shape = session.function(f), floats(start).shape

    def objective(x: np.ndarray) -> float:
        return to_float(function(normal(x.reshape(shape).copy())))

    best = fmin(objective, floats(start).ravel(), disp=False)
    return best.reshape(shape), objective(best)


def _shift(function: Callable[..., Any], x: Value, dim: Value = None) -> Value:
    return function(floats(x), None if dim is None else to_int(dim) - 1)


def xcorr(x: Value, y: Value = None) -> tuple[Value, Value]:
    a, b = flat(x), flat(x if y is None else y)
    if len(a) != len(b) or not is_vector(x):
        raise mismatch(x, y)
    return oriented(np.correlate(a, b, "full"), x), np.arange(1.0 - len(a), len(a))


def dtw(x: Value, y: Value) -> Value:
    """The least total Euclidean distance along a warping path. Columns are time steps."""
    a, b = (flat(z)[None] if is_vector(z) else matrix(z) for z in (x, y))
    totals = np.r_[0, np.full(b.shape[1], np.inf)]
    for point in a.T:
        costs = np.linalg.norm(b - point[:, None], axis=0)
        arrivals, sums = costs + np.minimum(totals[1:], totals[:-1]), costs.cumsum()
        totals = np.r_[np.inf, np.minimum.accumulate(arrivals - sums) + sums]
    return totals[-1]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "roots": lambda p: np.roots(flat(p))[:, None],
    "poly": lambda x: np.poly(flat(x) if is_vector(x) else matrix(x)),
    "polyder": lambda p: np.polyder(flat(p)) if numel(p) > 1 else 0.0,
    "polyint": lambda p, k=0.0: np.polyint(flat(p), k=to_float(k)),
    "filter2": lambda h, x, shape="same": conv2(x, matrix(h)[::-1, ::-1], shape),
    "spline": lambda x, y, queries: interp1(x, y, queries, "spline"),
    "pchip": lambda x, y, queries: interp1(x, y, queries, "pchip"),
    "quad": integral,
    "fft": partial(_transform, np.fft.fft),
    "ifft": partial(_transform, np.fft.ifft),
    "fft2": lambda x: np.fft.fft2(floats(x), axes=(0, 1)),
    "ifft2": lambda x: np.real_if_close(np.fft.ifft2(floats(x), axes=(0, 1)), 1e4),
    "fftshift": partial(_shift, np.fft.fftshift),
    "ifftshift": partial(_shift, np.fft.ifftshift),
}
