import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, kmeans, rand, randperm, rng, statset
from matclust.partition._kmeans import starts
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.partition._kmeans.rows import Rows
from tests.oracles import kmeans as naive

DISTANCES = ["sqeuclidean", "cityblock", "cosine", "correlation", "hamming"]
B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])


def data(distance, n, p, seed=0):
    draw = np.random.default_rng(seed)
    X = draw.normal(size=(n, p)) + 2 * draw.normal(size=(5, p))[draw.integers(5, size=n)]
    return (X > 0).astype(float) if distance == "hamming" else X


def iterations(capsys):
    return int(re.search(r"(\d+) iterations", capsys.readouterr().out)[1])


@pytest.mark.parametrize("distance", DISTANCES)
def test_every_output_is_the_plain_loops(distance, capsys):
    X = data(distance, 70, 11)
    start = naive.naive_plus(X, rand(4, 1).ravel(), distance)
    rng("default")
    idx, C, sumd, D = kmeans(X, 4, "dist", distance, "disp", "final")
    labels, centres, count = naive.naive_batch(X, start, distance)
    assert_array_equal(idx, labels)
    assert iterations(capsys) == count
    assert_allclose(C, centres, atol=1e-14)
    assert_allclose(D, naive.distances(naive.prepared(X, distance), C, distance), atol=1e-13)
    assert_allclose(sumd, np.bincount(idx - 1, D[np.arange(70), idx - 1]))


@pytest.mark.parametrize("distance", DISTANCES)
def test_bounds_and_running_sums_change_nothing(distance, capsys, monkeypatch):
    X = data(distance, 5000, 9)
    labels, _, count = naive.naive_batch(X, X[:13], distance, 300)
    found = []
    for threads in "13":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        idx, C = kmeans(X, [], Start=X[:13], Distance=distance, Display="final", MaxIter=300)
        assert_array_equal(idx, labels)
        assert iterations(capsys) == count
        found.append(C)
    assert_array_equal(*found)


