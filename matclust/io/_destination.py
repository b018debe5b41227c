"""The file that a writing function is to make, and the options that those functions share."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from matclust._compat.options import Choices
from matclust.errors import InputError
from matclust.io._arguments import file_name, reading_settings

WRITING = ("Delimiter", "Sheet", "Range", "WriteMode", "FileType")

_MODES = Choices.of("WriteMode", "matclust:UnknownWriteMode", "overwrite", "append", "replacefile")
_TYPES = Choices.of("FileType", "matclust:UnknownFileType", "text", "spreadsheet")
_TEXT = {".txt": ",", ".dat": ",", ".csv": ",", ".tsv": "\t"}


class Destination(NamedTuple):
    """Where to write."""

    request: Any  # A `Request`, for the path, the sheet, the range and the encoding.
    mode: str
    separator: str | None  # None for a workbook.


def destination(caller: str, filename: Any, given: Mapping[str, Any]) -> Destination:
    """Read a file name and the options in `WRITING`."""
    from matclust.io._request import Request

    path = file_name(filename)
    mode = _MODES.match(given.get("WriteMode", "overwrite"))
    form = _TYPES.match(given["FileType"]) if "FileType" in given else None
    if not (suffix := os.path.splitext(path)[1].lower()):
        suffix = ".xlsx" if form == "spreadsheet" else ".txt"
        path += suffix
    request = Request(path, **reading_settings(given))
    if suffix == ".xlsx" and form != "text":
        return Destination(request, mode, None)
    if form == "spreadsheet" or (form is None and suffix not in _TEXT):
        raise InputError(
            "matclust:UnknownFileType",
            f"{caller} does not write {suffix} files. Use .xlsx, .csv or .txt, or give "
            "FileType='text'.",
        )
    if request.sheet is not None or request.cells is not None:
        raise InputError("matclust:UnknownSheet", "Sheet and Range are for .xlsx files only.")
    return Destination(request, mode, request.separator or _TEXT.get(suffix, ","))
