"""Pictures of many variables at once."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, row_numbers
from matclust.mscript.graphics.labels import show_legend
from matclust.mscript.graphics.lines import GRID, IN_3D, add_line
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLACK, BLUE
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    choice,
    lines_of_text,
    numbers,
    switch,
)
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float
from matclust.stats._grouping import read_combinations

_PURE_BLUE, _PURE_RED = (0.0, 0.0, 1.0), (1.0, 0.0, 0.0)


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
    axes = call.axes().prepare(Box=True, XLimitMethod="tight")
    lines: list[Handle] = []
    firsts: list[Handle] = []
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


def glyphplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw each row as a star, with a spoke for each variable."""
    call = Call(session, args)
    choice(call.option("Glyph", "star"), ("star",), "Glyph")
    names = call.option("ObsLabels")
    call.ignore("VarLabels", "Grid")
    X = numbers(call.data(most=1)[0])
    low, spread = np.nanmin(X, axis=0), np.nanmax(X, axis=0) - np.nanmin(X, axis=0)
    spokes = 0.4 * (0.1 + 0.9 * (X - low) / np.where(spread > 0, spread, 1))
    tips = spokes * np.exp(2j * np.pi * np.arange(X.shape[1]) / X.shape[1])
    labels = lines_of_text(row_numbers(X) if names is None else names)
    axes, lines = call.axes().prepare(Visible=False, DataAspectRatio=np.ones(3)), []
    for number, (star, label) in enumerate(zip(tips, labels, strict=True)):
        row, column = divmod(number, int(np.ceil(np.sqrt(len(X)))))
        path = column - 1j * row + np.append(np.column_stack([star, 0 * star, star]), star[0])
        lines.append(add_line(axes, (path.real, path.imag), Color=BLUE))
        place = np.array([column, -row - 0.45, 0])
        axes.add("text", String=[label], Position=place, HorizontalAlignment="center", FontSize=8.0)
    return call.finish(lines, nargout)
