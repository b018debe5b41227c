"""Whether distances could be those of points in a Euclidean space."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.loops import subtract_times
from matclust.distance._condensed import condensed_offset


@inlined
def _squares_from(y: np.ndarray, leaf: int, unit: float, out: np.ndarray) -> None:
    n = len(out)
    for other in range(leaf):
        out[other] = np.float64(y[condensed_offset(other, n) + leaf]) / unit
    out[leaf], later, row = 0.0, out[leaf + 1 :], y[condensed_offset(leaf, n) + leaf + 1 :]
    for k in range(len(later)):
        later[k] = np.float64(row[k]) / unit
    for other in range(n):
        out[other] *= out[other]


@kernel
def embeds(y: np.ndarray, axes: np.ndarray, scratch: np.ndarray, slack: float, every: int) -> bool:
    """Place the leaves on up to `len(axes)` axes from leaf 0, by Cholesky's method with pivoting.

    False if some leaf needs a negative squared length, or if a pair of the first `every` leaves
    cannot then be at its distance.
    """
    n, unit, rank = axes.shape[1], 0.0, 0
    from_first, left, row = scratch[0], scratch[1], scratch[2]
    for k in range(n - 1):
        unit = max(unit, np.float64(y[k]))
    _squares_from(y, 0, unit or 1.0, from_first)
    for leaf in range(n):
        left[leaf] = from_first[leaf]
    while rank < len(axes):
        pivot = 0
        for leaf in range(n):
            pivot = leaf if left[leaf] > left[pivot] else pivot
        if not left[pivot] > slack:
            break
        axis, length = axes[rank], np.sqrt(left[pivot])
        _squares_from(y, pivot, unit, axis)
        for leaf in range(n):
            axis[leaf] = (from_first[leaf] + from_first[pivot] - axis[leaf]) * 0.5
        for earlier in axes[:rank]:
            subtract_times(axis, earlier, earlier[pivot])
        for leaf in range(n):
            axis[leaf] /= length
            left[leaf] -= axis[leaf] * axis[leaf]
            if left[leaf] < -10 * slack:
                return False
        rank += 1
    inverse, faults = 1 / (unit or 1.0), 0
    for leaf in range(every - 1):
        given, count = y[condensed_offset(leaf, n) + leaf + 1 :], every - 1 - leaf
        firsts, lefts = from_first[leaf + 1 :], left[leaf + 1 :]
        for k in range(count):
            distance = np.float64(given[k]) * inverse
            row[k] = (from_first[leaf] + firsts[k] - distance * distance) * 0.5
        for earlier in axes[:rank]:
            subtract_times(row[:count], earlier[leaf + 1 :], earlier[leaf])
        room = left[leaf] + 20 * slack
        for k in range(count):
            faults += row[k] * row[k] > room * (lefts[k] + 20 * slack)
    return not faults
