"""Surfaces and contours of values on a grid."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector, named_data, size_mismatch
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import WHITE
from matclust.mscript.graphics.model.plots import Contour
from matclust.mscript.graphics.model.properties import bad_argument, numbers, vector
from matclust.mscript.graphics.primitives import IN_3D, TIGHT
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float, to_int

_FLAT = TIGHT | {"Box": True, "Layer": "top"}
_DRAWN_AS = {"surfl": "surf", "meshz": "mesh"}


def _grid(data: list[Value]) -> dict[str, Any]:
    """XData, YData and ZData as matrices, from Z alone or from X, Y and Z."""
    z = numbers(data[-1])
    if z.ndim != 2 or min(z.shape) < 2:
        raise bad_argument("Z must be a matrix of at least 2-by-2.", "Z 必须是至少 2×2 的矩阵。")
    x, y = map(numbers, data[:2]) if len(data) == 3 else np.indices(z.shape)[::-1] + 1.0
    across, down = x.reshape(1, -1) if is_vector(x) else x, y.reshape(-1, 1) if is_vector(y) else y
    if across.shape not in (z.shape, (1, z.shape[1])) or down.shape not in (z.shape, (len(z), 1)):
        raise size_mismatch(x, y, z)
    return named_data(np.broadcast_arrays(across, down, z))


def _surface(style: str, *args: Value, session: Session, nargout: int) -> Value:
    """surf and mesh, with contours beneath if `style` ends in c; or surface, which only adds."""
    call = Call(session, args)
    data = call.data(most=4)
    colours = numbers(data.pop() if len(data) % 2 == 0 else data[-1])
    grid = _grid(data)
    axes = call.axes() if style == "surface" else call.axes().prepare(**IN_3D)
    look = {"FaceColor": WHITE, "EdgeColor": "flat"} if style.startswith("mesh") else {}
    made = [axes.add("surface", **grid, **look, CData=colours)]
    call.finish(made, 0)
    if style.endswith("c"):
        made.append(axes.add("contour", **grid, Height="floor"))
    return call.scene.array(made) if nargout else None


def waterfall(*args: Value, session: Session, nargout: int) -> Value:
    """Hang a curtain from each row of a matrix."""
    call = Call(session, args)
    grid = _grid(call.data(most=3))
    corners = {name: np.pad(values.T, [(1, 1), (0, 0)], "edge") for name, values in grid.items()}
    corners["ZData"][[0, -1]] = np.nanmin(grid["ZData"])
    look = {"CData": grid["ZData"].mean(axis=1)[None], "FaceColor": WHITE, "EdgeColor": "flat"}
    return call.finish([call.axes().prepare(**IN_3D).add("patch", **corners, **look)], nargout)


def pcolor(*args: Value, session: Session, nargout: int) -> Value:
    """Colour the cells of a grid."""
    call = Call(session, args)
    grid = _grid(call.data(most=3))
    grid |= {"CData": grid["ZData"], "ZData": np.zeros(grid["ZData"].shape)}
    return call.finish([call.axes().prepare(**_FLAT).add("surface", **grid)], nargout)


def _contour(style: str, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    data, spec = call.data(most=4), call.spec()
    levels = vector(data.pop()) if len(data) % 2 == 0 else None
    values = _grid(data) | {"Fill": style == "filled", "LineStyle": spec.get("LineStyle", "-")}
    values["LineColor"] = spec.get("Color", (0.0, 0, 0) if style == "filled" else "flat")
    if levels is not None and len(levels) == 1:
        check_size((int(levels[0]), 1000))
        low, high = np.nanmin(values["ZData"]), np.nanmax(values["ZData"])
        levels = np.linspace(low, high, int(levels[0]) + 2)[1:-1]
    if levels is not None:
        values["LevelList"] = np.unique(levels)
    axes = call.axes().prepare(**(IN_3D if style == "raised" else _FLAT))
    made = axes.add("contour", **values, Height=style)
    call.finish([made], 0)
    return (made.matrix(), made) if nargout else None


def clabel(*args: Value, session: Session) -> None:
    """Write the levels on contour lines."""
    given = [arg for arg in args if isinstance(arg, Contour)]
    call = Call(session, [arg for arg in args if not isinstance(arg, Handle)][1:])
    for plot in given or [p for p in call.axes().children if isinstance(p, Contour)][-1:]:
        plot.values["ShowText"] = True
    if call.args:
        call.scene.ignore("clabel(..., Name, Value)")


def _drawn_or_given(arrays: tuple[np.ndarray, ...], session: Session, nargout: int) -> Value:
    return arrays if nargout else _surface("surf", *arrays, session=session, nargout=0)


def peaks(x: Value = 49.0, y: Value = None, *, session: Session, nargout: int) -> Value:
    """A sample surface, of shifted and scaled Gaussians."""
    if y is None:
        if type(x) is float:
            check_size((to_int(x),) * 2)
        steps = np.linspace(-3, 3, to_int(x)) if type(x) is float else vector(x)
        x, y = np.meshgrid(steps, steps)
    x, y = numbers(x), numbers(y)
    z = (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )
    return z if nargout == 1 else _drawn_or_given((x, y, z), session, nargout)


def _unit_sphere(faces: Value) -> np.ndarray:
    count = to_int(faces)
    check_size((count, count, 3))
    steps = np.linspace(-np.pi, np.pi, count + 1)
    longitude, latitude = np.meshgrid(steps, steps / 2)
    radius = np.cos(latitude)
    points = [radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)]
    return np.where(np.abs(points) < 1e-15, 0, points)


def sphere(faces: Value = 20.0, *, session: Session, nargout: int) -> Value:
    """The unit sphere."""
    return _drawn_or_given(tuple(_unit_sphere(faces)), session, nargout)


def cylinder(radii: Value = 1.0, faces: Value = 20.0, *, session: Session, nargout: int) -> Value:
    """A surface of revolution, one unit high."""
    profile = np.resize(vector(radii), max(vector(radii).size, 2))
    check_size((len(profile), to_int(faces), 3))
    rings = np.outer(profile, np.exp(1j * np.linspace(0, 2 * np.pi, to_int(faces) + 1)))
    heights = np.linspace(0, 1, len(profile))[:, None] + np.zeros(rings.shape)
    return _drawn_or_given((rings.real, rings.imag, heights), session, nargout)


def ellipsoid(*args: Value, session: Session, nargout: int) -> Value:
    """An ellipsoid, from the x, y and z of its centre and of its half-axes."""
    *sizes, faces = [*Call(session, args).data(least=6, most=7), 20.0][:7]
    centre, radii = np.reshape(list(map(to_float, sizes)), (2, 3, 1, 1))
    return _drawn_or_given(tuple(centre + radii * _unit_sphere(faces)), session, nargout)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_surface, name) for name in ("surf", "surfc", "mesh", "meshc", "surface")},
    **{name: partial(_surface, style) for name, style in _DRAWN_AS.items()},
    "contour": partial(_contour, "lines"),
    "contourf": partial(_contour, "filled"),
    "contour3": partial(_contour, "raised"),
}
