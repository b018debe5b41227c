"""Columns as people name them on a command line."""

from __future__ import annotations

import re
from collections.abc import Sequence

from matclust.errors import InputError

_COMMA = re.compile("([,，、])")
_DASH = re.compile("[-:：]")
_MOST_LISTED = 20


def pick_columns(text: str, titles: Sequence[str]) -> list[int]:
    """The 0-based columns in a list of titles, numbers from 1 and ranges. A title wins.

    >>> titles = ["name", "2019", "cost, net", "Size", "age"]
    >>> pick_columns("size, 2019, cost, net", titles), pick_columns("3-4,name:2019", titles)
    ([3, 1, 2], [2, 3, 0, 1])
    """
    places = {str(place + 1): place for place in range(len(titles))}
    for spelling in (str.casefold, str):
        places |= {spelling(title): place for place, title in enumerate(titles)}

    def find(word: str) -> int | None:
        return places.get(word.strip(), places.get(word.strip().casefold()))

    def span(word: str) -> Sequence[int]:
        if (place := find(word)) is not None:
            return [place]
        for dash in _DASH.finditer(word):
            first, last = find(word[: dash.start()]), find(word[dash.end() :])
            if first is not None and last is not None:
                return range(min(first, last), max(first, last) + 1)
        return []

    # Items and commas alternate. A title may hold commas, so the longest run that fits is taken.
    parts, start, picked = _COMMA.split(text), 0, list[int]()
    longest = 2 * max((len(_COMMA.findall(title)) for title in titles), default=0) + 1
    while start < len(parts):
        stops = range(min(start + longest, len(parts)), start, -2)
        stop = next((stop for stop in stops if span("".join(parts[start:stop]))), None)
        if stop is not None:
            picked += span("".join(parts[start:stop]))
        elif parts[start].strip() or len(parts) == 1:
            raise _unknown(parts[start].strip(), titles)
        start = (stop or start + 1) + 1
    if not picked:
        raise _unknown(text, titles)
    return list(dict.fromkeys(picked))


def _unknown(word: str, titles: Sequence[str]) -> InputError:
    from difflib import get_close_matches

    close = [title for title in titles if word and word in title]
    close = close or get_close_matches(word[:100], titles, 1, 0.7)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    known = ", ".join(f"{place} {title!r}" for place, title in enumerate(titles[:_MOST_LISTED], 1))
    rest = f" and {len(titles) - _MOST_LISTED:,} more" * (len(titles) > _MOST_LISTED)
    return InputError(
        "matclust:UnknownColumn",
        f"There is no column {word!r}.{guess} The columns are {known}{rest}.",
    )
