"""linkage by way of distances, and clusterdata."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.data import rows
from matclust import InputError, MatclustWarning, cluster, clusterdata, linkage, pdist, squareform
from matclust.hierarchy._linkage import generic, matrix, mst, reciprocal
from matclust.hierarchy._methods import METHODS
from matlab_parity.runner import load_cases
from tests.oracles.linkage import naive_linkage

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])

pytestmark = pytest.mark.filterwarnings("ignore:The heights fall", "ignore:X looks like")


def tied_rows(seed, n, levels):
    return np.random.default_rng(seed).integers(levels, size=(n, 3)) * 0.1


@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), n=st.integers(2, 70), levels=st.sampled_from([1, 2, 4, 10**6]))
def test_the_merges_and_bits_are_the_naive_loops(method, seed, n, levels):
    X = tied_rows(seed, n, levels)
    y = pdist(X)
    assert_array_equal(linkage(y, method), naive_linkage(y, method))
    assert_array_equal(linkage(X, method), linkage(y, method))
    assert_array_equal(y, pdist(X))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "table",
    [
        *(("binary", n, 7) for n in (63, 64, 127, 128)),  # The queue grows at each of these.
        ("even line", 255, 1),
        ("ratings", 256, 2),
        ("duplicates", 511, 2),
        ("scores", 512, 2),
        ("ratings", 1500, 5),
    ],
)
def test_large_tied_trees_are_the_naive_loops(method, table):
    X = rows(*table)
    expected = naive_linkage(pdist(X), method)
    assert_array_equal(linkage(pdist(X), method), expected)
    assert_array_equal(linkage(X, method), expected)


@pytest.mark.filterwarnings("ignore:.*meant for Euclidean")
@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), n=st.integers(2, 70), levels=st.sampled_from([2, 9, 200]))
def test_distances_need_not_be_a_metric(method, seed, n, levels):
    y = np.random.default_rng(seed).integers(levels, size=n * (n - 1) // 2) * 1.0
    assert_array_equal(linkage(y, method), naive_linkage(y, method))


def test_pausing_for_ctrl_c_changes_nothing(monkeypatch):
    y = pdist(rows("ratings", 200, 3))
    monkeypatch.setattr(generic, "_STEPS_PER_CALL", 1)
    assert_array_equal(linkage(y, "average"), naive_linkage(y, "average"))


def test_matlabs_tied_trees(outside):
    differing = {case.id for case in load_cases(outside("parity/ties/cases")) if case.differences()}
    assert differing == {"cluster-egonet-jaccard-average"}  # docs/parity.md states this mismatch.


@pytest.mark.parametrize("name", ["single", "complete", "average", "weighted", "ward"])
def test_a_faster_algorithm_gives_the_generic_tree_or_hands_over(name):
    taken, method = 0, METHODS[name]
    for seed in range(120):
        X = tied_rows(seed, 30, [6, 20, 60, 200, 10**6][seed % 5])
        X = np.random.default_rng(seed).permutation(np.vstack([X, X[: seed % 3]]))
        y, n = pdist(X, "cityblock" if seed % 2 else "euclidean"), len(X)
        if tree := mst.link(y, n) if name == "single" else reciprocal.link(y, n, method):
            expected = matrix.link(y, n, method, False, False)
            assert_array_equal(tree.children, expected.children)
            assert_allclose(tree.heights, expected.heights, 1e-14)
            taken += 1
    assert 20 <= taken < 80


@pytest.mark.parametrize("value", [np.nan, -1, 1e200, 1e-200])
def test_faster_algorithms_hand_over_awkward_values(value):
    y = pdist(tied_rows(0, 20, 10**6))
    y[50] = value
    assert reciprocal.link(y, 20, METHODS["ward"]) is None
    assert (mst.link(y, 20) is None) == (not value > 0)


@pytest.mark.parametrize("method", ["single", "average", "centroid"])
def test_the_number_of_threads_changes_nothing(method, monkeypatch):
    y, trees = pdist(rows("uniform", 2100, 3)), []
    for threads in "15":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        trees.append(linkage(y, method))
    assert_array_equal(*trees)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_distance_that_rounding_made_negative_is_zero(dtype):
    y = np.array([-np.finfo(dtype).eps, 0.27, 0.27], dtype)
    assert_array_equal(linkage(y), np.array([[1, 2, 0], [3, 4, 0.27]], dtype))
    assert_array_equal(linkage(y[[0, 0, 0]])[:, 2], [0, 0])
    assert y[0] < 0
    with pytest.raises(InputError, match="negative"):
        linkage(np.array([-1e-20, 1e-20, 2e-20], dtype))


@pytest.mark.parametrize("order", "CF")
def test_a_column_of_a_table_is_not_taken_for_distances(order):
    X = np.array(rows("uniform", 30, 3), order=order)
    for column in X[:28, 0], X[2:, 2], X.T[1, :28]:
        with pytest.raises(InputError, match=r"column of a table.*reshape\(-1, 1\)"):
            linkage(column)
        assert len(linkage(column.reshape(-1, 1))) == 27
        assert len(linkage(column.reshape(1, -1))) == 7


def test_only_a_vector_cut_from_a_larger_array_is_remarked_on():
    with pytest.warns(MatclustWarning, match="reshape"):
        linkage(np.array([pdist(B), pdist(B)])[1])
    with pytest.raises((InputError, MatclustWarning)), warnings.catch_warnings(action="error"):
        linkage(pd.DataFrame(rows("uniform", 28, 3)).to_numpy()[:, 1])
    y = pdist(B)
    with warnings.catch_warnings(action="error"):
        for same in y[None].copy()[0], y[:, None].copy()[:, 0], y[:], squareform(squareform(y)):
            assert_array_equal(linkage(same), linkage(y))


@pytest.mark.parametrize("method", METHODS)
def test_heights_agree_with_scipy_where_nothing_ties(method):
    from scipy.cluster import hierarchy

    y = pdist(np.random.default_rng(0).normal(size=(2500, 4)))
    assert_allclose(linkage(y, method), hierarchy.linkage(y, method)[:, :3] + [1, 1, 0])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_scale_changes_only_the_heights(method, scale):
    expected = linkage(B, method) * [1, 1, scale]
    assert_allclose(linkage(B * scale, method), expected)
    assert_allclose(linkage(pdist(B) * scale, method), expected)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_row_with_no_finite_distance_joins_last(method, value):
    with pytest.warns(MatclustWarning, match="row 7"):
        Z = linkage(np.vstack([B, [value, 0]]), method)
    assert_array_equal(Z[:, 2], [*linkage(B, method)[:, 2], value])
    assert Z[-1, 0] == 7


def test_call_forms():
    Z = linkage(pdist(B, "minkowski", 3), "average")
    assert_array_equal(linkage(B, "AV", ["mink", 3]), Z)
    assert_array_equal(linkage(B, "upgma", ("minkowski", 3), "savememory", "off"), Z)
    assert_array_equal(linkage(B, []), linkage(pdist(B)[None], "single"))
    assert linkage(B.astype("f4")).dtype == "f4"


def test_a_square_matrix_is_data_with_a_warning():
    with pytest.warns(MatclustWarning, match="squareform"):
        Z = linkage(squareform(pdist([0, 1, 5])) + 1e-6 * np.eye(3))
    assert_allclose(Z[:, 2], [1.7321, 6.9282], atol=1e-4)


@pytest.mark.parametrize(
    ("args", "identifier"),
    [
        ((B, "ward", "cityblock"), "stats:linkage:NotEuclideanMethod"),
        ((pdist(B, "cityblock"), "ward"), "stats:linkage:NotEuclideanMatrix"),
        ((pdist(tied_rows(0, 300, 99), "city"), "ward"), "stats:linkage:NotEuclideanMatrix"),
        (([[0, 0], [1, 0], [0.5, 0.9]], "centroid"), "stats:linkage:NonMonotonicTree"),
        (([[1, 2, 3], [3, 1, 2], [4, 4, 4]], "average", "corr"), "stats:pdist:ConstantPoints"),
    ],
)
def test_warnings(args, identifier):
    with warnings.catch_warnings(record=True, action="always") as caught:
        linkage(*args)
    assert caught[0].message.identifier == identifier


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((B, "wrad"), "'ward'.*'single', 'complete'"),
        (([1, 2, 3, 4],), r"reshape\(-1, 1\)"),
        (([],), "2 rows"),
        ((np.empty((3, 0)),), "1 column"),
        (([1, -1, 2],), "rows 1 and 3"),
        ((B, "average", "euclidean", "savememory", "on"), "only for"),
        ((B * 1j,), "complex"),
    ],
)
def test_bad_input_names_its_cause(args, words):
    with pytest.raises(InputError, match=words):
        linkage(*args)


def test_clusterdata_is_the_three_calls():
    X = tied_rows(0, 30, 10**6)
    Z = linkage(pdist(X, "city"), "complete")
    found = clusterdata(X, "link", "complete", "dist", "city", "cutoff", 1.1, "depth", 3)
    assert_array_equal(found, cluster(Z, "cutoff", 1.1, "depth", 3))
    assert_array_equal(clusterdata(X, 4), cluster(linkage(X), "maxclust", 4))
    assert_array_equal(clusterdata(X, 0.9), cluster(linkage(X), "cutoff", 0.9))
