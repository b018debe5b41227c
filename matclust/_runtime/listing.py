"""Stream compaction: lists the lanes that a mask holds, without a branch."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.simd import LANES, Mask, Vector, load, mask_bits, store

# A row for each of the 256 masks.
_HELD = np.arange(1 << LANES)[:, None] >> np.arange(LANES) & 1
_COUNTS = _HELD.sum(axis=1)
_FIRST = np.argsort(1 - _HELD, axis=1, kind="stable").astype(np.float64)


@inlined
def held(mask: Mask) -> tuple[Vector, int]:
    """The numbers of the lanes that `mask` holds, followed by the others; and how many it holds."""
    bits = mask_bits(mask)
    return load(_FIRST, bits * LANES), _COUNTS[np.uint64(bits)]


@inlined
def append(places: np.ndarray, count: int, at: int, mask: Mask) -> int:
    """List `at` plus each lane held. `places` needs room for eight more. Returns the new count."""
    lanes, more = held(mask)
    store(places, count, lanes + at)
    return count + more
