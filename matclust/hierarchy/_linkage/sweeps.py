"""The jobs of exact-order linkage, each a few sweeps over one part's slots.

Sweeps take the dead slots along, which costs less than skipping them. Only the reads down columns,
a cache miss each, go by the lists of the living.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.loops import copy
from matclust._runtime.simd import (
    LANES,
    any_lane,
    argmin_lanes,
    fits,
    load,
    load_masked,
    maximum,
    minimum,
    prefetch,
    reduce_max,
    reduce_sum,
    splat,
    store,
    where,
)
from matclust.hierarchy._linkage import pair_rows as of
from matclust.hierarchy._linkage.lance_williams import WITHIN_GROUPS, updated
from matclust.hierarchy._linkage.pair_rows import State, in_units

# The jobs, and what each gives:
#   REPAIR  the least distance that a cluster owns
#   PICK    the last position that has a pair waiting
#   ENROL   how many of a leaf's own pairs at the level wait on it; the others wait on their partner
#   MOVE    the same for all its pairs, after it has moved from the list's head
#   FIRST   the last position among a cluster's nearest, once its whole row is gathered
#   SECOND  the least distance from the union, once the partner's row is gathered and merged in
REPAIR, PICK, ENROL, MOVE, FIRST, SECOND = range(6)

_AHEAD = 32  # Reads down a column.


@inlined
def _nearest(
    pool: np.ndarray, row: int, age: np.ndarray, own: float, first: int, stop: int
) -> tuple[float, int]:
    best, starts = splat(np.inf), splat(0.0)
    for at in range(first, stop, LANES):
        lanes = where(load(age, at) < own, load(pool, row + at), np.inf)
        starts, best = where(lanes < best, at, starts), minimum(lanes, best)
    return argmin_lanes(best, starts)


@inlined
def _latest(
    values: np.ndarray, row: int, low: float, high: float, short: np.ndarray, first: int, stop: int
) -> float:
    """The last position of those whose value is from `low` to `high`, or -1."""
    latest, position = splat(-1.0), short[of.POSITION]
    for at in range(first, stop, LANES):
        lanes = load(values, row + at)
        within = (lanes >= low) & (lanes <= high)
        if any_lane(within):
            latest = maximum(where(within, load(position, at), -1.0), latest)
    return reduce_max(latest)


@inlined
def _copy_row(state: State, leaf: int, offset: int, row: int, part: int) -> int:
    """Put a leaf's distances to later ones in a row of the pool. Gives the first slot written."""
    y, pool, _, _, _, desk = state
    notes, parts = desk[of.NOTES], len(desk) - of.PARTS
    n, run, slot = int(notes[of.LEAVES]), int(notes[of.RUN]), part * int(notes[of.SPAN])
    scale, squared, first = notes[of.SCALE], notes[of.SQUARED] > 0, slot
    for begin in range(part * run, n, parts * run):
        skipped = min(max(leaf // LANES * LANES - begin, 0), run)
        for at in range(begin + skipped, min(begin + run, n), LANES):
            if fits(at, leaf + 1, n):
                lanes = load(y, offset + at)
            else:
                lanes = load_masked(y, offset + at, leaf + 1 - at, n - at, np.inf)
            store(pool, row + slot + at - begin, in_units(lanes, scale, squared))
        slot, first = slot + run, first + skipped
    return first


@inlined
def _down(
    values: np.ndarray,
    base: np.ndarray,
    column: int,
    owners: np.ndarray,
    out: np.ndarray,
    scale: float,
    squared: bool,
) -> None:
    # Unsigned indices spare a test for negatives, which leaves room for more misses in flight.
    ahead = owners[_AHEAD:]
    for k in range(len(owners)):
        if k < len(ahead):
            prefetch(values, base[np.uint64(ahead[k])] + column)
        owner = np.uint64(owners[k])
        value = np.float64(values[np.uint64(base[owner] + column)])
        out[owner] = in_units(value, scale, squared)


@inlined
def _before(slots: np.ndarray, age: np.ndarray, own: float) -> int:
    """How many of a list's clusters stand before one of age `own` would."""
    low, count = 0, len(slots)
    while count:
        half = count >> 1
        earlier = int(abs(age[np.uint64(slots[np.uint64(low + half)])]) < abs(own))
        low, count = low + earlier * (count - half), half
    return low


@inlined
def _recount(
    state: State, row: int, own: float, place: int, change: float, first: int, stop: int
) -> float:
    """Change the waiting of a leaf's partners that stand before `place`, and count the others.

    Its partners are the leaves that are just the level away, and of lower age than `own`.
    """
    _, pool, reals, _, short, desk = state
    age, waiting, position = reals[of.AGE], reals[of.WAITING], short[of.POSITION]
    level, later = desk[of.JOB, of.LEVEL], splat(0.0)
    for at in range(first, stop, LANES):
        tied = load(pool, row + at) == level
        if any_lane(tied):
            ones = where(tied & (load(age, at) < own), 1.0, 0.0)
            earlier = where(load(position, at) < place, ones, 0.0)
            store(waiting, at, load(waiting, at) + earlier * change)
            later = later + (ones - earlier)
    return reduce_sum(later)


@inlined
def _unite(state: State, a: int, b: int, row_b: int, first: int, stop: int) -> tuple[float, int]:
    """Turn a's row into the distances from the union of a and b, and give the least."""
    _, pool, reals, long, _, desk = state
    rule, job, row_a = int(desk[of.NOTES, of.RULE]), desk[of.JOB], long[of.BASE, a]
    h, p, q = job[of.HEIGHT], job[of.SIZE_A], job[of.SIZE_B]
    size, inside = reals[of.SIZE], reals[of.INSIDE]
    both, best, starts = splat(inside[a] + inside[b]), splat(np.inf), splat(0.0)
    for at in range(first, stop, LANES):
        s, sums = load(size, at), both + load(inside, at) if rule == WITHIN_GROUPS else both
        from_a, from_b = load(pool, row_a + at), load(pool, row_b + at)
        new = updated(rule, minimum(from_a, np.inf), minimum(from_b, np.inf), h, p, q, s, sums)
        new = where(s > 0.0, new, np.inf)
        store(pool, row_a + at, new)
        starts, best = where(new < best, at, starts), minimum(new, best)
    return argmin_lanes(best, starts)


@inlined
def sweep(state: State, part: int) -> None:
    """Do one part of the job on the desk, and leave the result in the part's line."""
    y, pool, reals, long, short, desk = state
    notes, job, line = desk[of.NOTES], desk[of.JOB], desk[of.PARTS + part]
    kind, slot, row = int(job[of.KIND]), int(job[of.SLOT]), int(job[of.ROW])
    first, stop = part * int(notes[of.SPAN]), (part + 1) * int(notes[of.SPAN])
    if kind == PICK:
        line[of.VALUE] = _latest(reals[of.WAITING], 0, 1.0, np.inf, short, first, stop)
        return
    age, base, position = reals[of.AGE], long[of.BASE], short[of.POSITION]
    own, mine, out, later = age[slot], first <= slot < stop, pool[row:], first
    if own <= 0:
        later = _copy_row(state, int(-own), base[slot], row, part)
    if kind == REPAIR:
        line[of.VALUE], line[of.PLACE] = _nearest(pool, row, age, own, later, stop)
        return

    leaves = short[of.LISTS + 2 * part, : int(line[of.OWN_LEAVES])]
    merged = short[of.LISTS + 2 * part + 1, : int(line[of.OWN_MERGED])]
    place = _before(merged if own > 0 else leaves, age, own)
    if own <= 0:
        if kind != ENROL:
            _down(y, base, int(-own), leaves[:place], out, notes[of.SCALE], notes[of.SQUARED] > 0)
        if job[of.LEVEL] < np.inf:
            below, begin = (own, later) if kind == ENROL else (1.0, first)
            change = 1.0 if kind < FIRST else -1.0
            line[of.VALUE] = _recount(state, row, below, position[slot], change, begin, stop)
        if kind < FIRST:
            return
    _down(pool, base, slot, merged[place + mine if own > 0 else 0 :], out, 1.0, False)
    if mine:
        rest = (merged if own > 0 else leaves)[place:]
        copy(rest[1:], rest[:-1])
        line[of.OWN_MERGED if own > 0 else of.OWN_LEAVES] -= 1
    if kind == FIRST:
        if mine:
            out[slot] = np.nan
        line[of.VALUE] = _latest(pool, row, job[of.HEIGHT], job[of.HEIGHT], short, first, stop)
        return
    a = int(job[of.PARTNER])
    line[of.VALUE], line[of.PLACE] = _unite(state, a, slot, row, first, stop)
    if first <= a < stop:
        short[of.LISTS + 2 * part + 1, int(line[of.OWN_MERGED])] = a
        line[of.OWN_MERGED] += 1
