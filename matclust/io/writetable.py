"""writetable: a table to a text file or a workbook."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust._compat.options import Options
from matclust._compat.scalars import shown, switch
from matclust.errors import InputError, InputTypeError
from matclust.io._arguments import WRITING

OPTIONS = Options("writetable", *WRITING, "WriteVariableNames", "WriteRowNames", "Encoding")


def writetable(T: Any, filename: Any = "table.txt", *args: Any, **options: Any) -> None:
    """Write a table to a text file or a workbook.

    ::

        writetable(T, filename)
        writetable(T, filename, Name, Value)

    Unlike in MATLAB, every digit is kept. In a text file, text that a spreadsheet would run as a
    formula starts with an apostrophe, which `readtable` takes off again.

    Parameters
    ----------
    T : pandas.DataFrame or dict
        The table, or its columns by title.
    filename : str or path
        As for `writematrix`.
    *args, **options
        Options, as name-value pairs or keywords.
    Delimiter, Sheet, Range, WriteMode, FileType
        As for `writematrix`.
    WriteVariableNames : bool
        Whether the titles come first. Default True, unless rows are appended.
    WriteRowNames : bool
        Whether the index is the first column. By default only if it has a name, as after
        `groupby`; but not MATLAB's name for row names, 'Row'.
    Encoding : str
        Of a text file. By default UTF-8, with the mark that Excel needs.

    See Also
    --------
    readtable, writematrix

    Examples
    --------
    >>> import pathlib
    >>> writetable({'name': ['Coors', 'Kirin'], 'cluster': [1, 2]}, 'a.csv')
    >>> pathlib.Path('a.csv').read_text('utf-8-sig')
    'name,cluster\\nCoors,1\\nKirin,2\\n'
    """
    from matclust.io._destination import destination
    from matclust.io._written import Cells

    given = OPTIONS.parse(args, options)
    target = destination("writetable", filename, given)
    frame = _frame(T)
    append = target.mode == "append" and os.path.isfile(target.request.path)
    # An index with a name was a column, until `groupby` or `set_index` moved it.
    was_column = any(name not in (None, "Row", *frame.columns) for name in frame.index.names)
    if switch(given.get("WriteRowNames", was_column), "WriteRowNames"):
        names = [name or "Row" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    titled = switch(given.get("WriteVariableNames", not append), "WriteVariableNames")
    titles = list(map(str, frame.columns)) if titled else None
    target.write(Cells.table([_cells(series) for _, series in frame.items()], titles))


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


def _cells(series: Any) -> Any:
    from matclust.io._written import as_cell, as_written

    if series.dtype.kind == "f":
        return as_written(series.to_numpy(na_value=np.nan))
    if series.dtype.kind in "biu":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if not (np.abs(numbers) >= 1e15).any():
            return numbers
    gap = np.nan if series.dtype.kind in "biu" else ""
    cells = series.astype(object).where(series.notna(), gap).tolist()
    if series.dtype.kind == "M" and cells:
        for end in (0, -1):
            cells[end] = cells[end] or np.nan  # A blank row at either end would be no row.
    return [str(cell) if isinstance(cell, (list, tuple)) else as_cell(cell) for cell in cells]
