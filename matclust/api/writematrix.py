"""writematrix: a matrix to a text file or a workbook."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from matclust.args.arrays import observations
from matclust.args.files import file_name, reading_settings
from matclust.args.options import Choices, Options
from matclust.errors import InputError

OPTIONS = Options("writematrix", "Delimiter", "Sheet", "Range", "WriteMode", "FileType")

_MODES = Choices.of("WriteMode", "matclust:UnknownWriteMode", "overwrite", "append", "replacefile")
_TYPES = Choices.of("FileType", "matclust:UnknownFileType", "text", "spreadsheet")
_TEXT = {".txt": ",", ".dat": ",", ".csv": ",", ".tsv": "\t"}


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
    from matclust.files.request import Request
    from matclust.files.write import write_numbers

    given = OPTIONS.parse(args, options)
    path = file_name(filename)
    matrix = observations(A, "A")
    mode = _MODES.match(given.get("WriteMode", "overwrite"))
    form = _TYPES.match(given["FileType"]) if "FileType" in given else None
    if not (suffix := os.path.splitext(path)[1].lower()):
        suffix = ".xlsx" if form == "spreadsheet" else ".txt"
        path += suffix
    request = Request(path, **reading_settings(given))
    if suffix == ".xlsx" and form != "text":
        _write_workbook(matrix, request, mode)
    elif form == "spreadsheet" or (form is None and suffix not in _TEXT):
        raise InputError(
            "matclust:UnknownFileType",
            f"writematrix does not write {suffix} files. Use .xlsx, .csv or .txt, or give "
            "FileType='text'.",
        )
    elif request.sheet is not None or request.cells is not None:
        raise InputError("matclust:UnknownSheet", "Sheet and Range are for .xlsx files only.")
    else:
        separator = request.separator or _TEXT.get(suffix, ",")
        write_numbers(path, matrix, separator, append=mode == "append")


def _write_workbook(matrix: np.ndarray, request: Any, mode: str) -> None:
    from matclust.files.grid import wanted_area
    from matclust.files.write import write_sheet

    area = wanted_area(request)
    top, left = (area.top or 1) - 1, (area.left or 1) - 1
    matrix = matrix[: area.bottom and area.bottom - top, : area.right and area.right - left]
    sheet = request.sheet if isinstance(request.sheet, str) else f"Sheet{request.sheet or 1}"
    if mode != "replacefile" and os.path.isfile(request.path) and os.path.getsize(request.path):
        sheet = _sheet_to_replace(request, (top, left), matrix.shape, mode)
    doubles = (matrix.astype(str) if matrix.dtype == np.float32 else matrix).astype(np.float64)
    write_sheet(request.path, (row.tolist() for row in doubles), matrix.shape, sheet, (top, left))


def _sheet_to_replace(request: Any, corner: tuple[int, int], shape: Any, mode: str) -> str:
    """The name of a workbook's only sheet, if all its cells are about to be written over."""
    from matclust.files.excel import only_sheet

    grid = only_sheet(request.path)
    if grid is not None and request.sheet in (None, 1, grid.sheet) and mode != "append":
        rows, columns = (range(at, at + size) for at, size in zip(corner, shape, strict=True))
        if all(
            line - 1 in rows and grid.first_column + edge in columns
            for line, cells in grid.rows
            for edge in (0, len(cells) - 1)
        ):
            return str(grid.sheet)
    raise InputError(
        "matclust:WorkbookExists",
        f"{request.name} exists, and has sheets or cells that would be lost: matclust cannot add "
        "to a workbook. Choose a new name, or give WriteMode='replacefile'.",
    )
