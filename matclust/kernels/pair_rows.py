"""Reads the distances of one cluster, for `agglomerate`.

A cluster has a slot: a leaf its row number, and a merged cluster that of one of its children.
Each pair's distance is stored once, at `base[owner] + other`. Of two leaves the earlier is the
owner, and the store is the caller's own vector. Otherwise the newer cluster is, and the store is
a pool with a row for each merged cluster. No distance is ever rewritten.
"""

from __future__ import annotations

import numpy as np

from matclust.kernels.distances import row_offset
from matclust.kernels.jit import helper, inlined, kernel
from matclust.kernels.simd import (
    LANES,
    Vector,
    absolute,
    any_lane,
    first_lane,
    greater,
    highest,
    lesser,
    load,
    load_part,
    lowest,
    splat,
    where,
)


@inlined
def load_before(values: np.ndarray, offset: int, at: int, stop: int, fill: float) -> Vector:
    """Eight values from `offset + at`, with `fill` from `offset + stop` on."""
    if at + LANES <= stop:
        return load(values, offset + at)
    return load_part(values, offset + at, 0, stop - at, fill)


@inlined
def in_units(distances: Vector, scale: float, squared: bool) -> Vector:
    """The caller's distances as the updates take them. NaN is infinitely far."""
    scaled = lesser(distances * scale, np.inf)
    return scaled * scaled if squared else scaled


@helper
def nearest(
    values: np.ndarray, offset: int, first: int, stop: int, node: np.ndarray, limit: float
) -> tuple[float, int]:
    """The least value in `first:stop` whose `node` is below `limit`, and its place, or -1."""
    best, place = np.inf, -1
    for at in range(first, stop, LANES):
        lanes = load_before(values, offset, at, stop, np.inf)
        better = (lanes < best) & (load(node, at) < limit)
        if any_lane(better):
            best = lowest(where(better, lanes, np.inf))
            place = at + first_lane(better & (lanes == best))
    return best, place


@kernel
def survey(y: np.ndarray, witness: np.ndarray, found: np.ndarray, start: int, stop: int) -> None:
    """For each leaf: its nearest later leaf, that distance, its largest finite one, and any NaN."""
    n = len(witness)
    for leaf in range(start, stop):
        offset, best, place = row_offset(leaf, n), np.inf, -1
        largest = unknown = splat(0.0)
        for at in range(leaf + 1, n, LANES):
            lanes = load_before(y, offset, at, n, np.inf)
            largest = greater(where(absolute(lanes) < np.inf, absolute(lanes), 0.0), largest)
            unknown = where(lanes != lanes, 1.0, unknown)
            if any_lane(lanes < best):
                best = lowest(lesser(lanes, np.inf))
                place = at + first_lane(lanes == best)
        witness[leaf] = place
        found[0, leaf], found[1, leaf], found[2, leaf] = best, highest(largest), highest(unknown)
