"""Draws lines, markers, arrows and texts. Each function returns the artist for a legend."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import arrow_scale
from matclust.mscript.graphics.render import tex
from matclust.mscript.graphics.render.painter import Painter, line_style, stroke, with_alpha
from matclust.plot.styles import MARKER_SCALES, MARKERS

_STROKED = "+x*_|"  # Markers with no inside.
_VERTICAL = {"middle": "center_baseline", "cap": "top"}


def line(painter: Painter, plot: Handle, **more: Any) -> Any:
    """A line, or with `more` a staircase."""
    style, points = line_style(plot) | more, painter.visible_points(plot)
    if (marked := plot["MarkerIndices"]) is not None:
        style["markevery"] = [int(index) - 1 for index in marked if 1 <= index <= len(points[0])]
    if painter.is_3d:
        return painter.target.plot(*map(np.ravel, points), **style)[0]
    return painter.target.add_line(Line2D(*map(np.ravel, points), **style))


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
    errors = {
        f"{axis.lower()}err": np.abs([plot[f"{axis}NegativeDelta"], plot[f"{axis}PositiveDelta"]])
        for axis in "XY"
        if len(plot[f"{axis}NegativeDelta"])
        == len(plot[f"{axis}PositiveDelta"])
        == len(plot["XData"])
    }
    width = plot["LineWidth"]
    painter.target.errorbar(
        *painter.points(plot),
        **errors,
        fmt="none",
        color=plot["Color"],
        elinewidth=width,
        capthick=width,
        capsize=plot["CapSize"] / 2,
    )
    return line(painter, plot)


def scatter(painter: Painter, plot: Handle) -> Any:
    """Markers with their own sizes and colours."""
    points, marker = painter.visible_points(plot), plot["Marker"]
    own = painter.colours(plot).reshape(-1, 4)
    if marker == "none" or len(own) not in (1, len(points[0])) or not len(own):
        return None
    face, edge = (
        with_alpha(
            own if plot[f"{part}Color"] in ("flat", "auto") else plot[f"{part}Color"],
            plot[f"{part}Alpha"],
        )
        for part in ("MarkerFace", "MarkerEdge")
    )
    style: dict[str, Any] = {
        "facecolors": face,
        "edgecolors": edge,
        "linewidths": plot["LineWidth"],
    }
    if marker in _STROKED or marker == ".":
        style = {
            "color": face if isinstance(edge, str) else edge,
            "linewidths": 0 if marker == "." else plot["LineWidth"],
        }
    if painter.is_3d:
        style["depthshade"] = False
    sizes = (
        np.resize(plot["SizeData"], len(points[0]) if len(plot["SizeData"]) > 1 else 1)
        * MARKER_SCALES.get(marker, 1) ** 2
    )
    return painter.target.scatter(
        *points, s=sizes, marker=MARKERS[marker], clip_on=plot["Clipping"], **style
    )


def quiver(painter: Painter, plot: Handle) -> Any:
    """Arrows with open heads."""
    tails, scale = painter.points(plot), arrow_scale(plot)
    parts = [scale * np.resize(plot[f"{name}Data"], len(tails[0])) for name in "UVW"[: len(tails)]]
    tips = [tail + part for tail, part in zip(tails, parts, strict=True)]
    _segments(painter, plot, tails, tips)
    for side in (-0.08, 0.08) if plot["ShowArrowHead"] else ():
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
        ends = [[value, value], painter.axes.limits("Y" if upright else "X")]
        return target.plot(*ends[:: 1 if upright else -1], color=plot["Color"], **stroke(plot))[0]
    draw = target.axvline if upright else target.axhline
    drawn = draw(value, color=with_alpha(plot["Color"], plot["Alpha"]), **stroke(plot))
    text, style = tex.styled(plot, plot["Label"])
    across, up = (
        plot["LabelHorizontalAlignment"],
        plot["LabelVerticalAlignment"].replace("middle", "center"),
    )
    along = {"left": 0.01, "bottom": 0.01, "center": 0.5, "right": 0.99, "top": 0.99}
    opposite = {
        "left": "right",
        "right": "left",
        "top": "bottom",
        "bottom": "top",
        "center": "center",
    }
    if text and upright:
        turned = 90 * (plot["LabelOrientation"] == "aligned")
        target.text(
            value,
            along[up],
            text,
            ha=opposite[across],
            va=up,
            rotation=turned,
            transform=target.get_xaxis_transform(),
            **style,
        )
    elif text:
        target.text(
            along[across],
            value,
            text,
            ha=across,
            va=opposite[up],
            transform=target.get_yaxis_transform(),
            **style,
        )
    return drawn


def text_box(plot: Handle) -> tuple[str, dict[str, Any]]:
    """A text, with its font, alignment and any box round it."""
    text, style = tex.styled(plot)
    style |= {
        "ha": plot["HorizontalAlignment"],
        "rotation": plot["Rotation"],
        "rotation_mode": "anchor",
    }
    style["va"] = _VERTICAL.get(plot["VerticalAlignment"], plot["VerticalAlignment"])
    if "\n" in text and style["va"] == "center_baseline":
        style["va"] = "center"
    if plot["BackgroundColor"] != "none" or (
        plot["EdgeColor"] != "none" and plot["LineStyle"] != "none"
    ):
        style["bbox"] = {
            "facecolor": plot["BackgroundColor"],
            "edgecolor": plot["EdgeColor"],
            "pad": plot["Margin"],
            "linewidth": plot["LineWidth"],
        }
    return text, style


def text(painter: Painter, plot: Handle) -> None:
    """A text at a point."""
    target, place = painter.target, np.append(plot["Position"], 0)[:3]
    if not np.isfinite(place).all():
        return
    content, style = text_box(plot)
    style |= {"clip_on": plot["Clipping"], "in_layout": False}
    if painter.is_3d:
        del style["rotation"], style["rotation_mode"]
    if plot["Units"] == "normalized":
        write = target.text2D if painter.is_3d else target.text
        write(*place[:2], content, transform=target.transAxes, **style)
    else:
        target.text(*place[: 2 + painter.is_3d], content, **style)
