"""Polygons, rectangles and circles."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, named_data, series
from matclust.mscript.graphics.model.axes import VIEW_3D
from matclust.mscript.graphics.model.colours import read_colour
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import RED, WHITE
from matclust.mscript.graphics.model.properties import bad_argument, numbers, vector
from matclust.mscript.graphics.primitives import IN_3D, add_line
from matclust.mscript.session import Session
from matclust.mscript.values import Value


def _polygons(coordinates: list[Value]) -> dict[str, Any]:
    """XData, YData and perhaps ZData, with a column for each polygon."""
    outlines = series(*map(numbers, coordinates))
    return named_data([np.column_stack(each) for each in zip(*outlines, strict=True)])


def _filling(colour: Value) -> dict[str, Any]:
    if type(colour) is str or (np.shape(colour) == (1, 3) and abs(colour - 0.5).max() <= 0.5):
        return {"FaceColor": read_colour(colour)}
    return {"FaceColor": "flat", "CData": numbers(colour)}


def patch(*args: Value, session: Session, nargout: int) -> Value:
    """Add polygons, from their corners or from Faces and Vertices."""
    call = Call(session, args)
    data, values = call.data(least=0, most=4), {}
    if data:
        colour = call.args.pop(0) if len(call.args) % 2 else data.pop() if len(data) > 2 else "k"
        values = _polygons(data) | _filling(colour)
    return call.finish([call.axes().active.add("patch", **values)], nargout)


def _fill(dimensions: int, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    axes = call.axes().prepare(**({"View": VIEW_3D} if dimensions == 3 else {"Box": True}))
    made: list[Handle] = []
    while not made or (call.args and type(call.args[0]) is not str):
        if len(call.args) <= dimensions:
            raise bad_argument(
                "Each polygon needs its coordinates and a colour.", "每个多边形都需要坐标和颜色。"
            )
        *coordinates, colour = call.args[: dimensions + 1]
        del call.args[: dimensions + 1]
        made.append(axes.add("patch", **_polygons(coordinates), **_filling(colour)))
    return call.finish(made, nargout)


def _triangles(filled: bool, *args: Value, session: Session, nargout: int) -> Value:
    """trisurf and trimesh."""
    call = Call(session, args)
    faces, *columns = call.data(least=3, most=5)
    if len(columns) == 2:
        return tuple(session.call("triplot", *args, nargout=nargout))
    look = {"FaceColor": "flat"} if filled else {"FaceColor": WHITE, "EdgeColor": "flat"}
    made = call.axes().prepare(**IN_3D).add("patch", **look)
    vertices = np.column_stack(list(map(vector, columns[:3])))
    shades = vector(columns[-1])[:, None]
    made.set_pairs(["Faces", faces, "Vertices", vertices, "FaceVertexCData", shades])
    return call.finish([made], nargout)


def rectangle(*args: Value, session: Session, nargout: int) -> Value:
    """Add a rectangle, whose corners may be rounded."""
    call = Call(session, args)
    made = call.axes().active.add("rectangle", Position=np.array([0.0, 0, 1, 1]))
    return call.finish([made], nargout)


def viscircles(*args: Value, session: Session, nargout: int) -> Value:
    """Add circles, from their centres and radii."""
    call = Call(session, args)
    centres, radii = map(numbers, call.data(least=2, most=2))
    call.ignore("EnhanceVisibility")
    if (colour := call.option("EdgeColor")) is not None:
        call.args += ["Color", colour]
    turn = np.append(np.exp(1j * np.linspace(0, 2 * np.pi, 121)), np.nan)
    points = (centres[:, :1] + 1j * centres[:, 1:2] + radii.reshape(-1, 1) * turn).ravel()
    line = add_line(call.axes().active, (points.real, points.imag), Color=RED, LineWidth=2.0)
    return call.finish([line], nargout)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "trisurf": partial(_triangles, True),
    "trimesh": partial(_triangles, False),
    "fill": partial(_fill, 2),
    "fill3": partial(_fill, 3),
}
