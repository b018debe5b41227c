"""Finds the table among a grid's rows: what is a title, the header, data or a note."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from matclust.errors import warn
from matclust.io._cells import DATE, MISSING, NUMBER, WORD, value_of
from matclust.io._footer import MOST_NOTES, find_bottom
from matclust.io._grid import EDGE, Area, Grid, Row
from matclust.io._request import Request
from matclust.io._survey import Survey
from matclust.io._titles import UNIT, chinese_labels, index_names, merged_titles

_CORNER = (
    r"name|id|label|sample|case|item|variable|gene|country|region|province|city|state|year"
    r"|名称|姓名|编号|序号|样本|样品|地\s*区|省份|省市|城市|国家|指标|项目|变量|年份"
)


class Layout(NamedTuple):
    """A list of rows, sorted out."""

    body: list[Row]
    header: list[Any] | None
    header_rows: list[Row]
    skipped: list[Row]
    labels: dict[int, str]  # By column, the Chinese above an English title.


def find_layout(grid: Grid, request: Request, area: Area) -> Layout:
    """Where the table is. A first or last row that the user has named is not looked for."""
    rows = grid.rows
    texts = [column - grid.first_column for column in grid.text_columns]
    hidden = max(len(rows) - 2 * EDGE, 0)
    survey = Survey([*rows[:EDGE], *rows[EDGE + hidden :]], request.missing, texts)
    if area.top or request.skip is not None:
        titled = request.header
        if titled is None:
            titled = "text" not in request.keep and (
                not survey.numeric.any() or survey.is_heading(0) or _has_number_titles(survey, 0)
            )
        top, start = (0, 1) if titled else (None, 0)
    else:
        top, start = _find_top(survey, request)
    header, heads = (None, range(0)) if top is None else merged_titles(survey, top)
    labels: dict[int, str] = {}
    if top is not None:
        labels, first = chinese_labels(survey, top)
        heads = range(min(first, heads.start), heads.stop)
        if header and (names := index_names(survey, top)):
            header = [names.get(at, cell) for at, cell in enumerate(header)]
            heads, start = range(heads.start, top + 2), max(start, top + 2)
    stop = len(survey.rows) if area.bottom else find_bottom(survey, start)
    if "words" in request.keep:
        while stop < len(survey.rows) and survey.follows(stop) and survey.is_heading(stop):
            stop += 1
    stop += hidden
    body = list(rows[start:stop])
    outside = [at for at in (*range(start), *range(stop, len(rows))) if at not in heads]
    return Layout(body, header, [rows[at] for at in heads], [rows[at] for at in outside], labels)


def _find_top(survey: Survey, request: Request) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    solid = np.flatnonzero(survey.solid[:EDGE])
    if not len(solid):
        if request.header is None and all(map(survey.is_bare, range(len(survey.rows)))):
            return None, 0  # Every value is missing.
        counts = survey.filled[: EDGE // 2].sum(1)
        first = int(np.argmax(counts >= np.median(counts)))
        return (None, first) if request.header is False else (first, first + 1)
    start = _past_details(survey, solid)
    while start and _continues_upwards(survey, start):
        start -= 1
    if request.header is not False and _has_number_titles(survey, start):
        if "titles" not in request.keep:
            return start, start + 1 + _titles_the_names(survey, start + 1)
        warn(
            "matclust:NumericHeader",
            f"Row {survey.rows[start].line} of {request.name} looks like column titles, but they "
            "are numbers, so it is read as data, as in MATLAB. To leave it out, give "
            f"NumHeaderLines={survey.rows[start].line}.",
        )
    top = next((at for at in range(start - 1, -1, -1) if survey.is_heading(at)), None)
    if top is None:
        return (start, start + 1) if request.header else (None, start)
    if top + 1 < start and _is_subheading(survey, top + 1):
        top += 1
    while "words" in request.keep and _is_row_of_categories(survey, top):
        top -= 1
    first = top + 1
    if survey.follows(top) and survey.is_heading(top - 1) and survey.used.sum() > 1:
        if _is_units(survey, top):
            top -= 1
        elif _is_row_of_placeholders(survey, top):
            top, first = top - 1, top
    while first < start and (survey.is_note(first) or _is_units(survey, first)):
        first += 1
    return (None, top) if request.header is False else (top, first)


def _titles_the_names(survey: Survey, at: int) -> bool:
    """Whether a row has only a title for the names, as Eurostat's 'GEO (Labels)' is."""
    texts = survey.texts(at, survey.filled[at])
    return all(re.fullmatch(rf"{_CORNER}|.* \((?:labels|codes)\)", text, re.I) for text in texts)


