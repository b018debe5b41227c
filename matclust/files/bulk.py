"""The middle of a long text file, read by pandas in pieces, on all cores.

A piece is taken from pandas only where it would come out the same line by line. Any other piece
is read line by line.
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from matclust.files.cells import DATE, MISSING_WORDS, NUMBER, WORD, classify, proven_decimal
from matclust.files.columns import is_code
from matclust.files.fields import Dialect, lines_of, split_lines
from matclust.files.grid import EDGE, Block, Grid, Row
from matclust.files.limits import require_room
from matclust.files.request import Request
from matclust.kernels.parallel import share
from matclust.resources import thread_count

PIECE_BYTES = 1 << 22


def read_rest(
    data: bytes, start: int, line: int, head: Grid, dialect: Dialect, request: Request
) -> Grid | None:
    """`head` with the rest of its file, which begins at byte `start`, or None if it is not long."""
    stop = len(data)
    for _ in range(2 * EDGE):
        stop = data.rfind(b"\n", 0, max(stop - 1, 0)) + 1
    if stop <= start or len(head.rows) < EDGE or not dialect.separator.isascii():
        return None
    tail, _ = split_lines(tail_lines := lines_of(data[stop:]), 2, dialect)
    if len(tail) < EDGE:
        return None
    sample = head.rows[EDGE // 2 :]
    cells_in_file = len(data) * sum(len(row.cells) for row in head.rows) // start
    require_room(request.name, 24 * cells_in_file)
    decimal = request.decimal or proven_decimal(
        (cell for row in sample + tail for cell in row.cells), dialect.separator
    )
    if not decimal and dialect.separator != ";" and (dialect.separator == "," or b"," not in data):
        decimal = "."
    if decimal == dialect.separator:
        return None
    reader = _PieceReader(dialect, decimal, sample)
    pieces = -(-(stop - start) // PIECE_BYTES)
    inner = (start + (stop - start) * k // pieces for k in range(1, pieces))
    spans = list(pairwise(sorted({start, stop, *(data.find(b"\n", at) + 1 for at in inner)})))
    read: list[Any] = [None] * len(spans)

    def task(number: int) -> None:
        read[number] = reader.columns(data[slice(*spans[number])])

    share(task, len(spans), f"Reading {request.name}", thread_count())
    rows, blocks, comments = list(head.rows), [], list(head.comments)
    for span, columns in zip(spans, read, strict=True):
        if columns is None:
            lines = lines_of(data[slice(*span)])
            require_room(request.name, 30 * (span[1] - span[0]))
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
    """Reads pieces whose rows are like those of `sample`."""

    def __init__(self, dialect: Dialect, decimal: str | None, sample: Sequence[Row]) -> None:
        self._dialect = dialect
        self._decimal = decimal
        rows = [row.cells for row in sample if len(row.cells) == dialect.width][:20]
        self._texts = {
            at
            for at, cells in enumerate(zip(*rows, strict=True))
            if is_code(cells) or (classify(cells[0]) != NUMBER and _are_words(cells))
        }

    def columns(self, piece: bytes) -> list[np.ndarray] | None:
        """The columns of `piece`, with a row for each of its lines, or None."""
        marks = (b"#", b"%", b"/", b"`")
        if b"\0" in piece or any(
            mark in piece and (piece.startswith(mark) or b"\n" + mark in piece) for mark in marks
        ):
            return None
        # Until the decimal mark is known, only whole numbers can be trusted.
        trusted = "fiu" if self._decimal else "iu"
        try:
            columns = self._parse(piece, self._texts)
            odd = {at for at, cells in enumerate(columns) if cells.dtype.kind not in trusted}
            if odd - self._texts:
                columns = self._parse(piece, odd)
        except (ValueError, OverflowError):
            return None
        if len(columns) != self._dialect.width:
            return None
        if b'"' in piece and len(columns[0]) != np.count_nonzero(np.frombuffer(piece, "u1") == 10):
            return None
        # Blank lines, and with spaces for separators short ones, are dealt with line by line.
        last = columns[-1:] if self._dialect.separator == " " else columns
        empty = np.arange(len(columns[0]))
        for cells in sorted(last, key=lambda cells: cells.dtype == object):
            if cells.dtype == object:
                empty = empty[np.array([not cell.strip() for cell in cells[empty]], bool)]
            else:
                empty = empty[np.isnan(cells if len(empty) == len(cells) else cells[empty])]
        return None if len(empty) else columns

    def _parse(self, piece: bytes, texts: set[int]) -> list[np.ndarray]:
        import pandas as pd

        separator = self._dialect.separator
        missing = [word for word in MISSING_WORDS if word.isascii()]
        frame = pd.read_csv(
            io.BytesIO(piece),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            decimal=self._decimal or ".",
            dtype=dict.fromkeys(texts, object) or None,
            keep_default_na=False,
            na_values={at: missing for at in range(self._dialect.width) if at not in texts}
            if texts
            else missing,
            skipinitialspace=separator != "\t",
            skip_blank_lines=False,
            low_memory=False,
        )
        return [column.to_numpy() for _, column in frame.items()]


def _are_words(cells: Sequence[str]) -> bool:
    return 2 * sum(classify(cell) in (WORD, DATE) for cell in cells) > len(cells)
