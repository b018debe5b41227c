"""Tables whose columns come with their types: SPSS files, and the variables of a MAT-file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from matclust.errors import InputError, first_few, size_text
from matclust.io._access import reading
from matclust.io._cells import is_date, tidy, value_of
from matclust.io._limits import require_room
from matclust.io._matfile import read_workspace
from matclust.io._request import Request
from matclust.io._table import Column, Table, as_text, distinct_titles

SPSS_MARKS = (b"$FL2", b"$FL3")  # How .sav and .zsav files begin.


def read_spss(request: Request) -> Table:
    """The cases of a .sav or .zsav file. Values that it declares missing are NaN."""
    from pyreadstat import read_sav

    with reading(request.name, "an SPSS file"), open(request.path, "rb") as file:
        _, about = read_sav(
            file, metadataonly=True, output_format="dict", encoding=request.encoding
        )
        require_room(request.name, 60 * (about.number_rows or 0) * len(about.column_names))
        file.seek(0)
        values, about = read_sav(file, output_format="dict", encoding=request.encoding)
    scales = Counter(tuple(labels.items()) for labels in about.variable_value_labels.values())
    columns = []
    for title, cells in values.items():
        column = _column(title, np.fromiter(cells, object, len(cells)))
        column = replace(column, label=about.column_names_to_labels.get(title) or "")
        labels = about.variable_value_labels.get(title, {})
        if column.kind == "number" and labels:
            # A label on 99 alone, or on the ends of a rating scale, does not make categories.
            seen = np.unique(column.values[~np.isnan(column.values)]).tolist()
            named = sum(code in labels for code in seen)
            measure = about.variable_measure.get(title)
            if named == len(seen) or (measure == "nominal" and 2 * named > len(seen)):
                # Few set the measure, but a questionnaire's items share their answers' labels.
                shared = scales[tuple(labels.items())] > (1 if len(labels) > 3 else 2)
                ordered = measure == "ordinal" or shared
                column = replace(column, kind="category", labels=dict(labels), ordered=ordered)
        columns.append(column)
    return _table(columns, request, format="spss", encoding=about.file_encoding)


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
        columns = [_column(title, cells) for title, cells in zip(named, matrix.T, strict=True)]
        labels = [_column(key, np.array(texts[key], object)) for key in names]
    else:
        columns = _frame_columns(value)
        header = True
        if value.index.dtype.kind not in "iu":
            labels = _frame_columns(value.index.to_frame(name=value.index.name or "Row"))
    others = [other for other in usable if other != name]
    facts = {"format": "mat", "header": header, "sheet": name, "other_sheets": others}
    table = _table(labels + columns, request, **facts)
    return replace(table, matrix=table.matrix[:, len(labels) :])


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


def _frame_columns(frame: Any) -> list[Column]:
    columns = []
    for title, series in frame.items():
        if series.dtype == "category":
            codes = series.cat.codes.to_numpy(np.float64) + 1
            labels = {code + 1.0: str(label) for code, label in enumerate(series.cat.categories)}
            codes[codes == 0] = np.nan
            ordered = series.cat.ordered
            columns.append(Column(str(title), "category", codes, labels, ordered=ordered))
        elif series.dtype.kind in "biuf":
            columns.append(_column(str(title), series.to_numpy(np.float64)))
        else:
            cells = series.astype(object).to_numpy(copy=True)
            cells[series.isna().to_numpy()] = None
            columns.append(_column(str(title), cells))
    return columns


def _column(title: str, cells: np.ndarray) -> Column:
    """A column from numbers, or from objects of which None is a missing value."""
    if cells.dtype == object:
        items = [
            cell.item() if isinstance(cell, np.ndarray) and cell.size == 1 else cell
            for cell in cells.tolist()
        ]
        if not all(item is None or isinstance(item, (int, float)) for item in items):
            dates = all(
                item is None or (not isinstance(item, str) and is_date(item)) for item in items
            )
            shown = ("" if x is None else x if dates else tidy(as_text(x)) for x in items)
            return Column(
                title, "date" if dates else "text", np.fromiter(shown, object, len(items))
            )
        cells = np.array(items, object)
    numbers = cells.astype(np.float64)
    return Column(title, "empty" if np.isnan(numbers).all() else "number", numbers)


def _table(columns: Sequence[Column], request: Request, **facts: Any) -> Table:
    if not columns or not len(columns[0].values):
        raise InputError("matclust:NoData", f"{request.name} has no rows of data.")
    count = len(columns[0].values)
    matrix = np.full((count, len(columns)), np.nan, order="F")
    codes = list(map(value_of, request.missing))
    final = []
    for at, title in enumerate(distinct_titles([column.title for column in columns])):
        values = columns[at].values
        if values.dtype != object:
            matrix[:, at] = np.where(np.isin(values, codes), np.nan, values) if codes else values
            values = matrix[:, at]
        final.append(replace(columns[at], title=title, values=values))
    return Table(
        final, np.arange(1, count + 1, dtype=np.int64), request.path, matrix=matrix, **facts
    )
