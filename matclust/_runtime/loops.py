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
