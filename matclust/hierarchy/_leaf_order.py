"""The order of a tree's leaves that costs least, among those that flipping branches can reach."""

from __future__ import annotations

import numpy as np

from matclust._runtime.parallel import WORTH_SHARING, parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES
from matclust.distance._squareform import spread_in_order
from matclust.hierarchy import _leaf_order_kernels as loops
from matclust.hierarchy._tree import Tree, line_up


def best_order(tree: Tree, costs: np.ndarray, by_group: bool) -> np.ndarray:
    """The leaves in order, from the finite cost of each pair, in `pdist` order.

    Two neighbours cost their own pair's figure; or, `by_group`, the mean of each one's figures
    with all of the cluster beside it. The root's first child goes first.
    """
    n = tree.leaves
    sizes = line_up(tree.children).size[tree.children]
    # The longer run goes on the right, where the vectors lie along it.
    children = np.where(sizes[:, :1] > sizes[:, 1:], tree.children[:, ::-1], tree.children)
    size, place, _ = line_up(children)
    divide = np.concatenate([place[:n], place[children[:, 1]]])
    left, right = children.T
    ends = place[right] + size[right]
    spans = np.column_stack([place[left], divide[left], place[right], divide[right], ends])
    leaves = np.argsort(place[:n])
    cost, best = np.zeros((2, n, n + LANES))
    parallel_for(spread_in_order, n, 4 * n * n, costs, leaves, cost)
    for begin, _, split, _, end in spans.tolist() if by_group else ():
        block = cost[begin:split, split:end]
        block[:] = block.mean(axis=1, keepdims=True) + block.mean(axis=0)
    _join_all(spans, size[left], size[right], cost, best)
    split = spans[-1, 2]
    i, j = np.unravel_index(best[:split, split:n].argmin(), (split, n - split))
    tips = np.empty((2 * n - 1, 2), np.int64)
    tips[-1] = (i, split + j) if children[-1, 0] == tree.children[-1, 0] else (split + j, i)
    loops.trace(spans, children, cost, best, tips)
    return np.argsort(line_up(children).place[:n])


def _join_all(
    spans: np.ndarray, left: np.ndarray, right: np.ndarray, cost: np.ndarray, best: np.ndarray
) -> None:
    """Share each large link among threads, and take small ones a batch at a time."""
    steps = left * (right + LANES) * (left + right) / 2
    done, link = np.cumsum(steps), 0
    with Progress("optimalleaforder", done[-1]) as progress:
        while link < len(spans):
            stop = int(np.searchsorted(done, done[link] - steps[link] + LANES * WORTH_SHARING))
            if stop > link:
                loops.join(spans[link:stop], cost, best, 0, len(cost))
            else:
                stop = link + 1
                parallel_for(loops.join, left[link], steps[link] / 8, spans[link:stop], cost, best)
            link = stop
            progress.reach(done[link - 1])
