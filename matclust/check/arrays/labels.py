"""Compares results whose clusters may be numbered differently: labels and centroids."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np

from matclust.check.arrays.comparison import Comparison, difference
from matclust.check.arrays.tolerance import Reference, is_whole
from matclust.errors import listed
from matclust.stats._agreement import Overlap


def count_labels(labels: np.ndarray, first: int = 1) -> int:
    """k, if a vector holds each of k numbers from `first` up and repeats one; otherwise 0."""
    if not is_whole(labels) or not len(known := labels[~np.isnan(labels)]):
        return 0
    if known.min() != first or known.max() - first + 1 >= len(known):
        return 0
    sizes = np.bincount(known.astype(np.int64) - first)
    return len(sizes) if sizes.all() else 0


def are_cuts(table: np.ndarray) -> bool:
    """Whether `table` is one column of labels, or several that are cuts of one tree."""
    counts = []
    for column in table.T:
        counts.append(count_labels(column))
        if not counts[-1]:
            return False
    order = np.argsort(counts)
    return all(
        len(Overlap.of(table[:, coarse], table[:, fine]).counts) == counts[fine]
        for coarse, fine in pairwise(order)
    )


def relabelled(theirs: np.ndarray, ours: np.ndarray, any_numbers: bool) -> Comparison | None:
    """The record for two tables of labels, if each column groups the rows alike in both."""
    mappings = []
    for a, b in zip(theirs.T, ours.T, strict=True):
        known = ~np.isnan(a)
        if not (any_numbers or count_labels(b) or count_labels(b, 0)):
            return None
        if (np.isnan(b) == known).any() or not Overlap.of(a, b).same:
            return None
        rows = np.unique(a[known], return_index=True)[1]
        mappings.append(dict(zip(map(int, a[known][rows]), map(int, b[known][rows]), strict=True)))
    if len(mappings) > 1:
        return Comparison("relabelled", "The clusters are the same, with other numbers.", mappings)
    return renumbered("The clusters are the same, with other numbers", mappings[0])


def renumbered(start: str, mapping: dict[int, int]) -> Comparison:
    """The record for clusters that only have other numbers."""
    pairs = ", ".join(f"{a} -> {b}" for a, b in list(mapping.items())[:8])
    more = ", ..." if len(mapping) > 8 else ""
    return Comparison("relabelled", f"{start} (MATLAB -> Python): {pairs}{more}.", mapping)


def regrouped(theirs: Reference, ours: np.ndarray) -> Comparison | None:
    """The record for the first column of labels that groups the rows differently."""
    for column, (a, b) in enumerate(zip(theirs.values.T, ours.T, strict=True)):
        overlap = Overlap.of(a, b)
        moved = np.union1d(overlap.moved(), np.flatnonzero(np.isnan(a) != np.isnan(b)))
        if len(moved):
            index = overlap.adjusted_rand()
            more = (
                f"Whatever the numbering, {listed('row', moved)} "
                f"{'is' if len(moved) == 1 else 'are'} in another cluster; the adjusted Rand "
                f"index is {min(index, 0.9999):.4f}."
            )
            found = difference(theirs, ours, (int(moved[0]), column), more)
            return replace(found, moved=moved + 1, adjusted_rand=index)
    return None


def row_mapping(theirs: Reference, ours: np.ndarray) -> dict[int, int] | None:
    """Python's row for each of MATLAB's, from 1, if the tables hold the same rows."""
    free, mapping = np.ones(len(ours), bool), {}
    for row in range(len(ours)):
        fitting = np.flatnonzero(free & ~theirs.wrong(ours, row).any(axis=1))
        if not len(fitting):
            return None
        free[fitting[0]], mapping[row + 1] = False, int(fitting[0]) + 1
    return mapping
