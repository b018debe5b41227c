"""The four axioms of a metric, tested on a square matrix."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import parallel_for
from matclust.distance import _ismetric_kernels as triangles


def broken_axiom(D: np.ndarray, slack: float) -> str:
    """The first axiom that D breaks by more than a share `slack`, with its rows; or ''."""

    def d(i: int, j: int) -> str:
        return f"D({i + 1},{j + 1}) = {D[i, j]:.12g}"

    def first(marks: np.ndarray) -> tuple[int, int] | None:
        return divmod(int(marks.argmax()), len(D)) if marks.any() else None

    if at := first(~(D >= 0)):
        return f"Non-negativity fails for rows {at[0] + 1} and {at[1] + 1}: {d(*at)}."
    if at := first((D == 0) != np.eye(len(D), dtype=bool)):
        i, j = at
        if i == j:
            return f"Identity fails for row {i + 1}, which is not at zero from itself: {d(i, i)}."
        return (
            f"Identity (zero only between equals) fails for rows {i + 1} and {j + 1}: {d(i, j)}. "
            "If they are the same observation, leave one out."
        )
    if at := first(np.minimum(D, D.T) * (1 + slack) < D):
        i, j = sorted(at)
        return f"Symmetry fails for rows {i + 1} and {j + 1}: {d(i, j)}, but {d(j, i)}."
    n, found = len(D), np.empty(len(D), np.int64)
    parallel_for(triangles.shortcuts, n, n**3 / 2 / 8, D, 1 + slack, found, label="ismetric")
    if (found < 0).all():
        return ""
    i = int((found >= 0).argmax())
    j = int(found[i])
    k = int((D[i] / 2 + D[j] / 2).argmin())
    return (
        f"The triangle inequality fails for rows {i + 1}, {k + 1} and {j + 1}: {d(i, j)} is more "
        f"than {d(i, k)} plus {d(k, j)}."
    )
