"""The distance kernels, which measure a band of four rows against a panel of eight at a time.

A panel holds its eight rows column by column, so the lanes of a vector are different pairs. Each
pair's terms are summed left to right, and a distance has the bits of the direct formula.
"""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from matclust._runtime.cpu import cpu_level
from matclust._runtime.jit import Kernel, allocating_kernel, inlined, kernel
from matclust._runtime.panels import fill_panel, store_apart, widen_range
from matclust._runtime.simd import (
    LANES,
    Vector,
    fits,
    load,
    prefetch,
    reduce_max,
    reduce_min,
    splat,
    store,
    store_masked,
    subtract_by_fma,
)
from matclust.distance._condensed import condensed_offset
from matclust.distance._terms import Finish, Term, add_term, finish_sums
from matclust.distance._unit_rows import normalise_panel

BAND = 4  # Rows that are measured against a panel together.
STREAM_BLOCK = 64  # Rows in a block of the streaming kernel.

# A tile of rows goes against as many panels as stay in a core's cache.
_TILE_ROWS = 32 * BAND
_CACHED_DOUBLES = 4096
_PREFETCHED_DOUBLES = 512  # How far ahead a stream is fetched.

Band = tuple[Vector, Vector, Vector, Vector]


@inlined
def _add_column(
    term: Term, sums: Band, x: tuple[float, ...], y: Vector, weight: float, power: float
) -> Band:
    """`sums` with one column's terms added, for the four values x against the eight in y."""
    a, b, c, d = sums
    if term == Term.SQUARE:
        # Half the subtractions go to the multipliers, to even the load on the adders.
        one = 0.5 * power
        difference0 = subtract_by_fma(x[0], y, one)
        difference1 = subtract_by_fma(x[1], y, one)
        a = a + difference0 * difference0
        b = b + difference1 * difference1
    else:
        a = add_term(term, a, x[0], y, weight, power)
        b = add_term(term, b, x[1], y, weight, power)
    c = add_term(term, c, x[2], y, weight, power)
    d = add_term(term, d, x[3], y, weight, power)
    return a, b, c, d


@inlined
def band_sums(
    term: Term, X: np.ndarray, i: int, panels: np.ndarray, j: int, weights: np.ndarray, power: float
) -> Band:
    """The sums of terms from the four rows of X at i to the eight in `panels` at j."""
    return _two_band_sums(term, X, i, panels, j, j, weights, power)[0]  # LLVM drops the other.


@inlined
def _two_band_sums(
    term: Term,
    X: np.ndarray,
    i: int,
    panels: np.ndarray,
    j: int,
    k: int,
    weights: np.ndarray,
    power: float,
) -> tuple[Band, Band]:
    """`band_sums` at j and at k, which share their loads of X."""
    last = len(X) - 1
    p = X.shape[1]
    x0, x1, x2, x3 = X[i], X[min(i + 1, last)], X[min(i + 2, last)], X[min(i + 3, last)]
    zero = splat(0.0)
    to_j = to_k = zero, zero, zero, zero
    for column in range(p):
        x, weight = (x0[column], x1[column], x2[column], x3[column]), weights[column]
        to_j = _add_column(term, to_j, x, load(panels, j * p + column * LANES), weight, power)
        to_k = _add_column(term, to_k, x, load(panels, k * p + column * LANES), weight, power)
    return to_j, to_k


@inlined
def _row_offset(row: int, m: int, condensed: bool) -> int:
    """Where a row's distances to m targets are counted from, in the flat output."""
    return condensed_offset(row, m) if condensed else row * m


