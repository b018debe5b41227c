"""Which merges were tied, and whether k clusters hang on how those ties were settled."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.resources import require_memory
from matclust._runtime.simd import LANES, load_before, minimum, splat, store_masked
from matclust.distance._squareform import to_matrix
from matclust.errors import MatclustWarning
from matclust.hierarchy._cuts import cut_into
from matclust.hierarchy._linkage.lance_williams import updated_distance
from matclust.hierarchy._linkage.select import link_distances
from matclust.hierarchy._methods import Method, Update
from matclust.hierarchy._replay import TIED, Replay, working_scale
from matclust.hierarchy._tree import Tree
from matclust.stats._agreement import Overlap

_MAX_ROWS_SEARCHED = 60
_MAX_STATES = 3000
_MAX_TRIALS = 20


class Verdict(NamedTuple):
    """Whether the clusters depend on a tie, or None if that is not settled, and how it is known."""

    depends: bool | None
    how: str
    other: np.ndarray | None = None  # The labels that another choice gives.
    trials: int = 0


def tied_by_height(tree: Tree, method: Method) -> np.ndarray:
    """The links that the heights alone show to be tied. For single linkage that is all of them."""
    heights = np.fmin(tree.heights, np.inf)
    tied = np.zeros(tree.leaves - 1, bool)
    this, following = heights[:-1], heights[1:]
    tied[:-1] = (following <= this * (1 + TIED)) & (this <= following * (1 + TIED))
    if not method.reducible:
        new = tree.leaves + np.arange(tree.leaves - 2)
        tied[:-1] &= (tree.children[1:].max(axis=1) != new) | (following == 0)
    return tied


def plain_verdict(tied: np.ndarray, k: int, method: Method, steps: Replay | None) -> Verdict | None:
    """The verdict that needs no other tree, if there is one."""
    made = len(tied) + 1 - k
    if k == 1 or made <= 0:
        return Verdict(False, "trivial")
    if tied[made - 1]:
        return Verdict(True, "at-cut")
    single = method.update == Update.SINGLE
    if (single or steps) and not tied[:made].any():
        return Verdict(False, "no-ties")
    if single:
        return Verdict(False, "single")
    if steps and not steps.contested[:made].any():
        # Where heights can fall, even the order of two separate merges can matter.
        ordered = not method.reducible and steps.heights[:made][tied[:made]].any()
        return None if ordered else Verdict(False, "order-only")
    return None


def verdict_from_distances(y: np.ndarray, tree: Tree, k: int, method: Method) -> Verdict:
    """Try every way of settling the ties if they are few, and otherwise some ways at random."""
    labels = cut_into(tree, k)
    if tree.leaves <= _MAX_ROWS_SEARCHED:
        for other in _outcomes(y, tree.leaves, k, method):
            if other is None:
                break
            if not Overlap.of(labels, other).same:
                return Verdict(True, "example", other)
        else:
            return Verdict(False, "exhausted")
    require_memory(8 * len(y), "Settling the ties another way", "Use a sample of the rows.")

    def perturbed(random: np.random.Generator) -> np.ndarray:
        nudged = random.uniform(1, 1 + TIED / 4, len(y))
        nudged *= y
        return cut_into(link_distances(nudged, tree.leaves, method, overwrite=True), k)

    return _by_trials(labels, perturbed, min(max(40_000_000 // len(y), 2), _MAX_TRIALS))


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
    shaped = method.update in (Update.WEIGHTED, Update.MEDIAN)
    pending: list[tuple[Any, ...]] = []
    seen: set[bytes] = set()

    def branch(D: np.ndarray, owner: np.ndarray, depth: np.ndarray) -> None:
        live = np.flatnonzero(owner == np.arange(n))
        gaps = D[np.ix_(live, live)]
        pairs = live[np.argwhere(np.triu(gaps <= gaps.min() * (1 + TIED), 1))]
        pending.extend((D, owner, depth, a, b) for a, b in pairs.tolist())

    start = np.fmin(to_matrix(y.astype(np.float64) * working_scale(y), n), np.inf)
    start **= 2 if method.squared else 1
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
        if len(seen) > _MAX_STATES:
            yield None
            return
        if np.count_nonzero(size) == k + 1:
            yield owner
            continue
        D = D.copy()
        _merge_rows(D, int(method.update), size, a, b)
        D[:, a] = D[a]
        D[a, a] = np.inf
        branch(D, owner, depth)


@kernel
def _merge_rows(D: np.ndarray, update: int, size: np.ndarray, a: int, b: int) -> None:
    """Turn row a of a square matrix into the distances from the union of a and b."""
    n, height = len(D), D[a, b]
    for at in range(0, n, LANES):
        to_a, to_b = load_before(D, a * n, at, n, 0.0), load_before(D, b * n, at, n, 0.0)
        sizes = load_before(size, 0, at, n, 1.0)
        new = updated_distance(update, to_a, to_b, height, size[a], size[b], sizes, splat(0.0))
        store_masked(D, a * n + at, 0, n - at, minimum(new, np.inf))
