"""Lines as they come out of a MATLAB script that is ported line for line."""

import io
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import matclust as mc
from matclust import InputError, MatclustWarning
from matclust.plot.fonts import chinese_family

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])
Y = mc.pdist(B)
Z, D, T = mc.linkage(Y, "average"), mc.squareform(Y), [1, 1, 1, 2, 2, 2]


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
@pytest.mark.parametrize("row", [B[1], list(B[1]), pd.DataFrame(B).iloc[1]])
def test_a_row_taken_from_a_table_is_a_row(row, metric):
    assert_array_equal(mc.pdist2(B, row, metric), mc.pdist2(B, B[1:2], metric), strict=True)
    assert_array_equal(mc.pdist2(row, B, metric), mc.pdist2(B[1:2], B, metric), strict=True)


def test_two_vectors_are_columns_with_a_warning_where_they_may_be_rows():
    with pytest.warns(MatclustWarning, match=r"pdist2\(\[X\], \[Y\]\)"):
        assert mc.pdist2(B[0], B[1]).shape == (2, 2)
    assert mc.pdist2([B[0]], [B[1]]).item() == Y[0]
    assert mc.pdist2(B[:, 0], B[:, 0]).shape == mc.pdist2(B[:, :1], B[:, 1]).shape == (6, 6)
    assert mc.pdist2(B[:, 0], [1, 9]).shape == (6, 2)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_one_minus_numpys_correlations_are_distances(dtype):
    d = 1 - np.corrcoef(np.random.default_rng(0).random((30, 9)), dtype=dtype)
    assert d.diagonal().any()
    y = mc.squareform(d)
    assert_array_equal(y, d.T[np.triu_indices(30, 1)])
    tree = mc.linkage(y)
    assert_array_equal(mc.optimalleaforder(tree, d), mc.optimalleaforder(tree, y))


@pytest.mark.parametrize("read", [mc.squareform, lambda d: mc.optimalleaforder(Z, d)])
class TestSquareMatrices:
    @pytest.mark.parametrize("value", [1, 1e-12, 1e-200, -1e-6, np.nan, np.inf])
    def test_any_other_diagonal_is_refused(self, read, value):
        with pytest.raises(InputError, match="row 3 has"):
            read(D + np.diag([0, 0, value, 0, 0, 0]))

    def test_an_upper_triangle_is_pointed_out(self, read):
        with pytest.warns(MatclustWarning, match=r"\.T"):
            read(np.triu(D))
        assert_array_equal(read(np.triu(D).T), read(D))
        assert len(read(0 * D))


@pytest.mark.parametrize("half", [np.tril, np.triu])
def test_a_triangle_of_distances_is_not_silently_data(half):
    with pytest.warns(MatclustWarning, match="squareform"):
        mc.linkage(half(D))


@pytest.mark.parametrize(
    "line",
    [
        lambda: mc.dendrogram(Z, "Labels", {"a", "b", "c", "d", "e", "f"}),
        lambda: mc.members(T, {"a", "b", "c", "d", "e", "f"}),
        lambda: mc.tabulate({"a", "b"}),
        lambda: mc.linkage(B, "average", {"minkowski", 3}),
        lambda: mc.cluster(Z, "MaxClust", {2, 3}),
    ],
)
def test_braces_are_explained(line):
    with pytest.raises(InputError, match="square brackets"):
        line()


@pytest.mark.parametrize("make", [iter, lambda names: dict.fromkeys(names).keys()])
def test_labels_may_be_any_ordered_collection(make):
    assert mc.members(T, make("abcdef")) == mc.members(T, list("abcdef"))


@pytest.mark.parametrize("function", [mc.pdist, mc.zscore, mc.linkage, mc.squareform])
@pytest.mark.parametrize(("value", "cause"), [(None, "None"), ({"meas": B}, "variables.*meas")])
def test_what_is_no_matrix_is_named(function, value, cause):
    with pytest.raises(InputError, match=cause):
        function(value)


@pytest.mark.parametrize(
    ("name", "meant"),
    [("sqEuclidean", "squaredeuclidean"), ("manhattan", "cityblock"), ("chebyshev", "chebychev")],
)
def test_another_librarys_name_leads_to_the_same_distance(name, meant):
    with pytest.raises(InputError, match=f"is called '{meant}'") as caught:
        mc.pdist(B, name)
    assert caught.value.identifier == "stats:pdist:DistanceFunctionNotFound"


def test_scores_taken_for_distances_are_explained_when_the_names_do_not_fit():
    tree = mc.linkage(np.arange(60, 88))
    with pytest.raises(InputError, match="reshape"):
        mc.dendrogram(tree, "Labels", range(28))
    with pytest.raises(InputError, match="reshape"):
        mc.members(mc.cluster(tree, 3), range(28))


@pytest.mark.parametrize(
    "draw",
    [
        lambda: mc.dendrogram(Z),
        lambda: mc.gscatter(*B.T, T),
        lambda: mc.silhouette(B, T, nargout=0),
        lambda: mc.evalclusters(B, "linkage", "silhouette", "KList", [2, 3]).plot(),
    ],
)
def test_a_scripts_own_chinese_titles_are_readable(draw):
    if not chinese_family():
        pytest.skip("no Chinese font is installed")
    before = dict(plt.rcParams)["font.family"]
    draw()
    plt.title("聚类图")
    plt.xlabel("距离")
    plt.ylabel("地区")
    with warnings.catch_warnings(action="error"):
        plt.savefig(io.BytesIO())
    assert plt.rcParams["font.family"] == before
