"""Rows rounded to a byte a value, which bound their distances from a seed at an eighth of the cost.

A row y, in the sketch's units, is rounded to q, at a distance e. For any share s,
|y - c|^2 >= (|q - c| - e)^2 >= (1 - s) (|q - c|^2 - e^2 / s).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.listing import append
from matclust._runtime.panels import empty_aligned, fill_panel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import (
    LANES,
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
_PANEL_ROWS = 4 * WIDE  # Four sums, so that none waits for another.


class Sketch(NamedTuple):
    """The rows, in a frame as in `distance._estimates`."""

    frame: np.ndarray
    panels: np.ndarray  # (panels, columns, _PANEL_ROWS), int8: q.
    constants: np.ndarray  # float32: for each row, a little less than |q|^2 - e^2 / s.


def sketch_of(X: np.ndarray) -> Sketch:
    """A sample sets the range. Rows beyond it are clipped, which only weakens their bounds."""
    n, p = X.shape
    sample = X[:: n // _SAMPLED_ROWS + 1].astype(np.float64)
    low, high = sample.min(axis=0), sample.max(axis=0)
    frame = np.append((low + high) / 2, 200 / max((high - low).max(), 1e-140))
    count = -(-n // _PANEL_ROWS)
    panels = empty_aligned((count, p, _PANEL_ROWS), np.int8)
    sketch = Sketch(frame, panels, empty_aligned((count, _PANEL_ROWS), np.float32))
    parallel_for(_round_rows, count, X.size, X, sketch)
    return sketch


@allocating_kernel
def _round_rows(X: np.ndarray, sketch: Sketch, start: int, stop: int) -> None:
    n, p = X.shape
    frame, panels, constants = sketch
    columns = np.empty((p, LANES))
    scale = frame[p]
    for at in range(start * _PANEL_ROWS, stop * _PANEL_ROWS, LANES):
        fill_panel(X, min(at, n - 1), columns)
        target = at // _PANEL_ROWS * p * _PANEL_ROWS + at % _PANEL_ROWS
        squares = errors = splat(0.0)
        for column in range(p):
            y = (load(columns, column * LANES) - frame[column]) * scale
            q = (minimum(maximum(y, -127.0), 127.0) + _ROUNDER) - _ROUNDER
            store(panels, target + column * _PANEL_ROWS, q)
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
    estimates: np.ndarray,
    rows: np.ndarray,
) -> int:
    """List, from `first`, the rows whose squared distance to a seed may be below their weight.

    `seed` is as `frame_centres` writes it, and `estimates` is scratch. Returns how many there are.
    """
    frame, panels, constants = sketch
    p = len(frame) - 1
    for at in range(first, last, _PANEL_ROWS):
        a, b = load_singles(constants, at), load_singles(constants, at + WIDE)
        c, d = load_singles(constants, at + 2 * WIDE), load_singles(constants, at + 3 * WIDE)
        for column in range(p):
            x, i = splat_singles(seed[column]), at * p + column * _PANEL_ROWS
            a = multiply_add(a, x, load_singles(panels, i))
            b = multiply_add(b, x, load_singles(panels, i + WIDE))
            c = multiply_add(c, x, load_singles(panels, i + 2 * WIDE))
            d = multiply_add(d, x, load_singles(panels, i + 3 * WIDE))
        store_singles(estimates, at - first, a)
        store_singles(estimates, at - first + WIDE, b)
        store_singles(estimates, at - first + 2 * WIDE, c)
        store_singles(estimates, at - first + 3 * WIDE, d)
    scale = frame[p] * frame[p] / (1 - _SHARE)
    # Far outside the frame, NaN rules nothing out. The constant covers underflow.
    square = seed[p] * (1 - error_share(p)) - 1e-30 if seed[p] < 1e30 else np.nan
    count = 0
    for at in range(first, last, LANES):
        scaled_weights = load_before(weights, 0, at, last, np.nan) * scale
        unchanged = load(estimates, at - first) + square > scaled_weights
        count = append(rows, count, at - first, ~unchanged)
    return count - (first - last) % LANES  # Less the lanes past the last row, which NaN listed.
