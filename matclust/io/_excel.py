"""A sheet of an .xlsx or .xls workbook to a grid of cells. Formulas give their saved values."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from matclust.errors import InputError, first_few
from matclust.io._access import reading
from matclust.io._cells import NUMBER, classify
from matclust.io._formats import COMPOUND, ZIP
from matclust.io._grid import EDGE, Grid, Row, column_letters, is_filled
from matclust.io._limits import check_sheet
from matclust.io._package import Package
from matclust.io._request import Request
from matclust.io._verbatim import with_column_marks, with_leading_zeros, with_sheet_marks


def read_sheet(data: bytes, request: Request) -> Grid:
    """The sheet asked for, or else the first visible one that has a table of numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(COMPOUND) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(
            "matclust:UnreadableFile", f"{request.name} has a password. Save a copy without one."
        )
    with reading(request.name, "a workbook"):
        package = Package(data, request.name) if data.startswith(ZIP) else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        wanted = (shown or names) if request.sheet is None else [_chosen(names, request)]
        grid = _first_table((_grid(book, name, package, request) for name in wanted), request)
        if package:
            marks = package.defined_names(str(grid.sheet))
            grid = with_sheet_marks(grid, marks)
            grid = with_column_marks(grid, marks) if request.verbatim else grid
    grid = with_leading_zeros(grid) if request.verbatim else grid
    return replace(grid, other_sheets=[name for name in shown if name != grid.sheet])


def _chosen(names: Sequence[str], request: Request) -> str:
    sheet = str(request.sheet)
    if isinstance(request.sheet, str):
        alike = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
        if alike:
            return sheet if sheet in names else alike[0]
    if sheet.isdecimal() and 1 <= int(sheet[:20]) <= len(names):
        return names[int(sheet) - 1]
    raise InputError(
        "matclust:UnknownSheet",
        f"{request.name} has no sheet {request.sheet!r}. Its sheets are "
        f"{first_few(list(map(repr, names)), 20)}.",
    )


def _first_table(grids: Iterable[Grid], request: Request) -> Grid:
    """The first sheet with numbers, or with any cell if a range is named; or else the fullest."""
    passed = []
    for grid in grids:
        if _has_numbers(grid.rows) or (request.cells and grid.rows):
            return grid
        passed.append(grid)
    return max(passed, key=lambda grid: sum(len(row.cells) for row in grid.rows))


def _grid(book: Any, name: str, package: Package | None, request: Request) -> Grid:
    where = f"the sheet {name!r} of {request.name}"
    if package:
        package.check_span(name, where)
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        return Grid([], sheet=sheet.name)
    top, left = sheet.start
    corner = f"{column_letters(sheet.end[1])}{sheet.end[0] + 1}"
    check_sheet(where, sheet.height, sheet.width, corner)
    numbered = enumerate(sheet.to_python(), top + 1)
    rows = [Row(line, cells) for line, cells in numbered if any(map(is_filled, cells))]
    return Grid(rows, first_column=left, sheet=sheet.name)


def _has_numbers(rows: Sequence[Row]) -> bool:
    """Whether rows hold more numbers than a page of notes does."""
    counts = [sum(classify(cell) == NUMBER for cell in row.cells[:EDGE]) for row in rows[:EDGE]]
    with_one = sum(count > 0 for count in counts)
    with_several = sum(count > 1 for count in counts)
    # One column of numbers must run down most of the sheet, as a list of years in notes does not.
    return with_several > 3 or with_one >= max(1, len(counts) / 2, 0.75 * (len(counts) - 3))
