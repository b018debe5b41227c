"""DBSCAN (Ester, Kriegel, Sander and Xu 1996) from tiles of the matrix of who neighbours whom.

Clusters are the connected groups of core points, numbered from 1 by their first rows. A border
point takes the lowest number among its core neighbours. No list of neighbours is kept.
"""

from __future__ import annotations

import threading
from collections.abc import Callable

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.progress import Progress
from matclust._runtime.union_find import find, union
from matclust.distance._arguments import Handle
from matclust.distance._pairwise import Metric
from matclust.graph._components import component_numbers
from matclust.neighbours._tiles import Tile, for_each_tile, row_batches

NOISE = -1

# Is given some queries, some targets, and the matrix of which are neighbours.
Visit = Callable[[np.ndarray, np.ndarray, np.ndarray], None]
# Visits every query of one list of rows, against another. A visit gets positions in those lists.
Scan = Callable[[np.ndarray, np.ndarray, Visit], None]


def scan_distances(metric: Metric | Handle, X: np.ndarray, epsilon: float) -> Scan:
    """Neighbours by measuring."""

    def scan(queries: np.ndarray, targets: np.ndarray, visit: Visit) -> None:
        def compare(tile: Tile) -> None:
            visit(tile.queries, tile.rows, tile.distances <= epsilon)

        points = X[targets]
        Y = points if queries is targets else X[queries]
        for_each_tile(metric, points, Y, compare, radius=epsilon)

    return scan


def scan_matrix(adjacent: np.ndarray) -> Scan:
    """Neighbours from a square logical matrix."""

    def scan(queries: np.ndarray, targets: np.ndarray, visit: Visit) -> None:
        positions = np.arange(len(adjacent))
        with Progress("dbscan", len(queries)) as progress:
            for batch in row_batches(len(queries), len(adjacent)):
                near = adjacent[queries[batch]]
                if len(targets) < len(adjacent):
                    near = near.take(targets, axis=1)
                visit(positions[batch], positions[: len(targets)], near)
                progress.reach(batch.stop)

    return scan


@kernel
def _join_neighbours(
    parent: np.ndarray, queries: np.ndarray, targets: np.ndarray, near: np.ndarray
) -> None:
    for i in range(len(queries)):
        root = find(parent, queries[i])
        for j in range(len(targets)):
            if near[i, j] & (parent[np.uint64(targets[j])] != root):
                root = union(parent, root, targets[j])


def label_by_tiles(n: int, scan: Scan, minpts: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and which rows are core points."""
    all_rows = np.arange(n)
    counts = np.zeros(n, np.int64)
    labels = np.full(n, NOISE)

    def count(queries: np.ndarray, _: np.ndarray, near: np.ndarray) -> None:
        counts[queries] = near.sum(axis=1, dtype=np.int32)

    scan(all_rows, all_rows, count)
    core = np.flatnonzero(counts >= minpts)
    others = np.flatnonzero((counts > 0) & (counts < minpts))
    parent = np.arange(len(core))
    lock = threading.Lock()

    def join(queries: np.ndarray, targets: np.ndarray, near: np.ndarray) -> None:
        with lock:
            _join_neighbours(parent, queries, targets, near)

    def attach(queries: np.ndarray, targets: np.ndarray, near: np.ndarray) -> None:
        i, j = np.divmod(np.flatnonzero(near), len(targets))
        lowest = np.full(len(queries), n + 1)
        np.minimum.at(lowest, i, labels[core[targets[j]]])
        labels[others[queries]] = np.where(lowest > n, NOISE, lowest)

    if len(core):
        scan(core, core, join)
        labels[core] = component_numbers(parent) + 1
        scan(others, core, attach)
    return labels, counts >= minpts
