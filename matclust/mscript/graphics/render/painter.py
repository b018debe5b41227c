"""What the functions that draw plots share: the axes, the colormap, and line styles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap, LogNorm, Normalize, to_rgba_array
from matplotlib.transforms import Bbox, TransformedBbox

from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import is_true_colour
from matclust.plot.styles import MARKER_SCALES, MARKERS

# MATLAB's dashes keep their length in points, and matplotlib's grow with the line's width.
_DASHES = {"--": (5, 3), ":": (1, 2), "-.": (5, 2, 1, 2)}
_MARKER_OVERHANG = 9  # Pixels.


class Painter:
    """Axes of the model, with the matplotlib axes that they are drawn in."""

    def __init__(self, axes: Axes, target: Any) -> None:
        self.axes, self.target, self.is_3d = axes, target, target.name == "3d"
        self.colormap = ListedColormap(axes["Colormap"])
        low, high = axes.limits("C")
        is_log = axes["ColorScale"] == "log" and low > 0
        self.norm = (LogNorm if is_log else Normalize)(low, high)
        self.limits = {name: axes.limits(name) for name in "XYZ"[: 2 + self.is_3d]}

    def points(self, plot: Handle) -> list[np.ndarray]:
        """A plot's x and y, and in three dimensions its z."""
        x, y, z = plot["XData"], plot["YData"], plot["ZData"]
        if x.shape != y.shape:  # MATLAB too draws nothing until they agree again.
            x = y = z = np.zeros(0)
        return [x, y, z if z.shape == x.shape else np.zeros(x.shape)] if self.is_3d else [x, y]

    def outside(self, points: Sequence[np.ndarray]) -> np.ndarray:
        """Which points lie beyond the limits."""
        pairs = zip(points, self.limits.values(), strict=False)
        return np.any([(values < low) | (values > high) for values, (low, high) in pairs], axis=0)

    def visible_points(self, plot: Handle) -> list[np.ndarray]:
        """As `points`, with NaN for those outside 3-D axes, which do not clip."""
        points = self.points(plot)
        if self.is_3d and (beyond := self.outside(points)).any():
            return [np.where(beyond, np.nan, values) for values in points]
        return points

    def spare_edges(self, markers: Any, points: Sequence[np.ndarray]) -> Any:
        """Let markers on the edge of the axes show whole, as MATLAB does."""
        if self.target.name == "rectilinear" and not self.outside(points).any():
            margin = _MARKER_OVERHANG / self.axes.pixels()
            markers.set_clip_box(
                TransformedBbox(Bbox([-margin, 1 + margin]), self.target.transAxes)
            )
        return markers

    def colours(self, plot: Handle) -> np.ndarray:
        """A plot's CData as red, green, blue and alpha, along a last axis."""
        data = plot["CData"]
        if is_true_colour(plot):
            levels = data / (np.iinfo(data.dtype).max if data.dtype.kind == "u" else 1)
            return np.concatenate(
                [np.nan_to_num(levels).clip(0, 1), np.ones((*data.shape[:-1], 1))], axis=-1
            )
        if plot["CDataMapping"] == "direct":
            rows = np.nan_to_num(data.astype(float)) - (data.dtype.kind == "f")
            return self.colormap(rows.clip(0, self.colormap.N - 1).astype(int))
        return self.colormap(self.norm(np.ma.masked_invalid(data).ravel())).reshape(*data.shape, 4)


def with_alpha(colour: Any, alpha: float) -> Any:
    """One colour or rows of them, made transparent. 'none' stays as it is."""
    if isinstance(colour, str):
        return "none" if colour == "none" else with_alpha((0, 0, 0), alpha)
    faded = to_rgba_array(colour) * [1, 1, 1, alpha]
    return tuple(faded[0]) if np.ndim(colour) == 1 else faded


def stroke(plot: Handle) -> dict[str, Any]:
    """The style and the width of an object's lines."""
    style, width = plot["LineStyle"], plot["LineWidth"]
    if style in _DASHES:
        style = (0, tuple(length * max(1, 0.7 / width) * 0.8 for length in _DASHES[style]))
    return {"linestyle": style, "linewidth": width}


def outline(plot: Handle) -> dict[str, Any]:
    """As `stroke`, for filled shapes, where matplotlib has no style for no line."""
    return {"linewidth": 0} if plot["LineStyle"] == "none" else stroke(plot)


def line_style(plot: Handle) -> dict[str, Any]:
    """The properties of a matplotlib line that looks like a MATLAB one."""
    colour, marker = plot["Color"], plot["Marker"]
    colour = "black" if colour in ("auto", "flat") else colour
    style = stroke(plot) | {"color": colour, "clip_on": plot["Clipping"]}
    if marker == "none":
        return style
    edge, face = (
        colour if plot[name] in ("auto", "flat") else plot[name]
        for name in ("MarkerEdgeColor", "MarkerFaceColor")
    )
    return style | {
        "marker": MARKERS[marker],
        "markersize": plot["MarkerSize"] * MARKER_SCALES.get(marker, 1),
        "markeredgecolor": edge,
        "markerfacecolor": edge if marker == "." else face,
        "markeredgewidth": 0 if marker == "." else plot["LineWidth"],
    }
