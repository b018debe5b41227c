"""Picks linkage's algorithm.

The generic algorithm serves every case, and it alone settles ties. The others are faster where
nothing is tied, and hand over, by returning None, when something is.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum

import numpy as np

from matclust._runtime.resources import fits_in_memory
from matclust.distance._arguments import all_pairs
from matclust.distance._pairwise import EUCLIDEAN
from matclust.hierarchy._linkage import matrix
from matclust.hierarchy._methods import Method, Update
from matclust.hierarchy._tree import Tree

# Above this, ward, centroid and median from rows use no matrix by default, even for ties.
MAX_ROWS_FOR_MATRIX = 10_000

# With fewer rows, the generic algorithm is as quick.
_MIN_ROWS_FOR_MST = 250
_MIN_ROWS_FOR_KDTREE = 1500
_MIN_ROWS_FOR_RECIPROCAL = 4000

_SAMPLE_ROWS = 2000


class Algorithm(Enum):
    """A way to link, and the modules that hold it."""

    KDTREE = "points, with boruvka or centres"
    KDTREE_ANY_ORDER = "the same, but it takes ties in any order and does not hand over"
    MST = "mst"
    RECIPROCAL = "reciprocal"
    GENERIC = "matrix, with generic and tie_break"


def choose_algorithms(
    method: Method, n: int, *, from_points: bool, looks_tied: bool, save_memory: bool | None = None
) -> Iterator[Algorithm]:
    """The algorithms to try in turn, for n Euclidean points or for their distances.

    `save_memory` is the option SaveMemory, or None if it was not given.
    """
    if from_points and method.matrix_free and save_memory is not False:
        if save_memory or (method.squared and n > MAX_ROWS_FOR_MATRIX):
            yield Algorithm.KDTREE_ANY_ORDER
        elif n >= _MIN_ROWS_FOR_KDTREE:
            if not looks_tied:
                yield Algorithm.KDTREE
            if not fits_in_memory(_matrix_bytes(n)):
                yield Algorithm.KDTREE_ANY_ORDER
    if not looks_tied:
        if method.update == Update.SINGLE:
            if n >= _MIN_ROWS_FOR_MST:
                yield Algorithm.MST
        elif method.reducible and n >= _MIN_ROWS_FOR_RECIPROCAL and fits_in_memory(4 * n * n):
            yield Algorithm.RECIPROCAL
    yield Algorithm.GENERIC


def link_points(X: np.ndarray, method: Method, save_memory: bool | None = None) -> Tree:
    """The tree of the rows of X, by Euclidean distance."""
    n = len(X)
    tied = n >= _MIN_ROWS_FOR_MST and _has_repeats(_squares_from_first_row(X))
    y = None
    algorithms = choose_algorithms(
        method, n, from_points=True, save_memory=save_memory, looks_tied=tied
    )
    for algorithm in algorithms:
        if algorithm in (Algorithm.KDTREE, Algorithm.KDTREE_ANY_ORDER):
            tree = _run_on_points(algorithm, X, method, save_memory)
        else:
            y = all_pairs(EUCLIDEAN, X, X.dtype) if y is None else y
            tree = _run_on_matrix(algorithm, y, n, method, overwrite=True, signed=False)
        if tree is not None:
            return tree
    raise AssertionError("The generic algorithm never hands over.")


def link_distances(
    y: np.ndarray, n: int, method: Method, *, overwrite: bool = False, signed: bool = False
) -> Tree:
    """The tree of n leaves, from their distances in `pdist` order.

    y is only read, unless `overwrite`. Negative values are refused, unless `signed`.
    """
    tied = n >= _MIN_ROWS_FOR_MST and _has_repeats(y[: min(n - 1, _SAMPLE_ROWS)])
    for algorithm in choose_algorithms(method, n, from_points=False, looks_tied=tied):
        tree = _run_on_matrix(algorithm, y, n, method, overwrite, signed)
        if tree is not None:
            return tree
    raise AssertionError("The generic algorithm never hands over.")


# The faster algorithms are imported on first use, which a small script never reaches.


def _run_on_points(
    algorithm: Algorithm, X: np.ndarray, method: Method, save_memory: bool | None
) -> Tree | None:
    from matclust.hierarchy._linkage import points

    if algorithm is Algorithm.KDTREE:
        return points.link(X, method, points.OnTie.HAND_OVER)
    return points.link(X, method, points.OnTie.IGNORE if save_memory else points.OnTie.WARN)


def _run_on_matrix(
    algorithm: Algorithm, y: np.ndarray, n: int, method: Method, overwrite: bool, signed: bool
) -> Tree | None:
    if algorithm is Algorithm.MST:
        from matclust.hierarchy._linkage import mst

        return mst.link(y, n)
    if algorithm is Algorithm.RECIPROCAL:
        from matclust.hierarchy._linkage import reciprocal

        return reciprocal.link(y, n, method)
    return matrix.link(y, n, method, overwrite, signed)


def _matrix_bytes(n: int) -> int:
    """For the distances of float32 points and a float64 copy. Doubles need two thirds of it."""
    return 6 * n * n


def _squares_from_first_row(X: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        gaps = X[1:_SAMPLE_ROWS] - X[0]
        return np.einsum("ij,ij->i", gaps, gaps)


def _has_repeats(distances: np.ndarray) -> bool:
    """Whether one row's distances repeat, so that a faster algorithm would hand over anyway."""
    ordered = np.sort(distances)
    return int(np.count_nonzero(ordered[1:] == ordered[:-1])) > 1
