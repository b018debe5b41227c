"""writetable: a table to a text file or a workbook."""

from __future__ import annotations

import os
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust._compat.options import Options
from matclust._compat.scalars import shown, switch
from matclust.errors import InputError, InputTypeError
from matclust.io._destination import WRITING, destination

OPTIONS = Options("writetable", *WRITING, "WriteVariableNames", "WriteRowNames", "Encoding")


def writetable(T: Any, filename: Any = "table.txt", *args: Any, **options: Any) -> None:
    """Write a table to a text file or an .xlsx workbook.

    writetable(T, filename)
    writetable(T, filename, Name, Value)

    T: a DataFrame, or a dict of columns.
    filename: as for `writematrix`.
    args: options.
    Delimiter, Sheet, Range, WriteMode, FileType: as for `writematrix`.
    WriteVariableNames: whether the titles come first. Default True, unless rows are appended.
    WriteRowNames: whether the index is the first column. Default False.
    Encoding: of a text file. By default UTF-8, with the mark that Excel needs.

    Unlike in MATLAB, a text file keeps every digit, and in it a text that a spreadsheet would run
    as a formula starts with an apostrophe. A workbook is not added to: see `writematrix`.

    >>> import pathlib
    >>> writetable({'name': ['Coors', 'Kirin'], 'cluster': [1, 2]}, 'a.csv')
    >>> pathlib.Path('a.csv').read_text('utf-8-sig')
    'name,cluster\\nCoors,1\\nKirin,2\\n'
    """
    from matclust.io._overwrite import write_range
    from matclust.io._write import write_csv

    given = OPTIONS.parse(args, options)
    request, mode, separator = destination("writetable", filename, given)
    frame = _frame(T)
    append = mode == "append" and os.path.isfile(request.path)
    if switch(given.get("WriteRowNames", False), "WriteRowNames"):
        names = [name or "Row" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    titled = switch(given.get("WriteVariableNames", not append), "WriteVariableNames")
    columns = [[str(title)] * titled + _cells(series) for title, series in frame.items()]
    rows = zip(*columns, strict=True)
    if separator is None:
        write_range(request, rows, (len(frame) + titled, len(columns)), mode)
    else:
        write_csv(request.path, rows, separator, request.encoding, append=append, missing="NaN")


def _frame(T: Any) -> Any:
    import pandas as pd

    if is_pandas(T, "DataFrame"):
        return T
    if not isinstance(T, Mapping):
        raise InputTypeError(
            "matclust:NotTable",
            f"T must be a DataFrame or a dict of columns; it is {shown(T)}. For a matrix, use "
            "writematrix.",
        )
    # A column may be n-by-1, as from a MAT-file. A Series goes by position, as the others do.
    columns = {title: np.squeeze(np.array(T[title], object)) for title in T}
    if len({column.shape for column in columns.values()}) > 1 or any(
        column.ndim > 1 for column in columns.values()
    ):
        sizes = ", ".join(f"{title!r} {column.shape}" for title, column in columns.items())
        raise InputError(
            "matclust:InputSizeMismatch", f"The columns must be vectors of one length: {sizes}."
        )
    return pd.DataFrame(
        {title: column.ravel() for title, column in columns.items()}
    ).infer_objects()


def _cells(series: Any) -> list[Any]:
    """Floats, dates and text. Whole numbers too long for a spreadsheet's 15 digits stay whole."""
    from matclust.io._write import as_written

    if series.dtype.kind == "f":
        return list(as_written(series.to_numpy(na_value=np.nan)))
    gap = np.nan if series.dtype.kind in "biu" else ""
    return [
        float(cell)
        if isinstance(cell, (Real, np.bool_))
        and not (isinstance(cell, Integral) and abs(int(cell)) >= 10**15)
        else cell
        for cell in series.astype(object).where(series.notna(), gap)
    ]
