"""Columns of text that stand for numbers: answers of yes or no, and lengths of time."""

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
