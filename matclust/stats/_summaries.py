"""The centres and spreads of slices of an array, leaving out NaN."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from matclust._compat.arrays import widened
from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for, parallel_tasks
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import LANES, absolute, maximum, minimum, splat, where
from matclust.stats._moments_kernels import read_lanes, write_lanes

_PIECE = 1 << 16  # Values that are copied or sorted at once.


class Summaries:
    """Statistics down the middle axis of a contiguous 3-D array that is not empty.

    Each has the array's shape with 1 in the middle. Use them with NumPy's warnings off.
    """

    def __init__(self, X: np.ndarray) -> None:
        pages, n, p = X.shape
        self._X = widened(X)
        self._rows = max(16_384 // p, 64)
        self._blocks = (pages, -(-n // self._rows), p)
        self._work = (pages * self._blocks[1], 4 * pages * n * (p + LANES) / LANES)

    @cached_property
    def extremes(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest value."""
        lows, highs = np.empty((2, *self._blocks))
        parallel_for(_block_extremes, *self._work, self._X, self._rows, lows, highs)
        low = lows.min(axis=1, keepdims=True)
        high = highs.max(axis=1, keepdims=True)
        return np.where(low > high, np.nan, low), np.where(low > high, np.nan, high)

    @cached_property
    def _factors(self) -> np.ndarray:
        """Powers of two that bring each slice near 1, where its squares stay in range."""
        return np.ldexp(1.0, np.clip(-np.frexp(self.norm(np.inf))[1], -1022, 1023))

    def _sums(self, origins: np.ndarray) -> np.ndarray:
        out = np.empty((4, *self._blocks))
        args = (self._X, self._rows, self._factors, origins, out)
        parallel_for(_block_sums, *self._work, *args)
        return out.sum(axis=2, keepdims=True)

    @cached_property
    def mean(self) -> np.ndarray:
        """The mean, which for a constant is exactly that constant."""
        count, sums, _, _ = self._sums(np.zeros_like(self._factors))
        return np.clip(sums / count / self._factors, *self.extremes)

    def deviation(self) -> np.ndarray:
        """The standard deviation, with the divisor n - 1; 0 for one value."""
        count, _, _, squares = self._sums(self.mean * self._factors)
        return np.where(count, np.sqrt(squares / np.maximum(count - 1, 1)), np.nan) / self._factors

    def norm(self, power: float) -> np.ndarray:
        """The `power`-th root of the sum of the magnitudes to that power."""
        if power in (1, 2):
            _, _, sizes, squares = self._sums(np.zeros_like(self._factors))
            return (sizes if power == 1 else np.sqrt(squares)) / self._factors
        largest = np.maximum(np.abs(self.extremes[0]), np.abs(self.extremes[1]))
        if power == np.inf:
            return largest
        sums = np.nansum((np.abs(self._X) / largest) ** power, axis=1, keepdims=True)
        return np.where(largest == np.inf, largest, largest * sums ** (1 / power))

    def first(self) -> np.ndarray:
        """The first value, known or not."""
        return self._X[:, :1].astype(np.float64)

    @cached_property
    def _sorted(self) -> np.ndarray:
        """A slice in each row, ascending, with NaN last."""
        pages, n, p = self._X.shape
        slices = np.empty((pages, p, n))
        rows = max(_PIECE // (pages * p), 8)

        def transpose_part(number: int) -> None:
            part = slice(number * rows, (number + 1) * rows)
            slices[:, :, part] = self._X[:, part].transpose(0, 2, 1)

        parallel_tasks(transpose_part, -(-n // rows), "normalize", thread_count())
        return _sort_rows(slices.reshape(-1, n))

    def quantile(self, fraction: float) -> np.ndarray:
        """As in MATLAB, the i-th of n sorted values stands at (i - 0.5) / n."""
        return _quantile(self._sorted, fraction).reshape(len(self._X), 1, -1)

    def median_deviation(self) -> np.ndarray:
        """The median distance from the median, unscaled."""
        gaps = self._sorted - self.quantile(0.5).reshape(-1, 1)
        return _quantile(_sort_rows(np.abs(gaps, out=gaps)), 0.5).reshape(len(self._X), 1, -1)


def moments_skipping_nan(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and deviation of each column's known values."""
    if not X.size:
        return np.full(X.shape[1], np.nan), np.full(X.shape[1], np.nan)
    summaries = Summaries(np.ascontiguousarray(X)[None])
    with np.errstate(all="ignore"):
        return summaries.mean.ravel(), summaries.deviation().ravel()


def _sort_rows(table: np.ndarray) -> np.ndarray:
    rows = max(_PIECE // table.shape[1], 1)

    def sort(number: int) -> None:
        table[number * rows : (number + 1) * rows].sort()

    parallel_tasks(sort, -(-len(table) // rows), "normalize", thread_count())
    return table


def _quantile(table: np.ndarray, fraction: float) -> np.ndarray:
    rows = np.arange(len(table))
    counts = np.full(len(table), table.shape[1])
    has_nan = np.isnan(table[:, -1])
    counts[has_nan] -= np.isnan(table[has_nan]).sum(axis=1)
    place = np.clip(fraction * counts - 0.5, 0, np.maximum(counts - 1, 0))
    low, high = table[rows, place.astype(np.int64)], table[rows, np.ceil(place).astype(np.int64)]
    return np.where(low == high, low, low * (1 - place % 1) + high * (place % 1))


@kernel
def _block_extremes(
    X: np.ndarray, rows: int, lows: np.ndarray, highs: np.ndarray, start: int, stop: int
) -> None:
    """The least and greatest known value of each block; Inf and -Inf if there is none."""
    _, n, p = X.shape
    blocks = lows.shape[1]
    for item in range(start, stop):
        page, first = item // blocks, item % blocks * rows
        for left in range(0, p, LANES):
            low, high = splat(np.inf), splat(-np.inf)
            for row in range(page * n + first, page * n + min(first + rows, n)):
                lanes = read_lanes(X, row * p + left)
                low, high = minimum(lanes, low), maximum(lanes, high)
            write_lanes(lows, item * p + left, p - left, stop * p, low)
            write_lanes(highs, item * p + left, p - left, stop * p, high)


@kernel
def _block_sums(
    X: np.ndarray,
    rows: int,
    factors: np.ndarray,
    origins: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Of the known `x * factor - origin` in each block: the count, sum, magnitudes and squares."""
    _, n, p = X.shape
    blocks = out.shape[2]
    for item in range(start, stop):
        page, first = item // blocks, item % blocks * rows
        for left in range(0, p, LANES):
            at = page * p + left
            factor, origin = read_lanes(factors, at), read_lanes(origins, at)
            count = sums = sizes = squares = splat(0.0)
            for row in range(page * n + first, page * n + min(first + rows, n)):
                lanes = read_lanes(X, row * p + left)
                known = lanes == lanes
                gap = where(known, lanes * factor - origin, 0.0)
                count, sums = count + where(known, 1.0, 0.0), sums + gap
                sizes, squares = sizes + absolute(gap), squares + gap * gap
            write_lanes(out[0], item * p + left, p - left, stop * p, count)
            write_lanes(out[1], item * p + left, p - left, stop * p, sums)
            write_lanes(out[2], item * p + left, p - left, stop * p, sizes)
            write_lanes(out[3], item * p + left, p - left, stop * p, squares)
