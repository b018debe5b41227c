"""Draws a dendrogram."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from matclust._compat.tables import printable, width
from matclust.hierarchy._dendrogram_geometry import height_limits, link_coordinates
from matclust.hierarchy._layout import Layout
from matclust.plot.canvas import make_room
from matclust.plot.fonts import text_style

# Beyond this many leaves, labels would overlap: some are shown, and more on zooming in.
MOST_LABELS = 300


class TreePicture:
    """A layout on some axes, with its root on one side: 'top', 'bottom', 'left' or 'right'."""

    def __init__(self, axes: Axes, layout: Layout, side: str) -> None:
        self.axes, self._layout, self._side = axes, layout, side
        self._upright = side in ("top", "bottom")
        self._position = layout.positions()
        self.span = height_limits(layout)

    def _xy(self, along: Any, height: Any) -> tuple[Any, Any]:
        return (along, height) if self._upright else (height, along)

    def links(self, colours: Sequence[Any], groups: np.ndarray, separate: bool) -> list[Line2D]:
        """Draw each link in its group's colour. The lines, if they are to be `separate`."""
        tree = self._layout.tree
        x, y = self._xy(*link_coordinates(self._layout))
        own = [colours[group] for group in groups[tree.leaves :].tolist()]
        if not separate:
            lines = LineCollection(list(np.stack([x, y], axis=2)), colors=own, linewidths=0.8)
            self.axes.add_collection(lines, autolim=False)
            return []
        made = [Line2D(*ends, color=c, linewidth=0.8) for *ends, c in zip(x, y, own, strict=True)]
        for line in made:
            self.axes.add_artist(line)
        return made

    def cut(self, height: float) -> None:
        """Draw a dashed line across the tree."""
        draw = self.axes.axhline if self._upright else self.axes.axvline
        draw(height, color="0.35", linestyle="--", linewidth=1)
        self.span = (min(self.span[0], 0.9 * height), max(self.span[1], 1.05 * height))

    def markers(self, colours: Sequence[Any], groups: np.ndarray) -> None:
        """Mark each leaf in its group's colour."""
        n = self._layout.tree.leaves
        own = [colours[group] for group in groups[:n].tolist()]
        at = self._xy(self._position[:n], np.full(n, self.span[0]))
        self.axes.scatter(*at, s=22, color=own, clip_on=False, zorder=3)

    def finish(self, labels: Sequence[str], named: bool) -> None:
        """Set the limits, and write `labels` in drawn order, with room for them if `named`."""
        axes, n = self.axes, len(labels)
        flipped = self._side in ("bottom", "left")
        xlim, ylim = self._xy((0.25, n + 0.75), self.span[::-1] if flipped else self.span)
        axes.set(xlim=xlim, ylim=ylim)
        axis: Any = axes.xaxis if self._upright else axes.yaxis
        if flipped:
            axis.set_ticks_position("top" if self._upright else "right")
        axes.spines["bottom" if self._side == "bottom" else "top"].set_visible(False)
        axes.spines["left" if self._side == "left" else "right"].set_visible(False)
        labels = list(map(printable, labels))
        shown = n if n <= MOST_LABELS else 30
        room = 72 * self._xy(*axes.bbox.size)[0] / axes.figure.dpi / shown  # Points a leaf.
        style = text_style(labels)
        needed = 0.62 * max(map(width, labels)) + 0.35  # Font sizes, if written along the axis.
        if self._upright and room / needed >= 8:
            style["fontsize"] = min(room / needed, 10)
        else:
            style |= {"fontsize": np.clip(0.9 * room, 3, 10), "rotation": 90 * self._upright}
        if n <= MOST_LABELS:
            axis.set_ticks(range(1, n + 1), labels, **style)
        else:
            plain = {place: text.replace("$", r"\$") for place, text in enumerate(labels, 1)}
            axis.set_major_locator(MaxNLocator(shown, integer=True))
            axis.set_major_formatter(FuncFormatter(lambda place, _: plain.get(round(place), "")))
            axis.set_tick_params(
                labelsize=style["fontsize"],
                labelrotation=style.get("rotation", 0),
                labelfontfamily=style.get("fontfamily"),
            )
        if named:
            make_room(axes)
