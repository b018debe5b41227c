"""Writing new .xlsx workbooks.

XlsxWriter makes the workbook, with empty sheets. Their rows are put in here, a column at a time:
the library takes six times as long over a cell, and keeps only 16 of a double's 17 digits.
"""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from html import escape
from itertools import chain, repeat
from math import isfinite
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, TooLargeError
from matclust.io._access import whole_file
from matclust.io._digits import spelt, spelt_rows
from matclust.io._grid import EDGE, column_letters
from matclust.io._verbatim import defined_names
from matclust.io._written import Cells

SHEET_ROWS, SHEET_COLUMNS = 1 << 20, 1 << 14
_CELL_LETTERS = 32_767
_DATE_FORMATS = ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")  # The styles 1 and 2 of a new workbook.
_USUAL_WIDTH, _MOST_WIDTH = 8, 40  # Of a column, in digits.
_DAY_ZERO = datetime(1899, 12, 30)
# Characters that XML cannot hold are written as _x0001_, so such a text must itself be escaped.
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_sheet_name(sheet: str) -> None:
    """Refuse a name that Excel would."""
    if not re.fullmatch(r"(?!')[^\[\]:*?/\\\0-\x1f]{1,31}(?<!')", sheet):
        raise InputError(
            "matclust:BadSheetName",
            f"A sheet's name has 1 to 31 characters, and none of []:*?/\\; this is {sheet[:40]!r}.",
        )


def check_extent(rows: int, columns: int) -> None:
    """Refuse a table that reaches past the end of a sheet."""
    if rows > SHEET_ROWS or columns > SHEET_COLUMNS:
        raise TooLargeError(
            "matclust:SheetTooLarge",
            f"A sheet holds {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this table "
            f"needs {rows:,} and {columns:,}. Write a .csv file.",
        )


def cell_value(cell: Any) -> float | date | str:
    """`cell` as a sheet can hold it. NaN is '', which leaves the cell blank."""
    if isinstance(cell, float):
        return cell if isfinite(cell) else spelt(cell).replace("NaN", "")
    if isinstance(cell, date) and cell.year > 1900:  # Excel's calendar starts there.
        return cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell
    text = str(cell)
    if len(text) > _CELL_LETTERS:
        raise TooLargeError(
            "matclust:SheetTooLarge",
            f"A cell holds {_CELL_LETTERS:,} characters, and the one that starts {text[:20]!r} "
            f"has {len(text):,}. Write a .csv file.",
        )
    return text


def sheet_text(text: str) -> str:
    """`text` as a sheet stores it."""
    return _UNWRITABLE.sub(lambda sign: f"_x{ord(sign[0]):04X}_", text)


def date_format(day: date) -> str:
    """How a sheet should show `day`."""
    return _DATE_FORMATS[isinstance(day, datetime) and day.time() != time()]


