"""Linkage by rounds: every pair of mutually nearest clusters merges at once.

The distance from a cluster to a later one is at `base[cluster] + later`. A merged pair takes the
later one's place. Each new row can then overwrite its own old one: the only rows that others
read are those of the earlier partners, which are dropped.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, helper, inlined, kernel
from matclust._runtime.simd import (
    LANES,
    any_lane,
    first_lane,
    gather,
    lane_numbers,
    load,
    load_before,
    maximum,
    minimum,
    reduce_min,
    splat,
    store,
    where,
)
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._linkage.lance_williams import updated
from matclust.hierarchy._linkage.tie_break import last_marked, take_places

# Distances closer than this ratio might come out the other way round in the exact order.
MARGIN = 1 + 1e-11

BEST, SECOND, WHO = range(3)  # For each cluster: its two least distances, and its nearest.
# For each cluster of the next round: its old place, its pair's number or -1, and its two bases.
PLACE, PAIR, OLD_BASE, BASE = range(4)
# For each pair: the earlier partner's place and base, and the new cluster's place.
EARLIER, EARLIER_BASE, MERGED = range(4, 7)
# For each cluster, its size and that of its later part; for each pair, its height and two sizes.
SIZE, LATER_SIZE, HEIGHT, FIRST_SIZE, SECOND_SIZE = range(5)


@helper
def _offer(values: np.ndarray, offset: int, row: int, m: int, near: np.ndarray) -> None:
    """Let a row's distances count for it and for each later cluster. A NaN is as bad as -1."""
    room = near.shape[1]
    best, second, who = near[BEST, row], near[SECOND, row], near[WHO, row]
    for at in range(row + 1, m, LANES):
        lanes, seconds = load_before(values, offset, at, m, np.inf), load(near, SECOND * room + at)
        if any_lane(~(lanes >= maximum(seconds, second))):
            lanes, bests = maximum(lanes, -1.0), load(near, at)
            store(near, WHO * room + at, where(lanes < bests, row, load(near, WHO * room + at)))
            store(near, SECOND * room + at, minimum(maximum(lanes, bests), seconds))
            store(near, at, minimum(lanes, bests))
            least = reduce_min(lanes)
            if least < second:
                place = first_lane(lanes == least)
                runner_up = reduce_min(where(lane_numbers() == place, np.inf, lanes))
                second = min(second, runner_up, max(least, best))
                if least < best:
                    best, who = least, np.float64(at + place)
    near[BEST, row], near[SECOND, row], near[WHO, row] = best, second, who


@kernel
def survey(y: np.ndarray, n: int, near: np.ndarray, start: int, stop: int) -> None:
    """Find the nearest neighbours, as far as some rows of a `pdist` vector tell."""
    for row in range(start, stop):
        _offer(y, condensed_offset(row, n), row, n, near)


@kernel
def pair_up(
    parts: np.ndarray,
    m: int,
    first: bool,
    squared: bool,
    ints: np.ndarray,
    reals: np.ndarray,
    names: np.ndarray,
    ends: np.ndarray,
    heights: np.ndarray,
) -> int:
    """Plan a round from what each part of the rows found, and list its merges by their `names`.

    Returns how many pairs merge: 0 if some mutually nearest pair has a close rival, or is negative.
    """
    near, n = parts[0], len(names)
    for part in parts[1:]:
        for c in range(m):
            loser = max(near[BEST, c], part[BEST, c])
            near[SECOND, c] = min(near[SECOND, c], part[SECOND, c], loser)
            if part[BEST, c] < near[BEST, c]:
                near[BEST, c], near[WHO, c] = part[BEST, c], part[WHO, c]
    pairs = 0
    for b in range(m):
        h = near[BEST, b]
        if not (h == 0 or (1e-140 if first else 1e-280) < h < np.inf):
            return 0
        a = int(near[WHO, b])
        if h <= near[BEST, a] * MARGIN and near[SECOND, b] <= h * MARGIN:
            return 0
        if a < b and near[WHO, a] == b:
            ints[EARLIER, pairs], ints[EARLIER_BASE, pairs] = a, ints[BASE, a]
            reals[FIRST_SIZE, pairs], reals[SECOND_SIZE, pairs] = reals[SIZE, a], reals[SIZE, b]
            reals[HEIGHT, pairs] = heights[n - m + pairs] = h * h if squared and first else h
            ends[n - m + pairs, 0], ends[n - m + pairs, 1] = names[a], names[b]
            pairs += 1
    new = pair = 0
    for old in range(m):
        mutual = near[WHO, int(near[WHO, old])] == old
        if not mutual or near[WHO, old] < old:
            ints[PLACE, new], ints[PAIR, new], names[new] = old, -1, names[old]
            ints[OLD_BASE, new] = ints[BASE, old]
            ints[BASE, new] = (
                condensed_offset(new, m - pairs) if first else ints[BASE, old] + old - new
            )
            reals[SIZE, new] = reals[LATER_SIZE, new] = reals[SIZE, old]
            if mutual:
                ints[PAIR, new], ints[MERGED, pair] = pair, new
                reals[SIZE, new] += reals[FIRST_SIZE, pair]
                pair += 1
            new += 1
    parts[:, :WHO, : m + LANES] = np.inf
    return pairs


