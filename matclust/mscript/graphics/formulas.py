"""Plots of functions: fplot, fcontour, fsurf and the older ez forms. They sample an even grid."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.properties import bad_argument, vector
from matclust.mscript.graphics.primitives import TIGHT, add_line
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Function, Value, to_float

_CURVE_POINTS = 1001
_GRID_POINTS = {"implicit": 151, "contour": 71}
_EZ_REACH = 2 * np.pi


def _function(call: Call) -> Function:
    """Take a function handle, or a formula as text."""
    given = call.args.pop(0) if call.args else None
    if isinstance(given, Function):
        return given
    if type(given) is not str:
        raise bad_argument(
            "The first argument must be a function handle.", "第一个参数必须是函数句柄。"
        )
    if given.isidentifier() and len(given) > 1:
        return call.session.function(given)
    variables = sorted(set(re.findall(r"\b[a-z]\b(?!\s*\()", given))) or ["x"]
    formula = re.sub(r"(?<!\.)([*/^])", r".\1", re.sub(r"=+(.*)", r"-(\1)", given))
    return call.session.call("str2func", f"@({','.join(variables)}){formula}")[0]


def _sample(function: Function, *grids: np.ndarray) -> np.ndarray:
    """A function's real values: from one call on columns if it allows, or else point by point."""
    columns = [grid.reshape(-1, 1) for grid in grids]
    try:
        values = function(*columns)
    except ScriptError:
        values = None
    if values is None or np.size(values) != grids[0].size:
        points = np.hstack(columns).tolist()
        values = np.array([np.asarray(function(*point)).item() for point in points])
    return np.where(np.imag(values) == 0, np.real(values), np.nan).reshape(grids[0].shape)


def _domain(call: Call, reach: float) -> tuple[np.ndarray, int | None]:
    """Take the limits of x and y, and the ez forms' number of points."""
    given = [vector(value) for value in call.data(least=0, most=3)]
    count = int(given.pop()[0]) if given and len(given[-1]) == 1 else None
    limits = np.hstack(given) if given else np.array([-reach, reach])
    if len(limits) not in (2, 4):
        raise bad_argument(
            "The interval must have 2 or 4 elements.", "区间必须有 2 个或 4 个元素。"
        )
    if not given and reach != _EZ_REACH and (axes := call.axes()).held and axes.children:
        limits = np.append(axes.limits("X"), axes.limits("Y"))
    return np.resize(limits, 4), count


def _title(call: Call, function: Function) -> None:
    formula = re.sub(r"^@\(.*?\)\s*", "", function.name)
    call.axes().set("Title", re.sub(r"\.?\*", " ", formula).replace(".^", "^").replace("./", "/"))


def _curve(reach: float, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    function = _function(call)
    if reach == _EZ_REACH and re.match(r"@\(\w+,\s*\w+\)", function.name):
        return _field("implicit", reach, *args, session=session, nargout=nargout)
    second = call.args.pop(0) if call.args and isinstance(call.args[0], Function) else None
    limits, spec = _domain(call, reach)[0], call.spec()
    call.option("MeshDensity")
    x = np.linspace(limits[0], limits[1], _CURVE_POINTS)
    x, y = (_sample(function, x), _sample(second, x)) if second else (x, _sample(function, x))
    if nargout == 2:
        return x[:, None], y[:, None]
    axes = call.axes().prepare(Box=True, **TIGHT)
    if reach == _EZ_REACH:
        _title(call, function)
    return call.finish([add_line(axes, (x, y), **spec)], nargout)


def _field(style: str, reach: float, *args: Value, session: Session, nargout: int) -> Value:
    """Sample a function of x and y, and draw it with the function named `style`."""
    call = Call(session, args)
    function = _function(call)
    limits, count = _domain(call, reach)
    usual = 60 if reach == _EZ_REACH and style != "implicit" else _GRID_POINTS.get(style, 35)
    count = count or int(to_float(call.option("MeshDensity", float(usual))))
    check_size((count, count))
    x, y = np.meshgrid(*(np.linspace(low, high, count) for low, high in limits.reshape(2, 2)))
    axes, z = call.axes(), _sample(function, x, y)
    if style == "implicit":
        spec = call.spec()
        drawn = session.call("contour", axes, x, y, z, np.zeros((1, 2)), nargout=2)[1]
        drawn.values["LineColor"] = spec.get("Color") or axes.next_colour()
        drawn.values["LineStyle"] = spec.get("LineStyle", "-")
        drawn.set_pairs(call.args)
    else:
        outputs = 2 if "contour" in style else 1
        drawn = session.call(style, axes, x, y, z, *call.args, nargout=outputs)[outputs - 1]
    if reach == _EZ_REACH:
        _title(call, function)
        names = re.match(r"@\((\w+),\s*(\w+)\)", function.name)
        axes.set_pairs(["XLabel", names[1] if names else "x", "YLabel", names[2] if names else "y"])
    return drawn if nargout else None


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "fplot": partial(_curve, 5.0),
    "ezplot": partial(_curve, _EZ_REACH),
    **{f"f{name}": partial(_field, name, 5.0) for name in ("contour", "surf", "mesh", "implicit")},
    **{
        f"ez{style}": partial(_field, style, _EZ_REACH)
        for style in ("contour", "contourf", "surf", "surfc", "mesh", "meshc")
    },
}
