"""Ways of choosing items that several functions share. Indices are 0-based."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust.sampling import _stream as stream
from matclust.sampling._selection import sum_tree_sample


def by_weight(weights: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` uniforms, the first item whose cumulative share exceeds it."""
    shares = np.cumsum(weights, dtype=np.float64)
    shares /= shares[-1]
    return shares.searchsorted(stream.uniforms(count), side="right")


def by_weight_without_replacement(weights: np.ndarray, count: int) -> np.ndarray:
    """As `by_weight`, but an item that is drawn has no weight from then on."""
    first_leaf = 1 << (len(weights) - 1).bit_length()
    tree = np.zeros(2 * first_leaf)
    chosen = np.empty(count, np.int64)
    tree[first_leaf : first_leaf + len(weights)] = weights
    sum_tree_sample(tree, stream.uniforms(count), chosen)
    return chosen


def without_replacement(n: int, k: int) -> np.ndarray:
    """`k` different numbers below `n`, as `randsample(n, k)` draws them."""
    if 4 * k > n:
        return stream.permutation(n)[:k]
    chosen: set[int] = set()
    while len(chosen) < k:
        chosen.update(stream.integers(n, k - len(chosen)).tolist())
    return np.sort(np.fromiter(chosen, np.int64, k))[stream.permutation(k)]


def plus_plus(
    n: int, k: int, weigh: Callable[[list[int]], float], locate: Callable[[float], int]
) -> np.ndarray:
    """k-means++ seeding (Arthur and Vassilvitskii 2007), which takes exactly k uniforms.

    `weigh(chosen)` weighs each item by its distance from the nearest one chosen, of which the last
    is new, and gives the total. `locate(weight)` is the item where their running total passes it.
    """
    chosen: list[int] = []
    for u in stream.uniforms(k).tolist():
        total = weigh(chosen) if chosen else 0
        chosen.append(locate(u * total) if total else int(u * n))
    return np.array(chosen)


def first_above(running_totals: np.ndarray, weight: float) -> int:
    """The first total above `weight` or, if rounding leaves none, the last that added anything."""
    return int(min(running_totals.searchsorted(weight, "right"), running_totals.argmax()))
