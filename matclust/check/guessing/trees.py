"""Finds the calls behind trees, and behind what is read off them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from matclust.check.arrays.tolerance import Reference, as_table, is_whole
from matclust.check.arrays.trees import as_tree
from matclust.check.compare import compare
from matclust.check.findings import DIFFERS, MATCH, UNCHECKED, Finding
from matclust.check.guessing.evidence import is_wrong_result
from matclust.check.guessing.sources import Measured, Saved, Sources, arguments, distances_at
from matclust.check.guessing.workspace import Attempt, close_to, outcome
from matclust.hierarchy._methods import METHODS
from matclust.hierarchy._replay import TIED, replay
from matclust.hierarchy._tree import Tree, line_up
from matclust.hierarchy.cophenet import cophenet
from matclust.hierarchy.dendrogram import dendrogram
from matclust.hierarchy.inconsistent import inconsistent
from matclust.hierarchy.optimalleaforder import optimalleaforder

_PROBED = 48  # The leaves of the branch that a method is tried on, before it is tried on all.
_FEW_LEAVES = 300  # Up to here a whole tree costs little, so unpromising calls are tried too.
_MOST_ORDERED = 2000  # optimalleaforder takes time as the cube of the leaves.

Distances = Measured | Saved


def place_trees(sources: Sources) -> None:
    """Trees, and matrices that would be trees but for a node or two."""
    for name, Z in sources.workspace.open():
        like_one = Z.shape[1] == 3 and (name in sources.workspace.trees or _nearly_a_tree(Z))
        if like_one and (found := _search(sources, name, Z)):
            sources.workspace.record(name, found)


def _nearly_a_tree(Z: np.ndarray) -> bool:
    present = np.isin(np.arange(1, 2 * len(Z) + 1), Z[:, :2]).sum()
    return len(Z) > 2 and present >= 2 * len(Z) - max(len(Z) // 10, 1)


def _search(sources: Sources, name: str, Z: np.ndarray) -> Finding | None:
    """The call that gives the tree. Only when all have been tried is the nearest one judged."""
    tree, best, nearest = as_tree(Z), 0.0, None
    for tried, (promise, source, method) in enumerate(_candidates(sources, name, Z, tree)):
        # On tied data, a small branch fits several methods equally well.
        most = 100 if len(Z) < _FEW_LEAVES else len(METHODS) * (3 if promise == 1 else 1)
        if tried >= most:
            break
        for call, compute in _calls(source, method):
            if (ours := outcome(compute)) is None:
                continue
            found = compare(Z, ours)
            if found.cause in ("equal", "rounding"):
                return Finding(MATCH, "tree", call, found, "", source.inputs)
            near, finding = max(promise, _share_of_heights(Z, ours)), close_to(call)
            reference = Reference(Z, single=ours.itemsize == 4)
            fault = Finding(DIFFERS, "tree", call, found, inputs=source.inputs, result=ours)
            if found.cause == "tie" and tree and best < 3 and _is_valid(Z, tree, source, method):
                # Centred data, rows in another order or the script's own loop would give it too.
                note = "MATLAB's tree also merges a closest pair at every step."
                near, finding = 3, fault._replace(status=UNCHECKED, note=note)
            elif is_wrong_result(reference, as_table(ours), "tree"):
                found = found if found.cause == "different" else compare(Z, ours, Kind="values")
                near, finding = 2, fault._replace(comparison=found)
            elif np.count_nonzero(reference.wrong(as_table(ours))) == 1:
                near = 2.5  # It has an innocent reading, and another method may be two values off.
            if near >= 0.5 and near > best:
                best, nearest = near, finding
            if found.cause != "tie":
                break
    return nearest


def _calls(source: Distances, method: str) -> Iterator[tuple[str, Callable[[], np.ndarray]]]:
    """The usual call, and then the one that may settle ties in another order."""
    yield source.link(method)
    if isinstance(source, Measured) and not source.metric and METHODS[method].squared:
        yield source.link(method, "euclidean", "SaveMemory", "on")


def _share(theirs: np.ndarray, ours: np.ndarray) -> float:
    """The share of values that agree to the digits of a float32."""
    return float(np.isclose(theirs, ours, 1e-5, 1e-12, True).mean()) if len(ours) else 0.0


def _share_of_heights(Z: np.ndarray, ours: np.ndarray) -> float:
    """Counted in the upper half, where the methods part."""
    return _share(Z[len(Z) // 2 :, 2], ours[len(Z) // 2 :, 2])


def _is_valid(Z: np.ndarray, tree: Tree, source: Distances, method: str) -> bool:
    """Whether each merge joins a closest pair, at its distance."""

    def holds() -> bool:
        y = source.whole()
        single = np.float32 in (y.dtype, Z.dtype)
        steps = replay(y, tree, METHODS[method], 1e-5 if single else TIED)
        return steps.closest and Reference(Z[:, 2], single=single).fits(steps.heights[:, None])

    return bool(outcome(holds))


def _candidates(
    sources: Sources, name: str, Z: np.ndarray, tree: Tree | None
) -> Iterator[tuple[float, Distances, str]]:
    """Distances and methods, the most promising first.

    Two leaves merge at their own distance by any method, which tells the metric. The heights in
    one branch depend on its leaves alone, which tells the method.
    """
    n = len(Z) + 1
    twins = np.isin(Z[:, :2], np.arange(1, n + 1)).all(axis=1) & (Z[:, 0] != Z[:, 1])
    rows = np.flatnonzero(twins)[-_PROBED // 2 :]
    pairs, gaps = np.sort(Z[rows, :2]).astype(np.int64) - 1, Z[rows, 2]
    leaves, places = np.unique(pairs, return_inverse=True)
    branch, found = tree and _branch(tree), []
    every: Iterator[Distances] = chain(
        sources.saved_distances(name, n), sources.measured(name, n, pairs, gaps)
    )
    for source in every:
        if (probe := outcome(partial(source.among, leaves))) is None:
            continue
        share = _share(gaps, distances_at(probe, len(leaves), places.reshape(-1, 2)))
        if share < 0.5 and not (n <= _FEW_LEAVES and (share or isinstance(source, Saved))):
            continue
        y = branch and source.among(branch[0])
        for method in METHODS:
            promise = 0.0
            if branch and y is not None:
                heights = replay(y, branch[1], METHODS[method]).heights
                promise = _share_of_branch(branch[1], heights)
            if promise == 1:
                yield promise, source, method
            else:
                found.append((promise, source, method))
    yield from sorted(found, key=lambda candidate: -candidate[0])


def _share_of_branch(branch: Tree, heights: np.ndarray) -> float:
    telling = branch.children.max(axis=1) >= branch.leaves
    return _share(branch.heights[telling], heights[telling])


def _branch(tree: Tree) -> tuple[np.ndarray, Tree]:
    """The sorted leaves of the largest small branch above height 0, and their own tree."""
    n, (size, place, _) = tree.leaves, line_up(tree.children)
    top = n + int(((size[n:] + n * (tree.heights > 0)) * (size[n:] <= _PROBED)).argmax())
    nodes = np.flatnonzero((place >= place[top]) & (place + size <= place[top] + size[top]))
    links = nodes[nodes >= n] - n
    return nodes[nodes < n], Tree(nodes.searchsorted(tree.children[links]), tree.heights[links])


def place_tree_readings(sources: Sources) -> None:
    """Inconsistency, cophenetic distances and their correlation, and orders of leaves."""
    workspace = sources.workspace
    for name, target in workspace.open():
        each = (_readings(sources, name, target, *item) for item in workspace.trees.items())
        workspace.settle(name, chain.from_iterable(each))


def output(function: Callable[..., Any], count: int, *args: Any, **options: Any) -> Any:
    """The last of `count` outputs."""
    return function(*args, nargout=count, **options)[-1]


def _readings(
    sources: Sources, name: str, target: np.ndarray, tree: str, Z: np.ndarray
) -> Iterator[Attempt]:
    n, role = len(Z) + 1, "tree statistic"
    if target.shape == (n - 1, 4):
        for depth in ((), (1,), *((depth,) for depth in range(3, min(n, 16))), (n,)):
            call = f"inconsistent({tree}{arguments(*depth)})"
            yield Attempt(role, call, (tree,), partial(inconsistent, Z, *depth))
    if target.size not in target.shape:
        return
    present = np.isin(np.arange(1, target.size + 1), target).sum() if target.size <= n else 0
    order = present > max(0.8 * target.size, 2)
    if order:
        most = target.size * (target.size < n)
        call = f"dendrogram({tree}, {most}, nargout=3)[2]"
        yield Attempt("order", call, (tree,), partial(output, dendrogram, 3, Z, most, Draw=False))
    correlation = target.size == 1 and not is_whole(target) and abs(target.item()) < 1
    ordered = order and target.size == n <= _MOST_ORDERED
    cophenetic = target.size == n * (n - 1) // 2 > 1
    if not (correlation or ordered or cophenetic):
        return
    for text, inputs, y in sources.saved_distances(name, n):
        args, inputs = f"{tree}, {text}", (tree, *inputs)
        if correlation:
            yield Attempt(role, f"cophenet({args})", inputs, partial(cophenet, Z, y))
        if ordered:
            compute = partial(optimalleaforder, Z, y)
            yield Attempt("order", f"optimalleaforder({args})", inputs, compute)
        if cophenetic and np.isin(target.flat[:20], Z[:, 2]).mean() > 0.5:
            call = f"cophenet({args}, nargout=2)[1]"
            yield Attempt(role, call, inputs, partial(output, cophenet, 2, Z, y))
