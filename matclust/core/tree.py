"""The record of a hierarchy."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Tree(NamedTuple):
    """n - 1 links in merge order. Leaves are nodes 0 to n - 1, and link i makes node n + i."""

    children: np.ndarray  # (n - 1, 2), int64
    heights: np.ndarray  # (n - 1,), float64

    @property
    def leaves(self) -> int:
        """The number of observations."""
        return len(self.heights) + 1
