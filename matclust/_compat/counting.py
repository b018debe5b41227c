"""Distinct values, and frequency tables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod

import numpy as np

from matclust._runtime import parallel
from matclust._runtime.jit import kernel

_SMALL = 1024
_PART = 100_000


def count_small_numbers(values: np.ndarray) -> np.ndarray | None:
    """How often 1, 2, ... occur, in one pass. None unless the values look like cluster numbers."""
    if values.dtype not in (np.int64, np.float64) or not len(values):
        return None
    if not (values.flags.c_contiguous and values.flags.aligned):
        values = values.copy()
    parts = np.zeros((1 + len(values) // _PART, _SMALL), np.int64)
    parallel.parallel_for(_count_parts, len(parts), len(values), values, parts, label="tabulate")
    counts = parts.sum(axis=0) if len(parts) > 1 else parts[0]
    return None if counts[0] else counts[1 : counts.nonzero()[0][-1] + 1]


def distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct numbers of a vector in rising order, and each value's place among them."""
    if len(values):
        low, high = values.min().item(), values.max().item()
        # Cluster numbers are small and whole, and counting them is far quicker than sorting.
        if high - low <= len(values) and abs(low) < 1 << 52:
            integers = values.astype(np.int64, copy=False)
            if values.dtype.kind != "f" or (integers == values).all():
                offsets = integers - int(low)
                present = np.bincount(offsets) > 0
                levels = (np.flatnonzero(present) + int(low)).astype(values.dtype)
                return levels, offsets if present.all() else (np.cumsum(present) - 1)[offsets]
    return np.unique(values, return_inverse=True)


def cross_counts(codes: Sequence[np.ndarray], shape: Sequence[int]) -> np.ndarray:
    """How often each combination of codes occurs. A row with a code of -1 is left out."""
    cells = codes[0]
    for more, size in zip(codes[1:], shape[1:], strict=True):
        cells = cells * size
        cells += more
    if any(column.min(initial=0) < 0 for column in codes):
        cells = cells[reduce(np.minimum, codes) >= 0]
    return np.bincount(cells, minlength=prod(shape)).reshape(shape)


@kernel
def _count_parts(values: np.ndarray, counts: np.ndarray, start: int, stop: int) -> None:
    """Count equal parts of `values`, each into a row of `counts`.

    A part that holds anything but whole numbers from 1 to the last column is marked in column 0.
    """
    parts, size = counts.shape
    for part in range(start, stop):
        row = counts[part]
        for value in values[len(values) * part // parts : len(values) * (part + 1) // parts]:
            if not 1 <= value < size or np.int64(value) != value:
                row[0] = 1
                break
            row[np.uint64(value)] += 1
