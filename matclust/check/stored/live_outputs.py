"""Reads the outputs that MATLAB stored in a Live Script."""

from __future__ import annotations

import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from matclust.errors import InputError, TooLargeError

_MEMBER = "matlab/output.xml"
_MOST_BYTES = 500_000_000  # Figures are stored in it too.
_MARKUP = re.compile(r"</?strong>|<a [^<>]*>|</a>")
_CUT_SHORT = re.compile(r"⋮|^[\s:]*:[\s:]*$", re.MULTILINE)


class Stored(NamedTuple):
    """One output. `kind` is MATLAB's: text, variable, matrix, figure, warning and so on."""

    kind: str
    lines: tuple[int, ...]
    name: str
    text: str
    shape: tuple[int, ...]  # Of a matrix, whose text has only its first rows and columns.
    is_cut: bool


def read_outputs(path: Path) -> list[Stored]:
    """The outputs, in order."""
    try:
        with zipfile.ZipFile(path) as archive:
            if _MEMBER not in archive.namelist():
                return []
            if archive.getinfo(_MEMBER).file_size > _MOST_BYTES:
                raise TooLargeError(
                    "matclust:TooLarge", f"{path} holds over {_MOST_BYTES // 10**6} MB of outputs."
                )
            root = ElementTree.fromstring(archive.read(_MEMBER))
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, RuntimeError, LookupError):
        raise InputError(
            "matclust:NotLiveScript", f"{path} is damaged, or is not a Live Script."
        ) from None
    return [_output(element) for element in root.iterfind("outputArray/element")]


def _output(element: ElementTree.Element) -> Stored:
    def field(name: str) -> str:
        return element.findtext(f"outputData/{name}") or ""

    kind = element.findtext("type") or ""
    numbers = (line.text or "" for line in element.iterfind("lineNumbers/element"))
    lines = tuple(int(number) for number in numbers if number.isdecimal())
    text = _MARKUP.sub("", field("value") or field("text")).replace("e+-", "e-")
    shape = tuple(int(size) for size in (field("rows"), field("columns")) if size.isdecimal())
    is_cut = any(flag.text == "true" for flag in element.iterfind("outputData/truncationInfo/*"))
    if mark := _CUT_SHORT.search(text):
        text, is_cut = text[: mark.start()], True
    return Stored(kind, lines, field("name"), text, shape * (kind == "matrix"), is_cut)
