"""The assignment step of Lloyd's algorithm: each row goes to its nearest centre.

The rows of a block pass two filters: Hamerly's bounds (see `bounds`), and estimates in single
precision. Those still undecided are measured exactly. A filter decides only what is certain, so the
labels are those of the plain loop.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, helper, inlined
from matclust._runtime.listing import append
from matclust._runtime.simd import (
    LANES,
    Vector,
    any_lane,
    gather,
    lane_numbers,
    load,
    load_before,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
    where,
)
from matclust.distance._estimates import WIDE, error_share, fill_half_panel, two_nearest
from matclust.distance._pairwise_kernels import BAND, band_sums
from matclust.distance._terms import Term
from matclust.partition._kmeans.bounds import ROUND_DOWN, ROUND_UP, Float32Centres
from matclust.partition._kmeans.centres import BLOCK, Moves, term_of

_PADDED_BLOCK = BLOCK + WIDE  # Whole vectors are written past the end of a list.
_UNDECIDED = -1.0


class Assignment(NamedTuple):
    """Each row's label, and how long it holds."""

    labels: np.ndarray
    margin: np.ndarray  # The label holds until its centre's drift reaches this.


@inlined
def _list_expired(
    margin: np.ndarray, labels: np.ndarray, drift: np.ndarray, rows: np.ndarray
) -> int:
    """List the rows of a block whose bounds no longer hold. Returns how many."""
    n = len(labels)
    count = 0
    for at in range(0, n, LANES):
        total_drift = gather(drift, 0, load_before(labels, 0, at, n, 0.0))
        expired = ~(load_before(margin, 0, at, n, 0.0) > total_drift)
        count = append(rows, count, at, expired & (lane_numbers() < n - at))
    return count


@inlined
def _store_found(
    label: Vector, upper: Vector, lower: Vector, drift: np.ndarray, found: Assignment, at: int
) -> None:
    """From bounds on the distance to the nearest centre, and on that to any other."""
    store(found.labels, at, label)
    store(found.margin, at, (lower + gather(drift, 0, label)) * ROUND_DOWN - upper * ROUND_UP)


@helper
def _estimate_nearest(
    X: np.ndarray,
    first: int,
    rows: np.ndarray,
    count: int,
    centres: Float32Centres,
    drift: np.ndarray,
    panel: np.ndarray,
    found: Assignment,
) -> None:
    """Find the listed rows' nearest centres in single precision, where the error bound allows."""
    p = X.shape[1]
    nearest = panel[p + 1 :]  # Three rows: the label, and the two least estimates.
    unit = 1 / centres.frame[p]
    for at in range(0, count, WIDE):
        for half in (0, LANES):
            fill_half_panel(X, first, load(rows, at + half), centres.frame, panel, half)
        two_nearest(centres.coefficients, panel, nearest)
        for half in (0, LANES):
            squares = load(panel, p * WIDE + half)
            error = (squares + centres.greatest_square) * error_share(p)
            label = load(nearest, half)
            upper = sqrt(load(nearest, WIDE + half) + squares + error) * unit
            lower = sqrt(load(nearest, 2 * WIDE + half) + squares - error) * unit
            _store_found(label, upper, lower, drift, found, at + half)
            certain = (lower > upper) & (squares < 1e30)
            store(found.labels, at + half, where(certain, label, _UNDECIDED))


@inlined
def _keep_two_least(
    new: Vector, centre: int, best: Vector, second: Vector, label: Vector
) -> tuple[Vector, Vector, Vector]:
    return minimum(new, best), minimum(maximum(new, best), second), where(new < best, centre, label)


@inlined
def _measure_nearest(
    term: Term,
    X: np.ndarray,
    first: int,
    rows: np.ndarray,
    count: int,
    centres: np.ndarray,
    drift: np.ndarray,
    labels: np.ndarray,
    panel: np.ndarray,
    weights: np.ndarray,
    found: Assignment,
) -> None:
    """Find the listed rows' nearest centres exactly. A row moves only to a strictly nearer one."""
    p = X.shape[1]
    for at in range(0, count, LANES):
        listed = load(rows, at)
        for column in range(p):
            store(panel, column * LANES, gather(X, first * p + column, listed * p))
        best = second = splat(np.inf)
        label = splat(0.0)
        for band in range(0, len(centres), BAND):
            a, b, c, d = band_sums(term, centres, band, panel, 0, weights, 2.0)
            best, second, label = _keep_two_least(a, band, best, second, label)
            best, second, label = _keep_two_least(b, band + 1, best, second, label)
            best, second, label = _keep_two_least(c, band + 2, best, second, label)
            best, second, label = _keep_two_least(d, band + 3, best, second, label)
        if any_lane(best == second):
            old_label = gather(labels, first, listed)
            to_old = splat(0.0)
            for column in range(p):
                old_centre = gather(centres, column, maximum(old_label, 0.0) * p)
                to_old = to_old + term_of(term, load(panel, column * LANES) - old_centre)
            label = where((to_old == best) & (old_label >= 0.0), old_label, label)
        if term == Term.SQUARE:
            best, second = sqrt(best), sqrt(second)
        _store_found(label, best, second, drift, found, at)


@helper
def _commit(
    found: Assignment, block: int, rows: np.ndarray, state: Assignment, moves: Moves
) -> int:
    """Record what was found, and keep the undecided rows listed. Returns how many those are."""
    first = block * BLOCK
    n_moved = moves.counts[block]
    n_undecided = 0
    for k in range(len(rows)):
        label = np.int32(found.labels[k])
        if label < 0:
            rows[np.uint64(n_undecided)] = rows[k]
            n_undecided += 1
            continue
        i = np.uint64(first + rows[k])
        old_label = state.labels[i]
        if old_label != label and old_label >= 0:
            moves.rows[np.uint64(first + n_moved)] = rows[k]
            moves.old_labels[np.uint64(first + n_moved)] = old_label
            n_moved += 1
        state.labels[i] = label
        state.margin[i] = found.margin[k]
    moves.counts[block] = n_moved
    return n_undecided


@cache
def assignment_kernel(term: Term) -> Kernel:
    """The kernel that reassigns blocks of rows, for squared or for absolute differences."""

    def assign_blocks(
        X: np.ndarray,
        centres: np.ndarray,
        drift: np.ndarray,
        float32: Float32Centres,
        use_float32: bool,
        first_pass: bool,
        state: Assignment,
        moves: Moves,
        start: int,
        stop: int,
    ) -> None:
        """`centres` is padded to whole bands with centres at infinity."""
        p = X.shape[1]
        panel = np.empty((p, LANES))
        panel32 = np.empty((p + 4, WIDE), np.float32)
        weights = np.ones(p)
        rows = np.empty(_PADDED_BLOCK, np.int32)
        found = Assignment(np.empty(_PADDED_BLOCK), np.empty(_PADDED_BLOCK))
        for block in range(start, stop):
            first = block * BLOCK
            labels = state.labels[first : first + BLOCK]
            moves.counts[block] = 0
            if first_pass:
                count = len(labels)
                for row in range(count):
                    rows[row] = row
                    labels[row] = -1
            else:
                count = _list_expired(state.margin[first:], labels, drift, rows)
            rows[count : count + WIDE] = 0
            if term == Term.SQUARE and use_float32:
                _estimate_nearest(X, first, rows, count, float32, drift, panel32, found)
                count = _commit(found, block, rows[:count], state, moves)
            _measure_nearest(
                term, X, first, rows, count, centres, drift, state.labels, panel, weights, found
            )
            _commit(found, block, rows[:count], state, moves)

    return allocating_kernel(assign_blocks)
