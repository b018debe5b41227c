"""Finds the rows of a table that sum up other rows.

A row is a total if its numbers show that, or if its whole label can mean nothing else. A label that
only suggests one, such as 'Average' or 'Euro area', makes the row doubtful, and it stays.
"""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from matclust.io._table import Column

Statistic = Callable[..., Any]  # Of rows, along an axis.


def _variation(rows: np.ndarray, axis: int) -> np.ndarray:
    return np.nanstd(rows, axis, ddof=1) / np.nanmean(rows, axis)


# Labels are matched in lower case, with no spaces, full stops or colons, and no unit after them.
_ALWAYS = (
    r"(?:grand|sub-?|national)totals?|(?:zwischen|gesamt)summe|insgesamt|[合总總小][计計]|总和|求和"
    r"|全[国國省市县区校班](?:[合总總][计計]|平均(?:水平)?)|nationalaverage"
    r"|(?:总|班级?|年级)?(?:平均[值数分]|均[值分])|满分值?|标准差|方差|中位数|最[高低]分|最[大小]值"
    r"|[及合]格率|优秀率|权重|st(?:d|andard)?dev(?:iation)?|mittelwert|standardabweichung|écart-?type"
    r"|总计(?:平均值|最[大小]值|数)|gesamtergebnis|标准[偏误]差?|变异系数|[偏峰]度(?:系数)?|极差|众数"
    r"|st(?:d|andard)err(?:or)?|coefficientofvariation|skewness|kurtosis"
)
# These may also be one of a few categories, as an eclipse may be total and a newspaper 全国.
_AMONG_NAMES = (
    r"total[est]?|summe|gesamt|totaal|ogółem|razem|celkem|итого|всего|全[国國省市县区校班]"
)
_GROUP = (
    r"(?:[东中西]部|东北|华[北东中南]|西[南北])(?:地区)?|world|世界|oecd|all|overall|sum|ensemble"
    r"|[总整全]体|national|(?:eu|ea|europeanunion|euroarea)(?:[-–]?\d\d(?:countries|_\d{4})?)?"
)
# How Excel's Subtotal command ends a group's label, and the statistic that each ending names.
_ENDINGS = {
    **dict.fromkeys(["total", "ergebnis", "合计", "小计", "总计", "汇总"], "sum"),
    **dict.fromkeys(["average", "mittelwert", "平均", "均值"], "mean"),
    **{"最大值": "max", "最小值": "min", "计数": "count", "stddev": "sd", "标准偏差": "sd"},
}
_STATISTICS: dict[str, Sequence[Statistic]] = {
    r"mean|avg|durchschnitt|moyenne|media|promedio|gemiddelde": [np.nanmean],
    r"median": [np.nanmedian],
    r"max(?:imum)?|最[高大]": [np.nanmax],
    r"min(?:imum)?|最[低小]": [np.nanmin],
    r"std?|sd": [np.nanstd, partial(np.nanstd, ddof=1)],
    r"var(?:iance)?": [np.nanvar, partial(np.nanvar, ddof=1)],
    r"sem?": [lambda rows, axis: np.nanstd(rows, axis, ddof=1) / len(rows) ** 0.5],
    r"cv|rsd": [_variation, lambda rows, axis: 100 * _variation(rows, axis)],
    r"range": [lambda rows, axis: np.nanmax(rows, axis) - np.nanmin(rows, axis)],
    r"count|n": [lambda rows, axis: np.isfinite(rows).sum(axis)],
}
_SUM_OR_MEAN: Sequence[Statistic] = [np.nansum, np.nanmean]
_SUGGESTIVE = "|".join([_ALWAYS, _AMONG_NAMES, _GROUP, *_STATISTICS])
# These are also names and country codes, so they are not even doubtful unless their numbers fit.
_SHORT_WORDS = re.compile("n|st|sd|sem?|cv|rsd|ea|var|all|max|min|media|count|range")
_FEW_CATEGORIES = 5
_MOST_STATISTICS = 12
_COLUMNS_SEEN = 100


