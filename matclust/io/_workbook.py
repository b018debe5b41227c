"""Writing new .xlsx workbooks."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Mapping
from datetime import date, datetime, time
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from matclust._runtime.progress import Progress
from matclust.errors import InputError, TooLargeError
from matclust.io._access import whole_file
from matclust.io._grid import EDGE
from matclust.io._verbatim import defined_names
from matclust.io._written import Cells, format_numbers

SHEET_ROWS, SHEET_COLUMNS = 1 << 20, 1 << 14
_CELL_LETTERS = 32_767
_DAY, _MOMENT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
_USUAL_WIDTH, _MOST_WIDTH = 8, 40  # Of a column, in digits.


class _EveryDigit(float):
    """XlsxWriter formats a number to 16 digits, and a double may need 17."""

    def __format__(self, specification: str) -> str:
        return repr(self).removesuffix(".0")


def check_sheet_name(sheet: str) -> None:
    """Refuse a name that Excel would."""
    if not re.fullmatch(r"(?!')[^\[\]:*?/\\\0-\x1f]{1,31}(?<!')", sheet):
        raise InputError(
            "matclust:BadSheetName",
            f"A sheet's name has 1 to 31 characters, and none of []:*?/\\; this is {sheet[:40]!r}.",
        )


def check_extent(rows: int, columns: int) -> None:
    """Refuse a table that reaches past the end of a sheet."""
    if rows > SHEET_ROWS or columns > SHEET_COLUMNS:
        raise TooLargeError(
            "matclust:SheetTooLarge",
            f"A sheet holds {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this table "
            f"needs {rows:,} and {columns:,}. Write a .csv file.",
        )


def cell_value(cell: Any) -> float | date | str:
    """`cell` as a sheet can hold it. NaN is '', which leaves the cell blank."""
    if isinstance(cell, float):
        return cell if isfinite(cell) else format_numbers([cell], missing="")[0]
    if isinstance(cell, date) and cell.year > 1900:  # Excel's calendar starts there.
        return cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell
    units = str(cell).encode("utf-16-le", "replace")  # Excel counts UTF-16's code units.
    if len(units) > 2 * _CELL_LETTERS:
        raise TooLargeError(
            "matclust:SheetTooLarge",
            f"A cell holds {_CELL_LETTERS:,} characters, and the one that starts "
            f"{str(cell)[:20]!r} has {len(units) // 2:,}. Write a .csv file.",
        )
    return units.decode("utf-16-le")


def date_format(day: date) -> str:
    """How a sheet should show `day`."""
    return _MOMENT if isinstance(day, datetime) and day.time() != time() else _DAY


def write_sheets(
    path: str | os.PathLike[str], sheets: Mapping[str, Cells], corner: tuple[int, int] = (0, 0)
) -> None:
    """Write a new workbook. `corner` is the first cell of each sheet, from 0."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    for name, cells in sheets.items():
        check_sheet_name(name)
        check_extent(corner[0] + cells.height, corner[1] + len(cells.columns))
    # The library's own files are named after the scratch file, so that they are cleared with it.
    with (
        whole_file(path) as scratch,
        TemporaryDirectory(prefix=scratch, ignore_cleanup_errors=True) as parts,
    ):
        options = {"constant_memory": True, "tmpdir": parts, "use_zip64": True}
        packed = io.BytesIO()
        try:
            with Workbook(packed, options) as book:
                for name, cells in sheets.items():
                    with Progress(f"Writing {os.path.basename(path)}", cells.height) as progress:
                        _add_sheet(book, name, cells, corner, progress)
        except FileCreateError as error:
            # Its traceback would keep the library's archive open until after `packed` is closed.
            raise error.args[0].with_traceback(None) from None
        Path(scratch).write_bytes(packed.getbuffer())


def _add_sheet(
    book: Any, name: str, cells: Cells, corner: tuple[int, int], progress: Progress
) -> None:
    top, left = corner
    sheet = book.add_worksheet(name)
    styles = {shown: book.add_format({"num_format": shown}) for shown in (_DAY, _MOMENT)}
    for at, column in enumerate(cells.columns):
        title = cells.titles[at] if cells.titles else ""
        texts = column[:EDGE] if isinstance(column, list) else ()
        if (width := max(map(_width, [title, *texts]))) > _USUAL_WIDTH:
            sheet.set_column(left + at, left + at, min(width + 1, _MOST_WIDTH))
    for mark, target in defined_names(name, cells, left).items():
        book.define_name(f"{target.rpartition('!')[0]}!{mark}", f"={target}")
    for row, values in enumerate(cells.rows(), top):
        for at, value in enumerate(map(cell_value, values), left):
            if isinstance(value, float):
                sheet.write_number(row, at, _EveryDigit(value))
            elif isinstance(value, date):
                sheet.write_datetime(row, at, value, styles[date_format(value)])
            elif value.startswith("<r>"):  # Whole, some versions would write it as markup.
                sheet.write_rich_string(row, at, value[0], value[1], value[2:])
            elif value:
                sheet.write_string(row, at, value)
        progress.reach(row - top)


def _width(cell: Any) -> int:
    """The room that a cell needs, in digits. A Chinese character takes two."""
    if isinstance(cell, date):
        return len(date_format(cell))
    return len(cell.encode("gb18030", "replace")) if isinstance(cell, str) else 0
