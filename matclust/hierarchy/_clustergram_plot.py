"""Draws a clustergram."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.transforms import Bbox, BboxTransform

from matclust._compat.arrays import real_array
from matclust._compat.tables import printable, width
from matclust.errors import InputError
from matclust.hierarchy._clustergram import Arrangement, Side
from matclust.hierarchy._dendrogram_geometry import link_coordinates
from matclust.hierarchy.dendrogram import describe, read_call
from matclust.plot.canvas import figure_in
from matclust.plot.colormaps import COLORMAPS
from matclust.plot.fonts import text_style

_MOST_LABELS = 90  # On a side. Beyond, every second or third is shown.
_MOST_ANNOTATED = 2500


def draw_clustergram(figure: Any, arranged: Arrangement, titles: Mapping[str, str]) -> Axes:
    """Draw the trees, the heat map and its colour bar, and return the heat map's axes."""
    rows, columns, options = arranged.rows, arranged.columns, arranged.options
    colormap = _colormap(options["Colormap"])
    if figure is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=(7, 6))
    figure = figure_in(figure)
    # Margins are worked out from the labels' lengths, which is far quicker than measuring them.
    across, down = 72 * figure.bbox.size / figure.dpi
    cells = figure.add_gridspec(
        2,
        2,
        width_ratios=[rows.ratio, 1],
        height_ratios=[columns.ratio, 1],
        left=0.02,
        right=1 - min(_margin(rows, "ylabel" in titles) / across, 0.45),
        bottom=min(_margin(columns, "xlabel" in titles) / down, 0.45),
        top=0.93 if "title" in titles else 0.98,
        wspace=0.02,
        hspace=0.02,
    )
    if options["ShowDendrogram"]:
        _draw_tree(figure, cells[1, 0], rows, "left")
        _draw_tree(figure, cells[0, 1], columns, "top")
    axes = figure.add_subplot(cells[1, 1])
    height, breadth = arranged.values.shape
    image = axes.imshow(
        arranged.values,
        colormap,
        clim=arranged.colour_limits,
        aspect="auto",
        origin="lower",
        interpolation="nearest",
        extent=(0.5, breadth + 0.5, 0.5, height + 0.5),
    )
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    _label(axes.yaxis, rows, options["RowLabelsRotate"])
    _label(axes.xaxis, columns, options["ColumnLabelsRotate"])
    if options["Annotate"] and arranged.values.size <= _MOST_ANNOTATED:
        style = {"color": options["AnnotColor"], "ha": "center", "va": "center", "fontsize": 7}
        for (row, column), value in np.ndenumerate(arranged.values):
            axes.text(column + 1, row + 1, f"{value:.{int(options['AnnotPrecision'])}g}", **style)
    corner = cells[0, 0].get_position(figure)
    box = (*(corner.p0 + corner.size * (0.15, 0.1)), *(corner.size * (0.18, 0.8)))
    bar = figure.colorbar(image, cax=figure.add_axes(box))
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
    else:
        table = real_array(value, "Colormap")
        if table.shape[1:] == (3,) and ((table >= 0) & (table <= 1)).all():
            return ListedColormap(table)
    raise InputError(
        "bioinfo:clustergram:InvalidColormap",
        "Colormap must be the name of one, or rows of red, green and blue from 0 to 1.",
    )


def _draw_tree(figure: Any, cell: Any, side: Side, root: str) -> None:
    if side.tree is None:
        return
    options = {"Reorder": side.order + 1, "ColorThreshold": side.threshold, "CheckCrossing": False}
    drawing = describe(*read_call((side.tree, 0), options))
    n = len(side.order)
    corners = np.stack(link_coordinates(drawing.layout)[:: -1 if root == "left" else 1], axis=2)
    colours = [drawing.colours[group] for group in drawing.groups[n:].tolist()]
    top = 1.03 * np.nanmax(side.tree[:, 2]) or 1
    corners_of_cell = [(top, 0.5), (0, n + 0.5)] if root == "left" else [(0.5, 0), (n + 0.5, top)]
    # The tree lies on the figure: axes of its own would take longer to make than it does to draw.
    place = BboxTransform(Bbox(corners_of_cell), cell.get_position(figure)) + figure.transSubfigure
    figure.add_artist(LineCollection(list(corners), colors=colours, lw=0.8, transform=place))


def _shown_labels(side: Side) -> tuple[range, list[str], float]:
    """The places of the labels that there is room for, their texts, and their font size."""
    step = -(-len(side.labels) // _MOST_LABELS)
    labels = list(map(printable, side.labels[::step]))
    return range(1, len(side.labels) + 1, step), labels, float(np.clip(300 / len(labels), 3.5, 9))


def _margin(side: Side, titled: bool) -> float:
    """The room that a side's labels need, in points."""
    _, labels, size = _shown_labels(side)
    return 12 + 0.68 * size * max(map(width, labels)) + 18 * titled


def _label(axis: Any, side: Side, angle: float) -> None:
    places, labels, size = _shown_labels(side)
    axis.set_ticks_position("none")
    axis.set_tick_params(length=0, labelsize=size, labelrotation=angle)
    axis.set_ticks(places, labels, **text_style(labels))