class Totals(NamedTuple):
    """Rows, counted from 0."""

    certain: list[int]
    doubtful: list[int]


def find_totals(columns: Sequence[Column]) -> Totals:
    """The rows that sum up others, and those whose labels only suggest it."""
    numeric = [column.values for column in columns if column.kind == "number"][:_COLUMNS_SEEN]
    if not numeric or len(numeric[0]) < 3:
        return Totals([], [])
    values = np.array(numeric).T
    values[np.isinf(values)] = np.nan
    texts = [column.values.tolist() for column in columns[:_COLUMNS_SEEN] if column.kind == "text"]
    labels, certain = _suggestive_labels(texts, columns[0].unread)
    if 2 * len(labels) > len(values):  # The groups, or the statistics, are the data.
        labels = {row: labels[row] for row in certain} if 2 * len(certain) <= len(values) else {}
        certain &= set(labels)
    if texts and _numbers_the_columns(values[0], texts[0]):
        certain.add(0)
    if texts and texts[0].count("") < 3:  # Among names, a row with none may be a total too.
        labels |= {row: "" for row in (0, len(values) - 1) if not any(t[row] for t in texts)}
    plain = np.ones(len(values), bool)
    plain[[*labels, *certain]] = False
    if plain.sum() > 1:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            # Total is also the name of a firm, whose figures would top the others' in no column.
            totals = [row for row, label in labels.items() if label == "total"]
            if len(totals) == 1 and not (values[totals] >= np.nanmax(values[plain], 0)).any():
                certain -= set(totals)
            unproven = {row: label for row, label in labels.items() if row not in certain}
            certain |= _proven(values, plain, unproven) | _sum_of_the_rest(values, plain)
    unsure = [row for row, label in labels.items() if label and not _SHORT_WORDS.fullmatch(label)]
    unsure = [row for row in unsure if not np.isnan(values[row]).all()]  # It heads a section.
    unsure += _under_the_statistics(certain, len(values))
    return Totals(sorted(certain), sorted(set(unsure) - certain))


def _under_the_statistics(certain: set[int], rows: int) -> range:
    """The few rows after a table's first total, if that is near its end: more statistics, often."""
    first = min(certain, default=0)
    return range(first, rows) if rows - first <= min(first / 2, _MOST_STATISTICS) else range(0)


def _key(label: str) -> str:
    return re.sub(r"[\s.:：]|(?:[(（]|/? ?%).*", "", label[:80]).casefold()


def _candidates(cells: list[str]) -> set[str]:
    """The cells that may be such labels. One search of a long column spares a look at each."""
    text = "\n".join(["", *cells, ""]).casefold()
    for mark in " .:：\u3000\xa0":
        text = text.replace(mark, "")
    has_ending = any(ending in text for ending in _ENDINGS)
    if has_ending or re.search(f"\n(?:{_SUGGESTIVE})[\n(（/%]", text):
        return set(cells)
    return set()


def _ending(label: str) -> str:
    """The statistic that the end of a label names, or ""."""
    return next((name for ending, name in _ENDINGS.items() if label.endswith(ending)), "")