@cache
def pairwise_kernel(term: Term, finish: Finish) -> Kernel:
    """The kernel that writes distances, with one metric's term and last step compiled in."""
    # Loads limit this cheapest term, and only AVX-512 has the registers to sum two panels at once.
    paired = term is Term.PRODUCT and cpu_level() == "x86-64-v4"

    def fill_distances(
        power: float,
        weights: np.ndarray,
        X: np.ndarray,
        panels: np.ndarray,
        m: int,
        condensed: bool,
        out: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Write the distances from some bands of X to the m rows in `panels`.

        `out` is a flat n-by-m matrix, or the condensed matrix if the panels hold X itself.
        """
        n, p = X.shape
        tile_width = 2 * LANES * max(_CACHED_DOUBLES // (2 * LANES * max(p, 1)), 1)
        for top in range(start * BAND, stop * BAND, _TILE_ROWS):
            for left in range(0, m, tile_width):
                right = min(left + tile_width, m)
                for i in range(top, min(top + _TILE_ROWS, stop * BAND), BAND):
                    offsets = (
                        _row_offset(i, m, condensed),
                        _row_offset(i + 1, m, condensed),
                        _row_offset(i + 2, m, condensed),
                        _row_offset(i + 3, m, condensed),
                    )
                    # All four rows want every target from `unmasked_from` on.
                    if condensed:
                        j = max(left, i // LANES * LANES)
                        unmasked_from = i + BAND
                    else:
                        j = left
                        unmasked_from = 0 if i + BAND <= n else m
                    while j < right:
                        if paired and fits(j, unmasked_from, right - LANES):
                            two = _two_band_sums(term, X, i, panels, j, j + LANES, weights, power)
                            _store_band(out, offsets, j, _finished(finish, two[0], p, power))
                            j += LANES
                            _store_band(out, offsets, j, _finished(finish, two[1], p, power))
                        else:
                            sums = band_sums(term, X, i, panels, j, weights, power)
                            band = _finished(finish, sums, p, power)
                            if fits(j, unmasked_from, m):
                                _store_band(out, offsets, j, band)
                            else:
                                _store_edge(out, i, j, n, m, condensed, band)
                        j += LANES

    return kernel(fill_distances)


@inlined
def _finished(finish: Finish, sums: Band, n_columns: int, power: float) -> Band:
    return (
        finish_sums(finish, sums[0], n_columns, power),
        finish_sums(finish, sums[1], n_columns, power),
        finish_sums(finish, sums[2], n_columns, power),
        finish_sums(finish, sums[3], n_columns, power),
    )


@inlined
def _store_band(out: np.ndarray, offsets: tuple[int, ...], j: int, band: Band) -> None:
    for row in range(BAND):
        store(out, offsets[row] + j, band[row])


@inlined
def _store_edge(
    out: np.ndarray, i: int, j: int, n: int, m: int, condensed: bool, band: Band
) -> None:
    """Store what of a band lies within the n-by-m matrix, or above the condensed one's diagonal."""
    a, b, c, d = band
    for row in range(i, min(i + BAND, n)):
        first_lane = row + 1 - j if condensed else 0
        store_masked(out, _row_offset(row, m, condensed) + j, first_lane, m - j, a)
        a, b, c = b, c, d  # The next row's distances move up.


class Stream(NamedTuple):
    """A long table that is measured against a few rows while it is read, and never copied."""

    rows: np.ndarray
    normalise: bool  # Whether rows are scaled to unit length as they are read,
    centre: bool  # and whether they are centred first.
    stride: int  # In the flat output: the step between these rows,
    query_stride: int  # and between the few.
    block_min: np.ndarray  # Written for each block: its least magnitude above zero,
    block_max: np.ndarray  # and its greatest.


@cache
def streaming_kernel(term: Term, finish: Finish) -> Kernel:
    """As `pairwise_kernel`, for a few rows against a `Stream`."""

    def stream_distances(
        power: float,
        weights: np.ndarray,
        queries: np.ndarray,
        stream: Stream,
        out: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        n, p = stream.rows.shape
        panel = np.empty((p, LANES))
        for block in range(start, stop):
            low, high = splat(np.inf), splat(0.0)
            for j in range(block * STREAM_BLOCK, min((block + 1) * STREAM_BLOCK, n), LANES):
                fill_panel(stream.rows, j, panel)
                for at in range(j * p, (j + LANES) * p, LANES):
                    prefetch(stream.rows, at + _PREFETCHED_DOUBLES)
                if stream.normalise:
                    normalise_panel(panel, stream.centre)
                else:
                    for at in range(0, panel.size, LANES):
                        low, high = widen_range(load(panel, at), low, high)
                for i in range(0, len(queries), BAND):
                    a, b, c, d = band_sums(term, queries, i, panel, 0, weights, power)
                    for query in range(i, min(i + BAND, len(queries))):
                        offset = query * stream.query_stride + j * stream.stride
                        distances = finish_sums(finish, a, p, power)
                        store_apart(out, offset, stream.stride, n - j, distances)
                        a, b, c = b, c, d
            stream.block_min[block] = reduce_min(low)
            stream.block_max[block] = reduce_max(high)

    return allocating_kernel(stream_distances)


@inlined
def _scaled_minkowski(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, power: float, plain: float
) -> float:
    """The distance, summed in units of the largest difference; `plain` if that is 0 or Inf."""
    unit = 0.0
    for column in range(len(x)):
        if weights[column] > 0:
            unit = max(unit, abs(x[column] - y[column]))
    if not 0 < unit < np.inf:
        return plain
    if power == 2:  # A power of two keeps the bits, and so the ties.
        unit = math.ldexp(0.5, math.frexp(unit)[1])
    total = 0.0
    for column in range(len(x)):
        if weights[column] > 0:
            difference = abs(x[column] - y[column]) / unit
            total += weights[column] * (
                difference * difference if power == 2 else difference**power
            )
    return unit * (np.sqrt(total) if power == 2 else total ** (1 / power))


@kernel
def fix_nonfinite(
    takes_root: bool,
    power: float,
    weights: np.ndarray,
    X: np.ndarray,
    Y: np.ndarray,
    x_has_nan: np.ndarray,
    y_has_nan: np.ndarray,
    condensed: bool,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Set pairs with a NaN to NaN, and redo the roots of sums that overflowed or underflowed."""
    underflow = 1e-290 ** (1 / power)
    for i in range(start, stop):
        offset = _row_offset(i, len(Y), condensed)
        for j in range(i + 1 if condensed else 0, len(Y)):
            distance = np.float64(out[offset + j])
            if x_has_nan[i] or y_has_nan[j]:
                out[offset + j] = np.nan
            elif takes_root and not underflow < distance < np.inf:
                out[offset + j] = _scaled_minkowski(X[i], Y[j], weights, power, distance)
