"""The hierarchy of a vector of distances, under MATLAB's tie rule."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from matclust._runtime.resources import require_memory
from matclust._runtime.scaling import rescaled
from matclust.distance._condensed import condensed_offset
from matclust.errors import InputError, listed, warn
from matclust.hierarchy._linkage import lance_williams as updates
from matclust.hierarchy._linkage.generic import Merger
from matclust.hierarchy._linkage.mst import link_single
from matclust.hierarchy._linkage.reciprocal import link_by_rounds
from matclust.hierarchy._tree import Tree

# Below these numbers of leaves, the other routes cost more than merging in exact order does.
_FEWEST_FOR_SPANNING, _FEWEST_FOR_ROUNDS = 70, 2000
_BY_ROUNDS = (updates.COMPLETE, updates.AVERAGE, updates.WEIGHTED, updates.WARD)


class Method(NamedTuple):
    """A linkage method."""

    name: str
    rule: int  # From `kernels.updates`.
    squared: bool = False  # Whether the rule works on squares, and is for Euclidean distances.


METHODS = {
    method.name: method
    for method in (
        Method("single", updates.SINGLE),
        Method("complete", updates.COMPLETE),
        Method("average", updates.AVERAGE),
        Method("weighted", updates.WEIGHTED),
        Method("centroid", updates.CENTROID, True),
        Method("median", updates.MEDIAN, True),
        Method("ward", updates.WARD, True),
    )
}
WITHIN_GROUPS = Method("within groups", updates.WITHIN_GROUPS)


def link_distances(y: np.ndarray, n: int, method: Method, *, signed: bool = False) -> Tree:
    """The tree of n leaves, from their distances in `pdist` order, which are only read.

    NaN counts as infinitely far. Negative values are refused unless `signed`.
    """
    if method.rule == updates.SINGLE and n >= _FEWEST_FOR_SPANNING:
        tree = link_single(y, n)
        if tree and (signed or tree.heights[0] >= 0):
            return tree
    require_memory(
        4 * n * n,
        f"Linking {n:,} rows from their distances",
        "linkage(X, 'ward') on the rows themselves needs no such room, nor do 'single', "
        "'centroid' and 'median'.",
    )
    if method.rule in _BY_ROUNDS and n >= _FEWEST_FOR_ROUNDS:
        tree = link_by_rounds(y, n, method.rule, method.squared)
        if tree is not None:
            return tree
    merger = Merger(y, n)
    if merger.least < 0 and not signed:
        raise InputError(
            "matclust:NegativeDistance",
            f"A distance cannot be negative, but the one between {_first_pair(y < 0, n)} is.",
        )
    # A power of two changes no digit. This one leaves just enough room for the updates' sums.
    twos = min((470 if method.squared else 940) - math.frexp(merger.largest)[1], 1000)
    tree, apart = merger.link(method.rule, scale := 2.0**twos, method.squared)
    links = n - len(apart)
    if tree.heights[0] == 0 and method.squared and links:
        _check_range(y, n, scale)
    if links < n - 1:
        _join_the_rest(tree, links, apart, np.nan if merger.any_unknown else np.inf)
    if links < n - 1 or merger.any_unknown:
        _warn_of_gaps(y, n, links)
    heights = np.sqrt(tree.heights) if method.squared else tree.heights
    return Tree(tree.children, heights / scale if twos >= 0 else rescaled(heights, -twos))


def _first_pair(marked: np.ndarray, n: int) -> str:
    offsets = condensed_offset(np.arange(n - 1), n)  # type: ignore[arg-type]
    at = int(marked.argmax())
    row = int(np.searchsorted(offsets + np.arange(1, n), at, "right")) - 1
    return listed("row", (row, at - np.asarray(offsets)[row]))


def _check_range(y: np.ndarray, n: int, scale: float) -> None:
    """Refuse distances so unequal that no one scale keeps all their squares within a double."""
    if scale < 2.0**200 and (lost := (y > 0) & (y < np.float64(1e-154 / scale))).any():
        raise InputError(
            "matclust:Overflow",
            "The distances span too many orders of magnitude to square without overflow or "
            f"underflow, as between {_first_pair(lost, n)}. Look for a wrong value in the data.",
        )


def _join_the_rest(tree: Tree, links: int, nodes: np.ndarray, height: float) -> None:
    """Chain the clusters that no finite distance connects: the newest, then from the list's end."""
    newest = int(nodes.argmax())
    others = np.delete(nodes, newest)[::-1]
    chain = np.append(nodes[newest], tree.leaves + np.arange(links, tree.leaves - 2))
    tree.children[links:] = np.sort(np.column_stack([chain, others]), axis=1)
    tree.heights[links:] = height


def _warn_of_gaps(y: np.ndarray, n: int, links: int) -> None:
    unknown = ~np.isfinite(y)
    lone = np.ones(n, bool)
    for row in range(n - 1):
        later = unknown[condensed_offset(row, n) + row + 1 : condensed_offset(row, n) + n]
        lone[row] &= later.all()
        lone[row + 1 :] &= later
    if lone.any():
        what = f"Every distance from {listed('row', np.flatnonzero(lone))} is"
    else:
        what = f"Some distances, first between {_first_pair(unknown, n)}, are"
    effect = f" The last {n - 1 - links} of the links have no finite height." * (links < n - 1)
    warn("matclust:MissingDistances", f"{what} NaN or Inf, which counts as infinitely far.{effect}")
