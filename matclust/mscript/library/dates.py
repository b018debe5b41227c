"""Dates and durations."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript import operators, printf
from matclust.mscript.assignment import assign, remove
from matclust.mscript.concat import concatenate
from matclust.mscript.errors import unsupported
from matclust.mscript.indexing import index
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    floats,
    sizes,
    split_options,
)
from matclust.mscript.library._date_formats import (
    DATESTR_FIELDS,
    DATETIME_FIELDS,
    DAY,
    NUMBERED_FORMATS,
    UNIX_EPOCH,
    date_texts,
    parse_date,
    python_format,
    to_number,
)
from matclust.mscript.library.shapes import reshape
from matclust.mscript.ranges import colon
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Cell,
    Object,
    Strings,
    Value,
    cell,
    char_matrix,
    is_char,
    is_numeric,
    is_text,
    normal,
    shape_of,
    strings,
    to_int,
    to_text,
    to_texts,
)

_UNITS = {"years": 365.2425, "days": 1.0, "hours": 1 / 24, "minutes": 1 / 1440, "seconds": 1 / DAY}
_SHORT_UNITS = {"years": "yr", "days": "days", "hours": "hr", "minutes": "min", "seconds": "sec"}


class Times(Object):
    """A datetime or duration array. `days` holds date numbers, or lengths in days."""

    def __init__(self, days: Value, class_name: str = "datetime", form: str | None = None) -> None:
        self.days = floats(normal(days))
        self.shape, self.class_name, self.form = self.days.shape, class_name, form

    @property
    def wrapped(self) -> np.ndarray:
        """The same times, as NumPy holds them."""
        offset, kind = (UNIX_EPOCH, "M8[ms]") if self.class_name == "datetime" else (0, "m8[ms]")
        return np.round((self.days - offset) * DAY * 1000).astype(kind)

    def like(self, days: Value) -> Times:
        """Times of the same class and format."""
        return Times(days, self.class_name, self.form)

    def numbers(self, other: Value) -> Value:
        """Another operand, in days."""
        if isinstance(other, Times):
            return normal(other.days)
        return (
            normal(datetime(other).days)
            if is_char(other) or type(other) in (Cell, Strings)
            else other
        )

    def texts(self) -> list[str]:
        """Each element as it is displayed."""
        if self.class_name == "datetime":
            return date_texts(self.days, self.form and python_format(self.form, DATETIME_FIELDS))
        if self.form:
            lengths = flat(self.days / _UNITS[self.form]).tolist()
            return [
                f"{printf.number_text(round(x, 10))} {_SHORT_UNITS[self.form]}" for x in lengths
            ]
        seconds = np.round(flat(self.days) * DAY).tolist()
        return [
            ("-" if s < 0 else "")
            + f"{abs(s) // 3600:02.0f}:{abs(s) // 60 % 60:02.0f}:{abs(s) % 60:02.0f}"
            for s in seconds
        ]

    def display(self, session: Session) -> list[str]:
        return ["   " + "   ".join(row) for row in np.reshape(self.texts(), self.shape, order="F")]

    def index(self, subscripts: Sequence[Value]) -> Value:
        return self.like(index(normal(self.days), subscripts))

    def assign(self, subscripts: Sequence[Value], value: Value) -> Value:
        days = normal(self.days.copy())
        return self.like(
            remove(days, subscripts)
            if value is None
            else assign(days, subscripts, self.numbers(value))
        )

    def assign_into(self, target: Value, subscripts: Sequence[Value]) -> Value:
        return self.like(target).assign(subscripts, self)

    def concatenate(self, values: Sequence[Value], axis: int) -> Value:
        return self.like(concatenate([self.numbers(value) for value in values], axis))

    def get(self, name: str) -> Value:
        return _part(name.lower(), self) if name.lower() in _PARTS else super().get(name)

    def set(self, name: str, value: Value) -> Value:
        choice(name, "Format")
        form: str | None = to_text(value)
        if self.class_name == "duration":
            forms = dict(zip("ydhms", _UNITS, strict=True)) | {"hh:mm:ss": None}
            form = forms[choice(value, *forms)]
        return Times(self.days, self.class_name, form)

    def method(self, name: str) -> Callable[..., Any] | None:
        if name in ("plus", "minus", "times", "mtimes", "rdivide", "mrdivide", "colon"):
            return partial(self._arithmetic, name)
        if name in ("eq", "ne", "lt", "le", "gt", "ge"):
            return lambda *args: getattr(operators, name)(*map(self.numbers, args))
        if name in ("min", "max", "mean", "median", "mode", "sum", "cumsum", "abs", "diff"):
            return partial(self._reduction, name)
        if name == "reshape":
            return lambda _, *size: self.like(reshape(self.days, *size))
        if name in ("transpose", "ctranspose"):
            return lambda _: self.like(self.days.T)
        return _CONVERSIONS.get(name)

    def _arithmetic(self, name: str, *args: Value) -> Value:
        numbers = [self.numbers(arg) for arg in args]
        if name == "colon":
            numbers[1:-1] = numbers[1:-1] or [1.0]
            # In whole milliseconds, since a date number cannot hold an hour exactly.
            start, step, stop = (float(round(x * DAY * 1000)) for x in numbers)
            days = colon(start, step, stop) / (DAY * 1000)
        else:
            days = getattr(operators, name)(*numbers)
        times = [arg for arg in args if isinstance(arg, Times)]
        dates = [arg for arg in times if arg.class_name == "datetime"]
        if name == "minus" and len(dates) == 2:
            return Times(days, "duration")
        return (
            days if name.endswith("divide") and len(times) == 2 else (dates or times)[0].like(days)
        )

    def _reduction(self, name: str, *args: Value, nargout: int, session: Session) -> Value:
        numbers = [normal(arg.days) if isinstance(arg, Times) else arg for arg in args]
        days, *others = session.call(name, *numbers, nargout=max(nargout, 1))
        return Times(days, "duration") if name == "diff" else self.like(days), *others


def _formatted(x: Times, form: Value = None) -> list[str]:
    return (x if form is None else x.set("Format", form)).texts()


_CONVERSIONS: dict[str, Callable[..., Any]] = {
    "datenum": lambda x, *form: x.days,
    "char": lambda x, *form: char_matrix(_formatted(x, *form)),
    "string": lambda x, *form: strings(_formatted(x, *form), x.shape),
    "cellstr": lambda x, *form: cell(_formatted(x, *form), x.shape),
    "isequal": lambda a, b: type(a) is type(b) and np.array_equal(a.days, b.days),
}


def from_numpy(times: np.ndarray) -> Times:
    """NumPy's dates or lengths of time."""
    if times.dtype.kind == "m":
        return Times(times / np.timedelta64(1, "D"), "duration")
    return Times(UNIX_EPOCH + (times - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))


