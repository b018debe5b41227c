"""The groups of a scatter plot, and the colour and marker of each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Options
from matclust._compat.scalars import is_default, switch
from matclust.errors import InputError, InputTypeError, TooLargeError
from matclust.plot.styles import (
    COLOUR_LETTERS,
    COLOUR_NAMES,
    MARKER_NAMES,
    MARKERS,
    RGB,
    from_hex,
    palette,
)
from matclust.stats._grouping import read_combinations

MOST_GROUPS = 1000


class Group(NamedTuple):
    """The rows of one group, and how they are marked."""

    name: str
    rows: np.ndarray
    colour: RGB
    marker: str  # MATLAB's code.
    size: float
    filled: bool


def read_positional(
    function: str,
    names: Sequence[str],
    options: Options,
    args: Sequence[Any],
    keywords: Mapping[str, Any],
) -> dict[str, Any]:
    """The arguments by name, without those left to their defaults by [] or ''."""
    if len(args) > len(names):
        raise InputTypeError("MATLAB:narginchk", f"{function} takes {', '.join(names)}.")
    given = dict(zip(names, args, strict=False)) | options.parse((), keywords)
    return {
        name: value
        for name, value in given.items()
        if not is_default(value) and not (isinstance(value, str) and not value)
    }


def read_styled_groups(given: Mapping[str, Any], name: str, n: int, dot_size: float) -> list[Group]:
    """The groups in the argument `name`, styled by clr, sym, siz and filled."""
    groups = read_combinations(given.get(name), name, n)
    count = len(groups.names)
    if count > MOST_GROUPS:
        raise TooLargeError(
            "matclust:TooManyGroups",
            f"{name} has {count:,} groups, and up to {MOST_GROUPS:,} are drawn. Each distinct "
            "value is a group, so put measurements into bins first.",
        )
    colours = _colours(given["clr"]) if "clr" in given else list(map(from_hex, palette(count)))
    markers = _markers(given.get("sym", "."))
    sizes = vector(given.get("siz", []), "siz")
    if not ((sizes > 0) & (sizes < np.inf)).all():
        raise InputError("stats:gscatter:BadSize", "Each size in siz must be finite and above 0.")
    filled = switch(given.get("filled", False), "filled")
    order = np.argsort(groups.codes.astype(np.int16), kind="stable")
    members = np.split(order, np.cumsum(np.bincount(groups.codes + 1, minlength=count + 1)))[1:]
    styled = []
    for number, label in enumerate(groups.joined_names() if name in given else [""] * count):
        marker, colour = markers[number % len(markers)], colours[number % len(colours)]
        size = sizes[number % len(sizes)] if len(sizes) else dot_size if marker == "." else 6
        styled.append(Group(label, members[number], colour, marker, float(size), filled))
    return styled


def _colour(value: Any) -> RGB:
    if isinstance(value, str) and (known := (COLOUR_LETTERS | COLOUR_NAMES).get(value)):
        return known
    if not isinstance(value, str) and len(value) == 3 and all(0 <= c <= 1 for c in value):
        return float(value[0]), float(value[1]), float(value[2])
    from matplotlib.colors import to_rgb

    return to_rgb(value if isinstance(value, str) else tuple(value))


def _colours(clr: Any) -> list[RGB]:
    if isinstance(clr, str):
        items = list(clr) if set(clr) <= set(COLOUR_LETTERS) else [clr]
    else:
        items = list(clr) if np.iterable(clr) else [clr]
        if not isinstance(items[0], str) and not np.iterable(items[0]):
            items = [items]
    try:
        return list(map(_colour, items))
    except (TypeError, ValueError):
        raise InputError(
            "stats:gscatter:BadColor",
            "clr must be letters of 'rgbcmykw', names of colours, or rows of red, green and blue "
            f"from 0 to 1; it is {clr!r:.60}.",
        ) from None


def _markers(sym: Any) -> list[str]:
    whole = not np.iterable(sym) or (isinstance(sym, str) and sym in MARKER_NAMES)
    codes = [MARKER_NAMES.get(str(item), str(item)) for item in ([sym] if whole else sym)]
    if not set(codes) <= set(MARKERS):
        raise InputError(
            "stats:gscatter:BadMarker",
            f"sym must be made of the markers {''.join(MARKERS)}; it is {sym!r:.60}.",
        )
    return codes
