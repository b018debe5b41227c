"""Finds the rows that sum up other rows: totals, statistics, and groups of regions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from matclust.io._cells import WORD
from matclust.io._grid import Row
from matclust.io._survey import Survey

# Labels are matched in lower case, with no spaces, full stops or colons, and nothing in brackets.
_SUM = (
    r"(?:grand|sub)?total[es]?|sum|summe|zwischensumme|(?:ins)?gesamt|totaal|totalt|ogółem|razem"
    r"|celkem|ensemble|итого|всего|[合总總小]计|[合總小]計|总和|求和"
)
_GROUP = (
    r"全[国國省市县区校班](?:[合总總][计計]|平均(?:水平)?)?|(?:[东中西]部|东北|华[北东中南]|西[南北])(?:地区)?"
    r"|national(?:total|average)|world(?:total|average)?|世界(?:平均|总计)?|oecd(?:-?total|-?average)?"
    r"|(?:eu|ea|europeanunion|euroarea)(?:[-–]?\d\d(?:countries|_\d{4})?)|europeanunion|euroarea"
)
_ENGLISH = r"[a-z]*(?:total|average|mean|nation(?:al|wide)?|regions?|provinces|country|china)"
_STATISTIC = (
    r"mean|average|avg|median|m(?:ax|in)(?:imum)?|st(?:d|andard)?dev(?:iation)?|std|sd|variance|count"
    r"|mittelwert|durchschnitt|standardabweichung|moyenne|écart-?type|media|promedio|gemiddelde"
    r"|(?:总|班级?|年级)?(?:平均[值数分]?|均[值分])|满分值?|标准差|方差|中位数|最[高低大小][分值]?|[及合]格率|优秀率"
)


def find_totals(survey: Survey, rows: Sequence[Row], start: int, stop: int) -> list[int]:
    """Which of `rows` sum up the rest. `start` and `stop` bound the data among those surveyed."""
    first, last = start, stop
    while last - first > 2 and _is_edge(survey, last - 1, range(first, last - 1), last < stop):
        last -= 1
    first += last - first > 2 and _numbers_columns(survey, first)
    while last - first > 2 and _is_edge(survey, first, range(first + 1, last), first > start):
        first += 1
    hidden = len(rows) - len(survey.rows)
    inner = range(first, last + hidden)
    found = _subtotals(survey, survey.rows, range(first, last))
    if found and hidden:  # The long middle is searched only if the ends show subtotals.
        found = _subtotals(survey, rows, inner)
    # Where many rows are groups, the groups are the data.
    found = found if 3 * len(found) <= len(inner) else []
    return [*range(start, first), *found, *range(inner.stop, stop + hidden)]


def _labels(cells: Iterable[object]) -> list[str]:
    """A row's labels, less the English that a yearbook prints beside a total's Chinese name."""
    labels = [re.sub(r"[\s.:：]|[(（].*", "", str(cell)[:80]).casefold() for cell in cells]
    glossed = len(labels) > 1 and not labels[0].isascii() and re.fullmatch(_ENGLISH, labels[1])
    return [labels[0], *labels[2:]] if glossed else labels


def _only_label(survey: Survey, at: int) -> str:
    labels = _labels(survey.texts(at, survey.kinds[at] == WORD))
    return labels[0] if len(labels) == 1 else ""


def _numbers_columns(survey: Survey, at: int) -> bool:
    """Whether a row is the '甲, (1), (2), (3)' that statistical forms put under their titles."""
    numbers = np.abs(survey.numbers(at)).tolist()
    return (
        survey.texts(at, survey.labels)[:1] in ([""], ["甲"], ["栏次"])
        and _only_label(survey, at + 1) not in ("", "乙")
        and numbers == list(range(1, max(len(numbers), 3) + 1))
    )


def _is_edge(survey: Survey, at: int, others: range, after_another: bool) -> bool:
    """Whether the row next to `others` sums them up."""
    if WORD not in survey.kinds[at] and survey.labels.any() and len(others) > 2:
        with np.errstate(all="ignore"):
            sums = np.nansum([survey.numbers(row) for row in others], 0)
            return bool(sums.any() and np.allclose(sums, survey.numbers(at), 1e-4, 0))
    label = _only_label(survey, at)
    if re.fullmatch(_STATISTIC, label):
        beside = _only_label(survey, min(others[0], others[-1], key=lambda row: abs(row - at)))
        # Alone, these are more likely a person, a state or a trade.
        if label in ("max", "min", "sd", "media", "count") and not after_another:
            return beside != label and bool(re.fullmatch(f"{_STATISTIC}|{_SUM}", beside))
        # Among labels that repeat, such as poor, average and good, it is one more.
        names = [tuple(survey.texts(row, survey.kinds[row] == WORD)) for row in (at, *others)]
        distinct = names[0] not in names[1:] and len(set(names)) > 0.8 * len(names)
        return distinct or not any(names[1:])
    if re.fullmatch(_SUM, label):
        # Total is also the name of a firm, whose figures would not top all the others'.
        rest = np.array([survey.numbers(row) for row in others[:20]])
        return not _may_be_name(label) or bool((~(rest > survey.numbers(at))).all(0).any())
    return label.startswith(("全", "national")) and bool(re.fullmatch(_GROUP, label))


def _may_be_name(label: str) -> bool:
    return label.isascii() and not label.endswith(("gesamt", "summe", "subtotal"))


def _subtotals(survey: Survey, rows: Sequence[Row], among: range) -> list[int]:
    """The rows named as a subtotal or as a group of regions."""
    places = np.array(survey.columns)[survey.labels].tolist()[:2]
    labels = {
        at: _labels(rows[at].cells[place] for place in places if place < len(rows[at].cells))
        for at in among
    }
    counts = Counter(label for own in labels.values() for label in own)
    # A sum's label that recurs, such as Total, is no firm's name. A group's label that recurs, or
    # that stands beside a name, only says where a row is.
    sums = {label for label in counts if re.fullmatch(_SUM, label)}
    sums = {label for label in sums if counts[label] > 1 or not _may_be_name(label)}
    groups = {label for label in counts if counts[label] == 1 and re.fullmatch(_GROUP, label)}
    return [
        at
        for at, own in labels.items()
        if not sums.isdisjoint(own) or (own and own[0] in groups and not any(own[1:]))
    ]
