"""A grid of cells to a `Table`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from matclust._runtime.progress import Progress
from matclust.errors import InputError, warn
from matclust.io._cells import Style, number_style, proven_decimal
from matclust.io._columns import ColumnReader, is_code, plain_numbers
from matclust.io._grid import EDGE, Area, Block, Grid, Row, is_cells, is_filled
from matclust.io._header import checked_header
from matclust.io._layout import find_layout
from matclust.io._limits import check_padding, check_sheet, require_room
from matclust.io._request import Request
from matclust.io._table import Column, Table, distinct_titles
from matclust.io._titles import title_text
from matclust.io._totals import find_totals

_BLOCK_CELLS = 100_000
_WARNED_ROWS = 2_000


def assemble(grid: Grid, request: Request, area: Area) -> Table:
    """The table in `grid`, which is already cropped to `area`."""
    where = request.name if grid.sheet is None else f"The sheet {grid.sheet!r} of {request.name}"
    if grid.written_empty and "empty" in request.keep:
        return _without_rows([], grid, request)
    if not grid.rows:
        state = "is empty" if area == Area() else "has nothing in the rows and columns asked for"
        raise InputError("matclust:NoData", f"{where} {state}.")
    if grid.titled and request.header is None and area.top is None:
        request = replace(request, header=True, skip=0)
    body, header, header_rows, skipped, labels = find_layout(grid, request, area)
    if not body and "empty" in request.keep:
        return _without_rows(header or [], grid, request)
    if not body:
        raise InputError("matclust:NoData", f"{where} has a header, but no rows of data.")
    if grid.separator is not None and area.right is None:
        header = checked_header(header, body, grid, request)
        skipped = skipped if header else [*header_rows, *skipped]
    positional = "blanks" in request.keep
    if positional:
        top = area.top if header is None or not area.top else header_rows[-1].line + 1
        body = _with_blank_rows(body, top, area.bottom, grid, request)
    width = _checked_width(header or (), body, grid, request, area)
    decimal = request.decimal or grid.decimal or proven_decimal(_cells(body, grid), grid.separator)
    style = number_style(decimal, grid.separator)
    blocks = sorted([*_as_blocks(body, width, grid, style), *grid.blocks], key=lambda b: b.lines[0])
    titles = [title_text(cell, request.verbatim) for cell in header or ()]
    titles += [""] * (width - len(titles))
    kept = [at for at in range(width) if titles[at] or _is_used(blocks, at)]
    if positional:
        first = 0 if area.left or grid.sheet is None else kept[0]
        kept = list(range(first, width if area.left and area.right else kept[-1] + 1))
    named = dict(zip(kept, distinct_titles([titles[at] for at in kept]), strict=True))
    lines, matrix, columns = _read_columns(blocks, named, grid, style, request)
    totals, doubtful = ([], []) if area.bottom else _totals(columns, lines, area, request)
    if totals:
        blocks = _without(blocks, [line for line, _ in totals])
        lines, matrix, columns = _read_columns(blocks, named, grid, style, request)
    for number, at in enumerate(kept):
        if header and at in labels:
            columns[number] = replace(columns[number], label=labels[at])
    notes = [*grid.comments, *((row.line, row.text()) for row in skipped), *totals]
    return Table(
        columns,
        lines,
        request.path,
        grid.format,
        header=header is not None,
        sheet=grid.sheet,
        other_sheets=grid.other_sheets,
        encoding=grid.encoding,
        separator=grid.separator,
        decimal=style.decimal,
        skipped=sorted(note for note in notes if note[1]),
        doubtful=doubtful,
        matrix=matrix,
        places=kept,
    )


def _checked_width(
    header: Sequence[Any], body: Sequence[Row], grid: Grid, request: Request, area: Area
) -> int:
    """How many columns the table has. One that is too large to lay out is refused."""
    sizes = [len(row.cells) for row in body]
    width = max(*sizes, len(header), *(len(block.columns) for block in grid.blocks))
    if "blanks" in request.keep and area.left and area.right:
        width = area.right - area.left + 1
        check_sheet(request.name, len(body), width, "the end of the range")
    bulk_rows = sum(len(block.lines) for block in grid.blocks)
    bulk_cells = sum(len(block.lines) * len(block.columns) for block in grid.blocks)
    check_padding(request.name, len(body) + bulk_rows, width, sum(sizes) + bulk_cells)
    require_room(request.name, 8 * width * (2 * len(body) + bulk_rows))
    return width


def _without_rows(header: Sequence[Any], grid: Grid, request: Request) -> Table:
    titles = distinct_titles([title_text(cell, request.verbatim) for cell in header])
    columns = [Column(title, "empty", np.empty(0)) for title in titles]
    matrix = np.empty((0, len(columns)))
    return Table(columns, np.empty(0, np.int64), request.path, grid.format, matrix=matrix)


def _read_columns(
    blocks: Sequence[Block], titles: dict[int, str], grid: Grid, style: Style, request: Request
) -> tuple[np.ndarray, np.ndarray, list[Column]]:
    """The rows' lines, the matrix, and the columns that `titles` names by their places."""
    lines = np.concatenate([block.lines for block in blocks])
    matrix = _numeric_parts(blocks, list(titles), len(lines))
    reader = ColumnReader(request, style, lambda row, at: grid.place(int(lines[row]), at))
    columns = []
    numeric = min(len(block.columns) if block.is_numeric else 0 for block in blocks)
    with Progress(f"Reading {request.name}", len(titles)) as progress:
        for number, (at, title) in enumerate(titles.items()):
            parts = [] if at < numeric else [_part(block, at) for block in blocks]
            if grid.is_text(at):
                matrix[:, number] = np.nan
                columns.append(reader.text_column(title, parts))
            else:
                columns.append(reader.read(title, at, parts, matrix[:, number]))
            progress.reach(number + 1)
    return lines, matrix, columns


