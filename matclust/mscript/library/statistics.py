"""Descriptive statistics and smoothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import matclust
from matclust.mscript import operators
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    floats,
    invalid,
    is_empty,
    is_vector,
    matrix,
    mismatch,
    number_or,
    split_flags,
    split_options,
)
from matclust.mscript.library.distributions import normpdf
from matclust.mscript.library.reductions import mean, median, slices_of
from matclust.mscript.library.sorting import tiedrank
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value, numel, shape_of, to_float, to_int


def cov(x: Value, *args: Value) -> Value:
    rest, flags = split_flags(args, "includenan", "omitrows")
    data = flat(x)[:, None] if is_vector(x) or shape_of(x) == (0, 0) else matrix(x)
    if rest and (numel(rest[0]) > 1 or numel(x) == 1):
        y = rest.pop(0)
        if numel(x) != numel(y):
            raise mismatch(x, y)
        data = np.column_stack([flat(x), flat(y)])
    if "omitrows" in flags:
        data = data[~np.isnan(data).any(axis=1)]
    (weight,) = at_most(rest, 1)
    check_size((data.shape[1],) * 2)
    centred = data - data.sum(axis=0) / len(data)
    divisor = len(data) - 1 + number_or(weight, 0) if len(data) > 1 else len(data)
    return centred.conj().T @ centred / divisor


def corrcov(c: Value) -> tuple[Value, Value]:
    sigma = np.sqrt(np.diag(matrix(c)))
    r = matrix(c) / np.outer(sigma, sigma)
    np.fill_diagonal(r, 1)
    return r, sigma.reshape(-1, 1)


def prctile(x: Value, percents: Value, *args: Value) -> Value:
    """The i-th of n sorted values stands at (i - 0.5) / n."""
    rest, given = split_options(args, Method="exact")
    choice(given["Method"], "exact", "midpoint")
    p, s = flat(percents), slices_of(floats(x), rest)
    if not ((p >= 0) & (p <= 100)).all():
        raise invalid("Percentiles must lie from 0 to 100.", "百分位数必须在 0 到 100 之间。")
    # A NaN at the end gives a slice with no values something to pick.
    ordered = np.insert(np.sort(s.data, s.axis), s.data.shape[s.axis], np.nan, s.axis)
    ordered = np.moveaxis(ordered, s.axis, -1)
    counts = (ordered == ordered).sum(-1, keepdims=True)
    places = (p * counts / 100 - 0.5).clip(0, np.maximum(counts - 1, 0))
    low, high = (
        np.take_along_axis(ordered, f(places).astype(int), -1) for f in (np.floor, np.ceil)
    )
    between = np.where(low == high, low, low + places % 1 * (high - low))
    result = np.moveaxis(between, -1, s.axis).astype(s.data.dtype)
    if not rest and (is_vector(x) or not numel(x)):
        return result.reshape(shape_of(percents))
    return s.result(result) if len(p) == 1 else result


def quantile(x: Value, p: Value, *args: Value) -> Value:
    if type(p) is float and p > 1:
        p = np.arange(1, to_int(p) + 1)[None] / (p + 1)
    return prctile(x, floats(p) * 100, *args)


def iqr(x: Value, *args: Value) -> Value:
    return prctile(x, 75.0, *args) - prctile(x, 25.0, *args)


def mad(x: Value, flag: Value = 0.0, *args: Value) -> Value:
    centre = median if number_or(flag, 0) else mean
    return centre(abs(floats(x) - centre(x, *args, "omitnan")), *args, "omitnan")


def central_moments(x: Value, args: tuple[Value, ...], *orders: int) -> list[np.ndarray]:
    """The count, and central moments, leaving out NaN."""
    s = slices_of(floats(x), args)
    deviations = floats(x) - mean(x, *args, "omitnan")
    count = s.result((s.data == s.data).sum(s.axis))
    return [count, *(mean(deviations**order, *args, "omitnan") for order in orders)]


def skewness(x: Value, flag: Value = 1.0, *args: Value) -> Value:
    n, second, third = central_moments(x, args, 2, 3)
    return third / second**1.5 * (1 if number_or(flag, 1) else np.sqrt(n * (n - 1)) / (n - 2))


def kurtosis(x: Value, flag: Value = 1.0, *args: Value) -> Value:
    n, second, fourth = central_moments(x, args, 2, 4)
    k = fourth / second**2
    return (
        k if number_or(flag, 1) else ((n + 1) * k - 3 * (n - 1)) * (n - 1) / (n - 2) / (n - 3) + 3
    )


def trimmean(x: Value, percent: Value, *args: Value) -> Value:
    s = slices_of(floats(x), args)
    ordered = np.moveaxis(np.sort(s.data, s.axis), s.axis, -1)
    counts, places = (ordered == ordered).sum(-1, keepdims=True), np.arange(ordered.shape[-1])
    trimmed = np.ceil(counts * to_float(percent) / 200 - 0.5)
    return s.result(ordered.mean(-1, where=(places >= trimmed) & (places < counts - trimmed)))


def ecdf(x: Value, *, nargout: int, session: Any = None) -> Value:
    levels, counts = np.unique(flat(x)[~np.isnan(flat(x))], return_counts=True)
    shares = np.r_[0, counts.cumsum() / counts.sum()]
    steps = np.r_[levels[0], levels]
    if nargout:
        return shares[:, None], steps[:, None]
    session.call("stairs", steps[:, None], shares[:, None], nargout=0)
    return None


def ksdensity(x: Value, *args: Value, nargout: int, session: Session) -> Value:
    """With normal kernels, whose widths would be best for a normal sample."""
    from scipy.special import ndtr

    rest, given = split_options(args, Bandwidth=None, NumPoints=100.0, Width=None, Function="pdf")
    data = flat(x)[:, None] if is_vector(x) else matrix(x)
    data = data[~np.isnan(data).any(axis=1)]
    (n, d), (points,) = data.shape, at_most(rest, 1)
    if d > 1 and (points is None or not nargout):
        raise unsupported("ksdensity of two variables without points", "未给出点的二元 ksdensity")
    sigma = flat(mad(data, 1.0, 1.0)) / 0.6745
    sigma = np.where(sigma > 0, sigma, np.ptp(data, axis=0))
    width = np.where(sigma > 0, sigma * (4 / ((d + 2) * n)) ** (1 / (d + 4)), 1)
    width = next((flat(given[k]) for k in ("Bandwidth", "Width") if given[k] is not None), width)
    if points is None:
        ends = data.min() - 3 * width[0], data.max() + 3 * width[0]
        points = np.linspace(*ends, to_int(given["NumPoints"]))[None]
    is_density = choice(given["Function"], "pdf", "cdf") == "pdf"

    def estimate(point: np.ndarray) -> float:
        z = (point - data) / width
        return (normpdf(z) / width if is_density else ndtr(z)).prod(axis=1).mean()

    result = column([estimate(point) for point in floats(points).reshape(-1, d)])
    result = result.reshape(shape_of(points)) if d == 1 else result
    if nargout:
        return result, points, width
    session.call("plot", points, result, nargout=0)
    return None


def corr2(a: Value, b: Value) -> Value:
    if shape_of(a) != shape_of(b) or is_empty(a):
        raise mismatch(a, b)
    return np.corrcoef(flat(a), flat(b))[0, 1]


def partialcorr(*args: Value) -> tuple[Value, Value]:
    """Between columns, given those of the last matrix; or with one matrix, given all the others."""
    from scipy.special import stdtr

    rest, given = split_options(args, Type="Pearson")
    ranked = choice(given["Type"], "Pearson", "Spearman") == "Spearman"
    x, *others = (tiedrank(z)[0] if ranked else matrix(z) for z in rest)
    if others:
        *y, controls = others
        basis = np.column_stack([np.ones(len(x)), controls])
        residuals = [z - basis @ np.linalg.lstsq(basis, z)[0] for z in (x, *y)]
        r = np.atleast_2d(matclust.corr(*residuals, nargout=1))
        dof = len(x) - np.linalg.matrix_rank(basis) - 1
    else:
        r = 2 * np.eye(x.shape[1]) - corrcov(np.linalg.inv(cov(x)))[0]
        dof = len(x) - x.shape[1]
    return r, 2 * stdtr(dof, -abs(r) * np.sqrt(dof / (1 - r**2)))


def moment(x: Value, order: Value, *args: Value) -> Value:
    return mean((floats(x) - mean(x, *args)) ** to_int(order), *args)


def rmse(a: Value, b: Value, *args: Value) -> Value:
    return np.sqrt(mean((floats(a) - floats(b)) ** 2, *args))


def _errors(*args: Value) -> np.ndarray:
    """Given as they are, or as targets and outputs, which may follow a network."""
    first, second = at_most([arg for arg in args if not isinstance(arg, Object)], 2)
    return flat(first if second is None else operators.minus(first, second))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "nancov": lambda *args: cov(*args, "omitrows"),
    "geomean": lambda x, *args: np.exp(mean(np.log(floats(x)), *args)),
    "harmmean": lambda x, *args: 1 / mean(1 / floats(x), *args),
    "mse": lambda *args: np.nanmean(_errors(*args) ** 2),
    "sse": lambda *args: np.nansum(_errors(*args) ** 2),
    "mae": lambda *args: np.nanmean(abs(_errors(*args))),
    "mape": lambda fitted, x, *args: 100 * mean(abs(1 - floats(fitted) / floats(x)), *args),
}