@inlined
def _read(
    values: np.ndarray,
    squared: bool,
    row: int,
    base: int,
    places: np.ndarray,
    others: np.ndarray,
    bases: np.ndarray,
    out: np.ndarray,
) -> None:
    """An old row's distances to the later `places`, and then to `others`, which may be anywhere."""
    for k in range(len(places)):
        value = np.float64(values[np.uint64(base + places[k])])
        out[0, k] = value * value if squared else value
    for k in range(len(others)):
        at = base + others[k] if others[k] > row else bases[k] + row
        value = np.float64(values[np.uint64(at)])
        out[1, k] = value * value if squared else value


@cache
def contractor(rule: int) -> Kernel:
    """The kernel that writes the next round's distances, for one method."""

    def contract(
        old: np.ndarray,
        squared: bool,
        new: np.ndarray,
        m: int,
        pairs: int,
        ints: np.ndarray,
        reals: np.ndarray,
        near: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Write some of the m new rows, and find nearest neighbours. `new` may be `old`."""
        later, earlier = np.zeros((2, m + LANES)), np.zeros((2, m + LANES))
        room, none, t = reals.shape[1], splat(0.0), 0
        for row in range(start, stop):
            while t < pairs and ints[MERGED, t] <= row:
                t += 1
            places, merged = ints[PLACE, row + 1 : m], ints[MERGED, t:pairs]
            others, bases = ints[EARLIER, t:pairs], ints[EARLIER_BASE, t:pairs]
            own, pair = ints[PLACE, row], ints[PAIR, row]
            _read(old, squared, own, ints[OLD_BASE, row], places, others, bases, later)
            if pair >= 0:
                own, base = ints[EARLIER, pair], ints[EARLIER_BASE, pair]
                _read(old, squared, own, base, places, others, bases, earlier)
                h, p, q = reals[HEIGHT, pair], reals[FIRST_SIZE, pair], reals[SECOND_SIZE, pair]
                for first, count, sizes in (
                    (0, len(places), LATER_SIZE * room + row + 1),
                    (m + LANES, len(others), FIRST_SIZE * room + t),
                ):
                    for at in range(0, count, LANES):
                        a, b = load(earlier, first + at), load(later, first + at)
                        s = load(reals, sizes + at)
                        store(later, first + at, updated(rule, a, b, h, p, q, s, none))
            for at in range(0, len(others), LANES):
                steps = load_before(merged, 0, at, len(merged), row + 1) - (row + 1)
                a, b = load(later, m + LANES + at), gather(later, 0, steps)
                hs = load(reals, HEIGHT * room + t + at)
                ps = load(reals, FIRST_SIZE * room + t + at)
                qs = load(reals, SECOND_SIZE * room + t + at)
                s = splat(reals[SIZE, row])
                store(later, m + LANES + at, updated(rule, a, b, hs, ps, qs, s, none))
            for k in range(len(merged)):
                later[0, np.uint64(merged[k] - row - 1)] = later[1, k]
            _offer(later, -row - 1, row, m, near)
            out = new[ints[BASE, row] + row + 1 :]
            for k in range(len(places)):
                out[k] = later[0, k]

    return allocating_kernel(contract)


@allocating_kernel
def order_ties(ends: np.ndarray, heights: np.ndarray, order: np.ndarray) -> None:
    """The order in which the tie rule takes sorted merges, where only separate pairs of leaves tie.

    A merged cluster goes by the name of its second end.
    """
    n, top = len(heights) + 1, 0
    at, position, pending, marks = np.arange(n), np.arange(n), np.full(n, -1), np.zeros(n)
    stop = 0
    for link in range(n - 1):
        if link == stop:
            top = 0
            while stop < n - 1 and heights[stop] == heights[link]:
                a, b = ends[stop]
                pending[a] = pending[b] = stop
                marks[min(position[a], position[b])] = 1.0
                top, stop = max(top, min(position[a], position[b])), stop + 1
        top = last_marked(marks, link, top)
        order[link], marks[top] = pending[at[top]], 0.0
        a, b = ends[order[link]]
        pending[a] = pending[b] = -1
        moved = take_places(at, position, link, a, b, b)
        if moved >= 0 and pending[moved] >= 0:
            a, b = ends[pending[moved]]
            marks[link], marks[min(position[a], position[b])] = 0.0, 1.0
            top = max(top, min(position[a], position[b]))
