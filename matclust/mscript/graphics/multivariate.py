"""Pictures of many variables at once."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector, size_mismatch
from matclust.mscript.graphics.labels import show_legend
from matclust.mscript.graphics.lines import GRID, IN_3D, add_line
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLACK, BLUE
from matclust.mscript.graphics.model.plots import Histogram
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    choice,
    lines_of_text,
    numbers,
    switch,
    vector,
)
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float
from matclust.plot import gplotmatrix as grouped
from matclust.plot._groups import Group
from matclust.stats._grouping import read_combinations

_PURE_BLUE, _PURE_RED = (0.0, 0.0, 1.0), (1.0, 0.0, 0.0)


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


def _curves_by_group(call: Call, curves: Any, nargout: int) -> Value:
    """Draw each row of X as the curve that `curves` makes of it, coloured by group."""
    group, quantile = call.option("Group"), call.option("Quantile")
    standardize = choice(
        call.option("Standardize", "off"), ("off", "on", "PCA", "PCAStd"), "Standardize"
    )
    X = numbers(call.data(most=1)[0])
    if standardize in ("on", "PCAStd"):
        X = (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0, ddof=1)
    if standardize.startswith("PCA"):
        X = call.session.call("pca", X, nargout=2)[1]
    x, Y = curves(X)
    groups = read_combinations(None if group is None else bridge.to_python(group), "Group", len(X))
    axes, lines, firsts = call.axes().prepare(Box=True, XLimitMethod="tight"), [], []
    for code in range(len(groups.names)):
        rows, colour, styles = Y[groups.codes == code], axes.next_colour(), "-" * len(Y)
        if quantile is not None:
            levels = [0.5, to_float(quantile), 1 - to_float(quantile)]
            rows, styles = np.nanquantile(rows, levels, axis=0, method="hazen"), "-::"
        made = [
            add_line(axes, (x, y), Color=colour, LineStyle=s)
            for y, s in zip(rows, styles, strict=False)
        ]
        lines, firsts = lines + made, [*firsts, made[0]]
    if group is not None:
        show_legend(axes, firsts, groups.joined_names())
    return call.finish(lines, nargout)


def parallelcoords(*args: Value, session: Session, nargout: int) -> Value:
    """Draw each row as a line across its variables."""
    call = Call(session, args)
    labels = call.option("Labels")
    result = _curves_by_group(call, lambda X: (np.arange(1.0, X.shape[1] + 1), X), nargout)
    axes = call.axes()
    axes.set("YLabel", "Coordinate Value")
    if labels is None:
        axes.set("XLabel", "Coordinate")
    else:
        axes.name_ticks("X", lines_of_text(labels))
    return result


def _andrews_curves(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    t, terms = np.linspace(0, 1, 201), np.arange(X.shape[1])[:, None]
    angles = 2 * np.pi * ((terms + 1) // 2) * t
    basis = np.where(terms % 2, np.sin(angles), np.cos(angles))
    basis[0] /= np.sqrt(2)
    return t, X @ basis


def andrewsplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw each row as the Fourier series that has its values for coefficients."""
    call = Call(session, args)
    result = _curves_by_group(call, _andrews_curves, nargout)
    call.axes().set_pairs(["XLabel", "t", "YLabel", "f(t)"])
    return result


def biplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw each variable's coefficients as a vector, and the scores scaled to fit among them."""
    call = Call(session, args)
    scores, names = call.option("Scores"), call.option("VarLabels")
    call.ignore("ObsLabels")  # MATLAB shows them only under the pointer.
    positive = switch(call.option("Positive", False), "Positive")
    coefficients = numbers(call.data(most=1)[0])
    dimensions = coefficients.shape[1]
    if dimensions not in (2, 3) or (scores is not None and np.shape(scores)[1:] != (dimensions,)):
        raise bad_argument(
            "The coefficients and the scores must both have 2 columns, or 3.",
            "系数和得分必须同为 2 列或 3 列。",
        )
    signs = np.sign(coefficients[np.abs(coefficients).argmax(axis=0), range(dimensions)])
    coefficients = coefficients * signs
    axes = call.axes().prepare(**GRID, **(IN_3D if dimensions == 3 else {}))
    made = [
        add_line(axes, np.outer(tip, [0, 1]), Color=_PURE_BLUE, Tag="varline")
        for tip in coefficients
    ]
    dot = {"Marker": ".", "LineStyle": "none", "MarkerSize": 8.0}
    made += [
        add_line(axes, tip[:, None], Color=_PURE_BLUE, Tag="varmarker", **dot)
        for tip in coefficients
    ]
    points = np.zeros((0, dimensions))
    if scores is not None:
        points = (
            numbers(scores)
            * signs
            * np.linalg.norm(coefficients, axis=1).max()
            / np.nanmax(np.abs(scores))
        )
    markers = [
        add_line(axes, point[:, None], Color=_PURE_RED, Tag="obsmarker", **dot) for point in points
    ]
    call.finish(made + markers, 0)
    for tip, name in zip(coefficients, [] if names is None else lines_of_text(names), strict=False):
        made.append(
            axes.add("text", Position=np.append(tip + 0.02, 0)[:3], String=[name], Tag="varlabel")
        )
    reach = 1.1 * np.nanmax(np.abs(np.vstack([coefficients, points])))
    cross = np.kron(np.eye(dimensions), [0 if positive else -reach, reach, np.nan])
    markers.append(add_line(axes, cross, Color=BLACK, Tag="axisline"))
    for number, axis in enumerate("XYZ"[:dimensions], 1):
        axes.set_pairs([f"{axis}Label", f"Component {number}", f"{axis}LimitMethod", "tight"])
    return call.scene.array(made + markers) if nargout else None


def voronoi(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the borders between the regions nearest to each point, or give their ends."""
    from scipy.spatial import Voronoi

    call = Call(session, args)
    points, spec = np.column_stack(list(map(vector, call.data(least=2, most=2)))), call.spec()
    if len(points) < 3 or np.linalg.matrix_rank(points - points[0]) < 2:
        raise bad_argument(
            "voronoi needs three points that are not in line.", "voronoi 需要三个不共线的点。"
        )
    diagram, edges = Voronoi(points), []
    for pair, ends in zip(points[diagram.ridge_points], diagram.ridge_vertices, strict=True):
        near, far = diagram.vertices[max(ends)], diagram.vertices[min(ends)]
        if min(ends) < 0:  # The border has no end, so it is drawn well out of the picture.
            normal = (pair[1] - pair[0])[::-1] * [-1, 1] / np.linalg.norm(pair[1] - pair[0])
            outwards = np.sign((pair.mean(axis=0) - points.mean(axis=0)) @ normal)
            far = near + outwards * normal * (2 * np.ptp(points) + np.linalg.norm(near - pair[0]))
        edges.append([near, far])
    x, y = np.transpose(edges)
    if nargout == 2:
        return x, y
    axes = call.axes().prepare(Box=True)
    colour = spec.get("Color") or axes.next_colour()
    dots = add_line(axes, points.T, Color=colour, Marker=spec.get("Marker", "."), LineStyle="none")
    axes.values |= {f"{axis}Lim": axes.limits(axis) for axis in "XY"}
    gaps = np.full(len(edges), np.nan)
    borders = add_line(axes, [np.vstack([each, gaps]).ravel("F") for each in (x, y)], Color=colour)
    return call.finish([dots, borders], nargout)
