import numpy as np
import pytest
from numpy.testing import assert_array_equal

from matclust import InputError, TooLargeError, knnsearch, pdist2, rangesearch
from tests.oracles import family as naive

DISTANCES = [
    ("euclidean", {}),
    ("cityblock", {}),
    ("chebychev", {}),
    ("minkowski", {"P": 3}),
    ("seuclidean", {"Scale": [1, 2, 3]}),
    ("mahalanobis", {"Cov": np.eye(3) + 0.5}),
    ("cosine", {}),
]


def check(X, Y, distance, parameter, k=4):
    full = pdist2(X, Y, distance, *parameter.values()).T
    order = full.argsort(axis=1, kind="stable")
    ordered = np.take_along_axis(full, order, axis=1)
    Idx, D = knnsearch(X, Y, "K", k, "Distance", distance, **parameter)
    assert_array_equal(Idx - 1, order[:, :k])
    assert_array_equal(D, ordered[:, :k], strict=True)
    radius = np.nanmedian(ordered[:, k])
    ties = knnsearch(X, Y, K=k, IncludeTies=True, Distance=distance, **parameter, nargout=2)
    ranges = rangesearch(X, Y, radius, Distance=distance, **parameter, nargout=2)
    for (rows, distances), limit in (ties, ordered[:, [k - 1]]), (ranges, radius):
        inside = ordered <= limit
        assert [len(each) for each in rows] == inside.sum(axis=1).tolist()
        assert_array_equal(np.concatenate(rows) - 1, order[inside])
        assert_array_equal(np.concatenate(distances), ordered[inside], strict=True)


@pytest.mark.parametrize(("distance", "parameter"), DISTANCES)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("trees", [False, True])
def test_searches_agree_with_sorted_distances(distance, parameter, dtype, trees, monkeypatch):
    if trees:
        monkeypatch.setattr("matclust.neighbours._tiles._FEWEST_FOR_A_TREE", 1)
    rows = (naive.blobs(1110 if trees else 90, 3, 3) * 3).round().astype(dtype) / 10 + 0.05
    check(*np.split(rows, [700 if trees else 60]), distance, parameter)


@pytest.mark.parametrize("groups", [1, 40])
def test_many_columns_whether_or_not_a_tree_prunes(groups):
    X = naive.blobs(1500, 20, groups)
    check(X, X[:200] + 0.1, "euclidean", {})


def test_long_lists_are_sorted():
    X = naive.blobs(700, 3, 1).round(1)
    check(X, X, "euclidean", {}, k=300)
    check(X, X[:20], "cityblock", {}, k=300)


def test_shapes_missing_values_and_functions():
    X = np.array([[0, 0], [np.nan, 1], [3, 4]])
    Idx, D = knnsearch(X, [3, 4], "K", 9)
    assert Idx.tolist() == [[3, 1, 2]] and np.isnan(D[0, 2])
    assert knnsearch(X, X[[2, 0]]).tolist() == [3, 1]
    assert [each.tolist() for each in rangesearch(X, X, np.inf)] == [[1, 3], [], [3, 1]]
    assert [each.tolist() for each in knnsearch(X, X, IncludeTies=True)] == [[1], [1], [3]]
    assert knnsearch(X, [[2, 0]], Distance=lambda a, B: abs(a - B)[:, 0]).tolist() == [3]
    assert knnsearch(X[:0], X, K=2).shape == (3, 0) and rangesearch(X, X[:0], 1) == []


@pytest.mark.parametrize("distance", ["euclidean", "cityblock"])
def test_lists_that_cannot_fit_are_refused_without_counting_them(distance):
    X = np.arange(1e6)
    with pytest.raises(TooLargeError, match="about 1,000,000,000,000"):
        rangesearch(X, X, 1e7, Distance=distance)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: knnsearch(np.eye(2), np.eye(3)), "same number of columns"),
        (lambda: knnsearch(np.eye(2), np.eye(2), "K", 0), "1 or more"),
        (lambda: knnsearch(np.eye(2), np.eye(2), "P", 3), "only for the Distance 'minkowski'"),
        (lambda: rangesearch(np.eye(2), np.eye(2), -1), "0 or more"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


@pytest.mark.parametrize("n", [1, 7, 9, 33, 301])
@pytest.mark.parametrize("digits", [0, 1, 15])
def test_a_small_table_is_ranked_as_a_stable_sort_of_pdist2_ranks_it(n, digits):
    X, Y = np.split(np.random.default_rng(n).normal(size=(n + 50, 3)).round(digits), [n])
    full = pdist2(Y, X)
    for k in (2, 5, 6, 17, 32):
        rows, distances = knnsearch(X, Y, K=k, nargout=2)
        assert_array_equal(rows - 1, full.argsort(kind="stable")[:, :k])
        assert_array_equal(distances, np.sort(full)[:, :k])


@pytest.mark.parametrize("distance", ["euclidean", "chebychev", "seuclidean", "mahalanobis"])
def test_large_tables_with_missing_values_are_searched_as_their_distances_say(distance):
    points, queries = np.random.default_rng(0).random((2, 1100, 3))
    points[[0, 7, -1], 1] = queries[[0, 1, 500, -1], 2] = np.nan
    full = pdist2(points, queries, distance).T
    Idx, D = knnsearch(points, queries, K=3, Distance=distance)
    assert_array_equal(Idx - 1, full.argsort(kind="stable")[:, :3])
    assert_array_equal(D, np.sort(full)[:, :3])
    found = rangesearch(points, queries, 0.2, Distance=distance)
    assert [sorted(rows - 1) for rows in found] == [np.flatnonzero(d <= 0.2).tolist() for d in full]
