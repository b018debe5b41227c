"""k-means' batch step: each row goes to its nearest centre, unless bounds show that it stays.

The bounds are Hamerly's, in lengths that keep the triangle inequality. A row's key is how much
nearer its own centre was than any other, plus how far the centres had travelled by then; it needs
another look only once they have travelled further than its key.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust.kernels.distances import BAND, band_sums
from matclust.kernels.jit import Kernel, allocating_kernel, helper, inlined, kernel
from matclust.kernels.simd import (
    LANES,
    absolute,
    greater,
    lesser,
    load,
    root,
    splat,
    store,
    total,
    where,
)
from matclust.kernels.terms import SQUARE

BLOCK = 1024  # The rows that are looked at together.

# For each centre: its own path plus OTHERS; the sum of the longest steps of any other; and the
# length to the nearest other.
TRAVEL, OTHERS, APART = range(3)

_UP, _DOWN = 1 + 1e-10, 1 - 1e-10  # Far more than rounding, so that a bound is never too bold.


@inlined
def between(term: int, X: np.ndarray, row: int, C: np.ndarray, centre: int) -> float:
    """The sum of squared, or of absolute, differences between a row and a centre."""
    p, result = X.shape[1], 0.0
    whole = p - p % LANES
    if whole:
        sums = splat(0.0)
        for column in range(0, whole, LANES):
            gaps = load(X, row * p + column) - load(C, centre * p + column)
            sums = sums + (gaps * gaps if term == SQUARE else absolute(gaps))
        result = total(sums)
    i, c = np.uint64(row), np.uint64(centre)
    for column in range(whole, p):
        gap = np.float64(X[i, np.uint64(column)]) - C[c, np.uint64(column)]
        result += gap * gap if term == SQUARE else abs(gap)
    return result


@inlined
def length(term: int, distance: float) -> float:
    """A distance as a length that keeps the triangle inequality."""
    return np.sqrt(distance) if term == SQUARE else distance


@kernel
def steer(term: int, new: np.ndarray, used: np.ndarray, guide: np.ndarray, spaced: bool) -> None:
    """Move the centres in `used` to `new`, and note how far. A NaN centre goes to infinity."""
    k, longest, second, leader = len(new), 0.0, 0.0, 0
    for c in range(k):
        dropped = new[c, 0] != new[c, 0]
        step = 0.0 if dropped else length(term, between(term, new, c, used, c)) * _UP
        guide[TRAVEL, c] += step
        guide[APART, c] = np.inf if spaced else 0.0
        second, leader = max(second, min(step, longest)), c if step > longest else leader
        longest = max(longest, step)
        for column in range(new.shape[1]):
            used[c, column] = np.inf if dropped else new[c, column]
    for c in range(k):
        guide[TRAVEL, c] += second if c == leader else longest
        guide[OTHERS, c] += second if c == leader else longest
        for other in range(c if spaced else 0):
            apart = length(term, between(term, used, c, used, other)) * _DOWN
            if apart < guide[APART, c]:
                guide[APART, c] = apart
            if apart < guide[APART, other]:
                guide[APART, other] = apart


@inlined
def _doubtful(
    term: int,
    X: np.ndarray,
    C: np.ndarray,
    guide: np.ndarray,
    labels: np.ndarray,
    bounds: np.ndarray,
    first: int,
    rows: np.ndarray,
) -> int:
    """List the rows of a block that the bounds do not settle. Returns how many."""
    count, keys, travel = 0, bounds[0, first:], guide[TRAVEL]
    own = labels[first : first + len(rows)]
    for k in range(len(own)):
        rows[np.uint64(count)] = first + k
        count += not keys[k] > travel[np.uint32(own[k])]
    kept = 0
    for k in range(count):
        row = rows[k]
        c = labels[row]
        upper = length(term, between(term, X, row, C, c)) * _UP
        lower = max(bounds[1, row] - guide[OTHERS, c], guide[APART, c] - upper)
        bounds[0, row] = lower - upper + travel[c] * _DOWN
        rows[np.uint64(kept)] = row
        kept += not lower > upper
    return kept


@inlined
def _nearest(term: int, C: np.ndarray, panel: np.ndarray, ones: np.ndarray, io: np.ndarray) -> None:
    """From eight rows' labels in `io`: their new labels, and the two least lengths."""
    old = load(io, 0)
    best = second = own = splat(np.inf)
    label = splat(0.0)
    for band in range(0, len(C), BAND):
        a, b, c, d = band_sums(term, C, band, panel, 0, ones, 2.0)
        for centre in range(band, min(band + BAND, len(C))):
            own = where(old == centre, a, own)
            label = where(a < best, centre, label)
            second, best = lesser(greater(a, best), second), lesser(a, best)
            a, b, c = b, c, d
    store(io, 0, where(best < own, label, old))
    store(io, LANES, root(best) if term == SQUARE else best)
    store(io, 2 * LANES, root(second) if term == SQUARE else second)


