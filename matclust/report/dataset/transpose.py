"""A table that has a row for each variable, turned round."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from matclust.errors import InputError
from matclust.io._table import Column, Table, distinct_titles
from matclust.report.dataset.roles import name_column, roles

# Columns of these roles describe the variables, and are not cases.
_NOT_CASES = ("text", "date", "empty", "numbering", "identifier", "total")


class Transposed(Table):
    """A table whose rows were the file's columns. Its `lines` are their numbers."""


def transposed(table: Table) -> Table:
    """The column of names becomes the titles, and the titles become a column of names."""
    found = roles(table.columns)
    names = name_column(table.columns, found)
    places = [at for at, role in enumerate(found) if role not in _NOT_CASES and at != names]
    if not places:
        raise InputError("matclust:NoNumbers", "--transpose found no column of numbers to turn.")
    cases = [table.columns[place] for place in places]
    corner = "name" if names is None or not table.header else table.columns[names].title
    texts = [""] * len(table) if names is None else table.columns[names].texts()
    corner, *titles = distinct_titles([corner, *texts])
    matrix = np.array([case.values for case in cases])
    columns = [_variable(title, matrix[:, row], cases, row) for row, title in enumerate(titles)]
    if table.header:
        columns.insert(0, Column(corner, "text", np.array([c.title for c in cases], object)))
    turned = replace(
        table, columns=columns, lines=np.array(places) + 1, matrix=matrix, header=names is not None
    )
    return Transposed(**vars(turned))


def _variable(title: str, values: np.ndarray, cases: list[Column], row: int) -> Column:
    """One row of the file. It is text if it has words and no numbers."""
    unread = {at: case.unread[row] for at, case in enumerate(cases) if row in case.unread}
    if np.isnan(values).all():
        texts = np.array([unread.get(at, "") for at in range(len(cases))], object)
        return Column(title, "text", texts) if unread else Column(title, "empty", values)
    problem = None
    if unread:
        at, word = next(iter(unread.items()))
        problem = InputError(
            "matclust:StrayText",
            f"The variable {title!r} has {word[:40]!r} for {cases[at].title!r}, which is not a "
            "number. Correct it, or name it with --missing.",
        )
    return Column(title, "number", values.copy(), problem=problem, unread=unread)
