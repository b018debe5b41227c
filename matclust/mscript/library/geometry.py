"""Hulls, polygons, arcs on the Earth, and assignment."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice, column, flat, floats, matrix
from matclust.mscript.values import Value, normal, to_float


def _points(*coordinates: Value) -> np.ndarray:
    if len(coordinates) == 1:
        return matrix(coordinates[0])
    return np.column_stack([flat(values) for values in coordinates])


def convhull(*coordinates: Value) -> tuple[Value, Value]:
    """In the plane, a closed anticlockwise path from the lowest row number; else the facets."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(_points(*coordinates))
    if hull.ndim > 2:
        return hull.simplices + 1.0, hull.volume
    path = np.roll(hull.vertices, -hull.vertices.argmin())
    return column(np.append(path, path[0]) + 1), hull.volume


def delaunay(*coordinates: Value) -> Value:
    from scipy.spatial import Delaunay

    return Delaunay(_points(*coordinates)).simplices + 1.0


def dsearchn(points: Value, queries: Value) -> tuple[Value, Value]:
    distances, rows = matclust.pdist2(
        matrix(points), matrix(queries), "euclidean", "Smallest", 1, nargout=2
    )
    return column(rows), column(distances)


def polyarea(x: Value, y: Value) -> Value:
    a, b = flat(x), flat(y)
    return abs(a @ np.roll(b, -1) - b @ np.roll(a, -1)) / 2


def inpolygon(x: Value, y: Value, xv: Value, yv: Value) -> tuple[Value, Value]:
    px, py, corners = floats(x), floats(y), _points(xv, yv)
    winding, on_edge = np.zeros(px.shape, int), np.zeros(px.shape, bool)
    for (ax, ay), (bx, by) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        side = (bx - ax) * (py - ay) - (px - ax) * (by - ay)
        winding += (ay <= py) & (by > py) & (side > 0)
        winding -= (ay > py) & (by <= py) & (side < 0)
        on_edge |= (side == 0) & ((px - ax) * (px - bx) <= 0) & ((py - ay) * (py - by) <= 0)
    return (winding != 0) | on_edge, on_edge


def matchpairs(cost: Value, unmatched: Value, goal: Value = "min") -> tuple[Value, ...]:
    from scipy.optimize import linear_sum_assignment

    sign = 1 if choice(goal, "min", "max") == "min" else -1
    gain = sign * (2 * to_float(unmatched) - matrix(cost))
    columns, rows = linear_sum_assignment(np.maximum(gain, 0).T, maximize=True)
    kept = gain[rows, columns] > 0
    pairs = np.column_stack([rows[kept], columns[kept]])
    left = (np.setdiff1d(range(n), used) for n, used in zip(gain.shape, pairs.T, strict=True))
    return normal(pairs + 1.0), *(column(places + 1) for places in left)


_EARTH_RADIUS = 6371.0  # In kilometres.


def distance(*args: Value) -> tuple[Value, Value]:
    """The great-circle arc between places, and the azimuth of its start, in degrees."""
    if len(args) == 2:
        args = tuple(part for places in args for part in np.hsplit(matrix(places), 2))
    if len(args) != 4:
        raise unsupported(
            "distance with a method, an ellipsoid or units", "带方法、椭球或单位的 distance"
        )
    lat1, lon1, lat2, lon2 = (np.deg2rad(floats(x)) for x in args)
    turn = lon2 - lon1
    east = np.cos(lat2) * np.sin(turn)
    north = np.cos(lat1) * np.sin(lat2) - np.sin(lat1) * np.cos(lat2) * np.cos(turn)
    up = np.sin(lat1) * np.sin(lat2) + np.cos(lat1) * np.cos(lat2) * np.cos(turn)
    return np.rad2deg(np.arctan2(np.hypot(east, north), up)), np.rad2deg(
        np.arctan2(east, north)
    ) % 360


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "deg2km": lambda x, radius=_EARTH_RADIUS: np.deg2rad(floats(x)) * to_float(radius),
    "km2deg": lambda x, radius=_EARTH_RADIUS: np.rad2deg(floats(x) / to_float(radius)),
}
