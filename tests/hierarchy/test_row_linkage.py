from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.data import rows
from benchmarks.measure import peak_bytes
from matclust import linkage, pdist
from matclust._runtime.progress import Progress
from matclust.errors import MatclustWarning
from matclust.hierarchy._linkage import row_centres, row_ties
from matclust.hierarchy._linkage.row_centres import merge_centres
from matclust.hierarchy._linkage.row_linkage import link_rows
from matclust.hierarchy._linkage.select import METHODS
from matclust.hierarchy._tree_arguments import write_tree
from matclust.neighbours._kdtree import KdTree
from tests.oracles.linkage import assert_merges_closest_pairs, naive_linkage

pytestmark = [
    pytest.mark.filterwarnings("ignore:The heights fall"),
]
SILENT = Mock(Progress)
NAMES = ["single", "ward", "centroid", "median"]
each_method = pytest.mark.parametrize("method", NAMES)

AWKWARD = {
    **{kind: lambda n, kind=kind: rows(kind, n, 7) for kind in ("ratings", "duplicates", "chain")},
    "mixture": lambda n: rows("mixture", n, 3),
    "binary": lambda n: rows("binary", n, 4),
    "all equal": lambda n: np.ones((n, 3)),
    "signed zeros": lambda n: (rows("binary", n, 3) - 0.5) * rows("binary", n, 3, seed=1),
    "one column": lambda n: rows("uniform", n, 1).round(3),
    "lattice": lambda n: np.column_stack(np.divmod(np.arange(float(n)), 11)),
    "one-hot": lambda n: np.eye(n, 40),
    "wide": lambda n: rows("uniform", n, 100),
    "offset": lambda n: rows("mixture", n, 8) + 1e9,
    "doubling gaps": lambda n: 2.0 ** (np.arange(n)[:, None] * 60 / n),
}


def by_rows(X, method, any_order):
    tree = link_rows(X, METHODS[method].rule, any_order)
    return tree and write_tree(tree)


def by_matrix(X, method):
    return linkage(X, method, SaveMemory="off")


def assert_same_tree(Z, expected):
    np.testing.assert_array_equal(Z[:, :2], expected[:, :2])
    np.testing.assert_allclose(Z[:, 2], expected[:, 2], rtol=1e-12)


@pytest.fixture
def as_if_large(monkeypatch):
    """Use rounds, new trees and short stints on tables small enough for the oracles."""
    monkeypatch.setattr(row_centres, "_FEW", 8)
    monkeypatch.setattr(row_centres, "_BETWEEN_LOOKS", 5000)


@each_method
@pytest.mark.parametrize("kind", AWKWARD)
def test_every_step_merges_a_closest_pair(method, kind, as_if_large):
    X = AWKWARD[kind](70 if kind == "wide" else 110)
    assert_merges_closest_pairs(by_rows(X, method, True), X, method)


@each_method
@pytest.mark.parametrize(
    "shape", [(2, 1), (3, 6), (33, 2), (257, 9), (2100, 1), (2100, 3), (900, 30)]
)
@pytest.mark.parametrize("kind", ["mixture", "uniform"])
def test_without_ties_the_tree_is_that_of_the_matrix(method, shape, kind):
    X = rows(kind, *shape)
    assert_same_tree(by_rows(X, method, False), by_matrix(X, method))
    assert_same_tree(by_rows(X, method, True), by_matrix(X, method))


@pytest.mark.parametrize("kind", AWKWARD)
def test_single_linkage_follows_the_tie_rule_itself(kind):
    X = AWKWARD[kind](700)
    np.testing.assert_array_equal(by_rows(X, "single", False), by_matrix(X, "single"))


@given(st.integers(0, 2**32), st.integers(2, 26), st.integers(1, 7), st.sampled_from([2, 5, 40]))
def test_the_tree_is_the_naive_tie_rules(seed, n, p, levels):
    X = np.random.default_rng(seed).integers(levels, size=(n, p)) / 10
    for method in NAMES:
        assert_same_tree(by_rows(X, method, False), naive_linkage(pdist(X), method))


@pytest.mark.parametrize("method", NAMES[1:])
@pytest.mark.parametrize("nudge", [0, 1e-13])
@pytest.mark.parametrize("twins", [[0, 1, 50, 51], [0, 1, 2], [0, 0.25, 4, 4.375, 50, 54.0625]])
def test_one_tie_among_many_rows_is_noticed(method, nudge, twins):
    if len(twins) == 6 and method == "ward":
        twins = [*twins[:-1], 50 + 4.0625 * 2**0.5]
    X = np.vstack([rows("uniform", 900, 2), [[1000 + x, -9] for x in twins]])
    X[-1, 0] += nudge
    assert merge_centres(KdTree(X), np.ones(len(X)), METHODS[method].rule, False, SILENT) is None
    assert_same_tree(by_rows(X, method, False), by_matrix(X, method))


