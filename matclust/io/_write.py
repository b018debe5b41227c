"""Writing text files of numbers and tables."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError
from matclust.io._access import whole_file
from matclust.io._cells import are_plain_words, escaped, is_delicate, proven_decimal
from matclust.io._digits import EVERY_DIGIT, spelt, spelt_rows
from matclust.io._verbatim import NEEDS_QUOTES, is_numeric_title
from matclust.io._written import BATCH_CELLS, Cells, as_written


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


def write_numbers(
    path: str | os.PathLike[str],
    matrix: np.ndarray,
    separator: str,
    *,
    append: bool = False,
    digits: int = EVERY_DIGIT,
) -> None:
    """Write a matrix as text. An empty one is an empty line."""
    with (
        _text_file(path, "utf-8", append) as file,
        Progress(f"Writing {os.path.basename(path)}", len(matrix)) as progress,
    ):
        if not matrix.size and not append:
            file.write("\n")
        step = max(BATCH_CELLS // max(matrix.shape[1], 1), 1)
        for start in range(0, len(matrix), step):
            lines = spelt_rows(as_written(matrix[start : start + step]), digits)
            if separator == ";" and not proven_decimal(re.split("[,\n]", lines), ";"):
                lines = _with_last_zero(lines)
            file.write(lines if separator == "," else lines.replace(",", separator))
            progress.reach(start + step)


def _with_last_zero(numbers: str) -> str:
    """Between semicolons, 1.234 may mean 1234. As 1.2340 it cannot, and it tells for the rest."""
    return re.sub(r"\.\d+", r"\g<0>0", numbers, count=1)


def write_csv(
    path: str | os.PathLike[str],
    cells: Cells,
    separator: str = ",",
    encoding: str | None = None,
    *,
    append: bool = False,
    missing: str = "",
    digits: int = EVERY_DIGIT,
) -> None:
    """Write cells as text. What a spreadsheet would run as a formula gets an apostrophe."""
    speller = _Speller(cells, separator, missing, digits)
    try:
        # Excel needs the mark to tell that a file is UTF-8.
        with (
            _text_file(path, encoding or "utf-8-sig", append) as file,
            Progress(f"Writing {os.path.basename(path)}", cells.height) as progress,
        ):
            # Rows in one encoding must not follow rows in another.
            if append and os.path.exists(path):
                Path(path).read_text(encoding or "utf-8")
            if cells.titles or not (cells.height or append):
                file.write(speller.header(cells.titles or ()))
            done = 0
            for columns in cells.batches():
                file.write(speller.lines(columns))
                progress.reach(done := done + len(columns[0]))
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "matclust:WrongEncoding",
            f"{os.fspath(path)} cannot be written as {encoding or 'UTF-8'} text ({error}). Give "
            "another Encoding; to append, that of the file.",
        ) from None


class _Speller:
    """Makes the lines of one file."""

    def __init__(self, cells: Cells, separator: str, missing: str, digits: int) -> None:
        self.separator = separator
        self.missing = missing
        self.digits = digits
        self.text_columns = cells.text_columns
        # In a file of one column, a space would be taken for the separator.
        self.spaced = separator == " " or len(cells.columns) == 1
        also = "| |^$" if self.spaced else ""
        self.needs_quotes = re.compile(f"{NEEDS_QUOTES}|{re.escape(separator)}{also}").search

    def header(self, titles: Sequence[str]) -> str:
        fields = (
            self.field(title, at in self.text_columns or is_numeric_title(title))
            for at, title in enumerate(titles)
        )
        return self.separator.join(fields) + "\r\n"

    def lines(self, columns: Sequence[Any]) -> str:
        fields = [self.fields(column, at in self.text_columns) for at, column in enumerate(columns)]
        if self.separator == ";":
            _show_decimal_mark(fields, columns)
        return "\r\n".join(map(self.separator.join, zip(*fields, strict=True))) + "\r\n"

    def fields(self, column: Any, is_text: bool) -> list[str]:
        if isinstance(column, np.ndarray) and self.separator not in "+-.":
            lines = spelt_rows(column[:, np.newaxis], self.digits)
            return lines.replace("NaN", self.field(np.nan)).splitlines()
        if not (is_text or self.spaced or self.separator in "_.()-") and are_plain_words(column):
            return column
        return [self.field(cell, is_text) for cell in column]

    def field(self, cell: Any, quoted: bool = False) -> str:
        if isinstance(cell, str):
            quoted = quoted or is_delicate(cell)
            text = escaped(cell)
        elif isinstance(cell, float):
            text = spelt(cell, self.digits) if cell == cell else self.missing
        else:
            text = cell.isoformat() if self.spaced and isinstance(cell, date) else str(cell)
        return '"' + text.replace('"', '""') + '"' if quoted or self.needs_quotes(text) else text


def _show_decimal_mark(fields: Sequence[list[str]], columns: Sequence[Any]) -> None:
    """If no number tells that the mark is a point, make one do so."""

    def pointed() -> Iterator[tuple[list[str], int]]:
        for texts, cells in zip(fields, columns, strict=True):
            for row, cell in enumerate(cells):
                if isinstance(cell, float) and "." in texts[row]:
                    yield texts, row

    if not proven_decimal((texts[row] for texts, row in pointed()), ";"):
        for texts, row in islice(pointed(), 1):
            texts[row] = _with_last_zero(texts[row])
