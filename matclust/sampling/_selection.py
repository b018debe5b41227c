"""Draws k of n numbers without replacement, as `randperm(n, k)` does."""

from __future__ import annotations

import math

import numpy as np

from matclust._runtime.jit import helper, kernel


@helper
def _skipped(u: float, wanted: int, left: int) -> int:
    """How many of the `left` numbers are passed over before the next of the `wanted` is taken."""
    if left > 100 * wanted:
        # The walk below in closed form, trusted where its error cannot reach a whole number.
        gap = -(left - (wanted - 1) / 2) * math.expm1(math.log1p(-u) / wanted)
        error = 10 * wanted / max(left - gap, 1.0)
        if left / wanted > 1e7 or error < gap - math.floor(gap) < 1 - error:
            return min(int(gap), left - wanted)
    skipped, chance = 0, wanted / left
    while u > chance and skipped < left - wanted:
        skipped += 1
        chance += (1 - chance) * wanted / (left - skipped)
    return skipped


@kernel
def choose(uniforms: np.ndarray, n: int, passed: int, start: int, chosen: np.ndarray) -> int:
    """Fill `chosen` from `start` on, an entry for each two uniforms. Returns the new `passed`."""
    for draw in range(len(uniforms) // 2):
        place = start + draw
        passed += _skipped(uniforms[2 * draw], len(chosen) - place, n - passed) + 1
        other = int(uniforms[2 * draw + 1] * (place + 1))
        chosen[place] = chosen[other]
        chosen[other] = passed - 1
    return passed
