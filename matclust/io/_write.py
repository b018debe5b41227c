"""Writing text files of numbers and tables."""

from __future__ import annotations

import csv
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, InputTypeError
from matclust.io._access import whole_file
from matclust.io._cells import escaped
from matclust.io._table import as_text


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

    def field(cell: Any) -> str:
        if isinstance(cell, str):
            return escaped(cell)
        return as_text(cell) or missing

    try:
        # Excel needs the mark to tell that a file is UTF-8.
        with _text_file(path, encoding or "utf-8-sig", append) as file:
            # Rows in one encoding must not follow rows in another.
            if append and os.path.exists(path):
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
