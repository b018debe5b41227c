"""Reading the values of options, with messages that say what would do."""

from __future__ import annotations

import math
import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from matclust._compat.options import Choices
from matclust.errors import InputError

_MOST_KS = 30


def whole(least: int, most: float = math.inf) -> Callable[[str], int]:
    """The type of an option that takes a whole number."""

    def read(text: str) -> int:
        value = _number(text)
        if not (value.is_integer() and least <= value <= most):
            limits = f"of {least} or more" if most == math.inf else f"from {least} to {most:,}"
            raise ArgumentTypeError(f"must be a whole number {limits}; it is {text!r}")
        return int(value)

    return read


def above(least: float) -> Callable[[str], float]:
    """The type of an option that takes a number above `least`."""

    def read(text: str) -> float:
        if not least < (value := _number(text)) < math.inf:
            raise ArgumentTypeError(f"must be a number above {least}; it is {text!r}")
        return value

    return read


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def cluster_counts(text: str) -> list[int]:
    """The type of -k: a number, a range or a list.

    >>> cluster_counts("3"), cluster_counts("2-4"), cluster_counts("6,2:3")
    ([3], [2, 3, 4], [2, 3, 6])
    """
    if not re.search(r"\d\s*[-:~–：～,，、]\s*\d", text):
        return [whole(1)(text)]
    counts: set[int] = set()
    for item in re.split("[,，、]", text):
        ends = [whole(2)(end) for end in re.split("[-:~–：～]", item, maxsplit=1)]
        counts.update(range(min(ends), max(ends) + 1)[: _MOST_KS + 1])
    if len(counts) > _MOST_KS:
        raise ArgumentTypeError(f"must name at most {_MOST_KS} numbers; it is {text!r}")
    return sorted(counts)


def folder(text: str) -> str:
    """The type of --out."""
    if not text.strip():
        raise ArgumentTypeError("must name a folder")
    return text


def one_of(words: Iterable[str], synonyms: Mapping[str, str] | None = None) -> Callable[[str], str]:
    """The type of an option that takes a word in any case, the start of one, or a synonym."""
    known = {word: word for word in words}
    extra = {other: word for other, word in (synonyms or {}).items() if word in known}
    return matching(Choices("It", "matclust:Usage", known, extra).match)


def matching(match: Callable[[str], str]) -> Callable[[str], str]:
    """The type of an option whose words `match` knows."""

    def read(text: str) -> str:
        try:
            return match(text)
        except InputError as error:
            raise ArgumentTypeError(str(error)[str(error).index("cannot be") :]) from None

    return read


class Extend(Action):
    """For a list that may be given in several parts, as in `--exclude a --exclude b`."""

    def __call__(self, _: ArgumentParser, args: Namespace, text: Any, __: Any = None) -> None:
        before = getattr(args, self.dest)
        setattr(args, self.dest, text if before is None else f"{before},{text}")
