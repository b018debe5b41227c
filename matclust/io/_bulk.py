"""The middle of a long text file, read in pieces on all cores.

A piece is taken from the kernel only where it would come out the same line by line. Any other piece
is read line by line.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, filterfalse, pairwise
from typing import Any
from unicodedata import is_normalized

import numpy as np

from matclust._runtime.parallel import parallel_tasks
from matclust._runtime.resources import thread_count
from matclust.io._access import Bytes
from matclust.io._cells import DATE, NUMBER, PADDING, WORD, classify, proven_decimal
from matclust.io._columns import is_code
from matclust.io._fields import Dialect, lines_of, split_lines
from matclust.io._grid import EDGE, Block, Grid, is_cells, wanted_area
from matclust.io._limits import require_room
from matclust.io._regular_lines import read_fields
from matclust.io._request import Request

PIECE_BYTES = 1 << 22


def edge_lines(data: Bytes) -> int:
    """How many lines to read cell by cell at each end. Long ones are neither blank nor notes."""
    wide = all(end.count(b"\n") < EDGE // 8 for end in (data[:50_000], data[-50_000:]))
    return EDGE // 6 if wide else 2 * EDGE


def read_rest(
    data: Bytes, start: int, line: int, head: Grid, dialect: Dialect, request: Request
) -> Grid | None:
    """`head` with the rest of its file, which begins at byte `start`, or None if it is not long."""
    stop, edge = len(data), edge_lines(data)
    for _ in range(edge):
        stop = data.rfind(b"\n", 0, max(stop - 1, 0)) + 1
    if stop <= start or 2 * len(head.rows) < edge or not dialect.separator.isascii():
        return None
    tail_lines = lines_of(data[stop:])
    tail, tail_comments = split_lines(tail_lines, 2, dialect)
    if 2 * len(tail) < edge:
        return None
    cells_in_file = len(data) * sum(len(row.cells) for row in head.rows) // start
    require_room(request.name, 24 * cells_in_file)
    sample = head.unmarked(head.rows[edge // 4 :] + tail)
    decimal = request.decimal or proven_decimal(sample, dialect.separator)
    if not decimal and dialect.separator != ";":
        decimal = "." if dialect.separator == "," or data.find(b",") < 0 else None
    if decimal == dialect.separator:
        return None
    spans = _spans(data, start, stop)
    reader = _PieceReader(dialect, decimal, head, request)
    pieces: list[Any] = [None] * len(spans)

    def task(number: int) -> None:
        pieces[number] = reader.columns(data, *spans[number])

    parallel_tasks(task, len(spans), f"Reading {request.name}", thread_count())
    rows, blocks, comments = list(head.rows), [], list(head.comments)
    for (first, last), columns in zip(spans, pieces, strict=True):
        if columns is None:
            require_room(request.name, 30 * (last - first))
            lines = lines_of(data[first:last])
            more_rows, more_comments = split_lines(lines, line, dialect)
            rows += more_rows
            comments += more_comments
            line += len(lines)
        else:
            blocks.append(Block(np.arange(line, line + len(columns[0]), dtype=np.int64), columns))
            line += len(columns[0])
    rows += [row._replace(line=row.line + line - 2) for row in tail]
    comments += [(number + line - 2, text) for number, text in tail_comments]
    return replace(head, rows=rows, blocks=blocks, comments=comments, decimal=decimal)


def _spans(data: Bytes, start: int, stop: int) -> list[tuple[int, int]]:
    """Runs of whole lines, as many for each thread."""
    count = -(-(stop - start) // PIECE_BYTES)
    if 8 * (stop - start) > PIECE_BYTES:
        count += -count % thread_count()
    inner = (data.find(b"\n", start + (stop - start) * k // count) + 1 for k in range(1, count))
    return list(pairwise(sorted({start, stop, *inner})))


class _PieceReader:
    """Reads pieces whose rows are like those of `head`."""

    def __init__(self, dialect: Dialect, decimal: str | None, head: Grid, request: Request) -> None:
        self._separator = dialect.separator
        self._decimal = decimal
        self._verbatim = request.verbatim
        area = wanted_area(request)
        self._wanted = slice((area.left or 1) - 1, area.right)
        rows = [row.cells for row in head.rows if len(row.cells) == dialect.width]
        self._is_text = np.zeros(dialect.width, bool)
        for at, cells in enumerate(zip(*rows, strict=True)):
            self._is_text[at] = at in head.text_columns or _are_text(cells)
        self._in_arrow = request.strings and _has_arrow_strings()

    def columns(self, data: Bytes, start: int, stop: int) -> Any:
        """The columns of some lines, with a row for each, or None."""
        codes = np.frombuffer(data, np.uint8, stop - start, start)
        fields = read_fields(codes, self._separator, self._decimal, self._is_text)
        if fields is None:
            return None
        columns: Any = fields.numbers
        if len(fields.text):
            columns = list(columns)
            text = str(fields.text[:-1].data, "utf-8")
            padded = _is_padded(text, fields.text)
            quoted = padded and self._verbatim and data.find(b'"', start, stop) >= 0
            if quoted or self._has_marks(text):
                return None
            if self._in_arrow and not padded and is_normalized("NFC", text):
                cells = _arrow_lines(fields.text)
            else:
                cells = np.array(text.split("\n"), object)
            places = np.flatnonzero(fields.is_text).tolist()
            for number, at in enumerate(places):
                columns.insert(at, cells[number :: len(places)])
        return None if _has_blank_row(columns[self._wanted], len(columns[0])) else columns

    def _has_marks(self, text: str) -> bool:
        """Whether fields may have a comment, an apostrophe to take off, or a matrix's brackets."""
        if self._separator == " " and re.search(r"[\[\];]|[^\S\n ]", text):
            return True
        return any(mark in text and f"\n{mark}" in f"\n{text}" for mark in "#%/`'")