def _totals(
    columns: Sequence[Column], lines: np.ndarray, area: Area, request: Request
) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The line and text of each total to leave out, and of each row that may be one."""
    keep = "totals" in request.keep
    if keep and request.flags:
        return [], []
    if keep and len(lines) > _WARNED_ROWS:  # A warning is not worth a pass over a long table.
        columns = [replace(c, values=_ends(c.values), unread={}) for c in columns[:EDGE]]
        lines = _ends(lines)

    def described(row: int) -> tuple[int, str]:
        cells = (column.unread.get(row, column.values[row]) for column in columns[:EDGE])
        return int(lines[row]), Row(0, [cell for cell in cells if cell == cell]).text()

    totals = find_totals(columns)
    certain = [described(row) for row in totals.certain if lines[row] != area.top]
    doubtful = [described(row) for row in totals.doubtful if lines[row] != area.top]
    if keep and certain:
        line, text = certain[-1]
        warn(
            "matclust:TotalsRow",
            f"Row {line} of {request.name} ({text[:30]!r}) looks like a total or a mean. "
            "It is read as data, as in MATLAB: leave it out before clustering, or give a Range.",
        )
    return [] if keep else certain, doubtful


def _ends(values: Any) -> np.ndarray:
    return np.concatenate([values[:EDGE], values[-EDGE:]])


def _without(blocks: Sequence[Block], lines: Sequence[int]) -> list[Block]:
    masks = ((block, ~np.isin(block.lines, lines)) for block in blocks)
    return [
        Block(block.lines[wanted], [column[wanted] for column in block.columns])
        for block, wanted in masks
        if wanted.any()
    ]


def _with_blank_rows(
    body: Sequence[Row], top: int | None, bottom: int | None, grid: Grid, request: Request
) -> list[Row]:
    """The rows, with the blank ones among them, and those that fill a range.

    Outside a range, an empty line of text is no row, though a line of separators is.
    """
    if grid.sheet is None and not (top and bottom):
        blank = {line for line, text in grid.comments if not text}
        blank = {line for line in blank if (top or body[0].line) <= line < body[-1].line}
    else:
        top, bottom = top or body[0].line, bottom or body[-1].line
        check_sheet(request.name, bottom - top + 1, len(body[0].cells), f"row {bottom}")
        blank = set(range(top, bottom + 1)).difference(line for line, text in grid.comments if text)
        for line, cells in body:
            breaks = 0 if grid.sheet else sum(cell.count("\n") for cell in cells)
            blank.difference_update(range(line, line + breaks + 1))
    return sorted([*body, *(Row(line, []) for line in blank)], key=lambda row: row.line)


def _cells(body: Sequence[Row], grid: Grid) -> Iterator[Any]:
    parts = (pair for block in grid.blocks for pair in enumerate(block.columns))
    texts = (part for at, part in parts if is_cells(part) and not grid.is_text(at))
    return chain(grid.unmarked(body), chain.from_iterable(texts))


def _as_blocks(body: Sequence[Row], width: int, grid: Grid, style: Style) -> Iterator[Block]:
    """`body` by column, in blocks that fall between those of the grid."""
    lines = np.array([row.line for row in body], np.int64)
    cuts = {*np.searchsorted(lines, [block.lines[0] for block in grid.blocks]).tolist(), len(body)}
    cuts.update(range(0, len(body), max(_BLOCK_CELLS // width, 500)))
    coded = bool(grid.text_columns or grid.padded_columns)
    for start, stop in pairwise(sorted(cuts)):
        cells = np.full((stop - start, width), "", object)
        for target, row in zip(cells, body[start:stop], strict=True):
            target[: len(row.cells)] = row.cells
        coded = coded or (start == 0 and any(map(is_code, cells.T)))
        numbers = None if coded else plain_numbers(cells, style)
        if numbers is None or np.isnan(numbers).any():
            numbers = cells
        yield Block(lines[start:stop], numbers.T)


def _part(block: Block, at: int) -> np.ndarray:
    return block.columns[at] if at < len(block.columns) else np.full(len(block.lines), "", object)


def _is_used(blocks: Sequence[Block], at: int) -> bool:
    parts = (block.columns[at] for block in blocks if at < len(block.columns))
    return any(
        any(map(is_filled, part)) if is_cells(part) else not np.isnan(part).all() for part in parts
    )


def _numeric_parts(blocks: Sequence[Block], kept: Sequence[int], rows: int) -> np.ndarray:
    """A matrix with the parts that are numbers already in their places, and the rest unset."""
    matrix = np.empty((rows, len(kept)), order="F")
    start = 0
    for block in blocks:
        target = matrix[start : start + len(block.lines)]
        start += len(block.lines)
        if block.is_numeric and len(block.columns) == len(kept) > kept[-1]:
            target[:] = block.columns.T
            continue
        for column, at in enumerate(kept):
            if not is_cells(part := _part(block, at)):
                target[:, column] = part
    return matrix
