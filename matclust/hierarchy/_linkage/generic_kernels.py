"""Linkage from a vector of distances, merging the closest pair at each step, by the tie rule.

Each cluster has a key: a lower bound on the distances that it owns (see `pair_rows`), which is
exact while its witness lives. A tournament over the keys, won on a tie by the newer cluster, gives
the closest pair. Tied pairs of leaves are taken a level, one distance, at a time: each such pair
waits on whichever of the two stands earlier in the list.

The first few leaves may be groups, which count as merged clusters, the newest first.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._linkage import pair_rows as of
from matclust.hierarchy._linkage.crew import carry_out
from matclust.hierarchy._linkage.lance_williams import pairs_among
from matclust.hierarchy._linkage.pair_rows import State, in_units
from matclust.hierarchy._linkage.sweeps import ENROL, FIRST, MOVE, PICK, REPAIR, SECOND
from matclust.hierarchy._linkage.tie_break import take_places


@inlined
def _beats(key: float, age: float, other_key: float, other_age: float) -> bool:
    return (key < other_key) | ((key == other_key) & (age > other_age))


@inlined
def _replay(slot: int, winners: np.ndarray, key: np.ndarray, age: np.ndarray) -> None:
    match, best, newest = len(winners) // 2 + slot, key[slot], age[slot]
    while match > 1:
        other, match = winners[np.uint64(match ^ 1)], match >> 1
        rival, born = key[np.uint64(other)], age[np.uint64(other)]
        lost = _beats(rival, born, best, newest)
        slot, best, newest = other if lost else slot, min(best, rival), born if lost else newest
        winners[np.uint64(match)] = slot


@inlined
def _unrivalled(slot: int, winners: np.ndarray, key: np.ndarray) -> bool:
    match, runner_up = len(winners) // 2 + slot, np.inf
    while match > 1:
        runner_up, match = min(runner_up, key[winners[match ^ 1]]), match >> 1
    return runner_up > key[slot]


@inlined
def _at(at: np.ndarray, position: float) -> Any:
    return np.int64(at[int(position)])  # Another type of integer would compile the callee again.


@inlined
def _slot_of(leaf: int, run: int, span: int, parts: int) -> int:
    return leaf // run % parts * span + leaf // (run * parts) * run + leaf % run


@inlined
def _begin(state: State, found: np.ndarray, winners: np.ndarray) -> None:
    _, _, reals, long, short, desk = state
    n, notes, key, age = found.shape[1], desk[of.NOTES], reals[of.KEY], reals[of.AGE]
    run, span, parts = int(notes[of.RUN]), int(notes[of.SPAN]), len(desk) - of.PARTS
    desk[of.JOB, of.LEVEL], notes[of.SPARES], width = np.inf, n // 2 + 1, len(key)
    for slot in range(width):
        key[slot], age[slot], short[of.POSITION, slot] = np.inf, np.nan, -1
        long[of.SPARE, slot], winners[width + slot] = (n // 2 - slot) * width, slot
    for leaf in range(n):
        slot, place = _slot_of(leaf, run, span, parts), int(found[of.STANDING, leaf])
        key[slot] = in_units(found[of.NEAREST, leaf], notes[of.SCALE], notes[of.SQUARED] > 0)
        long[of.WITNESS, slot] = _slot_of(max(int(found[of.NEIGHBOUR, leaf]), 0), run, span, parts)
        age[slot], reals[of.SIZE, slot] = -leaf, found[of.WEIGHT, leaf]
        long[of.BASE, slot], long[of.NODE, slot] = condensed_offset(leaf, n), leaf
        short[of.AT, place], short[of.POSITION, slot] = slot, place
        line = desk[of.PARTS + slot // span]
        short[of.LISTS + 2 * (slot // span), int(line[of.OWN_LEAVES])] = slot
        line[of.OWN_LEAVES] += 1
        notes[of.GROUPS] += found[of.WEIGHT, leaf] > 1
    for match in range(width - 1, 0, -1):
        a, b = winners[2 * match], winners[2 * match + 1]
        winners[match] = a if _beats(key[a], age[a], key[b], age[b]) else b


@kernel
def merge(
    state: State, found: np.ndarray, children: np.ndarray, heights: np.ndarray, jobs: int
) -> tuple[int, bool]:
    """Carry on for about so many jobs. The heights are in the updates' units.

    Returns the links made so far, and whether that is all of them at a finite distance.
    """
    _, _, reals, long, short, desk = state
    n, notes, job = len(heights) + 1, desk[of.NOTES], desk[of.JOB]
    key, age, size, waiting = reals[of.KEY], reals[of.AGE], reals[of.SIZE], reals[of.WAITING]
    witness, base, node, spare = long[of.WITNESS], long[of.BASE], long[of.NODE], long[of.SPARE]
    winners = long.reshape(-1)[of.WINNERS * len(key) :]
    at, position = short[of.AT], short[of.POSITION]
    if not notes[of.SPARES]:
        _begin(state, found, winners)
    link, spares = int(notes[of.LINKS]), int(notes[of.SPARES])
    while jobs > 0:
        a, jobs = winners[1], jobs - 1
        h, level, row = key[a], job[of.LEVEL], spare[spares - 1]
        if h > level:  # The level's pairs go first, if any is left.
            last = carry_out(state, float(PICK), a, row)[0]
            if last < 0:
                job[of.LEVEL] = np.inf
                continue
            a, h = _at(at, last), level
        elif h == np.inf:
            return link, True
        elif not age[witness[a]] < age[a]:  # The witness has merged.
            key[a], witness[a] = carry_out(state, float(REPAIR), a, base[a] if age[a] > 0 else row)
            _replay(a, winners, key, age)
            continue
        elif age[a] <= -notes[of.GROUPS] and (h == level or not _unrivalled(a, winners, key)):
            job[of.LEVEL] = h  # A leaf's pairs may tie with others', so they join a level.
            later = carry_out(state, float(ENROL), a, row)[0]
            key[a], witness[a], waiting[a] = np.nextafter(h, np.inf), a, waiting[a] + later
            _replay(a, winners, key, age)
            continue

        # Merge a with its nearest, b. A leaf takes a spare row of the pool, and b leaves one.
        job[of.HEIGHT], job[of.PARTNER] = h, a
        row, spares = (base[a], spares) if age[a] > 0 else (row, spares - 1)
        b = _at(at, carry_out(state, float(FIRST), a, row)[0])
        p, q = job[of.SIZE_A], job[of.SIZE_B] = size[a], size[b]
        base[a], size[a], size[b], age[a] = row, 0.0, 0.0, np.nan
        if age[b] > 0:
            spare[spares] = base[b]
            spares += 1
        key[a], witness[a] = carry_out(state, float(SECOND), b, spare[spares - 1])
        children[link, 0], children[link, 1] = min(node[a], node[b]), max(node[a], node[b])
        heights[link], reals[of.INSIDE, a] = h, h * pairs_among(p + q)
        node[a], age[a], size[a], waiting[a] = n + link, link + 1, p + q, 0.0
        age[b], waiting[b] = np.nan, 0.0
        _replay(a, winners, key, age)
        key[b] = np.inf
        _replay(b, winners, key, age)
        moved = take_places(at, position, link, a, b, a)
        position[b], link, jobs = -1, link + 1, jobs - 2
        if moved >= 0 and waiting[moved] > 0:
            head = _at(at, position[moved])
            waiting[head] = carry_out(state, float(MOVE), head, spare[spares - 1])[0]
    notes[of.LINKS], notes[of.SPARES] = link, spares
    return link, False