def _past_details(survey: Survey, solid: np.ndarray) -> int:
    """The first solid row that is not a detail, such as 'Year, 2020', above the header."""
    first = int(solid[0])
    titled = any(survey.is_heading(at) and survey.is_full(at) for at in range(first))
    for at in range(first + 1, min(int(solid[-1]), MOST_NOTES)):
        if survey.cells(at) in map(survey.cells, range(first + 1)) and survey.words[at]:
            break  # The header comes again, so the rows above are the first page.
        width = survey.filled[at].sum()
        if titled or width < 2 or survey.words[at] != survey.numeric.sum():
            continue
        above = solid[solid < at]
        narrower = (survey.filled[above].sum(1) < width).all()
        apart = not survey.follows(at) and 2 * len(above) < len(solid)
        keyed = NUMBER in survey.kinds[solid[-1]] and all(_is_keyed(survey, row) for row in above)
        if narrower or apart or keyed:
            return int(solid[len(above)])
    return first


def _is_keyed(survey: Survey, at: int) -> bool:
    """Whether a row is like 'Samples:, 20', or has dates but no number."""
    key = survey.texts(at, survey.filled[at])[0]
    return key.endswith((":", "：")) or NUMBER not in survey.kinds[at]


def _continues_upwards(survey: Survey, at: int) -> bool:
    """Whether the row above is data too, with few values: a triangle's tip, or mostly missing."""
    above = at - 1
    if survey.is_bare(above) and survey.is_bare(at):
        return True
    if survey.values[above] + survey.gaps[above] <= survey.words[above] or survey.is_note(above):
        return False
    if not survey.values[above] and _is_units(survey, above):
        return False
    return survey.follows(at) or not (survey.kinds[above] == WORD).any()


def _is_subheading(survey: Survey, at: int) -> bool:
    """Whether a row titles the few columns that share a merged cell of the header above it."""
    spanned = survey.numeric & (survey.kinds[at] == WORD) & ~survey.filled[at - 1]
    return bool(survey.follows(at) and spanned.any() and not survey.values[at])


def _is_units(survey: Survey, at: int) -> bool:
    """Whether a row under the header gives units or Qualtrics' keys, or rules the header off."""
    texts = survey.texts(at, survey.filled[at])
    if all(re.fullmatch(r':?[-=]{3,}:?|\{"ImportId":.*', text) for text in texts):
        return True
    words = survey.texts(at, survey.numeric & (survey.kinds[at] == WORD))
    unnamed = survey.labels.any() and not (survey.kinds[at, survey.labels] > MISSING).any()
    if survey.values[at] or not words:
        dashes = len(texts) > 1 and set(texts) == {"-"}
        return bool(unnamed and dashes and at and survey.is_heading(at - 1))
    units = sum(bool(re.fullmatch(UNIT, word)) for word in words)
    if 2 * units > len(words):
        return True
    if not (unnamed and at and survey.is_full(at - 1)):
        return False
    above = survey.texts(at - 1, survey.numeric)
    return len(set(above)) == len(above)  # Titles that repeat are those of groups of columns.


def _is_row_of_categories(survey: Survey, at: int) -> bool:
    """Whether a row of words that repeat stands under another row of words."""
    words = survey.texts(at, survey.numeric)
    is_under = survey.follows(at) and survey.is_heading(at - 1) and survey.is_heading(at)
    return bool(is_under and len(set(words)) < len(words))


