"""`--keep-rows` for rows that were taken for totals."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from matclust.io._table import Column, Table
from matclust.report.dataset.data import row_names
from matclust.report.dataset.picking import pick_column, pick_rows
from matclust.report.dataset.roles import name_column, roles
from matclust.report.dataset.selection import Selection


def with_totals(table: Table, whole: Table, wanted: Selection) -> tuple[Table, Selection]:
    """Take back the totals that `--keep-rows` names. `whole` is `table` with all its totals.

    A list of nothing but totals adds them to the other rows. Any other list is of all the rows.
    """
    is_total = ~np.isin(whole.lines, table.lines)
    if not is_total.any() or wanted.keep_rows is None:
        return table, wanted
    titles, labels = zip(*((c.title, c.label) for c in whole.columns), strict=True)
    names = pick_column(wanted.names, titles, labels, "--names")
    if names is None:
        names = name_column(whole.columns, roles(whole.columns))
    named = pick_rows(
        wanted.keep_rows, row_names(whole, None if names is None else whole.columns[names])
    )
    if not is_total[named].any():
        return table, wanted
    if not is_total[named].all():
        return whole, wanted
    kept = np.union1d(np.flatnonzero(~is_total), named)
    lines = set(whole.lines[kept].tolist())
    restored = replace(
        whole,
        columns=[_rows_of(column, kept) for column in whole.columns],
        lines=whole.lines[kept],
        matrix=whole.matrix[kept],
        skipped=[(line, text) for line, text in table.skipped if line not in lines],
    )
    return restored, wanted._replace(keep_rows=None)


def _rows_of(column: Column, kept: np.ndarray) -> Column:
    unread = {
        at: column.unread[row] for at, row in enumerate(kept.tolist()) if row in column.unread
    }
    problem = column.problem if unread or not column.unread else None
    return replace(column, values=column.values[kept], unread=unread, problem=problem)
