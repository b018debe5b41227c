"""Writing matrices, cells and tables to text files and workbooks."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript import printf
from matclust.mscript.library._args import at_most, choice, is_empty, matrix, options, split_options
from matclust.mscript.library.bridge import to_python
from matclust.mscript.library.paths import replacing, set_aside, writable
from matclust.mscript.library.patterns import unescaped
from matclust.mscript.library.reading import WORKBOOKS
from matclust.mscript.library.tables import splitvars
from matclust.mscript.values import (
    Categorical,
    Cell,
    Object,
    Strings,
    Table,
    Value,
    cell,
    is_char,
    is_text,
    is_true,
    normal,
    numel,
    shape_of,
    to_int,
    to_text,
    to_texts,
)

if TYPE_CHECKING:
    from matclust.io._written import Cells
    from matclust.mscript.session import Session

Rows = list[list[Any]]  # Of floats and texts.
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"  # How a true .xls file starts.
_OPTIONS = dict.fromkeys(
    """Delimiter Sheet Range WriteMode FileType Encoding WriteVariableNames
        WriteRowNames""".split()
)


def _rows(x: Value) -> Rows:
    if is_char(x):
        return [[text] for text in to_texts(x)]
    if type(x) is Cell:
        return [
            [entry for item in row for line in _rows(item) or [[""]] for entry in line]
            for row in x.data
        ]
    if type(x) in (Strings, Categorical):
        return [
            [text or "" for text in row] for row in (x.data if type(x) is Strings else x.labels())
        ]
    if isinstance(x, Object):
        as_cells = x.method("cellstr")
        return _rows(as_cells(x)) if as_cells else [[""]]
    return matrix(x).astype(float).tolist()


def _copy_old_workbook(session: Session, name: str) -> None:
    """A true .xls file cannot be edited, so the script goes on with a copy of its values."""
    old = writable(session, name)
    if not old.is_file() or not old.read_bytes().startswith(_OLD_WORKBOOK):
        return
    from python_calamine import CalamineWorkbook

    from matclust.io._workbook import write_sheets
    from matclust.io._written import Cells

    book, path = CalamineWorkbook.from_path(old), set_aside(session, name)
    if path == old:
        return  # The writer refuses it, and says why.
    sheets = {
        x: book.get_sheet_by_name(x).to_python(skip_empty_area=False) for x in book.sheet_names
    }
    write_sheets(str(path), {title: Cells.from_rows(rows) for title, rows in sheets.items()})
    session.notice(
        f"{name} is in Excel's old format, so it is left as it is. Its values, and what the "
        f"script writes, go to {path}.",
        f"{name} 是 Excel 的旧格式，因此保持不变。其中的数值和脚本写入的内容保存在 {path}。",
    )


def _write(
    session: Session | None, name: str, cells: Cells, given: dict[str, Any], caller: str
) -> None:
    """Write by matclust's own writers, which take the options of `writematrix`."""
    from matclust.io._destination import destination

    if Path(name).suffix.lower() not in WORKBOOKS:
        given = {"FileType": "text", "Encoding": "utf-8"} | given
    elif session and name.lower().endswith(".xls") and given.get("WriteMode") != "replacefile":
        _copy_old_workbook(session, name)
    destination(caller, writable(session, name), given).write(cells, digits=15)


def _cells(x: Value) -> Cells:
    from matclust.io._written import Cells

    if type(x) is np.ndarray and x.dtype == float:
        return Cells(list(matrix(x).T))
    return Cells.from_rows(_rows(x))


def xlswrite(
    name: Value, x: Value, *args: Value, nargout: int = 0, session: Session | None = None
) -> Value:
    from matclust.io._written import Cells

    sheet, area = at_most(args, 2)
    if area is None and is_text(sheet) and ":" in to_text(sheet):
        sheet, area = None, sheet
    given = {
        key: to_python(value)
        for key, value in (("Sheet", sheet), ("Range", area))
        if not is_empty(value)
    }
    cells = Cells.from_rows(to_texts(x)) if is_char(x) else _cells(x)
    file = to_text(name)
    _write(session, file if Path(file).suffix else f"{file}.xls", cells, given, "xlswrite")
    return (True, "") if nargout else None


def _table_cells(x: Table, titles: bool, row_names: bool) -> Cells:
    from matclust.io._written import Cells

    variables = splitvars(x).columns
    if row_names and x.row_names:
        variables = {"Row": cell(x.row_names, (-1, 1))} | variables
    names: list[str] = []
    columns, holds_text = [], []
    for name, items in variables.items():
        parts = list(_cells(items).columns) or [[]]  # A cell's row of numbers takes several.
        names += [name] if len(parts) == 1 else [f"{name}_{k + 1}" for k in range(len(parts))]
        columns += parts
        holds_text += [type(items) in (Cell, Strings) or is_char(items)] * len(parts)
    cells = Cells.table(columns, names if titles else None)
    # Dates, and categories that are numbers, are to be read back as such.
    return cells._replace(text_columns=frozenset(k for k in cells.text_columns if holds_text[k]))


def _write_as(
    default: str, x: Value, name: Value = None, *args: Value, session: Session | None = None
) -> None:
    given = {
        key: to_python(value)
        for key, value in options(args, **_OPTIONS).items()
        if value is not None
    }
    titles = given.pop("WriteVariableNames", given.get("WriteMode") != "append")
    row_names = given.pop("WriteRowNames", False)
    cells = _table_cells(x, is_true(titles), is_true(row_names)) if type(x) is Table else _cells(x)
    text = default if name is None else to_text(name)
    text += (
        "" if Path(text).suffix else ".xlsx" if given.get("FileType") == "spreadsheet" else ".txt"
    )
    _write(session, text, cells, given, "writematrix")


def save_text(session: Session | None, name: Value, text: str, append: bool) -> None:
    """Write a whole text file."""
    path = writable(session, name)
    before = path.read_bytes() if append and path.exists() else b""
    with replacing(session, name) as scratch:
        Path(scratch).write_bytes(before + text.encode())


def dlmwrite(name: Value, x: Value, *args: Value, session: Session | None = None) -> None:
    others = [arg for arg in args if not (is_text(arg) and to_text(arg) == "-append")]
    rest, given = split_options(
        others, delimiter=",", roffset=0.0, coffset=0.0, precision=5.0, newline="unix"
    )
    given |= zip(("delimiter", "roffset", "coffset"), rest, strict=False)
    mark, precision = unescaped(to_text(given["delimiter"])), given["precision"]
    end = "\r\n" if choice(given["newline"], "unix", "pc") == "pc" else "\n"
    form = to_text(precision) if is_text(precision) else f"%.{to_int(precision)}g"
    fields = ["%c" if is_char(x) else form] * shape_of(x)[1]
    indent = mark * to_int(given["coffset"])
    text = (indent + mark * (len(fields) - 1) + end) * to_int(given["roffset"])
    if numel(x):
        text += printf.sprintf(indent + mark.join(fields) + end, [normal(matrix(x).T)])
    save_text(session, name, text, append=len(others) < len(args))


def csvwrite(name: Value, x: Value, *offsets: Value, session: Session | None = None) -> None:
    dlmwrite(name, x, ",", *offsets, session=session)


def writelines(lines: Value, name: Value, *args: Value, session: Session | None = None) -> None:
    mode = choice(options(args, WriteMode="overwrite")["WriteMode"], "overwrite", "append")
    save_text(session, name, "".join(f"{line}\n" for line in to_texts(lines)), mode == "append")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    f"write{kind}": partial(_write_as, f"{kind}.txt") for kind in ("matrix", "table", "cell")
}