def _is_row_of_placeholders(survey: Survey, at: int) -> bool:
    """Whether a row of words is the first row of data, under a header of the same shape."""
    words = set(survey.texts(at, survey.numeric & (survey.kinds[at] == WORD)))
    return len(words) == 1 and survey.is_full(at) and survey.filled[at - 1, survey.numeric].all()


def _has_number_titles(survey: Survey, at: int) -> bool:
    """Whether a row of years, dates or counting numbers is a header."""
    kinds = survey.kinds[at]
    below = np.flatnonzero(survey.solid[at + 1 :])[:20] + at + 1
    if not len(below):
        return False
    if np.any((kinds == DATE) & (survey.kinds[below] == NUMBER).all(0)):
        return True
    if _numbers_both_ways(survey, at):
        return True
    numbers = survey.numbers(at)
    given = ~np.isnan(numbers)
    others = np.array([survey.numbers(row)[given] for row in below])
    counts = given.all() and numbers.tolist() == list(range(max(len(numbers), 3)))
    if counts and not at and len(below) > 4 and (others > np.floor(others)).mean() > 0.8:
        return True  # The titles that pandas gives to columns that have none.
    titled = at and survey.is_heading(at - 1) and survey.filled[at - 1, survey.used].all()
    if not titled and kinds[0] != NUMBER and _counts_unlike(numbers[given], others):
        return True
    unnamed = survey.labels.any() and not survey.filled[at, survey.labels].any()
    corner = re.fullmatch(_CORNER, survey.texts(at, survey.used)[0], re.I) and not survey.words[at]
    years = _are_years(numbers[given]).all()
    # Under titles that span several columns, the years start again and again.
    if (unnamed or corner) and years and given.sum() > 1 and _are_years(others).mean() < 0.5:
        return True
    if years and given.all() and index_names(survey, at) and not survey.values[at - 1]:
        return True
    if titled:
        return False
    steps = np.diff(numbers[given & np.isfinite(numbers)])
    if not len(steps):
        return bool(corner and years and given.any())
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    if corner:
        return True
    rows_needed = 2 if len(steps) > 1 else 5  # In a bare matrix, a few rows prove little.
    if not (survey.labels.any() or survey.words[at]) and len(below) < rows_needed:
        return False
    if unnamed:
        return bool((steps == 1).all() or years)
    like_years = (others > 1500) & (others < 2500)
    regular = abs(steps[0]) == 1 or (len(steps) > 1 and (steps == steps[0]).all())
    unlike_the_data = like_years.mean() < 0.5 if regular else not like_years.any()
    return bool(years and unlike_the_data)


def _counts_unlike(numbers: np.ndarray, below: np.ndarray) -> bool:
    """Whether a row is 1, 2, 3 and so on, over enough rows that are nothing like it."""
    if len(numbers) < 3 or len(below) < 5 or numbers[0] not in (0, 1):
        return False
    counts = (np.diff([numbers, *below]) == 1).all(axis=1)
    is_outside = ~((below <= numbers).any(axis=0) & (below >= numbers).any(axis=0))
    has_fractions = len(numbers) > 3 and (below > np.floor(below)).mean() > 0.8
    return bool(counts[0] and not counts[1:].any() and (is_outside.all() or has_fractions))


def _numbers_both_ways(survey: Survey, at: int) -> bool:
    """Whether items are numbered both across and down from an empty or worded corner."""
    across = list(map(value_of, survey.cells(at)[1:20]))
    down = [value_of(survey.cells(row)[0]) for row in range(at + 1, len(survey.rows))[:19]]
    counted = len(across) > 2 and across == down == list(range(1, len(across) + 1))
    # So pandas writes a table that has no titles and no names.
    counted |= len(across) > 1 and all(side == list(range(len(side))) for side in (across, down))
    return counted and survey.kinds[at, 0] != NUMBER


def _are_years(numbers: np.ndarray) -> np.ndarray:
    return (numbers >= 1900) & (numbers <= 2100) & (numbers == np.round(numbers))