def now() -> float:
    return to_number(dt.datetime.now())


def _parsed(x: Value, form: str | None) -> np.ndarray:
    """A column of date numbers. Logs repeat their dates, so each is read once."""
    known = {text: parse_date(text, form) for text in set(to_texts(x))}
    return column([known[text] for text in to_texts(x)])


def datenum(x: Value, *args: Value) -> Value:
    if isinstance(x, Times):
        return x.days
    if is_char(x) or type(x) in (Cell, Strings):
        form = python_format(to_text(args[0]), DATESTR_FIELDS) if args else None
        return _parsed(x, form)
    if not args and shape_of(x)[1] not in (3, 6):
        return x
    parts = [floats(part) for part in (x, *args)] if args else list(floats(x).T[:, :, None])
    year, month, day, hour, minute, second = (*parts, 0, 0, 0)[:6]
    months = (year - 1970) * 12 + np.maximum(month, 1) - 1
    first = np.nan_to_num(months).astype("M8[M]").astype("M8[D]").astype(float) + 0 * months
    return UNIX_EPOCH + first + day - 1 + (hour * 3600 + minute * 60 + second) / DAY


def _calendar(days: np.ndarray) -> dict[str, np.ndarray]:
    """The parts of date numbers."""
    whole, milliseconds = np.divmod(np.round((days - UNIX_EPOCH) * DAY * 1000), DAY * 1000)
    months = np.nan_to_num(whole).astype("M8[D]").astype("M8[M]")
    year, month = np.divmod(months.astype(float) + 0 * whole, 12)
    return {
        "year": year + 1970,
        "month": month + 1,
        "day": whole - months.astype("M8[D]").astype(float) + 1,
        "hour": milliseconds // 3_600_000,
        "minute": milliseconds // 60_000 % 60,
        "second": milliseconds % 60_000 / 1000,
    }


_PARTS = ("year", "month", "day", "hour", "minute", "second")


def _days(x: Value, *args: Value) -> np.ndarray:
    """Date numbers, from dates in any form but a vector."""
    if is_numeric(x) or isinstance(x, Times):
        return x.days if isinstance(x, Times) else floats(x)
    return datenum(x, *args).reshape((-1, 1) if is_char(x) else shape_of(x), order="F")


def datevec(x: Value, *args: Value, nargout: int = 1) -> Value:
    parts = _calendar(_days(x, *args)).values()
    return tuple(parts) if nargout > 1 else np.column_stack([flat(part) for part in parts])


