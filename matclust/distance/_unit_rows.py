"""Rows scaled to unit length, on which cosine and correlation distances are dot products."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined, kernel
from matclust._runtime.panels import fill_panel, store_apart
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
    any_lane,
    load,
    maximum,
    splat,
    sqrt,
    store,
    where,
)


class UnitRows:
    """The transform of rows to unit length, after centring each on its mean if asked."""

    def __init__(self, centre: bool) -> None:
        self.centre = centre

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return unit_rows(X, self.centre)[0]


def unit_rows(X: np.ndarray, centre: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows of X at unit length, and the norms that they had. A row of norm 0 becomes NaN."""
    X = np.ascontiguousarray(X)
    units = np.empty(X.shape)
    norms = np.empty(len(X))
    n_panels = -(-len(X) // LANES)
    parallel_for(_normalise_rows, n_panels, 4 * X.size, X, centre, units.reshape(-1), norms)
    return units, norms


def zero_norm_rows(X: np.ndarray, centre: bool) -> np.ndarray:
    """Which rows are all zeros or, with `centre`, constant."""
    marks = np.zeros(len(X), bool)
    if X.size:
        parallel_for(_mark_zero_norm_rows, len(X), 2 * len(X), X, centre, marks)
    return marks


@inlined
def normalise_panel(panel: np.ndarray, centre: bool) -> Vector:
    """Scale a panel's eight rows to unit length in place, and give the norms that they had."""
    scale = splat(1.0)
    mean, squares = _mean_and_squares(panel, centre, scale)
    out_of_range = ~((squares > 1e-240) & (squares < 1e280))
    if any_lane(out_of_range):
        largest = splat(0.0)
        for at in range(0, panel.size, LANES):
            largest = maximum(absolute(load(panel, at)), largest)
        # A power of two brings the squares into range, and changes no digit.
        scale = where(largest > 1e130, 2.0**-600, where(largest < 1e-100, 2.0**600, 1.0))
        scale = where(out_of_range, scale, 1.0)
        mean, squares = _mean_and_squares(panel, centre, scale)
    norms = sqrt(squares)
    for at in range(0, panel.size, LANES):
        store(panel, at, (load(panel, at) * scale - mean) / norms)
    return norms / scale


@inlined
def _mean_and_squares(panel: np.ndarray, centre: bool, scale: Vector) -> tuple[Vector, Vector]:
    """Each scaled row's mean, or 0 unless `centre`, and its sum of squares about that."""
    mean = splat(0.0)
    if centre and panel.size:
        varies = splat(0.0)
        for at in range(0, panel.size, LANES):
            mean = mean + load(panel, at) * scale
            varies = where(load(panel, at) != load(panel, 0), 1.0, varies)
        # The rounded mean of a constant row would leave it a direction.
        mean = where(varies > 0.0, mean / len(panel), load(panel, 0) * scale)
    squares = splat(0.0)
    for at in range(0, panel.size, LANES):
        values = load(panel, at) * scale - mean
        squares = squares + values * values
    return mean, squares


@allocating_kernel
def _normalise_rows(
    X: np.ndarray, centre: bool, units: np.ndarray, norms: np.ndarray, start: int, stop: int
) -> None:
    """Fill the flat array `units` for some panels' worth of rows."""
    n, p = X.shape
    panel = np.empty((p, LANES))
    for first in range(start * LANES, stop * LANES, LANES):
        fill_panel(X, first, panel)
        store_apart(norms, first, 1, n - first, normalise_panel(panel, centre))
        for column in range(p):
            store_apart(units, first * p + column, p, n - first, load(panel, column * LANES))


@kernel
def _mark_zero_norm_rows(
    X: np.ndarray, centre: bool, marks: np.ndarray, start: int, stop: int
) -> None:
    p = X.shape[1]
    for row in range(start, stop):
        level = X[row, 0] if centre else 0
        column = 0
        while column < p and X[row, np.uint64(column)] == level:
            column += 1
        marks[row] = column == p
