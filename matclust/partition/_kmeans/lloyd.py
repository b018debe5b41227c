"""k-means' batch step: each row goes to its nearest centre, unless bounds show that it stays.

The bounds are Hamerly's, in lengths that keep the triangle inequality. A row's key is how much
nearer its own centre was than any other, plus how far the centres had travelled by then; it needs
another look only once they have travelled further than its key.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, allocating_kernel, helper, inlined
from matclust._runtime.listing import append, held
from matclust._runtime.simd import (
    LANES,
    Vector,
    absolute,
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
from matclust.distance._estimates import WIDE, error_share, fill_half, two_nearest
from matclust.distance._pairwise_kernels import BAND, band_sums
from matclust.distance._terms import SQUARE
from matclust.partition._kmeans.centres import (
    APART,
    BLOCK,
    DOWN,
    OTHERS,
    TRAVEL,
    UP,
    between,
    length,
)

# What is found for each listed row of a block: its label, its key and its lower bound.
LABEL, KEY, LOWER = range(3)
_ROOM = BLOCK + WIDE


@inlined
def _doubtful(keys: np.ndarray, labels: np.ndarray, travel: np.ndarray, rows: np.ndarray) -> int:
    """List the rows of a block that their keys do not settle. Returns how many."""
    count = 0
    for at in range(0, len(labels), LANES):
        limits = gather(travel, 0, load_before(labels, 0, at, len(labels), 0.0))
        unsure = ~(load_before(keys, 0, at, len(labels), 0.0) > limits)
        count = append(rows, count, at, unsure & (lane_numbers() < len(labels) - at))
    return count


@inlined
def _tighten(
    term: int,
    X: np.ndarray,
    C: np.ndarray,
    guide: np.ndarray,
    labels: np.ndarray,
    bounds: np.ndarray,
    first: int,
    rows: np.ndarray,
    count: int,
    gaps: np.ndarray,
) -> int:
    """Strike off the rows that one distance, to their own centre, settles. Returns the rest."""
    settled = 0
    gaps[:count] = 0.0
    for k in range(count):
        row = first + rows[k]
        i, c = np.uint64(row), np.uint32(labels[np.uint64(row)])
        upper = length(term, between(term, X, row, C, int(c))) * UP
        gaps[k] = max(bounds[1, i] - guide[OTHERS, c], guide[APART, c] - upper) - upper
        bounds[0, i] = gaps[k] + guide[TRAVEL, c] * DOWN
        settled += gaps[k] > 0
        if k == 31 and settled < 16:  # It does not pay in this block.
            break
    kept = 0
    for at in range(0, count, LANES):
        lanes, more = held(~(load(gaps, at) > 0.0) & (lane_numbers() < count - at))
        store(rows, kept, gather(rows, at, lanes))
        kept += more
    return kept


@inlined
def _note(
    label: Vector, upper: Vector, lower: Vector, guide: np.ndarray, found: np.ndarray, at: int
) -> None:
    k, lower = guide.shape[1], lower * DOWN
    store(found, LABEL * _ROOM + at, label)
    store(found, KEY * _ROOM + at, lower - upper * UP + gather(guide, TRAVEL * k, label) * DOWN)
    store(found, LOWER * _ROOM + at, lower + gather(guide, OTHERS * k, label) * DOWN)


@helper
def _estimate(
    X: np.ndarray,
    first: int,
    rows: np.ndarray,
    count: int,
    estimator: tuple[np.ndarray, np.ndarray, float],
    guide: np.ndarray,
    panel: np.ndarray,
    found: np.ndarray,
) -> None:
    """Find the listed rows' centres in single precision. The label is -1 where that is unsure."""
    (frame, rough, greatest), p = estimator, X.shape[1]
    out, unit = panel[p + 1 :], 1 / frame[p]
    for at in range(0, count, WIDE):
        for half in (0, LANES):
            fill_half(X, first, load(rows, at + half), frame, panel, half)
        two_nearest(rough, panel, out)
        for half in (0, LANES):
            squares = load(panel, p * WIDE + half)
            error = (squares + greatest) * error_share(p)
            upper = sqrt(load(out, WIDE + half) + squares + error) * unit
            lower = sqrt(load(out, 2 * WIDE + half) + squares - error) * unit
            _note(load(out, half), upper, lower, guide, found, at + half)
            sure = (lower > upper) & (squares < 1e30)
            store(found, at + half, where(sure, load(out, half), -1.0))


