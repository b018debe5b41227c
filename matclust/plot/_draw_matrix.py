"""Draws gplotmatrix's grid, with matplotlib."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from matclust._compat.tables import printable
from matclust.plot._draw_groups import draw_groups, draw_legend, label_axes
from matclust.plot.canvas import axes_in, figure_in
from matclust.plot.fonts import text_style
from matclust.plot.gplotmatrix import ScatterMatrix
from matclust.plot.styles import COLOURS


def draw_matrix(parent: Any, picture: ScatterMatrix) -> tuple[np.ndarray, np.ndarray, Axes]:
    """The artists, by row, column and group; the grid of axes; and the axes round it."""
    figure = figure_in(parent)
    rows, columns = picture.y.shape[1], picture.x.shape[1]
    right = 0.82 if picture.legend else 0.95
    cells = figure.add_gridspec(rows, columns, wspace=0.06, hspace=0.06, right=right)
    grid = np.array(cells.subplots(sharex="col", sharey="row", squeeze=False))
    artists = np.full((rows, columns, len(picture.groups)), None)
    histogram_axes = []
    for (row, column), axes in np.ndenumerate(grid):
        axes.tick_params(labelsize="small", direction="in")
        xlabel = picture.xlabels[column] if row == rows - 1 else ""
        label_axes(axes, xlabel, "" if column else picture.ylabels[row])
        x, y = picture.x[:, column], picture.y[:, row]
        if row != column or picture.diagonal is None:
            artists[row, column] = draw_groups(axes, x, y, picture.groups)
        elif picture.diagonal == "variable":
            name = printable(picture.xlabels[column] or str(column + 1))
            axes.text(0.5, 0.5, name, transform=axes.transAxes, ha="center", **text_style([name]))
        elif picture.diagonal != "none":
            histogram_axes.append(axes.twinx())
            drawn = _draw_histograms(histogram_axes[-1], picture, column)
            artists[row, column, : len(drawn)] = drawn
    frame = axes_in(figure.add_subplot(cells[:, :], frameon=False, xticks=[], yticks=[]))
    frame.set_navigate(False)
    if picture.legend and picture.groups:
        samples = [group._replace(rows=group.rows[:0]) for group in picture.groups]
        lines = draw_groups(frame, picture.x[:, 0], picture.y[:, 0], samples)
        draw_legend(frame, lines, 0, beside=True)
    return artists, np.vstack([grid, histogram_axes]) if histogram_axes else grid, frame


def _draw_histograms(axes: Axes, picture: ScatterMatrix, column: int) -> list[Any]:
    axes.set_yticks([])
    edges, counts = picture.histograms(column)
    if picture.diagonal == "hist":
        return [axes.stairs(counts[0], edges, fill=True, color=COLOURS[0], alpha=0.6)]
    fill = picture.diagonal == "grpbars"
    return [
        axes.stairs(heights, edges, fill=fill, color=group.colour, alpha=0.5 if fill else 1)
        for heights, group in zip(counts, picture.groups, strict=True)
    ]
