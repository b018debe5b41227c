import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from matclust import InputError, MatclustWarning, dbscan, pdist, pdist2
from tests.oracles import family as naive


@given(
    st.sampled_from([1, 5, 33, 257, 700]),
    st.sampled_from([1, 2, 7, 19]),
    st.sampled_from([0, 0.002, 0.01, 0.05, 0.3]),
    st.sampled_from([1, 2, 5, 40]),
    st.sampled_from([0, 1, 9]),
    st.sampled_from([np.float64, np.float32]),
)
def test_the_tree_gives_the_original_algorithms_labels(n, p, share, minpts, digits, dtype):
    X = naive.blobs(n, p, 5, seed=n + p).round(digits).astype(dtype)
    for distance in ("euclidean", "squaredeuclidean"):
        D = pdist2(X, X, distance)
        epsilon = np.quantile(D, share, method="lower")
        found = dbscan(X, epsilon, minpts, Distance=distance, nargout=2)
        assert_array_equal(found, naive.dbscan(D, epsilon, minpts))


@pytest.mark.parametrize("distance", ["cityblock", "seuclidean", "mahalanobis", "cosine"])
@pytest.mark.parametrize("trees", [False, True])
def test_other_distances_and_precomputed_forms(distance, trees, monkeypatch):
    if trees:
        monkeypatch.setattr("matclust.neighbours._tiles._FEWEST_FOR_A_TREE", 1)
    X = naive.blobs(700, 3, 6)
    D = pdist2(X, X, distance)
    epsilon = np.quantile(D, 0.012)
    expected = naive.dbscan(D, epsilon, 6)
    assert expected[0].max() > 1 and expected[0].min() == -1
    assert_array_equal(dbscan(X, epsilon, 6, Distance=distance, nargout=2), expected)
    y = pdist(X, distance)
    for form in (D, epsilon), (y, epsilon), (epsilon >= D, []), (y <= epsilon, []):
        assert_array_equal(dbscan(*form, 6, "Distance", "precomputed", nargout=2), expected)


def test_a_deep_tree_agrees_with_tiles():
    X = naive.blobs(20_000, 2, 9, spread=6)
    for epsilon, minpts in (0.05, 4), (0.3, 60):
        by_tiles = dbscan(X, epsilon, minpts, Distance="seuclidean", Scale=[1, 1])
        assert_array_equal(dbscan(X, epsilon, minpts), by_tiles)


def test_a_wide_radius_needs_no_more_memory():
    X = naive.blobs(100_000, 2, 1)
    dbscan(X[:100], 1, 5)
    tracemalloc.start()
    labels = dbscan(X, 3, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (labels == 1).all() and peak < 300 * len(X)


def test_missing_rows_are_noise():
    with pytest.warns(MatclustWarning, match="rows 1 and 4"):
        assert dbscan([np.nan, 1, 2, np.inf], 1, 1).tolist() == [-1, 1, 1, -1]
    assert dbscan(np.empty((0, 2)), 1, 1).shape == (0,)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: dbscan(np.eye(3), -1, 2), "epsilon must be 0 or more"),
        (lambda: dbscan(np.eye(3), 1, 0), "minpts"),
        (lambda: dbscan(np.ones((3, 2)), 1, 2, Distance="precomputed"), "must be square"),
        (lambda: dbscan(np.eye(3) > 0, 1, 2, Distance="precomputed"), "logical"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()
