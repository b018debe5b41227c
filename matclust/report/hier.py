"""Hierarchical clustering, the choice of its k, and the evidence for that choice."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from matclust.distance.squareform import squareform
from matclust.errors import InputError, MatclustWarning, TooLargeError
from matclust.hierarchy._cuts import cut_into
from matclust.hierarchy._tree import Tree, from_edges, line_up
from matclust.hierarchy._tree_arguments import read_tree, write_tree
from matclust.hierarchy.cluster import cluster
from matclust.hierarchy.linkage import linkage
from matclust.report.clustering import (
    SAMPLE,
    USUAL_K,
    Clustering,
    mean_silhouette,
    require_distances,
    require_k,
    sample,
)
from matclust.report.data import Data

if TYPE_CHECKING:
    from matclust.hierarchy.ties import Ties

# The story of the run tells of these in the reader's language.
_TOLD = ("NonMonotonicTree", "NotEuclideanMethod", "SquareInput")


class Evidence(NamedTuple):
    """How well the tree, and its cuts into each of `ks` clusters, fit the distances."""

    ks: list[int]
    smallest: list[int]  # The size of each cut's smallest cluster.
    silhouettes: list[float]
    cophenetic: float
    sampled: int  # The items that were measured.


@dataclass(frozen=True)
class Hierarchy(Clustering):
    """A tree, and a cut through it."""

    command = "hier"

    method: str
    exponent: float | None
    cutoff: float | None
    Z: np.ndarray

    def arrays(self) -> dict[str, np.ndarray]:
        return {"Z": self.Z, "T": self.labels}

    def settings(self) -> dict[str, Any]:
        return {"method": self.method, "exponent": self.exponent, "cutoff": self.cutoff}

    @cached_property
    def tree(self) -> Tree:
        """Z, counted from 0."""
        return read_tree(self.Z)[0]

    @property
    def distance(self) -> list[Any]:
        """The arguments of `pdist` that follow X."""
        return _distance(self.metric, self.exponent)

    @property
    def most(self) -> int:
        """The largest k that was considered."""
        return most_clusters(len(self.labels))

    def step(self, k: int) -> tuple[float, float]:
        """The heights of the merge that leaves k clusters, and of the next. NaN stands for none."""
        heights, done = self.Z[:, 2], len(self.Z) + 1 - k
        return heights[done - 1] if done else np.nan, heights[done] if k > 1 else np.nan

    @cached_property
    def evidence(self) -> Evidence:
        """For the usual values of k, and those beside the chosen one."""
        from matclust.distance.pdist import pdist
        from matclust.hierarchy.cophenet import cophenet

        n = self.tree.leaves
        near = range(self.k - 1, self.k + 2)
        ks = sorted(k for k in {*range(USUAL_K + 1), *near} if 2 <= k < max(n, 3) or k == self.k)
        cuts = {k: self.labels if k == self.k else cut_into(self.tree, k) for k in ks}
        smallest = [int(np.bincount(cuts[k])[1:].min()) for k in ks]
        # A small cluster must not slip through the sample.
        items = sample(n, np.unique(cut_into(self.tree, USUAL_K), return_index=True)[1])
        X = self.data.X[np.ix_(items, items) if self.data.pairs else items]
        with warnings.catch_warnings(action="ignore", category=MatclustWarning):
            y = squareform(X) if self.data.pairs else pdist(X, *self.distance)
        if not np.isfinite(y).all():  # A variable that varies only outside the sample.
            return Evidence(ks, smallest, [np.nan] * len(ks), np.nan, len(items))
        scores = [mean_silhouette(X, cuts[k][items], y) for k in ks]
        Z = self.Z if len(items) == n else write_tree(pruned(self.tree, items))
        return Evidence(ks, smallest, scores, float(cophenet(Z, y)), len(items))

    @cached_property
    def ties(self) -> Ties | None:
        """Whether the clusters depend on a tie. None if there is no room to find out."""
        from matclust.hierarchy.ties import ties

        def examine(k: int | None) -> Ties:
            return ties(*_linking(self.data, self.method, self.distance), Tree=self.Z, MaxClust=k)

        with warnings.catch_warnings(action="ignore", category=MatclustWarning):
            try:
                # On many rows a verdict costs whole trees, so it waits for a sign of a tie.
                if len(self.Z) >= SAMPLE and not len((found := examine(None)).merges):
                    return found
                return examine(self.k)
            except TooLargeError:
                return None


def _distance(metric: str, exponent: float | None) -> list[Any]:
    return [metric] if exponent is None else [metric, exponent]


def _linking(data: Data, method: str, distance: list[Any]) -> tuple[Any, ...]:
    """The arguments of `linkage`."""
    return (squareform(data.X), method) if data.pairs else (data.X, method, distance)


def most_clusters(n: int) -> int:
    """The largest k to choose unasked. Jumps lower in a tree are those from repeated values."""
    return max(min(n - 1, max(USUAL_K, 2 * isqrt(n))), 2)


def largest_jump(heights: np.ndarray) -> int:
    """The number of clusters left just before the height rises most. The fewest wins a draw.

    >>> largest_jump(np.array([1.0, 1.5, 6.0, 7.0]))
    3
    """
    rises = np.diff(heights[-most_clusters(len(heights) + 1) :])[::-1]
    return 2 + int(rises.argmax()) if len(rises) else 2


def pruned(tree: Tree, leaves: np.ndarray) -> Tree:
    """The tree of some leaves, in which each pair joins at the height that it has in the whole."""
    _, place, joins = line_up(tree.children)
    order = place[leaves].argsort()
    places = place[leaves][order]
    links = np.maximum.reduceat(joins[: places[-1]], places[:-1])
    turn = links.argsort()
    return from_edges(np.column_stack([order[:-1], order[1:]])[turn], tree.heights[links[turn]])


def run_hier(
    data: Data,
    metric: str = "euclidean",
    method: str = "average",
    *,
    k: int | None = None,
    cutoff: float | None = None,
    exponent: float | None = None,
) -> Hierarchy:
    """Cut the tree of `data` into k clusters, or at the height `cutoff`, or at its largest jump."""
    require_k(data, k)
    if data.pairs:
        metric = data.pairs
    else:
        require_distances(data, metric)
    Z = _link(*_linking(data, method, _distance(metric, exponent)))
    if not np.isfinite(Z[:, 2]).all():
        raise InputError(
            "matclust:NoDistance",
            f"Some {metric} distances are not finite. Look for a wrong value in the data, or "
            "choose another --metric.",
        )
    if cutoff is not None:
        labels, basis = cluster(Z, Cutoff=cutoff, Criterion="distance"), "cutoff"
    else:
        labels, basis = cluster(Z, MaxClust=k or largest_jump(Z[:, 2])), "given" if k else "jump"
    return Hierarchy(data, metric, labels, basis, method, exponent, cutoff, Z)


def _link(*arguments: Any) -> np.ndarray:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            Z = linkage(*arguments)
    except TooLargeError as error:
        raise TooLargeError(
            error.identifier,
            f"{str(error).partition('. ')[0]}. With Euclidean distance, --method ward needs "
            "little memory, and so does matclust kmeans.",
        ) from None
    for warning in caught:
        if not getattr(warning.message, "identifier", "").endswith(_TOLD):
            warnings.warn(warning.message, stacklevel=1)
    return Z
