"""Numbers to text, and text to numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript import printf
from matclust.mscript.library._args import column, flat, invalid, matrix, whole_numbers
from matclust.mscript.library.elementwise import round_
from matclust.mscript.values import (
    Cell,
    Strings,
    Value,
    char_matrix,
    char_rows,
    class_of,
    elements,
    is_char,
    is_text,
    normal,
    strings,
    to_int,
    to_numeric,
    to_text,
    to_texts,
)

_REAL = r"(?:(?:\d[\d,]*\.?\d*|\.\d+)(?:[ed][+-]?\d+)?|inf|nan)"
_NUMBER = re.compile(rf"([+-]?{_REAL})?(?:((?(1)[+-]|[+-]?){_REAL}?)\*?[ij])?", re.I | re.A)


def _formatted(number: Any, form: str) -> str:
    if isinstance(number, complex):
        sign = "-" if number.imag < 0 else "+"
        return f"{_formatted(number.real, form)}{sign}{_formatted(abs(number.imag), form)}i"
    if not math.isfinite(number):
        return "NaN" if number != number else "Inf" if number > 0 else "-Inf"
    return str(number) if isinstance(number, int) and form == ".0f" else format(number + 0, form)


def _trimmed(rows: list[str]) -> Value:
    """A char matrix without the outer columns that are blank in every row."""
    indent = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=0)
    return char_matrix([row[indent:].rstrip() for row in rows])


def num2str(x: Value, form: Value = None) -> Value:
    if form is None and type(x) is float:
        return printf.number_text(x)
    if is_char(x):
        return x
    if type(x) is Strings:
        return char_matrix(to_texts(x))
    array = to_numeric(x)
    if not array.size:
        return ""
    array = array.reshape(len(array), -1, order="F")
    if form is not None and is_text(form):
        return _trimmed([printf.sprintf(to_text(form), [normal(row)]) for row in array])
    finite = abs(array[np.isfinite(array)].astype(complex if array.dtype.kind == "c" else float))
    largest = float(finite.max(initial=0))
    magnitude = math.floor(math.log10(largest)) if largest else 0
    if form is not None:
        digits = to_int(form)
        spec, width = f".{digits}g", digits + 7
    elif (
        array.dtype.kind != "c"
        and (finite == np.floor(finite)).all()
        and (largest < 1e16 or array.dtype.kind in "iu")
    ):
        spec, width = ".0f", max(magnitude + 3, 5 * (finite.size < array.size))
    else:
        digits = min(max(magnitude + 5, 5), 16)
        spec, width = f".{digits}g", digits + 7
    texts = [[_formatted(number, spec) for number in row] for row in array.tolist()]
    width = max(width, max(len(text) for row in texts for text in row) + 1)
    return _trimmed(["".join(text.rjust(width) for text in row) for row in texts])


def mat2str(x: Value, *args: Value) -> str:
    digits = [to_int(arg) for arg in args if not is_text(arg)] or [15]
    if is_char(x):
        rows = ["'" + row.replace("'", "''") + "'" for row in char_rows(x)]
        return rows[0] if len(rows) == 1 else f"[{';'.join(rows)}]"
    array = elements(x)
    if type(x) is Strings:
        words = [['"' + text.replace('"', '""') + '"' for text in row] for row in array.tolist()]
    elif array.dtype.kind == "b":
        words = np.where(array, "true", "false").tolist()
    else:
        words = [[_formatted(v, f".{digits[0]}g") for v in row] for row in matrix(x).tolist()]
    text = words[0][0] if array.size == 1 else f"[{';'.join(map(' '.join, words))}]"
    if not array.size:
        text = "zeros({},{})".format(*array.shape)
    return f"{class_of(x)}({text})" if "class" in [a for a in args if type(a) is str] else text


def parse_number(text: str | None) -> float | complex:
    """The number that a text spells, or NaN."""
    match = _NUMBER.fullmatch(re.sub(r"\s*([+-])\s*", r"\1", (text or "").strip()))
    if not match or not match[0]:
        return math.nan
    real, imaginary = (
        part and part.lower().replace(",", "").replace("d", "e") for part in match.groups()
    )
    if imaginary is None:
        return float(real)
    if imaginary in ("", "+", "-"):
        imaginary += "1"
    return complex(float(real or 0), float(imaginary))


def str2double(x: Value) -> Value:
    if type(x) in (Cell, Strings):
        numbers = [parse_number(to_text(item) if is_text(item) else None) for item in x.data.flat]
        return np.reshape(numbers, x.data.shape)
    return np.array([[parse_number(row)] for row in char_rows(x)]) if is_char(x) else math.nan


def dec2base(x: Value, base: Value, least: Value = 1.0) -> Value:
    if (flat(x) < 0).any():
        raise invalid("The numbers must not be negative.", "数值不能为负。")
    texts = [np.base_repr(number, to_int(base)) for number in whole_numbers(x)]
    width = max([to_int(least), *map(len, texts)])
    return char_matrix([text.zfill(width) for text in texts])


def base2dec(x: Value, base: Value) -> Value:
    return column([int(text.replace(" ", ""), to_int(base)) for text in to_texts(x)])


def compose(form: Value, *arrays: Value) -> Value:
    """As `sprintf`, with a result for each row, and for each time that the format is used up."""
    pattern = to_text(form)
    needed = max(len(re.findall("%[^%]", pattern.replace("%%", ""))), 1)
    blocks = [
        np.array([[x]], object) if type(x) is str else elements(x).astype(object) for x in arrays
    ]
    height = max((len(block) for block in blocks), default=1)
    rows: Any = (
        np.hstack([np.broadcast_to(b, (height, b.shape[1])) for b in blocks]) if blocks else [[]]
    )
    texts = [
        [
            printf.sprintf(pattern, [*map(normal, row[k : k + needed])])
            for k in range(0, max(len(row), 1), needed)
        ]
        for row in rows
    ]
    result = strings((text for row in zip(*texts, strict=True) for text in row), (height, -1))
    return result if type(form) is Strings else Cell(result.data)


def _to_base(base: float, x: Value, least: Value = 1.0) -> Value:
    return dec2base(x, base, least)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "int2str": lambda x: num2str(normal(round_(x))),
    "dec2bin": partial(_to_base, 2.0),
    "dec2hex": partial(_to_base, 16.0),
    "bin2dec": lambda x: base2dec(x, 2.0),
    "hex2dec": lambda x: base2dec(x, 16.0),
    "sprintfc": lambda form, x: compose(to_text(form), x),
}
