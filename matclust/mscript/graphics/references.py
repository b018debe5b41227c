"""Lines that mark a value or a fit, whether or not hold is on."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.properties import lines_of_text, vector
from matclust.mscript.graphics.primitives import add_line
from matclust.mscript.session import Session
from matclust.mscript.values import Value


def _constant_line(axis: str, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    axes, lines = call.axes().active, []
    places = axes.coordinates(call.first("the line's value", "直线的位置"), axis.upper()).ravel()
    spec = {name: value for name, value in call.spec().items() if value != "none"}
    labels = lines_of_text(call.args.pop(0)) if len(call.args) % 2 else []
    for number, place in enumerate(places.tolist()):
        label = [labels[number]] if len(labels) == len(places) else labels
        lines.append(axes.add("constantline", Value=place, InterceptAxis=axis, Label=label, **spec))
    return call.finish(lines, nargout)


def _straight_line(axes: Axes, coefficients: Any, colour: Any = None) -> Handle:
    """Add a line right across the axes, whose limits then stay."""
    x = axes.values["XLim"] = axes.limits("X")
    colour = colour or tuple(axes["ColorOrder"][0])
    return add_line(axes, (x, np.polyval(coefficients, x)), Color=colour)


def lsline(*args: Value, session: Session, nargout: int) -> Value:
    """Add a least-squares line for each set of unconnected points."""
    call = Call(session, args)
    axes, lines = call.axes(), []
    for plot in list(axes.children):
        if plot.kind.name == "scatter" or (plot.kind.name, plot["LineStyle"]) == ("line", "none"):
            known = np.isfinite(plot["XData"] + plot["YData"])
            fit = np.polyfit(plot["XData"][known], plot["YData"][known], 1)
            lines.append(_straight_line(axes, fit, plot["Color"] or (0.75,) * 3))
    return call.finish(lines, nargout)


def refline(*args: Value, session: Session, nargout: int) -> Value:
    """Add a line with a slope and an intercept."""
    call = Call(session, args)
    if not call.args:
        return lsline(*args, session=session, nargout=nargout)
    coefficients = [*np.hstack([vector(value) for value in call.data(most=2)]), 0.0][:2]
    return call.finish([_straight_line(call.axes(), coefficients)], nargout)


FUNCTIONS = {f"{axis}line": partial(_constant_line, axis) for axis in "xy"}
