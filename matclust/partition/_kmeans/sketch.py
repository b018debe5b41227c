"""Rows rounded to a byte a value, which bound their distances from a seed at an eighth of the cost.

A row y, in the sketch's units, is rounded to q, at a distance e. For any share s,
|y - c|^2 >= (|q - c| - e)^2 >= (1 - s) (|q - c|^2 - e^2 / s).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.listing import append
from matclust._runtime.panels import fill_panel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import (
    LANES,
    lane_numbers,
    load,
    load_before,
    load_singles,
    maximum,
    minimum,
    multiply_add,
    splat,
    splat_singles,
    store,
    store_singles,
)
from matclust.distance._estimates import WIDE, error_share

_SHARE = 2.0**-7
_ROUNDER = 1.5 * 2.0**52  # Adding this and taking it away rounds to a whole number.
_SAMPLED_ROWS = 200


class Sketch(NamedTuple):
    """The rows, in a frame as in `distance._estimates`."""

    frame: np.ndarray
    panels: np.ndarray  # (panels, columns, WIDE), int8: q.
    constants: np.ndarray  # float32: for each row, a little less than |q|^2 - e^2 / s.


def sketch_of(X: np.ndarray) -> Sketch:
    """A sample sets the range. Rows beyond it are clipped, which only weakens their bounds."""
    n, p = X.shape
    sample = X[:: n // _SAMPLED_ROWS + 1].astype(np.float64)
    low, high = sample.min(axis=0), sample.max(axis=0)
    frame = np.append((low + high) / 2, 200 / max((high - low).max(), 1e-140))
    count = -(-n // WIDE)
    sketch = Sketch(frame, np.empty((count, p, WIDE), np.int8), np.empty(count * WIDE, np.float32))
    parallel_for(_round_rows, count, X.size, X, sketch)
    return sketch


@allocating_kernel
def _round_rows(X: np.ndarray, sketch: Sketch, start: int, stop: int) -> None:
    n, p = X.shape
    frame, panels, constants = sketch
    columns = np.empty((p, LANES))
    for at in range(start * WIDE, stop * WIDE, LANES):
        fill_panel(X, min(at, n - 1), columns)
        squares = errors = splat(0.0)
        for column in range(p):
            y = (load(columns, column * LANES) - frame[column]) * frame[p]
            q = (minimum(maximum(y, -127.0), 127.0) + _ROUNDER) - _ROUNDER
            store(panels, (at // WIDE * p + column) * WIDE + at % WIDE, q)
            squares, errors = squares + q * q, errors + (y - q) * (y - q)
        errors = errors / _SHARE
        store(constants, at, squares - errors - (squares + errors) * error_share(p))


@inlined
def list_doubtful(
    sketch: Sketch,
    seed: np.ndarray,
    weights: np.ndarray,
    first: int,
    last: int,
    bounds: np.ndarray,
    rows: np.ndarray,
) -> int:
    """List, from `first`, the rows whose squared distance to a seed may be below their weight.

    `seed` is as `frame_centres` writes it, and `bounds` is scratch. Returns how many there are.
    """
    frame, panels, constants = sketch
    p = len(frame) - 1
    for at in range(first, last, WIDE):
        # Two sums, so that neither waits for the other.
        even, odd = load_singles(constants, at), splat_singles(seed[p] * (1 - error_share(p)))
        for column in range(p):
            q = load_singles(panels, at * p + column * WIDE)
            even, odd = odd, multiply_add(even, q, splat_singles(seed[column]))
        store_singles(bounds, at - first, multiply_add(even, odd, splat_singles(1.0)))
    scale = frame[p] * frame[p] / (1 - _SHARE)
    count = 0
    for at in range(first, last, LANES):
        lower = load(bounds, at - first)
        scaled_weights = load_before(weights, 0, at, last, 0.0) * scale
        unchanged = (lower > scaled_weights + 1e-30) & (lower < 1e30)
        count = append(rows, count, at - first, ~unchanged & (lane_numbers() < last - at))
    return count