def _suggestive_labels(
    texts: Sequence[list[str]], unread: Mapping[int, str]
) -> tuple[dict[int, str], set[int]]:
    """The rows with a label that suggests a total, and those of them whose label settles it.

    `unread` are the words in a first column of numbers, where 合计 may stand under 1, 2, 3.
    """
    suggests = re.compile(_SUGGESTIVE).fullmatch
    labels = {row: key for row in unread if suggests(key := _key(unread[row]))}
    certain = {row for row in labels if re.fullmatch(f"{_ALWAYS}|{_AMONG_NAMES}", labels[row])}
    for place, cells in enumerate(texts):
        keys = {cell: _key(cell) for cell in _candidates(cells)}
        keys = {cell: key for cell, key in keys.items() if suggests(key) or _ending(key)}
        if not keys:
            continue
        counts = Counter(cells)
        names = [count for cell, count in counts.items() if cell not in keys]
        among_names = len(names) > _FEW_CATEGORIES or max(names, default=0) == 1
        for row, cell in enumerate(cells):
            if cell not in keys or 2 * counts[cell] > len(cells):
                continue
            leads = not any(earlier[row] for earlier in texts[:place])
            # A merged cell has its text in its first row, beside that row's own name.
            is_merged = 2 * counts[""] > len(cells) and any(x[row] for x in texts[place + 1 :])
            if re.fullmatch(_ALWAYS, keys[cell]):
                certain.add(row)
            elif re.fullmatch(_AMONG_NAMES, keys[cell]):
                if leads and (among_names or counts[cell] == 1):
                    certain.add(row)
            elif (counts[cell] > 1 or is_merged) and not _ending(keys[cell]):
                continue  # It only says which group a row is in.
            labels.setdefault(row, keys[cell])
    return labels, certain


def _numbers_the_columns(first: np.ndarray, names: Sequence[str]) -> bool:
    """Whether the first row is the '甲, (1), (2), (3)' that statistical forms have."""
    counts = np.abs(first).tolist() == list(range(1, max(len(first), 3) + 1))
    return counts and names[0] in ("", "甲", "栏次") and names[1] not in ("", "乙")


def _proven(values: np.ndarray, plain: np.ndarray, labels: dict[int, str]) -> set[int]:
    """The labelled rows that are a statistic of the plain ones: all, or those next to them."""
    if not labels:
        return set()
    everything = values[plain]
    spread = np.nanmax(everything, 0) - np.nanmin(everything, 0)
    overall: dict[Statistic, np.ndarray] = {}
    runs = np.flatnonzero(np.diff(plain, prepend=False, append=False)).reshape(-1, 2)
    proven = set()
    for row, label in labels.items():
        word = _ending(label) or label
        named = (own for pattern, own in _STATISTICS.items() if re.fullmatch(pattern, word))
        below = int(np.searchsorted(runs[:, 0], row))
        blocks = [values[start:stop] for start, stop in runs[max(below - 1, 0) : below + 1]]
        # A figure is rounded to its last decimal, and a sum may be of rounded figures.
        decimals = sum(np.round(values[row], digits) != values[row] for digits in range(6))
        slack = np.minimum(0.51 * 10.0**-decimals, 0.02 * spread)
        for statistic in next(named, _SUM_OR_MEAN):
            if statistic not in overall:
                overall[statistic] = statistic(everything, 0)
            results = [overall[statistic], *(statistic(b, 0) for b in blocks if len(b) > 1)]
            allowed = slack + (statistic is np.nansum) * 1e-3 * np.abs(values[row])
            matches = (np.abs(results - values[row]) <= allowed) & (spread > 0)
            given = np.count_nonzero(np.isfinite(values[row]) & (spread > 0))
            if matches.sum(1).max() > max(given / 2, np.count_nonzero(spread > 0) > 1):
                proven.add(row)
    return proven


def _sum_of_the_rest(values: np.ndarray, plain: np.ndarray) -> set[int]:
    """The row, whatever its label, that is the sum of all the others in most columns."""
    rows = np.flatnonzero(plain)
    sizes = np.nan_to_num(values if plain.all() else values[rows])
    tops = np.abs(sizes).argmax(0)
    top = int(np.bincount(tops).argmax())
    own = sizes[top]
    rest = sizes.sum(0) - sizes[top]
    # Small counts, and columns with few entries, agree by chance.
    telling = (np.count_nonzero(sizes, 0) > 4) & ((np.abs(own) > 20) | (own % 1 > 0))
    matches = np.count_nonzero(telling & (np.abs(own - rest) <= 1e-4 * np.abs(own)))
    return {int(rows[top])} if matches > max(1, np.count_nonzero(own) / 2) else set()
