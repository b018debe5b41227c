"""Hulls, polygons, arcs on the Earth, and assignment."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice, column, flat, floats, invalid, matrix
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value, normal, numel, to_float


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


def convhulln(points: Value) -> tuple[Value, Value]:
    from scipy.spatial import ConvexHull

    hull = ConvexHull(matrix(points))
    return hull.simplices + 1.0, hull.volume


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


def _circumradii(corners: np.ndarray) -> np.ndarray:
    """Of simplices, by simplex, corner and coordinate."""
    sides = corners[:, 1:] - corners[:, :1]
    centres = np.linalg.pinv(sides) @ (sides**2).sum(axis=2, keepdims=True) / 2
    return np.linalg.norm(centres[:, :, 0], axis=1)


def _one_region_radius(mesh: Any, radii: np.ndarray) -> float:
    """The least radius whose simplices are all joined, and touch every point."""
    from scipy.cluster.hierarchy import DisjointSet

    regions, untouched = DisjointSet(), set(mesh.simplices.ravel().tolist())
    for simplex in radii.argsort().tolist():
        regions.add(simplex)
        for neighbour in filter(regions.__contains__, mesh.neighbors[simplex].tolist()):
            regions.merge(simplex, neighbour)
        untouched.difference_update(mesh.simplices[simplex].tolist())
        if not untouched and regions.n_subsets == 1:
            break
    return radii[simplex]


def boundary(*args: Value, session: Session) -> tuple[Value, Value]:
    """An alpha shape with no holes, between the convex hull and the tightest single region."""
    from scipy.spatial import Delaunay

    has_factor = len(args) > 1 and numel(args[-1]) == 1 and (len(args) != 2 or numel(args[0]) > 1)
    points, shrink = _points(*args[: len(args) - has_factor]), args[-1] if has_factor else 0.5
    if (
        not 0 <= to_float(shrink) <= 1
        or points.shape[1] not in (2, 3)
        or not np.isfinite(points).all()
    ):
        raise invalid(
            "boundary needs finite 2-D or 3-D points, and a shrink factor from 0 to 1.",
            "boundary 需要坐标有限的二维或三维点，且收缩因子在 0 到 1 之间。",
        )
    d = points.shape[1]
    if len(points) <= d or np.linalg.matrix_rank(points - points[0]) < d:
        return EMPTY, 0.0
    if shrink:
        session.notice(
            "boundary may shrink to other points than MATLAB's does.",
            "boundary 收缩后的边界点可能与 MATLAB 不同。",
        )
    mesh = Delaunay(points)
    # Single precision, so that rounding does not part the equal radii of a grid.
    radii = _circumradii(points[mesh.simplices]).astype(np.float32)
    choices = np.unique(radii[radii >= _one_region_radius(mesh, radii)])
    limit = choices[max(math.ceil((1 - to_float(shrink)) * len(choices)), 1) - 1]
    # Large simplices are peeled off from the outside, which is the last place, as -1.
    outside = np.append(np.zeros(len(radii), bool), True)
    while (peeled := (radii > limit) & ~outside[:-1] & outside[mesh.neighbors].any(axis=1)).any():
        outside[:-1] |= peeled
    kept, exposed = mesh.simplices[~outside[:-1]], outside[mesh.neighbors[~outside[:-1]]]
    volume = abs(np.linalg.det(points[kept[:, 1:]] - points[kept[:, :1]])).sum() / math.factorial(d)
    simplex, opposite = np.nonzero(exposed)
    facets = kept[simplex[:, None], (opposite[:, None] + np.arange(1, d + 1)) % (d + 1)]
    if d == 3:
        return facets + 1.0, volume
    following, path = dict(facets.tolist()), [facets.min()]  # SciPy's triangles run anticlockwise.
    for _ in facets:
        path.append(following[path[-1]])
    return column(path) + 1, volume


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
