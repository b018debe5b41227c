"""Grids of scatter plots."""

from __future__ import annotations

import numpy as np

from matclust.mscript.graphics.call import Call, columns_of, size_mismatch
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.kinds import BLUE
from matclust.mscript.graphics.model.properties import vector
from matclust.mscript.graphics.primitives import (
    CENTRED,
    DOTS,
    add_group,
    add_line,
    add_text,
    show_legend,
)
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Value
from matclust.plot import gplotmatrix as grouped
from matclust.plot._groups import read_styled_groups

_MARGIN_LOOKS = """Kernel Location Direction LineStyle LineWidth Style Legend PlotGroup
    LegendVisible HistogramDisplayStyle MarkerAlpha ScatterPlotLocation""".split()


def _padded_range(values: np.ndarray) -> np.ndarray:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
    return np.array([low, high]) + (0.08 * (high - low) or 1) * np.array([-1, 1])


def _panels(call: Call, x: np.ndarray, y: np.ndarray, room: float = 1) -> tuple[Axes, np.ndarray]:
    """Invisible axes, and a grid inside them with a column for each of x's and a row for y's."""
    rows, columns = y.shape[1], x.shape[1]
    grouped.check_panels(rows, columns)
    frame = call.axes()
    frame.reset()
    left, bottom, width, height = box = frame.box() * [1, 1, room, 1]
    frame.values |= {"Visible": False, "Position": box}
    figure, grid = frame.ancestor("figure"), np.empty((rows, columns), object)
    for row, column in np.ndindex(grid.shape):
        corner = left + width * column / columns, bottom + height * (1 - (row + 1) / rows)
        position = np.array([*corner, 0.95 * width / columns, 0.95 * height / rows])
        panel = figure.new_axes(Position=position, Box=True, FontSize=8.0, NextPlot="add")
        panel.values |= {"XLim": _padded_range(x[:, column]), "YLim": _padded_range(y[:, row])}
        panel.values |= {"XTickLabel": []} if row < rows - 1 else {}
        panel.values |= {"YTickLabel": []} if column else {}
        grid[row, column] = panel
        frame.companions.append(panel)
    return figure.select(frame), grid


def _histogram_axes(frame: Axes, panel: Axes) -> Axes:
    """Bare axes over a panel on the diagonal."""
    over = frame.ancestor("figure").new_axes(
        Position=panel["Position"], XLim=panel["XLim"], Visible=False, NextPlot="add"
    )
    frame.companions.append(over)
    frame.ancestor("figure").select(frame)
    return over


def plotmatrix(*args: Value, session: Session, nargout: int) -> Value:
    """Plot the columns of Y against those of X; or of X against X, with histograms."""
    call = Call(session, args)
    data, spec = [columns_of(value).T for value in call.data(most=2)], call.spec()
    x, y = data[0], data[-1]
    if len(x) != len(y):
        raise size_mismatch(x, y)
    frame, grid = _panels(call, x, y)
    style = DOTS | {"Color": BLUE} | spec
    lines, histograms = np.empty(grid.shape, object), []
    for (row, column), panel in np.ndenumerate(grid):
        shown = len(data) == 2 or row != column
        lines[row, column] = add_line(panel, (x[:, column], y[:, row]), Visible=shown, **style)
        if not shown:
            histograms.append(_histogram_axes(frame, panel).add("histogram", Data=x[:, [column]]))
            histograms[-1].rebin({})
    array = call.scene.array
    tables = [array(list(table.ravel("F")), grid.shape) for table in (lines, grid)]
    rows = [array(each, (1, -1)) for each in (histograms, [h.parent for h in histograms])]
    return (*tables, frame, *rows) if nargout else None


