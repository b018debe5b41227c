"""Draws points by group, in MATLAB's colours and markers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from matclust._compat.tables import printable
from matclust.errors import InputError
from matclust.plot.canvas import axes_in, make_room, palette
from matclust.plot.fonts import text_style

# matplotlib has these letters too, but for darker colours.
_LETTERS = {"r": "red", "g": "lime", "b": "blue", "c": "cyan", "m": "magenta", "y": "yellow"}
_COLOURS = _LETTERS | {"k": "black", "w": "white", "green": "lime"}
_MARKERS: dict[str, Any] = {sign: sign for sign in ".o+x_|s^v><"} | {
    "*": (8, 2, 0),
    "d": "D",
    "p": "*",
    "h": (6, 1, 0),
}
_MARKER_NAMES = {"square": "s", "diamond": "d", "pentagram": "p", "hexagram": "h"}
_LEGEND_ROWS = 16
_MOST_TO_AVOID = 20_000  # Points. Finding the emptiest corner among more takes seconds.


def _colours(clr: Any) -> list[Any]:
    if isinstance(clr, str):
        items = list(clr) if set(clr) <= set(_COLOURS) else [clr]
    else:
        items = list(clr) if np.iterable(clr) else [clr]
        if not isinstance(items[0], str) and not np.iterable(items[0]):
            items = [items]
    try:
        return [to_rgb(_COLOURS.get(c, c) if isinstance(c, str) else tuple(c)) for c in items]
    except (TypeError, ValueError):
        raise InputError(
            "stats:gscatter:BadColor",
            "clr must be letters of 'rgbcmykw', names of colours, or rows of red, green and blue "
            f"from 0 to 1; it is {clr!r:.60}.",
        ) from None


def _markers(sym: Any) -> list[str]:
    whole = not np.iterable(sym) or (isinstance(sym, str) and sym in _MARKER_NAMES)
    signs = [_MARKER_NAMES.get(str(item), str(item)) for item in ([sym] if whole else sym)]
    if not set(signs) <= set(_MARKERS):
        raise InputError(
            "stats:gscatter:BadMarker",
            f"sym must be made of the markers {''.join(_MARKERS)}; it is {sym!r:.60}.",
        )
    return signs


def read_looks(
    count: int, clr: Any, sym: Any, sizes: np.ndarray | None, filled: bool
) -> list[dict[str, Any]]:
    """The line properties of each of `count` groups. None stands for a default."""
    colours = palette(count) if clr is None else _colours(clr)
    signs = ["."] if sym is None else _markers(sym)
    if sizes is not None and not ((sizes > 0) & (sizes < np.inf)).all():
        raise InputError("stats:gscatter:BadSize", "Each size in siz must be finite and above 0.")
    looks = []
    for group in range(count):
        sign = signs[group % len(signs)]
        size = (15 if sign == "." else 6) if sizes is None else sizes[group % len(sizes)]
        look = {"color": colours[group % len(colours)], "marker": _MARKERS[sign]}
        if sign == ".":  # MATLAB's point is a third of its size across, and matplotlib's a half.
            look |= {"markersize": size * 2 / 3, "markeredgewidth": 0}
        else:
            look |= {"markersize": size, "fillstyle": "full" if filled else "none"}
        looks.append(look)
    return looks


def draw_groups(
    parent: Any,
    x: np.ndarray,
    y: np.ndarray,
    codes: np.ndarray,
    names: Sequence[str],
    looks: Sequence[dict[str, Any]],
    legend: bool,
    titles: Sequence[str],
) -> list[Line2D]:
    """Draw a line of points for each group. Rows whose code is -1 are left out."""
    axes, lines = axes_in(parent, replace=parent is None), []
    order = np.argsort(codes.astype(np.int16), kind="stable")
    ends = np.cumsum(np.bincount(codes + 1, minlength=len(names) + 1))
    for name, look, start, stop in zip(names, looks, ends, ends[1:], strict=False):
        rows = order[start:stop]
        lines += axes.plot(x[rows], y[rows], linestyle="none", label=printable(name), **look)
    for title, axis in zip(titles, (axes.xaxis, axes.yaxis), strict=True):
        if title:
            axis.set_label_text(printable(title), **text_style([title]))
    if legend and lines:
        _legend(axes, lines, len(x))
    return lines


def _legend(axes: Axes, lines: list[Line2D], points: int) -> None:
    shown_lines = lines[: 3 * _LEGEND_ROWS]
    where: dict[str, Any] = {"loc": "best" if points <= _MOST_TO_AVOID else "upper right"}
    if len(lines) > _LEGEND_ROWS // 2:
        where = {"loc": "upper left", "bbox_to_anchor": (1, 1), "fontsize": "small"}
        make_room(axes)
    if len(lines) > len(shown_lines):
        where["title"] = f"The first {len(shown_lines)} of {len(lines)}"
    # The words go in afterwards, since matplotlib drops an entry that starts with an underscore.
    columns = -(-len(shown_lines) // _LEGEND_ROWS)
    box = axes.legend(shown_lines, [" "] * len(shown_lines), ncols=columns, **where)
    words = [str(line.get_label()) for line in shown_lines]
    style = text_style(words)
    for text, word in zip(box.get_texts(), words, strict=True):
        text.set(text=word, **style)
