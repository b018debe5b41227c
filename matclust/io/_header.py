"""Lines up the header of a text file with its rows, and refuses rows that cannot be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust.errors import InputError, warn
from matclust.io._cells import NUMBER, WORD, classify
from matclust.io._grid import Grid, Row, is_filled
from matclust.io._request import Request


def checked_header(
    header: list[Any] | None, body: Sequence[Row], grid: Grid, request: Request
) -> list[Any] | None:
    """The header of a text file, lined up with its rows. Rows that cannot be are refused."""
    sizes = [len(row.cells) for row in body]
    widest = max(sizes)
    steps = set(np.diff(sizes).tolist())
    regular = steps in ({0}, {1}, {-1}, set())  # A rectangle or a triangle.
    if grid.separator == " " and not regular:
        usual = Counter(sizes).most_common(1)[0][0]
        for line, cells in body:
            if len(cells) > usual and classify(cells[0]) == WORD:
                raise InputError(
                    "matclust:RaggedRows",
                    f"{request.name}, line {line}: there are {len(cells)} fields, and most lines "
                    f"have {usual}. Put quotation marks around a name with a space in it.",
                )
        odd = next(row for row in body if len(row.cells) != usual)
        warn(
            "matclust:RaggedRows",
            f"{request.name}, line {odd.line}: there are {len(odd.cells)} values, and most lines "
            f"have {usual}. Spaces do not show which is missing, so short rows end in NaN.",
        )
    if header is None:
        return None
    if widest == len(header) + 1 and regular and _has_row_names(body[:20], grid):
        return ["", *header]  # The row names have no title, as R writes them.
    if grid.separator == " " and len(header) != widest and steps <= {0}:
        return None  # It is a title, or has titles of several words, which cannot be told apart.
    for row in body:
        if len(row.cells) > len(header) and _extent(row.cells) > len(header):
            sign = "a space" if grid.separator == " " else repr(grid.separator)
            raise InputError(
                "matclust:RaggedRows",
                f"{request.name}, line {row.line}: there are {_extent(row.cells)} fields, and the "
                f"header has {len(header)}. Put quotation marks around any value with {sign} in "
                "it, or give each column a title.",
            )
    return header


def _extent(cells: Sequence[Any]) -> int:
    """How many cells there are, up to the last one that is filled."""
    return next((at for at in range(len(cells), 0, -1) if is_filled(cells[at - 1])), 0)


def _has_row_names(rows: Sequence[Row], grid: Grid) -> bool:
    """Whether rows that are one field longer than the header start with their names."""
    firsts = [row.cells[0] for row in rows]
    counting = firsts == [str(number + 1) for number in range(len(firsts))]
    if grid.quoted and all(map(str.isdecimal, firsts)):  # R keeps the numbers of a subset's rows.
        counting = len(set(firsts)) == len(firsts)
    if not any(is_filled(row.cells[-1]) for row in rows):
        return False
    if grid.separator == "," and not grid.quoted:
        # The extra comma could be inside a name, or a decimal mark.
        rest = [cell for row in rows for cell in row.cells[1:]]
        if WORD in map(classify, rest) or not any("." in cell for cell in rest):
            return False
    return counting or NUMBER not in map(classify, firsts)