def gplotmatrix(*args: Value, session: Session, nargout: int) -> Value:
    """Plot every pair of variables, by group."""
    call = Call(session, args)
    picture = grouped.read_call(list(map(bridge.to_python, call.args)), {})
    call.figure().clear()
    call.target = call.figure().new_axes()
    frame, grid = _panels(call, picture.x, picture.y, room=0.86 if picture.legend else 1)
    drawn: np.ndarray = np.full((*grid.shape, len(picture.groups)), None)
    for (row, column), panel in np.ndenumerate(grid):
        panel.set("XLabel", picture.xlabels[column] * (row == len(grid) - 1))
        panel.set("YLabel", picture.ylabels[row] * (column == 0))
        x, y = picture.x[:, column], picture.y[:, row]
        if row != column or picture.diagonal is None:
            drawn[row, column] = [add_group(panel, x, y, group) for group in picture.groups]
        elif picture.diagonal == "variable":
            name = picture.xlabels[column] or str(column + 1)
            add_text(panel, (0.5, 0.5), name, Units="normalized", **CENTRED)
        elif picture.diagonal != "none":
            over, (edges, counts) = _histogram_axes(frame, panel), picture.histograms(column)
            for number, (heights, group) in enumerate(zip(counts, picture.groups, strict=False)):
                bins = {"BinEdges": edges, "BinCounts": heights * 1.0, "FaceColor": group.colour}
                bins["DisplayStyle"] = "stairs" if picture.diagonal == "stairs" else "bar"
                drawn[row, column, number] = over.add("histogram", **bins)
    if picture.legend:
        samples = [add_group(frame, x, y, g._replace(rows=g.rows[:0])) for g in picture.groups]
        legend = show_legend(frame, samples)
        legend.values |= {"Location": "northeastoutside", "Interpreter": "none"}
    if len(histograms := frame.companions[grid.size :]):
        grid = np.vstack([grid, np.fromiter(histograms, object)])
    tables = [call.scene.array(list(table.ravel("F")), table.shape) for table in (drawn, grid)]
    return (*tables, frame) if nargout else None


def scatterhist(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a scatter plot with each variable's histogram beside it."""
    call = Call(session, args)
    bins = call.option("NBins", call.option("NumBins"))
    given = {"Group": call.option("Group", call.option("GroupData", exact=True), exact=True)}
    if (variable := call.option("GroupVariable", exact=True)) is not None:
        given["Group"] = call.args[0].columns[variable]
    given |= {"clr": call.option("Color"), "siz": call.option("MarkerSize", exact=True)}
    given["sym"] = call.option("Marker", call.option("MarkerStyle", "o", exact=True))
    call.ignore(*_MARGIN_LOOKS)
    x, y = map(vector, call.data(least=2, most=2))
    call.check_done()
    given = {name: bridge.to_python(value) for name, value in given.items() if value is not None}
    groups, figure = read_styled_groups(given, "Group", len(x), 6), call.figure()
    figure.clear()
    xlim, ylim = _padded_range(x), _padded_range(y)
    below = figure.new_axes(Position=np.array([0.35, 0.06, 0.57, 0.15]), XLim=xlim, Visible=False)
    beside = figure.new_axes(Position=np.array([0.06, 0.35, 0.15, 0.57]), YLim=ylim, Visible=False)
    main = figure.new_axes(
        Position=np.array([0.35, 0.35, 0.57, 0.57]), XLim=xlim, YLim=ylim, Box=True
    )
    for each in groups:
        add_group(main, x, y, each)
        for axes, values, way in ((below, x, "vertical"), (beside, y, "horizontal")):
            made = axes.add("histogram", Data=values[each.rows, None], FaceColor=each.colour)
            made.set("Orientation", way)
            made.rebin(
                {"BinMethod": "scott"} if bins is None else {"NumBins": vector(bins).item(0)}
            )
    if "Group" in given:
        show_legend(main)
    return call.scene.array([main, below, beside], (1, -1)) if nargout else None


def scatterhistogram(*args: Value, session: Session, nargout: int) -> Value:
    """The newer `scatterhist`. The chart is the axes of its points."""
    axes = scatterhist(*args, session=session, nargout=1)
    return axes.index([1.0]) if nargout else None
