"""Histograms of two variables."""

from __future__ import annotations

import numpy as np

from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.histograms import centred_bins
from matclust.mscript.graphics.model.properties import bad_argument, numbers, switch, vector
from matclust.mscript.graphics.primitives import IN_3D, TIGHT, add_blocks
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Cell, Value, cell, normal
from matclust.plot.colormaps import COLORMAPS

_BAR_FACE = (0.75, 0.85, 0.95)


def _bins_at_centres(x: np.ndarray, bins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centres, from themselves or their number, and the bin of each value."""
    centres, edges = centred_bins(x, bins)
    return centres, edges[1:-1].searchsorted(x)


def _bins_from_edges(x: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last bin holds the values on the last edge. Those outside get -1."""
    widths = np.diff(edges)
    bins = np.where(x <= edges[-1], edges.searchsorted(x, "right") - 1, -1)
    return edges + np.append(widths, widths[-1]) / 2, bins


def hist3(*args: Value, session: Session, nargout: int) -> Value:
    """Count the rows of a two-column matrix in a grid of bins, or draw the counts."""
    call = Call(session, args)
    edges, bins = call.option("Edges", exact=True), call.option("Ctrs", call.option("Nbins"))
    coloured = call.word("CDataMode", "manual", "auto") == "auto"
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
    (xs, i), (ys, j) = map(place, X.T, (vector(normal(part)) for part in parts))
    check_size((len(xs), len(ys)))
    counts, inside = np.zeros((len(xs), len(ys))), (i >= 0) & (j >= 0)
    np.add.at(counts, (i[inside], j[inside]), 1)
    if nargout:
        call.check_done()
        return counts, cell([xs, ys])
    axes = call.axes().prepare(**IN_3D, **TIGHT)
    widths = [np.diff(centres).min() if len(centres) > 1 else 1.0 for centres in (xs, ys)]
    x, y = (each.ravel() for each in np.meshgrid(xs, ys, indexing="ij"))
    blocks = add_blocks(axes, (x, y, counts.ravel()), widths, counts.ravel())
    if not coloured:
        blocks.values["FaceColor"] = _BAR_FACE
    return call.finish([blocks], 0)


def histogram2(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the counts of pairs in a grid of bins, as blocks or as coloured tiles."""
    call = Call(session, args)
    style = call.word("DisplayStyle", "bar3", "tile")
    show_empty = switch(call.option("ShowEmptyBins", False), "ShowEmptyBins")
    scaling = call.word("Normalization", "count", "probability", "pdf")
    bins = [] if (given := call.option("NumBins")) is None else [given]
    counts, *edges = session.call("histcounts2", *call.data(least=2, most=4), *bins, nargout=3)
    counts, (xs, ys) = numbers(counts), map(vector, edges)
    if scaling != "count":
        counts = (
            counts / counts.sum() / (np.outer(np.diff(xs), np.diff(ys)) if scaling == "pdf" else 1)
        )
    i, j = np.nonzero((counts > 0) | show_empty)
    if style == "tile":
        axes = call.axes().prepare(Box=True, **TIGHT)
        x, y = xs[np.add.outer([0, 1, 1, 0], i)], ys[np.add.outer([0, 0, 1, 1], j)]
        made = axes.add("patch", XData=x, YData=y, CData=counts[i, j][None], FaceColor="flat")
    else:
        axes = call.axes().prepare(**IN_3D)
        tops = (xs[i] + xs[i + 1]) / 2, (ys[j] + ys[j + 1]) / 2, counts[i, j]
        made = add_blocks(axes, tops, [np.diff(xs).min(), np.diff(ys).min()], counts[i, j])
        made.values["FaceColor"] = axes.next_colour()
    return call.finish([made], nargout)


def binscatter(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the counts of pairs as blue tiles, with a colour bar."""
    call = Call(session, args)
    axes, look = call.axes(), ("DisplayStyle", "tile", "EdgeColor", "none")
    made = histogram2(axes, *call.args, *look, session=session, nargout=nargout)
    axes.set("Colormap", COLORMAPS["sky"](256))
    session.call("colorbar", axes, nargout=0)
    return made