def write_sheets(
    path: str | os.PathLike[str], sheets: Mapping[str, Cells], corner: tuple[int, int] = (0, 0)
) -> None:
    """Write a new workbook. `corner` is the first cell of each sheet, from 0."""
    for name, cells in sheets.items():
        check_sheet_name(name)
        check_extent(corner[0] + cells.height, corner[1] + len(cells.columns))
    parts = {f"xl/worksheets/sheet{n}.xml": cells for n, cells in enumerate(sheets.values(), 1)}
    with (
        ZipFile(_empty_workbook(sheets, corner)) as empty,
        whole_file(path) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in empty.namelist():
            if name not in parts:
                archive.writestr(name, empty.read(name))
                continue
            cells = parts[name]
            with (
                archive.open(name, "w", force_zip64=_is_huge(cells)) as part,
                Progress(f"Writing {os.path.basename(path)}", cells.height) as progress,
            ):
                for xml in _filled_sheet(empty.read(name).decode(), cells, corner, progress):
                    part.write(xml.encode())


def _is_huge(cells: Cells) -> bool:
    """Whether a sheet may pass 2 GB. Older programs cannot open the archive that this needs."""
    texts = (column for column in cells.columns if isinstance(column, list))
    letters = sum(sum(map(len, map(str, column))) for column in texts)
    return 90 * cells.height * len(cells.columns) + 7 * letters > 1 << 31


def _empty_workbook(sheets: Mapping[str, Cells], corner: tuple[int, int]) -> io.BytesIO:
    """A workbook with the sheets, styles, widths and defined names that the cells need."""
    from xlsxwriter import Workbook

    with Workbook(packed := io.BytesIO(), {"in_memory": True}) as book:
        styles = [book.add_format({"num_format": shown}) for shown in _DATE_FORMATS]
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for column, style in enumerate(styles):  # A style that no cell has is left out.
                sheet.write_blank(0, column, None, style)
            for at, column in enumerate(cells.columns, corner[1]):
                title = cells.titles[at - corner[1]] if cells.titles else ""
                texts = column[:EDGE] if isinstance(column, list) else ()
                if (width := max(map(_width, [title, *texts]))) > _USUAL_WIDTH:
                    sheet.set_column(at, at, min(width + 1, _MOST_WIDTH))
            for mark, target in defined_names(name, cells, corner[1]).items():
                book.define_name(f"{target.rpartition('!')[0]}!{mark}", f"={target}")
    return packed


def _width(cell: Any) -> int:
    """The room that a cell needs, in digits. A Chinese character takes two."""
    if isinstance(cell, date):
        return len(date_format(cell))
    return len(cell.encode("gb18030", "replace")) if isinstance(cell, str) else 0


def _filled_sheet(
    empty: str, cells: Cells, corner: tuple[int, int], progress: Progress
) -> Iterator[str]:
    """A sheet's XML, in pieces."""
    top, left = corner
    letters = [column_letters(left + at) for at in range(len(cells.columns))]
    extent = f"{letters[0]}{top + 1}:{letters[-1]}{top + cells.height}" if cells.height else "A1"
    before, after = re.split("<sheetData>.*</sheetData>", empty)
    yield re.sub('<dimension ref=".*?"', f'<dimension ref="{extent}"', before) + "<sheetData>"
    header = [[[title] for title in cells.titles]] if cells.titles else []
    for columns in chain(header, cells.batches()):
        yield _rows(columns, letters, top + 1)
        top += len(columns[0])
        progress.reach(top - corner[0])
    yield "</sheetData>" + after


def _rows(columns: Sequence[Any], letters: Sequence[str], first: int) -> str:
    numbers = list(map(str, range(first, first + len(columns[0]))))
    pieces: list[Iterable[str]] = [repeat('<row r="'), numbers, repeat('">')]
    for letter, column in zip(letters, columns, strict=True):
        pieces += [repeat(f'<c r="{letter}'), numbers, _cell_endings(column)]
    pieces.append(repeat("</row>"))
    return "".join(chain.from_iterable(zip(*pieces, strict=False)))


def _cell_endings(column: Any) -> list[str]:
    """For each cell, the XML that follows its address."""
    if isinstance(column, np.ndarray) and not np.isinf(column).any():
        numbers = spelt_rows(column[:, np.newaxis])[:-1].replace("\n", '</v></c>\n"><v>')
        return f'"><v>{numbers}</v></c>'.replace("><v>NaN</v></c>", "/>").split("\n")
    return [_cell_ending(cell_value(cell)) for cell in column]


def _cell_ending(value: float | date | str) -> str:
    if isinstance(value, float):
        return f'"><v>{spelt(value)}</v></c>'
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        days = (moment - _DAY_ZERO) / timedelta(days=1)
        return f'" s="{1 + _DATE_FORMATS.index(date_format(value))}"><v>{spelt(days)}</v></c>'
    if not value:
        return '"/>'
    text = escape(sheet_text(value), quote=False)
    return f'" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
