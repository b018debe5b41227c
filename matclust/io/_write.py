"""Writing text files of numbers and tables."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, InputTypeError
from matclust.io._access import whole_file
from matclust.io._cells import escaped, proven_decimal
from matclust.io._table import as_text
from matclust.io._verbatim import NEEDS_QUOTES, Title, Verbatim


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


def as_cell(value: Any) -> Any:
    """A float, a date or text. Whole numbers too long for a spreadsheet's 15 digits stay whole."""
    if isinstance(value, np.ndarray) and value.size < 2:  # As a MAT-file's cells are.
        value = value.item() if value.size else None
    if value is None:
        return np.nan
    if isinstance(value, (complex, list, tuple, np.ndarray)):
        raise InputTypeError(
            "matclust:CannotWrite",
            f"A cell holds one real number, text or date, not {str(value)[:40]}. Do the rows have "
            "one length?",
        )
    if isinstance(value, Integral) and abs(int(value)) >= 10**15:
        return value
    return float(value) if isinstance(value, (Real, np.bool_)) else value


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

    needs_quotes = re.compile(f"{NEEDS_QUOTES}|{re.escape(separator)}").search
    if separator == ";":
        rows = _with_clear_decimal(rows)

    def line(row: Sequence[Any]) -> str:
        if separator == " " or len(row) == 1:
            row = [cell.isoformat() if isinstance(cell, date) else cell for cell in row]
        text = separator.join(map(field, row))
        # With no separator in a line, a space would be taken for one.
        lone = len(row) == 1 and not text.startswith('"') and (" " in text or not text)
        return f'"{text}"\r\n' if lone else text + "\r\n"

    def field(cell: Any) -> str:
        if isinstance(cell, float):
            text = as_text(cell) or missing
            return f'"{text}"' if separator in text else text
        text = escaped(cell) if isinstance(cell, str) else as_text(cell)
        if isinstance(cell, (Verbatim, Title)) or needs_quotes(text) or separator == " " + text:
            return '"' + text.replace('"', '""') + '"'
        return text

    try:
        # Excel needs the mark to tell that a file is UTF-8.
        with _text_file(path, encoding or "utf-8-sig", append) as file:
            # Rows in one encoding must not follow rows in another.
            if append and os.path.exists(path):
                Path(path).read_text(encoding or "utf-8")
            file.writelines(map(line, rows))
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "matclust:WrongEncoding",
            f"{os.fspath(path)} cannot be written as {encoding or 'UTF-8'} text ({error}). Give "
            "another Encoding; to append, that of the file.",
        ) from None


def _with_clear_decimal(rows: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    """Between semicolons, 1.234 may mean 1234. If no number tells, one gets a zero: 1.2340."""
    rows = list(rows)
    if not proven_decimal((as_text(c) for row in rows for c in row if isinstance(c, float)), ";"):
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                if isinstance(cell, float) and "." in as_text(cell):
                    rows[number] = [*row[:at], Decimal(as_text(cell) + "0"), *row[at + 1 :]]
                    return rows
    return rows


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
            rows = _with_clear_decimal(rows) if separator == ";" else rows
            lines = "".join([",".join(map(str, row)) + ",\n" for row in rows])
            lines = lines.replace(".0,", ",").replace("nan", "NaN").replace("inf", "Inf")
            file.write(lines.replace(",\n", "\n").replace(",", separator))
            progress.reach(start + step)
