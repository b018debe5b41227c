"""Follows a tree's merges over its distances, to see what else could have merged at each step.

The arithmetic is that of the generic algorithm. A pair is examined when the first of its clusters
merges: it was tied at some step if its distance is the greatest height reached since both existed.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import helper, kernel
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.distance._condensed import condensed_index
from matclust.hierarchy._linkage import generic
from matclust.hierarchy._methods import Method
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


class _History(NamedTuple):
    position: np.ndarray  # By node: where it is in the list.
    leaf: np.ndarray  # By position: one of the cluster's leaves,
    born: np.ndarray  # how many links there were once it was made,
    peak: np.ndarray  # and the greatest height since.
    level_from: np.ndarray  # By link: scratch for the least level of a rival that was born then.


def working_scale(y: np.ndarray) -> float:
    """A power of two by which the finite distances can be squared and summed."""
    largest = y.max()
    if not np.isfinite(largest):
        largest = y.max(where=np.isfinite(y), initial=0)
    return 2.0 ** min(400 - math.frexp(largest)[1], 1000)


def replay(y: np.ndarray, tree: Tree, method: Method, slack: float = TIED) -> Replay:
    """Make the merges of `tree`, whatever its heights, by `method` on the distances y."""
    require_memory(8 * len(y), "Following the merges", "Use a sample of the rows.")
    n = tree.leaves
    scale = working_scale(y)
    D = np.empty(len(y))
    state = generic.prepare(y, D, n, scale, method.squared)
    position, leaf = np.arange(2 * n - 1, dtype=np.int64), np.arange(n, dtype=np.int64)
    history = _History(position, leaf, np.zeros(n, np.int64), np.zeros(n), np.full(n, np.inf))
    found = Replay(np.empty(n - 1), np.zeros(n - 1, bool), np.zeros(n - 1, bool), True)
    children = np.ascontiguousarray(tree.children)
    step = 5_000_000 // n + 1
    closest = True
    with Progress("ties", n * n) as progress:
        for start in range(0, n - 1, step):
            stop = min(start + step, n - 1)
            arguments = (y, D, state, int(method.update), children, history, found, 1.0 + slack)
            closest &= _follow(*arguments, start, stop)
            progress.reach(n * n - (n - stop) ** 2)
    heights = np.sqrt(found.heights) if method.squared else found.heights
    with np.errstate(over="ignore"):
        return found._replace(heights=heights / scale, closest=closest)


@kernel
def _follow(
    y: np.ndarray,
    D: np.ndarray,
    state: np.ndarray,
    update: int,
    children: np.ndarray,
    history: _History,
    found: Replay,
    margin: float,
    start: int,
    stop: int,
) -> bool:
    """Make some links. Returns whether each joined a closest pair."""
    n, closest = len(children) + 1, True
    clusters, queue = generic.unpack(state, n, update)
    position, leaf, born, peak, _ = history
    for link in range(start, stop):
        a, b = position[children[link, 0]], position[children[link, 1]]
        i, j = min(a, b), max(a, b)
        head = int(clusters.node[link])
        generic.merge_pair(D, clusters, queue.next_min_dist, update, n, link, i, j)
        height = found.heights[link] = clusters.to_i[j]
        closest &= _mark_ties(clusters, history, found, margin, link, i, j)
        if found.contested[link] and height == 0:
            found.contested[link] = not _are_copies(y, n, leaf[i], leaf[j])
        if i > link:
            position[head] = i
            leaf[i], born[i], peak[i] = leaf[link], born[link], peak[link]
        position[n + link], born[j], peak[j] = j, link + 1, 0.0
    return closest


@helper
def _mark_ties(
    clusters: generic.Clusters,
    history: _History,
    found: Replay,
    margin: float,
    link: int,
    i: int,
    j: int,
) -> bool:
    """Examine the pairs that hold i or j. Returns False if one should have merged earlier."""
    born, peak, level_from = history.born, history.peak, history.level_from
    n, height = len(born), found.heights[link]
    level = min(peak[i], peak[j])
    closest = level <= height * margin
    if level * margin >= height:  # The pair itself was as close as some earlier one.
        for step in range(max(born[i], born[j]), link):
            found.tied[step] |= found.heights[step] * margin >= height
    for other in range(np.uint64(link), np.uint64(n)):
        peak[other] = max(peak[other], height)
    earliest = link + 1
    for own, distances in ((i, clusters.to_i), (j, clusters.to_j)):
        for other in range(link, n):
            if distances[np.uint64(other)] > peak[own] * margin or other in (i, j):
                continue
            level = min(peak[other], peak[own])
            closest &= level <= distances[other] * margin
            if distances[other] <= level * margin:
                since = max(born[other], born[own])
                level_from[since] = min(level_from[since], level)
                earliest = min(earliest, since)
                found.contested[link] = True
    level = np.inf
    for step in range(earliest, link + 1):
        level = min(level, level_from[step])
        level_from[step] = np.inf
        found.tied[step] |= found.heights[step] * margin >= level
    return closest


@helper
def _are_copies(y: np.ndarray, n: int, a: int, b: int) -> bool:
    for other in range(n):
        if (
            other not in (a, b)
            and y[condensed_index(a, other, n)] != y[condensed_index(b, other, n)]
        ):
            return False
    return True
