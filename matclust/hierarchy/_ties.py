"""Which merges were tied, and whether k clusters hang on how those ties were settled."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from matclust._runtime.resources import require_memory
from matclust.distance._squareform import to_matrix
from matclust.errors import MatclustWarning
from matclust.hierarchy._cuts import cut_into
from matclust.hierarchy._linkage import lance_williams as updates
from matclust.hierarchy._linkage.lance_williams import updated
from matclust.hierarchy._linkage.select import Method, link_distances
from matclust.hierarchy._replay import TIED, Replay, working_copy
from matclust.hierarchy._tree import Tree
from matclust.stats._agreement import Overlap

_MOST_ROWS_SEARCHED = 60
_MOST_STATES = 3000
_MOST_TRIALS = 20


class Verdict(NamedTuple):
    """Whether the clusters depend on a tie, or None if that is not settled, and how it is known."""

    depends: bool | None
    how: str
    other: np.ndarray | None = None  # The labels that another choice gives.
    trials: int = 0


def tied_by_height(tree: Tree, method: Method) -> np.ndarray:
    """The links that the heights alone show to be tied. For single linkage that is all of them."""
    heights, tied = np.fmin(tree.heights, np.inf), np.zeros(tree.leaves - 1, bool)
    tied[:-1] = (heights[1:] <= heights[:-1] * (1 + TIED)) & (
        heights[:-1] <= heights[1:] * (1 + TIED)
    )
    if _may_fall(method):
        new = tree.leaves + np.arange(tree.leaves - 2)
        tied[:-1] &= (tree.children[1:].max(axis=1) != new) | (heights[1:] == 0)
    return tied


def _may_fall(method: Method) -> bool:
    return method.rule in (updates.CENTROID, updates.MEDIAN)


def plain_verdict(tied: np.ndarray, k: int, method: Method, steps: Replay | None) -> Verdict | None:
    """The verdict that needs no other tree, if there is one."""
    made = len(tied) + 1 - k
    if k == 1 or made <= 0:
        return Verdict(False, "trivial")
    if tied[made - 1]:
        return Verdict(True, "at-cut")
    single = method.rule == updates.SINGLE
    if (single or steps) and not tied[:made].any():
        return Verdict(False, "no-ties")
    if single:
        return Verdict(False, "single")
    if steps and not steps.contested[:made].any():
        # Where heights can fall, even the order of two separate merges can matter.
        ordered = _may_fall(method) and steps.heights[:made][tied[:made]].any()
        return None if ordered else Verdict(False, "order-only")
    return None


def verdict_from_distances(y: np.ndarray, tree: Tree, k: int, method: Method) -> Verdict:
    """Try every way of settling the ties if they are few, and otherwise some ways at random."""
    labels = cut_into(tree, k)
    if tree.leaves <= _MOST_ROWS_SEARCHED:
        for other in _outcomes(y, tree.leaves, k, method):
            if other is None:
                break
            if not Overlap.of(labels, other).same:
                return Verdict(True, "example", other)
        else:
            return Verdict(False, "exhausted")
    require_memory(16 * len(y), "Settling the ties another way", "Use a sample of the rows.")

    def shaken(random: np.random.Generator) -> np.ndarray:
        nudged = random.uniform(1, 1 + TIED / 4, len(y))
        nudged *= y
        return cut_into(link_distances(nudged, tree.leaves, method), k)

    return _by_trials(labels, shaken, min(max(40_000_000 // len(y), 2), _MOST_TRIALS))


def verdict_from_rows(
    link: Callable[[np.ndarray], Tree], tree: Tree, k: int, trials: int
) -> Verdict:
    """Shuffle the rows a few times. `link` gives the tree of the rows in a given order."""

    def shuffled(random: np.random.Generator) -> np.ndarray:
        order = random.permutation(tree.leaves)
        return cut_into(link(order), k)[order.argsort()]

    return _by_trials(cut_into(tree, k), shuffled, trials)


def _by_trials(
    labels: np.ndarray, trial: Callable[[np.random.Generator], np.ndarray], trials: int
) -> Verdict:
    random = np.random.default_rng(0)
    with warnings.catch_warnings(action="ignore", category=MatclustWarning):
        for done in range(1, trials + 1):
            if not Overlap.of(labels, other := trial(random)).same:
                return Verdict(True, "example", other, done)
    return Verdict(None, "trials", None, trials)


def _outcomes(y: np.ndarray, n: int, k: int, method: Method) -> Iterator[np.ndarray | None]:
    """The labels that each way of settling ties leads to, and None if there are too many ways."""
    # With these two methods a cluster's distances depend on the order in which it was built.
    shaped = method.rule in (updates.WEIGHTED, updates.MEDIAN)
    pending: list[tuple[Any, ...]] = []
    seen: set[bytes] = set()

    def branch(D: np.ndarray, owner: np.ndarray, depth: np.ndarray) -> None:
        live = np.flatnonzero(owner == np.arange(n))
        gaps = D[np.ix_(live, live)]
        pairs = live[np.argwhere(np.triu(gaps <= gaps.min() * (1 + TIED), 1))]
        pending.extend((D, owner, depth, a, b) for a, b in pairs.tolist())

    start = to_matrix(working_copy(y, method)[0], n)
    np.fill_diagonal(start, np.inf)
    branch(start, np.arange(n), np.zeros(n, np.int64))
    while pending:
        D, owner, depth, a, b = pending.pop()
        size = np.bincount(owner, minlength=n).astype(np.float64)
        owner = np.where(owner == b, a, owner)
        depth = depth + (owner == a) * shaped
        if (state := owner.tobytes() + depth.tobytes()) in seen:
            continue
        seen.add(state)
        if len(seen) > _MOST_STATES:
            yield None
            return
        if np.count_nonzero(size) == k + 1:
            yield owner
            continue
        D = D.copy()
        with np.errstate(invalid="ignore"):
            new = updated(method.rule, D[a], D[b], D[a, b], size[a], size[b], size, 0.0)
        D[a] = D[:, a] = np.fmin(new, np.inf)
        D[a, a] = np.inf
        branch(D, owner, depth)
