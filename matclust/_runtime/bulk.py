"""Loops over whole arrays, each with the NumPy call that stands for it when interpreted."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import interpreted_as


@interpreted_as(lambda source, target: np.copyto(target, source[: len(target)], "unsafe"))
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Fill `target` from `source`, which may begin later in the same array."""
    for k in range(len(target)):
        target[k] = source[k]


@interpreted_as(lambda values, places, out: np.copyto(out[: len(places)], values[places]))
def take(values: np.ndarray, places: np.ndarray, out: np.ndarray) -> None:
    """Write the values at `places` to the start of `out`."""
    for k in range(len(places)):
        out[k] = values[np.uint64(places[k])]


@interpreted_as(lambda target, source, by: np.subtract(target, source[: len(target)] * by, target))
def subtract_times(target: np.ndarray, source: np.ndarray, by: float) -> None:
    """Take a multiple of `source` from `target`."""
    for k in range(len(target)):
        target[k] -= source[k] * by


@interpreted_as(lambda source, target: np.maximum.accumulate(source, out=target))
def running_highest(source: np.ndarray, target: np.ndarray) -> None:
    """Write the highest so far of some whole numbers from 0."""
    highest = 0
    for k in range(len(source)):
        highest = target[k] = max(highest, source[k])
