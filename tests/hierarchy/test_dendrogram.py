"""dendrogram and optimalleaforder."""

import io
import pickle
import warnings
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.font_manager import fontManager
from numpy.testing import assert_allclose, assert_array_equal

from matclust import (
    InputError,
    MatclustWarning,
    cluster,
    dendrogram,
    linkage,
    optimalleaforder,
    pdist,
    rand,
    squareform,
)
from tests.oracles import trees as naive

Z = np.array([[4, 5, 1], [1, 3, 1.5], [6, 7, 2], [2, 8, 3]])


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def colours(H):
    return [to_hex(line.get_color()) for line in H]


@given(naive.trees(), st.integers(1, 15))
def test_folding_and_order_follow_the_rules(tree, most):
    H, T, outperm = dendrogram(tree, most, Draw=False)
    assert H == [] and not plt.get_fignums()
    assert_array_equal(T, naive.naive_dendrogram(tree, min(most, len(tree) + 1))[0])
    assert_array_equal(outperm, naive.naive_dendrogram(tree, min(most, len(tree) + 1))[1])


def test_the_default_picture():
    H = dendrogram(Z)
    assert H[2].get_xydata().tolist() == [[1.5, 1], [1.5, 2], [3.5, 2], [3.5, 1.5]]
    assert colours(H) == ["#0000ff"] * 4 and list(plt.gca().lines) == H
    assert ticks(plt.gca().xaxis) == ["4", "5", "1", "3", "2"]
    assert_allclose(plt.axis(), [0, 6, 0.9, 3.1])
    plt.setp(H, linewidth=2)
    assert H[0].get_linewidth() == 2
    assert len(dendrogram(Z)) == len(plt.gca().lines)


def test_thirty_leaves_by_default_and_labels_only_on_single_observations():
    H, T, outperm = dendrogram(linkage(rand(40, 2)), "Labels", [f"n{i}" for i in range(40)])
    assert (len(H), len(T), len(outperm)) == (29, 40, 30)
    for leaf, text in zip(outperm, ticks(plt.gca().xaxis), strict=True):
        own = np.flatnonzero(leaf == T)
        assert text == (f"n{own[0]}" if len(own) == 1 else str(leaf))


@pytest.mark.parametrize("side", ["top", "bottom", "left", "right"])
def test_orientation_and_given_axes(side):
    _, (first, second) = plt.subplots(2)
    dendrogram(first, Z, "orient", side)
    assert len(dendrogram(Z, Parent=first, Orientation=side)) == len(first.lines)
    leaf_axis, height_axis = (first.xaxis, first.yaxis)[:: 1 if side in ("top", "bottom") else -1]
    assert ticks(leaf_axis) == ["4", "5", "1", "3", "2"] and not second.lines
    assert height_axis.get_inverted() == (side in ("bottom", "left"))


def test_colours():
    assert colours(dendrogram(Z, ColorThreshold=2)) == ["#00ffff", "#ff0000", "#000000", "#000000"]
    assert colours(dendrogram(Z, "color", "default")) == ["#ff0000"] * 3 + ["#000000"]
    assert set(colours(dendrogram(Z, ColorThreshold=9))) == {"#0000ff"}
    H = dendrogram(Z, ClusterIndices=cluster(Z, 3), ShowCut=True, ShowMarkers=True)
    assert colours(H) == ["#0072bd", "#d95319", "#000000", "#000000"]
    assert list(plt.gca().lines[-1].get_ydata()) == [1.75, 1.75]
    assert len(plt.gca().collections[0].get_offsets()) == 5


def test_reorder():
    assert dendrogram(Z, Reorder=[2, 3, 1, 4, 5], nargout=3)[2].tolist() == [2, 3, 1, 4, 5]
    with pytest.warns(MatclustWarning, match="cross"):
        dendrogram(Z, Reorder=[1, 2, 3, 4, 5])
    dendrogram(Z, Reorder=[1, 2, 3, 4, 5], CheckCrossing=False)
    with pytest.raises(InputError, match="folded"):
        dendrogram(Z, 3, Reorder=[1, 2, 3, 4, 5])
    with pytest.raises(InputError, match="counts from 0"):
        dendrogram(Z, Reorder=range(5))


@pytest.mark.parametrize("n", [5, 400])
def test_any_label_is_drawn_as_text_with_at_most_one_message(n):
    with warnings.catch_warnings(record=True, action="always") as caught:
        dendrogram(linkage(np.ones((n, 2))), 0, Labels=["北京 a$x^$"] * n)
        plt.savefig(io.BytesIO())
    assert [each.message.identifier for each in caught] in ([], ["matclust:MissingFont"])


