"""Collects one cluster's distances from where `pair_rows` keeps them, on one thread or two.

Most of them lie down a column, a cache miss each, and that waiting is most of exact-order linkage.
So half of each job is posted on a `desk`, for an assistant to take. If none has by the time the
other half is done, the poster takes it back.
"""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import helper, inlined, kernel
from matclust.kernels.pair_rows import in_units
from matclust.kernels.simd import (
    LANES,
    add_shared,
    lane_numbers,
    load,
    prefetch,
    read_shared,
    store,
    where,
)

# The desk: the job, and then three counters, each in cache lines of its own.
_OWN, _LEAVES, _ROW, _HALF = range(4)
_POSTED, _DONE, CLOSED, DESK_SIZE = 16, 32, 48, 64

_FEWEST_POSTED = 500
_DOWN = 5  # What a read down a column costs, in reads along a row.

Stores = tuple[np.ndarray, np.ndarray, np.ndarray]  # The caller's vector, the pool and the bases.


@inlined
def _down(
    values: np.ndarray, base: np.ndarray, slot: int, live: np.ndarray, out: np.ndarray
) -> None:
    # Unsigned indices spare a test for negatives, which leaves room for more misses in flight.
    for k in range(len(live)):
        prefetch(values, base[np.uint64(live[np.uint64(min(k + 24, len(live) - 1))])] + slot)
        out[k] = values[np.uint64(base[np.uint64(live[k])] + slot)]


@inlined
def _along(values: np.ndarray, offset: int, live: np.ndarray, out: np.ndarray) -> None:
    for k in range(len(live)):
        out[k] = values[np.uint64(offset + live[k])]


@helper
def _collect(
    stores: Stores, live: np.ndarray, desk: np.ndarray, table: np.ndarray, first: int, stop: int
) -> None:
    (y, pool, base), own, leaves, out = stores, desk[_OWN], desk[_LEAVES], table[desk[_ROW]]
    slot, before, after = live[own], min(max(own, first), stop), min(max(own + 1, first), stop)
    newer = min(max(leaves, after), stop)
    if own < leaves:
        _down(y, base, slot, live[first:before], out[first:])
        _along(y, base[slot], live[after:newer], out[after:])
    else:
        _along(pool, base[slot], live[first:before], out[first:])
    _down(pool, base, slot, live[newer:stop], out[newer:])


@inlined
def _take(desk: np.ndarray) -> bool:
    if read_shared(desk, _POSTED) <= 0:
        return False
    if add_shared(desk, _POSTED, -1) > 0:
        return True
    add_shared(desk, _POSTED, 1)
    return False


@inlined
def _halfway(own: int, leaves: int, count: int) -> int:
    """The place that splits a job's cost evenly. Its reads go down, along, and down again."""
    begin, end = (own, leaves) if own < leaves else (0, own)
    half = (_DOWN * count - (_DOWN - 1) * (end - begin)) // 2
    along = min(max(half - _DOWN * begin, 0), end - begin)
    return along + (half - along) // _DOWN


@kernel
def assist(stores: Stores, live: np.ndarray, table: np.ndarray, desk: np.ndarray) -> None:
    """Do what is posted, until the desk is closed."""
    while not read_shared(desk, CLOSED):
        if _take(desk):
            _collect(stores, live, desk, table, 0, desk[_HALF])
            add_shared(desk, _DONE, 1)


@helper
def gather(
    stores: Stores,
    live: np.ndarray,
    leaves: int,
    own: int,
    scale: float,
    squared: bool,
    table: np.ndarray,
    row: int,
    desk: np.ndarray,
) -> None:
    """Fill a row of `table` with the distances from `live[own]` to all of `live`.

    `live` lists its leaves first, and then merged clusters by age.
    """
    half, out = _halfway(own, leaves, len(live)), table[row]
    desk[_OWN], desk[_LEAVES], desk[_ROW], desk[_HALF] = own, leaves, row, half
    if half < _FEWEST_POSTED:
        _collect(stores, live, desk, table, 0, len(live))
    else:
        add_shared(desk, _POSTED, 1)
        _collect(stores, live, desk, table, half, len(live))
        while not read_shared(desk, _DONE):
            if _take(desk):
                _collect(stores, live, desk, table, 0, half)
                break
        desk[_DONE] = 0
    for at in range(0, leaves if own < leaves else 0, LANES):
        lanes = load(out, at)
        store(out, at, where(lane_numbers() < leaves - at, in_units(lanes, scale, squared), lanes))
    out[own] = np.nan
