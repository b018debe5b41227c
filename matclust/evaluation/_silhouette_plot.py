"""Draws silhouette values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

from matclust._compat.tables import printable
from matclust.plot.canvas import axes_in, make_room
from matclust.plot.fonts import text_style
from matclust.plot.styles import COLOURS

_MOST_BARS = 2000  # In a cluster. More would be thinner than a pixel, so they are merged.
_MOST_LABELS = 30


def draw_silhouette(
    values: np.ndarray, codes: np.ndarray, names: Sequence[str], parent: Any = None
) -> Any:
    """Draw a bar a row, longest first in each cluster, and return the figure. -1 is no cluster."""
    values = np.nan_to_num(values[codes >= 0])
    codes = codes[codes >= 0]
    ordered = values[np.lexsort((-values, codes))]
    sizes = np.bincount(codes)
    gap = max(len(values) // max(50, 2 * len(sizes)), 1)
    starts = np.cumsum(sizes) - sizes
    tops = starts + gap * np.arange(1, len(sizes) + 1)
    outlines = []
    for start, size, top in zip(starts, sizes, tops, strict=True):
        edges = np.linspace(0, size, min(size, _MOST_BARS) + 1).round().astype(np.int64)
        lengths = ordered[start + edges[:-1]]
        lengths[-1] = ordered[start + size - 1]
        outlines.append(np.column_stack([[0, *lengths.repeat(2), 0], top + edges.repeat(2)]))
    axes = axes_in(parent)
    axes.add_collection(PolyCollection(outlines, facecolors=COLOURS[0], linewidths=0))
    axes.set(
        xlim=(min(values.min(), 0) - 0.05, 1.05),
        ylim=(tops[-1] + sizes[-1] + gap, 0),
        xlabel="Silhouette Value",
        ylabel="Cluster",
    )
    every = -(-len(sizes) // _MOST_LABELS)
    labels = list(map(printable, names[::every]))
    axes.set_yticks((tops + sizes / 2)[::every], labels, **text_style(labels))
    make_room(axes)
    return axes.figure
