"""Linkage on a distance matrix by rounds, in which all reciprocal nearest neighbours merge at once.

Under a reducible method two clusters that are each other's nearest will merge, whatever happens
first. A round rewrites the matrix row by row, on every core. A merged pair takes the later one's
place, so each new row can overwrite its own old one: the only rows that others read are those of
the earlier partners, which are dropped.

F. Murtagh, "A survey of recent advances in hierarchical clustering algorithms", The Computer
Journal 26 (1983).
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, helper, inlined, kernel
from matclust._runtime.parallel import parallel_tasks, triangle_stripes
from matclust._runtime.progress import Progress
from matclust._runtime.resources import thread_count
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
    store_masked,
    where,
)
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._linkage.lance_williams import updated_distance
from matclust.hierarchy._methods import Method
from matclust.hierarchy._tree import NEAR_TIE, Tree, from_edges, has_near_tie

_MAX_PASSES = 10  # Over the whole matrix. The generic algorithm costs about as much.


class Nearest(NamedTuple):
    """By stripe of the matrix and by cluster: the two least distances, and the nearest cluster."""

    first: np.ndarray
    second: np.ndarray
    neighbour: np.ndarray


class Rows(NamedTuple):
    """The clusters after a round. Of a merged one, `old` describes the later partner."""

    leaf: np.ndarray  # One of its leaves.
    size: np.ndarray
    offset: np.ndarray  # The distance to a later cluster is at this plus that cluster's index.
    pair: np.ndarray  # The pair that made it in this round, or -1.
    old_index: np.ndarray
    old_size: np.ndarray
    old_offset: np.ndarray


class Pairs(NamedTuple):
    """The pairs that merge in a round. `old` describes the earlier partner."""

    new_index: np.ndarray  # Of the merged cluster.
    height: np.ndarray
    later_size: np.ndarray
    old_index: np.ndarray
    old_size: np.ndarray
    old_offset: np.ndarray


def link(y: np.ndarray, n: int, method: Method) -> Tree | None:
    """The tree; or None if a tie may shape it, rounds merge too little, or y is out of range."""
    leaves = np.arange(n, dtype=np.int64)
    ints, floats = np.zeros((6, n), np.int64), np.ones((5, n + LANES))
    offsets = np.asarray(condensed_offset(leaves, n))  # type: ignore[arg-type]
    rows = Rows(leaves, floats[0], offsets, ints[0], ints[1], floats[1], ints[2])
    pairs = Pairs(ints[3], floats[2], floats[3], ints[4], floats[4], ints[5])
    ends, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    D, live = y, n
    with Progress("linkage", n * n) as progress:
        nearest = _over_rows(_find_nearest, n, y)
        while True:
            squaring = method.squared and D is y
            merged = _pair_up(nearest, rows, pairs, live, squaring, ends, heights)
            live -= merged
            if live == 1:
                break
            # At this rate, the rounds to come would read live^3 / (6 merged) distances.
            if live**3 > 6 * merged * _MAX_PASSES * len(y):
                return None
            old, D = D, np.empty(live * (live - 1) // 2) if D is y else D
            arguments = (old, D, int(method.update), squaring, rows, pairs, merged)
            nearest = _over_rows(_contract, live, *arguments)
            progress.reach(n * n - live * live)
    order = heights.argsort()
    heights = heights[order]
    if heights[-1] == np.inf or has_near_tie(heights, NEAR_TIE):
        return None
    return from_edges(ends[order], np.sqrt(heights) if method.squared else heights)


def _over_rows(loop: Kernel, live: int, *arguments: Any) -> Nearest:
    stripes = triangle_stripes(live)
    nearest = Nearest(*np.full((3, len(stripes), live + LANES), np.inf))

    def task(k: int) -> None:
        loop(*arguments, live, Nearest(*(field[k] for field in nearest)), *stripes[k])

    parallel_tasks(task, len(stripes), "linkage", thread_count())
    return nearest


@helper
def _offer_row(values: np.ndarray, offset: int, row: int, live: int, nearest: Nearest) -> None:
    """Let a row's distances count for it and for each later cluster. NaN counts as -1."""
    first, second, neighbour = nearest.first[row], nearest.second[row], nearest.neighbour[row]
    for at in range(row + 1, live, LANES):
        new, seconds = load_before(values, offset, at, live, np.inf), load(nearest.second, at)
        if not any_lane(~(new >= maximum(seconds, second))):
            continue
        new, firsts = maximum(new, -1.0), load(nearest.first, at)
        store(nearest.neighbour, at, where(new < firsts, row, load(nearest.neighbour, at)))
        store(nearest.second, at, minimum(maximum(new, firsts), seconds))
        store(nearest.first, at, minimum(new, firsts))
        least = reduce_min(new)
        if least < second:
            lane = first_lane(new == least)
            runner_up = reduce_min(where(lane_numbers() == lane, np.inf, new))
            second = min(second, runner_up, max(least, first))
            if least < first:
                first, neighbour = least, np.float64(at + lane)
    nearest.first[row], nearest.second[row], nearest.neighbour[row] = first, second, neighbour


@kernel
def _find_nearest(y: np.ndarray, n: int, nearest: Nearest, start: int, stop: int) -> None:
    for row in range(start, stop):
        _offer_row(y, condensed_offset(row, n), row, n, nearest)


