"""The file that a writing function is to make, and the options that those functions share."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from matclust._compat.options import Choices
from matclust.errors import InputError, warn
from matclust.io._arguments import file_name, reading_settings
from matclust.io._grid import wanted_area
from matclust.io._request import Request
from matclust.io._table import as_text
from matclust.io._workbook import check_extent, write_sheets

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

    def wants_a_row(self) -> bool | None:
        """Whether a vector should lie across the Range, or None if there is no Range."""
        if self.request.cells is None:
            return None
        area = wanted_area(self.request)
        return area.top is not None and area.top == area.bottom

    def write_cells(self, rows: Iterable[Sequence[Any]], shape: tuple[int, int]) -> None:
        """Write as much of `rows` to a workbook as the range holds."""
        request = self.request
        area = wanted_area(self.request)
        corner = top, left = (area.top or 1) - 1, (area.left or 1) - 1
        height = min(shape[0], area.bottom - top) if area.bottom else shape[0]
        width = min(shape[1], area.right - left) if area.right else shape[1]
        check_extent(top + height, left + width)
        rows = _with_corners_marked((row[:width] for row in islice(rows, height)), height)
        exists = os.path.isfile(request.path) and os.path.getsize(request.path)
        if exists and self.mode != "replacefile":
            from matclust.io._edit_workbook import write_into

            write_into(request, rows, (height, width), corner, self.mode)
        elif request.path.lower().endswith(".xlsm"):
            raise InputError("matclust:UnknownFileType", "A new workbook must be named .xlsx.")
        elif isinstance(request.sheet, str):
            write_sheets(request.path, {request.sheet: rows}, corner, height)
        else:
            *before, name = (f"Sheet{number + 1}" for number in range(request.sheet or 1))
            write_sheets(request.path, {**dict.fromkeys(before, ()), name: rows}, corner, height)
        if request.path.lower().endswith(".xls") and (self.mode == "replacefile" or not exists):
            warn(
                "matclust:OldWorkbookName",
                f"{request.name} is written in the .xlsx format, so Excel will ask before it opens "
                "the file. Name it .xlsx to avoid that.",
            )


def _with_corners_marked(rows: Iterable[Sequence[Any]], height: int) -> Iterator[Sequence[Any]]:
    """NaN is a blank cell, so an edge with no number would be lost: one of its cells says 'NaN'."""
    left_seen = right_seen = False
    top = 1
    for number, row in enumerate(rows, 1):
        if not len(row):
            continue
        if number == 1 and all(isinstance(cell, str) for cell in row):
            top = 2  # The values start under the titles.
        left_seen = left_seen or bool(as_text(row[0]))
        right_seen = right_seen or bool(as_text(row[-1]))
        marked = [at for at, seen in ((0, left_seen), (-1, right_seen)) if not seen]
        marked = marked if number == height else []
        if number in (1, top, height) and not marked and not any(map(_is_value, row)):
            marked = [at for at, cell in enumerate(row) if cell != cell][:1]
        if marked:
            row = list(row)
            for at in marked:
                row[at] = "NaN" if row[at] != row[at] else row[at]
        yield row


def _is_value(cell: Any) -> bool:
    return not isinstance(cell, str) and cell == cell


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
        return Destination(request, mode, None)
    if form == "spreadsheet" or (form is None and suffix not in _TEXT):
        raise InputError(
            "matclust:UnknownFileType",
            f"{caller} does not write {suffix} files. Use .xlsx, .csv or .txt, or give "
            "FileType='text'.",
        )
    if request.sheet is not None or request.cells is not None:
        raise InputError("matclust:UnknownSheet", "Sheet and Range are for .xlsx files only.")
    return Destination(request, mode, request.separator or _TEXT.get(suffix, ","))
