"""The defaults of each clustering command, and the choice of k."""

import numpy as np
import pytest

from matclust import dbscan, kmedoids, pdist, rng, squareform, zscore
from matclust.cli.main import CLUSTERING
from matclust.datasets import BEER_FILE, beers
from matclust.report.choice import dithered
from matclust.report.dataset.outliers import far_outliers
from matclust.stats._agreement import Overlap
from tests.cli.running import blobs, named_table, printed, refusal, result, same_groups, table

BOTH = pytest.mark.parametrize("command", ["hier", "kmeans"])


@pytest.mark.parametrize("command", CLUSTERING)
def test_each_default_finds_three_clear_groups(tmp_path, command):
    X, groups = blobs(60)
    labels = np.array(result(command, named_table(tmp_path / "a.csv", X))["labels"])
    assert (labels > 0).mean() > 0.9 and same_groups(labels[labels > 0], groups[labels > 0])


@BOTH
def test_wine_gives_its_three_cultivars(tmp_path, command):
    X, cultivars = pytest.importorskip("sklearn.datasets").load_wine(return_X_y=True)
    found = result(command, named_table(tmp_path / "a.csv", X))
    assert found["k"] == 3 and found["outliers"] == []
    assert Overlap.of(np.array(found["labels"]), cultivars).adjusted_rand() > 0.75


@BOTH
@pytest.mark.parametrize("far", [[[14, -9]], [[40, 30], [-30, 45], [2, -50]]])
def test_far_outliers_are_named_and_hide_no_groups(tmp_path, command, far):
    groups = np.arange(60) % 2
    X = 4 * groups[:, None] + 0.5 * np.random.default_rng(0).normal(size=(60, 2))
    file = named_table(tmp_path / "a.csv", np.vstack([X, far]).round(2))
    found = result(command, file)
    assert same_groups(found["labels"][:60], groups)
    assert sorted(found["outliers"]) == list(range(61, 61 + len(far)))
    assert "far outlier" in (text := printed(command, file)) and "case 61 (v" in text


@pytest.mark.parametrize("far", [50, 300, 1e4])
def test_a_far_outlier_does_not_blur_a_mixture(tmp_path, far):
    groups = np.arange(60) % 3
    X = 6 * np.eye(3)[groups] + np.random.default_rng(0).normal(0, 0.5, (60, 3))
    file = named_table(tmp_path / "a.csv", np.vstack([X, [far] * 3]).round(2))
    assert same_groups(result("gmm", file)["labels"][:60], groups)


