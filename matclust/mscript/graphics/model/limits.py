"""Automatic limits and ticks, which go out to round numbers as MATLAB's do."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from matclust.mscript.graphics.model.handles import Handle

_SLACK = 1e-9  # Of a step, so that rounding in the data does not add a tick.


def tick_step(low: float, high: float, most: int) -> float:
    """The least of 1, 2 or 5 times a power of ten that spans a range in `most` steps."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    steps = (power * multiple for multiple in (1, 2, 5, 10, 20))
    return next(step for step in steps if (high - low) / step <= most + _SLACK)


def ticks_within(low: float, high: float, most: int, log: bool = False) -> np.ndarray:
    """Round numbers from `low` to `high`."""
    if not 0 < high - low < np.inf:
        return np.array([low])
    if log and low > 0 and high >= 10 * low:
        powers = np.arange(math.ceil(math.log10(low) - _SLACK), math.log10(high) + _SLACK)
        return 10.0 ** powers[:: -(-len(powers) // most)]
    step = tick_step(low, high, most)
    multiples = np.arange(math.ceil(low / step - _SLACK), math.floor(high / step + _SLACK) + 1.0)
    return multiples * step if step >= 1 else multiples / round(1 / step)


def rounded_out(low: float, high: float, most: int, log: bool) -> tuple[float, float]:
    """The ticks just outside a range."""
    if log:
        return 10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high))
    step = tick_step(low, high, most)
    first, last = math.floor(low / step + _SLACK), math.ceil(high / step - _SLACK)
    if last - first > max(most, 3):  # Going out to the ticks has made too many of them.
        step = tick_step(first * step, last * step, most)
        first, last = math.floor(low / step + _SLACK), math.ceil(high / step - _SLACK)
    if step >= 1:
        return first * step, last * step
    return first / round(1 / step), last / round(1 / step)


def is_across(plot: Handle) -> bool:
    """Whether a plot's bars lie along x."""
    return bool(plot["Horizontal"]) or plot["Orientation"] == "horizontal"


def _coordinates(plot: Handle, axis: str) -> Sequence[np.ndarray | float]:
    """Values on the axis 'X', 'Y' or 'Z' that a plot reaches."""
    kind = plot.kind.name
    if kind in ("line", "scatter"):
        return [plot[f"{axis}Data"]]
    if kind == "constantline":
        return [plot["Value"]] if plot["InterceptAxis"].upper() == axis else []
    if not plot.has("XData"):
        return []
    data = plot[f"{axis}Data"]
    if axis == "Z":
        if kind == "contour":
            return []
        return [data, 0.0] if kind == "stem" else [data]
    if kind in ("bar", "histogram"):
        if (axis == "X") == is_across(plot):
            return [plot["YEndPoints"], plot["BaseValue"]] if kind == "bar" else [plot["Values"], 0]
        if kind == "bar":
            margin = bar_spacing(plot["XData"]) * (1.2 if plot["IsAlone"] else 0.5)
            return [plot["XData"] - margin, plot["XData"] + margin]
        edges = plot["BinEdges"]
        return [edges[[0, -1]] + np.ptp(edges) * np.array([-0.05, 0.05])]
    if kind == "rectangle":
        start, length = plot["Position"]["XY".index(axis) :: 2]
        return [start, start + length]
    if kind == "image":
        return [image_edges(plot, axis)]
    if kind == "errorbar" and len(plot[f"{axis}NegativeDelta"]) == len(data):
        below, above = abs(plot[f"{axis}NegativeDelta"]), abs(plot[f"{axis}PositiveDelta"])
        return [data, data - below, data + above]
    if kind == "quiver":
        return [data, data + arrow_scale(plot) * plot["UData" if axis == "X" else "VData"]]
    if kind in ("stem", "area") and axis == "Y" and not plot["ZData"].size:
        return [data + plot.values.get("Below", 0), plot["BaseValue"]]
    return [data]


