"""The files of a run: the report, its figures, the labelled table and the workspace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from matclust._runtime.resources import require_address_space
from matclust.errors import TooLargeError
from matclust.io._matfile import write_workspace
from matclust.io._table import Column, distinct_titles
from matclust.io._workbook import write_sheets
from matclust.io._write_text import write_csv
from matclust.io._written import Cells
from matclust.report.blocks import Cell, Grid, Number, Picture, Report, Swatch
from matclust.report.clustering import Clustering
from matclust.report.dataset.roles import CLUSTER_TITLES
from matclust.report.recipe import saves_names
from matclust.report.words import Words, legible

PAGE, DOCUMENT, WORKSPACE = "report.html", "report.docx", "result.mat"
TABLE, WORKBOOK = "clusters.csv", "clusters.xlsx"
FILES = (PAGE, DOCUMENT, TABLE, WORKBOOK, WORKSPACE)
_LIBRARY_BYTES = 320 << 20


def write_bundle(result: Clustering, say: Words, folder: Path) -> list[str]:
    """Write the files in an empty folder, and name them."""
    # Under `ulimit -v`, a library that cannot map its buffers hangs as it loads.
    require_address_space(_LIBRARY_BYTES, "Writing the report")
    from matclust.report.sections.content import compose
    from matclust.report.writers.page import as_page
    from matclust.report.writers.word import write_document

    report = compose(result, say)
    (folder / PAGE).write_text(as_page(report, say), encoding="utf-8")
    write_document(report, say, folder / DOCUMENT)
    pictures = [block for block in report.blocks() if isinstance(block, Picture)]
    for picture in pictures:
        (folder / picture.name).write_bytes(picture.png)
    columns = labelled_table(result, say)
    table = Cells([column.written() for column in columns], [column.title for column in columns])
    write_csv(folder / TABLE, table)
    with suppress(TooLargeError):  # A sheet, or a cell, may hold more than Excel takes.
        sheets = {name: Cells.from_rows(rows) for name, rows in report_sheets(report, say).items()}
        write_sheets(folder / WORKBOOK, {"Sheet1": table, **sheets})
    write_workspace(folder / WORKSPACE, workspace(result))
    names = [*FILES, *(picture.name for picture in pictures)]
    return [name for name in names if (folder / name).exists()]


def workspace(result: Clustering) -> dict[str, Any]:
    """The variables of result.mat."""
    data = result.data
    found: dict[str, Any] = {"data": data.values, "X": data.X, **result.arrays()}
    if result.memberships:
        found["ks"] = np.array([list(result.memberships)])
        found["memberships"] = np.column_stack(list(result.memberships.values()))
    if len(data.unused):
        found["rows"] = data.complete + 1
    if saves_names(result):
        found |= {"names": data.names, "variables": data.titles}
    return found


def labelled_table(result: Clustering, say: Words) -> list[Column]:
    """The table as it was read, or a list of the variables, with a last column of clusters.

    A range of k adds a column for each before that one.
    """
    data = result.data
    title = CLUSTER_TITLES[say.language]
    columns = list(data.as_read)
    if data.by_variables:
        columns = [Column(say("head.variable"), "text", np.array(data.titles, object))]
    for k, labels in result.memberships.items():
        columns.append(Column(f"{title}_{k}", "number", result.by_row(labels)))
    columns.append(Column(title, "number", result.by_row(result.labels)))
    titles = distinct_titles([column.title for column in columns])
    return [replace(column, title=title) for column, title in zip(columns, titles, strict=True)]


def report_sheets(report: Report, say: Words) -> dict[str, Iterator[Sequence[Any]]]:
    """The report's tables, each whole, by the names of their sheets."""
    grids = [block for block in report.blocks() if isinstance(block, Grid)]
    return {say(f"sheet.{grid.key}"): _sheet_rows(grid) for grid in grids}


def _sheet_rows(grid: Grid) -> Iterator[Sequence[Any]]:
    yield [legible(str(cell)).replace("\n", " ") for cell in grid.header]
    for row in grid.rows:
        yield list(map(_sheet_cell, row))
    yield []
    yield [legible(grid.caption)]
    yield [legible(grid.note)]


def _sheet_cell(cell: Cell) -> float | str:
    if isinstance(cell, Swatch):
        return cell.text or float(cell.cluster)
    return cell.value if isinstance(cell, Number) else legible(cell).replace("\n", " ")
