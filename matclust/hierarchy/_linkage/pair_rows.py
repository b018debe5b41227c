"""Where exact-order linkage keeps its clusters and their distances.

Each leaf has a slot, and a merged cluster takes that of one of its children. A cluster's age is
minus its row number for a leaf, and counts up from 1 for the merged. A pair's distance belongs to
the one of higher age. For a leaf that is in the caller's own vector, at `base[slot]` plus the
other's row number. For a merged cluster it is in a pool, at `base[slot]` plus the other's slot.

Each thread of a `crew` has a part: a span of the slots, with a list of its leaves by row number and
one of its merged clusters by age. Leaves are dealt to the parts in runs, to even out the work.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
    argmin_lanes,
    load_before,
    maximum,
    minimum,
    reduce_max,
    splat,
    where,
)
from matclust.distance._condensed import condensed_offset

# The rows of the three tables, by slot. A dead slot has age NaN, size 0 and position -1.
KEY, AGE, SIZE, INSIDE, WAITING, REAL_ROWS = range(6)
WITNESS, BASE, NODE, SPARE, WINNERS, _, LONG_ROWS = range(7)
AT, POSITION, LISTS = range(3)

# The rows of a survey, by leaf. The caller may set the last two.
NEAREST, NEIGHBOUR, LARGEST, UNKNOWN, WEIGHT, STANDING, SURVEY_ROWS = range(7)

# The desk has a line of notes, one for the job in hand, and then one for each part. Entries
# from 16 on are one thread's own, and so have another cache line.
NOTES, JOB, PARTS, LINE = 0, 1, 2, 32
RULE, SCALE, SQUARED, LEAVES, RUN, SPAN = range(6)
LINKS, SPARES, GROUPS = range(16, 19)
KIND, SLOT, ROW, HEIGHT, LEVEL, PARTNER, SIZE_A, SIZE_B = range(8)
POSTED, CLOSED, DONE, VALUE, PLACE, HELPED, MISSED = range(7)
OWN_LEAVES, OWN_MERGED = range(16, 18)

State = Any  # y, pool, reals, long, short, desk


@inlined
def in_units(distances: Vector, scale: float, squared: bool) -> Vector:
    """The caller's distances as the updates take them."""
    scaled = distances * scale
    return scaled * scaled if squared else scaled


@kernel
def survey(y: np.ndarray, found: np.ndarray, start: int, stop: int) -> None:
    """For each leaf: its nearest later leaf, that distance, its largest finite one, and any NaN."""
    n = found.shape[1]
    for leaf in range(start, stop):
        offset, best = condensed_offset(leaf, n), splat(np.inf)
        starts = largest = unknown = splat(0.0)
        for at in range(leaf + 1, n, LANES):
            lanes = load_before(y, offset, at, n, np.inf)
            largest = maximum(absolute(lanes) + lanes * 0.0, largest)
            unknown = where(lanes != lanes, 1.0, unknown)
            starts, best = where(lanes < best, at, starts), minimum(lanes, best)
        found[NEAREST, leaf], found[NEIGHBOUR, leaf] = argmin_lanes(best, starts)
        found[LARGEST, leaf], found[UNKNOWN, leaf] = reduce_max(largest), reduce_max(unknown)
        found[WEIGHT, leaf], found[STANDING, leaf] = 1.0, leaf


@kernel
def sum_up(found: np.ndarray) -> tuple[float, float, float, int]:
    """The least and largest distance, any NaN, and how many leaves have a later one at 0."""
    least, largest, unknown, copies = np.inf, 0.0, 0.0, 0
    for leaf in range(found.shape[1]):
        least, largest = min(least, found[NEAREST, leaf]), max(largest, found[LARGEST, leaf])
        unknown, copies = max(unknown, found[UNKNOWN, leaf]), copies + (found[NEAREST, leaf] == 0)
    return least, largest, unknown, copies
