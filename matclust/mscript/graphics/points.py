"""Scatter plots and arrows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector, named_data, series, size_mismatch
from matclust.mscript.graphics.lines import GRID, IN_3D, add_line
from matclust.mscript.graphics.model.colours import line_spec, read_colour
from matclust.mscript.graphics.model.properties import bad_argument, numbers, vector
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Table, Value, numel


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


def _scatter(
    dimensions: int,
    fresh: dict[str, Any],
    *args: Value,
    session: Session,
    nargout: int,
    bubbles: bool = False,
) -> Value:
    call = Call(session, args)
    filled = call.flag("filled") or bubbles
    table = call.args[0] if call.args and type(call.args[0]) is Table else None
    named = [call.option(f"{name}Variable", exact=True) for name in ("Size", "Color")]
    data = call.data(least=dimensions, most=dimensions + 2)
    style: dict[str, Any] = {}
    while call.args and type(call.args[0]) is str:
        if call.args[0].startswith("#"):
            style["Color"] = read_colour(call.args.pop(0))
        elif line_spec(call.args[0]) is None:
            break
        style |= call.spec()
    axes = call.axes().prepare(**fresh)
    coordinates = [
        axes.coordinates(value, axis) for value, axis in zip(data, "XYZ"[:dimensions], strict=False)
    ]
    sizes, colours = [*data[dimensions:], None, None][:2]
    if table is not None:
        sizes, colours = (table.columns[name] if name else None for name in named)
    if bubbles and sizes is not None:  # Their diameters run from 4 to 30 points.
        shares = (vector(sizes) - np.nanmin(sizes)) / (np.nanmax(sizes) - np.nanmin(sizes) or 1)
        sizes = 16 + 884 * shares[:, None]
        call.args[:0] = ["MarkerFaceAlpha", 0.6]
    if all(is_vector(each) for each in coordinates) and len({c.size for c in coordinates}) > 1:
        raise size_mismatch(*coordinates)
    made = []
    for points in series(*coordinates) or [(np.zeros(0),) * dimensions]:
        values, count = named_data(points), len(points[0])
        if sizes is not None and numel(sizes):
            if numel(sizes) not in (1, count) or (vector(sizes) <= 0).any():
                raise bad_argument(
                    f"The size must be one positive number, or {count} of them.",
                    f"大小必须是一个正数，或 {count} 个正数。",
                )
            values["SizeData"] = vector(sizes)
        if colours is not None and numel(colours):
            values["CData"] = _point_colours(colours, count)
        else:
            values["CData"] = np.array([style.get("Color") or axes.next_colour()])
        if filled:
            values |= {"MarkerFaceColor": "flat", "MarkerEdgeColor": "none"}
        made.append(axes.add("scatter", Marker=style.get("Marker", "o"), **values))
    return call.finish(made, nargout)


def _quiver(dimensions: int, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    call.flag("filled")
    data, spec = (
        list(map(numbers, call.data(least=dimensions, most=2 * dimensions + 1))),
        call.spec(),
    )
    unscaled = len(call.args) % 2 and call.flag("off")
    scale = data.pop().item() if len(data) % dimensions else float(not unscaled)
    parts = data[-dimensions:]
    places = data[:-dimensions] or list(np.indices(parts[0].shape)[::-1] + 1.0)
    if not is_vector(parts[0]) and is_vector(places[0]):
        places[:2] = np.meshgrid(*places[:2])
    if len({each.size for each in places + parts}) > 1:
        raise size_mismatch(*places, *parts)
    axes = call.axes().prepare(**(IN_3D | GRID if dimensions == 3 else {"Box": True}))
    spec |= {f"{name}Data": part.ravel("F") for name, part in zip("UVW", parts, strict=False)}
    spec |= {"AutoScale": scale != 0, "AutoScaleFactor": 0.9 * scale}
    return call.finish(
        [add_line(axes, [each.ravel("F") for each in places], "quiver", **spec)], nargout
    )


def spy(*args: Value, session: Session) -> None:
    """Mark the elements of a matrix that are not zero."""
    call = Call(session, args)
    matrix, spec = numbers(call.data(most=1)[0]), call.spec()
    rows, columns = np.nonzero(matrix)
    height, width = matrix.shape
    axes = call.axes().prepare(
        Box=True,
        YDir="reverse",
        DataAspectRatio=np.ones(3),
        XLim=np.array([0.0, width + 1]),
        YLim=np.array([0.0, height + 1]),
    )
    style = {"Marker": ".", "MarkerSize": float(np.clip(600 / max(matrix.shape), 4, 14))} | spec
    add_line(axes, (columns + 1, rows + 1), **(style | {"LineStyle": "none"}))
    axes.set("XLabel", f"nz = {len(rows)}")


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "scatter": partial(_scatter, 2, {}),
    "bubblechart": partial(_scatter, 2, {"Box": True}, bubbles=True),
    "scatter3": partial(_scatter, 3, IN_3D | GRID),
    "polarscatter": partial(_scatter, 2, {"Type": "polaraxes"}),
    "quiver": partial(_quiver, 2),
    "quiver3": partial(_quiver, 3),
}
