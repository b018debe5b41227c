"""Counting in bins."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    invalid,
    split_options,
)
from matclust.mscript.memory import check_size
from matclust.mscript.values import (
    Categorical,
    Cell,
    Value,
    cell,
    elements,
    is_text,
    numel,
    rebuilt,
    to_float,
    to_int,
    to_texts,
)

_NORMALIZATIONS = ("count", "probability", "percentage", "countdensity", "pdf", "cumcount", "cdf")


def _bins(values: np.ndarray, edges: np.ndarray, right: bool = False) -> np.ndarray:
    """Each value's bin from 1, or 0. The outermost edges both belong to their bins."""
    if (np.diff(edges) < 0).any():
        raise invalid("The edges of bins must not decrease.", "分箱边界必须单调不减。")
    bins = edges.searchsorted(values, "left" if right else "right").clip(1, len(edges) - 1)
    return np.where((values >= edges[0]) & (values <= edges[-1]), bins, 0)


def _round_edges(low: float, high: float, width: float) -> np.ndarray:
    """Edges at multiples of a round number near `width`."""
    power = 10.0 ** math.floor(math.log10(width))
    step = next(
        s for s, limit in ((1, 1.5), (2, 2.5), (3, 4), (5, 7.5), (10, 11)) if width < limit * power
    )
    return _edges_of_width(low, high, step * power)


def _edges_of_width(low: float, high: float, width: float) -> np.ndarray:
    left = min(width * math.floor(low / width), low)
    count = max(1, math.ceil((high - left) / width))
    check_size((1, count))
    edges = left + width * np.arange(count + 1)
    edges[-1] = max(edges[-1], high)
    return edges


def _edges_of_count(low: float, high: float, count: int) -> np.ndarray:
    """So many bins, whose left edge and width have few digits."""
    check_size((1, count))
    if low == high:
        return math.floor(2 * low - count + 1) / 2 + np.arange(count + 1)
    raw = (high - low) / count
    power = 10.0 ** math.floor(math.log10(raw))
    width = power * math.floor(raw / power)
    left = min(width * math.floor(low / width), low)
    least = (high - left) / count
    if count > 1:
        power = 10.0 ** math.floor(math.log10((high - left) / (count - 1) - least))
    edges = left + power * math.ceil(least / power) * np.arange(count + 1)
    edges[-1] = max(edges[-1], high)
    return edges


def _edges(values: np.ndarray, given: dict[str, Any]) -> np.ndarray:
    if given["BinEdges"] is not None:
        return flat(given["BinEdges"])
    values = values[np.isfinite(values)].astype(float)
    limited = given["BinLimits"] is not None
    if limited:
        low, high = flat(given["BinLimits"])
        values = values[(values >= low) & (values <= high)]
    else:
        low, high = (values.min(), values.max()) if len(values) else (0.5, 0.5)
    if given["NumBins"] is not None:
        count = to_int(given["NumBins"])
        return np.linspace(low, high, count + 1) if limited else _edges_of_count(low, high, count)
    if given["BinWidth"] is not None:
        width = to_float(given["BinWidth"])
        if limited:
            return np.append(low + _edges_of_width(0, high - low, width)[:-1], high)
        return _edges_of_width(low, high, width)
    method = choice(given["BinMethod"], "auto", "scott", "fd", "integers", "sturges", "sqrt")
    whole = len(values) and (values == np.floor(values)).all() and high - low <= 50
    if method == "integers" or (method == "auto" and whole):
        return _edges_of_width(round(low), round(high) + 1, 1) - 0.5
    if values.size < 2 or low == high:
        return _edges_of_count(low, high, 1)
    n = len(values)
    width = {
        "fd": 2
        * max(np.subtract(*np.percentile(values, [75, 25], method="hazen")), (high - low) / 10)
        / n ** (1 / 3),
        "sturges": (high - low) / math.ceil(math.log2(n) + 1),
        "sqrt": (high - low) / math.ceil(math.sqrt(n)),
    }.get(method, 3.5 * values.std(ddof=1) / n ** (1 / 3))
    if limited:
        return np.linspace(low, high, max(math.ceil((high - low) / width), 1) + 1)
    return _round_edges(low, high, width)


_EDGE_OPTIONS = dict.fromkeys(["BinEdges", "BinLimits", "BinWidth", "NumBins"]) | {
    "BinMethod": "auto"
}


def histcounts(x: Value, *args: Value) -> tuple[Value, ...]:
    rest, given = split_options(args, Normalization="count", **_EDGE_OPTIONS)
    how = choice(given["Normalization"], *_NORMALIZATIONS)
    if type(x) is Categorical:
        at_most(rest, 0)
        counts = np.bincount(x.data.ravel(), minlength=len(x.categories) + 1)[1:]
        return _normalized(counts, how, x.data.size, 1.0), cell(x.categories)
    (bins,) = at_most(rest, 1)
    if bins is not None:
        given["NumBins" if numel(bins) == 1 else "BinEdges"] = bins
    values = floats(x)
    edges = _edges(values.ravel(), given)
    places = _bins(values, edges)
    counts = np.bincount(places.ravel(), minlength=len(edges))[1:]
    return _normalized(counts, how, values.size, np.diff(edges)), edges, places * 1.0


def _normalized(counts: np.ndarray, how: str, total: int, widths: Any) -> np.ndarray:
    result = counts.cumsum() if how in ("cumcount", "cdf") else counts
    result = result / (widths if how in ("pdf", "countdensity") else 1)
    return result / {
        "probability": total,
        "pdf": total,
        "cdf": total,
        "percentage": total / 100,
    }.get(how, 1)


def histc(x: Value, edges: Value, dim: Value = None) -> tuple[Value, Value]:
    """The last bin holds only the values that equal the last edge."""
    values, axis = along(floats(x), dim)
    limits = flat(edges)
    places = np.where(values <= limits[-1], limits.searchsorted(values, "right"), 0)
    if values.shape in ((0, 0), (1, 1)) and dim is None:
        return np.bincount(places.ravel(), minlength=len(limits) + 1)[1:] * 1.0, places * 1.0
    counts = np.apply_along_axis(np.bincount, axis, places, minlength=len(limits) + 1)
    return np.delete(counts, 0, axis) * 1.0, places * 1.0


def discretize(x: Value, edges: Value, *args: Value) -> tuple[Value, Value]:
    rest, given = split_options(args, IncludedEdge="left")
    right = choice(given["IncludedEdge"], "left", "right") == "right"
    limits = flat(edges)
    if len(limits) == 1:
        limits = _edges(flat(x), _EDGE_OPTIONS | {"NumBins": edges})
    places = _bins(floats(x), limits, right)
    if not rest:
        return np.where(places > 0, places, np.nan), limits
    if is_text(rest[0]):
        choice(rest[0], "categorical")
        names = to_texts(rest[1]) if rest[1:] else _interval_names(limits, right)
        return Categorical(places, tuple(names)), limits
    (labels,) = at_most(rest, 1)
    blank = "" if type(labels) is Cell else np.nan if type(labels) is np.ndarray else None
    return rebuilt(
        labels, np.append(elements(labels).ravel(), np.array([blank]))[places - 1]
    ), limits


def _interval_names(edges: np.ndarray, right: bool) -> list[str]:
    names = []
    for k in range(len(edges) - 1):
        opening = "(" if right and k else "["
        closing = "]" if right or k == len(edges) - 2 else ")"
        names.append(f"{opening}{edges[k]:.5g}, {edges[k + 1]:.5g}{closing}".replace("inf", "Inf"))
    return names
