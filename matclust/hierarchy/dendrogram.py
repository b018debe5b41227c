"""dendrogram: the picture of a tree."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.groups import read_groups, read_names
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.parents import leading_axes
from matclust._compat.scalars import is_default, number, switch, whole_number
from matclust.errors import InputError, InputTypeError, warn
from matclust.hierarchy._dendrogram_geometry import Drawing
from matclust.hierarchy._layout import Layout, cut_height, lay_out, pure_groups
from matclust.hierarchy._tree import Tree
from matclust.hierarchy._tree_arguments import read_tree
from matclust.plot.styles import hues, palette

OPTIONS = Options(
    "dendrogram",
    *("ColorThreshold", "Orientation", "Reorder", "CheckCrossing", "Labels"),
    *("ClusterIndices", "ShowCut", "ShowMarkers", "Parent"),
    extra=("Draw",),
)

_BAD_THRESHOLD = "stats:dendrogram:BadThreshold"
_SIDES = Choices.of(
    "Orientation", "stats:dendrogram:BadOrientation", "top", "bottom", "left", "right"
)
_DEFAULT = Choices.of("ColorThreshold, as text,", _BAD_THRESHOLD, "default")


def dendrogram(*args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Draw a tree, in matplotlib's current axes.

    ::

        dendrogram(tree)
        dendrogram(tree, P)
        dendrogram(ax, ...)
        [H, T, outperm] = dendrogram(..., Name, Value)

    Parameters
    ----------
    tree : (n - 1, 3) array_like
        From `linkage`.
    P : int, default 30
        The most leaves to draw; 0 draws all. Lower branches are folded into leaves.
    ColorThreshold : float or 'default', optional
        Each subtree below this height gets a colour. 'default' is 0.7 of the top.
    Orientation : {'top', 'bottom', 'left', 'right'}, default 'top'
        The root's side.
    Reorder : (n,) array_like, optional
        The observations, from 1, in the order wanted.
    CheckCrossing : bool, default True
        Warn if Reorder makes branches cross.
    Labels : sequence of str, optional
        A text for each observation. A folded leaf shows its number instead.
    ClusterIndices : (n,) array_like, optional
        Labels from `cluster`, to colour by.
    ShowCut, ShowMarkers : bool, default False
        Draw a line at the cut, or a marker at each leaf.
    Parent : Axes or Figure, optional
        Where to draw.
    Draw : bool, default True
        False gives T and outperm with no picture. MATLAB lacks this.

    Returns
    -------
    H : list of Line2D
        A line for each link. It also has MATLAB's properties, such as ``H[0].Color``. Above 20,000
        leaves, H holds one `LineCollection` instead.
    T : (n,) ndarray of int
        Each observation's leaf.
    outperm : ndarray of int
        The leaves from left to right, or from bottom to top.

    See Also
    --------
    linkage, optimalleaforder

    Examples
    --------
    >>> Z = [[4, 5, 1], [1, 3, 1], [6, 7, 2.06], [2, 8, 2.5]]
    >>> [H, T, outperm] = dendrogram(Z)
    >>> outperm
    array([4, 5, 1, 3, 2])
    """
    wanted = outputs("dendrogram", 3, nargout)
    parent, args = leading_axes(args)
    tree, layout, given = read_call(args, options)
    lines = []
    if switch(given.get("Draw", True), "Draw"):
        from matclust.hierarchy._dendrogram_plot import draw

        lines = draw(describe(tree, layout, given), given.get("Parent", parent), wanted.count > 0)
    return wanted.give(lines if wanted.count else None, layout.leaf_of + 1, layout.order + 1)


def read_call(
    args: tuple[Any, ...], options: Mapping[str, Any]
) -> tuple[Tree, Layout, dict[str, Any]]:
    """Check the arguments after the axes: the tree, its layout, and the options given."""
    if not args:
        raise InputTypeError("MATLAB:minrhs", "dendrogram needs a tree, from linkage.")
    tree = read_tree(args[0], "tree")[0]
    most = 30
    args = args[1:]
    if args and not isinstance(args[0], str):
        if not is_default(args[0]):
            limit = min(number(args[0], "P"), tree.leaves)
            most = whole_number(limit, "P", "stats:dendrogram:BadP", least=0)
        args = args[1:]
    given = OPTIONS.parse(args, options)
    layout = lay_out(tree, most or tree.leaves)
    if "Reorder" in given:
        layout = layout.reordered(_permutation(given["Reorder"], tree.leaves))
        if switch(given.get("CheckCrossing", True), "CheckCrossing") and layout.crosses():
            warn("stats:dendrogram:CrossingLeafOrder", "Branches cross in the order of Reorder.")
    return tree, layout, given


def _permutation(value: Any, n: int) -> np.ndarray:
    order = vector(value, "Reorder")
    if not np.array_equal(np.sort(order), np.arange(1, n + 1)):
        hint = " It counts from 0: add 1." if order.min() == 0 else ""
        raise InputError(
            "stats:dendrogram:BadLeafOrder", f"Reorder must hold each of 1 to {n} once.{hint}"
        )
    return order.astype(np.int64) - 1


def _labels(layout: Layout, given: Any) -> list[str]:
    leaves = layout.order.tolist()
    n = len(layout.leaf_of)
    if given is None:
        return [str(leaf + 1) for leaf in leaves]
    names = read_names(given, "Labels", n)
    nodes = layout.nodes.tolist()
    return [names[nodes[leaf]] if nodes[leaf] < n else str(leaf + 1) for leaf in leaves]


def _colouring(
    tree: Tree, layout: Layout, given: Mapping[str, Any]
) -> tuple[list[Any], np.ndarray, float | None]:
    """Colours, of which the last is for no group; each node's group; and the height of the cut."""
    if "ClusterIndices" in given:
        clusters = read_groups(given["ClusterIndices"], "ClusterIndices", tree.leaves)
        groups = pure_groups(tree, clusters.codes)
        return [*palette(len(clusters.levels)), "k"], groups[layout.nodes], cut_height(tree, groups)
    top = np.fmax.reduce(tree.heights)
    threshold = given.get("ColorThreshold", 0)
    if isinstance(threshold, str) and _DEFAULT.match(threshold):
        threshold = 0.7 * top
    elif not 0 < (threshold := number(threshold, "ColorThreshold", _BAD_THRESHOLD)) < top:
        return ["b"], np.full(len(layout.nodes), -1), None
    groups = layout.groups_below(threshold)
    return [*hues(groups.max() + 1), "k"], groups, threshold


def describe(tree: Tree, layout: Layout, given: Mapping[str, Any]) -> Drawing:
    """The picture that the options ask for."""
    side = _SIDES.match(given.get("Orientation", "top"))
    labels = _labels(layout, given.get("Labels"))
    colours, groups, cut = _colouring(tree, layout, given)
    show_cut, marked = (switch(given.get(name, False), name) for name in ("ShowCut", "ShowMarkers"))
    cut = cut if show_cut and cut is not None and np.isfinite(cut) else None
    return Drawing(layout, side, labels, "Labels" in given, colours, groups, cut, marked)
