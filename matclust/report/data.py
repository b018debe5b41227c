"""The numbers to cluster, and how they were taken from a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import basename

import numpy as np

from matclust.errors import InputError
from matclust.io._cells import NUMBER, classify
from matclust.io._table import Column, Table
from matclust.report.pairs import AS_DATA, is_triangle, pair_columns, read_pairs, unknown_pairs
from matclust.report.roles import MOST_ADDED, answers, name_column, roles, sums_up
from matclust.stats.zscore import zscore

# Z-scores would lose the zeros, or the signs, that these distances count on.
NEED_RAW = ("hamming", "jaccard", "lance")
_LARGEST = 1e300


@dataclass(frozen=True)
class Data:
    """Some columns of a table. What is clustered are the items: complete rows, or those columns."""

    table: Table
    columns: Sequence[Column]
    left_out: Sequence[tuple[str, str]]  # The title of each unused column, and the reason.
    named_by: Column | None
    complete: np.ndarray  # The rows that have all their values,
    values: np.ndarray  # and those values.
    standardised: bool
    by_variables: bool
    # Where `values` is a table of pairs, their metric: 'given', 'correlation' or 'abscorrelation'.
    pairs: str = ""

    @cached_property
    def titles(self) -> list[str]:
        """The variables' names."""
        return [column.title for column in self.columns]

    @cached_property
    def row_names(self) -> list[str]:
        """A name for every row of the table: its number, if it has no other."""
        if self.pairs and self.table.header and not self.named_by:
            return self.titles
        texts = self.named_by.texts() if self.named_by else [""] * len(self.table)
        return [text or str(row) for row, text in enumerate(texts, 1)]

    @cached_property
    def names(self) -> list[str]:
        """The items' names."""
        if self.by_variables:
            return self.titles
        everyone = self.row_names
        return [everyone[row] for row in self.complete.tolist()] if len(self.skipped) else everyone

    @cached_property
    def numbers(self) -> np.ndarray:
        """The items' numbers, from 1. A skipped row keeps its number."""
        return 1 + (np.arange(len(self.columns)) if self.by_variables else self.complete)

    @cached_property
    def skipped(self) -> np.ndarray:
        """The rows with a missing value."""
        return np.delete(np.arange(len(self.table)), self.complete)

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
        X = self.scores[0] if self.standardised else self.values
        return np.ascontiguousarray(X.T) if self.by_variables else X

    @cached_property
    def constant(self) -> list[str]:
        """The variables that have one value only."""
        return [self.titles[place] for place in np.flatnonzero(self.scores[2] == 0)]

    @cached_property
    def sums(self) -> list[str]:
        """The variables that add up those on one side of them, as a total mark does."""
        values = self.values[:MOST_ADDED, :MOST_ADDED]
        return [title for at, title in enumerate(self.titles[:MOST_ADDED]) if sums_up(values, at)]

    @cached_property
    def nines(self) -> list[tuple[str, float]]:
        """The variables with a value such as 99 or -999 far from their others, and that value."""
        found = []
        for ends in (self.values.min(axis=0), self.values.max(axis=0)):
            for place in np.flatnonzero(np.isin(np.abs(ends), 10 ** np.arange(2, 8) - 1)):
                rest = self.values[self.values[:, place] != ends[place], place]
                if len(rest) > 5 and np.abs(rest - ends[place]).min() > 3 * np.ptp(rest) > 0:
                    found.append((self.titles[place], ends[place]))
        return found

    def gaps(self, row: int) -> list[str]:
        """The variables that a row lacks."""
        return [column.title for column in self.columns if np.isnan(column.values[row])]

    def describe(self, item: int) -> str:
        """An item, for a message."""
        if self.by_variables:
            return f"the column {self.titles[item]!r}"
        place = _place(self.table, self.complete[item])
        return f"{self.names[item]!r} ({place})" if self.named_by else place


