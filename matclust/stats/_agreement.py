"""How far two labellings of the same rows agree, whatever numbers they use."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._compat.counting import distinct


class Overlap(NamedTuple):
    """The cells of a cross-table that are not empty, each with its level on either side."""

    first: np.ndarray
    second: np.ndarray
    counts: np.ndarray
    cells: np.ndarray  # The cell of each row.

    @staticmethod
    def of(a: np.ndarray, b: np.ndarray) -> Overlap:
        """The overlap of two label vectors. NaN is a label like any other."""
        first, second = (distinct(labels)[1] for labels in (a, b))
        width = int(second.max()) + 1
        pairs, cells = distinct(first.astype(np.int64, copy=False) * width + second)
        return Overlap(pairs // width, pairs % width, np.bincount(cells), cells)

    @property
    def same(self) -> bool:
        """Whether both group the rows alike."""
        return bool(len(self.counts) == self.first.max() + 1 == self.second.max() + 1)

    def moved(self) -> np.ndarray:
        """The fewest rows that must change cluster to turn one grouping into the other.

        >>> Overlap.of(np.array([1, 1, 1, 2, 2]), np.array([7, 7, 5, 5, 5])).moved()
        array([2])
        """
        largest_first = np.lexsort((-self.counts, self.first))
        partner = self.second[largest_first[np.unique(self.first, return_index=True)[1]]]
        if len(np.unique(partner)) < len(partner):
            partner = self._best_partners(len(partner))
        return np.flatnonzero((partner[self.first] != self.second)[self.cells])

    def _best_partners(self, levels: int) -> np.ndarray:
        from scipy.sparse import csr_array, eye_array, hstack
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        # A spare column for each level lets it go without a partner.
        shared = csr_array((self.counts + 1.0, (self.first, self.second)))
        choices = hstack([shared, eye_array(levels)], format="csr")
        return np.asarray(min_weight_full_bipartite_matching(choices, maximize=True)[1])

    def adjusted_rand(self) -> float:
        """Hubert and Arabie's index: 1 for the same grouping, and about 0 for unrelated ones."""
        if self.same:
            return 1.0
        sides = (np.bincount(levels, self.counts) for levels in (self.first, self.second))
        both, a, b, total = (
            float(sizes @ (sizes - 1.0))
            for sizes in (self.counts, *sides, np.array([len(self.cells)]))
        )
        chance = a * b / total
        return (both - chance) / ((a + b) / 2 - chance)
