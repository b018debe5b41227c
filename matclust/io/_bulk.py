"""The middle of a long text file, read in pieces on all cores: by a kernel, NumPy or pandas.

A piece is taken from one of those only where it would come out the same line by line. Any other
piece is read line by line.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any
from unicodedata import is_normalized

import numpy as np

from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.resources import thread_count
from matclust.io._access import Bytes
from matclust.io._cells import DATE, NUMBER, PADDING, WORD, classify, proven_decimal
from matclust.io._columns import is_code
from matclust.io._decimals import count_lines, read_columns
from matclust.io._fields import Dialect, lines_of, split_lines
from matclust.io._grid import EDGE, Area, Block, Grid, is_cells, wanted_area
from matclust.io._limits import require_room
from matclust.io._request import Request

PIECE_BYTES = 1 << 23
# Importing pandas takes as long as reading a file of this size with NumPy, or cell by cell.
NUMPY_BYTES, CELL_BYTES = 1 << 24, 1 << 21
_EXACT = {"float_precision": "round_trip"}  # Before 3.1, pandas may get the last digit wrong.


def edge_lines(data: Bytes) -> int:
    """How many lines to read cell by cell at each end. Long ones are neither blank nor notes."""
    wide = all(end.count(b"\n") < EDGE // 8 for end in (data[:50_000], data[-50_000:]))
    return EDGE // 4 if wide else 2 * EDGE


def read_rest(
    data: Bytes, start: int, line: int, head: Grid, dialect: Dialect, request: Request
) -> Grid | None:
    """`head` with the rest of its file, which begins at byte `start`, or None if it is not long."""
    stop, edge = len(data), edge_lines(data)
    for _ in range(edge):
        stop = data.rfind(b"\n", 0, max(stop - 1, 0)) + 1
    if stop <= start or 2 * len(head.rows) < edge or not dialect.separator.isascii():
        return None
    tail, _ = split_lines(tail_lines := lines_of(data[stop:]), 2, dialect)
    if 2 * len(tail) < edge:
        return None
    sample = head.rows[edge // 4 :]
    cells_in_file = len(data) * sum(len(row.cells) for row in head.rows) // start
    require_room(request.name, 24 * cells_in_file)
    decimal = request.decimal or proven_decimal(head.unmarked(sample + tail), dialect.separator)
    if (
        not decimal
        and dialect.separator != ";"
        and (dialect.separator == "," or data.find(b",") < 0)
    ):
        decimal = "."
    if decimal == dialect.separator:
        return None
    size = len(data) if "pandas" not in sys.modules else np.inf
    reader = _PieceReader(dialect, decimal, head, wanted_area(request), size)
    pieces = -(-(stop - start) // PIECE_BYTES)
    pieces += -pieces % thread_count() if pieces > 1 else 0
    inner = (start + (stop - start) * k // pieces for k in range(1, pieces))
    spans = list(pairwise(sorted({start, stop, *(data.find(b"\n", at) + 1 for at in inner)})))
    read: list[Any] = [None] * len(spans)

    def task(number: int) -> None:
        read[number] = reader.columns(_Piece(data, *spans[number]))

    with warnings.catch_warnings():
        # A column in which pandas finds mixed types is read again, as text.
        warnings.filterwarnings("ignore", "Columns .* have mixed types")
        warnings.filterwarnings("ignore", "loadtxt: input contained no data")
        parallel_tasks(task, len(spans), f"Reading {request.name}", thread_count())
    rows, blocks, comments = list(head.rows), [], list(head.comments)
    for span, columns in zip(spans, read, strict=True):
        if columns is None:
            require_room(request.name, 30 * (span[1] - span[0]))
            lines = list(_Piece(data, *span))
            more_rows, more_comments = split_lines(lines, line, dialect)
            rows += more_rows
            comments += more_comments
            line += len(lines)
        else:
            blocks.append(Block(np.arange(line, line + len(columns[0]), dtype=np.int64), columns))
            line += len(columns[0])
    tail, tail_comments = split_lines(tail_lines, line, dialect)
    return replace(
        head, rows=rows + tail, blocks=blocks, comments=comments + tail_comments, decimal=decimal
    )


class _PieceReader:
    """Reads pieces whose rows are like those of `head`."""

    def __init__(
        self, dialect: Dialect, decimal: str | None, head: Grid, area: Area, size: float
    ) -> None:
        self._size = size  # The file's, or Inf if pandas is loaded already.
        self._dialect = dialect
        self._decimal = decimal
        self._wanted = slice((area.left or 1) - 1, area.right)
        rows = [row.cells for row in head.rows if len(row.cells) == dialect.width]
        self._texts = {at for at, cells in enumerate(zip(*rows, strict=True)) if _are_text(cells)}
        self._texts |= head.text_columns

    def columns(self, piece: _Piece) -> list[Any] | None:
        """The columns of `piece`, with a row for each of its lines, or None."""
        if self._dialect.separator == " " and any(map(piece.has, (b"[", b"]", b";"))):
            return None
        columns = self._by_kernel(piece)
        if columns is None and self._size < NUMPY_BYTES:
            columns = self._by_numpy(piece)
        if columns is None and self._size >= CELL_BYTES:
            columns = self._by_pandas(piece)
        if columns is None or (any(map(is_cells, columns)) and piece.has_marks()):
            return None
        # Blank lines, and with spaces for separators short ones, are dealt with line by line.
        empty = np.ones(len(columns[0]), bool)
        for cells in sorted(
            columns[-1:] if self._dialect.separator == " " else columns[self._wanted], key=is_cells
        ):
            empty &= np.asarray(cells == "") if is_cells(cells) else np.isnan(cells)
            if not empty.any():
                return columns
        return None

    def _by_kernel(self, piece: _Piece) -> list[Any] | None:
        """The columns of a piece that has every field, no quotes, and plain decimal numbers."""
        separator, width = self._dialect
        if separator == " " or len(separator) != 1:
            return None
        is_text = np.zeros(width, bool)
        is_text[list(self._texts)] = True
        read = read_columns(piece.codes(), separator, self._decimal, is_text)
        if read is None:
            return None
        columns = list(read[0])
        if self._texts:
            cells = self._cells(read[1][:-1].tobytes().decode())
            for number, at in enumerate(sorted(self._texts)):
                columns.insert(at, cells[number :: len(self._texts)])
        return columns

    def _cells(self, text: str) -> Any:
        """The lines of `text`. Where pandas keeps strings in Arrow, no Python string is made."""
        if self._size >= NUMPY_BYTES:
            import pandas as pd

            if getattr(pd.api.types.pandas_dtype("str"), "storage", None) == "pyarrow":
                import pyarrow.compute as pc

                cells = pd.Series(pc.split_pattern(text, "\n").values, dtype="str")
                return _tidy(cells, is_normalized("NFC", text))
        return np.array(text.split("\n"), object)

    def _by_numpy(self, piece: _Piece) -> list[Any] | None:
        """The columns of a piece that has every field, and numbers only in their plainest form."""
        separator, width = self._dialect
        if self._decimal != "." or (piece.has(b'"') and piece.has_pair(b' "')):
            return None
        kinds = [(str(at), object if at in self._texts else np.float64) for at in range(width)]
        try:
            rows = np.loadtxt(
                piece.text().split("\n"),
                kinds if self._texts else np.float64,
                comments=None,
                delimiter=None if separator == " " else separator,
                quotechar='"',
                ndmin=1 if self._texts else 2,
                unpack=True,
            )
        except ValueError:
            return None
        return list(rows) if len(rows) == width and len(rows[0]) == piece.lines() else None

    def _by_pandas(self, piece: _Piece) -> list[Any] | None:
        # Until the decimal mark is known, only whole numbers can be trusted.
        trusted = "fiu" if self._decimal else "iu"
        quoted = piece.has(b'"')
        spaced = quoted and piece.has(b" ") and piece.has_pair(b' "')
        try:
            frame = self._parse(piece, self._texts, set(), spaced)
            kinds = frame.dtypes
            texts = self._texts | {at for at, kind in kinds.items() if kind.kind not in trusted}
            if texts != self._texts or any(kinds.get(at) != "str" for at in texts):
                frame = self._parse(piece, texts, texts, spaced)
        except (ValueError, OverflowError):
            return None
        if frame.shape[1] != self._dialect.width or (quoted and len(frame) != piece.lines()):
            return None
        if not texts and frame.shape[1] > EDGE:  # Taking a column at a time would cost the most.
            return list(frame.to_numpy().T)
        composed = not texts or piece.is_composed()
        return [
            _tidy(column, composed) if at in texts else column.to_numpy()
            for at, column in frame.items()
        ]

    def _parse(self, piece: _Piece, texts: set[int], forced: set[int], spaced: bool) -> Any:
        """`piece` as a DataFrame. Finding that a column is text is quicker than being told."""
        import pandas as pd

        separator, width = self._dialect
        missing = ["", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "-", ".", "?"]
        piece.rewind()
        return pd.read_csv(
            piece,
            sep=r"\s+" if separator == " " else separator,
            header=None,
            decimal=self._decimal or ".",
            dtype=dict.fromkeys(forced, "str") or None,
            keep_default_na=False,
            na_values={at: missing for at in range(width) if at not in texts} if texts else missing,
            skipinitialspace=spaced,
            skip_blank_lines=False,
            **(_EXACT if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}),
        )


class _Piece:
    """Whole lines of a file, which pandas can read without their being copied or decoded first."""

    def __init__(self, data: Bytes, start: int, stop: int) -> None:
        self._data, self._start, self._stop = data, start, stop
        self.rewind()

    def rewind(self) -> None:
        self._at = self._start

    def read(self, count: int) -> bytes:
        start, self._at = self._at, min(self._at + count, self._stop)
        return self._data[start : self._at]

    def __iter__(self) -> Iterator[str]:
        return iter(lines_of(self._data[self._start : self._stop]))

    def has(self, text: bytes) -> bool:
        return self._data.find(text, self._start, self._stop) >= 0

    def has_pair(self, pair: bytes) -> bool:
        """As `has`, but quick even where both bytes are common."""
        codes = self.codes()
        return bool(((codes[:-1] == pair[0]) & (codes[1:] == pair[1])).any())

    def text(self) -> str:
        return self._data[self._start : self._stop].decode()

    def has_marks(self) -> bool:
        """Whether it may have a comment, a zero byte, or text with an apostrophe to take off."""
        escaped = self.has(b"'") and any(map(self.has, (b"'=", b"'+", b"'-", b"'@")))
        return escaped or self.has(b"\0") or any(map(self.starts_a_line, (b"#", b"%", b"/", b"`")))

    def starts_a_line(self, mark: bytes) -> bool:
        return self.has(mark) and self._data.find(b"\n" + mark, self._start - 1, self._stop) >= 0

    def lines(self) -> int:
        return int(count_lines(self.codes()))

    def is_composed(self) -> bool:
        """Whether its accented letters are single characters already."""
        codes = self.codes()
        # Bytes below 0xCC begin Latin letters, and 0xE4 to 0xE9 Chinese ones: neither combines.
        top = codes.max()
        if top < 0xCC or (top <= 0xE9 and (codes - np.uint8(0xCC)).min() >= 0xE4 - 0xCC):
            return True
        return is_normalized("NFC", self.text())

    def codes(self) -> np.ndarray:
        return np.frombuffer(self._data, np.uint8, self._stop - self._start, self._start)


def _tidy(column: Any, composed: bool) -> Any:
    """What `tidy` does to a cell, for a column of pandas strings."""
    column = column.str.strip(PADDING)
    return (column if composed else column.str.normalize("NFC")).array


def _are_text(cells: Sequence[str]) -> bool:
    """Whether a column's first cells, its title among them, are names or codes."""
    if cells[-1].isdigit():
        return len(cells[-1]) > 3 and is_code([cell for cell in cells if cell.isdigit()])
    last = cells[-20:]
    return classify(last[-1]) != NUMBER and sum(classify(c) in (WORD, DATE) for c in last) > 10
