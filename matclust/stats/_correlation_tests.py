"""The probability of a correlation so large between independent variables.

Each test gives the pair (P(statistic <= observed), P(statistic >= observed)).
"""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import combinations

import numpy as np
from scipy import special

from matclust.stats._ranks import row_ranks

Tails = tuple[np.ndarray, np.ndarray]

_PERMUTE_BELOW = 10  # Rows, for which every order is tried.
_COUNT_INVERSIONS_BELOW = 50


def pearson_p_values(rho: np.ndarray, n: np.ndarray, tail: str) -> np.ndarray:
    """For the alternative 'left', 'right' or 'both', from n rows."""
    return _p_values(_student_tails(rho, n), tail)


def rank_p_values(
    kind: str, rho: np.ndarray, X: np.ndarray, Y: np.ndarray | None, tail: str
) -> np.ndarray:
    """The same for 'Spearman' or 'Kendall', between the columns of X and those of Y, or of X."""
    n = len(X)
    ties_x = _ties(X)
    ties_y = ties_x if Y is None else _ties(Y)
    if n >= _PERMUTE_BELOW:
        approximate = _spearman_tails if kind == "Spearman" else _kendall_tails
        return _p_values(approximate(rho, n, ties_x, ties_y), tail)
    left, right = np.full((2, *rho.shape), np.nan)
    for i, j in np.argwhere(~np.isnan(rho)).tolist():
        patterns = sorted(tuple(ties.tolist()) for ties in (ties_x[i], ties_y[j]))
        values, shares = _exact_distribution(kind, *patterns)
        left[i, j] = shares[values < rho[i, j] + 1e-9].sum() / shares.sum()
        right[i, j] = shares[values > rho[i, j] - 1e-9].sum() / shares.sum()
    return _p_values((left, right), tail)


def _p_values(tails: Tails, tail: str) -> np.ndarray:
    left, right = tails
    if tail == "both":
        return np.minimum(2 * np.minimum(left, right), 1)
    return left if tail == "left" else right


def _ties(X: np.ndarray) -> list[np.ndarray]:
    """For each column, the sizes of its groups of equal values, from the lowest value."""
    return [np.unique(column, return_counts=True)[1] for column in X.T]


def _student_tails(r: np.ndarray, n: np.ndarray | int) -> Tails:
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


@lru_cache(4096)
def _exact_distribution(
    kind: str, ties_x: tuple[int, ...], ties_y: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The correlations that the orders of two columns with such ties give, and how often."""
    n = sum(ties_x)
    levels = [np.repeat(np.arange(len(ties)), ties) for ties in (ties_x, ties_y)]
    a, b = (2 * row_ranks(np.array(levels)) - (n + 1)).astype(np.int8)  # Whole, and centred.
    orders = b[_permutations(n)]
    if kind == "Spearman":
        scores = sum(np.int16(a[i]) * orders[i] for i in range(n))
        norms = [np.square(ranks, dtype=int).sum() for ranks in (a, b)]
    else:
        pairs = [(i, j) for i, j in combinations(range(n), 2) if a[i] < a[j]]
        scores = sum(np.sign(orders[j] - orders[i]) for i, j in pairs)
        norms = [len(pairs), np.count_nonzero(b[:, None] < b)]
    lowest = np.min(scores)
    counts = np.bincount(scores - lowest)
    return (lowest + np.arange(len(counts))) / np.sqrt(norms[0] * norms[1]), counts


def _edgeworth_upper(squares: np.ndarray, n: int) -> np.ndarray:
    """P(sum of squared rank differences >= squares): Best and Roberts' algorithm AS 89 (1975)."""
    b = 1 / n
    x = (6 * (squares - 1) * b / (n * n - 1) - 1) * np.sqrt(n - 1)
    y = x * x
    high_order = 0.0072 - 0.0831 * b + y * b * (0.0131 - 4.6e-4 * y)
    middle_order = (
        -0.0758 + b * (0.1033 + 0.3932 * b) - y * b * (0.0879 + 0.0151 * b - y * high_order)
    )
    series = 0.2274 + b * (0.2531 + 0.1745 * b) + y * middle_order
    return np.clip(special.ndtr(-x) + x * b * series * np.exp(-y / 2), 0, 1)


def _untied(n: int, ties_x: list[np.ndarray], ties_y: list[np.ndarray]) -> np.ndarray:
    """The pairs of columns of which neither has a tie."""
    left, right = ([len(sizes) == n for sizes in ties] for ties in (ties_x, ties_y))
    return np.outer(left, right).astype(bool)


def _spearman_tails(
    rho: np.ndarray, n: int, ties_x: list[np.ndarray], ties_y: list[np.ndarray]
) -> Tails:
    """By an Edgeworth series, or with ties by Student's t."""
    untied = _untied(n, ties_x, ties_y)
    left, right = np.empty((2, *rho.shape))
    left[~untied], right[~untied] = _student_tails(rho[~untied], n)
    most = n * (n * n - 1) / 3
    squares = np.round((1 - rho[untied]) * most / 2)
    left[untied], right[untied] = _edgeworth_upper(squares, n), _edgeworth_upper(most - squares, n)
    return left, right


@cache
def _inversion_probabilities(n: int) -> np.ndarray:
    probabilities = np.ones(1)
    for length in range(2, n + 1):
        probabilities = np.convolve(probabilities, np.full(length, 1 / length))
    return probabilities


def _kendall_tails(
    tau: np.ndarray, n: int, ties_x: list[np.ndarray], ties_y: list[np.ndarray]
) -> Tails:
    """Exact for few rows without ties; else normal, corrected for continuity (Kendall 1970)."""

    def tied_pairs_and_triples(ties: list[np.ndarray]) -> np.ndarray:
        sizes = (each.astype(float) for each in ties)
        return np.reshape([(t @ (t - 1) / 2, t * (t - 1) @ (t - 2)) for t in sizes], (-1, 2)).T

    tied_x, triples_x = tied_pairs_and_triples(ties_x)[:, :, None]
    tied_y, triples_y = tied_pairs_and_triples(ties_y)
    pairs, triples = n * (n - 1) / 2, float(n * (n - 1) * (n - 2))
    untied_pairs = (pairs - tied_x) * (pairs - tied_y)
    score = np.round(tau * np.sqrt(untied_pairs))
    variance = untied_pairs / pairs + (triples - triples_x) * (triples - triples_y) / (9 * triples)
    deviation = np.sqrt(variance)
    left, right = special.ndtr((score + 1) / deviation), special.ndtr((1 - score) / deviation)
    if n < _COUNT_INVERSIONS_BELOW:
        exact = _untied(n, ties_x, ties_y) & ~np.isnan(tau)
        inversions = ((pairs - score[exact]) // 2).astype(np.int64)
        at_most = _inversion_probabilities(n).cumsum()  # They are symmetric.
        left[exact], right[exact] = at_most[::-1][inversions], at_most[inversions]
    return left, right
