"""Keeps, through Boruvka's rounds, what each point knows of its nearest point in another part."""

from __future__ import annotations

import numpy as np

from matclust.kernels.jit import kernel


@kernel
def recall(
    costs: np.ndarray,
    ends: np.ndarray,
    part: np.ndarray,
    floor: np.ndarray,
    end: np.ndarray,
    best: np.ndarray,
    count: np.ndarray,
) -> None:
    """Move each point on to the first of its listed neighbours that is in another part.

    `end` is that neighbour, and `floor` its cost. Once the list is spent, `end` is -1 and `floor`
    a lower bound. `best` gets each part's cheapest known edge, and `count` its points.
    """
    best[:], count[:] = np.inf, 0
    for point in range(len(end)):
        own = part[point]
        count[int(own)] += 1
        if end[point] >= 0 and part[end[point]] == own:
            end[point] = -1
            for place in range(costs.shape[1]):
                if part[ends[point, place]] != own:
                    end[point] = ends[point, place]
                    break
            floor[point] = max(floor[point], costs[point, place])
        if end[point] >= 0:
            best[int(own)] = min(best[int(own)], floor[point])


@kernel
def in_doubt(
    part: np.ndarray,
    floor: np.ndarray,
    best: np.ndarray,
    stride: int,
    points: np.ndarray,
    bars: np.ndarray,
) -> int:
    """List those of every `stride`-th point that may beat their part's best edge, and its cost."""
    count = 0
    for point in range(0, len(floor), stride):
        points[count], bars[count] = point, best[int(part[point])]
        count += floor[point] < bars[count]
    return count


@kernel
def learn(
    points: np.ndarray,
    costs: np.ndarray,
    ends: np.ndarray,
    part: np.ndarray,
    floor: np.ndarray,
    end: np.ndarray,
    best: np.ndarray,
) -> None:
    """Take in the results of searches. One that found nothing has raised its point's floor."""
    for row in range(len(points)):
        point = points[row]
        floor[point], end[point] = costs[row, 0], ends[row, 0]
        best[int(part[point])] = min(best[int(part[point])], costs[row, 0])
