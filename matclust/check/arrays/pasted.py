"""Reads a matrix as MATLAB's command window printed it, with the precision of each value."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from matclust._compat.scalars import shown
from matclust.errors import InputError

_NUMBER = re.compile(
    r"[-+]?(?:(?:\d{1,330}(?:\.\d{0,330})?|\.\d{1,330})(?:e[-+]?\d{1,3})?|inf|nan)", re.I | re.A
)
_NAME = re.compile(r"[A-Za-z][\w.]* ?= ?")
_SIZE = re.compile(r"(\d{1,9}) ?[×x] ?(\d{1,9})(?: [^\W\d]\w*)*")
_SCALE = re.compile(r"1(?:\.0+)?e([-+]\d{1,3}) ?\*|10\^(-?\d{1,3}) ?[×*]")
_COLUMNS = re.compile(
    r"(?:Columns?|列|第|(?=.*列)) ?(\d{1,9})(?: ?(?:through|and|至|到|列から) ?(\d{1,9}))? ?列?:?"
)
_FEWEST_DIGITS = 5  # `format short g` shows this many, and drops the zeros at the end.


class Printed(NamedTuple):
    """A matrix, and how far each true value may lie from the printed one."""

    values: np.ndarray
    slack: np.ndarray


class _Block(NamedTuple):
    columns: range | None
    rows: list[list[str]]


def read_pasted(text: str) -> Printed:
    """The one matrix in `text`. Whatever might be a part of it, or two, is refused.

    >>> read_pasted('1.0e+03 * \\n Columns 1 through 2 \\n 1.5000 0 \\n Column 3 \\n 0.0020')
    Printed(values=array([[1500.,    0.,    2.]]), slack=array([[0.05, 0.  , 0.05]]))
    """
    blocks: list[_Block] = []
    named, size, power = False, None, None
    for number, line in _lines(text):
        if found := _NAME.match(line):
            if named or blocks or power is not None:
                raise _refusal(f"starts a second variable on line {number}. Paste one at a time")
            named, line = True, line[found.end() :]
        if not line:
            continue
        if not blocks and not size and (found := _SIZE.fullmatch(line)):
            size = int(found[1]), int(found[2])
        elif not blocks and power is None and (found := _SCALE.fullmatch(line)):
            power = int(found[1] or found[2])
        elif found := _COLUMNS.fullmatch(line):
            blocks.append(_Block(range(int(found[1]), int(found[2] or found[1]) + 1), []))
        else:
            blocks = blocks or [_Block(None, [])]
            blocks[-1].rows.extend(_rows(line, number))
    rows = _side_by_side(blocks)
    if size and size != (len(rows), len(rows[0])):
        raise _refusal(
            f"is headed {size[0]}-by-{size[1]}, but holds {len(rows)}-by-{len(rows[0])} values"
        )
    words = [word for row in rows for word in row]
    return Printed(*(np.reshape(part, (len(rows), -1)) for part in _figures(words, power or 0)))


def _refusal(complaint: str) -> InputError:
    return InputError("matclust:BadPastedText", f"The pasted text {complaint}.")


def _lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not commands, with plain spaces and signs."""
    text = re.sub("10(?=[⁻⁰¹²³⁴-⁹])", "10^", text)
    text = normalize("NFKC", text).translate({0x2212: "-", 0xFEFF: None, 0x200B: None})
    lines = enumerate((" ".join(line.split()) for line in text.splitlines()), 1)
    return [(number, line) for number, line in lines if not line.startswith((">>", "K>>"))]


def _rows(line: str, number: int) -> list[list[str]]:
    """The rows on a line: one, or several in brackets, as `mat2str` writes them."""
    bracketed = re.fullmatch(r"\[(.*)\];?", line)
    parts = bracketed[1].replace(",", " ").split(";") if bracketed else [line]
    rows = [part.split() for part in parts if part.strip()]
    for word in (word for row in rows for word in row):
        if word in ("⋮", "⋯", "..."):
            raise _refusal(f"is cut short on line {number}. Print all of it with disp")
        if not _NUMBER.fullmatch(word):
            raise _refusal(f"has {shown(word)} on line {number}, where a real number should be")
    return rows


def _side_by_side(blocks: list[_Block]) -> list[list[str]]:
    if not any(block.rows for block in blocks):
        raise _refusal("holds no numbers")
    joined: list[list[str]] = [[] for _ in blocks[0].rows]
    for columns, rows in blocks:
        done = len(joined[0]) if joined else 0
        if columns is not None and columns.start != done + 1:
            raise _refusal(f"goes on at column {columns.start}, where {done + 1} should be next")
        if not rows or len(rows) != len(joined):
            raise _refusal("has blocks of columns with different numbers of rows")
        width = len(rows[0] if columns is None else columns)
        for number, (whole, row) in enumerate(zip(joined, rows, strict=True), 1):
            if len(row) != width:
                raise _refusal(f"has {len(row)} values in row {number}, where {width} should be")
            whole += row
    return joined


def _figures(words: list[str], power: int) -> tuple[list[float], list[float]]:
    """Each value, and half a unit in the last place that its format shows."""
    numbers = [Decimal(word) for word in words]
    # MATLAB writes a bare 0 only for zero itself, and whole numbers only if all of them are.
    inexact = [w.lstrip("+-") != "0" and n.is_finite() for w, n in zip(words, numbers, strict=True)]
    pointed = [word.lower() for word in words if "." in word or "e" in word.lower()]
    places = {-1 if "e" in word else len(word.partition(".")[2]) for word in pointed}
    decimals = places.pop() if len(places) == 1 else -1
    fixed = decimals > 1 or (decimals == 1 and any(word.endswith("0") for word in pointed))
    digits = max(_FEWEST_DIGITS, *(len(number.as_tuple().digits) for number in numbers))
    values, slack = [], []
    for word, number, rounded in zip(words, numbers, inexact, strict=True):
        values.append(float(number.scaleb(power)))
        if number.is_finite() and np.isinf(values[-1]):
            raise _refusal(f"has {shown(word)}, which is too large for a double")
        last = -decimals if fixed else number.adjusted() - digits + 1
        rounded &= bool(pointed) and (fixed or number != 0)
        slack.append(float(f"5e{min(last + power - 1, 307)}") if rounded else 0.0)
    return values, slack
