"""Writing into an .xlsx workbook that exists, keeping what else is in it.

openpyxl reads the workbook and writes it anew. What it would lose on the way is either put back
(formulas' saved values, a double's 17th digit) or is reason to refuse (shapes, slicers, controls).

`_cells` and `_Writer` use private parts of openpyxl, whose version is pinned for that. Its public
`save` would put a copy of each sheet in the system's temporary folder, where a kill or a full disk
would leave it.
"""

from __future__ import annotations

import io
import re
import warnings
from datetime import date
from html import escape
from pathlib import Path
from typing import Any, NoReturn
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import load_workbook
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.utils.datetime import to_excel
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.writer.excel import ExcelWriter

from matclust.errors import InputError, warn
from matclust.io._access import contents, reading, whole_file
from matclust.io._formats import ZIP
from matclust.io._limits import require_room
from matclust.io._package import Package
from matclust.io._request import Request
from matclust.io._verbatim import defined_names, text_mark
from matclust.io._workbook import cell_value, check_extent, check_sheet_name, date_format
from matclust.io._written import Cells

_UNKEPT_PARTS = (
    r"xl/(slicer|timeline|ctrlProps|activeX|embeddings|diagrams|threadedComments|richData|model"
    r"|queryTables|connections|cellimages|charts/chartEx)"
)
# Characters that XML cannot hold are written as _x0001_, so such a text must itself be escaped.
_UNWRITABLE = r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
_FORMULA_CELL = rb'<c r="(\w+)"([^>]*)>(<f(?:[^>]*/>|[^>]*>[^<]*</f>))<v(?: ?/>|></v>)'


def write_into(request: Request, cells: Cells, corner: tuple[int, int], mode: str) -> None:
    """Write `cells` from `corner`, which counts from 0. `mode` is MATLAB's WriteMode."""
    book, results = _opened(request)
    sheet = _sheet(book, request.sheet, emptied=mode == "overwritesheet")
    top, left = corner
    if mode == "append":
        top = max((cell.row for cell in _cells(sheet) if cell.value is not None), default=0)
    bottom, right = top + cells.height, left + len(cells.columns)
    check_extent(bottom, right)
    if cells.height:
        target = CellRange(None, left + 1, top + 1, right, bottom)
        for merged in list(sheet.merged_cells.ranges):
            if not merged.isdisjoint(target):
                sheet.unmerge_cells(merged.coord)
    if mode != "append":
        for column in range(left, right):
            sheet.defined_names.pop(text_mark(column), None)
    for mark, marked in defined_names(sheet.title, cells, left).items():
        sheet.defined_names.add(DefinedName(mark, attr_text=marked))
    changed = False
    for row, values in enumerate(cells.rows(), top + 1):
        for column, value in enumerate(map(cell_value, values), left + 1):
            changed |= _set(sheet.cell(row, column), value)
    packed = io.BytesIO()
    book.calculation.fullCalcOnLoad = True
    _Writer(book, ZipFile(packed, "w", ZIP_DEFLATED), results).save()
    with whole_file(request.path) as scratch:
        Path(scratch).write_bytes(packed.getbuffer())
    if changed and results is not None:
        warn(
            "matclust:StaleFormulas",
            f"The formulas in {request.name} keep their old values until Excel next saves it.",
        )


def _refuse(request: Request, cause: str) -> NoReturn:
    raise InputError(
        "matclust:WorkbookExists",
        f"{request.name} {cause}, so it is left as it is. Choose a new name, or give "
        "WriteMode='replacefile'.",
    )