@pytest.mark.parametrize("method", NAMES[1:])
@pytest.mark.parametrize("kind", ["ratings", "duplicates", "chain", "lattice", "one column"])
def test_centres_follow_the_tie_rule_themselves(method, kind, as_if_large):
    X = AWKWARD[kind](900)
    assert_same_tree(by_rows(X, method, False), by_matrix(X, method))


@pytest.mark.parametrize("method", NAMES[1:])
def test_ties_between_large_clusters_are_settled_too(method):
    X = np.arange(1000.0)[:, None] / 10
    assert_same_tree(by_rows(X, method, False), by_matrix(X, method))


@pytest.mark.parametrize("method", NAMES[1:])
def test_a_row_that_ties_with_very_many_is_left_to_the_matrix(method, monkeypatch):
    monkeypatch.setattr("matclust.hierarchy._linkage.row_rule._MOST_TIED", 4)
    assert by_rows(np.eye(8), method, False) is None


def test_too_many_tied_pairs_are_left_to_the_matrix(monkeypatch):
    monkeypatch.setattr(row_ties, "_MOST_PAIRS", 100)
    assert by_rows(np.eye(40), "single", False) is None


@each_method
def test_heights_keep_their_digits_in_groups_far_from_the_origin(method):
    X = rows("uniform", 600, 6)
    X[::2] += 1e7
    assert_same_tree(by_rows(X, method, True), by_matrix(X, method))


@each_method
@pytest.mark.parametrize("scale", [2.0**-700, 2.0**700])
def test_scale_changes_only_the_heights(method, scale):
    X = rows("mixture", 300, 6)
    Z = linkage(X * scale, method, SaveMemory="on")
    np.testing.assert_array_equal(Z / [1, 1, scale], linkage(X, method, SaveMemory="on"))


@each_method
@pytest.mark.parametrize("scale", [1e-320, 1.7e308])
@pytest.mark.filterwarnings("ignore::matclust.MatclustWarning", "error::RuntimeWarning")
def test_ties_that_pdist_makes_at_the_ends_of_the_range_count(method, scale):
    X = rows("uniform", 1500, 2) * scale
    np.testing.assert_array_equal(linkage(X, method), by_matrix(X, method))


def test_a_tiny_value_needs_no_matrix_but_a_tiny_distance_does():
    X = rows("uniform", 2000, 2)
    X[0] = 0, 1e-290
    linkage(X, SaveMemory="on")
    assert peak_bytes(lambda: linkage(X, SaveMemory="on")) < 2e6
    X[1] = 0, 3e-290
    assert_same_tree(linkage(X, SaveMemory="on"), by_matrix(X, "single"))


@each_method
def test_rows_with_nan_join_last_as_by_the_matrix(method):
    X = rows("mixture", 50, 3)
    X[[0, 7, 49], 1] = np.nan
    with pytest.warns(MatclustWarning, match="NaN"):
        Z, expected = linkage(X, method, SaveMemory="on"), by_matrix(X, method)
    assert_same_tree(Z[:-3], expected[:-3])
    assert np.isnan(Z[-3:, 2]).all() and sorted(Z[:, :2].ravel()) == list(range(1, 99))


@each_method
@pytest.mark.parametrize("kind", ["mixture", "ratings"])
def test_threads_change_nothing(method, kind, monkeypatch):
    X, trees = rows(kind, 5000, 7), []
    for threads in "13":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        trees.append(by_rows(X, method, True))
    np.testing.assert_array_equal(*trees)


@each_method
@pytest.mark.parametrize("any_order", [False, True])
def test_compiling_changes_nothing(method, any_order, monkeypatch, as_if_large):
    X = rows("ratings", 70, 6)
    X[::9] = X[0]
    expected = by_rows(X, method, any_order)
    np.testing.assert_array_equal(by_rows(X, method, any_order), expected, strict=True)


@each_method
def test_memory_is_linear(method):
    X = rows("mixture", 30_000, 3)
    linkage(X, method)
    assert peak_bytes(lambda: linkage(X, method)) < 500 * len(X)


@each_method
def test_progress_rises_to_the_end(method, monkeypatch):
    reports = []
    monkeypatch.setenv("MATCLUST_NUM_THREADS", "1")
    monkeypatch.setattr(
        Progress, "reach", lambda self, done: self._outermost and reports.append(done / self._total)
    )
    by_rows(rows("uniform", 2000, 2), method, True)
    assert len(reports) > 3 and reports == sorted(reports) and reports[-1] == 1
