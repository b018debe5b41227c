"""Text that stands for numbers: yes or no, lengths of time, and values too small to detect."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np

from matclust.io._cells import is_missing
from matclust.io._table import Column

# 无 is also a spelling of a missing value, but opposite 有 it is an answer.
_NO_AND_YES = [("no", "yes"), ("n", "y"), ("false", "true"), ("否", "是"), ("无", "有")]
_CLOCK = re.compile(r"(?:\d{1,4}:){1,2}[0-5]\d(?:\.\d+)?")
_TIME_OF_DAY = re.compile(r"(?:[01]?\d|2[0-4]):\d\d(?::\d\d(?:\.\d+)?)?")
_DECIMAL = r"(?:0,\d+|\d+(?:\.\d+)?)"
# Chinese laboratories write L after the limit, which is below 1 where litres would seldom be.
_BELOW_LIMIT = re.compile(rf"[<＜] ?({_DECIMAL})|(0[.,]\d+) ?L")


def yes_or_no(column: Column) -> np.ndarray | None:
    """1 for yes and 0 for no, if a column of text holds nothing else."""
    if column.kind != "text" or len(set(column.values[:100].tolist())) > 10:
        return None
    cells = column.values.tolist()
    words = {cell: str(cell).casefold() for cell in set(cells)}
    for no, yes in _NO_AND_YES:
        if all(word in (no, yes) or is_missing(word) for word in words.values()):
            codes = {no: 0.0, yes: 1.0}
            return np.array([codes.get(words[cell], np.nan) for cell in cells])
    return None


def _seconds(cell: Any) -> float | None:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    text = str(cell)
    if not _CLOCK.fullmatch(text):
        return np.nan if is_missing(text) else None
    return sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":"))))


def seconds(column: Column) -> np.ndarray | None:
    """The seconds in a column of times such as 1:02:30 or 4:05.2, if it holds nothing else."""
    if column.kind not in ("text", "date"):
        return None
    values = []
    for cell in column.values:
        if (value := _seconds(cell)) is None:
            return None
        values.append(value)
    return None if np.isnan(values).all() else np.array(values)


def is_duration(column: Column) -> bool:
    """Whether a column holds times, of which some cannot be a time of day."""
    if seconds(column) is None:
        return False
    cells = (cell for cell in column.values if not is_missing(str(cell)))
    return any(isinstance(c, timedelta) or not _TIME_OF_DAY.fullmatch(str(c)) for c in cells)


def as_numbers(column: Column) -> Column:
    """`column` as numbers if it is of either kind, and otherwise as it is."""
    for recode in (yes_or_no, seconds):
        if (values := recode(column)) is not None:
            return replace(column, kind="number", values=values)
    return column


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def with_half_limits(column: Column) -> Column:
    """`column` with half the limit for each value such as <0.01, if it has no other text.

    Those cells stay in `unread`.
    """
    if column.kind == "text":  # Most of its values may be below the limit.
        if not any(map(_BELOW_LIMIT.fullmatch, column.values[:20].tolist())):
            return column
        texts = [text if not is_missing(text) else "nan" for text in column.values.tolist()]
        is_number = re.compile(f"{_DECIMAL}|nan").fullmatch
        unread = {row: text for row, text in enumerate(texts) if not is_number(text)}
        values = np.array([np.nan if row in unread else _number(t) for row, t in enumerate(texts)])
    else:
        unread, values = dict(column.unread), column.values
    limits = [_BELOW_LIMIT.fullmatch(text) for text in unread.values()]
    if not limits or not all(limits) or np.isnan(values).all():
        return column
    values = values.copy()
    values[list(unread)] = [_number(limit[1] or limit[2]) / 2 for limit in limits if limit]
    return replace(column, kind="number", values=values, problem=None, unread=unread)
