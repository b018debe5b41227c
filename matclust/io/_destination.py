"""The file that a writing function is to make, and the options that those functions share."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from matclust._compat.options import Choices
from matclust.errors import InputError, warn
from matclust.io._arguments import file_name, reading_settings
from matclust.io._grid import wanted_area
from matclust.io._request import Request
from matclust.io._write_text import write_csv
from matclust.io._written import EVERY_DIGIT, Cells, as_list

_MODES = Choices.of(
    "WriteMode",
    "matclust:UnknownWriteMode",
    *("overwrite", "append", "inplace", "overwritesheet", "replacefile"),
)
_TYPES = Choices.of("FileType", "matclust:UnknownFileType", "text", "spreadsheet")
_TEXT = {".txt": ",", ".dat": ",", ".csv": ",", ".tsv": "\t"}
_MOST_SHEETS = 1000


class Destination(NamedTuple):
    """Where to write."""

    request: Request  # For the path, the sheet, the range and the encoding.
    mode: str
    separator: str | None  # None for a workbook.
    keeps_sheet1: bool = False  # Whether a new workbook starts with Sheet1, as one from Excel does.

    def wants_a_row(self) -> bool | None:
        """Whether a vector should lie across the Range, or None if there is no Range."""
        if self.request.cells is None:
            return None
        area = wanted_area(self.request)
        return area.top is not None and area.top == area.bottom

    def write(self, cells: Cells, digits: int = EVERY_DIGIT) -> None:
        """Write `cells`. A text file gets that many digits of each number."""
        if self.separator is None:
            self._write_sheet(cells)
        else:
            path, encoding = self.request.path, self.request.encoding
            options: dict[str, Any] = {"append": self.mode == "append", "missing": "NaN"}
            write_csv(path, cells, self.separator, encoding, digits=digits, **options)

    def _write_sheet(self, cells: Cells) -> None:
        """Write as much as the range holds."""
        from matclust.io._workbook import write_sheets

        request = self.request
        area = wanted_area(request)
        corner = top, left = (area.top or 1) - 1, (area.left or 1) - 1
        height = area.bottom - top if area.bottom else cells.height
        width = area.right - left if area.right else len(cells.columns)
        cells = _with_edges_marked(cells.cropped(height, width))
        exists = os.path.isfile(request.path) and os.path.getsize(request.path)
        if exists and self.mode != "replacefile":
            from matclust.io._edit_workbook import write_into

            write_into(request, cells, corner, self.mode)
            return
        if request.path.lower().endswith(".xlsm"):
            raise InputError("matclust:UnknownFileType", "A new workbook must be named .xlsx.")
        if isinstance(request.sheet, str):
            is_added = self.keeps_sheet1 and request.sheet.lower() != "sheet1"
            sheets = ({"Sheet1": Cells([])} if is_added else {}) | {request.sheet: cells}
        else:
            *before, name = (f"Sheet{number + 1}" for number in range(request.sheet or 1))
            sheets = {**dict.fromkeys(before, Cells([])), name: cells}
        write_sheets(request.path, sheets, corner)
        if request.path.lower().endswith(".xls"):
            warn(
                "matclust:OldWorkbookName",
                f"{request.name} is written in the .xlsx format, so Excel will ask before it opens "
                "the file. Name it .xlsx to avoid that.",
            )


def _with_edges_marked(cells: Cells) -> Cells:
    """NaN is a blank cell, so an edge with no number would be lost: one of its cells says 'NaN'."""
    columns = list(cells.columns)
    if not columns or not len(columns[0]):
        return cells

    def mark(row: int, at: int) -> None:
        columns[at] = as_list(columns[at])
        columns[at][row] = "NaN"

    last = len(columns[0]) - 1
    if cells.titles is None:
        for at in (0, -1):
            if _is_nan(columns[at][last]) and all(_is_nan(c) or c == "" for c in columns[at]):
                mark(last, at)
    # The values may start under a row of titles.
    first = 1 if last and all(isinstance(column[0], str) for column in columns) else 0
    for row in (first, last):
        gaps = [at for at, column in enumerate(columns) if _is_nan(column[row])]
        texts = [column[row] for column in columns if isinstance(column[row], str)]
        if gaps and len(gaps) + len(texts) == len(columns):
            mark(row, gaps[0])
    return cells._replace(columns=columns)


def _is_nan(cell: Any) -> bool:
    return bool(cell != cell)


def destination(caller: str, filename: Any, given: Mapping[str, Any]) -> Destination:
    """Read a file name and the options in `WRITING`."""
    path = file_name(filename)
    mode = _MODES.match(given.get("WriteMode", "overwrite"))
    form = _TYPES.match(given["FileType"]) if "FileType" in given else None
    if not (suffix := os.path.splitext(path)[1].lower()):
        suffix = ".xlsx" if form == "spreadsheet" or caller == "xlswrite" else ".txt"
        path += suffix
    request = Request(path, **reading_settings(given))
    if isinstance(request.sheet, int) and request.sheet > _MOST_SHEETS:
        raise InputError("matclust:UnknownSheet", f"Sheet must be {_MOST_SHEETS:,} or less.")
    if suffix in (".xlsx", ".xlsm", ".xls") and form != "text":
        return Destination(request, mode, None, keeps_sheet1=caller == "xlswrite")
    if form == "spreadsheet" or (form is None and suffix not in _TEXT):
        raise InputError(
            "matclust:UnknownFileType",
            f"{caller} does not write {suffix} files. Use .xlsx, .csv or .txt, or give "
            "FileType='text'.",
        )
    if request.sheet is not None or request.cells is not None:
        raise InputError("matclust:UnknownSheet", "Sheet and Range are for .xlsx files only.")
    return Destination(request, mode, request.separator or _TEXT.get(suffix, ","))
