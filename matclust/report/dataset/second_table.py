"""Refuses two tables that were read as one, whether one is under the other or beside it."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import basename

from matclust.errors import InputError
from matclust.io._cells import NUMBER, classify
from matclust.io._table import Column, Table
from matclust.report.dataset.data import place_of


def refuse_second_header(table: Table, columns: Sequence[Column], ignored: set[int]) -> None:
    """Stop at a row of titles among the data, unless it is one of the `ignored` rows."""
    if len(columns) < 2 or not columns[0].problem:
        return
    for row in columns[0].unread:
        words = [column.unread.get(row, "0") for column in columns]
        if (
            row not in ignored
            and len(set(words)) == len(words)
            and NUMBER not in map(classify, words)
        ):
            raise InputError(
                "matclust:StrayText",
                f"{basename(table.path)}, {place_of(table, row)}: every numeric column has a word, "
                f"such as {words[0][:40]!r}, as if another table began. Delete that row, or give "
                "one table's cells with --range.",
            )


def refuse_side_by_side(table: Table, roles: Sequence[str]) -> None:
    """Stop where the titles start again over other names, as books print a long, narrow table."""
    columns = table.columns
    if "excluded" in roles or len(columns) < 4:
        return
    titles = [column.title for column in columns]
    again = [f"{title}_1" for title in titles]  # What the reader makes of a title that repeats.
    width = titles.index(again[0]) if again[0] in titles else 0
    if width < 2 or titles[width : 2 * width] != again[:width]:
        return
    for left, right, role in zip(columns[:width], columns[width:], roles, strict=False):
        if role not in ("text", "identifier", "numbering"):
            continue
        if not (set(left.texts()) - {""}) & set(right.texts()):
            raise InputError(
                "matclust:SideBySide",
                f"{basename(table.path)} has tables side by side: the titles start again at the "
                f"second {titles[0]!r}. Move the right-hand rows under the others, or give one "
                "table's cells with --range.",
            )
