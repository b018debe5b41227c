"""The limits, ticks, grid and outline of axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from itertools import cycle, islice
from typing import Any

import numpy as np
from matplotlib import dates, ticker

from matclust._compat.tables import width
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import ticks_within
from matclust.mscript.graphics.render import tex
from matclust.mscript.library._date_formats import DATETIME_FIELDS, date_texts, python_format
from matclust.mscript.printf import sprintf
from matclust.mscript.values import normal, to_texts

_COMPASS = {"right": "E", "top": "N", "left": "W", "bottom": "S"}
# By the least step between ticks, in days.
_DATE_FORMS = ((365, "yyyy"), (28, "mmm yyyy"), (1, "mmm dd"), (0, "mm-dd HH:MM"))
_SIDES = {"X": ("bottom", "top"), "Y": ("left", "right")}


class RoundTicks(ticker.Locator):
    """MATLAB's automatic ticks, which follow the view when it is zoomed."""

    def __init__(self, most: int) -> None:
        self._most = most

    def __call__(self) -> Any:
        low, high = sorted(self.axis.get_view_interval())  # type: ignore[union-attr]
        return ticks_within(low, high, self._most)


class ShortNumbers(ticker.Formatter):
    """Tick labels with no trailing zeros, and a common power of ten if they are extreme."""

    _power = 0

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        largest = max(map(abs, values), default=0) or 1
        self._power = 0 if 0.01 <= largest < 20_000 else math.floor(math.log10(largest))
        return [f"{value / 10.0**self._power + 0:.10g}" for value in values]

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x + 0:.6g}"

    def get_offset(self) -> str:
        return f"$\\mathdefault{{\\times 10^{{{self._power}}}}}$" if self._power else ""


def _with_dates(axes: Axes, name: str) -> Axes:
    """A copy of some axes, with ticks at round dates in any format that `datetick` gave."""
    (low, high), dated = axes.limits(name), copy(axes)
    # Python has no year 0, in which bare times lie. The calendar repeats in 146,097 days.
    shift = dates.date2num(np.datetime64("0000-01-01")) - 1 + 146_097 * (low < 367)
    if (ticks := axes.values.get(f"{name}Tick")) is None:
        locator = dates.AutoDateLocator(minticks=2, maxticks=max(axes.most_ticks(name) - 3, 4))
        ticks = np.array(locator.tick_values(*dates.num2date([low + shift, high + shift]))) - shift
    if (form := axes[f"{name}Dates"]) is True:
        step = np.diff(ticks).min(initial=high - low)
        form = next(form for least, form in _DATE_FORMS if step >= least)
    if pattern := axes[f"{name}TickLabelFormat"]:
        labels = date_texts(ticks, python_format(pattern, DATETIME_FIELDS))
    else:
        labels = to_texts(axes.scene.session.call("datestr", normal(ticks[:, None]), form)[0])
    dated.values = axes.values | {f"{name}Tick": ticks, f"{name}TickLabel": labels}
    return dated


def set_ticks(axis: Any, owner: Handle, ticks: np.ndarray, labels: list[str]) -> None:
    """Put texts at ticks, starting them again if they run out."""
    shown = islice(cycle(labels or [""]), len(ticks))
    converted = [tex.convert([label], owner["TickLabelInterpreter"]) for label in shown]
    axis.set_ticks(ticks, [text for text, _ in converted])
    for tick, (_, style) in zip(axis.get_major_ticks(len(ticks)), converted, strict=False):
        tick.label1.set(**style)
        tick.label2.set(**style)


def _ticks(axes: Axes, name: str, axis: Any, room: float) -> None:
    """`room` is the axis's length in points."""
    given, (low, high) = axes.values, axes.limits(name)
    if (labels := given.get(f"{name}TickLabel")) is not None:
        ticks = axes[f"{name}Tick"]
        shown = np.flatnonzero((ticks >= low) & (ticks <= high))
        shown = shown[:: max(1, math.ceil(len(shown) / (room / 3.5)))]  # Fewer than can be read.
        set_ticks(axis, axes, ticks[shown], [labels[n % len(labels)] for n in shown if labels])
        return
    log = axes[f"{name}Scale"] == "log"
    if f"{name}Tick" in given:
        axis.set_ticks(given[f"{name}Tick"])
    elif log and high >= 10 * low:
        return
    else:
        axis.set_major_locator(RoundTicks(axes.most_ticks(name)))
    axis.set_minor_formatter(ticker.NullFormatter())
    if pattern := axes[f"{name}TickLabelFormat"]:
        axis.set_major_formatter(
            ticker.FuncFormatter(lambda x, _: sprintf(pattern, [float(x)]).replace("$", r"\$"))
        )
    else:
        axis.set_major_formatter(ShortNumbers())