def bar_spacing(positions: np.ndarray) -> float:
    """The least distance between two bars."""
    gaps = np.diff(np.unique(positions[np.isfinite(positions)]))
    return float(gaps.min()) if len(gaps) else 1.0


def image_edges(image: Handle, axis: str) -> np.ndarray:
    """Where an image's first and last pixels end."""
    count, centres = image["CData"].shape[axis == "X"], image[f"{axis}Data"].ravel()
    first = centres[0] if centres.size else 1
    last = centres[-1] if centres.size > 1 else first + count - 1
    half = (last - first) / (count - 1) / 2 if count > 1 and last != first else 0.5
    return np.array([first - half, last + half])


def arrow_scale(quiver: Handle) -> float:
    """The factor that keeps a quiver's arrows from running into one another."""
    longest = np.nanmax(np.hypot(quiver["UData"], quiver["VData"]), initial=0)
    if not quiver["AutoScale"] or not longest:
        return 1.0
    x, y = quiver["XData"], quiver["YData"]
    spacing = np.hypot(np.ptp(x), np.ptp(y)) / np.sqrt(x.size)
    return float(quiver["AutoScaleFactor"] * (spacing / longest or 1))


def _range(arrays: Sequence[np.ndarray | float], positive: bool) -> tuple[float, float] | None:
    values = np.concatenate([*arrays, np.zeros(0)], axis=None)
    values = values[np.isfinite(values) & (values > 0 if positive else True)]
    return (float(values.min()), float(values.max())) if len(values) else None


def data_limits(
    plots: Sequence[Handle], axis: str, method: str, log: bool, most: int
) -> tuple[float, float]:
    """Limits that hold some plots. `method` is a value of XLimitMethod."""
    plots = [part for plot in plots if plot["Visible"] for part in plot.parts()]
    found = _range([values for plot in plots for values in _coordinates(plot, axis)], log)
    if found is None:
        return (0.1, 1) if log else (0, 1)
    low, high = found
    if high - low <= 1e-14 * abs(high):
        margin = max(1, abs(high) / 1e6)
        low, high = (low / 10, high * 10) if log else (low - margin, high + margin)
    if method == "padded" and not log:
        return low - 0.07 * (high - low), high + 0.07 * (high - low)
    if method == "tight":
        return low, high
    # Images, contours and the sides of bars end the axis exactly, if nothing reaches past them.
    exact = [
        plot
        for plot in plots
        if plot.kind.name in ("image", "contour")
        or (plot.kind.name in ("bar", "histogram") and (axis == "X") != is_across(plot))
    ]
    edges = _range([values for plot in exact for values in _coordinates(plot, axis)], log) or ()
    rounded = rounded_out(low, high, most, log)
    return low if low in edges else rounded[0], high if high in edges else rounded[1]


def is_true_colour(plot: Handle) -> bool:
    """Whether a plot's CData holds red, green and blue, and not values for the colormap."""
    data = plot["CData"]
    if plot.kind.name not in ("scatter", "bar"):
        return data.ndim == 3
    return data.ndim == 2 and data.shape[1] == 3


def colour_limits(plots: Sequence[Handle], log: bool) -> tuple[float, float]:
    """The range of the values that go through the colormap."""
    plots = [part for plot in plots for part in plot.parts()]
    arrays = [plot["LevelList"] for plot in plots if plot.kind.name == "contour"]
    mapped = (plot for plot in plots if plot["CDataMapping"] == "scaled")
    arrays += [plot["CData"] for plot in mapped if not is_true_colour(plot)]
    return spread(arrays, log)


def spread(arrays: Sequence[np.ndarray], log: bool) -> tuple[float, float]:
    """The range of some values, widened if they are all equal."""
    low, high = _range(arrays, log) or (0.1 * log, 1)
    return (low, high) if low < high else (low / 10 if log else low - 1, high + 1)
