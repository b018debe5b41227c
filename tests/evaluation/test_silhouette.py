import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from matclust import InputError, MatclustWarning, pdist, silhouette, squareform
from matclust.distance._domains import Domain
from matclust.distance._metrics import METRICS
from tests.oracles import course as naive

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])
T = [1, 1, 1, 2, 2, 2]
NAMES = ["sqEuclidean", "Euclidean", "cityblock", "cosine", "correlation", "Hamming", "Jaccard"]


def sample(n, k, seed=0, p=5):
    draw = np.random.default_rng(seed)
    return draw.normal(size=(n, p)), draw.permutation(np.arange(n) % k) + 1


@pytest.mark.parametrize("name", NAMES)
def test_each_distance_follows_the_definition(name):
    X, labels = sample(23, 4)
    if name in ("Hamming", "Jaccard"):
        X = (X > -0.5) * 1.0
    expected = naive.silhouette(cdist(X, X, name.lower()), labels)
    assert_allclose(silhouette(X, labels, name), expected, atol=1e-13)


@given(st.integers(2, 20), st.integers(2, 20), st.integers(0, 999), st.sampled_from(NAMES[:3]))
def test_any_sizes_of_cluster(n, k, seed, name):
    X, labels = sample(n, k, seed, p=2)
    expected = naive.silhouette(cdist(X, X, name.lower()), labels)
    assert_allclose(silhouette(X, labels, name), expected, atol=1e-12)


def test_clusters_of_several_runs_on_any_number_of_threads(monkeypatch):
    X, labels = sample(1900, 7, p=8)
    labels = np.minimum(labels, 3)
    labels[5] = 9
    results = []
    for threads in "13":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        results.append(silhouette(X, labels, "Euclidean"))
    assert_array_equal(*results)
    assert_allclose(results[0], naive.silhouette(cdist(X, X), labels), atol=1e-13)


def test_no_matrix_of_distances_is_held():
    X, labels = sample(4000, 1000, p=2)
    for name in NAMES[:2]:
        silhouette(X[:9], labels[:9], name, nargout=1)
        tracemalloc.start()
        silhouette(X, labels, name, nargout=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 8e6


def test_the_default_is_squared_and_names_may_be_short():
    assert_array_equal(silhouette(B, T), silhouette(B, T, "sq"))
    assert_array_equal(silhouette(B, T, []), silhouette(B, T, "squaredeuclidean"))
    assert_array_equal(silhouette(B, T, "euclid"), silhouette(B, T, distance="E"))


@pytest.mark.parametrize(
    "args",
    [
        ("seuclidean",),
        ("mahalanobis",),
        ("chebychev",),
        ("spearman",),
        ("abscorrelation",),
        ("minkowski", 3),
        ("minkowski", 1, "Weights", [1, 2, 3, 4, 5]),
    ],
)
def test_the_other_distances_of_pdist_and_their_vectors(args):
    X, labels = sample(14, 3)
    y = pdist(X, *args)
    expected = naive.silhouette(squareform(y), labels)
    assert_allclose(silhouette(X, labels, *args), expected, atol=1e-13)
    assert_allclose(silhouette([], labels, y), expected, atol=1e-13)


def test_a_function_gets_a_row_all_rows_and_its_parameters():
    def weighted(row, rows, weights, word):
        assert (row.shape, rows.shape, word) == ((1, 2), (6, 2), "Weights")
        return abs(rows - row) @ weights

    s = silhouette(B, T, weighted, [1, 3], "Weights")
    assert_allclose(s, silhouette(B * [1, 3], T, "cityblock"))


def test_a_row_alone_scores_one():
    assert silhouette(B, [1, 1, 1, 2, 2, 3])[5] == 1


@pytest.mark.parametrize(
    "labels",
    [
        [7, 7, np.nan, 0.5, 0.5, 0.5],
        ["b", "b", "", "a", "a", "a"],
        pd.Categorical(["x", "x", None, "z", "z", "z"], ["z", "y", "x"]),
    ],
)
@pytest.mark.parametrize("distance", ["Euclidean", pdist(B), lambda x, X: cdist(x, X)])
def test_rows_without_a_label_are_left_out(labels, distance):
    rest = silhouette(np.delete(B, 2, 0), [1, 1, 2, 2, 2], "Euclidean")
    assert_allclose(silhouette(B, labels, distance), np.insert(rest, 2, np.nan))


def test_a_nan_spoils_only_its_own_row():
    X = np.vstack([B, [np.nan, 1]])
    with pytest.warns(MatclustWarning, match="row 7"):
        s = silhouette(X, [*T, 1])
    assert_allclose(s, [*silhouette(B, T), np.nan])
    assert_array_equal(silhouette(X, [*T, np.nan]), s)


@pytest.mark.parametrize("name", NAMES[:3])
@pytest.mark.parametrize("X", [B * 1e200, B * 1e-200, B + 1e9, B * 1e307])
def test_scale_and_offset_change_nothing(X, name):
    assert_allclose(silhouette(X, T, name), silhouette(B, T, name), rtol=1e-13)


def test_distances_whose_sums_overflow():
    assert_allclose(silhouette([], T, pdist(B) * 1e307), silhouette(B, T, "Euclidean"))


def test_single_gives_single_and_inputs_are_kept():
    X = B.astype(np.float32)
    assert silhouette(X, T, "Euclidean").dtype == np.float32
    assert_array_equal(X, B)


def test_rows_of_zeros_are_equal_under_jaccard():
    assert silhouette([[0, 0], [0, 0], [1, 1], [1, 1]], [1, 1, 2, 2], "Jaccard").tolist() == [1] * 4


@pytest.mark.parametrize("name", NAMES[:2])
def test_undefined_values_are_announced(name):
    with pytest.warns(MatclustWarning, match="one cluster"):
        assert np.isnan(silhouette(B, [1] * 6, name)).all()
    with pytest.warns(MatclustWarning, match="distance 0"):
        assert np.isnan(silhouette(np.full((6, 2), 0.1), T, name)).all()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((B, T[:5]), "each of the 6"),
        ((B, T, "co"), "short for"),
        ((B, T, "euclidian"), "Did you mean"),
        ((B, T, "Euclidean", 3), "no use for 3"),
        ((B, T, squareform(pdist(B))), "squareform"),
        ((B, T, pdist(B[:5])), "15 pairs"),
        ((B, T, np.r_[pdist(B)[1:], -1]), "negative, but number 15"),
        ((B, T, lambda x, X: -abs(X - x).sum(axis=1)), "not negative"),
        ((B, T, np.r_[np.nan, pdist(B)[1:]]), "rows 1 and 2"),
        ((B, [np.nan] * 6), "No row"),
        (([], []), "needs rows"),
        ((np.vstack([B[:5], [0, np.inf]]), T), "row 6, column 2"),
        ((np.vstack([B[:5], [0, 0]]), T, "cosine"), "zeros in row 6"),
        ((np.vstack([B[:5], [3, 3]]), T, "correlation"), "constant along row 6"),
    ],
)
def test_bad_input_is_named(args, message):
    with pytest.raises(InputError, match=message):
        silhouette(*args)


