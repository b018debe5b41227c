"""xlswrite: numbers and text to a sheet."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust._compat.outputs import outputs
from matclust.errors import InputError, InputTypeError
from matclust.io._arguments import sheet_and_range
from matclust.io._vectors import is_distances


def xlswrite(filename: Any, A: Any, *args: Any, nargout: int | None = None) -> Any:
    """Write numbers and text to a sheet, keeping what else is in the workbook.

    ::

        xlswrite(filename, A)
        xlswrite(filename, A, sheet)
        xlswrite(filename, A, range)
        xlswrite(filename, A, sheet, range)
        [status, message] = xlswrite(...)

    Parameters
    ----------
    filename : str or path
        A workbook, or a .csv file. Without an extension it gets .xlsx.
    A : array_like
        A matrix, or rows of numbers, text and dates. A vector lies as in `writematrix`. NaN and
        None leave a cell blank.
    *args
        The sheet, by name or by number from 1, which is added if there is none; and the range, such
        as 'B2:E21'. Text with a colon is a range. After a sheet, the first cell is enough.

    Returns
    -------
    status : bool
        Whether the file was written. A failure raises an error unless `message` is taken too.
    message : dict
        Its `message` and `identifier` say why not, or are ''.

    See Also
    --------
    writematrix, writetable, xlsread

    Examples
    --------
    >>> from matclust import xlsread
    >>> status = xlswrite('beer.xlsx', [['name', 'cost'], ['Coors', 0.44]])
    >>> status = xlswrite('beer.xlsx', [1, 2, 2], 'clusters', 'B2')
    >>> xlsread('beer.xlsx').tolist(), xlsread('beer.xlsx', 'clusters').tolist()
    ([[0.44]], [[1.0], [2.0], [2.0]])
    """
    from matclust.io._destination import destination
    from matclust.io._mat.values import Struct
    from matclust.io._written import Cells, as_cell

    wanted = outputs("xlswrite", 2, nargout)
    try:
        target = destination("xlswrite", filename, sheet_and_range("xlswrite", args))
        across = target.wants_a_row()
        cells = _cells(A, is_distances(A) if across is None else across)
        if cells.dtype == object:
            target.write(Cells.from_rows([list(map(as_cell, row)) for row in cells.tolist()]))
        else:
            target.write(Cells(list(cells.T)))
    except InputError as error:
        if wanted.count < 2:
            raise
        return wanted.give(False, Struct(message=str(error), identifier=error.identifier))
    return wanted.give(True, Struct(message="", identifier=""))


def _cells(A: Any, across: bool) -> np.ndarray:
    from matclust.io._written import as_written

    if is_pandas(A, "DataFrame") or is_pandas(A, "Series"):
        A = A.to_numpy(object, na_value=np.nan)
    if isinstance(A, np.ndarray) and A.dtype.kind == "f":
        cells = as_written(np.asarray(np.ma.filled(A, np.nan)))
    else:
        cells = np.array(A, object)
    if cells.ndim > 2:
        raise InputTypeError("matclust:NotMatrix", "A must have at most two dimensions.")
    return cells if cells.ndim == 2 else cells.reshape((1, -1) if across else (-1, 1))
