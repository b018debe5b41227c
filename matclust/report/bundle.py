"""The files of a run: the report, its figures, the labelled table and the workspace."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.errors import TooLargeError
from matclust.io._table import Column, distinct_titles
from matclust.report.clustering import Clustering
from matclust.report.recipe import saves_names
from matclust.report.roles import CLUSTER_TITLES
from matclust.report.words import Words

if TYPE_CHECKING:
    from pathlib import Path

REPORT, TABLE, WORKBOOK, WORKSPACE = "report.html", "clusters.csv", "clusters.xlsx", "result.mat"
_OWN_FIGURE = {"hier": "dendrogram.png", "kmeans": "scatter.png"}


def file_names(command: str) -> list[str]:
    """What `write_bundle` may write."""
    figures = [_OWN_FIGURE[command], "choosing-k.png", "profiles.png"]
    return [REPORT, TABLE, WORKBOOK, WORKSPACE, *figures]


def write_bundle(result: Clustering, say: Words, folder: Path) -> list[str]:
    """Write the files in an empty folder, and name them."""
    from matclust.io import _write as write
    from matclust.io._matfile import write_workspace
    from matclust.io._workbook import write_sheets
    from matclust.report.page import render

    page, pictures = render(result, say)
    (folder / REPORT).write_text(page, encoding="utf-8")
    for picture in pictures:
        (folder / picture.name).write_bytes(picture.png)
    columns = [[column.title, *column.cells()] for column in labelled_table(result, say)]
    write.write_csv(folder / TABLE, zip(*columns, strict=True))
    with suppress(TooLargeError):
        write_sheets(folder / WORKBOOK, {"Sheet1": zip(*columns, strict=True)})
    write_workspace(folder / WORKSPACE, workspace(result))
    return [name for name in file_names(result.command) if (folder / name).exists()]


def workspace(result: Clustering) -> dict[str, Any]:
    """The variables of result.mat."""
    data = result.data
    found: dict[str, Any] = {"data": data.values, "X": data.X, **result.arrays()}
    if len(data.skipped):
        found["rows"] = data.complete + 1
    if saves_names(result):
        found |= {"names": data.names, "variables": data.titles}
    return found


def labelled_table(result: Clustering, say: Words) -> list[Column]:
    """The table as it was read, or a list of the variables, with a last column of clusters."""
    data = result.data
    columns = list(data.table.columns)
    if data.by_variables:
        columns = [Column(say("head.variable"), "text", np.array(data.titles, object))]
    labels = Column(CLUSTER_TITLES[say.language], "number", result.table_labels())
    titles = distinct_titles([column.title for column in (*columns, labels)])
    return [*columns, replace(labels, title=titles[-1])]
