"""The loop behind an agglomeration schedule."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel


@kernel
def trace_stages(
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
