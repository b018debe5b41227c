"""The numbers to cluster, and how they were taken from a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from matclust.io._table import Column, Table, distinct_titles
from matclust.report.dataset.derived import MOST_ADDED, parts
from matclust.report.dataset.outliers import far_outliers
from matclust.report.dataset.roles import is_whole
from matclust.report.dataset.transpose import Transposed
from matclust.stats.zscore import zscore


@dataclass(frozen=True, kw_only=True)
class Data:
    """Some columns of a table. What is clustered are the items: complete rows, or those columns."""

    table: Table
    as_read: Sequence[Column] = ()  # Its columns, before any words in them became numbers.
    columns: Sequence[Column]
    left_out: Sequence[tuple[str, str]]  # The title of each unused column, and the reason.
    named_by: Column | None
    complete: np.ndarray  # The rows that are used,
    values: np.ndarray  # and their values.
    dropped: np.ndarray  # The rows that the user left out.
    scale: str = "none"  # Or 'zscore' or 'minmax'.
    counts_zeros: bool = False  # Whether the metric ruled out scaling.
    by_variables: bool = False
    # Where `values` is a table of pairs, their metric: 'given', 'correlation' or 'abscorrelation'.
    pairs: str = ""
    fill: str = "none"  # Or 'mean' or 'median'.
    filled: Mapping[int, int] = field(default_factory=dict)  # By variable, how many values.
    groups: Column | None = None  # Known groups, to hold the clusters against.

    @cached_property
    def titles(self) -> list[str]:
        """The variables' titles. SPSS's label stands for the name, where there is one."""
        return distinct_titles([column.label or column.title for column in self.columns])

    @cached_property
    def row_names(self) -> list[str]:
        """A name for every row of the table."""
        return row_names(self.table, self.named_by, self.columns if self.pairs else ())

    @cached_property
    def names(self) -> list[str]:
        """The items' names."""
        if self.by_variables:
            return self.titles
        names = self.row_names
        return [names[row] for row in self.complete.tolist()] if len(self.unused) else names

    @cached_property
    def numbers(self) -> np.ndarray:
        """The items' numbers, from 1. A skipped row keeps its number."""
        return 1 + (np.arange(len(self.columns)) if self.by_variables else self.complete)

    @cached_property
    def unused(self) -> np.ndarray:
        """The rows that were dropped or skipped."""
        return np.delete(np.arange(len(self.table)), self.complete)

    @cached_property
    def skipped(self) -> np.ndarray:
        """The rows that were left out for a missing value."""
        return np.delete(np.arange(len(self.table)), np.append(self.complete, self.dropped))

    @cached_property
    def scores(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The values' z-scores, and each variable's mean and standard deviation."""
        [scores, mean, deviation] = zscore(self.values)
        return scores, np.ravel(mean), np.ravel(deviation)

    @cached_property
    def X(self) -> np.ndarray:
        """The matrix that is clustered, with an item a row. For pairs, their distances."""
        if self.pairs.endswith("correlation"):
            return 1 - (self.values if self.pairs == "correlation" else np.abs(self.values))
        X = self.scores[0] if self.scale == "zscore" else self.values
        if self.scale == "minmax":
            from matclust.stats.normalize import normalize

            X = normalize(X, "range")
        return np.ascontiguousarray(X.T) if self.by_variables else X

    @cached_property
    def steps(self) -> np.ndarray:
        """For each column of X, the size of one point if it holds ratings, and otherwise 0."""
        steps = np.zeros(self.X.shape[1])
        if self.by_variables or self.pairs or self.counts_zeros:
            return steps
        # Yes and no spread less than this, and in a wider spread the rounding does not matter.
        deviation = self.scores[2] * np.sqrt(1 - 1 / len(self.values))
        for place in np.flatnonzero((deviation > 0.501) & (deviation < 5)).tolist():
            if is_whole(self.columns[place].values):
                steps[place] = np.ptp(self.X[:, place]) / np.ptp(self.values[:, place])
        return steps

    @cached_property
    def constant(self) -> list[str]:
        """The variables that have one value only."""
        return [self.titles[place] for place in np.flatnonzero(self.scores[2] == 0)]

    @cached_property
    def sums(self) -> list[str]:
        """The variables that add up those on one side of them, as births do deaths and growth."""
        values = self.values[:MOST_ADDED, :MOST_ADDED]
        return [title for at, title in enumerate(self.titles[:MOST_ADDED]) if parts(values, at)]

    @cached_property
    def outliers(self) -> np.ndarray:
        """The items that lie far from all the others, farthest first."""
        if self.by_variables or self.pairs or self.counts_zeros:
            return np.empty(0, np.int64)
        return far_outliers(self.values)

    @cached_property
    def is_outlier(self) -> np.ndarray:
        """For each item, whether it is a far outlier."""
        mask = np.zeros(len(self.numbers), bool)
        mask[self.outliers] = True
        return mask

    def from_scores(self, scores: np.ndarray) -> np.ndarray:
        """Mean z-scores, in the variables' own units."""
        _, mean, deviation = self.scores
        means = mean + scores * deviation
        means[np.abs(means) < 1e-12 * deviation] = 0  # What rounding leaves of a mean of zeros.
        return means

    def gaps(self, row: int) -> list[str]:
        """The variables that a row lacks."""
        return [
            title
            for title, column in zip(self.titles, self.columns, strict=True)
            if np.isnan(column.values[row])
        ]

    def describe(self, item: int) -> str:
        """An item, for a message."""
        if self.by_variables:
            return f"the column {self.titles[item]!r}"
        place = place_of(self.table, self.complete[item])
        return f"{self.names[item]!r} ({place})" if self.named_by else place


def row_names(table: Table, named_by: Column | None, pairs: Sequence[Column] = ()) -> list[str]:
    """Each row's name, or else its number. In a table of `pairs` the titles name the rows too."""
    if pairs and table.header and not named_by:
        return [column.title for column in pairs]
    texts = named_by.texts() if named_by else [""] * len(table)
    return [text or str(row) for row, text in enumerate(texts, 1)]


def place_word(table: Table) -> str:
    """What a row of the table is in its file: a 'line', a 'row' or a 'column'."""
    if isinstance(table, Transposed):
        return "column"
    return "line" if table.format == "text" else "row"


def place_of(table: Table, row: int) -> str:
    """Where a row is in the file, for a message."""
    return f"{place_word(table)} {table.lines[row]}"