@inlined
def _rank(
    new: Vector, centre: int, best: Vector, second: Vector, label: Vector
) -> tuple[Vector, Vector, Vector]:
    return minimum(new, best), minimum(maximum(new, best), second), where(new < best, centre, label)


@inlined
def _measure(
    term: int,
    X: np.ndarray,
    first: int,
    rows: np.ndarray,
    count: int,
    C: np.ndarray,
    guide: np.ndarray,
    labels: np.ndarray,
    panel: np.ndarray,
    ones: np.ndarray,
    found: np.ndarray,
) -> None:
    """Find the listed rows' centres exactly. A row moves only to a strictly nearer one."""
    p = X.shape[1]
    for at in range(0, count, LANES):
        places = load(rows, at)
        for column in range(p):
            store(panel, column * LANES, gather(X, first * p + column, places * p))
        best = second = splat(np.inf)
        label = splat(0.0)
        for band in range(0, len(C), BAND):
            a, b, c, d = band_sums(term, C, band, panel, 0, ones, 2.0)
            best, second, label = _rank(a, band, best, second, label)
            best, second, label = _rank(b, band + 1, best, second, label)
            best, second, label = _rank(c, band + 2, best, second, label)
            best, second, label = _rank(d, band + 3, best, second, label)
        if any_lane(best == second):
            old, own = gather(labels, first, places), splat(0.0)
            for column in range(p):
                gaps = load(panel, column * LANES) - gather(C, column, maximum(old, 0.0) * p)
                own = own + (gaps * gaps if term == SQUARE else absolute(gaps))
            label = where((own == best) & (old >= 0.0), old, label)
        if term == SQUARE:
            best, second = sqrt(best), sqrt(second)
        _note(label, best, second, guide, found, at)


@helper
def _settle(
    found: np.ndarray,
    first: int,
    rows: np.ndarray,
    labels: np.ndarray,
    bounds: np.ndarray,
    moves: np.ndarray,
    moved: int,
) -> tuple[int, int]:
    """Record what was found, and list the rows still open. Returns those, and the moves so far."""
    still = 0
    for k in range(len(rows)):
        i, label = np.uint64(first + rows[k]), np.int32(found[LABEL, k])
        if label < 0:
            rows[np.uint64(still)] = rows[k]
            still += 1
            continue
        if label != labels[i] >= 0:
            moves[np.uint64(first + moved), 0] = rows[k]
            moves[np.uint64(first + moved), 1] = labels[i]
            moved += 1
        labels[i], bounds[0, i], bounds[1, i] = label, found[KEY, k], found[LOWER, k]
    return still, moved


@cache
def assigner(term: int, estimated: bool) -> Kernel:
    """The kernel that reassigns blocks of rows, for squared or for absolute differences."""

    def assign(
        X: np.ndarray,
        C: np.ndarray,
        guide: np.ndarray,
        estimator: tuple[np.ndarray, np.ndarray, float],
        fresh: bool,
        labels: np.ndarray,
        bounds: np.ndarray,
        moves: np.ndarray,
        counts: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Each block lists its `counts` of moves: the row, and the label that it had.

        C is filled up to whole bands with centres at infinity.
        """
        p = X.shape[1]
        panel, singles = np.empty((p, LANES)), np.empty((p + 4, WIDE), np.float32)
        rows, ones, found = np.empty(_ROOM, np.int32), np.ones(p), np.empty((3, _ROOM))
        for block in range(start, stop):
            first, moved = block * BLOCK, 0
            own = labels[first : first + BLOCK]
            count = len(own)
            if fresh:
                for row in range(count):
                    rows[row], own[row] = row, -1
            else:
                count = _doubtful(bounds[0, first:], own, guide[TRAVEL], rows)
                if C.size > 128:
                    count = _tighten(
                        term, X, C, guide, labels, bounds, first, rows, count, found[0]
                    )
            rows[count : count + WIDE] = 0
            if estimated:
                _estimate(X, first, rows, count, estimator, guide, singles, found)
                count, moved = _settle(found, first, rows[:count], labels, bounds, moves, moved)
            _measure(term, X, first, rows, count, C, guide, labels, panel, ones, found)
            counts[block] = _settle(found, first, rows[:count], labels, bounds, moves, moved)[1]

    return allocating_kernel(assign)
