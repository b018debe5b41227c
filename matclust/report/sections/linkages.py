"""The linkage methods compared, on the distances and the k of one run."""

from __future__ import annotations

import warnings
from typing import NamedTuple

import numpy as np

from matclust import cluster, cophenet, linkage
from matclust.errors import MatclustWarning
from matclust.hierarchy._methods import METHODS
from matclust.hierarchy._tree import Tree, from_edges, line_up
from matclust.hierarchy._tree_arguments import read_tree, write_tree
from matclust.report.choice import PAIRS_SAMPLE
from matclust.report.distances import judge_sample
from matclust.report.methods.hier import Hierarchy, branch_leaders
from matclust.stats._agreement import Overlap


class Linkage(NamedTuple):
    """How one method does."""

    cophenetic: float
    silhouette: float
    largest: float  # The largest cluster's share.
    agreement: float  # The adjusted Rand index against the run's own clusters.


class Linkages(NamedTuple):
    """Each method that suits the distance."""

    by_name: dict[str, Linkage]
    sampled: int  # How many items were measured.


def compare_linkages(result: Hierarchy) -> Linkages:
    """If the items are many, the other methods cluster a sample of them."""
    data, distance = result.data, result.distance
    judge, items = judge_sample(data, distance, branch_leaders(result.Z), PAIRS_SAMPLE)
    y = distance.condensed(data.X, items)
    own = result.labels[items]
    found = {}
    with warnings.catch_warnings(action="ignore", category=MatclustWarning):
        for name in METHODS:
            if name == result.method:
                Z = write_tree(pruned(read_tree(result.Z)[0], items))
                labels = own
            elif result.suits(name):
                Z = linkage(y, name)
                labels = cluster(Z, MaxClust=result.k)
            else:
                continue
            found[name] = Linkage(
                float(cophenet(Z, y)),
                judge.mean_silhouette(labels),
                np.bincount(labels).max() / len(labels),
                Overlap.of(labels, own).adjusted_rand(),
            )
    return Linkages(found, len(items))


def pruned(tree: Tree, leaves: np.ndarray) -> Tree:
    """The tree of some leaves, in which each pair joins at the height that it has in the whole."""
    _, place, joins = line_up(tree.children)
    order = place[leaves].argsort()
    places = place[leaves][order]
    links = np.maximum.reduceat(joins[: places[-1]], places[:-1])
    turn = links.argsort()
    return from_edges(np.column_stack([order[:-1], order[1:]])[turn], tree.heights[links[turn]])
