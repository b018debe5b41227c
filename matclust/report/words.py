"""Phrases, in the reader's language. The phrases are in en.toml and zh.toml."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Sequence
from string import Formatter
from typing import Any

from matclust._compat.tables import printable, width

# Chinese tables pad a name of two characters to the width of three.
_PADDED_NAME = re.compile(r"^([\u4e00-\u9fff])\s+([\u4e00-\u9fff])$")


class Words(Formatter):
    """The phrases of one language. In a phrase, `{n:row|rows}` gives '1 row' or '2,500 rows'.

    >>> say = Words("en")
    >>> say("data.size", rows=2500, columns=1), say.join("abcd", most=2)
    ('2,500 rows and 1 column', 'a, b and 2 more')
    """

    def __init__(self, language: str) -> None:
        self.language = language
        with open(os.path.join(os.path.dirname(__file__), f"{language}.toml"), "rb") as file:
            self.phrases = {
                f"{topic}.{name}": phrase
                for topic, phrases in tomllib.load(file).items()
                for name, phrase in phrases.items()
            }

    def __call__(self, key: str, /, **fields: Any) -> str:
        return self.vformat(self.phrases[key], (), fields)

    def format_field(self, value: Any, spec: str) -> str:
        if "|" in spec:
            singular, plural = spec.split("|")
            return f"{value:,} {singular if value == 1 else plural}"
        return format(value, spec)

    def sentences(self, *texts: str) -> str:
        """Sentences in a row, without the empty ones."""
        return self("sign.space").join(filter(None, texts))

    def span(self, numbers: Sequence[int]) -> str:
        """Rising whole numbers, as a range if they have no gap."""
        if 1 < len(numbers) == numbers[-1] - numbers[0] + 1:
            return self("sign.range", first=numbers[0], last=numbers[-1])
        return self.join(list(map(str, numbers)))

    def series(self, texts: Sequence[str]) -> str:
        """A short list in running prose, with 'and' before its last text."""
        if len(texts) < 2:
            return "".join(texts)
        return self("sign.and", most=self.join(texts[:-1]), last=texts[-1])

    def join(self, texts: Sequence[str], most: int = 30, total: int | None = None) -> str:
        """A list of at most `most` texts, with a count of the rest of `total`."""
        # Between figures, a word processor takes the Chinese comma for part of one long number.
        of_figures = len(texts) > 10 and all(map(str.isdecimal, texts[:most]))
        shown = (", " if of_figures else self("sign.comma")).join(texts[:most])
        total = len(texts) if total is None else total
        rest = total - min(len(texts), most)
        return self("sign.more", shown=shown, n=rest) if rest else shown


def legible(text: str) -> str:
    """Text with its control characters spelt out, which a document could not show or would obey."""
    return "\n".join(map(printable, text.split("\n")))


def shorten(text: str, most: int = 60) -> str:
    """`text`, with its middle cut out if it is wider than `most` Latin letters.

    >>> shorten("Strohs Bohemian Style", 12), shorten("我认为这门课程的内容安排合理", 16)
    ('Strohs B…yle', '我认为这门…合理')
    """
    text = _PADDED_NAME.sub(r"\1\2", text)
    most = most * len(text) // max(width(text), len(text), 1)
    return text if len(text) <= most else f"{text[: most - most // 4 - 1]}…{text[-(most // 4) :]}"
