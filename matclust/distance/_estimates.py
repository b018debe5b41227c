"""Squared distances to centres, estimated in single precision, with a bound on the error.

An estimate, |x|^2 - 2 x.c + |c|^2, costs a quarter of the exact sum. It decides only what its bound
makes certain, so results are those of the exact sums. Rows and centres are first moved into a
`frame`, which holds an origin among the centres and, last, a scale.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Singles,
    Vector,
    gather,
    if_less,
    load_singles,
    multiply_add,
    splat,
    splat_singles,
    store,
    store_singles,
)
from matclust.distance._pairwise_kernels import BAND

WIDE = 2 * LANES  # The rows in a panel of singles, which holds their columns and then |x|^2.


@inlined
def error_share(columns: int) -> float:
    """An estimate is within this share of |x|^2 + |c|^2."""
    return (columns + 8) * 2.0**-23


@kernel
def frame_centres(centres: np.ndarray, frame: np.ndarray, out: np.ndarray, refit: bool) -> float:
    """Write -2c and |c|^2 for each centre into `out`, in a frame fitted to them if asked.

    Returns the greatest |c|^2. A centre at infinity, and any spare row of `out`, is never near.
    """
    p = centres.shape[1]
    if refit:
        _fit_frame(centres, frame)
    for c in range(len(out)):
        for column in range(p):
            out[c, column] = 0.0
        out[c, p] = np.inf
    greatest = 0.0
    for c in range(len(centres)):
        if centres[c, 0] < np.inf:
            square = 0.0
            for column in range(p):
                value = (centres[c, column] - frame[column]) * frame[p]
                out[c, column] = -2 * value
                square += value * value
            out[c, p] = square
            greatest = max(greatest, square)
    return greatest


@inlined
def _fit_frame(centres: np.ndarray, frame: np.ndarray) -> None:
    """Put the origin at the mean of the finite centres, and scale them to within 1 of it."""
    p = centres.shape[1]
    for column in range(p):
        frame[column] = 0.0
    count = 0
    for centre in centres:
        if centre[0] < np.inf:
            count += 1
            for column in range(p):
                frame[column] += (centre[column] - frame[column]) / count
    radius = 0.0
    for centre in centres:
        if centre[0] < np.inf:
            for column in range(p):
                radius = max(radius, abs(centre[column] - frame[column]))
    frame[p] = 1 / radius if radius > 1e-150 else np.nan


@inlined
def fill_half_panel(
    X: np.ndarray, first: int, rows: Vector, frame: np.ndarray, panels: np.ndarray, at: int
) -> None:
    """Put eight rows, counted from `first`, in the half of a panel that begins at `at`."""
    p, squares = X.shape[1], splat(0.0)
    steps, scale = rows * p, frame[p]
    for column in range(p):
        values = (gather(X, first * p + column, steps) - frame[column]) * scale
        store(panels, at + column * WIDE, values)
        squares = squares + values * values
    store(panels, at + p * WIDE, squares)


@inlined
def _keep_two_least(
    new: Singles, centre: int, best: Singles, second: Singles, label: Singles
) -> tuple[Singles, Singles, Singles]:
    larger = if_less(new, best, best, new)
    return (
        if_less(new, best, new, best),
        if_less(larger, second, larger, second),
        if_less(new, best, splat_singles(centre), label),
    )


@inlined
def two_nearest(coefficients: np.ndarray, panel: np.ndarray, out: np.ndarray) -> None:
    """For sixteen rows: the nearest centre, and the two least values of |c|^2 - 2 x.c."""
    p = coefficients.shape[1] - 1
    best = second = splat_singles(np.inf)
    label = splat_singles(0.0)
    for band in range(0, len(coefficients), BAND):
        c0, c1, c2, c3 = (
            coefficients[band],
            coefficients[band + 1],
            coefficients[band + 2],
            coefficients[band + 3],
        )
        a, b = splat_singles(c0[p]), splat_singles(c1[p])
        c, d = splat_singles(c2[p]), splat_singles(c3[p])
        for column in range(p):
            x = load_singles(panel, column * WIDE)
            a = multiply_add(a, x, splat_singles(c0[column]))
            b = multiply_add(b, x, splat_singles(c1[column]))
            c = multiply_add(c, x, splat_singles(c2[column]))
            d = multiply_add(d, x, splat_singles(c3[column]))
        best, second, label = _keep_two_least(a, band, best, second, label)
        best, second, label = _keep_two_least(b, band + 1, best, second, label)
        best, second, label = _keep_two_least(c, band + 2, best, second, label)
        best, second, label = _keep_two_least(d, band + 3, best, second, label)
    store_singles(out, 0, label)
    store_singles(out, WIDE, best)
    store_singles(out, 2 * WIDE, second)
