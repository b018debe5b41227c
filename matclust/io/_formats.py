"""Tells a file's format."""

from __future__ import annotations

import os
from typing import Literal

from matclust.errors import InputError
from matclust.io._access import first_bytes

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # How .xlsx and .xls files begin.
_SPSS = (b"$FL2", b"$FL3")  # And .sav and .zsav files.


def file_format(path: str) -> Literal["text", "excel", "mat", "spss"]:
    """What a file is, by its first bytes where they tell: many an .xls file is really text."""
    start = first_bytes(path, 128)
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".mat", ".npz") or (start[:6] == b"MATLAB" and start[126:] in (b"IM", b"MI")):
        return "mat"
    if start.startswith(_SPSS) or suffix in (".sav", ".zsav"):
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
