"""Rows that lie far from all the others."""

from __future__ import annotations

import re

import numpy as np

# The gap around a far outlier, as a multiple of the typical row's distance from the centre.
GAP = 3
_TRIMMED = 0.05
_FEWEST_ROWS = 8
_MOST_OUTLIERS = 20
_ROWS_FOR_SCALE = 10_000
_NINES = re.compile(r"-?99+(?:\.9+)?")


def far_outliers(values: np.ndarray) -> np.ndarray:
    """The rows that have an empty gap around them, but for a companion or two. Farthest first.

    Each column is scaled by its winsorised standard deviation, which an outlier cannot inflate.

    >>> far_outliers(np.array([[1.0], [2], [3], [2], [90], [11], [12], [13], [12]]))
    array([4])
    """
    n, p = values.shape
    if n < _FEWEST_ROWS:
        return np.empty(0, np.int64)
    scores = _robust_scores(values)
    radius = np.sqrt(np.einsum("ij,ij->i", scores, scores))
    gap = GAP * np.sqrt(p)
    companions = min(n // 25, 2)
    candidates = np.flatnonzero(radius > gap)
    candidates = candidates[np.argsort(-radius[candidates], kind="stable")[:_MOST_OUTLIERS]]
    isolated = []
    for row in candidates.tolist():
        # By the triangle inequality, only rows about as far out can be within the gap.
        near = scores[np.abs(radius - radius[row]) <= gap]
        neighbours = np.count_nonzero(np.linalg.norm(near - scores[row], axis=1) <= gap) - 1
        if neighbours <= companions:
            isolated.append(row)
    return np.array(isolated, np.int64)


def _robust_scores(values: np.ndarray) -> np.ndarray:
    values = values / np.maximum(np.abs(values).max(axis=0), 1e-300)  # Squares must not overflow.
    ordered = np.sort(values[:: len(values) // _ROWS_FOR_SCALE + 1], axis=0)
    trimmed = int(np.ceil(_TRIMMED * len(ordered)))
    winsorised = ordered.clip(ordered[trimmed], ordered[-1 - trimmed])
    # A column of nearly all one value has no winsorised spread.
    flat = winsorised[0] == winsorised[-1]
    scale = winsorised.std(axis=0)
    scale[flat] = values[:, flat].std(axis=0)
    return (values - winsorised.mean(axis=0)) / np.maximum(scale, 1e-100)


def far_code(values: np.ndarray) -> float | None:
    """A value such as 99 or -999 that lies far from all the others, if there is one."""
    for end in (values.max(), values.min()):
        if _NINES.fullmatch(f"{end:.10g}"):
            rest = values[values != end]
            if len(rest) > 5 and np.abs(rest - end).min() > 3 * np.ptp(rest) > 0:
                return float(end)
    return None
