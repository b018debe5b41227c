"""Kendall's tau-b in O(n log n) a pair, by counting with a binary indexed tree (Fenwick 1994)."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.parallel import parallel_for
from matclust.stats._ranks import row_ranks


def kendall(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    """Each column of X against each of Y, or of X if Y is None."""
    A = row_ranks(X.T)
    B = A if Y is None else row_ranks(Y.T)
    tau = np.full((len(A), len(B)), np.nan)
    steps = 20 * tau.size * len(X)
    parallel_for(_fill_taus, tau.size, steps, A, A.argsort(), B, Y is None, tau, label="corr")
    return tau


@inlined
def _tau(x: np.ndarray, order: np.ndarray, y: np.ndarray, counts: np.ndarray) -> float:
    """From ranks, and the order that sorts x. `counts` is scratch, with two rows of n + 1."""
    n = len(x)
    tree, equal = counts[0], counts[1]  # They count the ranks of y in rows of lower x.
    for level in range(n + 1):
        tree[level] = equal[level] = 0
    score = untied_x = tied_y = first = 0
    while first < n:
        end = first
        while end == first or (end < n and x[order[end]] == x[order[first]]):
            if np.isnan(x[order[end]] + y[order[end]]):
                return np.nan
            level = int(y[order[end]])  # Different ranks are at least 1 apart.
            below, node = 0, level - 1
            while node:
                below += tree[np.uint64(node)]
                node &= node - 1
            score += below - (first - below - equal[level])
            end += 1
        untied_x += first * (end - first)
        for row in order[first:end]:
            node = int(y[row])
            tied_y += equal[node]
            equal[node] += 1
            while node <= n:
                tree[np.uint64(node)] += 1
                node += node & -node
        first = end
    return score / np.sqrt(float(untied_x) * (n * (n - 1) // 2 - tied_y))


@allocating_kernel
def _fill_taus(
    A: np.ndarray,
    orders: np.ndarray,
    B: np.ndarray,
    symmetric: bool,
    tau: np.ndarray,
    start: int,
    stop: int,
) -> None:
    counts = np.empty((2, A.shape[1] + 1), np.int64)
    for cell in range(start, stop):
        i, j = cell // len(B), cell % len(B)
        if j >= i or not symmetric:
            tau[i, j] = _tau(A[i], orders[i], B[j], counts)
            if symmetric:
                tau[j, i] = tau[i, j]
