"""Follows a tree's merges over its distances, to see what else could have merged at each step."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.distance._condensed import condensed_offset
from matclust.hierarchy._linkage.lance_williams import updated
from matclust.hierarchy._linkage.select import Method
from matclust.hierarchy._tree import Tree

# Distances this close, relative to their size, are tied: only rounding could tell them apart.
TIED = 1e-12


class Replay(NamedTuple):
    """What was found at each link."""

    heights: np.ndarray  # The distance between the two clusters that it joins.
    tied: np.ndarray  # Another pair was as close.
    contested: np.ndarray  # Such a pair held one of its two clusters, and these were not copies.
    closest: bool  # No link passed over a closer pair.

    def explains(self, tree: Tree) -> bool:
        """Whether the heights of `tree` are these, to the digits of a float32."""
        finite = np.isfinite(tree.heights)
        gaps = np.abs(tree.heights[finite] - self.heights[finite])
        return bool((gaps <= 1e-5 * tree.heights[finite].max(initial=0)).all())


def working_copy(y: np.ndarray, method: Method) -> tuple[np.ndarray, int]:
    """The values that `method` updates, with NaN as Inf, and the power of two taken out of y."""
    require_memory(9 * len(y), "Following the merges", "Use a sample of the rows.")
    twos = math.frexp(y.max(where=np.isfinite(y), initial=0))[1] - 400
    work = np.ldexp(y, -twos, dtype=np.float64)
    np.fmin(work, np.inf, out=work)
    return (np.square(work, out=work) if method.squared else work), twos


def replay(y: np.ndarray, tree: Tree, method: Method, slack: float = TIED) -> Replay:
    """Make the merges of `tree`, whatever its heights, by `method` on the distances y.

    A pair is examined when the first of its clusters merges. It was tied at some step if its
    distance is the greatest height reached since both were there.
    """
    n = tree.leaves
    work, twos = working_copy(y, method)
    live = np.arange(n)  # A cluster goes by one of its leaves.
    offsets = np.asarray(condensed_offset(live, n))  # type: ignore[arg-type]
    leaf_of, born = list(range(n)), np.zeros(n, np.int64)
    size, peak = np.ones(n), np.zeros(n)
    heights, (tied, contested), closest = np.empty(n - 1), np.zeros((2, n - 1), bool), True

    def places(leaf: int, others: np.ndarray) -> np.ndarray:
        split = others.searchsorted(leaf)
        return np.concatenate([offsets[others[:split]] + leaf, offsets[leaf] + others[split:]])

    def mark(start: int, stop: int, level: float) -> None:
        tied[start:stop] |= heights[start:stop] * (1 + slack) >= level

    with Progress("ties", n * n) as progress, np.errstate(invalid="ignore"):
        for link, pair in enumerate(tree.children.tolist()):
            a, b = sorted(leaf_of[node] for node in pair)
            live = live[(live != a) & (live != b)]
            h = heights[link] = work[offsets[a] + b]
            if (before := min(peak[a], peak[b])) * (1 + slack) >= h:
                closest &= bool(before <= h * (1 + slack))
                mark(max(born[a], born[b]), link, h)
            np.maximum(peak, h, out=peak)
            to_a, to_b = places(a, live), places(b, live)
            from_a, from_b = work[to_a], work[to_b]
            for own, gaps in ((a, from_a), (b, from_b)):
                if gaps.min(initial=np.inf) > peak[own] * (1 + slack):
                    continue
                levels = np.minimum(peak[live], peak[own])
                closest &= bool((levels <= gaps * (1 + slack)).all())
                rivals = gaps <= levels * (1 + slack)
                for level in np.unique(levels[rivals]):
                    since = born[live[rivals & (levels == level)]].min()
                    mark(max(since, born[own]), link + 1, level)
                    contested[link] = True
            if contested[link] and h == 0:
                others = np.delete(np.arange(n), [a, b])
                contested[link] = (y[places(a, others)] != y[places(b, others)]).any()
            new = updated(method.rule, from_a, from_b, h, size[a], size[b], size[live], 0.0)
            work[to_a] = np.fmin(new, np.inf)
            size[a], born[a], peak[a] = size[a] + size[b], link + 1, 0.0
            split = live.searchsorted(a)
            live = np.concatenate([live[:split], [a], live[split:]])
            leaf_of.append(a)
            progress.reach(n * n - len(live) ** 2)
    return Replay(
        np.ldexp(np.sqrt(heights) if method.squared else heights, twos), tied, contested, closest
    )
