"""Adds lines, texts, bars and legends to axes. The drawing functions are built from these."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.graphics.call import named_data
from matclust.mscript.graphics.model.axes import MOST_ENTRIES, VIEW_3D, Axes
from matclust.mscript.graphics.model.composites import broken_line
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.labelled import Legend, is_listed
from matclust.mscript.graphics.model.plots import Bar

if TYPE_CHECKING:
    from matclust.plot._groups import Group

# Properties for `Axes.prepare`.
GRID: dict[str, Any] = {"XGrid": True, "YGrid": True, "ZGrid": True}
IN_3D = GRID | {"View": VIEW_3D}
TIGHT: dict[str, Any] = {"XLimitMethod": "tight", "YLimitMethod": "tight"}
PADDED: dict[str, Any] = {"XLimitMethod": "padded", "YLimitMethod": "padded"}
# Properties of plots.
CENTRED: dict[str, Any] = {"HorizontalAlignment": "center"}
DOTS: dict[str, Any] = {"Marker": ".", "LineStyle": "none"}

_STYLES_OF_A_SIDE = ("-", "--", ":", "-.")


def add_line(axes: Axes, coordinates: Iterable[Any], kind: str = "line", /, **style: Any) -> Handle:
    """Add a line, in the next colour unless it is given one."""
    if "Color" not in style:
        style["Color"] = axes.next_colour()
        if axes.left.takes_sides:  # A side has one colour, so its lines differ in style.
            earlier = sum(plot.kind.name == "line" for plot in axes.children)
            style.setdefault("LineStyle", _STYLES_OF_A_SIDE[earlier % 4])
    return axes.add(kind, **named_data([np.asarray(c, float) for c in coordinates]), **style)


def add_edges(axes: Axes, ends: np.ndarray, **style: Any) -> Handle:
    """Add one broken line. `ends` is by edge, end and coordinate."""
    return add_line(axes, broken_line(ends), **style)


def add_text(axes: Axes, place: Any, text: str | list[str], **style: Any) -> Handle:
    """Add one line of text or several, at two coordinates or three."""
    position = np.zeros(3)
    position[: len(place)] = place
    lines = [text] if isinstance(text, str) else text
    return axes.add("text", Position=position, String=lines, **style)


def add_polygons(axes: Axes, corners: np.ndarray, **style: Any) -> Handle:
    """Add a patch, from corners as complex numbers with a column for each polygon."""
    return axes.add("patch", XData=corners.real, YData=corners.imag, **style)


def add_group(axes: Axes, x: np.ndarray, y: np.ndarray, group: Group) -> Handle:
    """Add one group's markers."""
    style = {"Color": group.colour, "Marker": group.marker, "MarkerSize": group.size}
    style |= {"MarkerFaceColor": group.colour if group.filled else "none", "LineStyle": "none"}
    return add_line(axes, (x[group.rows], y[group.rows]), DisplayName=group.name, **style)


def add_bars(axes: Axes, x: np.ndarray, heights: list[np.ndarray], **style: Any) -> list[Bar]:
    """Add a series of bars for each of `heights`."""
    bars = [axes.add("bar", XData=x, YData=y, **style) for y in heights]
    for bar in bars:
        bar.series, bar.colour = bars, style.get("FaceColor") or axes.next_colour()
        bar.values["FaceColor"] = bar.colour
    return bars


def show_legend(
    axes: Axes, plots: list[Handle] | None = None, names: list[str] | None = None
) -> Legend:
    """Give axes a legend of some plots, by default all, or as many as there are `names`."""
    axes = axes.left
    if axes.legend is None or axes.legend.deleted:
        axes.legend = Legend(axes)
        axes.legend.parent.children.append(axes.legend)
    elif plots is None and names is None:
        return axes.legend
    if plots is None:
        plots = list(filter(is_listed, axes.plots()))[: None if names else MOST_ENTRIES]
    if names is not None:
        if len(names) > len(plots):
            message = "Ignoring extra legend entries.", "忽略额外的图例条目。"
            axes.scene.session.warn("MATLAB:legend:IgnoringExtraEntries", *message)
        for plot, name in zip(plots, names, strict=False):
            plot.values["DisplayName"] = name
        plots = [plot for plot, name in zip(plots, names, strict=False) if name]
    axes.legend.entries = plots
    return axes.legend
