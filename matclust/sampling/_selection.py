"""Sampling without replacement: sequential (Vitter 1984, method A), and by weight."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import helper, kernel


@helper
def _skip_length(u: float, needed: int, remaining: int) -> int:
    """How many of the `remaining` items come before the next of the `needed` ones."""
    if remaining > 100 * needed:
        # The loop below in closed form, used where its error cannot change the whole part.
        skip = -(remaining - (needed - 1) / 2) * math.expm1(math.log1p(-u) / needed)
        error = 10 * needed / max(remaining - skip, 1.0)
        if remaining / needed > 1e7 or error < skip - math.floor(skip) < 1 - error:
            return min(int(skip), remaining - needed)
    skipped, probability = 0, needed / remaining
    while u > probability and skipped < remaining - needed:
        skipped += 1
        probability += (1 - probability) * needed / (remaining - skipped)
    return skipped


@kernel
def sequential_sample(
    uniforms: np.ndarray, n: int, visited: int, start: int, chosen: np.ndarray
) -> int:
    """Fill `chosen` from `start` on, shuffling as it goes. Each entry takes two uniforms.

    `visited` counts the items that were taken or skipped so far; its new value is returned.
    """
    for draw in range(len(uniforms) // 2):
        position = start + draw
        visited += _skip_length(uniforms[2 * draw], len(chosen) - position, n - visited) + 1
        other = int(uniforms[2 * draw + 1] * (position + 1))
        chosen[position] = chosen[other]
        chosen[other] = visited - 1
    return visited


@kernel
def sum_tree_sample(tree: np.ndarray, uniforms: np.ndarray, chosen: np.ndarray) -> None:
    """Draw by weight, removing each item drawn.

    `tree` is a binary heap of sums, whose second half holds the weights.
    """
    first_leaf = len(tree) // 2
    for node in range(first_leaf - 1, 0, -1):
        tree[node] = tree[2 * node] + tree[2 * node + 1]
    for draw in range(len(uniforms)):
        target, node = uniforms[draw] * tree[1], 1
        while node < first_leaf:
            node *= 2
            if target >= tree[node] and tree[node + 1] > 0:
                target -= tree[node]
                node += 1
        chosen[draw] = node - first_leaf
        tree[node] = 0.0
        while node > 1:
            node //= 2
            tree[node] = tree[2 * node] + tree[2 * node + 1]
