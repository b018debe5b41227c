"""Draws a clustergram."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap

from matclust._compat.arrays import real_array
from matclust._compat.tables import printable
from matclust.errors import InputError
from matclust.hierarchy._clustergram import Arrangement, Side
from matclust.hierarchy.dendrogram import dendrogram
from matclust.plot.canvas import figure_in
from matclust.plot.colormaps import COLORMAPS
from matclust.plot.fonts import text_style

_MOST_LABELS = 60  # On a side. Beyond, every second or third is shown.
_MOST_ANNOTATED = 2500


def draw_clustergram(figure: Any, arranged: Arrangement, titles: Mapping[str, str]) -> Axes:
    """Draw the trees, the heat map and its colour bar, and return the heat map's axes."""
    rows, columns, options = arranged.rows, arranged.columns, arranged.options
    colormap = _colormap(options["Colormap"])
    if figure is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=(7, 6))
    figure_in(figure).set_layout_engine("constrained", w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)  # type: ignore[attr-defined]
    cells = figure.add_gridspec(
        2, 2, width_ratios=[rows.ratio, 1], height_ratios=[columns.ratio, 1]
    )
    if options["ShowDendrogram"]:
        _draw_tree(figure, cells[1, 0], rows, "left")
        _draw_tree(figure, cells[0, 1], columns, "top")
    axes = figure.add_subplot(cells[1, 1])
    height, width = arranged.values.shape
    image = axes.imshow(
        arranged.values,
        colormap,
        clim=arranged.colour_limits,
        aspect="auto",
        origin="lower",
        interpolation="nearest",
        extent=(0.5, width + 0.5, 0.5, height + 0.5),
    )
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    axes.tick_params(length=0)
    _label(axes.yaxis, rows, options["RowLabelsRotate"])
    _label(axes.xaxis, columns, options["ColumnLabelsRotate"])
    if options["Annotate"] and arranged.values.size <= _MOST_ANNOTATED:
        style = {"color": options["AnnotColor"], "ha": "center", "va": "center", "fontsize": 7}
        for (row, column), value in np.ndenumerate(arranged.values):
            axes.text(column + 1, row + 1, f"{value:.{int(options['AnnotPrecision'])}g}", **style)
    corner = figure.add_subplot(cells[0, 0])
    corner.set_axis_off()
    bar = figure.colorbar(image, cax=corner.inset_axes((0.15, 0.1, 0.18, 0.8)))
    bar.ax.tick_params(labelsize=7)
    writers = {"title": figure.suptitle, "xlabel": axes.set_xlabel, "ylabel": axes.set_ylabel}
    for place, text in titles.items():
        writers[place](printable(text), **text_style([text]))
    figure.sca(axes)
    return axes


def _colormap(value: Any) -> Colormap:
    if isinstance(value, str):
        if value in COLORMAPS:
            return ListedColormap(COLORMAPS[value](256))
        if value in colormaps:
            return colormaps[value]
    elif isinstance(value, Colormap):
        return value
    elif (table := real_array(value, "Colormap")).shape[1:] == (3,) and abs(
        table - 0.5
    ).max() <= 0.5:
        return ListedColormap(table)
    raise InputError(
        "bioinfo:clustergram:InvalidColormap",
        "Colormap must be the name of one, or rows of red, green and blue from 0 to 1.",
    )


def _draw_tree(figure: Any, cell: Any, side: Side, root: str) -> None:
    if side.tree is None:
        return
    axes = figure.add_subplot(cell)
    options = {"Reorder": side.order + 1, "Orientation": root, "ColorThreshold": side.threshold}
    dendrogram(axes, side.tree, 0, CheckCrossing=False, nargout=0, **options)
    top, leaves = 1.03 * np.nanmax(side.tree[:, 2]) or 1, (0.5, len(side.order) + 0.5)
    xlim, ylim = ((top, 0), leaves) if root == "left" else (leaves, (0, top))
    axes.set(xticks=[], yticks=[], xlim=xlim, ylim=ylim)
    axes.set_axis_off()


def _label(axis: Any, side: Side, angle: float) -> None:
    count = len(side.labels)
    step = -(-count // _MOST_LABELS)
    labels = list(map(printable, side.labels[::step]))
    size = np.clip(300 / len(labels), 5, 9)
    axis.set_ticks(
        range(1, count + 1, step), labels, fontsize=size, rotation=angle, **text_style(labels)
    )