def gather(
    table: Table,
    chosen: Sequence[int] | None = None,
    names: int | None = None,
    *,
    metric: str = "euclidean",
    raw: bool = False,
    by_variables: bool = False,
    as_data: bool = False,
) -> Data:
    """The chosen columns, or else the measurements; and the column of names, or else a guess."""
    found = roles(table.columns, codes=metric in ("hamming", "jaccard"))
    if not as_data and (pairs := _gather_pairs(table, found, chosen, names, metric)):
        return pairs
    for place in chosen or ():
        found[place] = "chosen"
    if names is None:
        names = name_column(table.columns, found)
    if chosen is None:
        chosen = [place for place, role in enumerate(found) if role == "number" and place != names]
    else:
        found = ["chosen" if role == "chosen" else "unchosen" for role in found]
    unused = sorted(set(range(len(found))) - {*chosen, names})
    columns = [answers(table.columns[place], table) for place in chosen]
    _require_columns(table, len(columns), by_variables)
    _refuse_second_header(table, columns)
    values = np.column_stack([column.numbers() for column in columns])
    complete = _complete_rows(table, columns, values)
    data = Data(
        table,
        columns,
        [(table.columns[place].title, found[place]) for place in unused],
        None if names is None else table.columns[names],
        complete,
        values if len(complete) == len(values) else values[complete],
        not raw and metric not in NEED_RAW,
        by_variables,
    )
    if len(data.constant) == len(columns):
        raise InputError(
            "matclust:ConstantData", "Every row has the same values, so there are no clusters."
        )
    return data


def _gather_pairs(
    table: Table, found: list[str], chosen: Sequence[int] | None, names: int | None, metric: str
) -> Data | None:
    """The table as distances or correlations, if that is what it holds."""
    everything = table.columns
    if names is None and "text" in found:
        names = found.index("text")
    usable = range(len(everything)) if chosen is None else sorted(chosen)
    places = pair_columns(table, [at for at in usable if at != names], found, names)
    columns = [everything[at] for at in places]
    if (matrix := read_pairs(table, columns)) is None:
        return None
    suited = ("correlation", "abscorrelation") if matrix[0, 0] else ("given",)
    if metric not in (*suited, "euclidean", "sqeuclidean"):
        raise InputError(
            "matclust:BadPairs",
            f"{basename(table.path)} holds {'correlations' if matrix[0, 0] else 'distances'} "
            f"already, so --metric {metric} has nothing to measure. {AS_DATA}",
        )
    unused = [
        (c.title, "unchosen") for at, c in enumerate(everything) if at not in (*places, names)
    ]
    named_by = None if names is None else everything[names]
    kind = metric if metric in suited else suited[0]
    return Data(table, columns, unused, named_by, np.arange(len(table)), matrix, False, False, kind)


def _place(table: Table, row: int) -> str:
    return f"{'line' if table.format == 'text' else 'row'} {table.lines[row]}"


def _require_columns(table: Table, count: int, by_variables: bool) -> None:
    if count > by_variables:
        return
    if count:
        raise InputError("matclust:TooFewColumns", "--variables needs 2 numeric columns or more.")
    kinds = ", ".join(f"{column.title!r} ({column.kind})" for column in table.columns[:8])
    sheets = ", ".join(map(repr, table.other_sheets[:8]))
    raise InputError(
        "matclust:NoNumbers",
        f"{basename(table.path)} has no column of measurements to cluster. It has "
        f"{kinds or 'no columns'}{' and more' * (len(table.columns) > 8)}."
        + " --columns can name any column of numbers or codes."
        * any(column.kind in ("number", "category") for column in table.columns)
        + f" --sheet can name one of {sheets}." * bool(sheets),
    )


def _refuse_second_header(table: Table, columns: Sequence[Column]) -> None:
    for row in columns[0].unread if len(columns) > 1 else ():
        words = [column.unread.get(row, "0") for column in columns]
        if len(set(words)) == len(words) and NUMBER not in map(classify, words):
            raise InputError(
                "matclust:StrayText",
                f"{basename(table.path)}, {_place(table, row)}: every numeric column has a word, "
                f"such as {words[0][:40]!r}, as if another table began. Delete that row, or give "
                "one table's cells with --range.",
            )


def _complete_rows(table: Table, columns: Sequence[Column], values: np.ndarray) -> np.ndarray:
    finite = np.isfinite(values)
    complete = np.arange(len(values)) if finite.all() else np.flatnonzero(finite.all(axis=1))
    if (huge := (values > _LARGEST) | (values < -_LARGEST)).any():
        row, place = np.argwhere(huge)[0]
        raise InputError(
            "matclust:Overflow",
            f"The column {columns[place].title!r} has {values[row, place]:g} in "
            f"{_place(table, row)}, and sums with that overflow. Correct it, or empty the cell.",
        )
    if len(complete) < 3 <= len(columns) and is_triangle(finite):
        raise unknown_pairs(table)
    if len(complete) < 2:
        gaps = (~finite).sum(axis=0)
        raise InputError(
            "matclust:TooFewRows",
            f"Clustering needs 2 complete rows, and {basename(table.path)} has {len(complete)}."
            + f" The column {columns[gaps.argmax()].title!r} lacks {gaps.max():,} of its "
            f"{len(values):,} values; --columns can leave it out." * bool(gaps.any()),
        )
    return complete
