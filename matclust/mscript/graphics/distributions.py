"""Plots that compare a sample with a distribution."""

from __future__ import annotations

from statistics import NormalDist

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector
from matclust.mscript.graphics.lines import GRID, add_line
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.properties import numbers
from matclust.mscript.session import Session
from matclust.mscript.values import Value

_PROBABILITIES = (
    0.001,
    0.003,
    0.01,
    0.02,
    0.05,
    0.1,
    0.25,
    0.5,
    0.75,
    0.9,
    0.95,
    0.98,
    0.99,
    0.997,
    0.999,
)
_normal_quantiles = np.vectorize(NormalDist().inv_cdf, otypes=[float])


def _sorted_columns(value: Value) -> list[np.ndarray]:
    array = numbers(value)
    return [
        np.sort(c[~np.isnan(c)]) for c in (array.reshape(1, -1) if is_vector(array) else array.T)
    ]


def _levels(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _add_quantiles(axes: Axes, x: np.ndarray, y: np.ndarray) -> list[Handle]:
    """The points, and the line through their quartiles."""
    (x0, x1), (y0, y1) = (np.quantile(each, [0.25, 0.75], method="hazen") for each in (x, y))
    ends, red = x[[0, -1]], (1.0, 0.0, 0.0)
    return [
        add_line(axes, (x, y), Marker="+", LineStyle="none"),
        add_line(axes, ([x0, x1], [y0, y1]), Color=red),
        add_line(axes, (ends, y0 + (ends - x0) * (y1 - y0) / (x1 - x0)), Color=red, LineStyle="-."),
    ]


def qqplot(*args: Value, session: Session, nargout: int) -> Value:
    """Plot a sample's quantiles against the normal's, or against another sample's."""
    call = Call(session, args)
    data = list(map(_sorted_columns, call.data(most=2)))
    axes, lines = call.axes().prepare(Box=True), []
    for samples in zip(*data, strict=True):
        levels = _levels(min(map(len, samples)))
        quantiles = [np.quantile(sample, levels, method="hazen") for sample in samples]
        lines += _add_quantiles(axes, *[_normal_quantiles(levels), *quantiles][-2:])
    if len(data) == 1:
        axes.set("Title", "QQ Plot of Sample Data versus Standard Normal")
    names = (
        ("X Quantiles", "Y Quantiles")
        if len(data) == 2
        else ("Standard Normal Quantiles", "Quantiles of Input Sample")
    )
    axes.set_pairs(["XLabel", names[0], "YLabel", names[1]])
    return call.finish(lines, nargout)


def normplot(*args: Value, session: Session, nargout: int) -> Value:
    """Plot a sample on normal probability paper."""
    call = Call(session, args)
    samples, axes = _sorted_columns(call.data(most=1)[0]), call.axes().prepare(Box=True, **GRID)
    lines = [
        line
        for x in samples
        for line in _add_quantiles(axes, x, _normal_quantiles(_levels(len(x))))
    ]
    axes.values |= {
        "YTick": _normal_quantiles(_PROBABILITIES),
        "YTickLabel": list(map(str, _PROBABILITIES)),
    }
    axes.set_pairs(["Title", "Normal Probability Plot", "XLabel", "Data", "YLabel", "Probability"])
    return call.finish(lines, nargout)


def cdfplot(*args: Value, session: Session, nargout: int) -> Value:
    """Plot the empirical distribution function."""
    call = Call(session, args)
    x = np.sort(np.hstack(_sorted_columns(call.data(most=1)[0])))
    axes = call.axes().prepare(Box=True, **GRID)
    line = add_line(axes, (np.append(x[0], x), np.linspace(0, 1, len(x) + 1)), "stair")
    axes.set_pairs(["Title", "Empirical CDF", "XLabel", "x", "YLabel", "F(x)"])
    summary = {
        "min": x[0],
        "max": x[-1],
        "mean": x.mean(),
        "median": np.median(x),
        "std": x.std(ddof=1),
    }
    return (line, {name: float(value) for name, value in summary.items()}) if nargout else None
