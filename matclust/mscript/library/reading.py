"""Reading matrices and tables from text files and workbooks."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import at_most, is_empty, number_or, options, whole_numbers
from matclust.mscript.library.bridge import call, from_python, to_python
from matclust.mscript.library.files import read_text
from matclust.mscript.library.images import imread
from matclust.mscript.library.matfiles import read_variables
from matclust.mscript.library.paths import readable
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Cell,
    Value,
    cell,
    is_text,
    normal,
    shape_of,
    strings,
    to_int,
    to_text,
)

WORKBOOKS = (".xls", ".xlsx", ".xlsm")
TABLE_FILES = (".txt", ".csv", ".dat", *WORKBOOKS)
_ALL = slice(None)


def _split(line: str, delimiters: str | None) -> list[str]:
    """A line's fields. A last delimiter starts no new one, and a line of delimiters has none."""
    if not delimiters or not delimiters.strip(" "):
        return line.split()
    if not line.strip(delimiters + " "):
        return []
    if '"' in line:
        fields = next(csv.reader([line], delimiter=delimiters[0], skipinitialspace=True))
    elif len(delimiters) == 1:
        fields = line.rstrip(" ").split(delimiters)
    else:
        fields = re.split(f"[{re.escape(delimiters)}]", line.rstrip(" "))
    return fields if fields[-1].strip() else fields[:-1]


def number_rows(
    lines: Sequence[str], delimiters: str | None, empty: float, wanted: slice = _ALL
) -> list[list[float]]:
    """The numbers on each line that is not blank, in the wanted fields."""
    rows = []
    for line in lines:
        fields = _split(line, delimiters)
        if not fields:
            continue
        try:
            rows.append([float(field) if field.strip() else empty for field in fields[wanted]])
        except ValueError:
            raise ScriptError(
                "MATLAB:textscan:handleErrorAndShowInfo",
                f"This line holds more than numbers: '{line[:60]}'. readtable reads such files.",
                f"这一行含有非数值内容：'{line[:60]}'。此类文件请用 readtable 读取。",
            ) from None
    return rows


def padded(rows: Sequence[Sequence[float]], fill: float) -> np.ndarray:
    """Rows of any lengths as a matrix."""
    shape = len(rows), max(map(len, rows), default=0)
    check_size(shape)
    matrix = np.full(shape, fill)
    for target, row in zip(matrix, rows, strict=True):
        target[: len(row)] = row
    return matrix


def _delimiter(lines: Sequence[str]) -> str | None:
    """What parts the fields of the last line. Tabs mixed with spaces are white space."""
    last = next(filter(str.strip, reversed(lines)), "").strip()
    return next(
        (mark for mark in ",;" if mark in last),
        "\t" if "\t" in last and not re.search(r"\d +[-\d]", last) else None,
    )


def dlmread(name: Value, *args: Value, session: Session | None = None) -> Value:
    from matclust.io._grid import parse_area

    mark, first, second, area = at_most(args, 4)
    top, left, bottom, right = 0, 0, None, None
    if second is not None:
        top, left = to_int(first), to_int(second)
    area = first if second is None else area
    if area is not None:
        corners = (
            [k - 1 for k in parse_area(to_text(area).replace("..", ":")) if k]
            if is_text(area)
            else whole_numbers(area)
        )
        top, left, bottom, right = (
            corners[0],
            corners[1],
            corners[2] + 1,
            corners[3] + 1,
        )
    lines = read_text(session, name).splitlines()[top:bottom]
    delimiters = _delimiter(lines) if is_empty(mark) else to_text(mark).replace("\\t", "\t")
    return padded(number_rows(lines, delimiters, 0.0, slice(left, right)), 0.0)


def csvread(
    name: Value, row: Value = 0.0, col: Value = 0.0, *area: Value, session: Session | None = None
) -> Value:
    return dlmread(name, "", row, col, *area, session=session)


def _is_number(field: str) -> bool:
    try:
        float(field.strip() or "nan")
    except ValueError:
        return False
    return True


