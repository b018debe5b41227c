"""Draws a criterion against the number of clusters."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from matclust.plot.canvas import axes_in, make_room
from matclust.plot.styles import COLOURS


def draw_criterion(
    parent: Any,
    ks: np.ndarray,
    values: np.ndarray,
    errors: np.ndarray | None,
    best: int | None,
    name: str,
) -> Line2D:
    """Draw the values, with any error bars and a ring round the best, and return their line."""
    axes = axes_in(parent)
    order = ks.argsort(kind="stable")
    (line,) = axes.plot(ks[order], values[order], "o-", color=COLOURS[0], markersize=4)
    if errors is not None:
        axes.errorbar(ks, values, errors, fmt="none", color=COLOURS[0], capsize=3)
    if best is not None:
        axes.plot(ks[best], values[best], "o", color=COLOURS[1], markersize=14, fillstyle="none")
    axes.set(xlabel="Number of Clusters", ylabel=f"{name} Values")
    axes.set_xlim(ks.min() - 0.5, ks.max() + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    make_room(axes)
    return line