@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(2, 9), st.sampled_from(DISTANCES[:2]))
def test_ties_and_empty_clusters_follow_the_rules(seed, p, k, distance):
    draw = np.random.default_rng(seed)
    X, start = draw.integers(0, 40 // p**2, (60, p)), draw.integers(-4, 44 // p**2, (k, p))
    idx = kmeans(X, k, "Start", start, "Distance", distance)
    assert_array_equal(idx, naive.naive_batch(X, start, distance)[0])


@pytest.mark.parametrize("distance", DISTANCES)
def test_the_online_phase_makes_each_move_that_lowers_the_total(distance):
    moved = 0
    for seed in range(3):
        X = data(distance, 24, 9, seed)
        batch = kmeans(X, 5, "Start", X[:5], "Distance", distance)
        idx = kmeans(X, 5, "Start", X[:5], "Distance", distance, "OnlinePhase", "on")
        assert_array_equal(idx, naive.naive_online(X, batch, 5, distance))
        moved += np.sum(idx != batch)
    assert moved


@pytest.mark.parametrize(("n", "p", "k"), [(3003, 3, 8), (12_001, 45, 17)])
def test_seeding_across_blocks_takes_k_uniforms(
    n,
    p,
    k,
):
    X = data("sqeuclidean", n, p) + 1e6
    *uniforms, following = rand(k + 1, 1).ravel()
    rng("default")
    seeds = starts.plus(Rows(KMEANS_METRICS["sqeuclidean"], X), k)
    assert rand() == following
    assert_array_equal(seeds, naive.naive_plus(X, uniforms, "sqeuclidean"))


@pytest.mark.parametrize("kind", ["heavy tails", "units", "ratings", "outlier", "constant sample"])
def test_the_sketch_of_the_rows_changes_no_seed(kind, monkeypatch):
    draw = np.random.default_rng(0)
    X = draw.standard_cauchy((60_001, 9)) if kind == "heavy tails" else draw.random((60_001, 9))
    X *= np.logspace(-4, 4, 9) if kind == "units" else 1
    X = np.ceil(3 * X) if kind == "ratings" else X
    X[[5, 77]] *= 1e40 if kind == "outlier" else 1
    X[::301] *= kind != "constant sample"
    seeds = starts.plus(Rows(KMEANS_METRICS["sqeuclidean"], X), 30)
    rng("default")
    monkeypatch.setattr("matclust.partition._kmeans.seeding.fits_in_memory", lambda _: False)
    assert_array_equal(seeds, starts.plus(Rows(KMEANS_METRICS["sqeuclidean"], X), 30))


@pytest.mark.parametrize("kind", ["ratings", "far groups", "outlier", "tiny"])
def test_estimates_in_single_precision_decide_nothing_wrongly(kind):
    X = np.random.default_rng(0).integers(0, 3, (2500, 9)).astype(float)
    X[::2] += 1e4 * (kind == "far groups")
    X[-1] += 1e30 * (kind == "outlier")
    X *= 2.0**-300 if kind == "tiny" else 1
    assert_array_equal(kmeans(X, 9, Start=X[:9]), naive.naive_batch(X, X[:9], "sqeuclidean")[0])


def test_the_other_starts():
    X = data("sqeuclidean", 60, 2)
    start = X[randperm(60, 3) - 1]
    rng("default")
    assert_array_equal(kmeans(X, 3, "start", "sample"), kmeans(X, 3, "start", start))
    rng("default")
    start = X.min(axis=0) + np.ptp(X, axis=0) * rand(3, 2)
    rng("default")
    assert_array_equal(kmeans(X, 3, "start", "uniform"), kmeans(X, 3, "start", start))
    assert set(kmeans(X, 3, "start", "cluster")) == {1, 2, 3}


def test_pages_of_start_are_replicates_and_the_least_total_wins():
    X = [0, 1, 20, 21, 30, 31]
    pages = np.array([[0, 1, 25], [30, 20, 0]]).T.reshape(3, 1, 2)
    assert kmeans(X, [], "Start", pages).tolist() == [3, 3, 2, 2, 1, 1]


def test_each_empty_action():
    X, start = [0, 1, 10, 11, 12, 20], [[0], [17], [100]]
    idx, C = kmeans(X, 3, "Start", start)
    assert (idx.tolist(), C.ravel().tolist()) == ([1, 1, 2, 2, 2, 3], [0.5, 11, 20])
    idx, C, sumd, D = kmeans(X, 3, "Start", start, "EmptyAction", "drop", "OnlinePhase", "on")
    assert idx.tolist() == [1, 1, 2, 2, 2, 2] and sumd[2] == 0
    assert np.isnan(C[2]).all() and np.isnan(D[:, 2]).all()
    with pytest.raises(InputError, match="Cluster 3"):
        kmeans(X, 3, "Start", start, "EmptyAction", "error")


@pytest.mark.parametrize("X", [[[1, 2], [1, 2], [2, 3]], [0.1] * 7 + [0.7] * 7, [0.1] * 9])
@pytest.mark.parametrize("online", ["on", "off"])
def test_more_clusters_than_distinct_rows_ends_with_k_clusters(X, online):
    assert set(kmeans(X, 3, OnlinePhase=online)) == {1, 2, 3}


def test_rows_with_nan_are_left_out():
    with pytest.warns(MatclustWarning, match="row 3"):
        idx, _, _, D = kmeans([[1, 1], [1, 2], [np.nan, 1], [8, 8], [8, 9]], 2, Start=B[::3])
    assert_array_equal(idx, [1, 1, np.nan, 2, 2])
    assert np.isnan(D).any(axis=1).tolist() == [False, False, True, False, False]


@pytest.mark.parametrize("distance", DISTANCES[:2])
@pytest.mark.parametrize("X", [B * 1e200, B * 1e-200, B + 1e9, np.tile(B, 3) + 1e9, B.astype("f4")])
def test_scale_and_offset_change_no_label(X, distance):
    idx, C = kmeans(X, 2, "Distance", distance)
    assert idx.tolist() == [2, 2, 2, 1, 1, 1] and C.dtype == X.dtype
    assert X[:3].min() <= C[1].min() <= X[:3].max()


def test_a_total_that_overflows_is_reported():
    with pytest.warns(MatclustWarning, match="overflow"):
        kmeans(B * 1e200, 2, nargout=3)


def test_a_huge_row_that_leaves_a_cluster_leaves_no_trace():
    X = np.vstack([data("sqeuclidean", 9000, 3), [[1e18, 0, 0], [1.1e18, 0, 0]]])
    start = np.vstack([X[:4], [[2.05e18, 0, 0]]])
    idx = kmeans(X, 5, Start=start, MaxIter=300)
    assert_array_equal(idx, naive.naive_batch(X, start, "sqeuclidean", 300)[0])


def test_one_iteration_assigns_to_the_given_centres_and_warns():
    with pytest.warns(MatclustWarning, match=r"Failed to converge in 1 iterations\.") as caught:
        idx = kmeans(B, 2, "Options", statset("MaxIter", 1), "Start", B[:2])
    assert idx.tolist() == [1, 2, 2, 2, 2, 2]
    assert caught[0].message.identifier == "stats:kmeans:FailedToConverge"
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("args", "identifier", "words"),
    [
        ((B, 7), "TooManyClusters", "only 6"),
        ((np.empty((0, 2)), 1), "TooManyClusters", "X is empty"),
        ((np.empty((4, 0)), 1), "InvalidData", "1 column"),
        ((B, 2.5), "InvalidK", "whole"),
        ((B, 0), "InvalidK", "whole"),
        ((B, []), "MissingK", "Give k"),
        ((B, 2, "dist", "euclidean"), "UnknownDistance", "sqeuclidean"),
        ((B, 2, "dist", "hamming"), "NonbinaryDataForHamm", "row 1, column 2"),
        ((B > 5, 2, "dist", "ham", "start", "uniform"), "UniformStartForHamm", "uniform"),
        ((B - B[1], 2, "dist", "cosine"), "ZeroDataForCos", "row 2"),
        ((B // 3, 2, "dist", "correlation"), "ConstantDataForCorr", "row 1"),
        ((B, 3, "Start", B[:2]), "MisshapedStart", "3-by-2"),
        ((B, 2, "Start", B[:2], "rep", 2), "MisshapedStart", "Replicates"),
        (([[1, 2], [3, np.inf]], 1), "InfiniteData", "row 2, column 2"),
    ],
)
def test_bad_input_names_its_cause(args, identifier, words):
    with pytest.raises(InputError, match=words) as caught:
        kmeans(*args)
    assert caught.value.identifier == f"stats:kmeans:{identifier}"


@pytest.mark.parametrize(("n", "p", "k"), [(4000, 2, 9), (2000, 6, 40), (600, 3, 200)])
def test_passing_over_safe_rows_changes_no_online_move(n, p, k, monkeypatch):
    X = np.random.default_rng(n).random((n, p))
    idx = kmeans(X, k, Start=X[:k], OnlinePhase="on", MaxIter=999, nargout=1)
    assert (idx != kmeans(X, k, Start=X[:k], MaxIter=999, nargout=1)).any()
    monkeypatch.setattr("matclust.partition._kmeans.online.Sweeper._change", lambda *_: np.inf)
    assert_array_equal(kmeans(X, k, Start=X[:k], OnlinePhase="on", MaxIter=999, nargout=1), idx)


def test_many_singles_are_clustered_in_place_as_their_doubles_would_be(monkeypatch):
    X = data("sqeuclidean", 3000, 9).astype(np.float32)
    widened = kmeans(X, 5, nargout=4)
    rng("default")
    monkeypatch.setattr("matclust._compat.arrays._MOST_WIDENED", 0)
    for ours, expected in zip(kmeans(X, 5, nargout=4), widened, strict=True):
        assert_array_equal(ours, expected, strict=True)
