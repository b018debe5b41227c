"""The formats of `sprintf` and `fprintf`."""

from __future__ import annotations

import math
import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from matclust.mscript.values import (
    Categorical,
    Object,
    Strings,
    Value,
    elements,
    is_char,
    numel,
    to_numeric,
    to_texts,
    wrong_class,
)

_PIECE = re.compile(
    r"%(?:(?P<place>\d+)\$)?(?P<flags>[-+ 0#]*)(?P<width>\d+|\*)?(?:\.(?P<precision>\d*|\*))?"
    r"[lh]*(?P<kind>[diuoxXfeEgGcs])"
    r"|\\(?P<escape>[ntrbfav\\]|x[0-9A-Fa-f]{1,4}|[0-7]{1,3})|(?P<percent>%%)|(?P<text>[^%\\]+)"
)
_ESCAPES = dict(zip("ntrbfav\\", "\n\t\r\b\f\a\v\\", strict=True))


class Conversion(NamedTuple):
    """One ``%`` item of a template, with the text before it."""

    before: str  # The plain text that precedes it.
    place: int | None  # The n of `%n$s`.
    flags: str
    width: str
    precision: str | None
    kind: str


class _Whole(str):
    """A string, which any conversion takes whole. A char array may go a character at a time."""


def sprintf(template: str, args: Sequence[Value]) -> str:
    """Format values, using the template again until they run out."""
    conversions, tail, is_valid = parse_template(template)
    if not conversions:
        return tail
    if conversions[0].place:
        return _by_place(conversions, args) + tail
    data = _flattened(args)
    if not data:
        return conversions[0].before
    pieces = []
    while data:
        for conversion in conversions:
            pieces.append(conversion.before)
            if not data:
                return "".join(pieces)
            pieces.append(_converted(conversion, data))
        pieces.append(tail)
        if not is_valid:
            break
    return "".join(pieces)


def _by_place(conversions: list[Conversion], args: Sequence[Value]) -> str:
    return "".join(
        conversion.before + _converted(conversion, _flattened([args[(conversion.place or 1) - 1]]))
        for conversion in conversions
    )


@lru_cache(maxsize=256)
def parse_template(template: str) -> tuple[list[Conversion], str, bool]:
    """The conversions, the text after them, and whether all was valid. Output ends at a fault."""
    conversions, text, position = [], "", 0
    while piece := _PIECE.match(template, position):
        position = piece.end()
        if escape := piece["escape"]:
            text += _ESCAPES.get(escape) or chr(
                int(escape[1:], 16) if escape[0] == "x" else int(escape, 8)
            )
        elif piece["kind"]:
            place = int(piece["place"]) if piece["place"] else None
            options = piece["flags"], piece["width"] or "", piece["precision"], piece["kind"]
            conversions.append(Conversion(text, place, *options))
            text = ""
        else:
            text += piece["text"] or "%"
    return conversions, text, position == len(template)


def _flattened(args: Sequence[Value]) -> deque[float | str]:
    data: deque[float | str] = deque()
    for value in args:
        if type(value) is float or type(value) is str:
            data.append(value)
        elif type(value) in (Strings, Categorical):
            data.extend(map(_Whole, to_texts(value)))
        elif isinstance(value, Object) and (method := value.method("string")):
            data.extend(map(_Whole, to_texts(method(value))))
        elif is_char(value):
            data.append("".join(elements(value).ravel(order="F").tolist()))
        elif type(value) is not bool and not hasattr(value, "dtype"):
            raise wrong_class(value, "numbers or text to format", "用于格式化的数值或文本")
        else:
            data.extend(to_numeric(value).real.ravel(order="F").tolist() if numel(value) else [""])
    return data


def _converted(conversion: Conversion, data: deque[float | str]) -> str:
    _, _, flags, width, precision, kind = conversion
    if width == "*":
        width = str(int(data.popleft()))
    if precision == "*":
        precision = str(int(data.popleft())) if data else None
    item = data.popleft() if data else ""
    digits = "" if precision is None else f".{precision}"
    if type(item) is str and item and kind != "s":
        if item[1:]:
            data.appendleft(item[1:])
        item = ord(item[0])
    if isinstance(item, str):
        return f"%{flags}{width}{digits if kind == 's' else ''}s" % item
    if not math.isfinite(item):
        text = format(item, "+" if "+" in flags else "").replace("inf", "Inf")
        text = "NaN" if math.isnan(item) else text
        return f"%{flags}{width}s" % text
    if kind in "feEgG":
        return f"%{flags}{width}{digits}{kind}" % item
    if item == int(item):
        if kind in "cs" and 0 <= item <= 0x10FFFF:
            return f"%{flags}{width}s" % chr(int(item))
        if kind in "di" and (abs(item) <= 2**63 or type(item) is int):
            return f"%{flags}{width}{digits}d" % item
        if kind in "uoxX" and 0 <= item < 2**64:
            return f"%{flags}{width}{digits}{kind}" % int(item)
    return f"%{flags}{width}{digits}e" % item


def number_text(number: complex) -> str:
    """``num2str`` of one number.

    >>> number_text(math.pi), number_text(1e10), number_text(-123456.789), number_text(1 - 2j)
    ('3.1416', '10000000000', '-123456.789', '1-2i')
    """
    if isinstance(number, complex):
        sign = "-" if number.imag < 0 else "+"
        return f"{number_text(number.real)}{sign}{number_text(abs(number.imag))}i"
    if not math.isfinite(number):
        return sprintf("%f", [number])
    if number == int(number) and (abs(number) < 1e16 or type(number) is int):
        return str(int(number))
    digits = min(max(math.floor(math.log10(abs(number))) + 5, 5), 16)
    return f"{number:.{digits}g}"