@cache
def assigner(term: int) -> Kernel:
    """The kernel that reassigns blocks of rows, for squared or for absolute differences."""

    def assign(
        X: np.ndarray,
        C: np.ndarray,
        guide: np.ndarray,
        fresh: bool,
        labels: np.ndarray,
        bounds: np.ndarray,
        moves: np.ndarray,
        counts: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Each block lists its `counts` of moves: the row, and the label that it had."""
        p = X.shape[1]
        panel, ones, io = np.empty((p, LANES)), np.ones(p), np.empty((3, LANES))
        rows = np.empty(BLOCK, np.int64)
        for block in range(start, stop):
            first, moved = block * BLOCK, 0
            count = min(BLOCK, len(X) - first)
            if fresh:
                for k in range(count):
                    rows[k], labels[first + k] = first + k, -1
            else:
                count = _doubtful(term, X, C, guide, labels, bounds, first, rows)
            for at in range(0, count, LANES):
                for lane in range(LANES):
                    row = np.uint64(rows[min(at + lane, count - 1)])
                    io[0, lane] = labels[row]
                    for column in range(p):
                        panel[column, lane] = X[row, column]
                _nearest(term, C, panel, ones, io)
                for lane in range(min(LANES, count - at)):
                    row, c = np.uint64(rows[at + lane]), max(int(io[0, lane]), 0)
                    if not fresh and c != labels[row]:
                        moves[first + moved, 0], moves[first + moved, 1] = row - first, labels[row]
                        moved += 1
                    lower = io[2, lane] * _DOWN
                    labels[row] = c
                    bounds[0, row] = lower - io[1, lane] * _UP + guide[TRAVEL, c] * _DOWN
                    bounds[1, row] = lower + guide[OTHERS, c] * _DOWN
            counts[block] = moved

    return allocating_kernel(assign)


@helper
def _add(X: np.ndarray, row: int, sign: float, sums: np.ndarray, label: int) -> None:
    i, c, p = np.uint64(row), np.uint64(label), X.shape[1]
    for column in range(p):
        sums[c, column] += sign * np.float64(X[i, column])
    sums[c, p] += sign


@kernel
def add_moves(
    X: np.ndarray, labels: np.ndarray, moves: np.ndarray, counts: np.ndarray, sums: np.ndarray
) -> None:
    """Take each listed row from its old cluster's sums, and add it to its new one's."""
    for block in range(len(counts)):
        for move in range(block * BLOCK, block * BLOCK + counts[block]):
            row = block * BLOCK + moves[move, 0]
            _add(X, row, -1.0, sums, moves[move, 1])
            _add(X, row, 1.0, sums, labels[row])


@kernel
def add_rows(X: np.ndarray, labels: np.ndarray, sums: np.ndarray, start: int, stop: int) -> None:
    """Each cluster's column sums, and last its size, in each of `len(sums)` equal parts of X."""
    for part in range(start, stop):
        own = sums[part]
        for row in range(len(X) * part // len(sums), len(X) * (part + 1) // len(sums)):
            _add(X, row, 1.0, own, labels[row])


@kernel
def own_distances(
    term: int,
    X: np.ndarray,
    C: np.ndarray,
    labels: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """The distance from each row to its own centre."""
    for row in range(start, stop):
        out[row] = between(term, X, row, C, labels[row])
