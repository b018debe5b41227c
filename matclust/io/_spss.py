"""The table in an SPSS file."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from struct import unpack_from

import numpy as np

from matclust.io._access import Bytes, contents, reading
from matclust.io._limits import require_room
from matclust.io._request import Request
from matclust.io._table import Table
from matclust.io._typed import typed_column, typed_table

_HEADER_BYTES = 176
_VARIABLE, _LABELS, _LABELLED = 2, 3, 4  # The types of record that a file's dictionary starts with.


def read_spss(request: Request) -> Table:
    """The cases of a .sav or .zsav file. Values that it declares missing are NaN."""
    from pyreadstat import read_sav

    with reading(request.name, "an SPSS file"), open(request.path, "rb") as file:
        with contents(request.path) as data:
            _check_value_labels(data)
        _, about = read_sav(
            file, metadataonly=True, output_format="dict", encoding=request.encoding
        )
        require_room(request.name, 60 * (about.number_rows or 0) * len(about.column_names))
        file.seek(0)
        values, about = read_sav(file, output_format="dict", encoding=request.encoding)
    scales = Counter(tuple(labels.items()) for labels in about.variable_value_labels.values())
    columns = []
    for title, cells in values.items():
        column = typed_column(title, cells)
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
    return typed_table(columns, request, format="spss", encoding=about.file_encoding)


def _check_value_labels(data: Bytes) -> None:
    """pyreadstat crashes the interpreter on value labels that fit no variable."""
    order = "<" if unpack_from("<i", data, 64)[0] in (2, 3) else ">"

    def words(at: int, count: int) -> tuple[int, ...]:
        return unpack_from(f"{order}{count}i", data, at)

    at, has_null = _HEADER_BYTES, False
    widths = []  # 0 for a number, and -1 for each further eight bytes of a text.
    while (record := words(at, 4))[0] in (_VARIABLE, _LABELS, _LABELLED):
        kind, count, has_label, missing = record
        if kind == _VARIABLE:
            widths.append(count)
            at += 32
            at += 4 + -(-abs(words(at, 1)[0]) // 4) * 4 if has_label else 0
            at += 8 * abs(missing)
        elif kind == _LABELS:
            at += 8
            has_null = False
            for _ in range(count):
                has_null |= data[at] == 0
                at += 16 + data[at + 8] // 8 * 8
        else:
            if sum(max(-(-width // 8), 1) for width in widths if width >= 0) != len(widths):
                raise ValueError("a variable of text has a wrong width")
            numbers = words(at + 8, count)
            if not numbers or not all(0 < n <= len(widths) and widths[n - 1] >= 0 for n in numbers):
                raise ValueError("it has value labels for no variable")
            if has_null and any(widths[number - 1] for number in numbers):
                raise ValueError("it has labels of numbers for a variable of text")
            at += 8 + 4 * count
