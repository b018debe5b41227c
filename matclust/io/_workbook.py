"""Writing new .xlsx workbooks."""

from __future__ import annotations

import io
import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from math import isfinite
from pathlib import Path
from typing import Any

from matclust._runtime.progress import Progress
from matclust.errors import InputError, TooLargeError
from matclust.io._access import whole_file
from matclust.io._table import as_text
from matclust.io._verbatim import Verbatim, defined_name

Rows = Iterable[Sequence[Any]]

SHEET_ROWS, SHEET_COLUMNS = 1 << 20, 1 << 14
_CELL_LETTERS = 32_767


class _EveryDigit(float):
    """XlsxWriter formats a number to 16 digits, and a double may need 17."""

    def __format__(self, specification: str) -> str:
        return repr(self).removesuffix(".0").upper()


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
    if isinstance(cell, float) and isfinite(cell):
        return cell
    if isinstance(cell, date) and cell.year > 1900:  # Excel's calendar starts there.
        return cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell
    text = as_text(cell)
    if len(text) > _CELL_LETTERS:
        raise TooLargeError(
            "matclust:SheetTooLarge",
            f"A cell holds {_CELL_LETTERS:,} characters, and the one that starts {text[:20]!r} "
            f"has {len(text):,}. Write a .csv file.",
        )
    return text.replace("inf", "Inf") if isinstance(cell, float) else text


def date_format(day: date) -> str:
    """How a sheet should show `day`."""
    timed = isinstance(day, datetime) and day.time() != time()
    return "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"


def write_sheets(
    path: str | os.PathLike[str],
    sheets: Mapping[str, Rows],
    corner: tuple[int, int] = (0, 0),
    total_rows: int = 0,
) -> None:
    """Write a new workbook, a row at a time. Cells are floats, dates and text.

    `corner` is the first cell of each sheet, from 0. `total_rows` is for the progress bar.
    """
    import xlsxwriter

    for name in sheets:
        check_sheet_name(name)
    with (
        whole_file(path) as scratch,
        Progress(f"Writing {os.path.basename(path)}", total_rows) as progress,
    ):
        # The library's own files go beside the workbook, where they are sure to be cleared.
        os.mkdir(parts := scratch + ".parts")
        packed = io.BytesIO()
        options = {"constant_memory": True, "tmpdir": parts, "use_zip64": True}
        book = xlsxwriter.Workbook(packed, options)
        try:
            for name, rows in sheets.items():
                _fill(book, book.add_worksheet(name), rows, corner, progress)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            _close_parts(book)
            shutil.rmtree(parts, ignore_errors=True)
        Path(scratch).write_bytes(packed.getbuffer())


def _close_parts(book: Any) -> None:
    """Windows cannot remove the files that a failure left open."""
    for sheet in book.worksheets():
        with suppress(OSError):
            sheet.row_data_fh.close()


def _fill(book: Any, sheet: Any, rows: Rows, corner: tuple[int, int], progress: Progress) -> None:
    formats: dict[str, Any] = {}
    texts: set[int] = set()
    for row, cells in enumerate(rows, corner[0]):
        check_extent(row + 1, corner[1] + len(cells))
        if row == corner[0]:
            texts = {at for at, cell in enumerate(cells, corner[1]) if isinstance(cell, Verbatim)}
        for column, cell in enumerate(map(cell_value, cells), corner[1]):
            if isinstance(cell, float):
                sheet.write_number(row, column, _EveryDigit(cell))
            elif isinstance(cell, date):
                if (shown := date_format(cell)) not in formats:
                    formats[shown] = book.add_format({"num_format": shown})
                sheet.set_column(column, column, 19)
                sheet.write_datetime(row, column, cell, formats[shown])
            elif cell.startswith("<r>"):  # Whole, the library would write it as markup.
                sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
            elif cell:
                sheet.write_string(row, column, cell)
        progress.reach(row - corner[0])
    for column in sorted(texts):
        name, target = defined_name(sheet.name, column)
        book.define_name(f"{target.rpartition('!')[0]}!{name}", f"={target}")
