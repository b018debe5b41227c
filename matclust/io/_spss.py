"""The table in an SPSS file."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from matclust.io._access import reading
from matclust.io._limits import require_room
from matclust.io._request import Request
from matclust.io._table import Table
from matclust.io._typed import typed_column, typed_table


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
