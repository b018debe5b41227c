"""writematrix: a matrix to a text file or a workbook."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.options import Options
from matclust.io._arguments import WRITING
from matclust.io._vectors import is_distances

OPTIONS = Options("writematrix", *WRITING)


def writematrix(A: Any, filename: Any = "matrix.txt", *args: Any, **options: Any) -> None:
    """Write a matrix to a text file or a workbook.

    ::

        writematrix(A, filename)
        writematrix(A, filename, Name, Value)

    A workbook that exists keeps its other sheets and cells, as in MATLAB.

    Parameters
    ----------
    A : array_like
        Real numbers. Every digit is kept, where MATLAB keeps 15. A vector is written as a column,
        unless it is one of distances or Range is one row.
    filename : str or path
        Ends in .txt (added if there is no extension), .dat, .csv, .tsv or .xlsx.
    *args, **options
        Options, as name-value pairs or keywords.
    Delimiter : str
        'comma' (default; 'tab' for .tsv), 'space', 'tab', 'semi' or 'bar', or the character.
    Sheet : str or int
        The sheet's name, or its number from 1. It is added if there is none.
    Range : str
        The first cell, such as 'B2', or a rectangle.
    WriteMode : str
        For text, 'overwrite' (default) or 'append'. For a workbook, 'inplace' (default),
        'overwritesheet', 'append' or 'replacefile'.
    FileType : {'text', 'spreadsheet'}
        For any other extension.

    See Also
    --------
    readmatrix, writetable, xlswrite

    Examples
    --------
    >>> import pathlib
    >>> writematrix([[1, 2.5], [float('nan'), 4]], 'a.csv')
    >>> pathlib.Path('a.csv').read_text()
    '1,2.5\\nNaN,4\\n'
    """
    from matclust.io._destination import destination
    from matclust.io._written import Cells, as_written

    target = destination("writematrix", filename, OPTIONS.parse(args, options))
    matrix = observations(A, "A")
    across = target.wants_a_row()
    if np.ndim(A) == 1 and (is_distances(A) if across is None else across):
        matrix = matrix.T
    target.write(Cells(list(as_written(matrix).T)))
