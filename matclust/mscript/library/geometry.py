"""Hulls, polygons and assignment."""

from __future__ import annotations

import numpy as np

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


def convhulln(points: Value) -> tuple[Value, Value]:
    from scipy.spatial import ConvexHull

    hull = ConvexHull(matrix(points))
    return hull.simplices + 1.0, hull.volume


def delaunay(*coordinates: Value) -> Value:
    from scipy.spatial import Delaunay

    return Delaunay(_points(*coordinates)).simplices + 1.0


def dsearchn(points: Value, queries: Value) -> tuple[Value, Value]:
    import matclust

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
