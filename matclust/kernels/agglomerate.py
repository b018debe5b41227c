"""Linkage from a vector of distances, merging the closest pair at each step, by the tie rule.

Each cluster has a key: a lower bound on the distances that it owns (see `pair_rows`), which is
exact while its witness lives. A tournament over the keys, won on a tie by the newer cluster, gives
the closest pair. Pairs of leaves are taken a level, one distance, at a time: `waiting` counts that
level's pairs by the earlier list position of the two.
"""

from __future__ import annotations

import math

import numpy as np

from matclust.kernels.distances import row_offset
from matclust.kernels.gathering import gather
from matclust.kernels.jit import helper, inlined, kernel
from matclust.kernels.pair_rows import in_units, load_before, nearest
from matclust.kernels.simd import LANES, any_lane, lane, load, splat, store, where
from matclust.kernels.tie_rule import last_marked, take_places
from matclust.kernels.updates import WARD, WITHIN_GROUPS, pairs_among, updated

# The rows of the two tables that hold the work between calls. Each has room for a last vector.
KEY, LARGEST, UNKNOWN, NODE, SIZE, INSIDE, WAITING, FROM_A, FROM_B, SIZES, INSIDES, NOTES = range(
    12
)
WITNESS, BASE, LIVE, AT, POSITION, SPARE = range(6)
LEVEL, PAIRS, LEAVES, SPARES, SCALE, LEAST, ANY_UNKNOWN = range(7)


@inlined
def _play(match: int, winners: np.ndarray, key: np.ndarray, node: np.ndarray) -> None:
    a, b = winners[2 * match], winners[2 * match + 1]
    winners[match] = a if key[a] < key[b] or (key[a] == key[b] and node[a] > node[b]) else b


