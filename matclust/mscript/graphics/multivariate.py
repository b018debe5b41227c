"""Pictures of many variables at once."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, groups_of, row_numbers
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLACK, BLUE, RED
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    lines_of_text,
    numbers,
    switch,
)
from matclust.mscript.graphics.primitives import (
    CENTRED,
    DOTS,
    GRID,
    IN_3D,
    add_line,
    add_text,
    show_legend,
)
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float

_PURE_BLUE = (0.0, 0.0, 1.0)


def _curves_by_group(call: Call, curves: Any, nargout: int) -> Value:
    """Draw each row of X as the curve that `curves` makes of it, coloured by group."""
    group, quantile = call.option("Group"), call.option("Quantile")
    standardize = call.word("Standardize", "off", "on", "PCA", "PCAStd")
    X = numbers(call.data(most=1)[0])
    if standardize in ("on", "PCAStd"):
        X = (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0, ddof=1)
    if standardize.startswith("PCA"):
        X = call.session.call("pca", X, nargout=2)[1]
    x, Y = curves(X)
    groups = groups_of(group, len(X))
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
    axes = call.axes().prepare(**(IN_3D if dimensions == 3 else GRID))
    arm, dot = {"Color": _PURE_BLUE}, DOTS | {"MarkerSize": 8.0}
    made = [add_line(axes, np.outer(tip, [0, 1]), Tag="varline", **arm) for tip in coefficients]
    made += [add_line(axes, tip[:, None], Tag="varmarker", **arm, **dot) for tip in coefficients]
    points = np.zeros((0, dimensions))
    if scores is not None:
        longest = np.linalg.norm(coefficients, axis=1).max()
        points = numbers(scores) * signs * longest / np.nanmax(np.abs(scores))
    markers = [add_line(axes, xy[:, None], Color=RED, Tag="obsmarker", **dot) for xy in points]
    call.finish(made + markers, 0)
    for tip, name in zip(coefficients, [] if names is None else lines_of_text(names), strict=False):
        made.append(add_text(axes, tip + 0.02, name, Tag="varlabel"))
    reach = 1.1 * np.nanmax(np.abs(np.vstack([coefficients, points])))
    cross = np.kron(np.eye(dimensions), [0 if positive else -reach, reach, np.nan])
    markers.append(add_line(axes, cross, Color=BLACK, Tag="axisline"))
    for number, axis in enumerate("XYZ"[:dimensions], 1):
        axes.set_pairs([f"{axis}Label", f"Component {number}", f"{axis}LimitMethod", "tight"])
    return call.scene.array(made + markers) if nargout else None


def _star(shares: np.ndarray) -> np.ndarray:
    """A spoke for each variable, with their tips joined. Points are complex, within radius 1."""
    tips = shares * np.exp(2j * np.pi * np.arange(len(shares)) / len(shares))
    return np.append(np.column_stack([tips, 0 * tips, tips]), tips[0])


def _face(shares: np.ndarray) -> np.ndarray:
    """Chernoff's face: each of the first 12 variables sets the size or the shape of a feature."""
    shares = np.append(shares, np.full(12, 0.5))
    size, slim, jaw, eye_gap, eye_level, eye_width, eye_height = shares[:7]
    brow_level, brow_slope, nose, mouth_width, smile = shares[7:12]
    circle, along = np.exp(1j * np.linspace(0, 2 * np.pi, 41)), np.linspace(-1, 1, 11)
    head = circle.real * (1 - 0.3 * slim) * (1 + 0.4 * (0.5 - jaw) * circle.imag) + 1j * circle.imag
    centre = 0.2 + 0.15 * eye_gap + 1j * (0.15 + 0.2 * eye_level)
    eye = (
        centre
        + (0.06 + 0.1 * eye_width) * circle.real
        + (0.03 + 0.08 * eye_height) * 1j * circle.imag
    )
    brow = centre + 1j * (0.15 + 0.1 * brow_level) + 0.13 * along * (1 + 1j * (brow_slope - 0.5))
    mouth = (0.15 + 0.25 * mouth_width) * along + 0.4j * (smile - 0.5) * (along**2 - 0.5) - 0.55j
    strokes = head, eye, -eye.conj(), brow, -brow.conj(), (0.05 + 0.2 * nose) * 1j * along, mouth
    return (0.6 + 0.4 * size) * np.hstack([np.append(s, complex(np.nan)) for s in strokes])


def glyphplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw each row as a star or as a face."""
    call = Call(session, args)
    glyph = {"star": _star, "face": _face}[call.word("Glyph", "star", "face")]
    names, centres, radius = map(call.option, ("ObsLabels", "Centers", "Radius"))
    call.ignore("VarLabels", "Grid", "Page", "Features", "Standardize")
    X = numbers(call.data(most=1)[0])
    low, spread = np.nanmin(X, axis=0), np.nanmax(X, axis=0) - np.nanmin(X, axis=0)
    shares = 0.1 + 0.9 * (X - low) / np.where(spread > 0, spread, 1)
    down, across = np.divmod(np.arange(len(X)), np.ceil(np.sqrt(len(X))))
    places = across - 1j * down if centres is None else numbers(centres) @ [1, 1j]
    radius = to_float(0.4 if radius is None else radius)
    labels = lines_of_text(row_numbers(X) if names is None else names)
    axes, lines = call.axes().prepare(Visible=centres is not None, DataAspectRatio=np.ones(3)), []
    for row, place, label in zip(shares, places, labels, strict=True):
        path = place + radius * glyph(row)
        lines.append(add_line(axes, (path.real, path.imag), Color=BLUE))
        add_text(axes, (place.real, place.imag - 1.2 * radius), label, FontSize=8.0, **CENTRED)
    return call.finish(lines, nargout)