def importdata(
    name: Value, mark: Value = None, header: Value = None, *, session: Session | None = None
) -> Value:
    path = readable(session, name)
    if path.suffix.lower() == ".mat":
        variables = read_variables(path, session)
        return next(iter(variables.values())) if len(variables) == 1 else variables
    if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff"):
        return imread(str(path))[0]
    if path.suffix.lower() in WORKBOOKS:
        numbers, texts = call("xlsread", [str(path)], 2)
        return numbers if is_empty(texts) else _imported(numbers, texts)
    lines = [line for line in read_text(session, str(path)).splitlines() if line.strip()]
    delimiters = _delimiter(lines) if is_empty(mark) else to_text(mark).replace("\\t", "\t")
    lines = [line for line in lines if _split(line, delimiters)]
    rows = [_split(line, delimiters) for line in lines]
    # The numbers are a block at the lower right. A stray word inside it is an error.
    numeric = [[_is_number(field) for field in row] for row in rows]
    if not rows or not numeric[-1][-1]:
        return cell(lines, (-1, 1))
    is_data = [all(flags) or (len(flags) == len(rows[-1]) and flags[-1]) for flags in numeric]
    top = is_data.index(True) if header is None else to_int(header)
    ends = [len(flags) - [*flags[::-1], False].index(False) for flags in numeric[top:]]
    left = sorted(ends)[len(ends) // 2]
    numbers = normal(
        padded(number_rows(lines[top:], delimiters, np.nan, slice(left, None)), np.nan)
    )
    if not top and not left:
        return numbers
    width = left + shape_of(numbers)[1]
    texts = [
        row if len(row) == width else [line] for line, row in zip(lines[:top], rows, strict=False)
    ]
    if left:
        texts += [row[:left] for row in rows[top:]]
    width = max(map(len, texts))
    return _imported(
        numbers, Cell(np.array([row + [""] * (width - len(row)) for row in texts], object))
    )


def _imported(numbers: Value, texts: Cell) -> dict[str, Value]:
    result = {"data": numbers, "textdata": texts}
    if texts.data.shape[1] == shape_of(numbers)[1] and len(texts.data) < max(
        shape_of(numbers)[0], 2
    ):
        result["colheaders"] = Cell(texts.data[-1:])
    elif len(texts.data) == shape_of(numbers)[0]:
        result["rowheaders"] = Cell(texts.data[:, -1:])
    return result


def xlsread(name: Value, *args: Value, nargout: int = 1, session: Session | None = None) -> Value:
    return call(
        "xlsread", [str(readable(session, name, (*WORKBOOKS, ".csv"))), *args], max(nargout, 1)
    )


def sheetnames(name: Value, *, session: Session | None = None) -> Value:
    from python_calamine import CalamineWorkbook

    return strings(
        CalamineWorkbook.from_path(readable(session, name, WORKBOOKS)).sheet_names, (-1, 1)
    )


def xlsfinfo(name: Value, *, session: Session | None = None) -> tuple[Value, Value]:
    return "Microsoft Excel Spreadsheet", cell(sheetnames(name, session=session).items())


def readlines(name: Value, *, session: Session | None = None) -> Value:
    return strings(re.split(r"\r\n|\n|\r", read_text(session, name)), (-1, 1))


def readcell(name: Value, *args: Value, session: Session | None = None) -> Value:
    from matclust.io._arguments import READING, reading_settings
    from matclust.io._request import Request
    from matclust.io._spread import read_spread
    from matclust.mscript.library.cleaning import Missing

    given = options(args, **dict.fromkeys(READING))
    skip = int(number_or(given.pop("NumHeaderLines"), 0))
    settings = reading_settings({key: to_python(x) for key, x in given.items() if x is not None})
    request = Request(str(readable(session, name, TABLE_FILES)), keep=("totals",), **settings)
    data = from_python(read_spread(request).raw()).data[skip:]
    entries = (
        np.nan if type(x) is str and x == "NaN" else Missing() if type(x) is float and x != x else x
        for x in data.ravel(order="F")
    )
    return cell(entries, data.shape)
