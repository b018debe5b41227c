"""What one cell holds: a number as people write it, a missing value, a date or a word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from functools import cache
from math import nan
from typing import Any, NamedTuple
from unicodedata import normalize

BLANK, MISSING, NUMBER, DATE, WORD = range(5)

MISSING_WORDS = (
    *("", "NA", "N/A", "N.A.", "NaN", "NULL", "None", "nil", "missing", "<missing>", "<NA>"),
    *("<undefined>", "-", "--", "---", "–", "—", "——", ".", "..", "...", "…", "?", "/", "\\N", ":"),
    *("#N/A", "#DIV/0!", "#NULL!", "#NUM!", "#VALUE!", "#REF!", "#NAME?"),
    *("缺失", "缺", "无", "暂无", "空", "无数据", "未知", "暂缺", "缺考", "未测", "不详"),
    *("缓考", "免考", "(空)", "(跳过)", "……", "－", "k.A.", "n.d.", "#NV", "#N/D", "#¡DIV/0!"),
)
PADDING = " \t\r\n\v\f\0\x1a\xa0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff"
CURRENCIES = "$€£¥₩₹"
UNITS = (
    r"%|‰|°[CF]?|[kmμ]?g|[kcmμ]m|k?cal|m[lL]|ms|kWh?|USD|EUR|RMB|CNY|万?亿?(?:元|美元|人|吨)|万?亿|[万岁分]"
    r"|公斤|千克|克|厘米|公里|米|秒|分钟|小时|公顷|CHF|GBP|kr\.?|zł|Kč|min|ha|m"
    r"|平方?(?:米|公里|千米)|亩|万?元/(?:平方?米?|人|月|年|天|吨|公?斤)"
)

NOTE = (  # How a caption or a note starts.
    r"(?:notes?|sources?|data source|quelle|fuente|fonte|bron|table|tab\.)\s*(?:\d+\s*)?[:：]"
    r"|table \d+\.? [^\W\d]"
    r"|注[:：\d]|(?:备注|说明|单位)[:：]|(?:数据|资料)?来源[:：]"
)

_MISSING = frozenset(word.casefold() for word in MISSING_WORDS)
_LONGEST = 400  # Characters. The largest double has 309 digits.
_POWERS = {"%": 2, "‰": 3}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_VALUE_WORDS = frozenset(("inf", *_MONTHS))  # How a number or a date may start with a letter.
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_ZONE = r"z|[+-]\d\d:?\d\d|(?:gmt|utc)(?:[+-][\d:]{1,5})?"
_CLOCK = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:{_ZONE}))?"
_DATE = (
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}|(?:19|20)\d\d[-/][01]?\d"
    rf"|\d{{4}}年\d\d?月(?:\d\d?日)?|\d\d?月\d\d?日|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}"
    rf"|{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}})(?:[ t]{_CLOCK})?|{_CLOCK}"
)
_NOTE_OR_STAR = rf"{NOTE}|[*※]|(?:table|tab\.)(?: \d+\.?)?$"
FRACTION = r"\s*(-?\d{1,3})/([1-9]\d{0,2})\s*"
_FORMULA = r"(?s)'*[-=+@\t\r]."
_BRACKETED = rf"([{CURRENCIES}]?) *\((.*)\)"  # How accounts write a negative number.
_TWO_WAYS = r"[1-9]\d{0,2}[.,]\d{3}"

is_str = str.__instancecheck__  # For `filter`, which then runs no Python for a cell.


class Verbatim(str):
    """Delicate text that its file marks as meant: by quotation marks, or by a defined name."""

    __slots__ = ()


class Style(NamedTuple):
    """How a file writes its numbers."""

    decimal: str = "."
    ambiguous_marks: str = ""  # Those that, in 1,234 or 1.234, may be decimal or thousands.

    def is_ambiguous(self, number: ParsedNumber) -> bool:
        """Whether `number` could be read two ways in this file."""
        return bool(number.ambiguous_mark) and number.ambiguous_mark in self.ambiguous_marks


class ParsedNumber(NamedTuple):
    """A number read from text."""

    value: float
    unit: str
    ambiguous_mark: str  # Its mark, if it would also be a number with the other decimal mark.


@cache
def _pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(source, flags)


@cache
def _number_pattern(decimal: str) -> re.Pattern[str]:
    point = re.escape(decimal)
    group = "," if decimal == "." else r"\."
    whole = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[ '’]\d{{3}})+)|\d+"
    return re.compile(
        rf"(?P<sign>[-+]?)(?:(?P<before>[{CURRENCIES}]) ?(?P<second>-?))?"
        rf"(?P<digits>(?:{whole})(?:{point}\d*)?|{point}\d+)(?:(?:[eE]|[dD](?=[-+]))(?P<power>[-+]?\d+))?"
        rf"(?P<last>-?)(?: ?(?P<after>[{CURRENCIES}]|{UNITS}))?"
    )


def tidy(text: str) -> str:
    """`text` without the padding around it, and with each accented letter as one character."""
    text = text.strip(PADDING)
    return text if text.isascii() else normalize("NFC", text)


def is_delicate(text: str) -> bool:
    """Whether a reader would trim `text`, or might take it for a note."""
    return text != text.strip(PADDING) or _pattern(_NOTE_OR_STAR, re.I).match(text) is not None


def are_plain_words(cells: Sequence[Any]) -> bool:
    """A quick way to tell that all cells are text that is not delicate, and needs no quoting."""
    if set(map(type, cells)) != {str}:
        return False
    text = "\n".join(["", *cells, ""])
    if text.count("\n") > len(cells) + 1 or " \n" in text or re.search(r"[^\w\n .()-]", text):
        return False
    return not _pattern(rf"(?m)\n(?:[ -]|{_NOTE_OR_STAR})", re.I).search(text)


def escaped(text: str) -> str:
    """`text` for a CSV file: with an apostrophe before it if a spreadsheet would run it."""
    return "'" + text if _pattern(_FORMULA).match(text) else text


def unescaped(text: str) -> str:
    """The inverse of `escaped`.

    >>> [unescaped(escaped(text)) for text in ("=1+1", "'=1+1", "-", "'tis")]
    ['=1+1', "'=1+1", '-', "'tis"]
    """
    return text[1:] if text[:1] == "'" and _pattern(_FORMULA).match(text) else text


def is_missing(text: str) -> bool:
    """Whether tidy `text` is one of the usual ways to write that there is no value."""
    return text.casefold() in _MISSING


def is_date(cell: Any) -> bool:
    """Whether `cell` is a date or a time, or tidy text that spells one."""
    if isinstance(cell, str):
        return len(cell) < 50 and _pattern(_DATE, re.I).fullmatch(cell) is not None
    return isinstance(cell, (date, time, timedelta))


def parse_number(text: str, decimal: str) -> ParsedNumber | None:
    """The number that tidy `text` spells with the given decimal mark, if it spells one.

    >>> [parse_number(text, ".").value for text in ("1,234.5", "($3)", "12.5%", "−４")]
    [1234.5, -3.0, 0.125, -4.0]
    """
    if len(text) > _LONGEST or (text[:1].isalpha() and text[0] not in "iI"):
        return None
    if not text.isascii():
        # Superscripts and circled digits would otherwise be folded into the number.
        if any(sign.isdigit() and not sign.isdecimal() for sign in text):
            return None
        text = normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("。", ".")
    text = text.removeprefix("'")
    if text.startswith('="'):  # How exports keep a spreadsheet from reformatting a value.
        text = text[2:].removesuffix('"')
    text = text.rstrip("*")  # It marks a footnote, or significance.
    if text.endswith(")") and (debit := _pattern(_BRACKETED).fullmatch(text)):
        text = f"-{debit[1]}{debit[2].strip()}"
    found = _number_pattern(decimal).fullmatch(text)
    if found is None:
        if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
            return ParsedNumber(float("-inf" if text[0] == "-" else "inf"), "", "")
        return None
    sign, before, second, digits, power, last, after = found.groups("")
    signs = sign + second + last
    if len(signs) > 1 or (before and after):
        return None
    ambiguous = digits[-4] if _pattern(_TWO_WAYS).fullmatch(digits) and not power else ""
    for mark in " '’" + ("," if decimal == "." else "."):
        digits = digits.replace(mark, "")
    exponent = int(power or 0) - _POWERS.get(after, 0)
    value = float(f"{signs}{digits.replace(',', '.')}e{exponent}")
    return ParsedNumber(value, before or after, ambiguous)


def fraction(cell: Any) -> float | None:
    """The value of text such as 1/3. Only numbers around it show that it is not a date."""
    found = isinstance(cell, str) and _pattern(FRACTION).fullmatch(cell)
    return int(found[1]) / int(found[2]) if found else None


def _is_plain(cell: str) -> bool:
    return cell.removeprefix("-").replace(".", "", 1).isdecimal()


def value_of(cell: Any) -> float:
    """The number in `cell` under either decimal mark, or NaN: enough to judge a layout by."""
    if not isinstance(cell, str):
        return nan if is_date(cell) else float(cell)
    if _is_plain(cell):
        return float(cell)
    text = tidy(cell)
    found = parse_number(text, ".") or parse_number(text, ",")
    return nan if found is None else found.value


def starts_as_word(text: str) -> bool:
    """Whether the first three characters of `text` show that it is no number and no date."""
    return text[:1].isalpha() and text[:3].lower() not in _VALUE_WORDS


def classify(cell: Any) -> int:
    """Which of BLANK, MISSING, NUMBER, DATE and WORD `cell` is."""
    if not isinstance(cell, str):
        return DATE if is_date(cell) else NUMBER
    if _is_plain(cell):
        return NUMBER
    text = tidy(cell)
    if text.casefold() in _MISSING:
        return MISSING if text else BLANK
    if starts_as_word(text):
        return WORD
    if parse_number(text, ".") or parse_number(text, ","):
        return NUMBER
    return DATE if is_date(text) else WORD


def proven_decimal(cells: Iterable[Any], separator: str | None) -> str | None:
    """The decimal mark that most of the first telling cells use, or None if no cell tells.

    >>> proven_decimal(["1.234", "0,5"], ";"), proven_decimal(["1.234", "7"], ";")
    (',', None)
    """
    votes = {".": 0, ",": 0}
    for cell in filter(is_str, cells):
        if "." in cell or "," in cell:
            text = tidy(cell)
            fits = [mark for mark in votes if parse_number(text, mark)]
            if len(fits) == 1 or (fits and separator == "," and "." in text):
                votes[fits[0]] += 1
                if votes[fits[0]] == 100:
                    break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def number_style(decimal: str | None, separator: str | None) -> Style:
    """The style of a file whose decimal mark is known, or else the most that can be assumed.

    Where the decimal mark is a comma, spreadsheets put semicolons between fields, never commas.
    """
    if decimal:
        return Style(decimal)
    return Style(".", {",": "", ";": ".,"}.get(separator or "", ","))
