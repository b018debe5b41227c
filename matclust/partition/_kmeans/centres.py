"""k-means' centres: the sums that they come from, the distances to them, and their paths."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.simd import LANES, absolute, load, reduce_sum, splat
from matclust.distance._terms import SQUARE

BLOCK = 1024  # The rows that are looked at together.

# For each centre: its own path plus OTHERS; the sum of the longest steps of any other; and the
# length to the nearest other.
TRAVEL, OTHERS, APART = range(3)

UP, DOWN = 1 + 1e-10, 1 - 1e-10  # Far more than rounding, so that a bound is never too bold.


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
        result = reduce_sum(sums)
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
        step = 0.0 if dropped else length(term, between(term, new, c, used, c)) * UP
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
            apart = length(term, between(term, used, c, used, other)) * DOWN
            if apart < guide[APART, c]:
                guide[APART, c] = apart
            if apart < guide[APART, other]:
                guide[APART, other] = apart


@inlined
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
def add_rows(
    X: np.ndarray, labels: np.ndarray, known: np.ndarray, sums: np.ndarray, start: int, stop: int
) -> None:
    """Column sums, and last the size, of each cluster not `known`, in equal parts of X."""
    for part in range(start, stop):
        own = sums[part]
        for row in range(len(X) * part // len(sums), len(X) * (part + 1) // len(sums)):
            if not known[np.uint64(labels[np.uint64(row)])]:
                _add(X, row, 1.0, own, labels[row])


@kernel
def own_distances(
    term: int,
    X: np.ndarray,
    C: np.ndarray,
    labels: np.ndarray,
    known: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """The distance from each row to its own centre, unless its cluster is `known`."""
    for row in range(start, stop):
        label = labels[np.uint64(row)]
        if not known[np.uint64(label)]:
            out[row] = between(term, X, row, C, label)


@kernel
def farthest(own: np.ndarray, labels: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
    """The greatest of `own` in a movable cluster, and the first row that has it."""
    most, place = -1.0, 0
    for row in range(len(own)):
        if own[row] > most and movable[labels[row]]:
            most, place = own[row], row
    return most, place
