"""Draws points by group, with matplotlib."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from matclust._compat.tables import printable
from matclust.plot._groups import Group
from matclust.plot.canvas import make_room
from matclust.plot.fonts import text_style
from matclust.plot.styles import MARKER_SCALES, MARKERS

_LEGEND_ROWS = 16
_MOST_TO_AVOID = 20_000  # Points. Finding the emptiest corner among more takes seconds.


def draw_groups(axes: Axes, x: np.ndarray, y: np.ndarray, groups: Sequence[Group]) -> list[Line2D]:
    """Draw a line of markers for each group."""
    lines = []
    for group in groups:
        style: dict[str, Any] = {"color": group.colour, "marker": MARKERS[group.marker]}
        if group.marker == ".":
            style |= {"markersize": group.size * MARKER_SCALES["."], "markeredgewidth": 0}
        else:
            style |= {"markersize": group.size, "fillstyle": "full" if group.filled else "none"}
        label = printable(group.name)
        lines += axes.plot(x[group.rows], y[group.rows], linestyle="none", label=label, **style)
    return lines


def label_axes(axes: Axes, xlabel: str, ylabel: str) -> None:
    """Write those labels that are not empty."""
    for label, axis in ((xlabel, axes.xaxis), (ylabel, axes.yaxis)):
        if label:
            axis.set_label_text(printable(label), **text_style([label]))


def draw_legend(axes: Axes, lines: list[Line2D], points: int, beside: bool = False) -> None:
    """Name each line by its label. Many names go beside the axes."""
    shown_lines = lines[: 3 * _LEGEND_ROWS]
    where: dict[str, Any] = {"loc": "best" if points <= _MOST_TO_AVOID else "upper right"}
    if beside or len(lines) > _LEGEND_ROWS // 2:
        where = {"loc": "upper left", "bbox_to_anchor": (1, 1), "fontsize": "small"}
        make_room(axes)
    if len(lines) > len(shown_lines):
        where["title"] = f"The first {len(shown_lines)} of {len(lines)}"
    # The words go in afterwards, since matplotlib drops an entry that starts with an underscore.
    columns = -(-len(shown_lines) // _LEGEND_ROWS)
    box = axes.legend(shown_lines, [" "] * len(shown_lines), ncols=columns, **where)
    words = [str(line.get_label()) for line in shown_lines]
    style = text_style(words)
    for text, word in zip(box.get_texts(), words, strict=True):
        text.set(text=word, **style)
