"""Whether distances could be those of points in a Euclidean space.

They are if the Gram matrix about one point is positive semidefinite (Schoenberg, 1935). Cholesky's
method with pivoting tests that, and places the points on one axis at each step.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust.distance._condensed import condensed_offset

_TESTED_IN_FULL = 200
_MAX_AXES = 64  # For more points than that.


def could_be_euclidean(y: np.ndarray, n: int) -> bool:
    """A full test up to 200 points. Beyond, each point is tested against 64 far-flung ones."""
    axes = n if n <= _TESTED_IN_FULL else _MAX_AXES
    tolerance = 1e-9 if y.itemsize == 8 else 1e-4
    return bool(_embeds(y, np.empty((axes, n)), np.empty((3, n)), tolerance))


@inlined
def _subtract_multiple(target: np.ndarray, source: np.ndarray, factor: float) -> None:
    for k in range(len(target)):
        target[k] -= source[k] * factor


@helper
def _squares_from(y: np.ndarray, point: int, unit: float, out: np.ndarray) -> None:
    n = len(out)
    for other in range(point):
        out[other] = (y[condensed_offset(other, n) + point] / unit) ** 2
    out[point] = 0.0
    later, row = out[point + 1 :], y[condensed_offset(point, n) + point + 1 :]
    for k in range(len(later)):
        later[k] = (row[k] / unit) ** 2


@kernel
def _embeds(y: np.ndarray, axes: np.ndarray, scratch: np.ndarray, tolerance: float) -> bool:
    n = axes.shape[1]
    norms, residual, row = scratch[0], scratch[1], scratch[2]  # Squared, from point 0.
    unit = 0.0
    for k in range(n - 1):
        unit = max(unit, np.float64(y[k]))
    unit = unit or 1.0
    _squares_from(y, 0, unit, norms)
    for point in range(n):
        residual[point] = norms[point]

    rank = 0
    while rank < len(axes):
        pivot = 0
        for point in range(n):
            if residual[point] > residual[pivot]:
                pivot = point
        if not residual[pivot] > tolerance:
            break
        axis, length = axes[rank], np.sqrt(residual[pivot])
        _squares_from(y, pivot, unit, axis)
        for point in range(n):
            axis[point] = (norms[point] + norms[pivot] - axis[point]) * 0.5
        for earlier in range(rank):
            _subtract_multiple(axis, axes[earlier], axes[earlier, pivot])
        for point in range(n):
            axis[point] /= length
            residual[point] -= axis[point] * axis[point]
            if residual[point] < -10 * tolerance:
                return False
        rank += 1

    # What the axes leave of each inner product must obey the Cauchy-Schwarz inequality.
    tested, inverse, faults = min(n, _TESTED_IN_FULL), 1 / unit, 0
    for point in range(tested - 1):
        count, given = tested - 1 - point, y[condensed_offset(point, n) + point + 1 :]
        later_norms, later_residual = norms[point + 1 :], residual[point + 1 :]
        for k in range(count):
            row[k] = (norms[point] + later_norms[k] - (given[k] * inverse) ** 2) * 0.5
        for earlier in range(rank):
            _subtract_multiple(row[:count], axes[earlier][point + 1 :], axes[earlier, point])
        room = residual[point] + 20 * tolerance
        for k in range(count):
            faults += row[k] * row[k] > room * (later_residual[k] + 20 * tolerance)
    return not faults
