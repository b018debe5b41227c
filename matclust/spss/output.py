"""A result that shows as tables, in a terminal and in a notebook."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust._compat.outputs import Outputs
from matclust._compat.tables import TextTable, show

# A result shows both ends of a table that has more rows than this. The table itself shows all.
_MOST_ROWS = 200


class Output(ABC):
    """The base of both procedures' results."""

    @abstractmethod
    def _tables(self) -> list[TextTable]:
        """The tables to show, in order."""

    def __repr__(self) -> str:
        return "\n\n".join(repr(_abridged(table)) for table in self._tables())

    def _repr_html_(self) -> str:
        return "\n".join(_abridged(table)._repr_html_() for table in self._tables())


def deliver(result: Output, wanted: Outputs) -> Any:
    """Return `result`, or show it if the calling line drops it."""
    if not wanted.count:
        show(result)
    return wanted.give(result if wanted.count else None)


def _abridged(table: TextTable) -> TextTable:
    if len(table.rows) <= _MOST_ROWS:
        return table
    return table._replace(rows=[*table.rows[:10], ["..."] * len(table.header), *table.rows[-30:]])


def decimals(values: np.ndarray) -> list[Any]:
    """Cells with three decimals, as in SPSS, or in e-form where those would not do. NaN is '.'.

    >>> decimals(np.array([0.1146, np.nan])), decimals(np.array([2e-6, 0]))
    (['0.115', '.'], ['2.000e-06', '0.000e+00'])
    """
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    form = ".3f" if largest == 0 or 0.01 <= largest < 1e12 else ".3e"
    return ["." if value != value else format(value + 0, form) for value in values.tolist()]


def integers(values: np.ndarray) -> list[str]:
    """Cells for whole numbers. NaN is '.'."""
    return ["." if value != value else str(int(value)) for value in values.tolist()]


def table_of(
    title: str,
    columns: Sequence[tuple[str, Sequence[str]]],
    note: str = "",
    left: Sequence[int] = (),
) -> TextTable:
    """A table from each column's heading and cells."""
    headings, cells = zip(*columns, strict=True)
    return TextTable(headings, list(zip(*cells, strict=True)), title, note, left)


def case_table(
    noun: str, names: Sequence[str] | None, columns: Sequence[tuple[str, Sequence[str]]]
) -> TextTable:
    """Cluster Membership: each case's number, its name if it has one, and `columns`."""
    numbers = (noun, integers(np.arange(1, len(columns[0][1]) + 1)))
    if names is None:
        return table_of("Cluster Membership", [numbers, *columns])
    return table_of("Cluster Membership", [numbers, ("Name", names), *columns], left=(1,))
