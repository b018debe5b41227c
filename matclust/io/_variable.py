"""A variable of a MAT-file, as a table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from matclust.errors import InputError, first_few, size_text
from matclust.io._cells import tidy
from matclust.io._matfile import read_workspace
from matclust.io._request import Request
from matclust.io._table import Column, Table, distinct_titles
from matclust.io._typed import typed_column, typed_table


def read_variable(request: Request) -> Table:
    """The variable of a MAT-file that was asked for, or else its only matrix or table."""
    workspace = read_workspace(request.path)
    usable = [name for name, value in workspace.items() if _is_data(value)]
    name = _chosen(workspace, usable, request)
    value = workspace[name]
    labels: list[Column] = []
    if isinstance(value, np.ndarray):
        matrix = value.reshape(len(value), -1)
        count, width = matrix.shape
        # Text saved beside a matrix, with an item for each row or column, names them.
        texts = {key: words for key, other in workspace.items() if (words := _words(other))}
        names = [key for key, words in texts.items() if len(words) == count][:1]
        titles = [words for key, words in texts.items() if len(words) == width and [key] != names]
        header = len(titles) == 1
        named = distinct_titles(titles[0] if header else [""] * width)
        columns = [typed_column(title, cells) for title, cells in zip(named, matrix.T, strict=True)]
        labels = [typed_column(key, texts[key]) for key in names]
    else:
        columns = frame_columns(value)
        header = True
        if value.index.dtype.kind not in "iu":
            labels = frame_columns(value.index.to_frame(name=value.index.name or "Row"))
    others = [other for other in usable if other != name]
    facts = {"format": "mat", "header": header, "sheet": name, "other_sheets": others}
    table = typed_table(labels + columns, request, **facts)
    return replace(table, matrix=table.matrix[:, len(labels) :])


def frame_columns(frame: Any) -> list[Column]:
    """The columns of a DataFrame."""
    columns = []
    for title, series in frame.items():
        if series.dtype == "category":
            codes = series.cat.codes.to_numpy(np.float64) + 1
            labels = {code + 1.0: str(label) for code, label in enumerate(series.cat.categories)}
            codes[codes == 0] = np.nan
            ordered = series.cat.ordered
            columns.append(Column(str(title), "category", codes, labels, ordered=ordered))
        elif series.dtype.kind in "biuf":
            columns.append(typed_column(str(title), series.to_numpy(np.float64, na_value=np.nan)))
        else:
            cells = series.astype(object).to_numpy(copy=True)
            cells[series.isna().to_numpy()] = None
            columns.append(typed_column(str(title), cells.tolist()))
    return columns


def _is_data(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf" and value.ndim in (1, 2) and value.size > 0
    return hasattr(value, "iloc") and value.size > 0


def _chosen(workspace: Mapping[str, Any], usable: list[str], request: Request) -> str:
    if not usable:
        raise InputError("matclust:NoData", f"{request.name} holds no real matrix and no table.")
    if request.sheet in usable:
        return str(request.sheet)
    likely = usable
    if request.sheet is None:
        for least in (1, 2):  # Single numbers give way to vectors, and those to matrices.
            larger = [n for n in usable if sum(size > 1 for size in workspace[n].shape) >= least]
            likely = larger or likely
        if len(likely) == 1:
            return likely[0]
    fault = "several" if request.sheet is None else f"no {request.sheet!r} among its"
    sizes = [f"{name} ({size_text(workspace[name].shape)})" for name in likely]
    example = request.option("sheet", likely[0])
    raise InputError(
        "matclust:UnknownVariable",
        f"{request.name} has {fault} matrices or tables: {first_few(sizes, 12)}. "
        f"Choose one, as in {example}.",
    )


def _words(value: Any) -> list[str]:
    """The items of a vector of text, or none if `value` is anything else."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "OU":
        return []
    items = value.ravel().tolist() if value.size in value.shape else []
    return list(map(tidy, items)) if all(isinstance(item, str) for item in items) else []
