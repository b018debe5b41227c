"""linkage by way of distances, and clusterdata."""

import warnings
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, cluster, clusterdata, linkage, pdist, squareform
from matclust.hierarchy._linkage import generic as exact
from matclust.hierarchy._linkage import mst as single
from matclust.hierarchy._linkage import select as core
from matclust.hierarchy._linkage.reciprocal import link_by_rounds
from matclust.hierarchy._linkage.select import METHODS
from matclust.hierarchy._tree_arguments import write_tree
from tests.oracles.linkage import naive_linkage

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])

pytestmark = pytest.mark.filterwarnings("ignore:The heights fall", "ignore:X looks like")


def tied_rows(seed, n, levels):
    return np.random.default_rng(seed).integers(levels, size=(n, 3)) * 0.1


@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), n=st.integers(2, 26), levels=st.sampled_from([1, 2, 4, 10**6]))
def test_the_merges_and_bits_are_the_naive_tie_rules(
    method,
    seed,
    n,
    levels,
):
    X = tied_rows(seed, n, levels)
    y = pdist(X)
    y.flags.writeable = False
    assert_array_equal(linkage(y, method), naive_linkage(y, method))
    assert_array_equal(linkage(X, method), linkage(y, method))


@pytest.mark.parametrize("cached", [0, 99])
@given(seed=st.integers(0, 10**6), n=st.integers(2, 30), levels=st.sampled_from([1, 3, 6, 40]))
def test_single_linkage_by_spanning_tree_is_the_naive_tie_rules(
    cached,
    seed,
    n,
    levels,
):
    y = pdist(tied_rows(seed, n, levels))
    if seed % 2:  # Not a metric: leaves at 0 from each other are no copies.
        y = np.random.default_rng(seed).integers(levels, size=len(y)) * 1.0
    with patch.multiple(single, _MOST_CACHED=cached, _FEWEST_LISTED=cached):
        tree = single.link_single(y, n)
    assert_array_equal(write_tree(tree, y.dtype), naive_linkage(y, "single"))


@pytest.mark.parametrize("levels", [1, 2, 5, 12, 40, 10**6])
@pytest.mark.parametrize("metric", ["euclidean", "chebychev", "hamming"])
@pytest.mark.parametrize("changed", [0, 0.05, 9])
def test_large_single_linkage_keeps_the_tie_rule(levels, metric, changed, monkeypatch):
    y = pdist(tied_rows(levels, 1300, levels), metric)
    y[77] = changed or y[77]  # Two rows at 0 from each other are then no longer copies.
    by_spanning = linkage(y)
    monkeypatch.setattr(core, "_FEWEST_FOR_SPANNING", np.inf)
    assert_array_equal(by_spanning, linkage(y))


@pytest.mark.filterwarnings("ignore:.*meant for Euclidean")
@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), n=st.integers(2, 30), levels=st.sampled_from([1, 2, 3]))
def test_setting_copies_aside_keeps_the_bits(
    method,
    seed,
    n,
    levels,
):
    y = pdist(tied_rows(seed, n, levels))
    if seed % 4 == 0:
        y[seed % len(y)] += 0.3
    with patch.object(exact, "_FEWEST_FOR_COPIES", 0):
        assert_array_equal(linkage(y, method), naive_linkage(y, method))


@pytest.mark.parametrize("method", ["average", "centroid"])
@pytest.mark.parametrize("levels", [4, 12, 10**6])
def test_the_number_of_threads_changes_nothing(method, levels, monkeypatch):
    y = pdist(tied_rows(levels, 500, levels))
    alone = linkage(y, method)
    monkeypatch.setattr(exact, "_LEAVES_A_THREAD", 20)
    for threads in "235":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        assert_array_equal(linkage(y, method), alone)


@pytest.mark.parametrize("method", ["complete", "average", "weighted", "ward"])
def test_rounds_give_the_tie_rules_merges_or_give_way(method):
    taken, way = 0, METHODS[method]
    for seed in range(48):
        X = tied_rows(seed, 30, [6, 20, 60, 10**6][seed % 4])
        X = np.random.default_rng(seed).permutation(np.vstack([X, X[: seed % 3 * 9]]))
        y = pdist(X, "cityblock" if seed % 5 else "euclidean")
        if tree := link_by_rounds(y, len(X), way.rule, way.squared):
            in_order = core.link_distances(y, len(X), way)
            assert_array_equal(tree.children, in_order.children)
            assert_allclose(tree.heights, in_order.heights, 1e-14)
            taken += 1
    assert 12 <= taken < 48


@pytest.mark.parametrize("value", [np.nan, -1, 1e200, 1e-200])
def test_rounds_leave_awkward_values_to_the_exact_order(value):
    y = pdist(tied_rows(0, 20, 10**6))
    y[50] = value
    assert link_by_rounds(y, 20, METHODS["ward"].rule, True) is None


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
