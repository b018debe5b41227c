"""k-means' online phase: the next row whose move alone would lower the total."""

from __future__ import annotations

from functools import cache

import numpy as np

from matclust._runtime.jit import Kernel, kernel
from matclust._runtime.simd import (
    LANES,
    absolute,
    any_lane,
    first_lane,
    lane,
    lane_numbers,
    load,
    maximum,
    minimum,
    reduce_min,
    splat,
    sqrt,
    where,
)
from matclust.partition._kmeans.centres import DOWN, UP

MEAN, DIRECTION, MEDIAN = range(3)  # What a centre is.


@cache
def move_finder(centre: int) -> Kernel:
    """The kernel that looks for a move, for one kind of centre."""

    def next_move(
        X: np.ndarray,
        labels: np.ndarray,
        low: np.ndarray,
        high: np.ndarray,
        sizes: np.ndarray,
        safe: np.ndarray,
        drift: float,
        start: int,
        stop: int,
    ) -> tuple[int, int]:
        """The first such row from `start` and its best cluster, or `stop` and -1.

        Each cluster is a column. `low` and `high` hold its two middle values, or `low` its mean,
        or the sum of its unit rows. A column of NaN is no cluster. With means, a row is passed over
        until `drift`, which bounds how far any gain has changed in all, reaches its `safe`.
        """
        p, width = low.shape
        for row in range(start, stop):
            if safe[np.uint64(row)] > drift:
                continue
            own, best, target, saved = labels[row], np.inf, -1, 0.0
            if sizes[own] < 2:
                continue
            for left in range(0, width, LANES):
                first, second = splat(0.0), splat(0.0)
                for column in range(p):
                    x, value = np.float64(X[row, column]), load(low, column * width + left)
                    if centre == MEAN:
                        first = first + (value - x) * (value - x)
                    elif centre == DIRECTION:
                        first, second = first + value * x, second + value * value
                    else:
                        under, over = value - x, x - load(high, column * width + left)
                        first = first + maximum(0.0, maximum(under, over))
                        second = second - minimum(under, over)
                size = load(sizes, left)
                if centre == MEAN:
                    join, leave = first * size / (size + 1.0), first * size / (size - 1.0)
                elif centre == DIRECTION:
                    join = 1.0 + sqrt(second) - sqrt(absolute(second + 2.0 * first + 1.0))
                    leave = 1.0 - sqrt(second) + sqrt(absolute(second - 2.0 * first + 1.0))
                    join = join + 1e-14 * size
                else:
                    join, leave = first, second
                if left <= own < left + LANES:
                    saved = lane(leave, own - left)
                join = where(lane_numbers() == own - left, np.inf, minimum(join, np.inf))
                if any_lane(join < best):
                    best = reduce_min(join)
                    target = left + first_lane(join == best)
            if best < saved * (1 - 1e-12):  # A gain that is only rounding could go round forever.
                return row, target
            if centre == MEAN:
                safe[row] = (np.sqrt(best) + drift) * DOWN - np.sqrt(saved) * UP
        return stop, -1

    return kernel(next_move)
