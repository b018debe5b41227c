"""A table in a web page or in Excel 2003's XML, as web sites export it under the name .xls."""

from __future__ import annotations

from typing import Any

from lxml import etree

from matclust.io._grid import Row, is_filled

_MOST_SPANNED = 1000


def markup_rows(text: str) -> list[Row]:
    """The rows of the table with the most cells."""
    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if page is None:
        return []
    for line_break in page.iter("br"):
        line_break.text = " "
    tables = map(_table_rows, page.iter("table"))
    largest = max(tables, key=lambda rows: sum(map(len, rows)), default=[])
    return [Row(line, cells) for line, cells in enumerate(largest, 1) if any(map(is_filled, cells))]


def _table_rows(table: Any) -> list[list[str]]:
    """A merged cell has its text at its top left."""
    rows: list[list[str]] = []
    covered_until: dict[int, int] = {}  # By column, the row after a merged cell.
    for element in _own(table, "tr", "row"):
        row: list[str] = []
        for cell in _own(element, "td", "th", "cell"):
            row += [""] * (_count(cell, "ss:index", 0) - 1 - len(row))
            while covered_until.get(len(row), 0) > len(rows):
                row.append("")
            width = _count(cell, "colspan", 1 + _count(cell, "ss:mergeacross", 0))
            for column in range(len(row), len(row) + width):
                covered_until[column] = len(rows) + _count(cell, "rowspan", 1)
            text = "".join(cell.itertext())
            row += [" ".join(text.split()), *[""] * (width - 1)]
        rows.append(row)
    return rows


def _own(parent: Any, *tags: str) -> list[Any]:
    """The rows of a table or the cells of a row, without those of tables inside it."""
    return [item for item in parent.iter(*tags) if next(item.iterancestors(parent.tag)) is parent]


def _count(cell: Any, attribute: str, default: int) -> int:
    value = cell.get(attribute, "")
    return min(int(value[:9]), _MOST_SPANNED) if value.isdecimal() else default
