"""Gives a dendrogram that lies on its side SPSS's axis, from 0 to 25."""

from __future__ import annotations

from typing import Any

from matplotlib import pyplot, rcParams
from matplotlib.axes import Axes

from matclust.plot.canvas import axes_in


def axes_for(parent: Any, leaves: int) -> Axes:
    """As `axes_in`, but a figure that has to be made is tall enough for the leaves' labels."""
    if parent is None and not pyplot.get_fignums():
        width, height = rcParams["figure.figsize"]
        pyplot.figure(figsize=(width, max(height, min(1.2 + 0.15 * leaves, 16))))
    return axes_in(parent)


def rescaled_axis(axes: Axes, method: str, cut: float | None) -> None:
    """Put the first leaf and the axis at the top, and mark any cut."""
    axes.set_ylim(max(axes.get_ylim()), min(axes.get_ylim()))
    axes.set(xlim=(0, 25.5), xticks=range(0, 26, 5), xlabel="Rescaled Distance Cluster Combine")
    axes.set_title(f"Dendrogram using {method}", loc="right", fontsize=10, weight="bold")
    axes.xaxis.set_ticks_position("top")
    axes.xaxis.set_label_position("top")
    axes.spines["top"].set_visible(True)
    axes.spines["bottom"].set_visible(False)
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)
    if cut is not None:
        axes.axvline(cut, color="0.35", linestyle="--", linewidth=1)
