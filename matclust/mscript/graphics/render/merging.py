"""Joins the thousands of small plots that a loop makes, since each artist costs a millisecond."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import is_true_colour

_FEWEST = 200  # Plots. Fewer stay as they are, an artist each.
_DATA = ("XData", "YData", "ZData")
_COLOURS = ("MarkerFaceColor", "MarkerEdgeColor")
_MARKER_LOOK = ("Marker", "LineWidth", "Clipping", "MarkerFaceAlpha", "MarkerEdgeAlpha")
_look_of_line = itemgetter(
    "Color", "LineStyle", "LineWidth", "Marker", "MarkerSize", "Clipping", *_COLOURS
)


def merged(plots: Sequence[Handle], kept: set[Handle]) -> list[Handle]:
    """Fewer plots that look the same. Those in `kept` stay apart, and texts go on top."""
    if len(plots) < _FEWEST:
        return list(plots)
    texts = [plot for plot in plots if plot.kind.name == "text"]
    keyed = [(None if p in kept else _key(p), p) for p in plots if p.kind.name != "text"]
    result = []
    for apart, run in groupby(keyed, lambda pair: pair[0] is None):
        if apart:
            result += [plot for _, plot in run]
            continue
        groups = defaultdict(list)
        for key, plot in run:
            groups[key].append(plot)
        result += [
            key[0](group) if key and group[1:] else group[0] for key, group in groups.items()
        ]
    return result + texts


def _key(plot: Handle) -> tuple[Any, ...] | None:
    """The function that can join a plot to others, and all that they must have in common."""
    kind = plot.kind.name
    if kind not in ("line", "scatter"):
        return None
    count, depth = plot["XData"].size, plot["ZData"].size
    if plot["XData"].shape != plot["YData"].shape or depth not in (0, count):
        return None
    common = bool(depth), *(plot[name] for name in _MARKER_LOOK)
    if kind == "scatter":
        if {len(plot["CData"]), len(plot["SizeData"])} - {1, count}:
            return None
        return _join_markers, *common, is_true_colour(plot), *(plot[name] for name in _COLOURS)
    if plot["MarkerIndices"] is not None or len(plot["Color"]) != 3:
        return None
    if count > 1 and plot["LineStyle"] != "none":
        return _join_lines, bool(depth), _look_of_line(plot)
    return _join_markers, *common, *_marker_colours(plot)


def _marker_colours(line: Handle) -> list[Any]:
    """A line's face and edge, with 'flat' for its own Color."""
    same = ("auto", "flat", line["Color"])
    return ["flat" if line[name] in same else line[name] for name in _COLOURS]


def _stand_in(kind: str, plots: list[Handle], values: dict[str, Any]) -> Handle:
    made = Handle(kind, plots[0].parent, **values)
    made.line = plots[0].line
    return made


def _join_lines(lines: list[Handle]) -> Handle:
    """One line, broken between the parts."""
    gap, values = np.full(1, np.nan), dict(lines[0].values)
    for name in _DATA[: 2 + bool(lines[0]["ZData"].size)]:
        values[name] = np.concatenate([part for line in lines for part in (line[name], gap)], None)
    return _stand_in("line", lines, values)


def _join_markers(plots: list[Handle]) -> Handle:
    """One scatter plot, with the points in their order, so that a later colour hides an earlier."""
    first = plots[0]
    values = {name: first[name] for name in _MARKER_LOOK if first.has(name)}
    values |= {name: np.concatenate([plot[name] for plot in plots], None) for name in _DATA}
    counts = [plot["XData"].size for plot in plots]
    if first.kind.name == "line":
        values |= dict(zip(_COLOURS, _marker_colours(first), strict=True))
        values["CData"] = np.repeat([plot["Color"] for plot in plots], counts, axis=0)
        values["SizeData"] = np.repeat([plot["MarkerSize"] ** 2 for plot in plots], counts)
        return _stand_in("scatter", plots, values)
    values |= {name: first[name] for name in _COLOURS}
    for name in ("CData", "SizeData"):
        parts = zip((plot[name] for plot in plots), counts, strict=True)
        values[name] = np.concatenate(
            [rows if len(rows) == count else rows.repeat(count, axis=0) for rows, count in parts]
        )
    return _stand_in("scatter", plots, values)
