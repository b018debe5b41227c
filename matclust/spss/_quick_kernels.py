"""The passes of SPSS's QUICK CLUSTER that take the cases one at a time.

Centres are held a variable to a row, padded to whole vectors with Inf. Distances are squared.
A piece goes on from where the last one ended, so pieces must run one after another.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import helper, inlined, kernel
from matclust._runtime.simd import LANES, first_lane, load, reduce_min, splat, store


@inlined
def _nearest_centre(x: np.ndarray, centres: np.ndarray, squares: np.ndarray) -> int:
    """Fill `squares` with the distances from x, over its known values, and find the least."""
    width, nearest, least = len(squares), 0, np.inf
    for left in range(0, width, LANES):
        sums = splat(0.0)
        for column in range(len(x)):
            if x[column] == x[column]:
                gap = load(centres, column * width + left) - x[column]
                sums = sums + gap * gap
        store(squares, left, sums)
        if reduce_min(sums) < least:
            least = reduce_min(sums)
            nearest = left + first_lane(sums == least)
    return nearest


@inlined
def _least(squares: np.ndarray) -> float:
    least = np.inf
    for left in range(0, len(squares), LANES):
        least = min(least, reduce_min(load(squares, left)))
    return least


@helper
def _closest_pair(separations: np.ndarray, nearest_other: np.ndarray) -> tuple[int, int]:
    """Fill in each centre's distance to the nearest other, and find the closest two."""
    a = b = 0
    for centre in range(len(nearest_other)):
        nearest_other[centre] = _least(separations[centre])
        if nearest_other[centre] < nearest_other[a]:
            a = centre
    while separations[a, b] != nearest_other[a]:
        b += 1
    return a, b


@kernel
def separate_centres(
    X: np.ndarray,
    chosen: np.ndarray,
    centres: np.ndarray,
    separations: np.ndarray,
    nearest_other: np.ndarray,
    squares: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Let each case take the place of a centre, if the centres then lie further apart.

    `chosen` holds the centres' rows, and `separations` their distances, with Inf on the diagonal.
    """
    k = len(chosen)
    a, b = _closest_pair(separations, nearest_other)
    for row in range(max(start, k), stop):
        nearest = _nearest_centre(X[row], centres, squares)
        if squares[nearest] > nearest_other[a]:
            nearest = a if squares[a] < squares[b] else b
            squares[nearest] = np.inf
        else:
            squares[nearest] = np.inf
            if _least(squares) <= nearest_other[nearest]:
                continue
        chosen[nearest] = row
        for column in range(X.shape[1]):
            centres[column, nearest] = X[row, column]
        for other in range(k):
            separations[nearest, other] = separations[other, nearest] = squares[other]
        a, b = _closest_pair(separations, nearest_other)


@kernel
def assign_known(
    X: np.ndarray,
    running: bool,
    centres: np.ndarray,
    squares: np.ndarray,
    labels: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Add each case's known values to its nearest centre's sums; with `running`, move it too."""
    for row in range(start, stop):
        labels[row] = nearest = _nearest_centre(X[row], centres, squares)
        for column in range(X.shape[1]):
            if X[row, column] == X[row, column]:
                sums[nearest, column] += X[row, column]
                counts[nearest, column] += 1
                if running:  # The centre that the pass began with counts as one case.
                    step = X[row, column] - centres[column, nearest]
                    centres[column, nearest] += step / (counts[nearest, column] + 1)
