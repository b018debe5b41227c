import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, TooLargeError, kmedoids, pdist2, rand, rng
from tests.oracles import family as naive

X = naive.blobs(240, 3, 4)


@pytest.mark.parametrize("distance", ["squaredeuclidean", "euclidean", "cityblock", "cosine"])
@pytest.mark.parametrize(("n", "k"), [(9, 5), (80, 1), (200, 7)])
@pytest.mark.parametrize("outlier", [1, 1e6])
def test_seeded_pam_is_the_naive_one(n, k, distance, outlier):
    data = naive.blobs(n, 3, 4, seed=n).round(1)
    data[0] *= outlier
    idx, C, sumd, D, midx, info = kmedoids(data, k, "Distance", distance)
    after, full = rand(), pdist2(data, data, distance)
    rng("default")
    medoids, sweeps = naive.pam(full, naive.plus_plus(full, k))
    assert ((midx - 1).tolist(), info.iterations, after) == (medoids, sweeps, rand())
    assert_array_equal(C, data[medoids])
    assert_array_equal(D, full[:, medoids])
    assert_array_equal(idx, D.argmin(axis=1) + 1)
    assert_allclose(sumd, [D[idx == j + 1, j].sum() for j in range(k)])


@pytest.mark.parametrize("distance", ["sqEuclidean", "cityblock"])
@pytest.mark.parametrize("online", ["on", "off"])
@pytest.mark.parametrize("options", [("small",), ("large", "PercentNeighbors", 1)])
def test_alternation_ends_at_each_clusters_best_member(options, online, distance):
    idx, _, sumd = kmedoids(X, 7, "Algorithm", *options, Distance=distance, OnlinePhase=online)
    for j in range(7):
        own = pdist2(X[idx == j + 1], X[idx == j + 1], distance.replace("sqE", "squarede"))
        assert sumd[j] == pytest.approx(own.sum(axis=1).min())


@pytest.mark.parametrize("start", ["plus", "sample", "cluster"])
@pytest.mark.parametrize("algorithm", ["small", "large", "clara"])
def test_every_algorithm_comes_near_pam(algorithm, start):
    _, _, best = kmedoids(X, 4)
    _, _, sumd, _, _, info = kmedoids(X, 4, Algorithm=algorithm, Start=start, Replicates=6)
    assert sumd.sum() <= 1.15 * best.sum() and (info.algorithm, info.start) == (algorithm, start)


@pytest.mark.parametrize(("n", "algorithm"), [(3000, "small"), (10000, "large")])
def test_the_default_algorithm_goes_by_size(n, algorithm):
    assert kmedoids(naive.blobs(n, 2, 2), 2, nargout=6)[5].algorithm == algorithm


def test_a_function_can_look_up_precomputed_distances():
    D = pdist2(X, X)
    found = kmedoids(np.arange(240), 4, Distance=lambda i, J: D[int(i[0, 0]), J[:, 0].astype(int)])
    rng("default")
    assert_array_equal(found, kmedoids(X, 4, Distance="euclidean"))


@pytest.mark.parametrize("algorithm", ["pam", "small", "large", "clara"])
def test_copies_and_missing_rows(algorithm):
    with pytest.warns(MatclustWarning, match="row 1"):
        idx, _, sumd, D, midx = kmedoids([np.nan, 1, 1, 1, 5], 3, Algorithm=algorithm)
    assert np.isnan([idx[0], *D[0]]).all() and not sumd.any()
    assert idx[midx - 1].tolist() == [1, 2, 3]


def test_pam_refuses_a_matrix_that_cannot_fit():
    with pytest.raises(TooLargeError, match="'clara'"):
        kmedoids(np.arange(1e6), 2, Algorithm="pam")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: kmedoids(X[:3], 4), "4 clusters"),
        (lambda: kmedoids([1, np.inf], 1), "Inf at row 2"),
        (lambda: kmedoids([[1, 1], [0, 0], [2, 1]], 2, Distance="cosine"), "and 2 is nan"),
        (lambda: kmedoids(X, 2, Start=X[:3]), "2-by-3"),
        (lambda: kmedoids(X, [], Start=X[:3], Replicates=2), "holds 1 start"),
        (lambda: kmedoids(X, 5, Algorithm="clara", NumSamples=3), "5 or more"),
        (lambda: kmedoids(X, 2, PercentNeighbors=2), "at most 1"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_an_undefined_distance_is_explained():
    with pytest.raises(InputError, match="row of zeros"):
        kmedoids([[1, 2], [0, 0], [3, 1]], 2, Distance="cosine")
