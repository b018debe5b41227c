"""linkage of Euclidean points, without a distance matrix."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.data import rows
from benchmarks.measure import peak_bytes
from matclust import linkage, pdist
from matclust._runtime.progress import Progress
from matclust.errors import MatclustWarning
from matclust.hierarchy._linkage import centres, points, select
from matclust.hierarchy._methods import METHODS
from matclust.hierarchy._tree_arguments import write_tree
from tests.oracles.linkage import assert_merges_closest_pairs, naive_linkage

pytestmark = pytest.mark.filterwarnings("ignore:The heights fall")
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
    on_tie = points.OnTie.IGNORE if any_order else points.OnTie.HAND_OVER
    tree = points.link(X, METHODS[method], on_tie)
    return tree and write_tree(tree)


def by_matrix(X, method):
    return linkage(X, method, SaveMemory="off")


def assert_same_tree(Z, expected):
    np.testing.assert_array_equal(Z[:, :2], expected[:, :2])
    np.testing.assert_allclose(Z[:, 2], expected[:, 2], rtol=1e-12)


@pytest.fixture
def as_if_large(monkeypatch):
    """Use rounds, new trees and short stints on tables small enough for the oracles."""
    monkeypatch.setattr(centres, "_FEW_CLUSTERS", 8)
    monkeypatch.setattr(centres, "_STEPS_PER_CALL", 5000)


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


@given(st.integers(0, 2**32), st.integers(2, 26), st.integers(1, 7), st.sampled_from([5, 40, 300]))
def test_a_tree_that_is_not_handed_over_is_the_naive_loops(seed, n, p, levels):
    X = np.random.default_rng(seed).integers(levels, size=(n, p)) / 10
    for method in NAMES:
        if (Z := by_rows(X, method, False)) is not None:
            assert_same_tree(Z, naive_linkage(pdist(X), method))


@pytest.mark.parametrize("method", NAMES[1:])
@pytest.mark.parametrize("nudge", [0, 1e-13])
@pytest.mark.parametrize("twins", [[0, 1, 50, 51], [0, 1, 2], [0, 0.25, 4, 4.375, 50, 54.0625]])
def test_one_tie_among_many_rows_is_handed_over(method, nudge, twins):
    if len(twins) == 6 and method == "ward":
        twins = [*twins[:-1], 50 + 4.0625 * 2**0.5]
    X = np.vstack([rows("uniform", 900, 2), [[1000 + x, -9] for x in twins]])
    X[-1, 0] += nudge
    assert by_rows(X, method, False) is None


@each_method
@pytest.mark.parametrize("tie", [[0, 1, 2], [0, 0, 0], [0, 1, 50, 51]])
def test_the_tree_of_tied_rows_is_that_of_their_distances(method, tie):
    X = np.vstack([rows("uniform", 1600, 2), [[1000 + x, -9] for x in tie]])
    np.testing.assert_array_equal(linkage(X, method), linkage(pdist(X), method))


@each_method
@pytest.mark.parametrize("tie", [[0, 1, 2], [0, 0, 0], [0, 1, 50, 51]])
def test_ties_taken_in_another_order_unasked_are_reported(method, tie, monkeypatch):
    if method == "single":
        monkeypatch.setattr(select, "fits_in_memory", lambda _: False)
    else:
        monkeypatch.setattr(select, "MAX_ROWS_FOR_MATRIX", 1000)
    X = np.vstack([rows("uniform", 1600, 2), [[1000 + x, -9] for x in tie]])
    with warnings.catch_warnings(record=True, action="always") as caught:
        linkage(X[:1600], method)
        linkage(X, method, SaveMemory="on")
        assert "matclust:TiesInAnyOrder" not in [w.message.identifier for w in caught]
        linkage(X, method)
    assert "matclust:TiesInAnyOrder" in [w.message.identifier for w in caught]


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
    assert_same_tree(Z, expected)
    assert np.isnan(Z[-3:, 2]).all()


@each_method
@pytest.mark.parametrize("kind", ["mixture", "ratings"])
def test_threads_change_nothing(method, kind, monkeypatch):
    X, trees = rows(kind, 5000, 7), []
    for threads in "13":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        trees.append(by_rows(X, method, True))
    np.testing.assert_array_equal(*trees)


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


@pytest.mark.parametrize(
    ("method", "n", "save_memory", "looks_tied", "expected"),
    [
        ("ward", 30, None, False, ["GENERIC"]),
        ("ward", 5000, None, False, ["KDTREE", "RECIPROCAL", "GENERIC"]),
        ("ward", 10_000, None, True, ["GENERIC"]),
        ("ward", 10_001, None, True, ["KDTREE_ANY_ORDER", "GENERIC"]),
        ("ward", 10_001, False, True, ["GENERIC"]),
        ("single", 10_001, None, False, ["KDTREE", "MST", "GENERIC"]),
        ("centroid", 30, True, False, ["KDTREE_ANY_ORDER", "GENERIC"]),
    ],
)
def test_the_choice_of_algorithms(method, n, save_memory, looks_tied, expected, monkeypatch):
    monkeypatch.setattr(select, "fits_in_memory", lambda _: True)
    chosen = select.choose_algorithms(
        METHODS[method], n, from_points=True, save_memory=save_memory, looks_tied=looks_tied
    )
    assert [algorithm.name for algorithm in chosen] == expected
