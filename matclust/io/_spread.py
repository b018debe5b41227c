"""A sheet as it is spread out, with titles, notes and blanks in their places."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from matclust.errors import InputError
from matclust.io._assemble import assemble
from matclust.io._cells import Verbatim, is_date, parse_number, starts_as_word, tidy
from matclust.io._formats import file_format
from matclust.io._grid import is_cells, wanted_area
from matclust.io._limits import check_sheet
from matclust.io._read import read_grid
from matclust.io._request import Request
from matclust.io._verbatim import with_leading_zeros


@dataclass(frozen=True)
class Spread:
    """Every cell, and its number or NaN."""

    cells: np.ndarray
    values: np.ndarray

    def numbers(self) -> np.ndarray:
        """The smallest rectangle with all the numbers."""
        return _trimmed(self.values, ~np.isnan(self.values))

    def texts(self) -> np.ndarray:
        """The smallest rectangle with all the text."""
        texts = np.full(self.cells.shape, "", object)
        others = np.isnan(self.values)
        texts[others] = [
            _text(cell) if isinstance(cell, str) or is_date(cell) else ""
            for cell in self.cells[others].tolist()
        ]
        return _trimmed(texts, texts != "")

    def raw(self) -> np.ndarray:
        """Every cell: a number, text, a date, or NaN."""
        raw = self.values.astype(object)
        others = np.isnan(self.values)
        raw[others] = [
            (_text(cell) or np.nan) if isinstance(cell, str) else cell
            for cell in self.cells[others].tolist()
        ]
        return raw


def _text(cell: object) -> str:
    return str(cell) if type(cell) is Verbatim else tidy(str(cell))


def _trimmed(array: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    rows, columns = np.flatnonzero(wanted.any(1)), np.flatnonzero(wanted.any(0))
    if not len(rows):
        return np.empty((0, 0), array.dtype)
    return array[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()


def read_spread(request: Request, *, numbers_only: bool = False) -> Spread:
    """The cells asked for in a workbook or a text file. Numbers alone are quicker to read."""
    if file_format(request.path) not in ("text", "excel"):
        raise InputError(
            "matclust:UnreadableFile", f"{request.name} is not a workbook. Use readmatrix for it."
        )
    area = wanted_area(request)
    grid = read_grid(request, bulk=numbers_only)
    grid = grid if grid.sheet is None else with_leading_zeros(grid)
    if not grid.rows and not (area.bottom and area.right):
        return Spread(np.empty((0, 0), object), np.empty((0, 0)))
    top = area.top or (grid.rows[0].line if grid.rows else 1)
    bottom = area.bottom or grid.rows[-1].line
    width = max((len(row.cells) for row in grid.rows), default=0)
    shape = (bottom - top + 1, area.right - grid.first_column if area.right else width)
    check_sheet(request.name, *shape, f"row {bottom}")
    cells, values = np.full(shape, "", object), np.full(shape, np.nan)
    for line, row in grid.rows:
        cells[line - top, : len(row)] = row
    outside = np.zeros(shape, bool)
    outside[[row.line - top for row in grid.rows]] = True
    for block in grid.blocks:
        for at, part in enumerate(block.columns):
            (cells if is_cells(part) else values)[block.lines - top, at] = part
            outside[block.lines - top, at] = is_cells(part)
    decimal = request.decimal or "."
    try:
        table = assemble(grid, request, area)
    except InputError as error:
        if error.identifier != "matclust:NoData":
            raise
    else:
        table.report_problems()
        decimal = table.decimal
        numeric = [at for at, column in enumerate(table.columns) if column.kind == "number"]
        inside = np.ix_(table.lines - top, np.array(table.places, np.int64)[numeric])
        values[inside] = table.matrix[:, numeric]
        outside[inside] = False
    # Beside the table, a sheet's text stays text, and a text file's is read as Excel would open it.
    values[outside] = [
        _number(cell, decimal if grid.sheet is None else None) for cell in cells[outside].tolist()
    ]
    return Spread(cells, values)


def _number(cell: object, decimal: str | None) -> float:
    if isinstance(cell, (int, float)):
        return cell
    if not (decimal and cell and isinstance(cell, str)) or starts_as_word(cell):
        return np.nan
    found = parse_number(tidy(cell), decimal)
    return np.nan if found is None else found.value
