"""Date numbers, and their text."""

from __future__ import annotations

import datetime as dt
import re
from contextlib import suppress

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import invalid

UNIX_EPOCH = 719529.0  # The date number of 1 January 1970.
DAY = 86400.0
_MILLISECONDS = "%f"
# The fields of a format, as datetime and as datestr spell them.
_SHARED = {"yyyy": "%Y", "yy": "%y", "dd": "%d", "HH": "%H"}
DATETIME_FIELDS = _SHARED | {
    "uuuu": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%-m",
    "d": "%-d",
    "H": "%-H",
    "hh": "%I",
    "h": "%-I",
    "eee": "%a",
    "eeee": "%A",
    "mm": "%M",
    "ss": "%S",
    "a": "%p",
    "SSS": _MILLISECONDS,
}
DATESTR_FIELDS = _SHARED | {
    "mmmm": "%B",
    "mmm": "%b",
    "mm": "%m",
    "dddd": "%A",
    "ddd": "%a",
    "MM": "%M",
    "SS": "%S",
    "FFF": _MILLISECONDS,
}
NUMBERED_FORMATS = {
    0: "dd-mmm-yyyy HH:MM:SS",
    1: "dd-mmm-yyyy",
    2: "mm/dd/yy",
    6: "mm/dd",
    10: "yyyy",
    12: "mmmyy",
    13: "HH:MM:SS",
    15: "HH:MM",
    23: "mm/dd/yyyy",
    24: "dd/mm/yyyy",
    26: "yyyy/mm/dd",
    29: "yyyy-mm-dd",
    30: "yyyymmddTHHMMSS",
    31: "yyyy-mm-dd HH:MM:SS",
}


def python_format(form: str, fields: dict[str, str]) -> str:
    def field(match: re.Match[str]) -> str:
        if match[2] and match[0] not in fields and match[0] != "T":
            raise unsupported(f"'{match[0]}' in a date format", f"日期格式中的 '{match[0]}'")
        return fields.get(match[0], match[1] or match[0])

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", field, form.replace("%", "%%"))


def to_moment(number: float) -> dt.datetime:
    """A time of day alone is put on the first day that Python has."""
    days = number + (367 if 0 <= number < 1 else 0) - UNIX_EPOCH
    return dt.datetime(1970, 1, 1) + dt.timedelta(milliseconds=round(days * DAY * 1000))


def to_number(moment: dt.datetime) -> float:
    return UNIX_EPOCH + (moment - dt.datetime(1970, 1, 1)) / dt.timedelta(days=1)


def _formatted(moment: dt.datetime, form: str) -> str:
    """Windows has no fields without leading zeros, and may refuse text that is not ASCII."""

    def field(match: re.Match[str]) -> str:
        if match[0] == _MILLISECONDS:
            return f"{moment.microsecond // 1000:03}"
        text = moment.strftime(f"%{match[2]}")
        return str(int(text)) if match[1] else text

    return re.sub("%(-?)(.)", field, form)


def date_texts(numbers: np.ndarray, form: str | None) -> list[str]:
    values = numbers.ravel(order="F")
    if not form:
        has_times = (values[~np.isnan(values)] % 1).any()
        form = "%d-%b-%Y %H:%M:%S" if has_times else "%d-%b-%Y"
    return [_formatted(to_moment(x), form) if x == x else "NaT" for x in values.tolist()]


def parse_date(text: str, form: str | None) -> float:
    if not text.strip():
        return np.nan
    if form:
        return to_number(dt.datetime.strptime(text, form.replace("%-", "%")))
    for day in ("%Y-%m-%d", "%Y/%m/%d", "%d-%b-%Y", "%m/%d/%Y", "%b %d, %Y"):
        for clock in ("", " %H:%M:%S", " %H:%M", "T%H:%M:%S", " %H:%M:%S.%f"):
            with suppress(ValueError):
                return to_number(dt.datetime.strptime(text.strip(), day + clock))
    raise invalid(
        f"'{text}' is not a date in a usual form: give its format.",
        f"无法识别日期 '{text}'，请给出其格式。",
    )
