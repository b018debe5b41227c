"""Tables whose columns come with their types: from SPSS files and MAT-files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from types import NoneType
from typing import Any

import numpy as np

from matclust.errors import InputError
from matclust.io._cells import tidy, value_of
from matclust.io._request import Request
from matclust.io._table import Column, Table, as_text, distinct_titles


def typed_column(title: str, cells: Any) -> Column:
    """A column from an array of numbers, or from a list in which None is a missing value."""
    if isinstance(cells, list):
        types = set(map(type, cells)) - {NoneType}
        if np.ndarray in types:  # As a MAT-file's cells are.
            cells = [c.item() if isinstance(c, np.ndarray) and c.size == 1 else c for c in cells]
            types = set(map(type, cells)) - {NoneType}
        if not all(issubclass(kind, (int, float)) for kind in types):
            dates = all(issubclass(kind, (date, time, timedelta)) for kind in types)
            shown = ("" if x is None else x if dates else tidy(as_text(x)) for x in cells)
            return Column(title, "date" if dates else "text", np.fromiter(shown, object))
    numbers = np.asarray(cells, np.float64)
    return Column(title, "empty" if np.isnan(numbers).all() else "number", numbers)


def typed_table(columns: Sequence[Column], request: Request, **facts: Any) -> Table:
    """A table of `columns`. `facts` are more of its fields."""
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
