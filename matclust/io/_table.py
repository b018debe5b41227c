"""What every reader gives: named columns, and where in the file they came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from matclust._compat import groups
from matclust.errors import InputError, warn

Kind = Literal["number", "text", "date", "category", "empty"]


@dataclass(frozen=True)
class Column:
    """One variable.

    `values` is a float64 array with NaN for the kinds number, category (the codes) and empty. For
    text and date it is an object array with '' where a value is missing; a date is a `datetime`
    object, or the text that the file had.

    A numeric column with a stray word or an ambiguous number has NaN there, and a `problem` that
    names the cell. Only `numbers` raises it, so a column that is not used does no harm.
    """

    title: str
    kind: Kind
    values: np.ndarray
    labels: Mapping[float, str] = field(default_factory=dict)  # What a category's codes mean.
    problem: InputError | None = None
    unread: Mapping[int, str] = field(default_factory=dict)  # By row, the cells behind `problem`.
    label: str = ""  # SPSS's variable label, or the Chinese above an English title.
    ordered: bool = False  # Whether a category's codes are the steps of a scale.

    def numbers(self) -> np.ndarray:
        """The values of a numeric column, or the error that says why they cannot be used."""
        if self.problem is not None:
            raise self.problem
        if self.values.dtype == object:
            raise InputError(
                "matclust:NotNumeric", f"The column {self.title!r} holds {self.kind}, not numbers."
            )
        return self.values

    def cells(self) -> list[Any]:
        """The values as a person would see them: labels for codes, and stray words in place."""
        cells = self.values.tolist()
        if self.labels:
            cells = [self.labels.get(code, code) for code in cells]
        for row, text in self.unread.items():
            cells[row] = text
        return cells

    def written(self) -> Any:
        """As `cells`, but plain numbers stay an array, which is quicker to write."""
        plain = self.values.dtype == np.float64 and not (self.labels or self.unread)
        return self.values if plain else self.cells()

    def texts(self) -> list[str]:
        """The values as text, with '' where one is missing."""
        return list(map(as_text, self.cells()))


@dataclass(frozen=True)
class Table:
    """The table in a file. Titles are distinct; a column without one is Var1, Var2 and so on."""

    columns: Sequence[Column]
    lines: np.ndarray  # Each row's line of text, row of the sheet or case number, from 1.
    path: str
    format: Literal["text", "excel", "mat", "spss"]
    header: bool = True  # Whether the titles came from the file.
    sheet: str | None = None  # The sheet, or the variable of a MAT-file.
    other_sheets: Sequence[str] = ()
    encoding: str | None = None
    separator: str | None = None  # ' ' stands for any run of spaces.
    decimal: str = "."
    skipped: Sequence[tuple[int, str]] = ()  # The line and text of titles, notes and totals.
    doubtful: Sequence[tuple[int, str]] = ()  # Those of rows that stay, but may be totals.
    # The numbers in all columns, those among text too, with NaN for any other cell. The names
    # that a MAT-file gives a matrix's rows are no part of it.
    matrix: np.ndarray = field(kw_only=True, repr=False)
    places: Sequence[int] = ()  # In a text file or a sheet, where each column is in its grid.

    def __len__(self) -> int:
        return len(self.lines)

    def report_problems(self) -> None:
        """Raise an ambiguous number. Warn of stray words, which are NaN, as they are in MATLAB."""
        problems = [column.problem for column in self.columns if column.problem]
        for problem in problems:
            if problem.identifier != "matclust:StrayText":
                raise problem
        if problems:
            said = [str(problem) for problem in problems[:3]]
            if len(problems) > 3:
                said.append(f"So it is in {len(problems) - 3:,} more columns.")
            warn("matclust:StrayText", " ".join([*said, "Such cells are read as NaN."]))


def as_text(cell: Any) -> str:
    """A cell as a label, but a missing number as nothing.

    >>> as_text(3.0), as_text(0.1), as_text(float("nan"))
    ('3', '0.1', '')
    """
    if type(cell) is str:
        return cell
    return "" if isinstance(cell, float) and cell != cell else groups.as_text(cell)


def distinct_titles(titles: Sequence[str]) -> list[str]:
    """Fill in and tell apart titles, as MATLAB does.

    >>> distinct_titles(["x", "", "x"])
    ['x', 'Var2', 'x_1']
    """
    taken = set(titles)
    repeats: dict[str, int] = {}
    distinct = []
    for number, title in enumerate(titles, 1):
        name = stem = title or f"Var{number}"
        if not title or title in repeats:
            while name in taken:
                repeats[stem] = repeats.get(stem, 0) + 1
                name = f"{stem}_{repeats[stem]}"
        repeats.setdefault(name, 0)
        taken.add(name)
        distinct.append(name)
    return distinct
