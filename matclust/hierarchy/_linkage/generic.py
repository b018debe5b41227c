"""Linkage in exact order: one merge at a time, with the bits of the naive loop."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from matclust._runtime.parallel import parallel_for, submit
from matclust._runtime.progress import Progress
from matclust._runtime.resources import thread_count
from matclust._runtime.simd import LANES
from matclust.hierarchy._linkage import copies_kernels as copies
from matclust.hierarchy._linkage import crew
from matclust.hierarchy._linkage import generic_kernels as agglomerate
from matclust.hierarchy._linkage import pair_rows as of
from matclust.hierarchy._linkage.copies import distances_between, merge_copies
from matclust.hierarchy._tree import Tree

_FEWEST_FOR_COPIES = 400  # Leaves.
_LEAVES_A_THREAD, _MOST_THREADS = 1300, 8
_RUN = 512  # Slots.
_REST = 5  # The stints done alone after assistants were found to have no cores.


class Merger:
    """The n leaves of a vector of distances, surveyed, and ready to be linked once."""

    def __init__(self, y: np.ndarray, n: int) -> None:
        self._y, self._n = y, n
        self._found = found = np.empty((of.SURVEY_ROWS, n))
        parallel_for(of.survey, n, (len(y) + 32 * n) / 4, y, found)
        self.least, self.largest, self.any_unknown, self._copies = of.sum_up(found)

    def link(self, rule: int, scale: float, squared: bool) -> tuple[Tree, np.ndarray]:
        """The links at a finite distance, and the nodes that they leave, in list order.

        The distances are scaled, and squared if asked, and the heights are left so.
        """
        n = self._n
        # With fewer copies, the distances between kinds and their pool would outgrow y.
        many = n >= _FEWEST_FOR_COPIES and self._copies >= 0.3 * n and self.least == 0
        if many and (found := self._link_kinds(rule, scale, squared)):
            return found
        return self._merge(rule, scale, squared)

    def _link_kinds(self, rule: int, scale: float, squared: bool) -> tuple[Tree, np.ndarray] | None:
        """Merge the copies, and then link one leaf of each kind. None unless they are copies."""
        n, last = self._n, np.empty(self._n, np.int64)
        copies.follow_zeros(self._found[of.NEAREST], self._found[of.NEIGHBOUR], last)
        _, kept, kind = np.unique(last, return_index=True, return_inverse=True)
        equal, listed = merge_copies(kept[kind])
        # Number the kinds newest node first, which is the order of ownership.
        m, order = len(listed), np.argsort(-listed)
        nodes, renamed = listed[order], np.empty(len(listed), np.int64)
        renamed[np.append(kind, kind[equal[:, 0]])[nodes]] = np.arange(m)
        kind = renamed[kind]
        if (between := distances_between(self._y, kind, m)) is None:
            return None
        size = np.bincount(kind, minlength=m + LANES).astype(np.float64)
        parallel_for(copies.grow, m, n * m / 2, between, size, rule, scale, squared)
        rest = Merger(between, m)
        rest._found[of.WEIGHT], rest._found[of.STANDING] = size[:m], order
        tree, apart = rest._merge(rule, 1.0, False)
        nodes = np.append(nodes, np.arange(2 * n - m, 2 * n - 1))
        children = np.vstack([equal, np.sort(nodes[tree.children], axis=1)])
        return Tree(children, np.append(np.zeros(n - m), tree.heights)), nodes[apart]

    def _merge(self, rule: int, scale: float, squared: bool) -> tuple[Tree, np.ndarray]:
        n, parts = self._n, 1
        merge = agglomerate.merge
        if n >= 2 * _LEAVES_A_THREAD:
            parts = min(thread_count(), n // _LEAVES_A_THREAD, _MOST_THREADS)
        runs = max(n // (parts * _RUN), 3) if parts > 1 else 1
        length = -(-n // (parts * runs * LANES)) * LANES
        # An odd number of cache lines in a row spreads a column over the cache.
        width = parts * runs * length | LANES
        long = np.empty((of.LONG_ROWS, width), np.int64)
        short = np.empty((of.LISTS + 2 * parts, width), np.int32)
        desk = np.zeros((of.PARTS + parts, of.LINE))
        desk[of.NOTES, : of.SPAN + 1] = rule, scale, squared, n, length, runs * length
        pool, reals = np.empty((n // 2 + 1) * width), np.zeros((of.REAL_ROWS, width))
        state = (self._y, pool, reals, long, short, desk)
        tree = Tree(np.zeros((n - 1, 2), np.int64), np.zeros(n - 1))
        stint = partial(merge, state, self._found, *tree, 8_000_000 // n + 1)
        links, finished = (0, False) if parts > 1 else stint()
        if not finished:
            links = _carry_on(stint, state, n)
        return tree, long[of.NODE].take(short[of.AT, links:n])


def _carry_on(stint: Callable[[], tuple[int, bool]], state: of.State, n: int) -> int:
    """Do stints until the merging is finished, with assistants while there are cores for them."""
    lines, finished, resting = state[-1][of.PARTS + 1 :], False, 0
    with Progress("linkage", n * n) as progress:
        while not finished:
            lines[:, [of.CLOSED, of.HELPED, of.MISSED]], assistants = 0, []
            try:
                for part in range(1, 1 + len(lines) * (resting <= 0)):
                    assistants.append(submit(crew.assist, state, part))
                links, finished = stint()
            finally:
                lines[:, of.CLOSED] = True
            for assistant in assistants:
                if not assistant.cancel():
                    assistant.result()
            # An assistant that missed many jobs had no core of its own, and spun at our cost.
            crowded = assistants and lines[:, of.MISSED].sum() > lines[:, of.HELPED].sum() / 3
            resting = _REST if crowded else resting - 1
            progress.reach(n * n - (n - links) ** 2)
    return links
