"""MATLAB's choice among pairs at the same distance, as fitted to its stored outputs.

The live clusters stand in a list, at first in row order. Of the closest pairs, those that hold
the newest merged cluster go first, and of those the last in `pdist` order of list positions.
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.simd import LANES, any_lane, load


@inlined
def take_places(
    at: np.ndarray, position: np.ndarray, head: int, a: int, b: int, merged: int
) -> int:
    """Give `merged` the later position of a and b, and the list's head the earlier one.

    Returns the cluster that moved from the head, or -1 if that was a or b.
    """
    earlier, later = min(position[a], position[b]), max(position[a], position[b])
    at[later], position[merged] = merged, later
    if earlier == head:
        return -1
    moved = at[head]
    at[earlier], position[moved] = moved, earlier
    return moved


@inlined
def last_marked(marks: np.ndarray, first: int, last: int) -> int:
    """The highest position from `first` to `last` with a mark, or one below `first`."""
    while last - LANES >= first and not any_lane(load(marks, last - LANES + 1) > 0.0):
        last -= LANES
    while last >= first and not marks[last] > 0:
        last -= 1
    return last
