"""What spss.cluster returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.missing import with_gaps
from matclust._compat.scalars import number, whole_number
from matclust._compat.tables import TextTable
from matclust.errors import InputError, InputTypeError
from matclust.hierarchy._cuts import by_first_appearance, cut_at, cut_into, highest_below
from matclust.hierarchy._tree import Tree
from matclust.hierarchy._tree_arguments import write_tree
from matclust.hierarchy.dendrogram import dendrogram
from matclust.spss._schedule import schedule
from matclust.spss.output import Output, case_table, decimals, integers, table_of

_BAD_COUNT = "matclust:BadClusterCount"
_HEADINGS = (
    "Stage",
    "Combined\nCluster 1",
    "Combined\nCluster 2",
    "Coefficients",
    "First Appears\nCluster 1",
    "First Appears\nCluster 2",
    "Next\nStage",
)


def read_counts(value: Any, most: int) -> list[int]:
    """One number of clusters, or several."""
    name = "A number of clusters"
    counts = [whole_number(k, name, _BAD_COUNT) for k in vector(value, name)]
    if not counts or max(counts) > most:
        raise InputError(_BAD_COUNT, f"Give numbers of clusters from 1 to {most}.")
    return counts


class Hierarchy(Output):
    """A hierarchical cluster analysis. It prints as its schedule, and any memberships asked for.

    coefficients: one for each stage.
    rescaled: the same stretched over the dendrogram's axis from 0 to 25, and at least 1.
    """

    def __init__(
        self,
        tree: Tree,
        coefficients: np.ndarray,
        kept: np.ndarray | None,
        names: list[str] | None,
        noun: str,
        method: str,
        measure: str,
        counts: Sequence[int],
    ) -> None:
        low = tree.heights.min()
        span = np.ptp(tree.heights)
        self.coefficients = coefficients
        shares = (tree.heights - low) / span if span else np.ones(tree.leaves - 1)
        self.rescaled = np.maximum(25 * shares, 1)
        self._tree = Tree(tree.children, self.rescaled.copy())
        self._kept, self._names, self._noun = kept, names, noun
        self._numbers = 1 + (np.arange(tree.leaves) if kept is None else np.flatnonzero(kept))
        self._method, self._measure, self._counts = method, measure, counts

    @property
    def schedule(self) -> np.ndarray:
        """The agglomeration schedule, with the seven columns of `schedule_table`."""
        combined, _, first_appears, next_stage = schedule(self._tree)
        stages = np.arange(1, self._tree.leaves)
        return np.column_stack(
            [stages, self._numbers[combined], self.coefficients, first_appears + 1, next_stage + 1]
        )

    def membership(self, k: Any = None, *, cut: Any = None) -> np.ndarray:
        """Each case's cluster, numbered by first appearance; NaN for a case that was left out.

        k: the number of clusters. Several, such as range(2, 5), give a column each.
        cut: instead of k, a place on the dendrogram's axis, from 0 to 25.
        """
        if (k is None) == (cut is None):
            raise InputTypeError(_BAD_COUNT, "Give either k, or the cut on the axis from 0 to 25.")
        if cut is not None:
            return with_gaps(self._cut(cut), self._kept)
        counts = read_counts(k, self._tree.leaves)
        solutions = [by_first_appearance(cut_into(self._tree, count)) for count in counts]
        return with_gaps(np.column_stack(solutions) if np.ndim(k) else solutions[0], self._kept)

    def _cut(self, cut: Any) -> np.ndarray:
        if not 0 <= (cut := number(cut, "cut")) <= 25:
            raise InputError("matclust:BadCut", f"cut must be from 0 to 25; it is {cut:g}.")
        highest = highest_below(self._tree, self._tree.heights)
        return by_first_appearance(cut_at(self._tree, highest, cut))

    def schedule_table(self) -> TextTable:
        """The agglomeration schedule. A cluster goes by its lowest case number."""
        cells = [(decimals if at == 3 else integers)(c) for at, c in enumerate(self.schedule.T)]
        note = f"{self._method}, on {self._measure}; {self._tree.leaves} {self._noun.lower()}s"
        if self._kept is not None:
            note += f", and {len(self._kept) - self._tree.leaves} with missing values left out"
        columns = list(zip(_HEADINGS, cells, strict=True))
        return table_of("Agglomeration Schedule", columns, note + ".")

    def membership_table(self, k: Any = None, *, cut: Any = None) -> TextTable:
        """What `membership` gives, beside each case's number and name."""
        solutions = np.atleast_2d(self.membership(k, cut=cut).T)
        columns = [(f"{np.nanmax(each):.0f} Clusters", integers(each)) for each in solutions]
        return case_table(self._noun, self._names, columns)

    def dendrogram(self, ax: Any = None, *, cut: Any = None) -> Any:
        """Draw the tree on its side, in `ax` or the current axes, and return the axes.

        cut: a place on the axis at which to draw a line, and to colour the clusters.
        """
        from matclust.spss._rescaled_axis import axes_for, rescaled_axis

        clusters = None if cut is None else self._cut(cut)
        labels = [
            f"{self._names[case - 1]}  {case:2}" if self._names else str(case)
            for case in self._numbers.tolist()
        ]
        axes = axes_for(ax, len(labels))
        Z = write_tree(self._tree)
        dendrogram(axes, Z, 0, Orientation="right", Labels=labels, ClusterIndices=clusters)
        rescaled_axis(axes, self._method, None if cut is None else number(cut, "cut"))
        return axes

    def _tables(self) -> list[TextTable]:
        asked = [self.membership_table(self._counts)] if self._counts else []
        return [self.schedule_table(), *asked]
