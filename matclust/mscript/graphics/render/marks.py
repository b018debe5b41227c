"""Draws lines, markers, arrows and texts. Each function returns the artist for a legend."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import arrow_scale
from matclust.mscript.graphics.model.placement import PIXELS_PER
from matclust.mscript.graphics.render import tex
from matclust.mscript.graphics.render.painter import Painter, line_style, stroke, with_alpha
from matclust.plot.styles import MARKER_SCALES, MARKERS

_ONE_COLOUR = ".+x*_|"  # Markers with no inside.
_ALONG = {"left": 0.01, "bottom": 0.01, "center": 0.5, "right": 0.99, "top": 0.99}
_OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top", "center": "center"}
_VERTICAL = {"middle": "center_baseline", "cap": "top"}


def line(painter: Painter, plot: Handle, **more: Any) -> Any:
    """A line, or with `more` a staircase."""
    style, points = line_style(plot) | more, painter.visible_points(plot)
    if (marked := plot["MarkerIndices"]) is not None:
        style["markevery"] = [int(index) - 1 for index in marked if 1 <= index <= len(points[0])]
    if painter.is_3d:
        return painter.target.plot(*map(np.ravel, points), **style)[0]
    drawn = painter.target.add_line(Line2D(*map(np.ravel, points), **style))
    return drawn if plot["Marker"] == "none" else painter.spare_edges(drawn, points)


def stair(painter: Painter, plot: Handle) -> Any:
    """A staircase."""
    return line(painter, plot, drawstyle="steps-post")


def _segments(
    painter: Painter, plot: Handle, starts: list[np.ndarray], ends: list[np.ndarray]
) -> None:
    paths = [
        np.column_stack([a, b, np.full(len(a), np.nan)]).ravel()
        for a, b in zip(starts, ends, strict=True)
    ]
    painter.target.plot(*paths, color=plot["Color"], **stroke(plot))


def stem(painter: Painter, plot: Handle) -> Any:
    """Markers on stalks."""
    tips = painter.points(plot)
    _segments(painter, plot, [*tips[:-1], np.full(len(tips[0]), plot["BaseValue"])], tips)
    if not painter.is_3d:
        painter.target.axhline(plot["BaseValue"], color="0.15", linewidth=0.5)
    return line(painter, plot, linestyle="none")


def errorbar(painter: Painter, plot: Handle) -> Any:
    """A line with error bars."""
    width = plot["LineWidth"]
    style = {"elinewidth": width, "capthick": width, "capsize": plot["CapSize"] / 2}
    for axis in "XY":
        deltas = [plot[f"{axis}NegativeDelta"], plot[f"{axis}PositiveDelta"]]
        if set(map(len, deltas)) == {len(plot["XData"])}:
            style[f"{axis.lower()}err"] = np.abs(deltas)
    painter.target.errorbar(*painter.points(plot), fmt="none", color=plot["Color"], **style)
    return line(painter, plot)


def scatter(painter: Painter, plot: Handle) -> Any:
    """Markers with their own sizes and colours."""
    points, marker = painter.visible_points(plot), plot["Marker"]
    own = painter.colours(plot).reshape(-1, 4)
    if marker == "none" or len(own) not in (1, len(points[0])) or not len(own):
        return None

    def colours(part: str) -> Any:
        colour = plot[f"Marker{part}Color"]
        return with_alpha(own if colour in ("flat", "auto") else colour, plot[f"Marker{part}Alpha"])

    face, edge = colours("Face"), colours("Edge")
    style = {"linewidths": plot["LineWidth"] * (marker != "."), "clip_on": plot["Clipping"]}
    if marker in _ONE_COLOUR:
        style["color"] = face if isinstance(edge, str) else edge
    else:
        style |= {"facecolors": face, "edgecolors": edge}
    if painter.is_3d:
        style["depthshade"] = False
    sizes = plot["SizeData"] * MARKER_SCALES.get(marker, 1) ** 2
    sizes = np.resize(sizes, len(points[0]) if len(sizes) > 1 else 1)
    drawn = painter.target.scatter(*points, s=sizes, marker=MARKERS[marker], **style)
    return painter.spare_edges(drawn, points)


def quiver(painter: Painter, plot: Handle) -> Any:
    """Arrows with open heads."""
    tails, scale = painter.points(plot), arrow_scale(plot)
    parts = [scale * np.resize(plot[f"{name}Data"], len(tails[0])) for name in "UVW"[: len(tails)]]
    tips = [tail + part for tail, part in zip(tails, parts, strict=True)]
    _segments(painter, plot, tails, tips)
    if plot["ShowArrowHead"]:
        for side in (-0.08, 0.08):
            across = [side * parts[1], -side * parts[0], 0]
            barbs = [
                tip - 0.25 * part + offset
                for tip, part, offset in zip(tips, parts, across, strict=False)
            ]
            _segments(painter, plot, tips, barbs)
    return Line2D([], [], color=plot["Color"], **stroke(plot))


def constantline(painter: Painter, plot: Handle) -> Any:
    """A line right across the axes, with its label."""
    target, value, upright = painter.target, plot["Value"], plot["InterceptAxis"] == "x"
    if painter.is_3d:
        ends = [[value, value], painter.limits["Y" if upright else "X"]]
        return target.plot(*ends[:: 1 if upright else -1], color=plot["Color"], **stroke(plot))[0]
    draw = target.axvline if upright else target.axhline
    drawn = draw(value, color=with_alpha(plot["Color"], plot["Alpha"]), **stroke(plot))
    text, style = tex.styled(plot, plot["Label"])
    across = plot["LabelHorizontalAlignment"]
    up = plot["LabelVerticalAlignment"].replace("middle", "center")
    if text and upright:
        turned = 90 * (plot["LabelOrientation"] == "aligned")
        style |= {"ha": _OPPOSITE[across], "va": up, "rotation": turned}
        target.text(value, _ALONG[up], text, transform=drawn.get_transform(), **style)
    elif text:
        style |= {"ha": across, "va": _OPPOSITE[up]}
        target.text(_ALONG[across], value, text, transform=drawn.get_transform(), **style)
    return drawn


def text_box(plot: Handle) -> tuple[str, dict[str, Any]]:
    """A text, with its font, alignment and any box round it."""
    text, style = tex.styled(plot)
    style["ha"] = plot["HorizontalAlignment"]
    style["va"] = _VERTICAL.get(plot["VerticalAlignment"], plot["VerticalAlignment"])
    if "\n" in text and style["va"] == "center_baseline":
        style["va"] = "center"
    if plot["Rotation"]:
        style |= {"rotation": plot["Rotation"], "rotation_mode": "anchor"}
    face, edge = (
        plot["BackgroundColor"],
        plot["EdgeColor"] if plot["LineStyle"] != "none" else "none",
    )
    if (face, edge) != ("none", "none"):
        style["bbox"] = {"fc": face, "ec": edge, "pad": plot["Margin"], "lw": plot["LineWidth"]}
    return text, style


def text(painter: Painter, plot: Handle) -> None:
    """A text at a point."""
    target, place = painter.target, np.append(plot["Position"], 0)[:3]
    if not np.isfinite(place).all():
        return
    content, style = text_box(plot)
    style["clip_on"] = plot["Clipping"]
    if plot["Units"] in PIXELS_PER:
        place = place[:2] * PIXELS_PER[plot["Units"]] / painter.axes.pixels()
    if plot["Units"] != "data":
        write = target.text2D if painter.is_3d else target.text
        write(*place[:2], content, transform=target.transAxes, **style)
    else:
        target.text(*place[: 2 + painter.is_3d], content, **style)
