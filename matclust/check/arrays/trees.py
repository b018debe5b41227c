"""Compares two trees, in MATLAB's format or SciPy's."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from matclust.check.arrays.comparison import Comparison, agreement, difference
from matclust.check.arrays.scale_slips import scale_slip
from matclust.check.arrays.tolerance import Reference
from matclust.errors import InputError
from matclust.hierarchy._tree import Tree, line_up
from matclust.hierarchy._tree_arguments import read_tree
from matclust.hierarchy.scipy_trees import from_scipy


def as_tree(table: np.ndarray) -> Tree | None:
    """The tree that `table` is in MATLAB's format, if it is one."""
    try:
        return read_tree(table)[0] if table.shape[1:] == (3,) else None
    except InputError:
        return None


def converted(table: np.ndarray) -> np.ndarray | None:
    """MATLAB's form of `table`, if it is a tree in SciPy's."""
    try:
        return from_scipy(table) if table.shape[1:] in ((3,), (4,)) else None
    except InputError:
        return None


def compare_trees(theirs: Reference, ours: np.ndarray) -> Comparison | None:
    """None unless both are trees of the same leaves, or Python's is SciPy's form of MATLAB's."""
    if ours.shape == (4, 1) and theirs.values.shape == (3, 1):  # Two leaves.
        link = converted(ours.T)
        return _convention(4) if link is not None and theirs.fits(link.T) else None
    if theirs.values.shape != (len(ours), 3):
        return None
    from_zero = converted(ours)
    Z = ours if from_zero is None else from_zero
    if theirs.fits(Z):
        found = agreement(theirs, Z) if from_zero is None else _convention(ours.shape[1])
        if theirs.slack[:, :2].max() > 0.5 and as_tree(Z):
            advice = "The print is too coarse to show the node numbers; use format long g."
            return replace(found, message=f"{found} {advice}")
        return found
    a, b = as_tree(theirs.values), as_tree(Z)
    if a is None or b is None:
        return None if from_zero is None else difference(theirs, Z, theirs.first_wrong(Z) or (0, 0))
    pairs_differ = (np.sort(a.children) != np.sort(b.children)).any(axis=1)
    heights = Reference(a.heights, theirs.slack[:, 2], theirs.single)
    heights_differ = heights.wrong(b.heights[:, None])[:, 0]
    if not (pairs_differ | heights_differ).any():
        message = "The trees are the same, with the two nodes of some rows the other way round."
        return Comparison("transposed", message)
    if not pairs_differ.any():
        slip = scale_slip(heights, b.heights[:, None], "heights", a.leaves)
        if slip is not None:
            return slip
    row = int((pairs_differ | heights_differ).argmax())
    if not heights_differ[row] and _could_be_tied(a, b, row, heights):
        return _tie(a, b, row)
    column = int(theirs.wrong(Z[row], row).argmax()) if pairs_differ[row] else 2
    counted = " Python's nodes are counted from 1 here." if from_zero is not None else ""
    more = f"There MATLAB joins {_joined(a, row)}, and Python {_joined(b, row)}.{counted}"
    return difference(theirs, Z, (row, column), more if pairs_differ[row] else counted.lstrip())


def _convention(columns: int) -> Comparison:
    if columns == 3:
        return Comparison("zero-based", "The trees are the same, but Python counts nodes from 0.")
    message = "The trees are the same. Python's is in SciPy's format, which from_scipy converts."
    return Comparison("scipy-tree", message)


def _joined(tree: Tree, row: int) -> str:
    a, b = tree.children[row] + 1
    return f"{a} and {b} at {tree.heights[row]:.6g}"


def _could_be_tied(a: Tree, b: Tree, row: int, heights: Reference) -> bool:
    """If the two pairs share no node, the one passed over is still there for the next merge."""
    if np.intersect1d(a.children[row], b.children[row]).size:
        return True
    limit = a.heights[row] + 2 * heights.room(row).max()
    return not max(a.heights[row + 1], b.heights[row + 1]) > limit


def _tie(a: Tree, b: Tree, row: int) -> Comparison:
    sequel = (
        "Both hold the same clusters, merged in another order."
        if np.array_equal(_clusters(a), _clusters(b))
        else "They go on to form different clusters."
    )
    return Comparison(
        "tie",
        f"The trees part at row {row + 1}, at merges of equal height: MATLAB joins "
        f"{_joined(a, row)}, and Python {_joined(b, row)}. {sequel}",
        place=(row + 1,),
        matlab=float(a.heights[row]),
        python=float(b.heights[row]),
    )


def _clusters(tree: Tree) -> np.ndarray:
    """A fingerprint of each node's set of leaves, sorted."""
    n, (size, place, _) = tree.leaves, line_up(tree.children)
    marks = np.zeros(n + 1, np.uint64)
    marks[place[:n] + 1] = np.random.default_rng(0).integers(2**64, size=n, dtype=np.uint64)
    running = marks.cumsum()
    return np.sort(running[place + size] - running[place])
