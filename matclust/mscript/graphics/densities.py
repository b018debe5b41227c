"""Pictures of where points lie thickly: counts over two variables, and swarms."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.bars import add_blocks
from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.lines import GRID, IN_3D
from matclust.mscript.graphics.model.properties import bad_argument, choice, numbers, switch, vector
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Cell, Value, cell, normal, to_float, to_int

_BAR_FACE = (0.75, 0.85, 0.95)


def _even_bins(x: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Centres, and the bin of each value."""
    finite = x[np.isfinite(x)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    if low == high:
        low, high = low - count // 2 - 0.5, high + (count + 1) // 2 - 0.5
    edges = low + (high - low) / count * np.arange(count + 1)
    return (edges[:-1] + edges[1:]) / 2, edges[1:-1].searchsorted(x)


def _bins_at_centres(x: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return centres, ((centres[:-1] + centres[1:]) / 2).searchsorted(x)


def _bins_from_edges(x: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last bin holds the values on the last edge. Those outside get -1."""
    widths = np.diff(edges)
    bins = np.where(x <= edges[-1], edges.searchsorted(x, "right") - 1, -1)
    return edges + np.append(widths, widths[-1]) / 2, bins


def hist3(*args: Value, session: Session, nargout: int) -> Value:
    """Count the rows of a two-column matrix in a grid of bins, or draw the counts."""
    call = Call(session, args)
    edges, bins = call.option("Edges", exact=True), call.option("Ctrs", call.option("Nbins"))
    coloured = choice(call.option("CDataMode", "manual"), ("auto", "manual"), "CDataMode") == "auto"
    data, *rest = call.data(most=2)
    X, bins = numbers(data), rest[0] if rest else np.full((1, 2), 10.0) if bins is None else bins
    parts = bins if edges is None else edges
    parts = parts.items() if type(parts) is Cell else list(vector(parts))
    if X.shape[1:] != (2,) or len(parts) != 2:
        raise bad_argument(
            "hist3 needs two columns, and bins for each.", "hist3 需要两列数据，及各自的分箱。"
        )
    X = X[~np.isnan(X).any(axis=1)]
    place = _bins_at_centres if edges is None else _bins_from_edges
    (xs, i), (ys, j) = (
        _even_bins(x, to_int(float(part))) if type(part) is np.float64 else place(x, vector(part))
        for x, part in zip(X.T, parts, strict=True)
    )
    check_size((len(xs), len(ys)))
    counts, inside = np.zeros((len(xs), len(ys))), (i >= 0) & (j >= 0)
    np.add.at(counts, (i[inside], j[inside]), 1)
    if nargout:
        call.check_done()
        return counts, cell([xs, ys])
    axes = call.axes().prepare(**IN_3D, **GRID, XLimitMethod="tight", YLimitMethod="tight")
    widths = [np.diff(centres).min() if len(centres) > 1 else 1.0 for centres in (xs, ys)]
    x, y = (each.ravel() for each in np.meshgrid(xs, ys, indexing="ij"))
    shades = counts.ravel()
    blocks = add_blocks(axes, x, y, shades, widths, shades)
    if not coloured:
        blocks.values["FaceColor"] = _BAR_FACE
    return call.finish([blocks], 0)


def histogram2(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the counts of pairs in a grid of bins, as blocks or as coloured tiles."""
    call = Call(session, args)
    style = choice(call.option("DisplayStyle", "bar3"), ("bar3", "tile"), "DisplayStyle")
    show_empty = switch(call.option("ShowEmptyBins", False), "ShowEmptyBins")
    counts, *edges = session.call("histcounts2", *call.data(least=2, most=4), nargout=3)
    counts, (xs, ys) = numbers(counts), map(vector, edges)
    i, j = np.nonzero((counts > 0) | show_empty)
    if style == "tile":
        axes = call.axes().prepare(Box=True, XLimitMethod="tight", YLimitMethod="tight")
        x, y = xs[np.add.outer([0, 1, 1, 0], i)], ys[np.add.outer([0, 0, 1, 1], j)]
        made = axes.add("patch", XData=x, YData=y, CData=counts[i, j][None], FaceColor="flat")
    else:
        axes = call.axes().prepare(**IN_3D, **GRID)
        x, y = (xs[i] + xs[i + 1]) / 2, (ys[j] + ys[j + 1]) / 2
        widths = [np.diff(xs).min(), np.diff(ys).min()]
        made = add_blocks(axes, x, y, counts[i, j], widths, counts[i, j])
        made.values["FaceColor"] = axes.next_colour()
    return call.finish([made], nargout)


def _swarm_offsets(y: np.ndarray) -> np.ndarray:
    """From -1/2 to 1/2, and wider where `y` is denser. They take no random numbers."""
    known = y[np.isfinite(y)]
    counts, edges = np.histogram(known, 15)
    smooth = np.convolve(counts, [1, 2, 3, 2, 1], "same")
    density = np.interp(y, (edges[:-1] + edges[1:]) / 2, smooth / max(smooth.max(), 1))
    scattered = (y.argsort().argsort() * (np.sqrt(5) - 1) / 2 + 0.5) % 1 - 0.5
    return scattered * density


def swarmchart(*args: Value, session: Session, nargout: int) -> Value:
    """A scatter plot whose points at each x are spread sideways."""
    call = Call(session, args)
    width = call.option("XJitterWidth", exact=True)
    call.ignore("XJitter")
    target: list[Any] = [call.target] if call.target else []
    made = session.call("scatter", *target, *call.args)[0]
    for points in call.scene.handles(normal(made)):
        x, y = points["XData"], points["YData"]
        places, offsets = np.unique(x[np.isfinite(x)]), np.zeros(len(x))
        for place in places:
            offsets[x == place] = _swarm_offsets(y[x == place])
        gap = np.diff(places).min() if len(places) > 1 else 1.0
        points.values["XData"] = x + offsets * (0.9 * gap if width is None else to_float(width))
    return made if nargout else None
