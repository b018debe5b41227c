"""The titles of the columns, from a header of one row or several."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from matclust.io._cells import CURRENCIES, NUMBER, UNITS, WORD, Verbatim, classify, tidy
from matclust.io._grid import is_filled
from matclust.io._survey import Survey
from matclust.io._table import as_text

UNIT = rf"[(\[（].*[)\]）]|[{CURRENCIES}]|{UNITS}|[a-zA-Z]{{1,3}}/[a-zA-Z]{{1,3}}|years?|count"
_WRAPPED_CHINESE = r"(?<=[\u4e00-\u9fff、])\s*\n\s*(?=[\u4e00-\u9fff（])"


def title_text(cell: Any, verbatim: bool) -> str:
    """A title on one line. Chinese that was wrapped in its cell is joined with no space."""
    if verbatim and type(cell) is Verbatim:
        return str(cell)
    text = tidy(as_text(cell))
    return " ".join((re.sub(_WRAPPED_CHINESE, "", text) if "\n" in text else text).split())


def merged_titles(survey: Survey, top: int) -> tuple[list[Any], range]:
    """The header's cells, and the rows that they come from.

    A cell that is merged with those above it has its text there. Titles that repeat are told apart
    by the ones above, each of which spans the columns up to the next.
    """
    cells = list(survey.rows[top].cells)
    first = top
    for at in range(top - 1, max(top - 4, -1), -1):
        if not survey.follows(at + 1) or survey.filled[at].sum() < 2 or survey.is_note(at):
            break
        counts = Counter(filter(is_filled, cells))
        span = ""
        before = list(cells)
        uppers = survey.rows[at].cells + [""] * len(cells)
        repeats = len(counts) > 1 and max(counts.values()) > 1
        # Titles in every column, over a row with gaps, are over their units.
        whole = survey.filled[at : at + 2, survey.used].all(axis=1)
        over_units = survey.is_heading(at) and whole[0] and not whole[1]
        for place, (cell, upper) in enumerate(zip(before, uppers, strict=False)):
            span = upper if is_filled(upper) else span
            if (repeats and counts[cell] > 1) or (over_units and is_filled(cell) and cell != upper):
                cells[place] = f"{as_text(span)} {as_text(cell)}"
            elif not is_filled(cell) and not (survey.values[at] and classify(upper) == NUMBER):
                cells[place] = upper
        first = first if cells == before else at
    return cells, range(first, top + 1)


def chinese_labels(survey: Survey, top: int) -> tuple[dict[int, str], int]:
    """The Chinese titles that a yearbook has above its English ones, and their first row."""
    labels: dict[int, str] = {}
    first = top
    titles = dict(enumerate(survey.rows[top].cells))
    for at in range(top - 1, max(top - 5, -1), -1):
        if survey.is_note(at) or survey.values[at] or survey.filled[at].sum() < 2:
            break
        for place, cell in enumerate(survey.rows[at].cells):
            text, title = title_text(cell, False), as_text(titles.get(place, ""))
            chinese = re.search("[\u4e00-\u9fff]", text) and not re.fullmatch(UNIT, text)
            if chinese and title.isascii() and re.search("[A-Za-z]", title) and place not in labels:
                labels[place], first = text, at
    # Titles that span several columns, or that repeat, name groups of columns.
    own = 4 * len(labels) > 3 * survey.numeric.sum() and len(set(labels.values())) == len(labels)
    return (labels, first) if own else ({}, top)


def index_names(survey: Survey, top: int) -> dict[int, Any]:
    """By column, the titles of the row names, which pandas puts under a header of several rows."""
    at = top + 1
    if at + 1 >= len(survey.rows) or not (survey.follows(top) and survey.follows(at)):
        return {}
    count = int(survey.filled[at].sum())
    alone = ~survey.filled[at:, count:].any(1)  # Were there more such rows, they would be sections.
    if not alone[0] or alone[1:-1].any() or (survey.kinds[at, :count] != WORD).any():
        return {}
    upper, lower = survey.filled[top - 1], survey.filled[top]
    if not (lower[count:].all() and upper[count:].any() and upper[count]):
        return {}
    # Above these titles there is nothing, or else the names of rows whose titles span columns.
    spans = len(set(filter(is_filled, survey.cells(top - 1)[count:]))) < len(upper) - count
    if survey.filled[top - 1 : at, :count].any() and not (spans and lower[count - 1]):
        return {}
    return dict(zip(survey.columns[:count], survey.cells(at), strict=False))