@kernel
def _pair_up(
    stripes: Nearest,
    rows: Rows,
    pairs: Pairs,
    live: int,
    squaring: bool,
    ends: np.ndarray,
    heights: np.ndarray,
) -> int:
    """Find a round's pairs, record their links, and number the clusters that will be left.

    Returns how many pairs there are: 0 if one has a near tie, or a distance is out of range.
    """
    first, second, neighbour = stripes.first[0], stripes.second[0], stripes.neighbour[0]
    for k in range(1, len(stripes.first)):
        for c in range(live):
            second[c] = min(second[c], stripes.second[k, c], max(first[c], stripes.first[k, c]))
            if stripes.first[k, c] < first[c]:
                first[c], neighbour[c] = stripes.first[k, c], stripes.neighbour[k, c]
    links, count = len(rows.leaf) - live, 0
    for b in range(live):
        if not (first[b] == 0 or (1e-140 if squaring else 1e-280) < first[b] < np.inf):
            return 0
        a = int(neighbour[b])
        if first[b] <= first[a] * (1 + NEAR_TIE) and second[b] <= first[b] * (1 + NEAR_TIE):
            return 0
        if a < b and neighbour[a] == b:
            pairs.old_index[count], pairs.old_offset[count] = a, rows.offset[a]
            pairs.old_size[count], pairs.later_size[count] = rows.size[a], rows.size[b]
            pairs.height[count] = first[b] * first[b] if squaring else first[b]
            heights[links + count] = pairs.height[count]
            ends[links + count, 0], ends[links + count, 1] = rows.leaf[a], rows.leaf[b]
            count += 1
    new = pair = 0
    for old in range(live):
        reciprocal = neighbour[int(neighbour[old])] == old
        if reciprocal and old < neighbour[old]:
            continue
        rows.leaf[new], rows.old_index[new], rows.pair[new] = rows.leaf[old], old, -1
        rows.size[new] = rows.old_size[new] = rows.size[old]
        rows.old_offset[new] = rows.offset[old]
        # The first round writes a new matrix. Later ones leave each row where it is.
        in_place = rows.offset[old] + old - new
        rows.offset[new] = in_place if links else condensed_offset(new, live - count)
        if reciprocal:
            rows.pair[new], pairs.new_index[pair] = pair, new
            rows.size[new] += pairs.old_size[pair]
            pair += 1
        new += 1
    return count


@inlined
def _read_old_row(
    old: np.ndarray,
    squaring: bool,
    index: int,
    offset: int,
    later: np.ndarray,
    partners: np.ndarray,
    partner_offsets: np.ndarray,
    out: np.ndarray,
) -> None:
    """An old row's distances to the rows `later`, and to `partners`, which may be anywhere."""
    for k in range(len(later)):
        value = np.float64(old[np.uint64(offset + later[k])])
        out[0, k] = value * value if squaring else value
    for k in range(len(partners)):
        at = offset + partners[k] if partners[k] > index else partner_offsets[k] + index
        value = np.float64(old[np.uint64(at)])
        out[1, k] = value * value if squaring else value


@allocating_kernel
def _contract(
    old: np.ndarray,
    new: np.ndarray,
    update: int,
    squaring: bool,
    rows: Rows,
    pairs: Pairs,
    count: int,
    live: int,
    nearest: Nearest,
    start: int,
    stop: int,
) -> None:
    """Write some rows of the matrix after `count` merges, and find nearest neighbours."""
    own, other = np.zeros((2, live + LANES)), np.zeros((2, live + LANES))
    to_later, to_partners, unused = own[0], own[1], splat(0.0)
    first_pair = 0  # Of those that make a cluster after `row`.
    for row in range(start, stop):
        while first_pair < count and pairs.new_index[first_pair] <= row:
            first_pair += 1
        merged = pairs.new_index[first_pair:count]
        later, partners = rows.old_index[row + 1 : live], pairs.old_index[first_pair:count]
        columns = (later, partners, pairs.old_offset[first_pair:count])
        _read_old_row(old, squaring, rows.old_index[row], rows.old_offset[row], *columns, own)

        pair = rows.pair[row]
        if pair >= 0:  # Merge this row's two parts.
            _read_old_row(
                old, squaring, pairs.old_index[pair], pairs.old_offset[pair], *columns, other
            )
            h, p, q = pairs.height[pair], pairs.old_size[pair], pairs.later_size[pair]
            for part in range(2):
                sizes = pairs.old_size[first_pair:count] if part else rows.old_size[row + 1 : live]
                for at in range(0, len(sizes), LANES):
                    a, b = load(other[part], at), load(own[part], at)
                    s = load_before(sizes, 0, at, len(sizes), 1.0)
                    store(own[part], at, updated_distance(update, a, b, h, p, q, s, unused))

        for at in range(0, len(merged), LANES):  # Merge each later pair's two columns.
            steps = load_before(merged, 0, at, len(merged), row + 1) - (row + 1)
            a, b = load(to_partners, at), gather(to_later, 0, steps)
            hs, s = load(pairs.height, first_pair + at), splat(rows.size[row])
            ps, qs = load(pairs.old_size, first_pair + at), load(pairs.later_size, first_pair + at)
            store(to_partners, at, updated_distance(update, a, b, hs, ps, qs, s, unused))
        for k in range(len(merged)):
            to_later[np.uint64(merged[k] - row - 1)] = to_partners[k]

        _offer_row(to_later, -row - 1, row, live, nearest)
        for at in range(0, len(later), LANES):
            store_masked(
                new, rows.offset[row] + row + 1 + at, 0, len(later) - at, load(to_later, at)
            )
