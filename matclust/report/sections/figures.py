"""The report's pictures, each as the bytes of a PNG file as wide as a page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from matclust._compat.tables import printable, width
from matclust.hierarchy._dendrogram_plot import TreePicture
from matclust.hierarchy._layout import Layout
from matclust.plot.canvas import new_axes
from matclust.plot.fonts import text_style
from matclust.plot.styles import COLOURS

WIDTH = 6.8  # Inches.
_MOST_BADGES = 30
_GREY, NOISE_COLOUR = "#444444", "#888888"
_LOOK = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "savefig.dpi": 200,
    "figure.dpi": 200,
}


@contextmanager
def report_look() -> Iterator[None]:
    """Draw alike whatever the user's matplotlibrc says, but for its fonts."""
    usual = {
        key: rcParamsDefault[key]
        for key in rcParams
        if key != "backend" and not key.startswith("font.")
    }
    with rc_context(usual | _LOOK):  # type: ignore[arg-type]
        yield


def png(figure: Any) -> bytes:
    """The figure as a file."""
    file = BytesIO()
    figure.savefig(file, format="png", pil_kwargs={"compress_level": 3})
    return file.getvalue()


def _name_axes(axes: Axes, x: str, y: str = "") -> None:
    axes.set_xlabel(x, **text_style([x]))
    axes.set_ylabel(y, **text_style([y]))


def _badge(axes: Axes, x: float, y: float, number: int, colour: str, raised: float = 0) -> None:
    """A cluster's number, which tells it apart in black and white too."""
    box = {"boxstyle": "circle,pad=0.22", "facecolor": "white", "edgecolor": colour, "lw": 1.3}
    look: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": 8, "bbox": box}
    axes.annotate(str(number), (x, y), (0, raised), textcoords="offset points", zorder=4, **look)


def tree_picture(
    layout: Layout,
    groups: np.ndarray,
    colours: Sequence[str],
    labels: Sequence[str],
    cut: float | None,
    axis: str,
) -> bytes:
    """A dendrogram that reads downwards. `groups` has each drawn node's cluster from 0, or -1."""
    n = len(labels)
    tree = layout.tree
    axes = new_axes(WIDTH, max(0.7 + n * (0.17 if n <= 40 else 0.135), 1.8))
    picture = TreePicture(axes, layout, "right")
    picture.span = (0, 1.04 * tree.heights.max() or 1)
    inks = [*colours, _GREY]
    for line in picture.links(inks, groups, separate=True):
        line.set_linewidth(1.3)
    picture.markers(inks, groups)
    if cut is not None:
        picture.cut(cut)
        stems = tree.children[groups[n:] < 0].ravel()
        stems = stems[groups[stems] >= 0]
        position = layout.positions()
        level = np.append(np.zeros(n), tree.heights)
        for node in stems.tolist():
            along, colour = position[node], colours[groups[node]]
            axes.plot([level[node], cut], [along, along], color=colour, linewidth=1.3)
            if len(colours) <= _MOST_BADGES:
                _badge(axes, cut, along, groups[node] + 1, colour)
    picture.finish(labels, named=True)
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0, pad=6, labelsize=9 if n <= 40 else 7.5)
    axes.spines["left"].set_visible(False)
    _name_axes(axes, axis)
    return png(axes.figure)


def evidence_picture(
    ks: Sequence[int], panels: Sequence[Mapping[str, Sequence[float]]], chosen: int, axis: str
) -> bytes:
    """Panels of named curves against k, side by side. The chosen k is marked on each last curve."""
    figure = Figure((WIDTH, 2.3), layout="constrained")
    # A k far from the others gets the next place, with a break in the line.
    places = np.cumsum([0, *np.minimum(np.diff(ks), 2)])
    for number, curves in enumerate(panels, 1):
        axes = figure.add_subplot(1, len(panels), number)
        for (name, values), colour in zip(curves.items(), (COLOURS[0], _GREY), strict=False):
            line = np.full(places[-1] + 1, np.nan)
            line[places] = values
            style = "s:" if axes.lines else "o-"
            axes.plot(line, style, color=colour, markersize=3.5, linewidth=1.2, label=name)
        names = list(curves)
        if len(names) > 1:
            for text in axes.legend(fontsize=8, frameon=False).get_texts():
                text.update(text_style(names))
        if chosen in ks:
            at = places[ks.index(chosen)]
            axes.axvline(at, color=COLOURS[1], linestyle="--", linewidth=0.9, zorder=1)
            axes.plot(at, line[at], "o", color=COLOURS[1], markersize=7)
        axes.set_xticks(places, list(map(str, ks)), rotation=90 * (max(ks) > 99 or len(ks) > 15))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        _name_axes(axes, axis, names[0])
    return png(figure)


