"""What each column of a table is for, when the user does not say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from matclust.io._table import Column, Table

CLUSTER_TITLES = {"en": "cluster", "zh": "聚类"}
MOST_ADDED = 100  # The rows and the columns in which totals are looked for.

_IDENTIFIER = re.compile(
    r"(.*[\W_])?id|(\w+[\W_])?(no|nr|code)\.?|#|№|n°|idx|index|row|obs|case|number|unnamed: 0"
    r"|.*(序号|序號|编号|編號|学号|學號|工号|考号|编码|代码|代号|样本号|样品号|行号|证号)"
    r"|班级|班号|座位?号|考生号|学籍号|手机号?码?|(联系)?电话|邮编|matrikel(nummer|nr\.?)|plz|filter_\$",
    re.IGNORECASE,
)
_CAMEL_IDENTIFIER = re.compile(r".*[^A-Z](ID|Id|No)")
_YEAR = re.compile("year|yr|年|年份|年度", re.IGNORECASE)
_DAY = re.compile(r"(.*[\W_])?date|.*日期|年月", re.IGNORECASE)
_CLUSTER = re.compile(rf"({'|'.join(CLUSTER_TITLES.values())})(_\d+)?|(clu\d+|qcl)_\d+", re.I)
_RANK = re.compile(
    r"(.*[\W_])?rank(ing)?([\W_].*)?|rang|platz|.*(排名|名次|位次|排序|排位).*", re.I
)
_CODE = re.compile(
    r"(.*[\W_])?(sex|gender|group|class|type|category|species|label|region|race|ethnicity)"
    r"|(.*(性别|性別|类型|類型|类别|類別|分类|组别|分组|区域|地区)|民族|省份|专业|职业|行业|品种|品牌)"
    r"( ?[(（].*)?",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"总|總|合计|合計|平均|均分|均值|total|sum|mean|average|avg|gesamt", re.I)
# What Wenjuanxing and Qualtrics record beside the answers.
_BOOKKEEPING = re.compile(
    r"提交答卷时间|所用时间|来源(详情)?|来自IP|(Start|End|Recorded) ?Date|Status|Progress"
    r"|IP ?Address|Finished|Duration \(in seconds\)|Location ?L\w+itude|User ?Language"
    r"|Distribution ?Channel|Response Type"
)


def roles(columns: Sequence[Column], *, codes: bool = False) -> list[str]:
    """For each column 'number' if it is to be clustered on, and otherwise the reason why not.

    `codes` says that the distance only asks whether values are equal, so that codes can be used.
    """
    found = [_role(column, place) for place, column in enumerate(columns)]
    titles = {column.title for column in columns}
    if titles & {"提交答卷时间", "RecordedDate", "Recorded Date"}:
        for place, column in enumerate(columns):
            found[place] = "survey" if _BOOKKEEPING.fullmatch(column.title) else found[place]
    if "number" not in found:  # Measurements may happen to run 1, 2, 3.
        for place, column in enumerate(columns):
            if found[place] == "numbering" and not _is_identifier(column.title):
                found[place] = "number"
    usable = {"code"} if codes else set()
    if "number" not in found:  # Preferences are all ranks.
        usable |= {"rank", "code"}
    found = ["number" if role in usable else role for role in found]
    _mark_repeats(columns, found)
    return found


def _mark_repeats(columns: Sequence[Column], found: list[str]) -> None:
    """Mark the columns that, by both title and values, are worked out from other measurements."""
    used = {c.title: c.values for c, role in zip(columns, found, strict=True) if role == "number"}
    for place, column in enumerate(columns):
        title, own = column.title, column.values
        if title not in used:
            continue
        if title[:1] == "Z" and title[1:] in used and _is_rescaled(own, used[title[1:]]):
            found[place] = "zscore"
        elif len(used) <= MOST_ADDED and _TOTAL.search(title):
            values = np.column_stack([other[:MOST_ADDED] for other in used.values()])
            if sums_up(values, list(used).index(title), means=True):
                found[place] = "total"
        if found[place] != "number":
            del used[title]


def _is_rescaled(scores: np.ndarray, values: np.ndarray) -> bool:
    both = np.isfinite(scores) & np.isfinite(values)
    with np.errstate(all="ignore"):
        return bool(both.sum() > 3 and np.corrcoef(scores[both], values[both])[0, 1] > 0.9999)


def sums_up(values: np.ndarray, place: int, *, means: bool = False) -> bool:
    """Whether a column is the sum, or with `means` the mean, of some on one side of it."""
    values = values[(np.abs(values) < 1e300).all(axis=1)]
    if len(values) <= 5:
        return False
    own = values[:, [place]]
    # A mean is often rounded to one decimal.
    slack = max(0.005 * np.ptp(own), min(0.051, 0.05 * np.ptp(own)) * means)
    for side in (values[:, :place][:, ::-1], values[:, place + 1 :]):
        sums = side.cumsum(1)[:, 1:]
        if means:
            sums = np.c_[sums, sums / np.arange(2, side.shape[1] + 1)]
        if (np.abs(sums - own).max(0) < slack).any():
            return True
    return False


def answers(column: Column, table: Table) -> Column:
    """`column`, without the -2 and -3 by which Wenjuanxing marks a blank or skipped question."""
    if column.kind != "number" or all(c.title != "提交答卷时间" for c in table.columns[:5]):
        return column
    codes = np.isin(column.values, (-2, -3))
    if (column.values[~codes] < 0).any():  # A scale that runs below zero.
        return column
    return replace(column, values=np.where(codes, np.nan, column.values))


def _is_identifier(title: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(title) or _CAMEL_IDENTIFIER.fullmatch(title))


def _role(column: Column, place: int) -> str:
    if column.kind != "number":
        return column.kind
    if _RANK.fullmatch(column.title) and _whole(2 * column.values):  # Tied ranks may be halves.
        return "rank"
    if not _whole(column.values[:64]) or not _whole(column.values):
        return "number"
    values = column.values[~np.isnan(column.values)]
    if not len(values):
        return "number"
    least, most = values.min(), values.max()
    if _CLUSTER.fullmatch(column.title) and least >= 1:
        return "cluster"
    if _YEAR.fullmatch(column.title) and least >= 1000 and most < 3000:
        return "date"
    if _DAY.fullmatch(column.title) and least >= 10_000:
        return "date"
    if _counts_up(values, place):
        return "numbering"
    if _is_identifier(column.title):
        # These may also be measurements, as NO is of nitric oxide.
        ambiguous = re.search("(index|no|number|case|obs)$", column.title, re.IGNORECASE)
        if not ambiguous or (place == 0 and len(set(values.tolist())) == len(values)):
            return "identifier"
    if _CODE.fullmatch(column.title) and least >= -1 and most < 100:
        return "code" if len(np.unique(values)) < len(values) else "number"
    return "number"


def _whole(values: np.ndarray) -> bool:
    return not (np.floor(values) < values).any()


def _counts_up(values: np.ndarray, place: int) -> bool:
    """Whether the values go up in ones, in a way that measurements would not by chance."""
    if len(values) < 2 or not np.isfinite(values).all():
        return False
    steps = np.diff(values)
    if (steps == 1).all():
        return len(values) >= 6 or (place == 0 and values[0] in (0, 1))
    # Rows may have been deleted since they were numbered.
    return place == 0 and len(values) >= 10 and steps.min() > 0 and (steps == 1).mean() >= 0.8


def _has_names(column: Column) -> bool:
    """False for one word throughout, and for groups' names in cells merged over their rows."""
    filled = [cell for cell in column.values[:1000].tolist() if cell != ""]
    return 2 * len(filled) > min(len(column.values), 1000) and len(set(filled)) > 1


def name_column(columns: Sequence[Column], found: Sequence[str]) -> int | None:
    """The first text column that names anything, or else a column that tells the rows apart."""
    texts = [place for place, role in enumerate(found) if role == "text"]
    if texts:
        return next((place for place in texts if _has_names(columns[place])), texts[0])
    for place, role in enumerate(found):
        if role in ("identifier", "numbering", "date", "category"):
            values = columns[place].values.tolist()
            if len(set(values)) == len(values):
                return place
    return None
