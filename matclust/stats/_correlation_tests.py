"""The probability of a correlation so large between independent variables.

The rank tests give the pair (P(statistic <= observed), P(statistic >= observed)).
"""

from __future__ import annotations

from functools import cache
from itertools import combinations

import numpy as np
from scipy import special

from matclust.stats._correlation import kendall, ranks, spearman

Tails = tuple[float, float]

_PERMUTE_BELOW = 10  # Rows, for which every order is tried.
_COUNT_INVERSIONS_BELOW = 50


def p_value(left: np.ndarray | float, right: np.ndarray | float, tail: str) -> np.ndarray:
    """The p-value for the alternative 'left', 'right' or 'both'."""
    if tail == "both":
        return np.minimum(2 * np.minimum(left, right), 1)
    return np.asarray(left if tail == "left" else right)


def pearson_tails(r: np.ndarray | float, n: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """From Student's t, with n - 2 degrees of freedom."""
    degrees = np.where(np.greater(n, 2), np.subtract(n, 2), np.nan)
    smaller = special.betainc(degrees / 2, 0.5, (1 - r) * (1 + r)) / 2
    return np.where(r < 0, smaller, 1 - smaller), np.where(r < 0, 1 - smaller, smaller)


@cache
def _permutations(n: int) -> np.ndarray:
    """Every order of range(n), one a column."""
    if n == 1:
        return np.zeros((1, 1), np.int8)
    shorter = _permutations(n - 1)
    return np.hstack([np.insert(shorter, at, n - 1, axis=0) for at in range(n)])


def _tails_among(statistics: np.ndarray, observed: float) -> Tails:
    return float(np.mean(statistics <= observed)), float(np.mean(statistics >= observed))


def _tie_sizes(x: np.ndarray) -> np.ndarray:
    return np.unique(x, return_counts=True)[1].astype(float)


def _edgeworth_upper(squares: float, n: int) -> float:
    """P(sum of squared rank differences >= squares): Best and Roberts' algorithm AS 89 (1975)."""
    b = 1 / n
    x = (6 * (squares - 1) * b / (n * n - 1) - 1) * np.sqrt(n - 1)
    y = x * x
    high_order = 0.0072 - 0.0831 * b + y * b * (0.0131 - 4.6e-4 * y)
    middle_order = (
        -0.0758 + b * (0.1033 + 0.3932 * b) - y * b * (0.0879 + 0.0151 * b - y * high_order)
    )
    series = 0.2274 + b * (0.2531 + 0.1745 * b) + y * middle_order
    return float(np.clip(special.ndtr(-x) + x * b * series * np.exp(-y / 2), 0, 1))


def spearman_tails(x: np.ndarray, y: np.ndarray) -> Tails:
    """Exact for few rows; then by an Edgeworth series, or with ties by Student's t."""
    n = len(x)
    r = spearman(x[:, None], y[:, None]).item()
    if np.isnan(r):
        return np.nan, np.nan
    a, b = ranks(np.column_stack([x, y])).T
    if n < _PERMUTE_BELOW:
        return _tails_among(a @ b[_permutations(n)], a @ b)
    if len(_tie_sizes(a)) < n or len(_tie_sizes(b)) < n:
        left, right = pearson_tails(r, n)
        return float(left), float(right)
    squares = np.sum((a - b) ** 2)
    return _edgeworth_upper(squares, n), _edgeworth_upper(n * (n * n - 1) / 3 - squares, n)


@cache
def _inversion_probabilities(n: int) -> np.ndarray:
    probabilities = np.ones(1)
    for length in range(2, n + 1):
        probabilities = np.convolve(probabilities, np.full(length, 1 / length))
    return probabilities


def kendall_tails(x: np.ndarray, y: np.ndarray) -> Tails:
    """Exact for few rows; then normal, with a continuity correction (Kendall, 1970)."""
    n = len(x)
    tau = kendall(x[:, None], y[:, None]).item()
    if np.isnan(tau):
        return np.nan, np.nan
    t = _tie_sizes(x)
    u = _tie_sizes(y)
    pairs = n * (n - 1) // 2
    tied_x, tied_y = t @ (t - 1) / 2, u @ (u - 1) / 2
    score = round(tau * np.sqrt((pairs - tied_x) * (pairs - tied_y)))
    if n < _COUNT_INVERSIONS_BELOW and not tied_x and not tied_y:
        probabilities = _inversion_probabilities(n)
        inversions = (pairs - score) // 2
        return probabilities[inversions:].sum(), probabilities[: inversions + 1].sum()
    if n < _PERMUTE_BELOW:
        a, b = (2 * ranks(np.column_stack([x, y]))).astype(np.int8).T
        orders = b[_permutations(n)]
        signs = (
            np.sign(a[i] - a[j]) * np.sign(orders[i] - orders[j])
            for i, j in combinations(range(n), 2)
        )
        return _tails_among(np.asarray(sum(signs)), score)
    variance = (
        (n * (n - 1) * (2 * n + 5) - t * (t - 1) @ (2 * t + 5) - u * (u - 1) @ (2 * u + 5)) / 18
        + (t * (t - 1) @ (t - 2)) * (u * (u - 1) @ (u - 2)) / (9 * n * (n - 1) * (n - 2))
        + tied_x * tied_y / pairs
    )
    deviation = np.sqrt(variance)
    return special.ndtr((score + 1) / deviation), special.ndtr((1 - score) / deviation)
