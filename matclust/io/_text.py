"""A text file to a grid of cells."""

from __future__ import annotations

import codecs
import re
from dataclasses import replace

from matclust.errors import InputError
from matclust.io._access import Bytes
from matclust.io._encoding import detect_encoding
from matclust.io._fields import OpenQuoteError, find_dialect, lines_of, split_header, split_lines
from matclust.io._grid import EDGE, Area, Grid
from matclust.io._limits import require_room
from matclust.io._request import Request
from matclust.io._verbatim import with_text_marks

BULK_BYTES = 1 << 16  # From this size, the middle of a file is not read cell by cell.

_SAMPLE_BYTES = 1 << 16
_MARKUP = rb"\s*<(?:\?xml|!doctype|!--|html|head|body|table|meta|style|div)"
_JSON = rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'


def read_text(data: Bytes, request: Request, area: Area, *, bulk: bool) -> Grid:
    """The cells of a text file. With `bulk`, the middle of a long one comes as blocks."""
    if data[:3] == b"\x1f\x8b\x08":
        raise InputError(
            "matclust:UnreadableFile", f"{request.name} is compressed with gzip. Unpack it first."
        )
    encoding = request.encoding or detect_encoding(data)
    if encoding is None:
        raise InputError(
            "matclust:UnreadableFile",
            f"{request.name} is not text, a workbook, a MAT-file or an SPSS file. If it is text, "
            f"name its encoding, as in {request.option('encoding', 'gbk')}.",
        )
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            "matclust:UnknownEncoding",
            f"{encoding!r} is not a text encoding. Usual ones are utf-8, gbk, utf-16 and cp1252.",
        ) from None
    try:
        codec = codecs.lookup(encoding).name
        if codec == "ascii":
            encoding = "utf-8"
        elif codec not in ("utf-8", "utf-8-sig"):  # Lines are split as UTF-8.
            require_room(request.name, 4 * len(data))
            data = str(data, codec).encode()
        return replace(_split(data, request, area, bulk), encoding=encoding)
    except UnicodeError:
        raise InputError(
            "matclust:WrongEncoding",
            f"{request.name} is not {encoding} text throughout. Name its encoding, as in "
            f"{request.option('encoding', 'gbk')}, or save it as UTF-8.",
        ) from None


def _split(data: Bytes, request: Request, area: Area, bulk: bool) -> Grid:
    start = data[:100].removeprefix(codecs.BOM_UTF8)
    if re.match(_MARKUP, start, re.I):
        from matclust.io._markup import markup_rows

        require_room(request.name, 30 * len(data))
        if rows := markup_rows(data[:].decode()):
            return Grid(rows)
        raise InputError(
            "matclust:UnreadableFile",
            f"{request.name} is a web page or XML, whatever its name says, and has no table. Open "
            "it in Excel, and save it as .xlsx or .csv.",
        )
    if start in (b"\n", b"\r\n"):
        return Grid([], written_empty=True)
    _refuse_other_formats(data, request)
    above = (area.top or 1) - 1
    if declared := re.match(rb'"?sep=([^\w\r\n"])"?(?=[\r\n])', start):
        request = replace(request, separator=request.separator or declared[1].decode("latin-1"))
        above = max(above, 1)
    cut = 0
    if bulk and area.bottom is None and len(data) > BULK_BYTES:
        from matclust.io._bulk import edge_lines, read_rest

        cut = _after_lines(data, above + edge_lines(data))
    if not cut:
        require_room(request.name, 30 * len(data))
    lines = lines_of(data[: cut or None].removeprefix(codecs.BOM_UTF8))[above : area.bottom]
    dialect = find_dialect(lines[: 2 * EDGE], request)
    try:
        rows, comments = split_lines(lines, above + 1, dialect)
        split_header(rows, dialect)
        quoted = all(lines[row.line - above - 1].startswith('"') for row in rows[:3])
        head = Grid(rows, comments=comments, separator=dialect.separator, quoted=quoted)
        if request.verbatim:
            head = with_text_marks(head, lines[: 2 * EDGE], dialect.separator)
        if not cut:
            return head
        whole = read_rest(data, cut, above + len(lines) + 1, head, dialect, request)
    except OpenQuoteError as error:
        if not cut:
            raise InputError(
                "matclust:OpenQuote",
                f"{request.name}, line {error.args[0]}: a quotation mark opens a field and is "
                "never closed. Remove it, or add the closing one.",
            ) from None
        whole = None  # A cut fell inside a quoted field, or so it may be.
    return whole or _split(data, request, area, bulk=False)


def _refuse_other_formats(data: Bytes, request: Request) -> None:
    """Name the text formats that hold data, but not as a plain table."""
    start = data[:_SAMPLE_BYTES].removeprefix(codecs.BOM_UTF8)
    if request.skip or request.cells:
        return
    if re.match(_JSON, start) or request.name.lower().endswith((".json", ".jsonl")):
        kind, advice = "JSON", "Save its table as .csv, as pandas.read_json(...).to_csv(...) does."
    elif re.search(rb"(?im)^[ \t]*@relation\s", start) and re.search(rb"(?i)@attribute\s", start):
        kind, advice = "ARFF, Weka's format", "Save it as .csv in Weka."
    else:
        return
    raise InputError(
        "matclust:UnreadableFile", f"{request.name} is {kind}, which is not read. {advice}"
    )


def _after_lines(data: Bytes, count: int) -> int:
    """Where the line after the first `count` starts, or 0 if there are no more than that."""
    at = 0
    for _ in range(count):
        if not (at := data.find(b"\n", at) + 1):
            break
    return at
