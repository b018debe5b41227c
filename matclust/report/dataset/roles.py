"""What each column of a table is for, when the user does not say.

A column is left out only if its numbers show what it is, or its whole title can mean nothing else.
One whose title merely suggests that it is no measurement is used, and pointed out.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from matclust.io._table import Column
from matclust.report.dataset import derived
from matclust.report.dataset.questionnaires import question, records
from matclust.report.dataset.recoding import as_numbers, is_duration, yes_or_no

CLUSTER_TITLES = {"en": "cluster", "zh": "聚类"}

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|no\.|(\w+[\W_])?(nr\.?|code)|#|№|n°|idx|unnamed: 0|plz)"
    r"|(?i:matrikel(nummer|nr\.?)|zip(code)?|post(al)?code|fips|geoid|isbn|ssn|sku|qq号?)"
    r"|(?i:((tele|cell|mobile)?[\W_]?phone|mobile|account|serial|student|roll|card|invoice|order"
    r"|id|sl?|sr|reg|ref|case|item|sample|subject|patient|customer|plot)[\W_]{0,2}(number|no\.?))"
    r"|(电话|学生|身份证)号码?"
    r"|.*[^A-Z](ID|Id)|filter_\$|班号|座位?号|考生号|学籍号|手机号码?|联系电话|邮编"
    r"|.*(序號|編號|學號|编码|代码|([序编学工考代行证卡账帐户单站]|样[本品]|试样|会员|住院|病[历案])号)"
)
# These may number the rows, or be measurements: NO is also nitric oxide.
_MAYBE_IDENTIFIER = re.compile(r"no|index|row|obs|case|number|电话|手机", re.I)
# These may also be counts, as 'Pod No.' is, and 班级 in a table of schools.
_NUMBER_OR_COUNT = re.compile(r".*[^A-Z]No\.?|(?i:\w+[\W_]no\.?)|班级")
_PHONE = re.compile(r"(tele)?phone|tel\.?|mobile|fax|电话|手机|联系方式", re.I)
_YEAR = re.compile("year|yr|年|年份|年度", re.IGNORECASE)
_DAY = re.compile(r"(.*[\W_])?date|.*日期|年月", re.IGNORECASE)
_CLUSTER = re.compile(rf"({'|'.join(CLUSTER_TITLES.values())})(_\d+)?", re.I)
# What SPSS saves: each case's cluster, and for k-means its distance from the centre.
_SAVED_BY_SPSS = re.compile(r"(clu\d+|qcl|tsc)_\d+", re.I)
_RANK_WORDS = ("rank", "ranking", "rang", "platz", "排名", "名次", "位次", "排序", "排位")
_RANK = re.compile(r"(.*[\W_])?(rank|ranking|rang|platz)([\W_].*)?|.*(排[名序位]|[名位]次).*", re.I)
_YOUR = r"(?:(?:.* )?your |[您你]的?(?:所[在学]的?)?)?"
_CODE = re.compile(
    rf"{_YOUR}(sex|gender|race|ethnicity|group|class|label|species|region|(\w+[\W_])?(type|category)"
    r"|.*(性别|性別|类型|類型|类别|類別|组别)|分类|分组|(所[属在])?(区域|地区|省份|行业)|民族|专业|职业|品种|品牌)"
    r"[是为]?[?？:：]?( ?[(（].*)?",
    re.I,
)
_MAYBE_CODE = re.compile(
    r"\w+[\W_](sex|gender|group|class|label|region)|.*(分类|分组|区域|年级|学历|婚姻状况)[是为]?[?？]?",
    re.I,
)


def roles(columns: Sequence[Column], *, codes: bool = False) -> list[str]:
    """For each column 'number' if it is to be clustered on, and otherwise the reason why not.

    `codes` says that the distance only asks whether values are equal, so that codes can be used.
    """
    found = [_role(column, place) for place, column in enumerate(columns)]
    found = ["number" if role == "doubtful" else role for role in found]
    if len(columns) > 1 and _is_untitled_identifier(columns):
        found[0] = "identifier"
    for place in records(columns):
        found[place] = "survey"
    if "number" not in found:  # Measurements may happen to run 1, 2, 3.
        for place, column in enumerate(columns):
            is_index = column.title == "Var1" and len(columns) > 1
            if found[place] == "numbering" and not (is_index or _names_rows(column.title)):
                found[place] = "number"
    usable = {"code", "category"} if codes else set()
    if "number" not in found:  # Preferences are all ranks.
        usable |= {"rank", "code"}
    found = ["number" if role in usable else role for role in found]
    for role, find in (("zscore", derived.zscores), ("total", derived.totals)):
        used = [place for place in range(len(found)) if found[place] == "number"]
        for at in find([as_numbers(columns[place]) for place in used]):
            found[used[at]] = role
    return found


def doubtful_titles(columns: Sequence[Column]) -> list[str]:
    """The columns that count as measurements, but may be identifiers, ranks or codes."""
    return [c.title for place, c in enumerate(columns) if _role(c, place) == "doubtful"]


def _names_rows(title: str) -> bool:
    patterns = (_IDENTIFIER, _MAYBE_IDENTIFIER, _NUMBER_OR_COUNT)
    return any(pattern.fullmatch(title) for pattern in patterns)


def _role(column: Column, place: int) -> str:
    title = question(column.title)
    if column.kind != "number":
        if column.ordered or is_duration(column):
            return "number"
        return column.kind if yes_or_no(column) is None else "category"
    if _SAVED_BY_SPSS.fullmatch(title):
        return "cluster"
    ranked = _RANK.fullmatch(title)
    if not is_whole(2 * column.values if ranked else column.values):  # Tied ranks may be halves.
        return "number"
    values = column.values[np.isfinite(column.values)]
    if len(values) < 2:
        return "number"
    least = values.min()
    most = values.max()
    if _CLUSTER.fullmatch(title) and least >= 1:
        return "cluster"
    if (_YEAR.fullmatch(title) and least >= 1000 and most < 3000) or (
        _DAY.fullmatch(title) and least >= 10_000
    ):
        return "date"
    if ranked:
        # The ranks may be among more rows than these, if the title says nothing else.
        within = most <= len(values) or title.lower().endswith(_RANK_WORDS)
        return (
            "rank" if within and least >= 1 and 2 * _distinct(values) > len(values) else "doubtful"
        )
    running = _counts_up(values, place)
    # Ages of 6, 7, 8 are measurements; a count starts at 0 or 1, or looks like a register's.
    if running and (least <= 1 or least >= 1000 or _names_rows(title)):
        return "numbering"
    # Counts of telephones differ in length, and their numbers do not.
    if _IDENTIFIER.fullmatch(title) or (_PHONE.fullmatch(title) and least >= max(1e6, most / 10)):
        return "identifier"
    if _names_rows(title) and _distinct(values) == len(values):
        return "identifier" if _number_the_rows(values) else "doubtful"
    if _NUMBER_OR_COUNT.fullmatch(title):
        is_class = title == "班级" and _recur(values)
        return "identifier" if is_class or least >= 1e6 else "doubtful"
    if least >= -1 and most < 100 and (_CODE.fullmatch(title) or _MAYBE_CODE.fullmatch(title)):
        return "code" if _recur(values) and _CODE.fullmatch(title) else "doubtful"
    if place == 0 and (running or _is_register(column) or _are_serial_numbers(values)):
        return "doubtful"
    return "number"


def _number_the_rows(values: np.ndarray) -> bool:
    """Whether different whole numbers are 1 to n in some order, or are long, or only go up."""
    shuffled = values.min() <= 1 and np.ptp(values) < 2 * len(values)
    return bool(shuffled or values.min() >= 1e6 or (np.diff(values) > 0).all())


def _recur(values: np.ndarray) -> bool:
    """Whether a few values are repeated, as codes are."""
    return _distinct(values) <= min(max(3, len(values) / 3), len(values) - 1)


def _are_serial_numbers(values: np.ndarray) -> bool:
    """Whether whole numbers all differ, and have one length of five digits or more."""
    values = values[:1000]
    if len(values) < 6 or values.min() < 1e4 or _distinct(values) < len(values):
        return False
    return len(f"{values.min():.0f}") == len(f"{values.max():.0f}")


def _distinct(values: np.ndarray) -> int:
    return len(set(values.tolist()))


def _is_register(column: Column) -> bool:
    """Whether a column with no title holds long whole numbers, nearly all different."""
    values = column.values[:1000]
    if column.title != "Var1" or column.kind != "number" or len(values) < 6 or not is_whole(values):
        return False
    return bool((values >= 1e5).mean() > 0.5 and _distinct(values) >= 0.9 * len(values))


def _is_untitled_identifier(columns: Sequence[Column]) -> bool:
    """Whether such a first column comes before the text, or dwarfs all else and has one length."""
    if not _is_register(columns[0]):
        return False
    if columns[1].kind == "text":
        return True
    values = columns[0].values[:1000]
    others = [c.values[:1000] for c in columns[1:100] if c.kind == "number"]
    lengths = Counter(len(f"{value:.0f}") for value in values.tolist())
    dwarfs = others and not (np.abs(others) > 1e4).any()
    return bool(dwarfs and max(lengths.values()) >= 0.8 * len(values))


def is_whole(values: np.ndarray) -> bool:
    """Whether no value has a fraction. Most columns that have one show it at once."""
    return not any((np.floor(some) < some).any() for some in (values[:64], values))


def _counts_up(values: np.ndarray, place: int) -> bool:
    """Whether the values go up in ones, in a way that measurements would not by chance."""
    steps = np.diff(values)
    if (steps == 1).all():
        return len(values) >= 6 or (place == 0 and values[0] in (0, 1))
    # Rows may have been deleted since they were numbered.
    return place == 0 and len(values) >= 10 and steps.min() > 0 and (steps == 1).mean() >= 0.8


def name_column(columns: Sequence[Column], found: Sequence[str]) -> int | None:
    """The column that best tells the rows apart: text, or else an identifier or a date."""
    distinct = {
        place: len(set(columns[place].values[:1000].tolist()) - {""})
        for place, role in enumerate(found)
        if role in ("text", "identifier", "numbering", "date", "category")
    }
    rows = min(len(columns[0].values), 1000)
    texts = [place for place in distinct if found[place] == "text"]
    most = max((distinct[place] for place in texts), default=0)
    best = next((place for place in texts if distinct[place] >= 0.8 * most), None)
    if 2 * most > rows:
        return best
    # The names of a few groups say more than the numbers 1, 2, 3, but less than an identifier.
    grouped = texts and "survey" not in found
    unique = (
        p for p in distinct if distinct[p] == rows and not (grouped and found[p] == "numbering")
    )
    return next(unique, best)
