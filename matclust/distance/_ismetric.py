"""The four axioms of a metric, tested on a square matrix."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES, load_before, minimum, reduce_min, splat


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
    parallel_for(_find_shortcuts, n, n**3 / 2 / 8, D, 1 + slack, found, label="ismetric")
    if (found < 0).all():
        return ""
    i = int((found >= 0).argmax())
    j = int(found[i])
    k = int((D[i] / 2 + D[j] / 2).argmin())
    return (
        f"The triangle inequality fails for rows {i + 1}, {k + 1} and {j + 1}: {d(i, j)} is more "
        f"than {d(i, k)} plus {d(k, j)}."
    )


@kernel
def _find_shortcuts(
    D: np.ndarray, stretch: float, found: np.ndarray, start: int, stop: int
) -> None:
    """For each row, the first later one that is nearer by way of a third, or -1."""
    n = len(D)
    for i in range(start, stop):
        found[i] = -1
        for j in range(i + 1, n):
            shortest = splat(np.inf)
            for at in range(0, n, LANES):
                legs = load_before(D, i * n, at, n, np.inf) + load_before(D, j * n, at, n, np.inf)
                shortest = minimum(legs, shortest)
            if reduce_min(shortest) * stretch < D[i, j]:
                found[i] = j
                break