def _opened(request: Request) -> tuple[Any, Any]:
    """The workbook, and if it has formulas, the same with their saved values."""
    with contents(request.path) as mapped:
        data = mapped[:]
    if not data.startswith(ZIP):
        _refuse(request, "exists, and is not in the .xlsx format")
    with reading(request.name, "a workbook"), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        archive = Package(data, request.name).archive
        require_room(request.name, 20 * sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            drawing = re.fullmatch(r"xl/drawings/[^/]+\.xml", part)
            shapes = drawing and re.search(rb"[<:](sp|cxnSp)[ >]", archive.read(part))
            if shapes or re.match(_UNKEPT_PARTS, part):
                _refuse(request, f"has shapes, controls or links that cannot be kept ({part})")
        macros = "xl/vbaProject.bin" in archive.namelist()
        book = load_workbook(io.BytesIO(data), keep_vba=macros, rich_text=True)
        formulas = any(c.data_type == "f" for sheet in book.worksheets for c in _cells(sheet))
        results = load_workbook(io.BytesIO(data), data_only=True) if formulas else None
    for message in (str(warning.message) for warning in caught):
        if re.search("removed|dropped|lost", message) and not message.startswith("Unknown"):
            _refuse(request, f"has something that cannot be kept ({message.partition(' is ')[0]})")
    return book, results


def _cells(sheet: Any) -> list[Any]:
    """The cells that exist. `iter_rows` would create all those between them."""
    return list(sheet._cells.values())


def _sheet(book: Any, wanted: str | int | None, *, emptied: bool) -> Any:
    """The sheet with that name or number, which is added if there is none."""
    if isinstance(wanted, str):
        check_sheet_name(wanted)
        alike = (sheet for sheet in book.worksheets if sheet.title.lower() == wanted.lower())
        sheet = next(alike, None) or book.create_sheet(wanted)
    else:
        for number in range(len(book.worksheets) + 1, (wanted or 1) + 1):
            book.create_sheet(f"Sheet{number}")
        sheet = book.worksheets[(wanted or 1) - 1]
    if emptied:
        for cell in _cells(sheet):
            if cell.value is not None:
                cell.value = None
    return sheet


def _set(cell: Any, value: float | date | str) -> bool:
    """Give `cell` a value, and tell whether that changed one that it had."""
    before = cell.value
    if isinstance(value, str):
        cell.value = re.sub(_UNWRITABLE, lambda sign: f"_x{ord(sign[0]):04X}_", value) or None
        cell.data_type = "s" if value else "n"  # Never a formula.
    elif isinstance(value, date):
        cell.number_format = date_format(value)
        cell.value = value
    else:
        cell.value = value
        if cell.is_date:  # Its format would make a date of the number.
            cell.number_format = "General"
    return before is not None and before != cell.value


class _Writer(ExcelWriter):
    """Writes each sheet by way of memory, with every digit and with formulas' saved values."""

    def __init__(self, book: Any, archive: ZipFile, results: Any) -> None:
        super().__init__(book, archive)
        self.results = results

    def write_worksheet(self, sheet: Any) -> None:
        for cell in _cells(sheet):
            if isinstance(cell.value, float):
                cell.value = repr(float(cell.value)).removesuffix(".0")
                cell.data_type = "n"
        sheet._drawing = SpreadsheetDrawing()
        sheet._drawing.charts, sheet._drawing.images = sheet._charts, sheet._images
        writer = WorksheetWriter(sheet, io.BytesIO())
        writer.write()
        xml = writer.read()
        if self.results is not None and sheet.title in self.results:
            saved = self.results[sheet.title]
            xml = re.sub(_FORMULA_CELL, lambda cell: _with_result(cell, saved), xml)
        sheet._rels = writer._rels
        self._archive.writestr(sheet.path[1:], xml)
        self.manifest.append(sheet)


def _with_result(formula: re.Match[bytes], saved: Any) -> bytes:
    address, attributes, text = (part.decode() for part in formula.groups())
    cell = saved[address]
    if cell.value is None:
        return formula[0]
    kind = {"s": "str", "d": "n"}.get(cell.data_type, cell.data_type)
    value = to_excel(cell.value, saved.parent.epoch) if cell.data_type == "d" else cell.value
    shown = escape(str(int(value) if kind == "b" else value))
    return f'<c r="{address}"{attributes} t="{kind}">{text}<v>{shown}</v>'.encode()
