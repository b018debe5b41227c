"""readmatrix: the numbers in a file."""

from __future__ import annotations

from typing import Any

from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust.io._arguments import READING, TABLE_SUFFIXES, file_name, reading_settings

OPTIONS = Options("readmatrix", *READING, "OutputType", extra=["HeaderLines"])

_TYPES = Choices.of("OutputType", "matclust:UnknownOutputType", "double", "single")


def readmatrix(filename: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Read a matrix from a text file, a workbook, a MAT-file or an SPSS file.

    ::

        A = readmatrix(filename)
        A = readmatrix(filename, Name, Value)

    Unlike MATLAB, it leaves out notes below the table, reads decimal commas and thousands
    separators unasked, and warns of a word among numbers.

    Parameters
    ----------
    filename : str or path
        Its first bytes tell what it is.
    *args, **options
        Options, as name-value pairs or keywords.
    Sheet : str or int
        A name, or a number from 1; in a MAT-file, a variable. By default the first with numbers.
    Range : str or list
        'B2:E21', 'B2' (from there on), 'B:E', '2:21' or [r1, c1, r2, c2]. It keeps its size.
    NumHeaderLines, HeaderLines : int
        The lines above the numbers. By default they are found.
    Delimiter, DecimalSeparator, ThousandsSeparator, Encoding : str
        Found by default.
    TreatAsMissing : str or list
        More words or numbers that mean a missing value.
    OutputType : {'double', 'single'}
        The type of A.
    FileType : str
        Accepted, with no effect.

    Returns
    -------
    A : ndarray
        2-D. Text, dates and missing values are NaN, as are blank rows and columns inside the table.
        Short rows are padded with NaN.

    See Also
    --------
    readtable, xlsread, load, writematrix

    Examples
    --------
    >>> import pathlib
    >>> _ = pathlib.Path('a.csv').write_text('Prices\\nname;cost\\nCoors;0,44\\nKirin;0,79\\n')
    >>> readmatrix('a.csv').tolist()
    [[nan, 0.44], [nan, 0.79]]
    """
    from matclust.io._read import read_table

    wanted = outputs("readmatrix", 1, nargout)
    given = OPTIONS.parse(args, options)
    kind = _TYPES.match(given.get("OutputType", "double"))
    path = file_name(filename, TABLE_SUFFIXES)
    keep = ("totals", "titles", "text", "blanks", "empty")
    table = read_table(path, keep=keep, strings=True, **reading_settings(given))
    table.report_problems()
    return wanted.give(table.matrix.astype(kind, copy=False))
