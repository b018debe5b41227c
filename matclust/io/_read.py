"""The one way in: any file to a `Table`."""

from __future__ import annotations

import os
from typing import Any

from matclust.errors import InputError
from matclust.io._access import contents
from matclust.io._assemble import assemble
from matclust.io._formats import COMPOUND, ZIP, file_format
from matclust.io._grid import Grid, crop, wanted_area
from matclust.io._request import Request
from matclust.io._table import Table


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
        from matclust.io._spss import read_spss

        _refuse_sheet(request)
        return read_spss(request)
    from matclust.io._variable import read_variable

    return read_variable(request)


def read_grid(request: Request, *, bulk: bool) -> Grid:
    """The cells asked for in a text file or a workbook."""
    area = wanted_area(request)
    with contents(request.path) as data:
        if data[:4] in (ZIP, COMPOUND):
            from matclust.io._excel import read_sheet

            return crop(read_sheet(data[:], request), area)
        from matclust.io._text import read_text

        _refuse_sheet(request)
        return crop(read_text(data, request, area, bulk=bulk), area)


def _refuse_sheet(request: Request) -> None:
    if request.sheet not in (None, 1, "1"):
        raise InputError(
            "matclust:UnknownSheet",
            f"{request.name} is not a workbook, so it has no sheet {request.sheet!r}.",
        )
