"""Leaves that are copies: at 0 from each other, and equally far from all else."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, kernel
from matclust._runtime.panels import store_apart
from matclust._runtime.simd import LANES, load, load_before, reduce_max, splat, where
from matclust.distance._condensed import condensed_index, condensed_offset
from matclust.hierarchy._linkage.lance_williams import updated
from matclust.hierarchy._linkage.pair_rows import in_units
from matclust.hierarchy._linkage.tie_break import last_marked, take_places


@kernel
def follow_zeros(nearest: np.ndarray, neighbour: np.ndarray, last: np.ndarray) -> None:
    """From each leaf, go to a later one at 0 for as long as there is one."""
    for leaf in range(len(last) - 1, -1, -1):
        last[leaf] = last[int(neighbour[leaf])] if nearest[leaf] == 0 else leaf


@allocating_kernel
def between_kinds(
    y: np.ndarray,
    kind: np.ndarray,
    members: np.ndarray,
    begins: np.ndarray,
    out: np.ndarray,
    faults: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Write the distances between kinds, and mark those kinds whose leaves do not keep to them.

    A kind's leaves are in `members`, from its entry in `begins` to the next.
    """
    n, m = len(kind), len(faults)
    expected = np.empty(m, y.dtype)
    for own in range(start, stop):
        one, wrong = members[begins[own]], 0
        for other in range(m):
            two = members[begins[other]]
            expected[other] = y[np.uint64(max(condensed_index(one, two, n), 0))]
        expected[own] = 0
        for other in range(own + 1, m):
            out[condensed_offset(own, m) + other] = expected[other]
        for leaf in members[begins[own] : begins[own + 1]]:
            given, later = y[condensed_offset(leaf, n) + leaf + 1 :], kind[leaf + 1 :]
            for k in range(len(later)):
                wrong += given[k] != expected[np.uint64(later[k])]
        faults[own] = wrong > 0


@kernel
def grow(
    y: np.ndarray, size: np.ndarray, rule: int, scale: float, squared: bool, start: int, stop: int
) -> None:
    """Turn the distances between kinds, newest first, into those between their merged copies.

    They are put in the updates' units, and get the roundings that one merge after another gives.
    """
    m, none = len(size) - LANES, splat(0.0)
    for own in range(start, stop):
        offset = condensed_offset(own, m)
        for at in range(own + 1, m, LANES):
            lanes = given = in_units(load_before(y, offset, at, m, 0.0), scale, squared)
            sizes = load(size, at)
            for p in range(1, int(reduce_max(sizes))):
                more = updated(rule, lanes, given, 0.0, float(p), 1.0, splat(1.0), none)
                lanes = where(sizes > p, more, lanes)
            given = lanes
            for p in range(1, int(size[own])):
                lanes = updated(rule, lanes, given, 0.0, float(p), 1.0, sizes, none)
            store_apart(y, offset + at, 1, m - at, lanes)


@kernel
def order_copies(
    first: np.ndarray, room: np.ndarray, marks: np.ndarray, children: np.ndarray
) -> None:
    """Write the merges of copies in the tie rule's order, and leave the list in `room[0]`.

    The first group to show two rows, from the end of the list, merges them, and then takes in its
    other rows from the last on. `first` is the first row that equals each; `marks` starts as 0.
    """
    n, link = len(first), 0
    at, position, following, seen = room[0], room[1], room[2], room[3]
    for row in range(n):
        at[row], position[row], following[row], seen[row] = row, row, -1, -1
        if first[row] != row:
            following[row], following[first[row]] = following[first[row]], row
    for top in range(n - 1, -1, -1):
        while top >= link and at[top] < n and seen[first[at[top]]] >= 0:
            row, edge, count = first[at[top]], top, 0
            a = last_row = seen[row]
            while row >= 0:
                if row != last_row:
                    marks[position[row]], count = 1.0, count + 1
                row = following[row]
            for _ in range(count):
                edge = last_marked(marks, link, edge)
                children[link, 0], children[link, 1] = min(a, at[edge]), max(a, at[edge])
                take_places(at, position, link, a, at[edge], n + link)
                marks[edge], marks[link] = marks[link], 0.0
                a, link = n + link, link + 1
        if top >= link and at[top] < n:
            seen[first[at[top]]] = at[top]
