"""A tree told stage by stage, as SPSS's agglomeration schedule tells it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust.hierarchy._tree import Tree


class Schedule(NamedTuple):
    """One row a link. Adding 1 to any of the integers gives SPSS's figure, its 0 for none too."""

    combined: np.ndarray  # (n - 1, 2): the lowest leaf of each cluster joined, the lower first
    coefficients: np.ndarray  # (n - 1,): the tree's heights
    first_appears: np.ndarray  # (n - 1, 2): the stage that built each of the two, or -1 for a leaf
    next_stage: np.ndarray  # (n - 1,): the stage at which the result merges again, or -1


def schedule(tree: Tree) -> Schedule:
    """The agglomeration schedule of `tree`.

    >>> schedule(Tree(np.array([[1, 2], [0, 3]]), np.array([1.0, 4.0]))).first_appears.tolist()
    [[-1, -1], [-1, 0]]
    """
    stages = len(tree.heights)
    combined, first_appears = np.empty((2, stages, 2), np.int64)
    next_stage = np.full(stages, -1, np.int64)
    _trace_stages(tree.children, combined, first_appears, next_stage)
    return Schedule(combined, tree.heights, first_appears, next_stage)


@kernel
def _trace_stages(
    children: np.ndarray, combined: np.ndarray, first_appears: np.ndarray, next_stage: np.ndarray
) -> None:
    """Name each link's children by their lowest leaves, and chain the links to one another."""
    leaves = len(children) + 1
    for stage in range(leaves - 1):
        a, b = children[stage, 0], children[stage, 1]
        made_a, made_b = max(a - leaves, -1), max(b - leaves, -1)
        if made_a >= 0:
            a = combined[made_a, 0]
            next_stage[made_a] = stage
        if made_b >= 0:
            b = combined[made_b, 0]
            next_stage[made_b] = stage
        side = 0 if a < b else 1
        combined[stage, side], combined[stage, 1 - side] = a, b
        first_appears[stage, side], first_appears[stage, 1 - side] = made_a, made_b
