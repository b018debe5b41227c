"""Draws legends and colour bars."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.labelled import Colorbar, Legend
from matclust.mscript.graphics.render import tex
from matclust.mscript.graphics.render.painter import Painter
from matclust.mscript.graphics.render.rulers import RoundTicks, ShortNumbers, set_ticks

_INSIDE = {
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
    "northwest": "upper left",
    "southeast": "lower right",
    "southwest": "lower left",
}
# For a legend outside the axes: its own corner or side, and where on the axes that goes.
_OUTSIDE = {
    "north": ("lower center", (0.5, 1.01)),
    "south": ("upper center", (0.5, -0.15)),
    "east": ("center left", (1.01, 0.5)),
    "west": ("center right", (-0.13, 0.5)),
    "northeast": ("upper left", (1.01, 1)),
    "best": ("upper left", (1.01, 1)),
    "northwest": ("upper right", (-0.13, 1)),
    "southeast": ("lower left", (1.01, 0)),
    "southwest": ("lower right", (-0.13, 0)),
}
_LARGEST_MARKER = 10  # Points.
_MOST_TO_AVOID = 20_000  # Points. Finding the emptiest corner among more takes seconds.


def _legend_place(legend: Legend, target: Any) -> dict[str, Any]:
    if (box := legend.values.get("Position")) is not None:
        transform = target.figure.transFigure
        return {"loc": "center", "bbox_to_anchor": tuple(box), "bbox_transform": transform}
    place = legend["Location"]
    if place.endswith("outside"):
        corner, (x, y) = _OUTSIDE[place.removesuffix("outside")]
        if legend.axes.colorbar and x > 1:
            x += 0.18
        return {"loc": corner, "bbox_to_anchor": (x, y), "borderaxespad": 0.2}
    points = sum(plot["XData"].size for plot in legend.axes.children if plot.has("XData"))
    if place == "best" and points <= _MOST_TO_AVOID:
        return {"loc": "best"}
    return {"loc": _INSIDE.get(place, "upper right")}


def draw_legend(legend: Legend, target: Any, artists: Mapping[Handle, Any]) -> None:
    """List the plots that were drawn."""
    entries = [(artists[plot], text) for plot, text in legend.shown() if artists.get(plot)]
    if not entries:
        return
    # The texts go in afterwards, since matplotlib drops an entry that starts with an underscore.
    box = target.legend(
        [artist for artist, _ in entries],
        [" "] * len(entries),
        ncols=max(int(legend["NumColumns"]), 1),
        fontsize=legend["FontSize"],
        frameon=legend["Box"],
        fancybox=False,
        facecolor=legend["Color"],
        edgecolor=legend["EdgeColor"],
        labelspacing=0.25,
        handletextpad=0.4,
        **_legend_place(legend, target),
    )
    box.get_frame().set(linewidth=legend["LineWidth"], alpha=None)
    for sample in box.legend_handles:
        if isinstance(sample, Line2D) and sample.get_markersize() > _LARGEST_MARKER:
            sample.set_markersize(_LARGEST_MARKER)
            sample.set_markeredgewidth(min(sample.get_markeredgewidth(), 2))
        elif isinstance(sample, PathCollection):
            sample.set_sizes(np.minimum(sample.get_sizes(), _LARGEST_MARKER**2))
    box.set_in_layout(legend["Location"].endswith("outside"))
    for drawn, (_, name) in zip(box.get_texts(), entries, strict=True):
        text, style = tex.styled(legend, [name])
        drawn.set(text=text, **style)
    text, style = tex.styled(legend["Title"])
    box.set_title(text)
    box.get_title().set(**(style | {"fontsize": legend["FontSize"]}))


def draw_colorbar(colorbar: Colorbar, painter: Painter) -> None:
    """Show the colormap beside the axes."""
    target, upright = painter.target, colorbar.is_upright()
    if (box := colorbar.values.get("Position")) is not None:
        holder = target.figure.add_axes(box)
    else:
        holder = target.inset_axes(colorbar.box_in_axes())
    scale = ScalarMappable(painter.norm, painter.colormap)
    bar = target.figure.colorbar(scale, holder, orientation="vertical" if upright else "horizontal")
    axis = holder.yaxis if upright else holder.xaxis
    if "TickLabels" in colorbar.values:
        set_ticks(axis, colorbar, colorbar["Ticks"], colorbar["TickLabels"])
    elif "Ticks" in colorbar.values:
        axis.set_ticks(colorbar["Ticks"])
        axis.set_major_formatter(ShortNumbers())
    elif painter.axes["ColorScale"] == "linear":
        axis.set_major_locator(RoundTicks(painter.axes.most_ticks("Y" if upright else "X")))
        axis.set_major_formatter(ShortNumbers())
    limits = colorbar["Limits"][:: -1 if colorbar["Direction"] == "reverse" else 1]
    (holder.set_ylim if upright else holder.set_xlim)(limits)
    holder.tick_params(direction="in", labelsize=colorbar["FontSize"], width=0.5, length=2.5)
    bar.outline.set_linewidth(0.5)
    for role, write in (("Label", bar.set_label), ("Title", holder.set_title)):
        text, style = tex.styled(colorbar[role])
        write(text, **style)
