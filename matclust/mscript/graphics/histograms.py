"""Histograms, old and new."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, columns_of
from matclust.mscript.graphics.model.kinds import RED
from matclust.mscript.graphics.model.properties import bad_argument, lines_of_text, numbers, vector
from matclust.mscript.graphics.primitives import add_bars, add_line
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Value, cell, numel, to_int, to_text

_BINNING = ("NumBins", "BinWidth", "BinLimits", "BinMethod", "BinEdges")


def _category_counts(data: list[Value]) -> tuple[list[str], np.ndarray]:
    """The names and the counts of a categorical array's categories, or of those given after it."""
    names, labels = lines_of_text(data[1]) if data[1:] else data[0].categories, data[0].labels()
    return list(names), np.array([np.sum(labels == name) for name in names], float)


def _category_histogram(call: Call, names: list[str], counts: np.ndarray) -> dict[str, Any]:
    orders = {"data": np.zeros(len(counts)), "ascend": counts, "descend": -counts}
    order = call.word("DisplayOrder", *orders)
    shown = to_int(call.option("NumDisplayBins", float(len(counts)), exact=True))
    kept = np.argsort(orders[order], kind="stable")[:shown]
    values = {"Categories": [names[n] for n in kept], "BinCounts": counts[kept], "BarWidth": 0.9}
    return values | {"BinEdges": np.arange(len(kept) + 1) + 0.5}


def histogram(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the counts of numbers in bins, or of categories."""
    call = Call(session, args)
    counts, names = call.option("BinCounts", exact=True), call.option("Categories")
    given = {name: call.option(name, exact=True) for name in _BINNING}
    settings = {name: value for name, value in given.items() if value is not None}
    data = call.data(least=int(counts is None), most=2)
    if data and type(data[0]) is Categorical:
        values = _category_histogram(call, *_category_counts(data))
    elif counts is None:
        values = {"Data": numbers(data[0])}
        if len(data) == 2:
            settings["NumBins" if numel(data[1]) == 1 else "BinEdges"] = data[1]
    elif names is None:
        values = {"BinCounts": vector(counts), "BinEdges": vector(given["BinEdges"])}
    else:
        values = _category_histogram(call, lines_of_text(names), vector(counts))
    axes = call.axes().prepare(Box=True)
    made = axes.add("histogram", FaceColor=axes.next_colour(), **values)
    if "Data" in values:
        made.rebin(settings)
    result = call.finish([made], nargout)
    if "Categories" in values:
        axes.name_ticks("Y" if made["Orientation"] == "horizontal" else "X", made["Categories"])
    return result


def _centred_bins(values: np.ndarray, bins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centres and the edges of `hist`'s bins, from their number or their centres."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (np.nan, np.nan)
    if not len(bins) or np.isnan(bins[0]):
        raise bad_argument(
            "The bins must be a count or centres, but are empty or NaN.",
            "分箱必须是个数或中心，但得到空值或 NaN。",
        )
    if len(bins) > 1:
        inner = bins[:-1] + np.diff(bins) / 2
        first, last = 2 * bins[[0, -1]] - inner[[0, -1]]
        return bins, np.array([min(first, low), *inner, max(last, high)])
    count = max(int(bins[0]), 1)
    check_size((count, 4))
    if not values.size:
        low, high = 0.5, count + 0.5
    elif low == high:
        low, high = low - count // 2 - 0.5, high + (count + 1) // 2 - 0.5
    width = (high - low) / count
    edges = np.append(low + width * np.arange(count), high)
    return edges[:-1] + width / 2, edges


def _count(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A value on an edge goes in the lower bin, and the outer bins have no end."""
    inner = edges[1:-1] + np.spacing(np.abs(edges[1:-1]))
    places = np.searchsorted(inner, values[~np.isnan(values)], side="right")
    return np.bincount(places, minlength=len(edges) - 1).astype(float)


def hist(*args: Value, session: Session, nargout: int) -> Value:
    """Count each column in bins, and draw the counts unless they are asked for."""
    call = Call(session, args)
    data = call.data(most=2)
    call.check_done()
    if type(data[0]) is Categorical:
        names, totals = _category_counts(data)
        return (totals, cell(names)) if nargout else histogram(*args, session=session, nargout=0)
    values = numbers(data[0])
    columns = columns_of(values) if values.size else np.zeros((1, 0))
    centres, edges = _centred_bins(values, vector(data[1]) if len(data) == 2 else np.array([10]))
    counts = np.array([_count(column, edges) for column in columns])
    if nargout:
        return (counts, centres) if len(counts) == 1 else (counts.T, centres[:, None])
    axes = call.axes().prepare(Box=True, CLim=np.array([1.0, max(len(counts), 2)]))
    share = 1 if len(counts) == 1 else 0.8
    for number, heights in enumerate(counts):
        fractions = (1 - share) / 2 + share * (number + np.array([0, 0, 1, 1])) / len(counts)
        x = edges[:-1] + np.outer(fractions, np.diff(edges))
        y, colours = np.outer([0, 1, 1, 0], heights), np.full((1, len(heights)), number + 1.0)
        axes.add("patch", XData=x, YData=y, CData=colours, FaceColor="flat")
    return None


def _fitted_density(values: np.ndarray, family: str, session: Session) -> tuple[np.ndarray, ...]:
    """Points on the density of a distribution that is fitted to some values."""
    if family.lower() == "kernel":
        return tuple(map(vector, session.call("ksdensity", values[:, None], nargout=2)[1::-1]))
    if family.lower() == "normal":
        z, deviation = np.linspace(-3, 3, 100), values.std(ddof=1)
        return values.mean() + deviation * z, np.exp(-z * z / 2) / (deviation * np.sqrt(2 * np.pi))
    fit = session.call("fitdist", values[:, None], family)[0]
    low, high = vector(session.call("icdf", fit, np.array([[0.00135, 0.99865]]))[0])
    x = np.linspace(low, high, 100)
    return x, vector(session.call("pdf", fit, x[None])[0])


def histfit(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a histogram with the curve of a distribution that fits it."""
    call = Call(session, args)
    data, family = call.data(most=2), to_text(call.args.pop(0)) if call.args else "normal"
    call.check_done()
    values = vector(data[0])[~np.isnan(vector(data[0]))]
    bins = vector(data[1]) if len(data) == 2 and numel(data[1]) else np.ceil([np.sqrt(len(values))])
    centres, edges = _centred_bins(values, bins)
    x, density = _fitted_density(values, family, session)
    axes, area = call.axes().prepare(Box=True), len(values) * (edges[1] - edges[0])
    bars = add_bars(axes, centres, [_count(values, edges)], BarWidth=1.0)
    curve = add_line(axes, (x, area * density), Color=RED, LineWidth=2.0)
    return call.finish([*bars, curve], nargout)
