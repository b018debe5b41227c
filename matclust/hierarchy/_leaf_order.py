"""The order of a tree's leaves that costs least, among those that flipping branches can reach.

Leaves are numbered along a line, so each node is a run of them. `best[i, j]` is the least cost of
the node that first joins i and j, with those two at its ends.

Z. Bar-Joseph, D. K. Gifford and T. S. Jaakkola, "Fast optimal leaf ordering for hierarchical
clustering", Bioinformatics 17 (2001).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, helper, inlined, kernel
from matclust._runtime.parallel import WORTH_SHARING, parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES, load, minimum, splat, store_masked
from matclust.distance._squareform import spread_in_order
from matclust.hierarchy._tree import Tree, line_up

_BAND = 4  # The rows that `_min_plus` takes at once.


class _Runs(NamedTuple):
    """By link: where its leaves begin and end, and where it and its two children divide."""

    begin: np.ndarray
    left_split: np.ndarray
    split: np.ndarray
    right_split: np.ndarray
    end: np.ndarray


def best_order(tree: Tree, costs: np.ndarray, by_group: bool) -> np.ndarray:
    """The leaves in order, from the finite cost of each pair, in `pdist` order.

    Two neighbours cost their own pair's figure; or, `by_group`, the mean of each one's figures
    with all of the cluster beside it. The root's first child goes first.
    """
    n = tree.leaves
    sizes = line_up(tree.children).size[tree.children]
    # The longer run goes on the right, where the vectors lie along it.
    children = np.where(sizes[:, :1] > sizes[:, 1:], tree.children[:, ::-1], tree.children)
    left, right = children.T
    size, place, _ = line_up(children)
    split = np.concatenate([place[:n], place[right]])
    runs = _Runs(place[left], split[left], place[right], split[right], place[right] + size[right])

    cost, best = np.zeros((2, n, n + LANES))
    parallel_for(spread_in_order, n, 4 * n * n, costs, np.argsort(place[:n]), cost)
    if by_group:
        for begin, middle, end in zip(runs.begin, runs.split, runs.end, strict=True):
            block = cost[begin:middle, middle:end]
            block[:] = block.mean(axis=1, keepdims=True) + block.mean(axis=0)
    _fill_best(runs, size[left], size[right], cost, best)

    middle = runs.split[-1]
    i, j = np.unravel_index(best[:middle, middle:n].argmin(), (middle, n - middle))
    ends = np.empty((2 * n - 1, 2), np.int64)
    ends[-1] = (i, middle + j) if left[-1] == tree.children[-1, 0] else (middle + j, i)
    _trace_back(runs, children, cost, best, ends)
    return np.argsort(line_up(children).place[:n])


def _fill_best(
    runs: _Runs, left: np.ndarray, right: np.ndarray, cost: np.ndarray, best: np.ndarray
) -> None:
    """Share each large link among threads, and take small ones a batch at a time."""
    steps = left * (right + LANES) * (left + right) / (2 * LANES)
    done = np.cumsum(steps)
    link = 0
    with Progress("optimalleaforder", done[-1]) as progress:
        while link < len(steps):
            stop = int(np.searchsorted(done, done[link] - steps[link] + WORTH_SHARING))
            if stop > link:
                _fill_links(runs, link, stop, cost, best, 0, len(cost))
            else:
                stop = link + 1
                parallel_for(
                    _fill_links, int(left[link]), steps[link], runs, link, stop, cost, best
                )
            link = stop
            progress.reach(done[link - 1])


@inlined
def _other_ends(leaf: int, begin: int, split: int, end: int) -> tuple[int, int]:
    """The range of leaves that can stand at the far end of a run from `leaf`."""
    if end - begin == 1:
        return begin, end
    return (split, end) if leaf < split else (begin, split)


@helper
def _min_plus(
    A: np.ndarray, inner: tuple[int, int], B: np.ndarray, outer: tuple[int, int], out: np.ndarray
) -> None:
    """For up to four rows, `out[i, j]` is the least `A[i, k] + B[k, j]` over the inner range."""
    last, width = len(A) - 1, B.shape[1]
    x0, x1, x2, x3 = A[0], A[min(1, last)], A[min(2, last)], A[min(3, last)]
    for j in range(outer[0], outer[1], LANES):
        a = b = c = d = splat(np.inf)
        for k in range(inner[0], inner[1]):
            y, at = load(B, k * width + j), np.uint64(k)
            a, b = minimum(x0[at] + y, a), minimum(x1[at] + y, b)
            c, d = minimum(x2[at] + y, c), minimum(x3[at] + y, d)
        for row in range(len(A)):
            store_masked(out, row * width + j, 0, outer[1] - j, a)
            a, b, c = b, c, d


@allocating_kernel
def _fill_links(
    runs: _Runs,
    first_link: int,
    stop_link: int,
    cost: np.ndarray,
    best: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Fill in `best` for some links, for leaves `start` to `stop` of each left child."""
    to_right = np.empty((_BAND, cost.shape[1]))
    for link in range(first_link, stop_link):
        begin, split, end = runs.begin[link], runs.split[link], runs.end[link]
        left_split, right_split = runs.left_split[link], runs.right_split[link]
        i, last = begin + start, min(begin + stop, split)
        while i < last:
            rows = min(_BAND, (min(left_split, last) if i < left_split else last) - i)
            band = best[i : i + rows]
            _min_plus(band, _other_ends(i, begin, left_split, split), cost, (split, end), to_right)
            j = split
            while j < end:
                upto = right_split if j < right_split else end
                inner = _other_ends(j, split, right_split, end)
                _min_plus(to_right[:rows], inner, best, (j, upto), band)
                j = upto
            for j in range(split, end):
                for row in range(i, i + rows):
                    best[j, row] = best[row, j]
            i += rows


@kernel
def _trace_back(
    runs: _Runs, children: np.ndarray, cost: np.ndarray, best: np.ndarray, ends: np.ndarray
) -> None:
    """From the root's first and last leaf in `ends`, find each node's, and put `children` so."""
    n = len(children) + 1
    for link in range(n - 2, -1, -1):
        first, last = ends[n + link, 0], ends[n + link, 1]
        i, j = min(first, last), max(first, last)
        lefts = _other_ends(i, runs.begin[link], runs.left_split[link], runs.split[link])
        rights = _other_ends(j, runs.split[link], runs.right_split[link], runs.end[link])
        least, inner_left, inner_right = np.inf, lefts[0], rights[0]
        for h in range(lefts[0], lefts[1]):
            for k in range(rights[0], rights[1]):
                total = best[i, h] + cost[h, k] + best[j, k]
                if total < least:
                    least, inner_left, inner_right = total, h, k
        a, b = children[link, 0], children[link, 1]
        if first > last:
            a, b, inner_left, inner_right = b, a, inner_right, inner_left
        children[link, 0], children[link, 1] = a, b
        ends[a, 0], ends[a, 1] = first, inner_left
        ends[b, 0], ends[b, 1] = inner_right, last
