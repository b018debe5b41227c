"""Loops over whole arrays, for kernels. They compile far faster than array expressions."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined


@inlined
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Fill `target` from `source`, which may begin later in the same array."""
    for k in range(len(target)):
        target[k] = source[k]


@inlined
def take(values: np.ndarray, places: np.ndarray, out: np.ndarray) -> None:
    """Write the values at `places` to the start of `out`."""
    for k in range(len(places)):
        out[k] = values[np.uint64(places[k])]


@inlined
def subtract_times(target: np.ndarray, source: np.ndarray, by: float) -> None:
    """Take a multiple of `source` from `target`."""
    for k in range(len(target)):
        target[k] -= source[k] * by


@inlined
def running_highest(source: np.ndarray, target: np.ndarray) -> None:
    """Write the highest so far of some whole numbers from 0."""
    highest = 0
    for k in range(len(source)):
        highest = target[k] = max(highest, source[k])
