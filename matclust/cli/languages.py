"""Errors, warnings and help in Chinese.

They are written in English where they arise, and looked up a sentence at a time in
messages_zh.toml. A sentence that is not there stays in English.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

LANGUAGES = ("en", "zh")
LANGUAGE_SYNONYMS = {"english": "en"} | dict.fromkeys(
    ("chinese", "cn", "zh-cn", "zh_cn", "中文"), "zh"
)

_FIELD = re.compile(r"\{(\*?)\}")
_SENTENCE = re.compile(r".+?(?:[.?](?: +|$)|$)", re.S)
_LONGEST = 4000


class _Entry(NamedTuple):
    pattern: re.Pattern[str]
    nested: list[bool]  # For each field, whether it is a phrase to translate, not the user's text.
    chinese: str


def language_in(argv: Sequence[str]) -> str:
    """The language that a command line asks for, even if the rest of it is wrong."""
    asked = re.findall(r"(?:^| )--l(?:ang?|a)?[ =](\S+)", " ".join(argv).lower())
    return "zh" if asked and LANGUAGE_SYNONYMS.get(asked[-1], asked[-1]) in ("z", "zh") else "en"


@cache
def _catalogue() -> tuple[dict[str, str], list[_Entry]]:
    """A general sentence for each identifier; and the patterns, the most specific first."""
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "messages_zh.toml"), "rb") as file:
        tables = tomllib.load(file)
    general = tables.pop("identifiers")
    phrases = {english: chinese for table in tables.values() for english, chinese in table.items()}
    entries = []
    for english in sorted(phrases, key=lambda english: -len(_FIELD.sub("", english))):
        parts = _FIELD.split(english)
        end = "(?: +|$)" if english.endswith((".", "?")) else "$"
        pattern = re.compile("(.+?)".join(map(re.escape, parts[::2])) + end, re.S)
        entries.append(_Entry(pattern, list(map(bool, parts[1::2])), phrases[english]))
    return general, entries


def in_chinese(text: str, identifier: str = "") -> str:
    """A message in Chinese. If its first sentence is unknown, its identifier says what it is about.

    >>> in_chinese("There is no column 'x'. Did you mean 'y'?")
    "没有名为 'x' 的列。是不是 'y'？"
    """
    general, entries = _catalogue()
    parts, position = [], 0
    while position < len(text):
        stop = position + _LONGEST
        matches = [(m, e) for e in entries if (m := e.pattern.match(text, position, stop))]
        if matches:
            # A field could swallow the sentences before the one that fits, so take the shortest.
            match, entry = min(matches, key=lambda found: found[0].end())
            fields = zip(match.groups(), entry.nested, strict=True)
            parts.append(entry.chinese.format(*(in_chinese(f) if own else f for f, own in fields)))
            position = match.end()
        else:
            sentence = _SENTENCE.findall(text, position)[0]
            if position == 0:
                parts.append(general.get(identifier, ""))
            parts.append(sentence)
            position += len(sentence)
    return "".join(parts)
