"""Writing files whole or not at all, and tables that spreadsheets open rightly."""

from __future__ import annotations

import csv
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import isfinite
from typing import Any

import numpy as np

from matclust.errors import InputError, TooLargeError
from matclust.files.table import Column, as_text
from matclust.progress import Progress

SHEET_ROWS, SHEET_COLUMNS = 1 << 20, 1 << 14
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[str]:
    """A scratch path to write to, which takes the place of `path` only if all goes well."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    scratch = os.path.join(folder, f".{os.urandom(6).hex()}{os.path.splitext(name)[1]}")
    try:
        if os.path.exists(target):
            # Renaming would get round a read-only file's protection.
            open(target, "ab").close()
        open(scratch, "xb").close()
        if os.path.exists(target):
            shutil.copymode(target, scratch)
        yield scratch
        os.replace(scratch, target)
    except OSError as error:
        if os.path.isdir(target):
            cause = "it is a folder"
        elif not os.path.isdir(folder):
            cause = f"there is no folder {folder}"
        elif isinstance(error, PermissionError):
            cause = "it is read-only, or open in a program such as Excel"
        else:
            cause = error.strerror or str(error)
        raise InputError(
            "matclust:CannotWrite", f"{os.fspath(path)} cannot be written: {cause}."
        ) from None
    finally:
        with suppress(OSError):
            os.remove(scratch)


def inert(text: str) -> str:
    """`text`, marked with an apostrophe if a spreadsheet would run it as a formula."""
    return "'" + text if text.startswith(_FORMULA_STARTS) else text


def write_csv(path: str | os.PathLike[str], columns: Sequence[Column]) -> None:
    """Write a table as UTF-8 with the mark that Excel needs to tell that it is."""
    fields = [
        [inert(cell) if isinstance(cell, str) else as_text(cell) for cell in column.cells()]
        for column in columns
    ]
    with whole_file(path) as scratch, open(scratch, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([inert(column.title) for column in columns])
        writer.writerows(zip(*fields, strict=True))


def write_numbers(
    path: str | os.PathLike[str], matrix: np.ndarray, separator: str, *, append: bool = False
) -> None:
    """Write a matrix as text, with as many digits as it takes to read each number back."""
    with (
        whole_file(path) as scratch,
        open(scratch, "wb") as file,
        Progress(f"Writing {os.path.basename(path)}", len(matrix)) as progress,
    ):
        if append and os.path.exists(path):
            with open(path, "rb") as old:
                shutil.copyfileobj(old, file)
                old.seek(max(old.tell() - 1, 0))
                file.write(b"" if old.read() in (b"", b"\n") else b"\n")
        step = max(50_000 // max(matrix.shape[1], 1), 1)
        for start in range(0, len(matrix), step):
            part = matrix[start : start + step]
            rows = (part.astype(str) if part.dtype == np.float32 else part).tolist()
            lines = "".join([",".join(map(str, row)) + ",\n" for row in rows])
            lines = lines.replace(".0,", ",").replace("nan", "NaN").replace("inf", "Inf")
            file.write(lines.replace(",\n", "\n").replace(",", separator).encode())
            progress.reach(start + step)


def write_xlsx(path: str | os.PathLike[str], columns: Sequence[Column]) -> None:
    """Write a table as a workbook of one sheet."""
    rows = zip(*([column.title, *column.cells()] for column in columns), strict=True)
    write_sheet(path, rows, (len(columns[0].values) + 1, len(columns)))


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
        xlsxwriter.Workbook(scratch, {"constant_memory": True}) as book,
        Progress(f"Writing {os.path.basename(path)}", shape[0]) as progress,
    ):
        page = book.add_worksheet(sheet)
        for row, cells in enumerate(rows, corner[0]):
            for column, cell in enumerate(cells, corner[1]):
                if isinstance(cell, float) and isfinite(cell):
                    page.write_number(row, column, cell)
                elif text := as_text(cell):
                    page.write_string(row, column, text)
            progress.reach(row - corner[0])
