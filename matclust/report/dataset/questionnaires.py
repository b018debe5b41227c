"""What the export of a questionnaire has: numbered questions, ratings in words, and its records."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from matclust.errors import InputError
from matclust.io._cells import is_missing
from matclust.io._table import Column

# What Wenjuanxing, Tencent, Qualtrics and Microsoft Forms record beside the answers.
_SIGNATURES = {"提交答卷时间", "开始答题时间", "RecordedDate", "Recorded Date", "Completion time"}
_RECORDS = re.compile(
    r"提交答卷时间|所用时间|来源(详情)?|来自IP|(开始|结束)答题时间|答题时长"
    r"|(Start|End|Recorded) ?Date|Status|Progress|IP ?Address|Finished|Duration \(in seconds\)"
    r"|Location ?L\w+itude|User ?Language|Distribution ?Channel|Response Type"
    r"|(Start|Completion|Last modified) time"
)
_NUMBERED = re.compile(r"Q?\d{1,3}(?:、|[.．](?!\d)) ?(.+?)[:：]?")
# A row of a grid of questions, as Google Forms and Wenjuanxing title it.
_GRID_ROW = re.compile(r".+[?:.？：。] \[(.+)\]|\d{1,3}[、.].+—(.+)")

_FEWEST_ITEMS = 2  # A lone column of such words is more likely a label for the rows.
_OPTION_LETTER = re.compile(r"^[a-g1-9] ?[-.、)=] ?")
_UNANSWERED = {"(空)", "(跳过)", "不适用", "not applicable", "don't know", "prefer not to say"}
_NEUTRAL = re.compile(
    "neutral|neither .+|undecided|unsure|not sure|一般|中立|不确定|说不清|不一定|无所谓"
)
# How far each adverb takes a rating from the middle of its scale.
_STRENGTHS = {
    **dict.fromkeys(("slightly", "有点", "有些"), 1),
    **dict.fromkeys(("somewhat", "moderately", "fairly", "比较", "较", "基本"), 2),
    "": 3,
    **dict.fromkeys(("very", "很"), 4),
    **dict.fromkeys(("strongly", "extremely", "completely", "totally", "at all"), 5),
    **dict.fromkeys(("非常", "十分", "完全", "极其", "极"), 5),
}
_ADVERB = "|".join(_STRENGTHS)
_OPINION = re.compile(
    rf"(?P<adverb>{_ADVERB}) ?(?P<negation>(?:dis|un|不|not )(?P<inner>太|很|very |at all )?)?"
    "(?P<scale>agree|satisfied|important|likely|同意|赞同|认同|符合|满意|重要|愿意|喜欢|了解)"
)
# Other scales, in order. On one that has a middle, 0 is that of `_NEUTRAL`.
_SCALES = {
    "often": (
        1,
        "never|从不|从来不|从未, rarely|seldom|很少, occasionally|偶尔, sometimes|有时, "
        "often|frequently|经常, very often|usually, always|总是",
    ),
    "much": (
        1,
        "not at all, slightly|a little, somewhat, moderately, quite a bit, very|very much, "
        "extremely",
    ),
    "good": (
        -3,
        "very poor|very bad|很差|非常差, poor|bad|差, 较差|比较差, fair|average, "
        "较好|比较好, good|好, very good|很好, excellent|非常好",
    ),
}
_LISTED = {
    word: (scale, place)
    for scale, (first, steps) in _SCALES.items()
    for place, words in enumerate(steps.split(", "), first)
    for word in words.split("|")
}
_LEAST_SHARE = 0.9  # In a column with so many ratings, any other word is a slip.


def records(columns: Sequence[Column]) -> list[int]:
    """The columns that the survey's site added."""
    titles = [column.title for column in columns]
    if _SIGNATURES.isdisjoint(titles):
        rated = any(column.ordered for column in columns)  # Google Forms adds only the time.
        return [at for at, title in enumerate(titles) if rated and title.lower() == "timestamp"]
    return [place for place, title in enumerate(titles) if _RECORDS.fullmatch(title)]


def question(title: str) -> str:
    """What a title asks, without its number or the opening that a grid's rows share.

    >>> question("1、您的性别："), question("Do you agree? [I read reviews]"), question("2.5 µm")
    ('您的性别', 'I read reviews', '2.5 µm')
    """
    found = _GRID_ROW.fullmatch(title) or _NUMBERED.fullmatch(title)
    return found[found.lastindex or 0] if found else title


