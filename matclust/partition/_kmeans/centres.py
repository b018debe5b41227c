"""Kernels for the clusters' column sums, and for the distances from rows to their own centres."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, Vector, absolute, load, reduce_sum, splat
from matclust.distance._terms import Term

BLOCK = 1024  # Rows that a thread takes together.

# Unsigned indices spare the compiled loops a test for negative ones.


class Moves(NamedTuple):
    """The rows that changed cluster. Block b lists its own from the index b * BLOCK on."""

    rows: np.ndarray  # Counted from the start of the block.
    old_labels: np.ndarray
    counts: np.ndarray  # How many each block lists.


@inlined
def term_of(term: Term, differences: Vector) -> Vector:
    """The squares or the magnitudes of some differences."""
    return differences * differences if term == Term.SQUARE else absolute(differences)


@inlined
def row_distance(term: Term, X: np.ndarray, row: int, centres: np.ndarray, label: int) -> float:
    """The sum of squared, or of absolute, differences between a row and a centre."""
    p = X.shape[1]
    vectorised = p - p % LANES
    distance = 0.0
    if vectorised:
        sums = splat(0.0)
        for column in range(0, vectorised, LANES):
            differences = load(X, row * p + column) - load(centres, label * p + column)
            sums = sums + term_of(term, differences)
        distance = reduce_sum(sums)
    i, c = np.uint64(row), np.uint64(label)
    for column in range(vectorised, p):
        difference = np.float64(X[i, np.uint64(column)]) - centres[c, np.uint64(column)]
        distance += difference * difference if term == Term.SQUARE else abs(difference)
    return distance


@inlined
def _add_row(X: np.ndarray, row: int, sign: float, sums: np.ndarray, label: int) -> None:
    i, c = np.uint64(row), np.uint64(label)
    p = X.shape[1]
    for column in range(p):
        sums[c, column] += sign * np.float64(X[i, column])
    sums[c, p] += sign


@kernel
def apply_moves(X: np.ndarray, labels: np.ndarray, moves: Moves, sums: np.ndarray) -> None:
    """Take each moved row from its old cluster's sums, and add it to its new one's."""
    for block in range(len(moves.counts)):
        first = block * BLOCK
        for move in range(first, first + moves.counts[block]):
            row = first + moves.rows[move]
            _add_row(X, row, -1.0, sums, moves.old_labels[move])
            _add_row(X, row, 1.0, sums, labels[row])


@kernel
def add_rows(X: np.ndarray, labels: np.ndarray, sums: np.ndarray, start: int, stop: int) -> None:
    """For equal parts of X: the column sums, and last the size, of each cluster."""
    for part in range(start, stop):
        part_sums = sums[part]
        for row in range(len(X) * part // len(sums), len(X) * (part + 1) // len(sums)):
            _add_row(X, row, 1.0, part_sums, labels[np.uint64(row)])


def own_distances(term: Term, X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The distance from each row to its own centre."""
    out = np.empty(len(X))
    parallel_for(
        _fill_own_distances, len(X), X.size / 2 + 2 * len(X), term, X, centres, labels, out
    )
    return out


@kernel
def _fill_own_distances(
    term: Term,
    X: np.ndarray,
    centres: np.ndarray,
    labels: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for row in range(start, stop):
        out[row] = row_distance(term, X, row, centres, labels[np.uint64(row)])


@kernel
def farthest_row(
    distances: np.ndarray, labels: np.ndarray, movable: np.ndarray
) -> tuple[float, int]:
    """The greatest distance in a movable cluster, and the first row that has it."""
    greatest, farthest = -1.0, 0
    for row in range(len(distances)):
        if distances[row] > greatest and movable[labels[row]]:
            greatest, farthest = distances[row], row
    return greatest, farthest
