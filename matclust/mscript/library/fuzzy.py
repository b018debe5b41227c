"""Membership functions, and the steps from which scripts build their variants of fuzzy c-means."""

from __future__ import annotations

import numpy as np

import matclust
from matclust.mscript.library._args import flat, floats, invalid, matrix, sizes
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


def trapmf(x: Value, corners: Value) -> np.ndarray:
    (a, b, c, d), points = flat(corners), floats(x)
    if a > b or c > d:
        raise invalid("The corners must be in ascending order.", "参数必须按升序排列。")
    rising = np.where(points >= b, 1, (points - a) / (b - a))
    falling = np.where(points <= c, 1, (d - points) / (d - c))
    return np.minimum(rising, falling).clip(0)


def trimf(x: Value, corners: Value) -> np.ndarray:
    return trapmf(x, flat(corners).repeat([1, 2, 1])[None])


def gaussmf(x: Value, parameters: Value) -> np.ndarray:
    sigma, centre = flat(parameters)
    return np.exp(-((floats(x) - centre) ** 2) / (2 * sigma**2))
