"""A tree told stage by stage, as SPSS's agglomeration schedule tells it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.hierarchy._tree import Tree
from matclust.spss._schedule_kernels import trace_stages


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
    trace_stages(tree.children, combined, first_appears, next_stage)
    return Schedule(combined, tree.heights, first_appears, next_stage)
