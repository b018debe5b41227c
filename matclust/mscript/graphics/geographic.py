"""Points by latitude and longitude, on plain axes with no map beneath."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.primitives import PADDED
from matclust.mscript.session import Session
from matclust.mscript.values import Table, Value, is_numeric


def _on_map(function: str, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    call.scene.ignore("basemap")
    starts = [int(bool(call.args) and type(call.args[0]) is Table)]
    if function == "plot":  # Each further pair of arrays is another line.
        starts += [n for n, arg in enumerate(call.args) if is_numeric(arg)][2::2]
    for start in starts:
        if start < 2 or all(map(is_numeric, call.args[start : start + 2])):
            call.args[start : start + 2] = call.args[start : start + 2][::-1]
    axes = call.axes()
    made = session.call(function, axes, *call.args)[0]
    axes.values |= PADDED | {"Box": True}
    axes.set_pairs(["XLabel", "Longitude", "YLabel", "Latitude"])
    return made if nargout else None


def geolimits(*args: Value, session: Session, nargout: int) -> Value:
    """Set or give the limits of latitude and longitude."""
    call = Call(session, args)
    axes = call.axes()
    for function, limits in zip(("ylim", "xlim"), call.args * 2, strict=False):
        session.call(function, axes, limits, nargout=0)
    return (axes.get("YLim"), axes.get("XLim")) if nargout or not call.args else None


FUNCTIONS: dict[str, Callable[..., Value]] = {
    f"geo{function}": partial(_on_map, function) for function in ("plot", "scatter")
}
