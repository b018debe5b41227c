"""The steps of fuzzy c-means, from which scripts build their own variants."""

from __future__ import annotations

import numpy as np

import matclust
from matclust.mscript.library._args import matrix, sizes
from matclust.mscript.values import Value, shape_of, to_float


def initfcm(count: Value, n: Value) -> np.ndarray:
    shares = np.reshape(matclust.rand(count, n, nargout=1), sizes([count, n]))
    return shares / shares.sum(axis=0)


def distfcm(centres: Value, x: Value) -> np.ndarray:
    distances = matclust.pdist2(matrix(centres), matrix(x), nargout=1)
    return np.reshape(distances, (shape_of(centres)[0], -1))


def stepfcm(x: Value, shares: Value, count: Value, exponent: Value) -> tuple[Value, ...]:
    """New memberships, the centres that gave them, and the objective under the old ones."""
    weights = matrix(shares) ** to_float(exponent)
    centres = weights @ matrix(x) / weights.sum(axis=1, keepdims=True)
    distances = distfcm(centres, x)
    closeness = distances ** (-2 / (to_float(exponent) - 1))
    return closeness / closeness.sum(axis=0), centres, (distances**2 * weights).sum()