def _label_fit(axes: Axes, name: str, room: float) -> dict[str, Any]:
    """The size and the angle at which an axis's tick labels do not collide."""
    size, angle = axes["FontSize"], axes.values.get(f"{name}TickLabelRotation")
    labels = axes.values.get(f"{name}TickLabel")
    if labels is None and axes[f"{name}Scale"] == "linear":
        labels = ShortNumbers().format_ticks(axes[f"{name}Tick"])
    if not labels or axes.is_3d:
        return {"labelsize": size, "labelrotation": angle or 0}
    pitch = room / max(len(axes[f"{name}Tick"]), 1)
    length = 0.64 * max(width(line) for label in labels for line in label.split("\n")) + 0.4
    if angle is None and name == "X" and length * size > pitch:
        angle = 0 if pitch / length >= 0.65 * size else 45 if pitch > 1.7 * size else 90
    needed = 1 if angle or name == "Y" else length
    return {"labelsize": float(np.clip(pitch / needed, 3.5, size)), "labelrotation": angle or 0}


def draw_ruler(axes: Axes, name: str, target: Any) -> None:
    """Set up the axis 'X', 'Y' or 'Z'."""
    if axes[f"{name}Dates"] and f"{name}TickLabel" not in axes.values:
        axes = _with_dates(axes, name)
    letter, shared = name.lower(), axes.left
    axis, colour = getattr(target, f"{letter}axis"), axes[f"{name}Color"]
    limits = axes.limits(name)
    if axes[f"{name}Scale"] == "log" and not axes.is_3d:
        getattr(target, f"set_{letter}scale")("log", nonpositive="mask")
        limits = limits if limits[0] > 0 else np.array([abs(limits[1]) / 1e4, abs(limits[1])])
    set_limits = getattr(target, f"set_{letter}lim")
    limits = limits[::-1] if axes[f"{name}Dir"] == "reverse" else limits
    if not shared["Visible"]:
        set_limits(limits)
        return
    room = 0.75 * axes.pixels()[int(name != "X")]
    fit, direction = _label_fit(axes, name, room), shared["TickDir"].replace("both", "inout")
    look = {"colors": colour, "pad": 0 if axes.is_3d else 4, **fit}
    if not axes.is_3d:
        near, far = _SIDES[name][:: 1 if axes[f"{name}AxisLocation"] != _SIDES[name][1] else -1]
        boxed = shared["Box"] and not (name == "Y" and shared.right)
        length = 0.75 * shared["TickLength"][0] * axes.pixels().max() * (direction != "none")
        look |= {near: True, far: boxed, f"label{near}": True, f"label{far}": False}
        look |= {"length": length, "width": shared["LineWidth"]}
        look["direction"] = direction.replace("none", "in")
        axis.set_label_position(near)
        for side in (near, far):
            target.spines[side].set(visible=side == near or boxed, color=colour, lw=look["width"])
        if axes[f"{name}AxisLocation"] == "origin":
            target.spines[near].set_position("zero")
        axis.set_tick_params(which="minor", **(look | {"length": length / 2}))
    axis.set_tick_params(**look)
    _ticks(axes, name, axis, room)
    set_limits(limits)
    font = tex.font(shared) | {"fontsize": fit["labelsize"]}
    axis.get_offset_text().set(**font)
    if name == "X" and 0 < abs(fit["labelrotation"]) < 90 and axes["XAxisLocation"] == "bottom":
        font |= {"ha": "right" if fit["labelrotation"] > 0 else "left", "rotation_mode": "anchor"}
    if len(font) > 3 or shared["FontWeight"] != "normal" or shared["FontAngle"] != "normal":
        for label in axis.get_ticklabels():
            label.set(**font)
    if not axes.is_3d:
        _grid(axes, name, axis)


def _grid(axes: Axes, name: str, axis: Any) -> None:
    look = {"color": axes["GridColor"], "linewidth": axes["LineWidth"]}
    if axes[f"{name}Grid"]:
        axis.grid(True, alpha=axes["GridAlpha"], linestyle=axes["GridLineStyle"], **look)
    if axes[f"{name}Scale"] == "linear":
        wanted = axes[f"{name}MinorGrid"] or axes[f"{name}MinorTick"]
        axis.set_minor_locator(ticker.AutoMinorLocator() if wanted else ticker.NullLocator())
    if axes[f"{name}MinorGrid"] or (axes[f"{name}Grid"] and axes[f"{name}Scale"] == "log"):
        axis.grid(True, which="minor", alpha=0.25, linestyle=":", **look)


def draw_polar_rulers(axes: Axes, target: Any) -> None:
    """Set up the angles and the radii."""
    given = axes.values
    target.set_theta_zero_location(_COMPASS[axes["ThetaZeroLocation"]])
    target.set_theta_direction(axes["ThetaDir"])
    low, high = axes["RLim"]
    angles, radii = axes["ThetaTick"], axes["RTick"]
    angles = angles[angles < angles[:1] + 360]
    labels = given.get("ThetaTickLabel", [f"{angle:g}°" for angle in angles])
    set_ticks(target.xaxis, axes, np.radians(angles), labels)
    set_ticks(target.yaxis, axes, radii, given.get("RTickLabel", [f"{r:g}" for r in radii]))
    target.set(rlim=(low, high), rlabel_position=80)
    target.set_thetalim(*np.radians(axes["ThetaLim"]))
    target.tick_params(labelsize=axes["FontSize"], colors=axes["XColor"])
    target.grid(True, color=axes["GridColor"], alpha=axes["GridAlpha"], linewidth=0.5)
    target.spines["polar"].set(linewidth=0.5, color="0.7")
