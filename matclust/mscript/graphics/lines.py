"""plot, and the other functions that draw lines."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, named_data, size_mismatch, xy_series
from matclust.mscript.graphics.model.axes import VIEW_3D
from matclust.mscript.graphics.model.colours import read_colour
from matclust.mscript.graphics.model.kinds import BLACK
from matclust.mscript.graphics.model.properties import bad_argument, numbers, vector
from matclust.mscript.graphics.model.scene import Scene
from matclust.mscript.graphics.primitives import IN_3D, add_line
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Table, Value, normal


def _plot(
    dimensions: int, fresh: dict[str, Any], *args: Value, session: Session, nargout: int
) -> Value:
    """Draw groups of arguments, each of `dimensions` arrays and perhaps a line code."""
    call = Call(session, args)
    first = call.args[0] if call.args else None
    if isinstance(first, Object) and first.class_name.endswith("Evaluation"):
        from matclust.mscript.graphics.clustering import plot_evaluation

        return plot_evaluation(call, nargout)
    if isinstance(first, Object) and first.class_name == "graph":
        from matclust.mscript.graphics.networks import plot_graph

        return plot_graph(call, nargout)
    groups: list[tuple[list[Value], dict[str, Any]]] = []
    while not groups or (call.args and type(call.args[0]) not in (str, dict)):
        data = call.data(most=dimensions if call.args and type(call.args[0]) is Table else 99)
        if len(data) % dimensions and (len(data), dimensions) != (1, 2):
            raise bad_argument(
                f"The data must come in groups of {dimensions} arrays, but there are {len(data)}.",
                f"数据必须每 {dimensions} 个数组为一组，但共有 {len(data)} 个。",
            )
        parts = [data[start : start + dimensions] for start in range(0, len(data), dimensions)]
        groups += [(part, {}) for part in parts[:-1]] + [(parts[-1], call.spec())]
    given = call.option("Color")
    colour = {} if given is None else {"Color": read_colour(given)}
    axes = call.axes().prepare(**fresh)
    lines = [
        add_line(axes, coordinates, **(spec | colour))
        for data, spec in groups
        for coordinates in xy_series(axes, data)
    ]
    return call.finish(lines, nargout)


def line(*args: Value, session: Session, nargout: int) -> Value:
    """Add lines, whether or not hold is on."""
    call = Call(session, args)
    axes, data = call.axes().active, call.data(least=0, most=3)
    every = xy_series(axes, data) if data else [(np.array([0.0, 1]),) * 2]
    order = axes["ColorOrder"]
    lines = [add_line(axes, xy, Color=tuple(order[n % len(order)])) for n, xy in enumerate(every)]
    return call.finish(lines, nargout)


def _marked_plot(kind: str, most: int, *args: Value, session: Session, nargout: int) -> Value:
    """stairs, stem and stem3."""
    call = Call(session, args)
    filled = call.flag("filled")
    data, spec = call.data(most=most), call.spec()
    if kind == "stem" and spec.get("LineStyle") == "none":
        del spec["LineStyle"]
    if most == 3:
        z = numbers(data[-1])
        xy = map(numbers, data[:2]) if len(data) == 3 else np.indices(z.shape)[::-1] + 1.0
        data = [normal(each.ravel("F")) for each in (*xy, z)]
    axes = call.axes().prepare(**(IN_3D if most == 3 else {"Box": True}))
    lines = [add_line(axes, xy, kind, **spec) for xy in xy_series(axes, data)]
    if filled:
        for each in lines:
            each.values["MarkerFaceColor"] = "auto"
    return call.finish(lines, nargout)


def errorbar(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a line with error bars."""
    call = Call(session, args)
    way = call.flag("vertical", "horizontal", "both") or "vertical"
    data, spec = call.data(least=2, most=6), call.spec()
    axes = call.axes().prepare(Box=True)
    points, errors = (data[:1], data[1:]) if len(data) == 2 else (data[:2], data[2:])
    errors = errors * 2 if len(errors) == 1 else errors
    directions = "YX" if len(errors) == 4 or way == "both" else "X" if way == "horizontal" else "Y"
    names = [f"{axis}{side}Delta" for axis in directions for side in ("Negative", "Positive")]
    lines = [add_line(axes, xy, "errorbar", **spec) for xy in xy_series(axes, points)]
    y = numbers(points[-1])
    for name, deltas in zip(names, map(numbers, errors * 2), strict=False):
        if deltas.size not in (0, 1, y.size):
            raise size_mismatch(y, deltas)
        table = np.resize(deltas.ravel("F"), y.size).reshape(y.shape, order="F")
        for each, (_, column) in zip(lines, xy_series(axes, [*points[:-1], table]), strict=True):
            each.values[name] = column
    return call.finish(lines, nargout)


def animatedline(*args: Value, session: Session, nargout: int) -> Value:
    """Add a line for `addpoints` to extend. It is shown as it is when the script ends."""
    call = Call(session, args)
    call.ignore("MaximumNumPoints")
    points = list(map(vector, call.data(least=0, most=3)))
    return call.finish([add_line(call.axes().active, points, Color=BLACK)], nargout)


def addpoints(handle: Value, *coordinates: Value, session: Session) -> None:
    """Extend a line."""
    (extended,) = session.state(Scene).handles(handle)
    for name, values in named_data(list(map(vector, coordinates))).items():
        extended.values[name] = np.append(extended[name], values)


def getpoints(handle: Value, *, session: Session) -> Value:
    """A line's coordinates."""
    return tuple(session.state(Scene).handles(handle)[0].get(f"{axis}Data") for axis in "XYZ")


def clearpoints(handle: Value, *, session: Session) -> None:
    """Empty a line."""
    session.state(Scene).handles(handle)[0].values |= named_data(np.zeros((3, 0)))


def plotyy(*args: Value, session: Session, nargout: int) -> Value:
    """Plot against a left and a right y axis."""
    call = Call(session, args)
    data, axes = call.data(least=4, most=4), call.axes().prepare()
    functions = [*call.args, *call.args[-1:], "plot", "plot"][:2]
    sides, drawn, axes.takes_sides = [axes, axes.right_side()], [], True
    for side, function, xy in zip(sides, functions, (data[:2], data[2:]), strict=True):
        axes.active = side
        drawn.append(session.call(function, axes, *xy)[0])
    axes.active, axes.takes_sides = axes, False
    return (call.scene.array(sides, (1, -1)), *drawn) if nargout else None


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "plot": partial(_plot, 2, {"Box": True}),
    "plot3": partial(_plot, 3, {"View": VIEW_3D}),
    "loglog": partial(_plot, 2, {"Box": True, "XScale": "log", "YScale": "log"}),
    "semilogx": partial(_plot, 2, {"Box": True, "XScale": "log"}),
    "semilogy": partial(_plot, 2, {"Box": True, "YScale": "log"}),
    **dict.fromkeys(("polarplot", "polar"), partial(_plot, 2, {"Type": "polaraxes"})),
    "stairs": partial(_marked_plot, "stair", 2),
    "stem": partial(_marked_plot, "stem", 2),
    "stem3": partial(_marked_plot, "stem", 3),
}
FUNCTIONS |= {"comet": FUNCTIONS["plot"], "comet3": FUNCTIONS["plot3"]}
