import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, datasets, fcm, fcmOptions, rand, rng, subclust
from tests.oracles import family as naive

X = naive.blobs(301, 3, 3)


def quiet(**options):
    return fcmOptions(Verbose=False, **options)


@pytest.mark.parametrize(
    ("exponent", "metric"),
    [(2, "euclidean"), (1.3, "euclidean"), (3, "euclidean"), (2, "mahalanobis"), (2, "fmle")],
)
def test_a_seeded_run_is_the_naive_one(exponent, metric):
    ours = fcm(X + 100, quiet(NumClusters=3, Exponent=exponent, DistanceMetric=metric), nargout=3)
    after = rand()
    rng("default")
    start = naive.fuzzy(X + 100, 3, exponent)[1] if metric == "fmle" else None
    for found, expected in zip(ours, naive.fuzzy(X + 100, 3, exponent, metric, start), strict=True):
        assert_allclose(found, expected, rtol=1e-8, atol=1e-10)
    assert after == rand()


def test_the_old_form_prints_and_takes_defaults(capsys):
    _, _, J = fcm(X, 3, [np.nan, 4])
    lines = capsys.readouterr().out.splitlines()
    assert lines == [f"Iteration count = {i + 1}, obj. fcn = {J[i]:g}" for i in range(4)]
    fcm(X, 3)
    assert capsys.readouterr().out.endswith("Minimum improvement reached.\n")


def test_the_number_of_clusters_is_chosen_by_validity():
    centers, U, _, info = fcm(X[:200] / 9 + np.tile(20 * np.eye(4, 3), (50, 1)), quiet())
    assert (info.OptimalNumClusters, info.NumClusters.tolist()) == (4, list(range(2, 12)))
    assert info.ValidityIndex.argmin() == 2
    assert_array_equal(info.ClusterCenters[2], centers)
    assert_array_equal(info.FuzzyPartitionMatrix[2], U)


def test_single_precision_stays_single():
    single = X.astype(np.float32)
    results = *fcm(single, quiet(NumClusters=2), nargout=2), *subclust(single, 0.5, nargout=2)
    assert {each.dtype for each in results} == {single.dtype}


def test_rows_on_centres_belong_to_them():
    centers, U, J = fcm([0, 0, 4, 4], quiet(ClusterCenters=[4, 0]))
    assert (centers.ravel().tolist(), U.tolist(), J[-1]) == (
        [4, 0],
        [[0, 0, 1, 1], [1, 1, 0, 0]],
        0,
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("radius", [0.15, 0.5, [0.2, 0.6]])
def test_subclust_is_chius_method(radius, seed):
    data = naive.blobs(200, 2, 5, seed)
    centers, sigma = subclust(data, radius)
    assert_array_equal(centers, data[naive.subtractive(data, radius)])
    assert_allclose(sigma, np.multiply(radius, np.ptp(data, axis=0)) / 8**0.5)
    expected = data[naive.subtractive(data, radius, 2, 0.8, 0.1)]
    assert_array_equal(subclust(data, radius, [], [2, 0.8, 0.1, 0]), expected)
    assert_array_equal(subclust(data, radius, "Options", [2, 0.8, 0.1]), expected)


def test_subclust_scales_by_the_bounds_and_ignores_a_constant_column():
    wide = [X.min(axis=0), X.min(axis=0) + 2 * np.ptp(X, axis=0)]
    assert_array_equal(subclust(X, 0.15, DataScale=wide), subclust(X, 0.3))
    assert_array_equal(subclust(np.c_[X, np.ones(301)], 0.3)[:, :3], subclust(X, 0.3))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fcm([1, np.nan, 3], 2), "nan at row 2"),
        (lambda: fcm([1, 2, 3], 4), "4 clusters"),
        (lambda: fcm(X, 1), "2 or more"),
        (lambda: fcm(X, 2, [1]), "above 1"),
        (lambda: fcm(X, 2, quiet()), "Write fcm"),
        (lambda: fcm(X, quiet(NumClusters=3, ClusterCenters=X[:2])), "a row for each cluster"),
        (lambda: fcm(X * [1, 1, 0], quiet(NumClusters=2, Distance="mahal")), "singular"),
        (lambda: setattr(quiet(), "Exponnent", 3), "Did you mean 'Exponent'"),
        (lambda: subclust(X, [1, 1]), "each of the 3 columns"),
        (lambda: subclust(X, 0.5, DataScale=np.ones((3, 2))), "2-by-3"),
        (lambda: subclust(X, 0.5, Options=[1, 0.1, 0.5]), "reject < accept"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_auto_passes_over_counts_that_leave_a_covariance_singular():
    meas, _ = datasets.fisheriris()
    info = fcm(meas, quiet(DistanceMetric="fmle"), nargout=4)[3]
    assert {2, 3} < set(info.NumClusters) < set(range(2, 12))
    rng("default")
    with pytest.raises(InputError, match="singular"):
        fcm(meas, quiet(DistanceMetric="fmle", NumClusters=list(range(2, 12))))
    with pytest.raises(InputError, match="singular"):
        fcm(meas * [1, 1, 1, 0], quiet(DistanceMetric="fmle"))
