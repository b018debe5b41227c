"""writematrix: a matrix to a text file or a workbook."""

from __future__ import annotations

from typing import Any

from matclust._compat.arrays import observations
from matclust._compat.options import Options
from matclust.io._destination import WRITING, destination

OPTIONS = Options("writematrix", *WRITING)


def writematrix(A: Any, filename: Any = "matrix.txt", *args: Any, **options: Any) -> None:
    """Write a matrix to a text file or an .xlsx workbook.

    writematrix(A, filename)
    writematrix(A, filename, Name, Value)

    A: real numbers. A vector is written as a column. Text keeps every digit, where MATLAB keeps 15.
    filename: ends in .txt (added if there is no extension), .dat, .csv, .tsv or .xlsx.
    args: options.
    Delimiter: 'comma' (default; 'tab' for .tsv), 'space', 'tab', 'semi' or 'bar', or the character.
    Sheet: the sheet's name or number. Range: its first cell, such as 'B2', or a rectangle.
    WriteMode: for text, 'overwrite' (default) or 'append'. For a workbook, 'replacefile'.
    FileType: 'text' or 'spreadsheet', for any other extension.

    MATLAB writes into a workbook that exists and keeps its other cells. This cannot, so it refuses
    where any would be lost, unless WriteMode is 'replacefile'.

    >>> import pathlib
    >>> writematrix([[1, 2.5], [float('nan'), 4]], 'a.csv')
    >>> pathlib.Path('a.csv').read_text()
    '1,2.5\\nNaN,4\\n'
    """
    from matclust.io._overwrite import write_range
    from matclust.io._write import as_written, write_numbers

    request, mode, separator = destination("writematrix", filename, OPTIONS.parse(args, options))
    matrix = observations(A, "A")
    if separator is None:
        write_range(request, map(as_written, matrix), (len(matrix), matrix.shape[1]), mode)
    else:
        write_numbers(request.path, matrix, separator, append=mode == "append")