def k_distance_picture(curve: np.ndarray, radius: float, names: tuple[str, str]) -> bytes:
    """The sorted k-distances, and the radius as a dashed line."""
    axes = new_axes(WIDTH, 2.6)
    axes.plot(np.linspace(0, 100, len(curve)), curve, color=COLOURS[0], linewidth=1.4)
    axes.axhline(radius, color=COLOURS[1], linestyle="--", linewidth=0.9)
    axes.set_ylim(0, 1.08 * max(min(curve[-1], 5 * radius), radius))
    _name_axes(axes, *names)
    return png(axes.figure)


def profile_picture(scores: np.ndarray, titles: Sequence[str], limit: float, axis: str) -> bytes:
    """A heat map of `scores`, which has a row a cluster, from -`limit` in blue to `limit`."""
    k, p = scores.shape
    titles = list(map(printable, titles))
    filled = min((0.5 + 0.075 * max(map(width, titles)) + 1.1 * k) / WIDTH, 1)
    centred = ConstrainedLayoutEngine(rect=((1 - filled) / 2, 0, filled, 1))
    figure = Figure((WIDTH, 0.7 + p * (0.28 if p <= 12 else 0.19)), layout=centred)
    axes, ends = figure.add_subplot(), 1.15 * limit  # The darkest shades are left unused.
    cells = axes.pcolormesh(
        np.arange(k + 1) - 0.5,
        np.arange(p + 1) - 0.5,
        scores.T.clip(-limit, limit),
        cmap="RdBu_r",
        vmin=-ends,
        vmax=ends,
        edgecolors="white",
    )
    if k <= 12:
        for (x, y), score in np.ndenumerate(scores):
            ink = "white" if abs(score) > 0.65 * limit else "black"
            text = f"{score:z.2f}".replace("-", "−")
            axes.text(x, y, text, ha="center", va="center", color=ink, size=8, in_layout=False)
    else:
        figure.colorbar(cells, aspect=4 + p, pad=0.02, ticks=[-limit, 0, limit])
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.set_xticks(range(k), [str(number + 1) for number in range(k)], size=9 if k <= 20 else 7)
    axes.set_yticks(range(p), titles, **text_style(titles))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    _name_axes(axes, axis)
    return png(figure)


def scatter_picture(
    points: np.ndarray,
    groups: np.ndarray,
    colours: Sequence[str],
    names: tuple[str, str],
    labels: Sequence[str] = (),
) -> bytes:
    """Points in a plane, in the colours of their clusters, which count from 0. Noise is less."""
    axes = new_axes(WIDTH, 3.6)
    size = float(np.clip(60 / np.sqrt(len(points)), 1.8, 6))
    axes.plot(*points[groups < 0].T, "x", color=NOISE_COLOUR, ms=0.8 * size, mew=0.8)
    sizes = np.bincount(groups[groups >= 0])
    for group in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
        own = points[groups == group]
        axes.plot(*own.T, "o", color=colours[group], ms=size, mew=0, alpha=0.8)
        if len(sizes) <= _MOST_BADGES:
            # Above a cluster that it would hide, or whose names it would.
            above = bool(labels) or len(own) < 10
            x, y = own[own[:, 1].argmax()] if above else own.mean(axis=0)
            _badge(axes, x, y, group + 1, colours[group], raised=11 * above)
    axes.margins(0.08 if labels else 0.04, 0.12)
    _label_points(axes, points, labels)
    _name_axes(axes, *names)
    return png(axes.figure)


def _label_points(axes: Axes, points: np.ndarray, labels: Sequence[str]) -> None:
    """Put each label under its point, unless it would cover another point or label."""
    inches = points / np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1) * (WIDTH - 0.6, 3.1)
    taken = [(x, y, 0.03) for x, y in inches]  # The centre and half the width of each.
    look: dict[str, Any] = {"ha": "center", "va": "top", "size": 7, **text_style(labels)}
    for label, point, (x, y) in zip(labels, points, inches - (0, 0.11), strict=False):
        half = 0.027 * width(label)
        if all(abs(x - at) > half + room or abs(y - level) > 0.1 for at, level, room in taken):
            axes.annotate(label, point, (0, -4), textcoords="offset points", color=_GREY, **look)
            taken.append((x, y, half))
