"""Writing to a range of a workbook, which may exist, without losing any of its other cells."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from matclust.errors import InputError
from matclust.io._excel import only_sheet
from matclust.io._grid import wanted_area
from matclust.io._request import Request
from matclust.io._write import write_sheet


def write_range(
    request: Request, rows: Iterable[Sequence[Any]], shape: tuple[int, int], mode: str
) -> None:
    """Write as much of `rows` as the range holds. `mode` is MATLAB's WriteMode."""
    area = wanted_area(request)
    corner = top, left = (area.top or 1) - 1, (area.left or 1) - 1
    height = min(shape[0], area.bottom - top) if area.bottom else shape[0]
    width = min(shape[1], area.right - left) if area.right else shape[1]
    sheet = request.sheet if isinstance(request.sheet, str) else f"Sheet{request.sheet or 1}"
    if mode != "replacefile" and os.path.isfile(request.path) and os.path.getsize(request.path):
        sheet = _sheet_to_replace(request, corner, (height, width), mode)
    fitting = (row[:width] for row in islice(rows, height))
    write_sheet(request.path, fitting, (height, width), sheet, corner)


def _sheet_to_replace(
    request: Request, corner: tuple[int, int], shape: tuple[int, int], mode: str
) -> str:
    """The name of a workbook's only sheet, if all its cells are about to be written over."""
    grid = only_sheet(request.path)
    if grid is not None and request.sheet in (None, 1, grid.sheet) and mode != "append":
        rows, columns = (range(at, at + size) for at, size in zip(corner, shape, strict=True))
        if all(
            line - 1 in rows and grid.first_column + edge in columns
            for line, cells in grid.rows
            for edge in (0, len(cells) - 1)
        ):
            return str(grid.sheet)
    raise InputError(
        "matclust:WorkbookExists",
        f"{request.name} exists, and has sheets or cells that would be lost: matclust cannot add "
        "to a workbook. Choose a new name, or give WriteMode='replacefile'.",
    )
