"""The numbers to cluster, and how they were taken from a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import basename

import numpy as np

from matclust.api.zscore import zscore
from matclust.errors import InputError
from matclust.files.cells import NUMBER, classify
from matclust.files.table import Column, Table
from matclust.report.roles import answers, name_column, roles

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

    @cached_property
    def titles(self) -> list[str]:
        """The variables' names."""
        return [column.title for column in self.columns]

    @cached_property
    def row_names(self) -> list[str]:
        """A name for every row of the table: its number, if it has no other."""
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
        """The matrix that is clustered, with an item a row."""
        X = self.scores[0] if self.standardised else self.values
        return np.ascontiguousarray(X.T) if self.by_variables else X

    @cached_property
    def constant(self) -> list[str]:
        """The variables that have one value only."""
        return [self.titles[place] for place in np.flatnonzero(self.scores[2] == 0)]

    @cached_property
    def sums(self) -> list[str]:
        """The variables that add up those on one side of them, as a total mark does."""
        values, found = self.values[:100, :100], []
        for place, total in enumerate(values.T if len(values) > 5 else ()):
            for side in (values[:, :place][:, ::-1], values[:, place + 1 :]):
                errors = np.abs(side.cumsum(1)[:, 1:] - total[:, None]).max(0)
                if (errors < 0.005 * np.ptp(total)).any():
                    found.append(self.titles[place])
        return list(dict.fromkeys(found))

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
    standardised: bool = True,
    by_variables: bool = False,
) -> Data:
    """The chosen columns, or else the measurements; and the column of names, or else a guess."""
    found = roles(table.columns)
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
        standardised,
        by_variables,
    )
    if len(data.constant) == len(columns):
        raise InputError(
            "matclust:ConstantData", "Every row has the same values, so there are no clusters."
        )
    return data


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


def _is_triangle(filled: np.ndarray) -> bool:
    return set(np.diff(filled.sum(axis=1)).tolist()) in ({1}, {-1})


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
    if len(complete) < 2:
        if len(columns) > 2 and len(values) - len(columns) in (0, 1) and _is_triangle(finite):
            raise InputError(
                "matclust:TooFewRows",
                f"{basename(table.path)} is a triangle, like a table of distances or correlations. "
                "This command clusters rows of measurements. Give it those, or pass the distances "
                "to linkage in Python.",
            )
        gaps = (~finite).sum(axis=0)
        raise InputError(
            "matclust:TooFewRows",
            f"Clustering needs 2 complete rows, and {basename(table.path)} has {len(complete)}."
            + f" The column {columns[gaps.argmax()].title!r} lacks {gaps.max():,} of its "
            f"{len(values):,} values; --columns can leave it out." * bool(gaps.any()),
        )
    return complete
