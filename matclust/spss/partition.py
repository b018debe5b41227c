"""What spss.quick_cluster returns."""

from __future__ import annotations

import numpy as np

from matclust._compat.missing import with_gaps
from matclust._compat.tables import TextTable
from matclust._runtime.scaling import rescaled
from matclust.spss._anova import Anova
from matclust.spss._quick import Iterations, squares_between
from matclust.spss.cases import Cases
from matclust.spss.output import Output, case_table, decimals, integers, table_of


class Partition(Output):
    """A k-means cluster analysis. It prints as its tables, but for those of cases and distances.

    Attributes
    ----------
    initial_centers, final_centers : (k, p) ndarray
        A centre in each row.
    history : ndarray
        How far each centre moved, with a row for each iteration.
    iterations, converged : int and bool
        How many iterations there were, and whether the centres came to rest.
    counts : (k,) ndarray
        The cases in each cluster.
    membership, distances : (n,) ndarray
        Each case's cluster, from 1, and its distance from the final centre. Both are NaN for a
        case that was left out.
    """

    def __init__(
        self, cases: Cases, start: np.ndarray, moves: Iterations, anova: Anova, exponent: int
    ) -> None:
        self.initial_centers = rescaled(start, -exponent)
        self.final_centers = rescaled(moves.centres, -exponent)
        self.history = rescaled(moves.shifts, -exponent)
        self.iterations = len(moves.shifts)
        self.converged = bool(moves.converged)
        self.counts = np.bincount(moves.labels, minlength=len(start)).astype(np.int64)
        self.membership = with_gaps(np.add(moves.labels, 1, dtype=np.int64), cases.kept)
        self.distances = with_gaps(rescaled(np.sqrt(anova.by_case), -exponent), cases.kept)
        self._least_gap = rescaled(np.array([moves.least_gap]), -exponent)
        self._names, self._variables = cases.names, cases.variables
        self._anova, self._exponent = anova, exponent

    @property
    def center_distances(self) -> np.ndarray:
        """The distance between each two final centres, k-by-k."""
        squares = squares_between(rescaled(self.final_centers, self._exponent), 0)
        return rescaled(np.sqrt(squares), -self._exponent)

    @property
    def anova(self) -> np.ndarray:
        """A row for each variable, with the six columns of `anova_table`."""
        found = self._anova
        cluster, error = rescaled(found.mean_squares, -2 * self._exponent)
        cluster_freedom, error_freedom = found.freedom
        return np.column_stack([cluster, cluster_freedom, error, error_freedom, found.F, found.p])

    def _centers_table(self, title: str, C: np.ndarray) -> TextTable:
        header = ["Variable", *(f"Cluster {j}" for j in range(1, len(C) + 1))]
        rows = [[name, *decimals(row)] for name, row in zip(self._variables, C.T, strict=True)]
        return TextTable(header, rows, f"{title} Cluster Centers", left=(0,))

    def initial_centers_table(self) -> TextTable:
        """The initial centres, with a column for each as in SPSS."""
        return self._centers_table("Initial", self.initial_centers)

    def final_centers_table(self) -> TextTable:
        """The final centres, with a column for each as in SPSS."""
        return self._centers_table("Final", self.final_centers)

    def history_table(self) -> TextTable:
        """How far each centre moved in each iteration, and why they stopped."""
        columns = [(f"Cluster {j}", decimals(row)) for j, row in enumerate(self.history.T, 1)]
        note = f"{'Converged' if self.converged else 'Stopped, without converging,'} at iteration "
        note += f"{self.iterations}."
        if len(self.counts) > 1:
            note += f" The closest initial centers are {decimals(self._least_gap)[0]} apart."
        numbers = ("Iteration", integers(np.arange(1, self.iterations + 1)))
        return table_of("Iteration History: Change in Cluster Centers", [numbers, *columns], note)

    def counts_table(self) -> TextTable:
        """The cases in each cluster, and how many were valid and missing."""
        valid = self.counts.sum()
        names = [*(f"Cluster {j}" for j in range(1, len(self.counts) + 1)), "Valid", "Missing"]
        counts = integers(np.append(self.counts, [valid, len(self.membership) - valid]))
        return table_of(
            "Number of Cases in each Cluster", [("", names), ("Cases", counts)], left=(0,)
        )

    def membership_table(self) -> TextTable:
        """Each case's cluster, and its distance from that cluster's centre."""
        columns = [("Cluster", integers(self.membership)), ("Distance", decimals(self.distances))]
        return case_table("Case", self._names, columns)

    def anova_table(self) -> TextTable:
        """For each variable, the mean squares between and within clusters, F and its tail area."""
        header = ("Variable", "Cluster\nMean Square", "df", "Error\nMean Square", "df", "F", "Sig.")
        rows = []
        for name, row in zip(self._variables, self.anova, strict=True):
            cluster, error = decimals(row[[0, 2]])
            first, second = integers(row[[1, 3]])
            tail = "." if np.isnan(row[5]) else f"{row[5]:.3f}"
            rows.append([name, cluster, first, error, second, *decimals(row[4:5]), tail])
        note = "The clusters were chosen to differ, so F describes them and Sig. tests nothing."
        return TextTable(header, rows, "ANOVA", note, (0,))

    def _tables(self) -> list[TextTable]:
        return [
            self.initial_centers_table(),
            *([self.history_table()] if self.iterations else []),
            self.final_centers_table(),
            *([self.anova_table()] if len(self.counts) > 1 else []),
            self.counts_table(),
        ]
