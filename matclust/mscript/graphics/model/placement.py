"""Where axes lie. A box is (left, bottom, width, height), as fractions of the figure."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

PIXELS_PER = {"pixels": 1.0, "inches": 96.0, "centimeters": 96 / 2.54, "points": 96 / 72}

_WHOLE = (0.13, 0.11, 0.775, 0.815)
# The share of a cell that is left between neighbours, across and down.
_GAPS = {
    "loose": (0.24, 0.28),
    "normal": (0.24, 0.28),
    "compact": (0.14, 0.18),
    "tight": (0.08, 0.1),
    "none": (0.0, 0.0),
}


class Tile(NamedTuple):
    """A block of cells in a grid. Rows count from the top, and from 0."""

    rows: int
    columns: int
    row: float = 0
    column: float = 0
    height: float = 1
    width: float = 1
    spacing: str = "loose"

    def box(self) -> np.ndarray:
        """The axes' Position."""
        left, bottom, width, height = _WHOLE
        gap_x, gap_y = _GAPS[self.spacing]
        cell_x, cell_y = width / (self.columns - gap_x), height / (self.rows - gap_y)
        return np.array(
            [
                left + self.column * cell_x,
                bottom + (self.rows - self.row - self.height) * cell_y,
                (self.width - gap_x) * cell_x,
                (self.height - gap_y) * cell_y,
            ]
        )

    def outer_box(self) -> np.ndarray:
        """The room for the axes with their labels."""
        left, bottom, width, height = box = self.box()
        gap_x, gap_y = _GAPS[self.spacing]
        between_x, between_y = box[2:] / (self.width - gap_x, self.height - gap_y) * (gap_x, gap_y)
        x0 = left - 0.85 * between_x if self.column else 0
        x1 = left + width + 0.15 * between_x if self.column + self.width < self.columns else 1
        y0 = bottom - 0.6 * between_y if self.row + self.height < self.rows else 0
        y1 = bottom + height + 0.4 * between_y if self.row else 1
        return np.array([x0, y0, x1 - x0, y1 - y0])


def overlap(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two boxes share more than an edge."""
    shared = np.minimum(a[:2] + a[2:], b[:2] + b[2:]) - np.maximum(a[:2], b[:2])
    return bool((shared > 1e-6).all())


def inner_box(outer: np.ndarray) -> np.ndarray:
    """The Position of axes that have this OuterPosition."""
    return np.append(outer[:2], [0, 0]) + np.tile(outer[2:], 2) * _WHOLE
