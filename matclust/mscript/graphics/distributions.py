"""Plots that compare a sample with a distribution."""

from __future__ import annotations

from statistics import NormalDist

import numpy as np

from matclust.mscript.graphics.call import Call, columns_of
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import RED
from matclust.mscript.graphics.primitives import GRID, add_line
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value

_TAIL = np.array([0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.25])
_PROBABILITIES = np.r_[_TAIL, 0.5, 1 - _TAIL[::-1]]
_normal_quantiles = np.vectorize(NormalDist().inv_cdf, otypes=[float])


def _sorted_columns(value: Value) -> list[np.ndarray]:
    return [np.sort(column[~np.isnan(column)]) for column in columns_of(value)]


def _levels(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _add_quantiles(axes: Axes, x: np.ndarray, y: np.ndarray) -> list[Handle]:
    """The points, and the line through their quartiles."""
    (x0, x1), (y0, y1) = (np.quantile(each, [0.25, 0.75], method="hazen") for each in (x, y))
    ends = x[[0, -1]]
    return [
        add_line(axes, (x, y), Marker="+", LineStyle="none"),
        add_line(axes, ([x0, x1], [y0, y1]), Color=RED),
        add_line(axes, (ends, y0 + (ends - x0) * (y1 - y0) / (x1 - x0)), Color=RED, LineStyle="-."),
    ]


def qqplot(*args: Value, session: Session, nargout: int) -> Value:
    """Plot a sample's quantiles against a distribution's, or against another sample's."""
    call = Call(session, args)
    data = call.data(most=2)
    law = data.pop() if isinstance(data[-1], Object) else None
    axes, lines = call.axes().prepare(Box=True), []
    for samples in zip(*map(_sorted_columns, data), strict=True):
        levels = _levels(min(map(len, samples)))
        expected = session.call("icdf", law, levels[None])[0] if law else _normal_quantiles(levels)
        quantiles = [np.quantile(sample, levels, method="hazen") for sample in samples]
        lines += _add_quantiles(axes, *[np.ravel(expected), *quantiles][-2:])
    if len(data) == 2:
        axes.set_pairs(["XLabel", "X Quantiles", "YLabel", "Y Quantiles"])
    else:
        name = law.get("DistributionName") if law else "Standard Normal"
        axes.set("Title", f"QQ Plot of Sample Data versus {name}")
        axes.set_pairs(["XLabel", f"{name} Quantiles", "YLabel", "Quantiles of Input Sample"])
    return call.finish(lines, nargout)


def normplot(*args: Value, session: Session, nargout: int) -> Value:
    """Plot a sample on normal probability paper."""
    call = Call(session, args)
    samples, axes = _sorted_columns(call.data(most=1)[0]), call.axes().prepare(Box=True, **GRID)
    lines = []
    for x in samples:
        lines += _add_quantiles(axes, x, _normal_quantiles(_levels(len(x))))
    axes.values["YTick"] = _normal_quantiles(_PROBABILITIES)
    axes.values["YTickLabel"] = [f"{level:g}" for level in _PROBABILITIES]
    axes.set_pairs(["Title", "Normal Probability Plot", "XLabel", "Data", "YLabel", "Probability"])
    return call.finish(lines, nargout)


def cdfplot(*args: Value, session: Session, nargout: int) -> Value:
    """Plot the empirical distribution function."""
    call = Call(session, args)
    x = np.sort(np.hstack(_sorted_columns(call.data(most=1)[0])))
    axes = call.axes().prepare(Box=True, **GRID)
    line = add_line(axes, (np.append(x[0], x), np.linspace(0, 1, len(x) + 1)), "stair")
    axes.set_pairs(["Title", "Empirical CDF", "XLabel", "x", "YLabel", "F(x)"])
    summary = {"min": x[0], "max": x[-1], "mean": x.mean(), "median": np.median(x)}
    summary["std"] = x.std(ddof=1)
    return (line, {name: float(value) for name, value in summary.items()}) if nargout else None
