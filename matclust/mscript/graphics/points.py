"""Scatter plots and arrows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector, named_data, series, size_mismatch
from matclust.mscript.graphics.model.colours import line_spec, read_colour
from matclust.mscript.graphics.model.properties import bad_argument, numbers, vector
from matclust.mscript.graphics.primitives import DOTS, IN_3D, PADDED, add_line
from matclust.mscript.library._args import is_empty
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Table, Value, numel, shape_of


def _point_colours(value: Value, count: int) -> np.ndarray:
    """CData: a value for each point, or rows of red, green and blue for each or for all."""
    colours = value.data.astype(float) if type(value) is Categorical else numbers(value)
    if colours.shape == (1, 3) and (count != 3 or abs(colours - 0.5).max() <= 0.5):
        return np.array([read_colour(value)])
    if colours.shape == (count, 3):
        return colours / (255 if value.dtype == np.uint8 else 1)
    if colours.size not in (1, count):
        raise bad_argument(
            f"The colour must be one RGB row, {count} of them, or {count} values.",
            f"颜色必须是一个 RGB 三元组、{count} 个 RGB 三元组，或 {count} 个数值。",
        )
    return colours.reshape(-1, 1)


def _point_sizes(value: Value, count: int) -> np.ndarray:
    if numel(value) not in (1, count) or (vector(value) <= 0).any():
        raise bad_argument(
            f"The size must be one positive number, or {count} of them.",
            f"大小必须是一个正数，或 {count} 个正数。",
        )
    return vector(value)


def _marker_codes(call: Call) -> dict[str, Any]:
    """Take a colour and a marker, which may be apart or in one code."""
    style: dict[str, Any] = {}
    while call.args and type(call.args[0]) is str:
        if call.args[0].startswith("#"):
            style["Color"] = read_colour(call.args.pop(0))
        elif line_spec(call.args[0]) is None:
            break
        style |= call.spec()
    return style


def _scatter(
    dimensions: int, fresh: dict[str, Any], *args: Value, session: Session, nargout: int
) -> Value:
    call = Call(session, args)
    filled = {"MarkerFaceColor": "flat", "MarkerEdgeColor": "none"} if call.flag("filled") else {}
    table = call.args[0] if call.args and type(call.args[0]) is Table else None
    named = [call.option(f"{name}Variable", exact=True) for name in ("Size", "Color")]
    variables = call.args[1 : 1 + dimensions] if table is not None else []
    data, style = call.data(least=dimensions, most=dimensions + 2), _marker_codes(call)
    colours: Value
    sizes, colours = [*data[dimensions:], None, None][:2]
    if table is not None and any(named):
        sizes, colours = (table.columns[name] if name else None for name in named)
    axes, made = call.axes().prepare(**fresh), []
    for letter, variable in zip("XYZ", variables, strict=False):
        if type(variable) is str and axes.has(f"{letter}Label"):
            axes.set(f"{letter}Label", variable)
    coordinates = list(map(axes.coordinates, data, "XYZ"[:dimensions]))
    if all(map(is_vector, coordinates)) and len({each.size for each in coordinates}) > 1:
        raise size_mismatch(*coordinates)
    sets = series(*coordinates) or [(np.zeros(0),) * dimensions]
    for number, points in enumerate(sets):
        values, count = named_data(points) | filled, len(points[0])
        if not is_empty(sizes):
            values["SizeData"] = _point_sizes(sizes, count)
        if is_empty(colours):
            values["CData"] = np.array([style.get("Color") or axes.next_colour()])
        else:
            one_each = len(sets) > 1 and shape_of(colours) == (len(sets), 3)
            values["CData"] = _point_colours(colours[[number]] if one_each else colours, count)
        made.append(axes.add("scatter", Marker=style.get("Marker", "o"), **values))
    return call.finish(made, nargout)


def bubblechart(*args: Value, session: Session, nargout: int) -> Value:
    """A scatter plot whose sizes are spread over diameters from 4 to 30 points."""
    call = Call(session, args)
    x, y, sizes, *colours = call.data(least=3, most=4)
    areas = np.interp(vector(sizes), (np.nanmin(sizes), np.nanmax(sizes)), (4**2, 30**2))
    look = ("MarkerFaceColor", "flat", "MarkerFaceAlpha", 0.6, *call.args)
    data = call.axes(), x, y, areas[:, None], *colours
    return _scatter(2, PADDED, *data, *look, session=session, nargout=nargout)


def _quiver(dimensions: int, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    call.flag("filled")
    data = list(map(numbers, call.data(least=dimensions, most=2 * dimensions + 1)))
    spec = call.spec()
    unscaled = len(call.args) % 2 and call.flag("off")
    scale = data.pop().item() if len(data) % dimensions else float(not unscaled)
    parts = data[-dimensions:]
    places = data[:-dimensions] or list(np.indices(parts[0].shape)[::-1] + 1.0)
    if not is_vector(parts[0]) and is_vector(places[0]):
        places[:2] = np.meshgrid(*places[:2])
    if len({each.size for each in places + parts}) > 1:
        raise size_mismatch(*places, *parts)
    axes = call.axes().prepare(**(IN_3D if dimensions == 3 else {"Box": True}))
    spec |= {f"{name}Data": part.ravel("F") for name, part in zip("UVW", parts, strict=False)}
    spec |= {"AutoScale": scale != 0, "AutoScaleFactor": 0.9 * scale}
    arrows = add_line(axes, [each.ravel("F") for each in places], "quiver", **spec)
    return call.finish([arrows], nargout)


def spy(*args: Value, session: Session) -> None:
    """Mark the elements of a matrix that are not zero."""
    call = Call(session, args)
    matrix, spec = numbers(call.data(most=1)[0]), call.spec()
    rows, columns = np.nonzero(matrix)
    height, width = matrix.shape
    axes = call.axes().prepare(Box=True, YDir="reverse", DataAspectRatio=np.ones(3))
    axes.values |= {"XLim": np.array([0.0, width + 1]), "YLim": np.array([0.0, height + 1])}
    size = float(np.clip(600 / max(matrix.shape), 4, 14))
    add_line(axes, (columns + 1, rows + 1), MarkerSize=size, **(DOTS | spec))
    axes.set("XLabel", f"nz = {len(rows)}")


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "scatter": partial(_scatter, 2, {}),
    "scatter3": partial(_scatter, 3, IN_3D),
    "polarscatter": partial(_scatter, 2, {"Type": "polaraxes"}),
    "quiver": partial(_quiver, 2),
    "quiver3": partial(_quiver, 3),
}
