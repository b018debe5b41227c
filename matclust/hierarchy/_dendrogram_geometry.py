"""A dendrogram's coordinates and colours, which need no plotting library."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from matclust.hierarchy._layout import Layout


class Drawing(NamedTuple):
    """What a call of dendrogram asks to be drawn."""

    layout: Layout
    side: str  # The root's.
    labels: list[str]  # In drawn order.
    named: bool  # Whether the labels are the caller's, and not numbers.
    colours: list[Any]  # The last is for no group.
    groups: np.ndarray  # Each node's place in `colours`.
    cut: float | None  # The height at which to draw a line across.
    markers: bool


def link_coordinates(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """The four corners of each link: their places along the leaf axis, and their heights."""
    tree = layout.tree
    corners = tree.children[:, [0, 0, 1, 1]]
    heights = np.append(np.zeros(tree.leaves), tree.heights)[corners]
    heights[:, 1:3] = tree.heights[:, None]
    return layout.positions()[corners], heights


def height_limits(layout: Layout) -> tuple[float, float]:
    """The range of the height axis."""
    heights = layout.tree.heights[np.isfinite(layout.tree.heights)]
    low, high = (heights.min(), heights.max()) if len(heights) else (0.0, 0.0)
    margin = (high - low) / 20
    return (max(low - margin, 0), high + margin) if margin else (0, 1.05 * high or 1)
