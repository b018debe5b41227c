"""Finds the cut of a tree behind a set of labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from matclust.check.findings import Finding
from matclust.check.guessing.sources import Measured, Sources, Table, arguments
from matclust.check.guessing.trees import output
from matclust.check.guessing.workspace import Attempt, Workspace, outcome
from matclust.hierarchy._cuts import highest_below
from matclust.hierarchy._inconsistent import inconsistency
from matclust.hierarchy._methods import METHODS
from matclust.hierarchy._tree_arguments import read_tree
from matclust.hierarchy.cluster import cluster
from matclust.hierarchy.dendrogram import dendrogram
from matclust.stats._agreement import Overlap

_FEW_ROWS = 500  # Up to here, a tree that was not saved is looked for under more metrics.
_MOST_ROWS = 10_000  # Beyond, it is not looked for.
_CRITERIA = {None: ("criterion", "distance"), 2: (), 3: ("depth", 3), 4: ("depth", 4)}
_OTHER_METRICS = [("cityblock",), ("seuclidean",), ("cosine",), ("correlation",)]


class Named(NamedTuple):
    """A tree, as a Python expression and its value."""

    text: str
    inputs: tuple[str, ...]
    Z: np.ndarray
    usual: bool = True  # Saved, or from saved or Euclidean distances of a whole table.


class Cut(NamedTuple):
    """The cut that comes nearest to some labels."""

    unequal: int  # The rows with another number.
    finding: Finding
    usual: bool  # It is `cluster` on a usual tree.


def nearest_cut(
    workspace: Workspace, name: str, trees: Iterable[Named], any_numbers: bool
) -> Cut | None:
    """The first cut that gives the labels, or else their clusters, or else the most of them."""
    labels = workspace.labels[name]
    tried: list[tuple[bool, int, int, Attempt, bool]] = []
    for tree, attempt in ((x, cut) for x in trees for cut in _cuts(x, int(np.nanmax(labels)))):
        ours = attempt.compute()
        unequal = int(np.count_nonzero(labels != ours))
        regrouped = bool(unequal) and not (any_numbers and Overlap.of(labels, ours).same)
        tried.append((regrouped, unequal, len(tried), attempt, tree.usual))
        if not unequal:
            break
    if not tried:
        return None
    _, unequal, _, attempt, usual = min(tried)
    finding = workspace.judge(name, attempt, attempt.compute())
    return Cut(unequal, finding, usual and attempt.call.startswith("cluster"))


def _cuts(named: Named, k: int) -> Iterator[Attempt]:
    text, inputs, Z, _ = named

    def cut(*args: Any) -> Attempt:
        call = f"cluster({text}{arguments(*args)})"
        return Attempt("labels", call, inputs, partial(cluster, Z, *args))

    yield cut("maxclust", k)
    if k > 1:
        call = f"dendrogram({text}, {k}, nargout=2)[1]"
        yield Attempt("labels", call, inputs, partial(output, dendrogram, 2, Z, k, Draw=False))
    tree = read_tree(Z)[0]
    for depth, rest in _CRITERIA.items():
        scores = tree.heights if depth is None else inconsistency(tree, depth)[:, 3]
        if (cutoff := _cutoff(highest_below(tree, scores), k)) is not None:
            yield cut("cutoff", cutoff, *rest)


def _cutoff(scores: np.ndarray, k: int) -> float | None:
    """The shortest number that exactly k - 1 of the scores pass."""
    ranked = np.sort(scores)[::-1]
    low = float(ranked[k - 1])
    high = float(ranked[k - 2]) if k > 1 else 2 * low + 1
    roundings = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
    return next((value for value in roundings if low < value < high), None)


def saved_trees(workspace: Workspace, n: int) -> list[Named]:
    """The workspace's trees of n leaves."""
    return [Named(name, (name,), Z) for name, Z in workspace.trees.items() if len(Z) == n - 1]


def unsaved_trees(sources: Sources, name: str, n: int, known: dict[str, Any]) -> Iterator[Named]:
    """The trees that a script might have made and dropped, as `clusterdata` does."""
    if n > _MOST_ROWS:
        return
    few, labels = n <= _FEW_ROWS, sources.workspace.labels
    tables = [
        t for t in sources.tables(name, n) if t.inputs[0] not in labels if few or _is_whole(t)
    ]
    metrics = [(), *_OTHER_METRICS] if few else [()]
    measured = [Measured(table, metric) for metric, table in product(metrics, tables)]
    every = [*sources.saved_distances(name, n), *measured][: 40 if few else 3]
    for source, method in product(every, METHODS):
        call, compute = source.link(method)
        if call not in known:
            known[call] = outcome(compute)
        if known[call] is not None:
            odd = isinstance(source, Measured) and (source.metric or not _is_whole(source.table))
            yield Named(call, source.inputs, known[call], not odd)


def _is_whole(table: Table) -> bool:
    return table.saved or table.text == f"zscore({table.inputs[0]})"


def place_cut_tables(sources: Sources) -> None:
    """Labels with a column for each cut, and labels with a value or two that cannot be one."""
    workspace = sources.workspace
    for name, table in workspace.open():
        if name not in workspace.labels and table.shape[1] < len(table):
            workspace.settle(name, _cut_tables(table, saved_trees(workspace, len(table))))


def _cut_tables(table: np.ndarray, trees: list[Named]) -> Iterator[Attempt]:
    if not trees:
        return
    numbers = np.arange(1, len(table) + 2)
    ks = [int(np.isin(numbers, column).argmin()) for column in table.T]
    for text, inputs, Z, _ in trees * all(ks):
        ours = cluster(Z, "maxclust", ks)
        if (ours.reshape(table.shape) == table).mean() >= 0.8:
            call = f"cluster({text}, 'maxclust', {ks if len(ks) > 1 else ks[0]})"
            yield Attempt("cuts", call, inputs, ours.view)
