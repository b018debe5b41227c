"""Finds the empty cells of a text table whose columns are lined up with spaces."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from matclust.io._cells import NUMBER, classify
from matclust.io._grid import EDGE, Row


def _spans(line: str) -> list[tuple[int, int]]:
    return [field.span() for field in re.finditer(r"\S+", line)]


def place_short_rows(rows: list[Row], lines: Sequence[str], first: int, width: int) -> None:
    """Put each field of a short row in the column that it stands under, if that leaves a gap.

    `lines` are numbered from `first`. Nothing changes unless the full rows, which have `width`
    fields, are lined up with one another.
    """
    short = [at for at, row in enumerate(rows) if len(row.cells) < width]
    short = [at for at in short if "   " in lines[rows[at].line - first].rstrip()]
    if not short:
        return
    texts = (lines[row.line - first] for row in rows if len(row.cells) == width)
    full = [spans for spans in map(_spans, islice(texts, EDGE)) if len(spans) == width]
    if len(full) < 2:
        return
    starts, stops = np.min(full, axis=0)[:, 0], np.max(full, axis=0)[:, 1]
    if (stops[:-1] >= starts[1:]).any():
        return
    for at in short:
        number, fields = rows[at]
        line = lines[number - first]
        under = [np.flatnonzero((starts < stop) & (start < stops)) for start, stop in _spans(line)]
        if "\t" in line or len(under) != len(fields) or any(len(found) != 1 for found in under):
            continue
        cells = {int(found[0]): field for found, field in zip(under, fields, strict=True)}
        if len(fields) == len(cells) <= max(cells) and NUMBER in map(classify, fields):
            rows[at] = Row(number, [cells.get(column, "") for column in range(width)])
