"""Histograms, old and new."""

from __future__ import annotations

import numpy as np

from matclust.mscript.graphics.bars import add_bars
from matclust.mscript.graphics.call import Call, is_vector
from matclust.mscript.graphics.lines import add_line
from matclust.mscript.graphics.model.plots import Histogram
from matclust.mscript.graphics.model.properties import lines_of_text, numbers, vector
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Value, numel


def histogram(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the counts of numbers in bins, or of categories."""
    call = Call(session, args)
    counts = call.option("BinCounts", exact=True)
    names = ("NumBins", "BinWidth", "BinLimits", "BinMethod", "BinEdges", "Categories")
    settings = {
        name: value for name in names if (value := call.option(name, exact=True)) is not None
    }
    data = call.data(least=int(counts is None), most=2)
    axes = call.axes().prepare(Box=True)
    made = Histogram("histogram", axes, FaceColor=axes.next_colour())
    categories = lines_of_text(settings["Categories"]) if "Categories" in settings else None
    if data and type(data[0]) is Categorical:
        categories = lines_of_text(data[1]) if len(data) == 2 else list(data[0].categories)
        labels = data[0].labels()
        counts = np.array([[np.sum(labels == name) for name in categories]], float)
    if categories is not None:
        made.values |= {
            "Categories": categories,
            "BarWidth": 0.9,
            "BinEdges": np.arange(len(categories) + 1) + 0.5,
        }
    elif counts is not None:
        made.values["BinEdges"] = vector(settings["BinEdges"])
    else:
        if len(data) == 2:
            settings["NumBins" if numel(data[1]) == 1 else "BinEdges"] = data[1]
        made.values["Data"] = numbers(data[0])
        made.rebin(settings)
    if counts is not None:
        made.values["BinCounts"] = vector(counts)
    result = call.finish([axes.adopt(made)], nargout)
    if categories is not None:
        axes.name_ticks("Y" if made["Orientation"] == "horizontal" else "X", categories)
    return result


def _centred_bins(values: np.ndarray, bins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centres and the edges of `hist`'s bins, from their number or their centres."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    if len(bins) > 1:
        inner = bins[:-1] + np.diff(bins) / 2
        return bins, np.array(
            [min(2 * bins[0] - inner[0], low), *inner, max(2 * bins[-1] - inner[-1], high)]
        )
    count = max(int(bins[0]), 1)
    check_size((count, 4))
    if low == high:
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
    values = numbers(data[0])
    columns = values.reshape(1, -1) if is_vector(values) or not values.size else values.T
    centres, edges = _centred_bins(values, vector(data[1]) if len(data) == 2 else np.array([10]))
    counts = np.array([_count(column, edges) for column in columns])
    if nargout:
        return (counts, centres) if len(counts) == 1 else (counts.T, centres[:, None])
    axes = call.axes().prepare(Box=True, CLim=np.array([1.0, max(len(counts), 2)]))
    share = 1 if len(counts) == 1 else 0.8
    for number, heights in enumerate(counts):
        fractions = (1 - share) / 2 + share * (number + np.array([0, 0, 1, 1])) / len(counts)
        x = edges[:-1] + np.outer(fractions, np.diff(edges))
        colours = np.full((1, len(heights)), number + 1.0)
        axes.add(
            "patch", XData=x, YData=np.outer([0, 1, 1, 0], heights), CData=colours, FaceColor="flat"
        )
    return None


def histfit(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a histogram with the normal curve that fits it."""
    call = Call(session, args)
    call.flag("normal")
    data = call.data(most=2)
    call.check_done()
    values = vector(data[0])[~np.isnan(vector(data[0]))]
    bins = vector(data[1]) if len(data) == 2 and numel(data[1]) else np.ceil([np.sqrt(len(values))])
    centres, edges = _centred_bins(values, bins)
    axes = call.axes().prepare(Box=True)
    bars = add_bars(axes, centres, [_count(values, edges)], BarWidth=1.0)
    z, deviation = np.linspace(-3, 3, 100), values.std(ddof=1)
    heights = (
        len(values) * (edges[1] - edges[0]) * np.exp(-z * z / 2) / (deviation * np.sqrt(2 * np.pi))
    )
    curve = add_line(
        axes, (values.mean() + deviation * z, heights), Color=(1.0, 0, 0), LineWidth=2.0
    )
    return call.finish([*bars, curve], nargout)
