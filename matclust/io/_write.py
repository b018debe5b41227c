"""Writing files whole or not at all, and tables that spreadsheets open rightly."""

from __future__ import annotations

import csv
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from math import isfinite
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, TooLargeError
from matclust.io._access import whole_file
from matclust.io._table import as_text

SHEET_ROWS, SHEET_COLUMNS = 1 << 20, 1 << 14
_CELL_LETTERS = 32_767
_BOOK = {"constant_memory": True, "remove_timezone": True}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def _text_file(path: str | os.PathLike[str], encoding: str, append: bool) -> Iterator[TextIO]:
    """A new text file, which with `append` starts with the lines of any old one."""
    with whole_file(path) as scratch:
        if append and os.path.exists(path):
            with open(path, "rb") as old, open(scratch, "wb") as new:
                shutil.copyfileobj(old, new)
                old.seek(max(old.tell() - 1, 0))
                new.write(b"" if old.read() in (b"", b"\n") else b"\n")
        with open(scratch, "a", encoding=encoding, newline="") as file:
            yield file


def as_written(numbers: np.ndarray) -> Any:
    """An array as a list of floats. A single's 0.1 stays 0.1, and is not 0.10000000149."""
    exact = numbers.astype(str) if numbers.dtype == np.float32 else numbers
    return exact.astype(np.float64, copy=False).tolist()


def write_csv(
    path: str | os.PathLike[str],
    rows: Iterable[Sequence[Any]],
    separator: str = ",",
    encoding: str | None = None,
    *,
    append: bool = False,
    missing: str = "",
) -> None:
    """Write rows as text. What a spreadsheet would run as a formula gets an apostrophe."""

    def field(cell: Any) -> str:
        if isinstance(cell, str):
            return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell
        return as_text(cell) or missing

    try:
        # Excel needs the mark to tell that a file is UTF-8.
        with _text_file(path, encoding or "utf-8-sig", append) as file:
            if append:  # Rows in one encoding must not follow rows in another.
                Path(path).read_text(encoding or "utf-8")
            csv.writer(file, delimiter=separator).writerows(map(field, row) for row in rows)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "matclust:WrongEncoding",
            f"{os.fspath(path)} cannot be written as {encoding or 'UTF-8'} text ({error}). Give "
            "another Encoding; to append, that of the file.",
        ) from None


def write_numbers(
    path: str | os.PathLike[str], matrix: np.ndarray, separator: str, *, append: bool = False
) -> None:
    """Write a matrix as text, with as many digits as it takes to read each number back."""
    with (
        _text_file(path, "utf-8", append) as file,
        Progress(f"Writing {os.path.basename(path)}", len(matrix)) as progress,
    ):
        step = max(50_000 // max(matrix.shape[1], 1), 1)
        for start in range(0, len(matrix), step):
            rows = as_written(matrix[start : start + step])
            lines = "".join([",".join(map(str, row)) + ",\n" for row in rows])
            lines = lines.replace(".0,", ",").replace("nan", "NaN").replace("inf", "Inf")
            file.write(lines.replace(",\n", "\n").replace(",", separator))
            progress.reach(start + step)


def write_sheet(
    path: str | os.PathLike[str],
    rows: Iterable[Sequence[Any]],
    shape: tuple[int, int],
    sheet: str = "Sheet1",
    corner: tuple[int, int] = (0, 0),
) -> None:
    """Write rows of numbers, text and dates as a workbook. NaN leaves its cell blank."""
    import xlsxwriter

    if not re.fullmatch(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')", sheet):
        raise InputError(
            "matclust:BadSheetName",
            f"A sheet's name has 1 to 31 characters, and none of []:*?/\\; this is {sheet[:40]!r}.",
        )
    if corner[0] + shape[0] > SHEET_ROWS or corner[1] + shape[1] > SHEET_COLUMNS:
        raise TooLargeError(
            "matclust:SheetTooLarge",
            f"A sheet holds {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this table has "
            f"{shape[0]:,} and {shape[1]:,}. Write a .csv file.",
        )
    with (
        whole_file(path) as scratch,
        xlsxwriter.Workbook(scratch, _BOOK) as book,
        Progress(f"Writing {os.path.basename(path)}", shape[0]) as progress,
    ):
        page = book.add_worksheet(sheet)
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{t}"}) for t in ("", " hh:mm:ss"))
        for row, cells in enumerate(rows, corner[0]):
            for column, cell in enumerate(cells, corner[1]):
                if isinstance(cell, float) and isfinite(cell):
                    page.write_number(row, column, cell)
                elif isinstance(cell, date) and cell.year > 1900:  # Excel's calendar starts there.
                    timed = isinstance(cell, datetime) and cell.time() != time()
                    page.set_column(column, column, 19)
                    page.write_datetime(row, column, cell, moment if timed else day)
                elif len(text := as_text(cell)) > _CELL_LETTERS:
                    raise TooLargeError(
                        "matclust:SheetTooLarge",
                        f"A cell holds {_CELL_LETTERS:,} characters, and one in row {row + 1:,} "
                        f"has {len(text):,}. Write a .csv file.",
                    )
                elif text.startswith("<r>"):  # Whole, the library would write it as markup.
                    page.write_rich_string(row, column, text[0], text[1], text[2:])
                elif text:
                    page.write_string(row, column, text)
            progress.reach(row - corner[0])