def _is_padded(text: str, codes: np.ndarray) -> bool:
    """Whether a line of `text`, whose bytes are `codes`, may have padding at either end."""
    if any(sign in text for sign in PADDING if not sign.isascii()):
        return True
    if " " not in text:
        return False
    spaces, feeds = codes == ord(" "), codes == ord("\n")
    return bool(spaces[0] or (spaces[1:] & feeds[:-1]).any() or (spaces[:-1] & feeds[1:]).any())


def _has_blank_row(columns: Sequence[Any], count: int) -> bool:
    blank = np.ones(count, bool)
    for cells in chain(filterfalse(is_cells, columns), filter(is_cells, columns)):
        if not is_cells(cells):
            blank &= np.isnan(cells)
        else:
            blank[blank] = [not cell.strip(PADDING) for cell in cells[blank].tolist()]
        if not blank.any():
            return False
    return True


def _has_arrow_strings() -> bool:
    """Whether pandas is loaded, and keeps text in Arrow, where no Python string need be made."""
    pandas = sys.modules.get("pandas")
    kind = pandas and pandas.api.types.pandas_dtype("str")
    return getattr(kind, "storage", None) == "pyarrow"


def _arrow_lines(codes: np.ndarray) -> Any:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc

    ends = pa.py_buffer(np.array([0, len(codes) - 1], np.int64))
    whole = pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(codes))
    return pd.array(pc.split_pattern(whole, "\n").values, dtype="str")


def _are_text(cells: Sequence[str]) -> bool:
    """Whether a column's first cells, its title among them, are names or codes."""
    if cells[-1].isdigit():
        return len(cells[-1]) > 3 and is_code([cell for cell in cells if cell.isdigit()])
    last = cells[-20:]
    return classify(last[-1]) != NUMBER and sum(classify(c) in (WORD, DATE) for c in last) > 10
