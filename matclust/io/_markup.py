"""A table in a web page or in Excel 2003's XML, as web sites export it under the name .xls."""

from __future__ import annotations

from html.parser import HTMLParser

from matclust.io._grid import Row, is_filled

_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")
_MOST_SPANNED = 1000


def markup_rows(text: str) -> list[Row]:
    """The rows of the table with the most cells. A merged cell has its text at its top left."""
    parser = _TableParser()
    parser.feed(text)
    parser.close()
    largest = max((table.rows for table in parser.tables), key=_size, default=[])
    rows = ([" ".join(cell.split()) for cell in cells] for cells in largest)
    return [Row(line, cells) for line, cells in enumerate(rows, 1) if any(map(is_filled, cells))]


def _size(rows: list[list[str]]) -> int:
    return sum(map(len, rows))


def _count(value: str | None, default: int) -> int:
    return min(int(value[:9]), _MOST_SPANNED) if value and value.isdecimal() else default


class _Table:
    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self.covered_until: dict[int, int] = {}  # By column, the last row of a merged cell.
        self.cell: int | None = None  # The column that text goes to.

    def start_cell(self, attributes: dict[str, str | None]) -> None:
        row = self.rows[-1]
        number = len(self.rows)
        row += [""] * (_count(attributes.get("ss:index"), 0) - 1 - len(row))
        while self.covered_until.get(len(row), 0) >= number:
            row.append("")
        width = _count(attributes.get("colspan"), 1 + _count(attributes.get("ss:mergeacross"), 0))
        last = number + _count(attributes.get("rowspan"), 1) - 1
        self.cell = len(row)
        row += [""] * max(width, 1)
        self.covered_until.update(dict.fromkeys(range(self.cell, len(row)), last))


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.open: list[_Table] = []  # Tables may lie inside tables.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append(_Table())
            self.open.append(self.tables[-1])
        elif self.open and tag in _ROWS:
            self.open[-1].rows.append([])
            self.open[-1].cell = None
        elif self.open and tag in _CELLS and self.open[-1].rows:
            self.open[-1].start_cell(dict(attrs))
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if self.open and tag == "table":
            self.open.pop()
        elif self.open and tag in _CELLS:
            self.open[-1].cell = None

    def handle_data(self, data: str) -> None:
        if self.open and (table := self.open[-1]).cell is not None:
            table.rows[-1][table.cell] += data
