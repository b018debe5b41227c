"""xlsread: a sheet's numbers, text and cells."""

from __future__ import annotations

import re
from typing import Any

from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.io._arguments import file_name, reading_settings, sheet_and_range

OPTIONS = Options("xlsread", "Sheet", "Range", "DecimalSeparator", "TreatAsMissing", "Encoding")


def xlsread(filename: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Read a sheet of a workbook, or a text file, cell by cell.

    ::

        num = xlsread(filename)
        num = xlsread(filename, sheet)
        num = xlsread(filename, range)
        num = xlsread(filename, sheet, range)
        [num, txt, raw] = xlsread(...)

    As in MATLAB, no header or note is looked for. Unlike there, numbers stored as text in a
    numeric column count as numbers, and a word among numbers gets a warning.

    Parameters
    ----------
    filename : str or path
        .xls and .xlsx may be left off.
    *args
        A sheet's name or number from 1, and a range such as 'B2:E21'. Text with a colon is a
        range. A last argument 'basic' has no effect.
    Sheet, Range, DecimalSeparator, TreatAsMissing, Encoding
        As for `readmatrix`, by keyword.

    Returns
    -------
    num : ndarray
        The smallest rectangle that holds all the numbers, with NaN for its other cells.
    txt : ndarray of object
        The smallest that holds all the text and dates, with '' for its other cells.
    raw : ndarray of object
        Every cell of the sheet or the range, with NaN for an empty one.

    See Also
    --------
    readmatrix, readtable, xlswrite

    Examples
    --------
    >>> import pathlib
    >>> _ = pathlib.Path('a.csv').write_text('name,cost\\nCoors,0.44\\nKirin,0.79\\n')
    >>> [num, txt, raw] = xlsread('a.csv')
    >>> num.tolist(), txt[1:, 0].tolist()
    ([[0.44], [0.79]], ['Coors', 'Kirin'])
    """
    from matclust.io._request import Request
    from matclust.io._spread import read_spread

    wanted = outputs("xlsread", 3, nargout)
    settings = reading_settings(_placed(args) | OPTIONS.parse((), options))
    path = file_name(filename, (".xls", ".xlsx", ".xlsm", ".csv"))
    request = Request(path, keep=("totals",), **settings)
    spread = read_spread(request, numbers_only=wanted.count < 2)
    if wanted.count < 2:
        return wanted.give(spread.numbers())
    return wanted.give(spread.numbers(), spread.texts(), spread.raw() if wanted.count > 2 else None)


def _placed(args: tuple[Any, ...]) -> dict[str, Any]:
    if len(args) == 3 and isinstance(args[2], str) and args[2].lower() == "basic":
        args = args[:2]
    given = sheet_and_range("xlsread", args)
    if re.fullmatch(r"[A-Za-z]+\d+", cell := str(given.get("Range"))):
        given["Range"] = f"{cell}:{cell}"  # Here one cell means that cell, and no more.
    return given
