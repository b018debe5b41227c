"""Columns of a table, named by title, by number or by a logical for each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust._compat.groups import label_array
from matclust._compat.scalars import shown, whole_number
from matclust.errors import InputError


def column_places(named: Any, titles: Sequence[Any], option: str, identifier: str) -> list[int]:
    """The 0-based places, each once, of the columns that `option` names. Numbers count from 1.

    >>> column_places(["b", 1], ["a", "b"], "Columns", "matclust:BadColumns")
    [1, 0]
    """
    entries = label_array(named, option).ravel().tolist()
    if len(entries) == len(titles) and all(isinstance(e, (bool, np.bool_)) for e in entries):
        return np.flatnonzero(entries).tolist()
    places = []
    for entry in entries:
        if isinstance(entry, (bool, np.bool_)):
            raise InputError(
                identifier, f"{option} needs a logical for each of the {len(titles)} columns."
            )
        if isinstance(entry, str):
            place = titles.index(entry) if entry in titles else len(titles)
        else:
            place = whole_number(entry, f"A column in {option}", identifier) - 1
        if place >= len(titles):
            raise InputError(
                identifier,
                f"Column {shown(entry)}, given in {option}, is absent. "
                f"The columns are {shown(list(titles))}.",
            )
        places.append(place)
    return list(dict.fromkeys(places))
