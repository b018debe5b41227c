"""Finds where a table's data ends, and the notes under it begin."""

from __future__ import annotations

import re

import numpy as np

from matclust.io._cells import WORD
from matclust.io._survey import Survey

MOST_NOTES = 40  # More rows without numbers than this, at the end, are data.


def find_bottom(survey: Survey, start: int) -> int:
    """The row after the last row of data."""
    count = len(survey.rows)
    solid = np.flatnonzero(survey.solid)
    if not len(solid) or solid[-1] < start:
        return count
    stop = int(solid[-1]) + 1
    apart = False
    for at in range(stop, count):
        apart = apart or not survey.follows(at)
        if survey.is_note(at):
            break
        if _continues_downwards(survey, at, apart):
            stop = at + 1
            apart = False
    return stop if count - stop <= MOST_NOTES else count


def _continues_downwards(survey: Survey, at: int, apart: bool) -> bool:
    """Whether a row below the last solid one is data. `apart` says that a blank row came first."""
    if survey.is_bare(at) and survey.is_bare(at - 1):
        return True
    worded = (survey.kinds[at] == WORD).any()
    if survey.values[at] + survey.gaps[at] > survey.words[at]:
        return not (apart and worded) or survey.is_full(at)
    if apart:
        return False
    if survey.used.sum() == 1:
        return len(survey.rows[at].text()) < 12 and survey.filled[at].sum() == 1
    if survey.labels.sum() == 1 and (survey.filled[at] == survey.labels).all():
        return _is_name(survey, at)
    named = survey.labels.sum() > 1 and survey.filled[at, survey.labels].all()
    prose = len(set(survey.texts(at, survey.numeric))) > 2 and not survey.values[at]
    return (survey.is_full(at) and not prose) or bool(named and not survey.words[at])


def _is_name(survey: Survey, at: int) -> bool:
    """Whether a lone cell under the names is one more of them, whose values are all missing."""
    name = survey.texts(at, survey.labels)[0]
    others = [survey.texts(row, survey.labels)[0] for row in np.flatnonzero(survey.solid).tolist()]
    last = at + 1 == len(survey.rows) or not survey.follows(at + 1) or survey.is_note(at + 1)
    return bool(
        last
        and len(name) <= max(map(len, others)) + 1
        and name.count(" ") <= np.median([other.count(" ") for other in others])
        and not re.search(r"[:：.。]$|^(?:end|notes?|注|备注)$", name, re.I)
    )