@pytest.mark.parametrize(("n", "p"), [(30, 1), (30, 2), (200, 5), (20_000, 3)])
def test_ordinary_data_has_no_far_outlier_and_a_slipped_digit_is_one(n, p):
    X = np.random.default_rng(n + p).normal(50, 5, (n, p))
    X[: n // 5] += 100  # A small cluster, far off, is no outlier.
    assert far_outliers(X).tolist() == []
    X[-2, 0] *= 10
    assert far_outliers(X).tolist() == [n - 2]


@BOTH
@pytest.mark.parametrize("p", [1, 2, 6])
def test_two_clear_groups_are_not_split_further(tmp_path, command, p):
    groups = np.arange(80) % 2
    X = 15 * groups[:, None] + np.random.default_rng(p).normal(size=(80, p))
    assert same_groups(result(command, named_table(tmp_path / "a.csv", X))["labels"], groups)


def test_ties_are_told_on_many_rows(tmp_path):
    file = named_table(tmp_path / "a.csv", np.random.default_rng(0).integers(1, 6, (6000, 4)))
    assert "depend on a tie" in printed("hier", file, "--raw", "-k", 3)


@pytest.mark.parametrize("command", ["kmeans", "kmedoids", "gmm", "fcm"])
def test_each_k_of_a_range_is_what_it_would_be_alone(command):
    found = result(command, BEER_FILE, "-k", "2,3")
    for k in "23":
        assert found["memberships"][k] == result(command, BEER_FILE, "-k", k)["labels"]
    assert found["labels"] == found["memberships"][str(found["k"])]


def test_kmedoids_is_the_seeded_call():
    found = result("kmedoids", BEER_FILE, "-k", 3, "--seed", 4)
    rng(4)
    [idx, _, _, _, midx] = kmedoids(zscore(beers()[2]), 3, Distance="euclidean", Replicates=3)
    assert (found["labels"], found["midx"]) == (idx.tolist(), midx.tolist())


def test_dbscan_finds_rings_and_leaves_noise(tmp_path):
    angles, draw = np.linspace(0, 2 * np.pi, 150), np.random.default_rng(0)
    ring = np.c_[np.cos(angles), np.sin(angles)]
    X = np.vstack([ring, 3 * ring, [[6, 6]]]) + 0.02 * draw.normal(size=(301, 2))
    found = result("dbscan", file := named_table(tmp_path / "a.csv", X))
    assert found["labels"] == [1] * 150 + [2] * 150 + [-1]
    assert found["labels"] == dbscan(zscore(X), found["radius"], found["min_points"]).tolist()
    assert "Noise (1)" in printed("dbscan", file)
    assert "every row is noise" in refusal("dbscan", file, "--radius", 1e-6)


def test_dbscan_takes_a_table_of_distances(tmp_path):
    X, groups = blobs(18)
    names = [f"n{row}" for row in range(18)]
    rows = zip(names, *squareform(pdist(X)).tolist(), strict=True)
    file = table(tmp_path / "a.csv", ["", *names], rows)
    assert same_groups(result("dbscan", file, "--radius", 5)["labels"], groups)


@pytest.mark.parametrize("seed", [0, 1])
def test_gmm_gives_the_wines_cultivars_in_any_order(tmp_path, seed):
    X, cultivars = pytest.importorskip("sklearn.datasets").load_wine(return_X_y=True)
    order = np.random.default_rng(seed).permutation(len(X)) if seed else np.arange(len(X))
    file = named_table(tmp_path / "a.csv", X[order])
    found = result("gmm", file, "-k", "2-5")
    assert (found["k"], found["k_from"]) == (3, "overlap")
    assert Overlap.of(np.array(found["labels"]), cultivars[order]).adjusted_rand() > 0.85


def test_gmm_keeps_long_parallel_clusters_apart(tmp_path):
    groups, draw = np.arange(150) % 3, np.random.default_rng(0)
    X = np.c_[draw.normal(0, 5, 150), 3 * groups + draw.normal(0, 0.4, 150)] @ [[5, 3], [-3, 5]]
    found = result("gmm", named_table(tmp_path / "a.csv", X), "-k", "2-4")
    assert found["k_from"] == "bic"
    assert len(set(zip(found["labels"], groups, strict=True))) == found["k"]  # None mixes groups.


def test_gmm_takes_a_column_that_is_constant_but_for_rounding(tmp_path):
    X, groups = blobs(60)
    file = named_table(tmp_path / "a.csv", np.c_[X, np.full(60, 0.1)])
    assert same_groups(result("gmm", file, "--raw", "-k", 3)["labels"], groups)


def test_bic_finds_one_component_in_one_cloud(tmp_path):
    X = np.random.default_rng(0).normal(size=(100, 2))
    found = result("gmm", named_table(tmp_path / "a.csv", X), "--replicates", 1)
    assert (found["k"], found["k_from"]) == (1, "bic")


@BOTH
def test_a_small_table_of_noise_is_not_cut_into_crumbs(tmp_path, command):
    X = np.random.default_rng(0).normal(size=(40, 6))
    assert result(command, named_table(tmp_path / "a.csv", X))["k"] <= 7


@pytest.mark.parametrize("command", ["hier", "kmeans", "kmedoids", "gmm"])
def test_equal_ratings_are_not_taken_for_clusters(tmp_path, command):
    groups, draw = np.arange(300) % 2, np.random.default_rng(0)
    X = np.rint(2 + 2 * groups[:, None] + draw.normal(0, 0.6, (300, 2))).clip(1, 5)
    found = result(command, named_table(tmp_path / "a.csv", X))
    assert found["k"] == 2
    assert Overlap.of(np.array(found["labels"]), groups).adjusted_rand() > 0.7


def test_dithering_does_not_depend_on_the_order_of_the_rows():
    X, steps = np.random.default_rng(0).integers(1, 6, (50, 2)).astype(float), np.array([1, 0])
    moved = dithered(X, steps)
    assert sorted(moved.tolist()) == sorted(dithered(X[::-1], steps).tolist())
    assert np.array_equal(moved.round(), X) and np.array_equal(moved[:, 1], X[:, 1])


def test_fcm_lowers_its_exponent_where_the_centres_would_coincide(tmp_path):
    draw, groups = np.random.default_rng(0), np.arange(120) % 4
    X = draw.normal(0, 0.9, (4, 60))[groups] + draw.normal(size=(120, 60))
    found = result("fcm", file := named_table(tmp_path / "a.csv", X))
    assert found["fuzziness"] < 2 and same_groups(found["labels"], groups)
    assert result("fcm", file, "-k", 4)["labels"] == found["labels"]
    assert result("fcm", BEER_FILE)["fuzziness"] == 2