def as_answers(columns: Sequence[Column]) -> list[Column]:
    """The columns labelled by their questions, with ratings as numbers and no codes for blanks."""
    columns = _with_scores(columns)
    if any(column.title == "提交答卷时间" for column in columns[:5]):
        columns = list(map(_without_blank_codes, columns))
    asked = [question(column.title) for column in columns]
    return [
        replace(column, label=text)
        if text != column.title and not column.label and asked.count(text) == 1
        else column
        for column, text in zip(columns, asked, strict=True)
    ]


def _without_blank_codes(column: Column) -> Column:
    """Wenjuanxing writes -2 for a blank answer and -3 for a skipped question."""
    if column.kind != "number":
        return column
    blank = np.isin(column.values, (-2, -3))
    if (column.values[~blank] < 0).any():  # A scale that runs below zero.
        return column
    return replace(column, values=np.where(blank, np.nan, column.values))


def _rating(answer: str) -> tuple[str, float] | None:
    """The scale that an answer is on, if it shows one, and its place there. None for other text.

    >>> _rating("Strongly disagree"), _rating("不太满意"), _rating("C.一般")
    (('agree', -5), ('满意', -1), ('', 0))
    """
    words = _OPTION_LETTER.sub("", normalize("NFKC", answer).casefold()).rstrip(".。")
    if is_missing(words) or words in _UNANSWERED:
        return "", np.nan
    if words in _LISTED:
        return _LISTED[words]
    if _NEUTRAL.fullmatch(words):
        return "", 0
    if not (opinion := _OPINION.fullmatch(words)):
        return None
    adverb = (opinion["inner"] or opinion["adverb"]).strip()
    strength = 1 if opinion["inner"] and adverb != "at all" else _STRENGTHS[adverb]  # "Not very".
    return opinion["scale"], -strength if opinion["negation"] else strength


def _ratings(column: Column) -> tuple[str, dict[str, float]] | None:
    """The scale of a column of ratings, and the place of each answer that is one."""
    if column.kind != "text" or not any(map(_rating, set(column.values[:20].tolist()) - {""})):
        return None
    counts = Counter(column.values.tolist())
    del counts[""]
    ratings = {
        answer: rating for answer, _ in counts.most_common(50) if (rating := _rating(answer))
    }
    scales = {scale for scale, _ in ratings.values()} - {""}
    if len(scales) != 1 or sum(map(counts.__getitem__, ratings)) < _LEAST_SHARE * counts.total():
        return None
    return scales.pop(), {"": np.nan} | {answer: place for answer, (_, place) in ratings.items()}


def _steps(places: set[float]) -> list[float]:
    """A scale's steps, in order. If it has a middle, one side shows what nobody chose opposite."""
    below = {-place for place in places if place < 0}
    above = {place for place in places if place > 0}
    if 0 in places and below and (below <= above or above <= below):
        places = places | {-place for place in places}
    return sorted(places)


def _with_scores(columns: Sequence[Column]) -> list[Column]:
    """Ratings in words become codes from 1 with labels, as SPSS holds them."""
    rated = {at: found for at, column in enumerate(columns) if (found := _ratings(column))}
    chosen: dict[str, set[float]] = {}
    for scale, places in rated.values():
        chosen.setdefault(scale, set()).update(p for p in places.values() if not np.isnan(p))
    scored = list(columns)
    for at, (scale, places) in rated.items():
        steps = _steps(chosen[scale])
        codes = {word: steps.index(p) + 1.0 for word, p in sorted(places.items()) if p in steps}
        answers = columns[at].values.tolist()
        unread = {row: word for row, word in enumerate(answers) if word not in places}
        scored[at] = replace(
            columns[at],
            kind="category",
            values=np.array([codes.get(word, np.nan) for word in answers]),
            unread=unread,
            problem=_no_rating(columns[at].title, next(iter(unread.values()))) if unread else None,
            labels={code: word for word, code in codes.items()},
            ordered=len(rated) >= _FEWEST_ITEMS,
        )
    return scored


def _no_rating(title: str, word: str) -> InputError:
    return InputError(
        "matclust:StrayText",
        f"The column {title!r} has {word[:40]!r} among its ratings. Correct it, or name it with "
        "--missing.",
    )
