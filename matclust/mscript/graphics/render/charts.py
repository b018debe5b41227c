"""Rewrites a heatmap or a confusion chart as plain axes with an image, lines and texts."""

from __future__ import annotations

from copy import copy

import numpy as np

from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.charts import heatmap_shades, normalised
from matclust.mscript.graphics.model.kinds import BLACK, INK, WHITE
from matclust.mscript.graphics.model.labelled import Colorbar
from matclust.mscript.graphics.primitives import CENTRED, add_text
from matclust.mscript.printf import sprintf

_SMALLEST_TEXT = 5  # Points. Cells with no room for that are left blank.
_MOST_RULED = 100  # Rows or columns.


def _plain_axes(
    chart: Axes, across: list[str], down: list[str], colours: np.ndarray, texts: np.ndarray
) -> Axes:
    axes = copy(chart)
    axes.children, axes.values = [], dict(chart.values)
    rows, columns = texts.shape
    axes.add("image", CData=colours)
    axes.name_ticks("X", across)
    axes.name_ticks("Y", down)
    xlim, ylim = np.array([0.5, columns + 0.5]), np.array([0.5, rows + 0.5])
    axes.values |= {"XLim": xlim, "YLim": ylim, "YDir": "reverse", "Box": True, "TickDir": "none"}
    if chart["GridVisible"] and max(rows, columns) <= _MOST_RULED:
        for name, count in (("x", columns), ("y", rows)):
            for place in np.arange(1.5, count):
                axes.add("constantline", Value=place, InterceptAxis=name, Color=INK)
    width, height = 0.75 * chart.pixels() / (columns, rows)
    size = min(
        0.9 * chart["FontSize"], 0.8 * height, width / 0.68 / max([1, *map(len, texts.flat)])
    )
    dark, own = colours @ [0.3, 0.59, 0.11] < 0.5, chart["CellLabelColor"]
    if size >= _SMALLEST_TEXT and own != "none":
        for (row, column), text in np.ndenumerate(texts):
            colour = (WHITE if dark[row, column] else BLACK) if own in (None, "auto") else own
            add_text(axes, (column + 1, row + 1), text, Color=colour, FontSize=size, **CENTRED)
    return axes


def heatmap(chart: Axes) -> Axes:
    """Cells coloured by value, with a colour bar."""
    values, table, (low, high) = chart["ColorDisplayData"], chart["Colormap"], chart["CLim"]
    scaled = np.nan_to_num((heatmap_shades(chart) - low) / (high - low)).clip(0, 1)
    colours = table[np.minimum(scaled * len(table), len(table) - 1).astype(int)]
    colours[np.isnan(values)] = chart["MissingDataColor"]
    texts = np.full(values.shape, "", object)
    if max(values.shape) <= _MOST_RULED:
        texts.flat[:] = [sprintf(chart["CellLabelFormat"], [float(v)]) for v in values.flat]
    axes = _plain_axes(chart, chart["XDisplayLabels"], chart["YDisplayLabels"], colours, texts)
    axes.colorbar = Colorbar(axes) if chart["ColorbarVisible"] else None
    return axes


def _shaded(values: np.ndarray, right: np.ndarray, chart: Axes, as_shares: bool) -> np.ndarray:
    """For each cell: red, green, blue and its text. `right` marks the correct predictions."""
    strength = np.where(values > 0, 0.1 + 0.9 * values / (values.max() or 1), 0)[:, :, None]
    full = np.where(right[:, :, None], chart["DiagonalColor"], chart["OffDiagonalColor"])
    cells = np.empty((*values.shape, 4), object)
    cells[:, :, :3] = 1 - strength * (1 - full)
    form = ".1%" if as_shares else "g"
    cells[:, :, 3] = [[format(v, form) if v else "" for v in row] for row in values]
    return cells


def _summary(counts: np.ndarray, how: str, chart: Axes) -> np.ndarray:
    """Two columns: each row's correct and wrong predictions."""
    pairs = np.column_stack([counts.diagonal(), counts.sum(axis=1) - counts.diagonal()])
    pairs = normalised(pairs, how.replace("column", "row"))
    return _shaded(pairs, np.tile([True, False], (len(pairs), 1)), chart, how != "absolute")


def confusionchart(chart: Axes) -> Axes:
    """Correct predictions in one colour and wrong ones in another, with any summaries."""
    counts, labels, n = chart["ColorData"], chart["ClassLabels"], len(chart["ColorData"])
    by_row, by_column = chart["RowSummary"], chart["ColumnSummary"]
    cells = np.empty((n + 2 * (by_column != "off"), n + 2 * (by_row != "off"), 4), object)
    cells[:] = np.array([1, 1, 1, ""], object)
    as_shares = chart["Normalization"] != "absolute"
    cells[:n, :n] = _shaded(chart["NormalizedValues"], np.eye(n, dtype=bool), chart, as_shares)
    if by_row != "off":
        cells[:n, n:] = _summary(counts, by_row, chart)
    if by_column != "off":
        cells[n:, :n] = _summary(counts.T, by_column, chart).swapaxes(0, 1)
    across, down = ([*labels, "right", "wrong"][:count] for count in cells.shape[1::-1])
    axes = _plain_axes(chart, across, down, cells[:, :, :3].astype(float), cells[:, :, 3])
    for name, how in (("x", by_row), ("y", by_column)):
        if how != "off":
            axes.add("constantline", Value=n + 0.5, InterceptAxis=name, LineWidth=2.0)
    return axes