@helper
def _replay(slot: int, winners: np.ndarray, key: np.ndarray, node: np.ndarray) -> None:
    match = (len(winners) // 2 + slot) >> 1
    while match:
        _play(match, winners, key, node)
        match >>= 1


@helper
def _place_of(slot: int, live: np.ndarray, node: np.ndarray) -> int:
    low, high = 0, len(live) - 1
    while low < high:
        middle = (low + high) >> 1
        if node[live[middle]] < node[slot]:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _latest_at(h: float, distances: np.ndarray, live: np.ndarray, position: np.ndarray) -> int:
    """The place in `live` of the cluster at distance h that stands latest in the list."""
    place, latest = -1, -1
    for at in range(0, len(live), LANES):
        if any_lane(load(distances, at) == h):
            for k in range(at, min(at + LANES, len(live))):
                if distances[k] == h and position[live[k]] > latest:
                    place, latest = k, position[live[k]]
    return place


@helper
def _count_pairs(
    change: float,
    leaf: int,
    level: float,
    distances: np.ndarray,
    leaves: np.ndarray,
    position: np.ndarray,
    waiting: np.ndarray,
) -> float:
    """Add `change` to `waiting` for each of `leaves` that is `level` from `leaf`; give the sum."""
    pairs = 0.0
    for at in range(0, len(leaves), LANES):
        if any_lane(load(distances, at) == level):
            for k in range(at, min(at + LANES, len(leaves))):
                if distances[k] == level:
                    waiting[min(position[leaf], position[leaves[k]])] += change
                    pairs += change
    return pairs


@inlined
def _begin(n: int, squared: bool, reals: np.ndarray, ints: np.ndarray, winners: np.ndarray) -> None:
    key, node, notes = reals[KEY], reals[NODE], reals[NOTES]
    largest, notes[LEAST] = 0.0, np.inf
    for leaf in range(n):
        largest, notes[LEAST] = max(largest, reals[LARGEST, leaf]), min(notes[LEAST], key[leaf])
        notes[ANY_UNKNOWN] = max(notes[ANY_UNKNOWN], reals[UNKNOWN, leaf])
    # A power of two changes no digit. This one leaves just enough room for the updates' sums.
    notes[SCALE] = math.ldexp(1.0, min((470 if squared else 940) - math.frexp(largest)[1], 1000))
    notes[LEAVES] = n
    node[n:] = np.nan
    for leaf in range(n):
        key[leaf] = lane(in_units(splat(key[leaf]), notes[SCALE], squared), 0)
        node[leaf], reals[SIZE, leaf], ints[BASE, leaf] = leaf, 1.0, row_offset(leaf, n)
        ints[LIVE, leaf] = ints[AT, leaf] = ints[POSITION, leaf] = winners[n + leaf] = leaf
    for match in range(n - 1, 0, -1):
        _play(match, winners, key, node)


@inlined
def _update(
    rule: int, h: float, a: int, b: int, live: np.ndarray, leaves: int, reals: np.ndarray
) -> None:
    """Turn FROM_A into the distances from the union of a and b."""
    p, q = reals[SIZE, a], reals[SIZE, b]
    from_a, from_b, sizes, insides = reals[FROM_A], reals[FROM_B], reals[SIZES], reals[INSIDES]
    if rule >= WARD:
        sizes[max(leaves - LANES, 0) : leaves] = 1.0
        insides[max(leaves - LANES, 0) : leaves] = 0.0
        for k in range(leaves, len(live)):
            sizes[k], insides[k] = reals[SIZE, live[k]], reals[INSIDE, live[k]]
    both = reals[INSIDE, a] + reals[INSIDE, b]
    for at in range(0, len(live), LANES):
        s, inside = splat(1.0), splat(both)
        if at + LANES > leaves:
            s, inside = load(sizes, at), both + load(insides, at)
        new = updated(rule, load(from_a, at), load(from_b, at), h, p, q, s, inside)
        store(from_a, at, where(new < np.inf, new, np.inf))
    reals[SIZE, a] = p + q
    reals[INSIDE, a] = h * pairs_among(p + q) if rule == WITHIN_GROUPS else 0.0


@kernel
def merge(
    y: np.ndarray,
    rule: int,
    squared: bool,
    desk: np.ndarray,
    pool: np.ndarray,
    reals: np.ndarray,
    ints: np.ndarray,
    winners: np.ndarray,
    children: np.ndarray,
    heights: np.ndarray,
    link: int,
    work: int,
) -> tuple[int, bool]:
    """Carry on from `link` for about `work` passes over a row.

    Returns the links made so far, and whether that is all of them at a finite distance.
    """
    n = len(heights) + 1
    key, node, waiting, notes = reals[KEY], reals[NODE], reals[WAITING], reals[NOTES]
    from_a, from_b = reals[FROM_A], reals[FROM_B]
    witness, base, at, position = ints[WITNESS], ints[BASE], ints[AT], ints[POSITION]
    if notes[SCALE] == 0:
        _begin(n, squared, reals, ints, winners)
    scale, stores = notes[SCALE], (y, pool, base)
    row_a, row_b = FROM_A + 0 * n, FROM_B + 0 * n  # Constants would each get a compile.
    for _ in range(work):
        leaves, live, level, a = (
            int(notes[LEAVES]),
            ints[LIVE, : n - link],
            notes[LEVEL],
            winners[1],
        )
        h, limit = key[a], max(node[a], n)
        if notes[PAIRS] > 0 and h > level:
            a, h = at[last_marked(waiting, link, n - 1)], level
        elif h == np.inf:
            return link, True
        elif not node[witness[a]] < limit:  # A witness of -1 reads NaN.
            if node[a] < n:
                h, witness[a] = nearest(y, base[a], a + 1, n, node, limit)
                key[a] = lane(in_units(splat(h), scale, squared), 0)
            else:
                key[a], witness[a] = nearest(pool, base[a], 0, n, node, limit)
            _replay(a, winners, key, node)
            continue
        elif node[a] < n:
            for left in range(a + 1, n, LANES):
                lanes = in_units(load_before(y, base[a], left, n, np.inf), scale, squared)
                tied = (lanes == h) & (load(node, left) < n)
                if any_lane(tied):
                    store(from_a, 0, where(tied, 1.0, 0.0))
                    for k in range(min(LANES, n - left)):
                        waiting[min(position[a], position[left + k])] += from_a[k]
                        notes[PAIRS] += from_a[k]
            notes[LEVEL], key[a], witness[a] = h, np.nextafter(h, np.inf), -1
            _replay(a, winners, key, node)
            continue

        own = _place_of(a, live, node)
        gather(stores, live, leaves, own, scale, squared, reals, row_a, desk)
        other = _latest_at(h, from_a, live, position)
        b = live[other]
        gather(stores, live, leaves, other, scale, squared, reals, row_b, desk)
        from_b[own] = np.nan
        for place, slot, distances in ((own, a, from_a), (other, b, from_b)):
            if place >= leaves:
                ints[SPARE, int(notes[SPARES])] = base[slot]
                notes[SPARES] += 1
            elif notes[PAIRS] > 0:
                notes[PAIRS] += _count_pairs(
                    -1.0, slot, level, distances, live[:leaves], position, waiting
                )
        children[link, 0], children[link, 1] = min(node[a], node[b]), max(node[a], node[b])
        heights[link] = (np.sqrt(h) if squared else h) / scale

        _update(rule, h, a, b, live, leaves, reals)
        from_a[own] = from_a[other] = np.inf
        if notes[SPARES]:
            notes[SPARES] -= 1
            base[a] = ints[SPARE, int(notes[SPARES])]
        else:
            base[a] = (len(live) - leaves) * n
        row = pool[base[a] :]
        for k in range(len(live)):
            row[np.uint64(live[k])] = from_a[k]
        key[a], place = nearest(from_a, 0, 0, len(live), waiting, np.inf)  # Every place counts.
        witness[a] = live[place] if place >= 0 else -1
        node[a], node[b], key[b] = n + link, np.nan, np.inf
        _replay(a, winners, key, node)
        _replay(b, winners, key, node)

        for place in (max(own, other), min(own, other)):
            rest = live[place:]
            for k in range(len(rest) - 1):
                rest[k] = rest[k + 1]
            leaves -= place < leaves
        live[-2], notes[LEAVES] = a, leaves
        moved = take_places(at, position, link, a, b, a)
        if waiting[link] > 0:
            own = _place_of(moved, live[:leaves], node)
            gather(stores, live[:leaves], leaves, own, scale, squared, reals, row_a, desk)
            _count_pairs(1.0, moved, level, from_a, live[:leaves], position, waiting)
        link += 1
    return link, False
