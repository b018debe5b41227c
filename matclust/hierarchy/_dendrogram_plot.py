"""Draws a dendrogram, as an ordinary matplotlib plot that later calls can change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import Formatter, MaxNLocator

from matclust._compat.tables import printable, width
from matclust.hierarchy._dendrogram_geometry import Drawing, height_limits, link_coordinates
from matclust.hierarchy._layout import Layout
from matclust.plot.canvas import axes_in, make_room
from matclust.plot.fonts import text_style
from matclust.plot.lines import Line

# Beyond this many leaves, labels would overlap: some are shown, and more on zooming in.
MAX_LABELS = 300
# Beyond this many, a line for each link would take seconds, and they are one collection.
MAX_LINES = 20_000

_LABELS_SHOWN = 30
_SMALLEST_LEVEL_FONT = 6  # Points. Labels that would need a smaller one stand upright.


def draw(drawing: Drawing, parent: Any, give_lines: bool) -> list[Any]:
    """Draw in the given or the current axes, and return the links' artists."""
    picture = TreePicture(axes_in(parent), drawing.layout, drawing.side)
    separate = len(drawing.labels) <= (MAX_LINES if give_lines else MAX_LABELS)
    lines = picture.links(drawing.colours, drawing.groups, separate)
    if drawing.cut is not None:
        picture.cut(drawing.cut)
    if drawing.markers:
        picture.markers(drawing.colours, drawing.groups)
    picture.finish(drawing.labels, drawing.named)
    return lines


class TreePicture:
    """A layout on some axes, with its root on one side: 'top', 'bottom', 'left' or 'right'."""

    def __init__(self, axes: Axes, layout: Layout, side: str) -> None:
        self.axes, self._layout, self._side = axes, layout, side
        self._upright = side in ("top", "bottom")
        # Of the leaf axis, in points.
        self._length = 72 * self._xy(*axes.bbox.size)[0] / axes.figure.dpi
        self.span = height_limits(layout)

    def _xy(self, along: Any, height: Any) -> tuple[Any, Any]:
        return (along, height) if self._upright else (height, along)

    def links(self, colours: Sequence[Any], groups: np.ndarray, separate: bool) -> list[Any]:
        """Draw each link in its group's colour: as `separate` lines, or as one collection."""
        n = self._layout.tree.leaves
        corners = np.stack(self._xy(*link_coordinates(self._layout)), axis=2)
        self.axes.update_datalim(corners.reshape(-1, 2))
        # Thick lines would run together where the leaves are close.
        linewidth = min(rcParams["lines.linewidth"], max(self._length / n / 3, 0.5))
        if not separate:
            rgba = to_rgba_array(colours)[groups[n:]]
            collection = LineCollection(list(corners), colors=rgba, linewidths=linewidth)
            return [self.axes.add_collection(collection, autolim=False)]
        return [
            self.axes.add_artist(Line(*link.T, color=colours[group], linewidth=linewidth))
            for link, group in zip(corners, groups[n:].tolist(), strict=True)
        ]

    def cut(self, height: float) -> None:
        """Draw a dashed line across the tree."""
        draw_line = self.axes.axhline if self._upright else self.axes.axvline
        draw_line(height, color="0.35", linestyle="--", linewidth=1)
        self.span = (min(self.span[0], 0.9 * height), max(self.span[1], 1.05 * height))

    def markers(self, colours: Sequence[Any], groups: np.ndarray) -> None:
        """Mark each leaf in its group's colour."""
        n = self._layout.tree.leaves
        rgba = to_rgba_array(colours)[groups[:n]]
        x, y = self._xy(self._layout.positions()[:n], np.full(n, self.span[0]))
        self.axes.scatter(x, y, s=22, color=rgba, clip_on=False, zorder=3)

    def finish(self, labels: Sequence[str], named: bool) -> None:
        """Set the limits, and write `labels` in drawn order, with room for them if `named`."""
        n = len(labels)
        flipped = self._side in ("bottom", "left")
        xlim, ylim = self._xy((0, n + 1), self.span[::-1] if flipped else self.span)
        # The height axis goes on autoscaling, or a log scale would keep a lower limit of 0.
        self.axes.set_xlim(xlim, auto=not self._upright)
        self.axes.set_ylim(ylim, auto=self._upright)
        axis: Any = self.axes.xaxis if self._upright else self.axes.yaxis
        if flipped:
            axis.set_ticks_position("top" if self._upright else "right")
        if named:
            labels = [printable(label) for label in labels]
            make_room(self.axes)
        style = text_style(labels)
        size, rotation = self._label_size(labels, named)
        family = style.get("fontfamily")
        axis.set_tick_params(labelsize=size, labelrotation=rotation, labelfontfamily=family)
        if n <= MAX_LABELS:
            axis.set_ticks(range(1, n + 1), labels, parse_math=False)
        else:
            axis.set_major_locator(MaxNLocator(_LABELS_SHOWN, integer=True))
            axis.set_major_formatter(_LeafFormatter(labels))

    def _label_size(self, labels: Sequence[str], named: bool) -> tuple[float, float]:
        """The font size and the rotation at which the labels fit, level if that can be."""
        usual = rcParams["xtick.labelsize" if self._upright else "ytick.labelsize"]
        usual = FontProperties(size=usual).get_size_in_points()
        room = self._length / (len(labels) + 1 if len(labels) <= MAX_LABELS else _LABELS_SHOWN)
        characters = max(map(width if named else len, labels))
        level = room / (0.64 * characters + 0.3)
        if self._upright and level >= min(usual, _SMALLEST_LEVEL_FONT):
            return min(level, usual), 0
        return min(max(0.9 * room, 3), usual), 90 if self._upright else 0


class _LeafFormatter(Formatter):
    """Labels a tick by the leaf that stands there."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels

    def __call__(self, x: float, pos: int | None = None) -> str:
        if x % 1 or not 1 <= x <= len(self._labels):
            return ""
        return self._labels[int(x) - 1].replace("$", r"\$")  # Text, never mathematics.
