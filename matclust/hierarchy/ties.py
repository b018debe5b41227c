"""ties: the merges at which linkage had a choice, and whether the clusters depend on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from matclust._compat.options import Options
from matclust._compat.scalars import whole_number
from matclust.distance._arguments import EXTRA_OPTIONS, all_pairs, fit
from matclust.distance._pairwise import EUCLIDEAN
from matclust.errors import InputError, counted, listed
from matclust.hierarchy._cuts import by_first_appearance, cut_into
from matclust.hierarchy._linkage.select import MAX_ROWS_FOR_MATRIX
from matclust.hierarchy._linkage_arguments import (
    distance_vector,
    link_either,
    link_table,
    read_linkage,
)
from matclust.hierarchy._methods import Method, Update
from matclust.hierarchy._replay import replay
from matclust.hierarchy._ties import (
    Verdict,
    plain_verdict,
    tied_by_height,
    verdict_from_distances,
    verdict_from_rows,
)
from matclust.hierarchy._tree import Tree
from matclust.hierarchy._tree_arguments import read_tree
from matclust.stats._agreement import Overlap

OPTIONS = Options(
    "ties", "MaxClust", "SaveMemory", extra=("Method", "Distance", "Tree", *EXTRA_OPTIONS)
)

MAX_ROWS_ALWAYS_REPLAYED = 5000

_VERDICTS = {
    "trivial": "There is only one way to form {clusters}.",
    "no-ties": "The {clusters} do not depend on a tie: none comes before the cut.",
    "single": "The {clusters} do not depend on a tie: in single linkage only one at the cut can "
    "matter, and there is none.",
    "order-only": "The {clusters} do not depend on a tie: the ties before the cut only set the "
    "order of separate merges, or of identical rows.",
    "exhausted": "The {clusters} do not depend on a tie: every choice was tried.",
    "at-cut": "The {clusters} depend on a tie: at the last merge before the cut, another pair "
    "was as close.",
    "example": "The {clusters} depend on a tie: with the ties settled another way, {moved} "
    "would be in another cluster.",
    "trials": "The {clusters} stayed the same in {trials} with any ties settled at random. That "
    "is evidence, not proof.",
}


@dataclass(frozen=True, repr=False, eq=False)
class Ties:
    """What `ties` found. It prints as a sentence or two."""

    merges: np.ndarray
    heights: np.ndarray
    complete: bool
    k: int | None = None
    depends: bool | None = None
    how: str | None = None
    trials: int = 0
    other: np.ndarray | None = None
    moved: np.ndarray | None = None

    def __repr__(self) -> str:
        if count := len(self.merges):
            found = (
                f"A tie forced a choice at {'' if self.complete else 'no fewer than '}"
                f"{counted(count, 'merge')} ({listed('row', self.merges - 1)} of the tree)."
            )
        elif self.complete:
            found = "No merge was tied."
        else:
            found = "The heights show no tie; at this size the distances were not searched."
        if self.how is None or self.k is None:
            return found
        verdict = _VERDICTS[self.how].format(
            clusters=counted(self.k, "cluster"),
            moved=counted(0 if self.moved is None else len(self.moved), "observation"),
            trials=counted(self.trials, "further run"),
        )
        return f"{found} {verdict}"


def ties(X: Any, *args: Any, **options: Any) -> Ties:
    """Find the merges at which `linkage` had more than one closest pair. MATLAB has no such call.

    ::

        t = ties(X, Method)
        t = ties(X, Method, Distance, 'MaxClust', k)
        t = ties(y, Method, 'MaxClust', k)

    Parameters
    ----------
    X, Method, Distance, SaveMemory, Weights, Labels, Categorical
        As for `linkage`. Distances that agree to 12 digits count as tied.
    MaxClust : int, optional
        Also say whether that many clusters depend on a tie.
    Tree : (n - 1, 3) array_like, optional
        What `linkage` gave for the same arguments, to save computing it again.

    Returns
    -------
    t : Ties
        It prints as a sentence or two, and has these fields.

        merges, heights
            The tied rows of the tree, from 1, and their heights.
        complete
            Whether those are all. For centroid, median and ward on Euclidean rows, only equal
            heights are looked for above 10,000 rows, and above 5,000 if there are none.
        depends
            True or False if that is proved; None if not, or without MaxClust.
        how
            'at-cut' or 'example' for True; 'trivial', 'no-ties', 'single', 'order-only' or
            'exhausted' for False; 'trials' for None, after `trials` runs that changed nothing.
        other, moved
            For 'example', the other labels, and the observations that they move.

    See Also
    --------
    linkage, cluster

    Examples
    --------
    >>> ties([[0], [1], [2], [9]], 'average', MaxClust=2)
    A tie forced a choice at 1 merge (row 1 of the tree). The 2 clusters do not depend on a tie:
    every choice was tried.
    """
    method, distance = read_linkage(OPTIONS, args, options)
    k = distance.given.get("MaxClust")
    if k is not None:
        k = whole_number(k, "MaxClust", "stats:cluster:BadMaxclust")
    given = distance.given.get("Tree")
    tree = (link_either(X, method, distance) if given is None else read_tree(given, "Tree"))[0]
    y, n = distance_vector(X, distance) or (None, 0)
    if y is None:
        metric, (rows,) = fit("pdist", distance, X=X)
        n = len(rows)
    if n != tree.leaves:
        raise InputError(
            "matclust:InputSizeMismatch",
            f"Tree joins {tree.leaves:,} observations, and X has {n:,}.",
        )
    single = method.update == Update.SINGLE  # Its heights show every tie.
    if y is None and not single and _worth_replaying(tree, method, metric is EUCLIDEAN):
        y = all_pairs(metric, rows, rows.dtype, 2)
    steps = None if y is None or single else replay(y, tree, method)
    if steps and given is not None and not steps.explains(tree):
        raise InputError(
            "matclust:BadTree", f"Tree is not the tree that {method.name} linkage gives for X."
        )
    tied = steps.tied if steps else tied_by_height(tree, method)
    found = (np.flatnonzero(tied) + 1, tree.heights[tied], single or steps is not None)
    if k is None:
        return Ties(*found)

    def search(k: int) -> Verdict:
        if y is not None:
            return verdict_from_distances(y, tree, k, method)
        saving = distance._replace(given={"SaveMemory": True})
        trials = 3 if tied.any() else 1
        return verdict_from_rows(lambda i: link_table(rows[i], method, saving)[0], tree, k, trials)

    depends, how, other, trials = plain_verdict(tied, k, method, steps) or search(k)
    moved = None
    if other is not None:
        other = by_first_appearance(np.unique(other, return_inverse=True)[1] + 1)
        moved = Overlap.of(cut_into(tree, k), other).moved() + 1
    return Ties(*found, min(k, n), depends, how, trials, other, moved)


def _worth_replaying(tree: Tree, method: Method, euclidean: bool) -> bool:
    """Whether to compute a distance matrix that `linkage` may have done without."""
    if not (euclidean and method.matrix_free) or tree.leaves <= MAX_ROWS_ALWAYS_REPLAYED:
        return True
    return tree.leaves <= MAX_ROWS_FOR_MATRIX and bool(tied_by_height(tree, method).any())
