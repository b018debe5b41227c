"""Descriptive statistics and smoothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    invalid,
    is_empty,
    is_vector,
    matrix,
    mismatch,
    number_or,
    oriented,
    split_flags,
    split_options,
    whole_numbers,
)
from matclust.mscript.library.reductions import mean, median, slices_of
from matclust.mscript.memory import check_size
from matclust.mscript.values import Value, is_text, numel, shape_of, to_float, to_int


def cov(x: Value, *args: Value) -> Value:
    rest, flags = split_flags(args, "includenan", "omitrows")
    data = flat(x)[:, None] if is_vector(x) else matrix(x)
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
    return centred.conj().T @ centred / max(len(data) - 1 + number_or(weight, 0), 1)


def corrcov(c: Value) -> tuple[Value, Value]:
    sigma = np.sqrt(np.diag(matrix(c)))
    r = matrix(c) / np.outer(sigma, sigma)
    np.fill_diagonal(r, 1)
    return r, sigma.reshape(-1, 1)


def prctile(x: Value, percents: Value, *args: Value) -> Value:
    """The i-th of n sorted values stands at (i - 0.5) / n."""
    p, s = flat(percents), slices_of(floats(x), args)
    if not ((p >= 0) & (p <= 100)).all():
        raise invalid("Percentiles must lie from 0 to 100.", "百分位数必须在 0 到 100 之间。")

    def of_slice(values: np.ndarray) -> np.ndarray:
        values = np.sort(values[values == values])
        n = len(values)
        return np.interp(p * n / 100 - 0.5, np.arange(n), values) if n else p * np.nan

    result = np.apply_along_axis(of_slice, s.axis, s.data)
    if not args and (is_vector(x) or not numel(x)):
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
    def of_slice(values: np.ndarray) -> float:
        values = np.sort(values[values == values])
        k = int(np.ceil(len(values) * to_float(percent) / 200 - 0.5))
        return values[k : len(values) - k].mean()

    s = slices_of(floats(x), args)
    return s.result(np.apply_along_axis(of_slice, s.axis, s.data))


def _moving(plain: Callable[..., Any], omitting: Callable[..., Any]) -> Callable[..., Value]:
    def moving(x: Value, window: Value, *args: Value) -> Value:
        rest, flags = split_flags(args, "omitnan", "includenan")
        array, axis = along(floats(x), *at_most(rest, 1))
        widths = whole_numbers(window)
        before, after = widths if len(widths) == 2 else (widths[0] // 2, (widths[0] - 1) // 2)
        data, function = np.moveaxis(array, axis, 0), omitting if "omitnan" in flags else plain
        windows = (data[max(k - before, 0) : k + after + 1] for k in range(len(data)))
        return np.moveaxis(np.array([function(part, axis=0) for part in windows]), 0, axis)

    return moving


def _sample(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda data, axis: function(data, axis=axis, ddof=len(data) > 1)


def smooth(y: Value, span: Value = 5.0) -> Value:
    """A moving average, whose window narrows at the ends so as to stay centred."""
    values, half = flat(y), (to_int(span) - 1) // 2
    reaches = [min(half, k, len(values) - 1 - k) for k in range(len(values))]
    return np.array([[values[k - r : k + r + 1].mean()] for k, r in enumerate(reaches)])


def ecdf(x: Value, *, nargout: int, session: Any = None) -> Value:
    levels, counts = np.unique(flat(x)[~np.isnan(flat(x))], return_counts=True)
    shares = np.r_[0, counts.cumsum() / counts.sum()]
    steps = np.r_[levels[0], levels]
    if nargout:
        return shares[:, None], steps[:, None]
    session.call("stairs", steps[:, None], shares[:, None], nargout=0)
    return None


def ksdensity(x: Value, *args: Value, nargout: int, session: Any = None) -> Value:
    rest, given = split_options(args, Bandwidth=None, NumPoints=100.0, Width=None)
    if not is_vector(x):
        raise unsupported("ksdensity of two variables", "二元 ksdensity")
    values = flat(x)[~np.isnan(flat(x))]
    sigma = np.median(abs(values - np.median(values))) / 0.6745 or np.ptp(values)
    default = sigma * (4 / (3 * len(values))) ** 0.2 or 1.0
    width = number_or(given["Bandwidth"] or given["Width"], default)
    ends = values.min() - 3 * width, values.max() + 3 * width
    points = floats(*rest) if rest else np.linspace(*ends, to_int(given["NumPoints"]))[None]
    sums = [np.exp(-0.5 * ((point - values) / width) ** 2).mean() for point in points.flat]
    density = np.reshape(sums, points.shape) / (width * np.sqrt(2 * np.pi))
    if nargout:
        return density, points, width
    session.call("plot", points, density, nargout=0)
    return None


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


def corr2(a: Value, b: Value) -> Value:
    if shape_of(a) != shape_of(b) or is_empty(a):
        raise mismatch(a, b)
    return np.corrcoef(flat(a), flat(b))[0, 1]


def smoothdata(x: Value, *args: Value) -> Value:
    rest, flags = split_flags(args, "movmean", "movmedian")
    if not flags or not rest or is_text(args[-1]):
        raise unsupported(
            "smoothdata without a method and a window", "未指定方法和窗口的 smoothdata"
        )
    return FUNCTIONS[flags.pop()](x, rest[-1], *rest[:-1], "omitnan")


def partialcorr(x: Value) -> Value:
    """The correlation of each two columns, given all the others."""
    return 2 * np.eye(shape_of(x)[1]) - corrcov(np.linalg.inv(cov(x)))[0]


def moment(x: Value, order: Value, *args: Value) -> Value:
    return mean((floats(x) - mean(x, *args)) ** to_int(order), *args)


def mse(errors: Value) -> Value:
    return mean(floats(errors) ** 2, "all")


def rmse(a: Value, b: Value, *args: Value) -> Value:
    return np.sqrt(mean((floats(a) - floats(b)) ** 2, *args))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "nancov": lambda *args: cov(*args, "omitrows"),
    "geomean": lambda x, *args: np.exp(mean(np.log(floats(x)), *args)),
    "harmmean": lambda x, *args: 1 / mean(1 / floats(x), *args),
    "movmean": _moving(np.mean, np.nanmean),
    "movsum": _moving(np.sum, np.nansum),
    "movmedian": _moving(np.median, np.nanmedian),
    "movmax": _moving(np.fmax.reduce, np.fmax.reduce),
    "movmin": _moving(np.fmin.reduce, np.fmin.reduce),
    "movstd": _moving(_sample(np.std), _sample(np.nanstd)),
    "movvar": _moving(_sample(np.var), _sample(np.nanvar)),
}
