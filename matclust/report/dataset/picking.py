"""Columns and rows as people name them on a command line."""

from __future__ import annotations

import re
from collections.abc import Sequence

from matclust.errors import InputError, did_you_mean

_COMMA = re.compile("([,，、])")
_DASH = re.compile("[-:：]")
_MOST_LISTED = 20


def pick_columns(text: str, titles: Sequence[str], labels: Sequence[str] = ()) -> list[int]:
    """The 0-based columns in a list of titles, labels, numbers from 1 and ranges. A title wins.

    >>> titles = ["name", "2019", "cost, net", "Size", "age"]
    >>> pick_columns("size, 2019, cost, net", titles), pick_columns("3-4,name:2019", titles)
    ([3, 1, 2], [2, 3, 0, 1])
    """
    return _pick(text, titles, labels, "column")


def pick_column(
    text: str | None, titles: Sequence[str], labels: Sequence[str], option: str
) -> int | None:
    """The one column that `option` names, if it was given."""
    if text is None:
        return None
    place, *others = pick_columns(text, titles, labels)
    if others:
        raise InputError("matclust:Usage", f"{option} takes one column.")
    return place


def pick_rows(text: str, names: Sequence[str]) -> list[int]:
    """The 0-based rows in such a list. A name stands for every row that has it.

    >>> pick_rows("a, 4", ["a", "b", "a", "b"])
    [0, 2, 3]
    """
    return _pick(text, names, (), "row")


def loosely(name: str) -> str:
    """A name without its letter case and spaces: yearbooks write 北京 with a gap."""
    return "".join(name.casefold().split())


def _pick(text: str, names: Sequence[str], aliases: Sequence[str], noun: str) -> list[int]:
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        exact.setdefault(name, []).append(place)
        loose.setdefault(loosely(name), []).append(place)
    for place, alias in enumerate(aliases):
        loose.setdefault(loosely(alias), [place])
    loose.pop("", None)

    def find(word: str) -> list[int]:
        word = word.strip()
        numbered = word.isdecimal() and len(word) < 12 and 1 <= int(word) <= len(names)
        return exact.get(word) or loose.get(loosely(word)) or ([int(word) - 1] if numbered else [])

    def span(word: str) -> Sequence[int]:
        if places := find(word):
            return places
        for dash in _DASH.finditer(word):
            first, last = find(word[: dash.start()]), find(word[dash.end() :])
            if first and last:
                return range(min(first + last), max(first + last) + 1)
        return []

    # Items and commas alternate. A name may hold commas, so the longest run that fits is taken.
    parts = _COMMA.split(text)
    start = 0
    picked = list[int]()
    longest = 2 * max((len(_COMMA.findall(name)) for name in (*exact, *aliases)), default=0) + 1
    while start < len(parts):
        stops = range(min(start + longest, len(parts)), start, -2)
        stop = next((stop for stop in stops if span("".join(parts[start:stop]))), None)
        if stop is not None:
            picked += span("".join(parts[start:stop]))
        elif parts[start].strip() or len(parts) == 1:
            raise _unknown(parts[start].strip(), names, noun)
        start = (stop or start + 1) + 1
    if not picked:
        raise _unknown(text, names, noun)
    return list(dict.fromkeys(picked))


def _unknown(word: str, names: Sequence[str], noun: str) -> InputError:
    guess = did_you_mean(word, names, [name for name in names if word and word in name])
    known = ", ".join(f"{place} {name!r}" for place, name in enumerate(names[:_MOST_LISTED], 1))
    rest = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return InputError(
        f"matclust:Unknown{noun.title()}",
        f"There is no {noun} {word!r}.{guess} The {noun}s are {known}{rest}.",
    )
