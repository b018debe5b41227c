"""Reading text as C's scanf does."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import flat
from matclust.mscript.library.files import filled_shape, open_file
from matclust.mscript.library.patterns import unescaped
from matclust.mscript.session import Session
from matclust.mscript.values import CHAR, Value, cast, to_text

REAL = re.compile(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[ed][+-]?\d+)?|inf|nan)", re.I | re.A)
_WHOLE = re.compile(r"[+-]?\d+", re.A)
SPACE = re.compile(r"\s*")
_PATTERNS = {"s": r"\S+", "c": r"(?s:.+)", "x": r"(?:0[xX])?[0-9a-fA-F]+", "o": "[0-7]+"}
_FIELD = re.compile(
    r"%(\*?)(\d*)(?:\.\d+)?[lh]?(?:([duf])(8|16|32|64)|(\[\^?\]?[^\]]*\]|[a-zA-Z]))|%%|[^%\s]+|\s+|%"
)


class Field(NamedTuple):
    """A piece of a format. `kind` is a conversion's letter, "[" for a set, or "" for plain text."""

    kind: str
    pattern: re.Pattern[str]
    kept: bool = False
    width: int = 0
    bits: str = ""


@lru_cache(maxsize=64)
def format_fields(form: str) -> tuple[Field, ...]:
    fields = []
    for match in _FIELD.finditer(unescaped(form)):
        skip, width, letter, bits, other = match.groups()
        conversion = letter or other
        if not conversion:
            literal = (
                SPACE.pattern if match[0].isspace() else re.escape(match[0].replace("%%", "%"))
            )
            fields.append(Field("", re.compile(literal)))
            continue
        kind = conversion[0].replace("g", "f").replace("e", "f").replace("i", "d")
        if kind not in "fnduscqxo[":
            raise unsupported(f"the conversion '{match[0]}'", f"转换说明 '{match[0]}'")
        if kind == "[":
            pattern = re.compile("[" + re.sub(r"([\\\[\]])", r"\\\1", conversion[1:-1]) + "]+")
        else:
            pattern = (
                REAL
                if kind in "fn"
                else _WHOLE
                if kind in "du"
                else re.compile(_PATTERNS.get(kind, ""))
            )
        fields.append(Field(kind, pattern, not skip, int(width or kind == "c"), bits or ""))
    return tuple(fields)


def to_real(text: str) -> float:
    return float(text.replace("d", "e").replace("D", "e"))


def _scan(text: str, place: int, form: Value, size: Value) -> tuple[Value, int, int]:
    """What C's scanf reads, using the format again and again; its count; and where it stopped."""
    fields, limit = format_fields(to_text(form)), flat(size).prod()
    values: list[float] = []
    count, start = 0, -1
    while place > start:
        start = place
        for field in fields:
            if field.kind and len(values) >= limit:
                break
            at = place if field.kind in ("c", "[") else SPACE.match(text, place).end()  # type: ignore[union-attr]
            match = field.pattern.match(text, at, at + field.width if field.width else len(text))
            if not match:
                place = at
                break
            place = match.end()
            if field.kept:
                count += 1
                if field.kind in "sc[":
                    values += map(ord, match[0])
                else:
                    values.append(
                        to_real(match[0])
                        if field.kind in "fndu"
                        else int(match[0], 16 if field.kind == "x" else 8)
                    )
        else:
            if len(values) < limit:
                continue
        break
    result = filled_shape(np.array(values, float), size)
    if all(field.kind in "sc[" for field in fields if field.kept):
        result = cast(result.T if len(flat(size)) == 1 else result, CHAR)
    return result, count, place


def sscanf(x: Value, form: Value, size: Value = math.inf) -> tuple[Value, ...]:
    text = to_text(x)
    result, count, place = _scan(text, 0, form, size)
    return result, count, "", place + 1


def fscanf(
    fid: Value, form: Value, size: Value = math.inf, *, session: Session
) -> tuple[Value, int]:
    file = open_file(session, fid)
    result, count, file.place = _scan(file.text, file.place, form, size)
    return result, count
