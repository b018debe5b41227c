"""Grids of scatter plots."""

from __future__ import annotations

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector, size_mismatch
from matclust.mscript.graphics.labels import show_legend
from matclust.mscript.graphics.lines import add_line
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLUE
from matclust.mscript.graphics.model.plots import Histogram
from matclust.mscript.graphics.model.properties import (
    numbers,
    vector,
)
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Value
from matclust.plot import gplotmatrix as grouped
from matclust.plot._groups import Group, read_styled_groups


def add_group(axes: Axes, x: np.ndarray, y: np.ndarray, group: Group) -> Handle:
    """Add one group's markers."""
    style = {"Color": group.colour, "Marker": group.marker, "MarkerSize": group.size}
    style |= {"MarkerFaceColor": group.colour if group.filled else "none"}
    return add_line(
        axes, (x[group.rows], y[group.rows]), LineStyle="none", DisplayName=group.name, **style
    )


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


def _as_columns(value: Value) -> np.ndarray:
    array = numbers(value)
    return array.reshape(-1, 1) if is_vector(array) else array


def plotmatrix(*args: Value, session: Session, nargout: int) -> Value:
    """Plot the columns of Y against those of X; or of X against X, with histograms."""
    call = Call(session, args)
    data, spec = list(map(_as_columns, call.data(most=2))), call.spec()
    x, y = data[0], data[-1]
    if len(x) != len(y):
        raise size_mismatch(x, y)
    frame, grid = _panels(call, x, y)
    style = {"Marker": ".", "LineStyle": "none", "Color": BLUE} | spec
    lines, histograms = np.empty(grid.shape, object), []
    for (row, column), panel in np.ndenumerate(grid):
        on_diagonal = len(data) == 1 and row == column
        lines[row, column] = add_line(
            panel, (x[:, column], y[:, row]), Visible=not on_diagonal, **style
        )
        if on_diagonal:
            over = _histogram_axes(frame, panel)
            histograms.append(over.adopt(Histogram("histogram", over, Data=x[:, [column]])))
            histograms[-1].rebin({})
    array = call.scene.array
    tables = [array(list(table.ravel("F")), grid.shape) for table in (lines, grid)]
    rows = [array(each, (1, -1)) for each in (histograms, [h.parent for h in histograms])]
    return (*tables, frame, *rows) if nargout else None


def gplotmatrix(*args: Value, session: Session, nargout: int) -> Value:
    """Plot every pair of variables, by group."""
    call = Call(session, args)
    picture = grouped.read_call(list(map(bridge.to_python, call.args)), {})
    figure = call.target.ancestor("figure") if call.target else call.scene.figure()
    figure.clear()
    call.target = figure.new_axes()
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
            panel.add(
                "text",
                String=[name],
                Position=np.array([0.5, 0.5, 0]),
                Units="normalized",
                HorizontalAlignment="center",
            )
        elif picture.diagonal != "none":
            over, (edges, counts) = _histogram_axes(frame, panel), picture.histograms(column)
            for number, (heights, group) in enumerate(zip(counts, picture.groups, strict=False)):
                outline = (
                    {"DisplayStyle": "stairs", "EdgeColor": group.colour}
                    if picture.diagonal == "stairs"
                    else {}
                )
                made = Histogram(
                    "histogram",
                    over,
                    BinEdges=edges,
                    BinCounts=heights * 1.0,
                    FaceColor=group.colour,
                    **outline,
                )
                drawn[row, column, number] = over.adopt(made)
    if picture.legend:
        samples = [
            add_group(frame, np.zeros(0), np.zeros(0), g._replace(rows=g.rows[:0]))
            for g in picture.groups
        ]
        show_legend(frame, samples).values |= {
            "Location": "northeastoutside",
            "Interpreter": "none",
        }
    tables = [call.scene.array(list(table.ravel("F")), table.shape) for table in (drawn, grid)]
    return (*tables, frame) if nargout else None


def scatterhist(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a scatter plot with each variable's histogram beside it."""
    call = Call(session, args)
    group, bins = call.option("Group"), call.option("NBins")
    call.ignore("Kernel", "Location", "Direction", "LineStyle", "LineWidth", "Style", "Legend")
    style = {
        "clr": call.option("Color"),
        "sym": call.option("Marker", "o"),
        "siz": call.option("MarkerSize"),
        "Group": group,
    }
    x, y = map(vector, call.data(least=2, most=2))
    call.check_done()
    given = {name: bridge.to_python(value) for name, value in style.items() if value is not None}
    groups, figure = read_styled_groups(given, "Group", len(x), 6), call.scene.figure()
    figure.clear()
    limits = {"XLim": _padded_range(x), "YLim": _padded_range(y)}
    below = figure.new_axes(
        Position=np.array([0.35, 0.06, 0.57, 0.15]), XLim=limits["XLim"], Visible=False
    )
    beside = figure.new_axes(
        Position=np.array([0.06, 0.35, 0.15, 0.57]), YLim=limits["YLim"], Visible=False
    )
    main = figure.new_axes(Position=np.array([0.35, 0.35, 0.57, 0.57]), Box=True, **limits)
    for each in groups:
        add_group(main, x, y, each)
        for axes, values, way in ((below, x, "vertical"), (beside, y, "horizontal")):
            made = Histogram(
                "histogram",
                axes,
                Data=values[each.rows, None],
                FaceColor=each.colour,
                Orientation=way,
            )
            axes.adopt(made).rebin({} if bins is None else {"NumBins": float(vector(bins)[0])})
    if group is not None:
        show_legend(main)
    return call.scene.array([main, below, beside], (1, -1)) if nargout else None
