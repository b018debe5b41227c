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
from matclust.io._cells import WORD, are_plain_words, classify, escaped, is_delicate, proven_decimal
from matclust.io._verbatim import NEEDS_QUOTES, is_numeric_title
from matclust.io._written import EVERY_DIGIT, Cells, format_numbers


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
    formatter = _LineFormatter(cells, separator, missing, digits)
    default = "utf-8" if formatter.is_matrix else "utf-8-sig"  # Excel needs the mark to tell UTF-8.
    try:
        with (
            _text_file(path, encoding or default, append) as file,
            Progress(f"Writing {os.path.basename(path)}", cells.height) as progress,
        ):
            # Rows in one encoding must not follow rows in another.
            if append and os.path.exists(path) and not formatter.is_matrix:
                Path(path).read_text(encoding or "utf-8")
            if cells.titles or not (cells.height or append):
                file.write(formatter.header(cells.titles or ()))
            done = 0
            for columns in cells.batches():
                file.write(formatter.lines(columns))
                progress.reach(done := done + len(columns[0]))
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "matclust:WrongEncoding",
            f"{os.fspath(path)} cannot be written as {encoding or 'UTF-8'} text ({error}). Give "
            "another Encoding; to append, that of the file.",
        ) from None


class _LineFormatter:
    """Makes the lines of one file."""

    def __init__(self, cells: Cells, separator: str, missing: str, digits: int) -> None:
        self.separator = separator
        self.missing = missing
        self.digits = digits
        self.text_columns = cells.text_columns
        self.is_all_text = len(cells.text_columns) == len(cells.columns)
        self.is_matrix = not cells.titles and all(isinstance(c, np.ndarray) for c in cells.columns)
        self.line_end = "\n" if self.is_matrix else "\r\n"
        # In a file of one column, a space would be taken for the separator.
        self.spaced = separator == " " or len(cells.columns) == 1
        also = "| |^$" if self.spaced else ""
        self.needs_quotes = re.compile(f"{NEEDS_QUOTES}|{re.escape(separator)}{also}").search
        self.gap = self.field(np.nan)

    def header(self, titles: Sequence[str]) -> str:
        fields = (
            self.field(title, at in self.text_columns or is_numeric_title(title))
            for at, title in enumerate(titles)
        )
        return self.separator.join(fields) + self.line_end

    def lines(self, columns: Sequence[Any]) -> str:
        fields = [self.fields(column, at in self.text_columns) for at, column in enumerate(columns)]
        if self.separator == ";":
            _show_decimal_mark(fields, columns)
        lines = map(self.separator.join, zip(*fields, strict=True))
        return self.line_end.join(lines) + self.line_end

    def fields(self, column: Any, is_text: bool) -> list[str]:
        if isinstance(column, np.ndarray) and self.separator not in "+-.":
            if _are_whole(column):  # Python formats integers in half the time.
                return list(map(str, column.astype(np.int64).tolist()))
            return format_numbers(column, self.digits, self.gap)
        if not (is_text or self.spaced or self.separator in "_.()-") and are_plain_words(column):
            return column
        if self.is_all_text:  # A bare word shows that this is no file that quotes everything.
            return [self.field(cell, classify(cell) != WORD) for cell in column]
        return [self.field(cell, is_text) for cell in column]

    def field(self, cell: Any, quoted: bool = False) -> str:
        if isinstance(cell, str):
            quoted = quoted or is_delicate(cell)
            text = escaped(cell)
        elif isinstance(cell, float):
            text = format_numbers([cell], self.digits, self.missing)[0]
        else:
            text = cell.isoformat() if self.spaced and isinstance(cell, date) else str(cell)
        return '"' + text.replace('"', '""') + '"' if quoted or self.needs_quotes(text) else text


def _are_whole(numbers: np.ndarray) -> bool:
    """Whether doubles are written as their integers would be: -0 and 1e+15 are not."""
    if not (numbers[0].is_integer() and (np.abs(numbers) < 1e15).all()):
        return False
    return numbers.astype(np.int64).astype(np.float64).tobytes() == numbers.tobytes()


def _show_decimal_mark(fields: Sequence[list[str]], columns: Sequence[Any]) -> None:
    """Between semicolons, 1.234 may mean 1234. If no number tells, one is written as 1.2340."""

    def pointed() -> Iterator[tuple[list[str], int]]:
        for texts, cells in zip(fields, columns, strict=True):
            for row, cell in enumerate(cells):
                if isinstance(cell, float) and "." in texts[row]:
                    yield texts, row

    if not proven_decimal((texts[row] for texts, row in pointed()), ";"):
        for texts, row in islice(pointed(), 1):
            texts[row] += "0"