def test_a_character_that_no_font_has_gets_one_message():
    with pytest.warns(MatclustWarning, match="Noto Sans CJK") as caught:
        dendrogram(Z, Labels=["\U00012345"] * 5)
        plt.savefig(io.BytesIO())
    if not any(font.name.startswith("Last Resort") for font in fontManager.ttflist):
        # An older matplotlib has no font of placeholders, and warns of each character itself.
        caught = [each for each in caught if issubclass(each.category, MatclustWarning)]
    assert len(caught) == 1


@pytest.mark.parametrize("criteria", ["adjacent", "group"])
@pytest.mark.parametrize("transformation", ["linear", "inverse", np.cos])
@given(tree=naive.trees(9), seed=st.integers(0, 999))
def test_the_order_is_the_best_of_all_flips(
    criteria,
    transformation,
    tree,
    seed,
):
    n = len(tree) + 1
    y = np.random.default_rng(seed).integers(1, 9, n * (n - 1) // 2) / 3
    function = {"linear": np.negative, "inverse": np.reciprocal}.get(transformation, transformation)
    S = np.pad(squareform(function(y)), (1, 0))

    def score(a, b):
        return S[a[-1], b[0]] if criteria == "adjacent" else S[a[-1], b].mean() + S[a, b[0]].mean()

    scores = {tuple(o): sum(score(*j) for j in joins) for o, joins in naive.flips(tree, 2 * n - 1)}
    order = optimalleaforder(tree, y, "Criteria", criteria, "Transformation", transformation)
    assert_allclose(scores[tuple(order)], max(scores.values()), atol=1e-12)
    assert order[0] in naive.leaves(tree, int(tree[-1, 0]))


def test_a_large_order_is_no_worse_than_scipys():
    from scipy.cluster import hierarchy

    y = pdist(rand(500, 3))
    D, theirs = squareform(y), hierarchy.leaves_list(hierarchy.linkage(y, "ward", None, True))
    ours = optimalleaforder(linkage(y, "ward"), D) - 1
    assert D[ours[1:], ours[:-1]].sum() <= D[theirs[1:], theirs[:-1]].sum()
    dendrogram(linkage(y, "ward"), Reorder=ours + 1, Draw=False)


@pytest.mark.parametrize("side", ["left", "bottom"])
def test_a_picture_that_replaces_a_tree_keeps_nothing_of_it(side):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    def pixels(*earlier):
        axes = Figure((3, 2)).add_subplot()
        for Z in earlier:
            dendrogram(axes, Z, 0, Orientation=side)
        dendrogram(axes, [[1, 2, 1], [3, 4, 2]])
        canvas = FigureCanvasAgg(axes.figure)
        canvas.draw()
        return bytes(canvas.buffer_rgba())

    assert pixels() == pixels(linkage(np.random.default_rng(0).random((400, 2))))


@pytest.mark.parametrize("leaves", [30, 400])
def test_later_calls_act_as_on_any_plot(leaves):
    tree = linkage(rand(400, 2), "average")
    dendrogram(tree, leaves)
    axes = plt.gca()
    plt.autoscale()
    left, right, low, high = plt.axis()
    assert left < 1 < leaves < right and low <= 0 and high > tree[-1, 2]
    dendrogram(tree, leaves)
    plt.yscale("log")
    plt.box(True)
    plt.savefig(io.BytesIO())
    assert 0 < axes.get_ylim()[0] < tree[-1, 2] < axes.get_ylim()[1]
    assert all(spine.get_visible() for spine in axes.spines.values())
    assert pickle.loads(pickle.dumps(axes.figure)).axes[0].has_data()


def test_rc_params_are_followed():
    with plt.rc_context({"lines.linewidth": 3, "xtick.labelsize": 14, "axes.spines.top": False}):
        H = dendrogram(plt.figure().gca(), Z)
    assert H[0].get_linewidth() == 3 and not plt.gca().spines["top"].get_visible()
    assert plt.gca().get_xticklabels()[0].get_fontsize() == 14


def test_lines_have_matlabs_properties():
    H = dendrogram(Z)
    H[0].Color, H[0].LineWidth, H[1].Visible = "r", 2, "off"
    assert colours(H)[0] == "#ff0000" and H[0].get_linewidth() == 2 and not H[1].get_visible()
    assert H[0].Color.tolist() == [1, 0, 0] and H[0].YData.tolist() == [0, 1, 1, 0]


def test_thirty_labels_are_level_and_apart():
    axes = plt.figure().gca()
    dendrogram(linkage(rand(100, 2)))
    axes.figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
    assert {label.get_rotation() for label in axes.get_xticklabels()} == {0}
    assert all(a.x1 < b.x0 for a, b in pairwise(boxes)) and axes.get_xlim() == (0, 31)


def test_very_many_leaves_are_one_collection():
    [lines] = dendrogram(linkage(rand(20_001, 2)), 0, nargout=1)
    assert len(lines.get_paths()) == 20_000