def test_the_call_site_decides_whether_to_draw():
    from matplotlib import pyplot

    s = silhouette(B, T)
    assert not pyplot.get_fignums()
    silhouette(B, T)
    assert pyplot.gca().get_xlabel() == "Silhouette Value"
    [again, figure] = silhouette(B, ["$b^$", "$b^$", "$b^$", "a", "a", "a"])
    assert_array_equal(again, s)
    figure.canvas.draw()
    (axes,) = figure.axes
    (bars,) = axes.collections
    assert axes.yaxis_inverted()
    assert [label.get_text() for label in axes.get_yticklabels()] == ["$b^$", "a"]
    assert_allclose(bars.get_paths()[0].vertices[1:7:2, 0], sorted(s[:3], reverse=True))


@pytest.mark.parametrize("spread", [1, 0.05, 1e-7, 0])
def test_many_columns_lose_no_digits_between_near_rows(spread):
    X, labels = sample(30, 3, p=9)
    X = X * spread + sample(4, 1, seed=1, p=9)[0][np.maximum(labels, 2 - (spread == 0))]
    expected = naive.silhouette(cdist(X, X), labels)
    assert_allclose(silhouette(X, labels, "Euclidean"), expected, atol=1e-12 / (spread or 1))


@pytest.mark.parametrize(("n", "k"), [(400, 2), (2300, 11)])
@pytest.mark.parametrize("tied", [False, True])
def test_cityblock_by_sorted_columns(
    n,
    k,
    tied,
):
    X, labels = sample(n, k, p=3)
    X = X.round() if tied else X
    s = silhouette(X, labels, "cityblock")
    assert_allclose(s, silhouette([], labels, pdist(X, "cityblock")), atol=1e-13)


def test_a_metric_on_distributions_is_checked_under_its_own_name(monkeypatch):
    monkeypatch.setitem(METRICS, "lance", METRICS["lance"]._replace(domain=Domain.DISTRIBUTION))
    with pytest.raises(InputError, match=r"The lance distance .* negative at row 2, column 1"):
        silhouette([[1, 2], [-1, 3], [4, 1]], [1, 1, 2], "lance", nargout=1)
