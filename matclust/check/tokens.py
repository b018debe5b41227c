"""Splits printed text into words and numbers, and compares those to the digits printed."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from matclust.check.tracing.plain import Plain, leaves

# A Chinese, Japanese or Korean character is a word, since no spaces part those.
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w.])-)?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|-?\b(?:nan|inf)\b)"
    r"(?P<percent> ?%)?|[\u2e80-\ud7ff]|[^\W\d_\u2e80-\ud7ff]+",
    re.IGNORECASE,
)
_LAYOUT = re.compile(r"\b(?:np\.)?(?:u?int|float)\d+\b|\[\d+ rows x \d+ columns\]")
_TRUTHS = {"true": 1.0, "false": 0.0}
_NOISE = 1e-12  # A result of zero is often printed as 2.2e-16, and the like.


class Token(NamedTuple):
    """A word, or a number with the room that its printing leaves."""

    value: str | float
    room: float = 0
    is_percent: bool = False

    @property
    def is_word(self) -> bool:
        """Whether it is no number."""
        return isinstance(self.value, str)

    def fits(self, other: Token) -> bool:
        """Whether two tokens may be printings of one value."""
        a, b = self.value, other.value
        if isinstance(a, str) or isinstance(b, str) or a == b:
            return a == b
        if not (math.isfinite(a) and math.isfinite(b)):
            return math.isnan(a) and math.isnan(b)
        if self.is_percent != other.is_percent:
            percent, plain = (self, other) if self.is_percent else (other, self)
            if plain.fits(Token(float(percent.value) / 100, (percent.room or 0.5) / 100)):
                return True
        # Some formats drop the zeros after the point, so 2 may stand for 2.00001.
        room = max(self.room + other.room, 5e-5 * (a.is_integer() != b.is_integer()))
        return abs(a - b) <= room + 1e-9 * abs(a) + _NOISE


def tokens_in(text: str) -> list[Token]:
    """The words, in lower case, and the numbers."""
    tokens = []
    for found in _TOKEN.finditer(_LAYOUT.sub("", text)):
        word = (found["number"] or found[0]).lower()
        if found["number"]:
            digits, _, exponent = word.partition("e")
            decimals = len(digits.partition(".")[2])
            room = float(f"5e{int(exponent or 0) - decimals - 1}") if decimals else 0
            tokens.append(Token(float(word), room, bool(found["percent"])))
        else:
            tokens.append(Token(_TRUTHS.get(word, word)))
    return tokens


def words_in(text: str) -> tuple[str | float, ...]:
    """The words alone."""
    return tuple(token.value for token in tokens_in(text) if token.is_word)


def count_numbers(tokens: Iterable[Token]) -> int:
    """How many are not words."""
    return sum(not token.is_word for token in tokens)


def tokens_of(value: Plain) -> list[Token]:
    """What displaying a value must show, with arrays row by row."""
    tokens = []
    for leaf in leaves(value):
        if isinstance(leaf, str):
            tokens += tokens_in(leaf)
        elif leaf.dtype.kind != "c":
            tokens += map(Token, leaf.astype(float).ravel().tolist())
    return tokens


def excerpt(text: str) -> str:
    """The start of a text, on one line and in quotes."""
    text = " ".join(text.split())
    return repr(text[:70] + ("..." if len(text) > 70 else ""))