def _part(name: str, x: Value, kind: Value = None) -> Value:
    parts = _calendar(_days(x))
    if kind is None or name not in ("day", "month"):
        at_most([] if kind is None else [kind], 0)
        return parts[name]
    kinds = ("dayofmonth", "dayofweek", "dayofyear") if name == "day" else ("monthofyear",)
    how = choice(kind, *kinds, "name", "shortname")
    if how.endswith("name"):
        form = "e" * 4 if name == "day" else "M" * 4
        return cell(_formatted(x, form if how == "name" else form[1:]), x.shape)
    of_year = _days(x) // 1 - datenum(parts["year"], 1.0, 0.0)
    return {"dayofweek": weekday(x), "dayofyear": of_year}.get(how, parts[name])


def week(x: Value) -> np.ndarray:
    """Weeks start on Sunday, and the first holds 1 January."""
    return (_part("day", x, "dayofyear") - weekday(x) + 6) // 7 + 1


def dateshift(x: Times, end: Value, unit: Value) -> Times:
    """The end of a week, month or year is the start of its last day."""
    lengths = {"week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / DAY}
    months = {"month": 1, "quarter": 3, "year": 12}
    name, is_end = choice(unit, *lengths, *months), choice(end, "start", "end") == "end"
    if name in months:
        parts, count = _calendar(x.days), months[name]
        first = ((parts["month"] - 1) // count + is_end) * count + 1
        return x.like(datenum(parts["year"], first, 1.0 - is_end))
    if name == "week":
        return x.like(x.days // 1 - weekday(x) + 1 + 6 * is_end)
    step = round(lengths[name] * DAY * 1000)
    return x.like((np.round(x.days * DAY * 1000) // step + is_end) * step / (DAY * 1000))


def datestr(x: Value, form: Value = None) -> Value:
    if form is not None and not is_text(form):
        if to_int(form) not in NUMBERED_FORMATS:
            raise unsupported(f"the date format {to_int(form)}", f"日期格式 {to_int(form)}")
        form = NUMBERED_FORMATS[to_int(form)]
    numbers = x if shape_of(x)[1] == 3 and type(x) is np.ndarray else normal(datenum(x))
    return char_matrix(
        date_texts(floats(numbers), form and python_format(to_text(form), DATESTR_FIELDS))
    )


def datetime(*args: Value) -> Times:
    rest, given = split_options(args, InputFormat=None, Format=None, ConvertFrom=None)
    x = rest[0] if rest else "now"
    if given["ConvertFrom"] is not None:
        origins = {"datenum": (0, 1), "excel": (693960, 1), "posixtime": (UNIX_EPOCH, DAY)}
        if (source := choice(given["ConvertFrom"], *origins, "yyyymmdd")) == "yyyymmdd":
            days = datenum(floats(x) // 10000, floats(x) // 100 % 100, floats(x) % 100)
        else:
            days = origins[source][0] + floats(x) / origins[source][1]
    elif is_text(x) and to_text(x) in ("now", "today"):
        days = now() if to_text(x) == "now" else now() // 1
    elif is_char(x) or type(x) in (Cell, Strings):
        form = given["InputFormat"] and python_format(
            to_text(given["InputFormat"]), DATETIME_FIELDS
        )
        days = _parsed(x, form).reshape((-1, 1) if is_char(x) else shape_of(x), order="F")
    else:
        days = datenum(*rest)
    return Times(days, form=given["Format"] and to_text(given["Format"]))


def weekday(x: Value) -> np.ndarray:
    return (_days(x) // 1 - 2) % 7 + 1


def _duration(unit: str, x: Value) -> Value:
    if isinstance(x, Times):
        return np.round(x.days * DAY, 4 if x.form is None else 9) / (_UNITS[unit] * DAY)
    return Times(floats(x) * _UNITS[unit], "duration", unit)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(_part, name) for name in _PARTS},
    **{unit: partial(_duration, unit) for unit in _UNITS},
    "NaT": lambda *size: Times(np.full(sizes(size), np.nan)),
    "isnat": lambda x: np.isnan(x.days),
    "isweekend": lambda x: np.isin(weekday(x), (1, 7)),
    "clock": lambda: datevec(now()),
    "date": lambda: datestr(now() // 1),
    "etime": lambda a, b: (
        (datenum(a[:, :3]) - datenum(b[:, :3])) * DAY + (a - b)[:, 3:] @ [[3600], [60], [1]]
    ),
    "quarter": lambda x: (_part("month", x) + 2) // 3,
    "ymd": lambda x: datevec(x, nargout=3),
    "hms": lambda x: datevec(x, nargout=6)[3:],
    "duration": lambda h, m, s: Times(
        (floats(h) * 3600 + floats(m) * 60 + floats(s)) / DAY, "duration"
    ),
    "timeofday": lambda x: Times(x.days % 1, "duration"),
    "isbetween": lambda x, first, last: (x.days >= x.numbers(first)) & (x.days <= x.numbers(last)),
    "eomday": lambda year, month: _part("day", datenum(year, floats(month) + 1, 0.0)),
    "posixtime": lambda x: np.round((x.days - UNIX_EPOCH) * DAY, 3),
}
