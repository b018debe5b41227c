"""The one way in: any file to a `Table`."""

from __future__ import annotations

import os
from typing import Any, Literal

from matclust.errors import InputError
from matclust.io._access import contents, first_bytes
from matclust.io._assemble import assemble
from matclust.io._excel import COMPOUND, ZIP, read_sheet
from matclust.io._grid import Grid, crop, wanted_area
from matclust.io._request import Request
from matclust.io._table import Table
from matclust.io._text import read_text
from matclust.io._typed import SPSS_MARKS, read_spss, read_variable


def read_table(path: str | os.PathLike[str], **settings: Any) -> Table:
    """The table in a text, Excel, MAT or SPSS file. `settings` are the fields of `Request`."""
    request = Request(os.fspath(path), **settings)
    form = file_format(request.path)
    if form in ("text", "excel"):
        return assemble(read_grid(request, bulk=True), request, wanted_area(request))
    if request.cells is not None or request.skip:
        raise InputError(
            "matclust:BadRange", f"{request.name} has variables, not a range of lines or cells."
        )
    if form == "spss":
        _refuse_sheet(request)
        return read_spss(request)
    return read_variable(request)


def read_grid(request: Request, *, bulk: bool) -> Grid:
    """The cells asked for in a text file or a workbook."""
    area = wanted_area(request)
    with contents(request.path) as data:
        if data[:4] in (ZIP, COMPOUND):
            return crop(read_sheet(data[:], request), area)
        _refuse_sheet(request)
        return crop(read_text(data, request, area, bulk=bulk), area)


def file_format(path: str) -> Literal["text", "excel", "mat", "spss"]:
    """What a file is, by its first bytes where they tell: many an .xls file is really text."""
    start = first_bytes(path, 128)
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".mat", ".npz") or (start[:6] == b"MATLAB" and start[126:] in (b"IM", b"MI")):
        return "mat"
    if start.startswith(SPSS_MARKS) or suffix in (".sav", ".zsav"):
        return "spss"
    if start.startswith((ZIP, COMPOUND)):
        return "excel"
    if suffix in (".xlsx", ".xlsm", ".xls") and b"\0" in start and start[:2] != b"\xff\xfe":
        raise InputError(
            "matclust:UnreadableFile",
            f"{os.path.basename(path)} cannot be read as a workbook: it is damaged, or of another "
            "kind.",
        )
    return "text"


def _refuse_sheet(request: Request) -> None:
    if request.sheet not in (None, 1, "1"):
        raise InputError(
            "matclust:UnknownSheet",
            f"{request.name} is not a workbook, so it has no sheet {request.sheet!r}.",
        )
