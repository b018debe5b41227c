import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial import distance

from matclust import InputError, cluster, compare, linkage, pdist, squareform, to_scipy, zscore
from matclust.datasets import beers
from tests.oracles.check import displayed

X = beers()[2]
S = zscore(X)
Y = pdist(S)
Z = linkage(Y, "average")
T = cluster(Z, 4)
CUTS = cluster(Z, [2, 3, 5])
C = np.array([S[label == T].mean(axis=0) for label in (1, 2, 3, 4)])
RATINGS = np.random.default_rng(0).integers(1, 6, (40, 3))

CAUSES = [
    ("equal", Y[None], Y),
    ("equal", T[:, None], T),
    ("equal", [np.nan, np.inf], [np.nan, np.inf]),
    ("rounding", S, stats.zscore(X, ddof=1) + 1e-15),
    ("rounding", Y, distance.pdist(S).astype("f4")),
    ("rounding", Z, Z * [1, 1, 1 + 1e-14]),
    ("transposed", S, S.T),
    ("transposed", Z, Z.T),
    ("transposed", C, C.T),
    ("transposed", Y[None], Y[:, None]),
    ("transposed", Z, Z[:, [1, 0, 2]]),
    ("zero-based", T, T - 1),
    ("zero-based", [1, np.nan, 2, 2], [0, np.nan, 1, 1]),
    ("zero-based", [3, 1, 2], [2, 0, 1]),
    ("zero-based", Z, to_scipy(Z)[:, :3]),
    ("relabelled", T, 5 - T),
    ("relabelled", T, 4 - T),
    ("relabelled", CUTS, CUTS.max(axis=0) - CUTS),
    ("scipy-tree", Z, hierarchy.linkage(S, "average")),
    ("scipy-tree", [[1, 2, 0.5]], [[0, 1, 0.5, 2]]),
    ("scipy-tree", linkage(X * 90, "ward"), hierarchy.linkage(X * 90, "ward")),
    ("tie", linkage(RATINGS, "average"), hierarchy.linkage(RATINGS, "average")),
    ("tie", [[1, 2, 1], [3, 4, 2]], [[2, 3, 1], [1, 4, 2]]),
    ("divisor", S, stats.zscore(X)),
    ("divisor", stats.zscore(X), S),
    ("divisor", Y, pdist(stats.zscore(X))),
    ("divisor", Y**2, pdist(stats.zscore(X)) ** 2),
    ("divisor", Z, hierarchy.linkage(stats.zscore(X), "average")),
    ("squared", Y, Y**2),
    ("squared", Y**2, Y),
    ("squared", [1, 2, 3], [1, 4, 9]),
    ("squared", linkage(Y), linkage(Y**2)),
    ("different", Z, linkage(Y, "complete")),
    ("different", Z, to_scipy(Z) + np.array([0, 0, 0, 1])),
    ("different", [[1, 2, 1], [3, 4, 2], [5, 6, 3]], [[3, 4, 1], [1, 2, 2], [5, 6, 3]]),
    ("different", Y, Y * 2),
    ("different", Y, Y * 1.01),
    ("different", Y, Y[::-1]),
    ("different", Y, Y[1:]),
    ("different", Y, []),
    ("different", Y, squareform(Y)),
    ("different", S, S[::-1]),
    ("different", X, X[::-1]),
    ("different", X[:5, :1], X[4::-1, :1]),
    ("different", S, S.ravel()),
    ("different", [5, 10, 5], [7, 14, 7]),
    ("different", [3, 4, 5], [2, 3, 4]),
    ("different", [1, 2, 3, 4], [2, 1, 3, 4]),
    ("different", [1, 1, 2, np.nan], [1, 1, 2, 3]),
    ("different", RATINGS, np.c_[6 - RATINGS[:, 0], RATINGS[:, 1:]]),
    ("different", [1e12, 1e-3], [1e12, 2e-3]),
    ("different", [1e12, 5], [1e12 + 1, 5]),
    ("different", [0, 1e20, 1e20], [0.5, 1e20, 1e20]),
    ("different", [np.inf], [-np.inf]),
    ("different", 1, 0),
]
SAME = ("equal", "rounding", "transposed", "zero-based", "relabelled", "scipy-tree")


@pytest.mark.parametrize(("cause", "matlab", "python"), CAUSES)
def test_causes_from_arrays_and_from_text(cause, matlab, python):
    found = compare(matlab, python)
    assert (found.cause, found.same, bool(found)) == (cause, cause in SAME, cause in SAME)
    assert str(found).endswith(".")
    if np.abs(np.nan_to_num(matlab)).max() < 1e9:
        printed = compare(displayed(np.array(matlab, float)), python).cause
        assert printed == cause or (cause, printed) == ("equal", "rounding")


@given(
    st.sampled_from([(a, b) for cause, a, b in CAUSES if cause in SAME and np.size(a) > 8]),
    st.integers(0, 10_000),
    st.sampled_from([1e-4, -1e-4, 0.5, 50, np.nan, np.inf]),
)
def test_one_changed_value_is_never_a_match(pair, place, change):
    matlab, python = pair[0], np.array(pair[1])
    python = python.astype(np.result_type(python, 0.5))
    place %= python.size
    python.flat[place] += change * max(abs(python.flat[place]), 1.1)
    assert not compare(matlab, python).same


def test_the_first_difference_is_placed():
    changed = S.copy()
    changed[[6, 9], 2] *= 1 + 1e-9
    found = compare(S, changed)
    assert (found.place, found.matlab, found.python) == ((7, 3), S[6, 2], changed[6, 2])
    assert "2 of 80 values differ, all in column 3" in str(found)
    long = np.arange(200_000.5)
    assert compare(long, np.where(long == 150_000, 7, long)).place == (150_001,)
    pages = np.arange(24.5, 48).reshape(2, 3, 4)
    assert compare(pages, pages).same and not compare(pages, pages.reshape(2, 4, 3)).same


def test_mappings_go_from_matlab_to_python():
    assert compare([1, 1, 2, 3], [3, 3, 1, 2]).mapping == {1: 3, 2: 1, 3: 2}
    assert compare(C, C[[1, 2, 0, 3]], Kind="centroids").mapping == {1: 3, 2: 1, 3: 2, 4: 4}
    assert "Kind='centroids'" in str(compare(C, C[::-1]))


def test_labels_that_differ_name_the_rows_that_moved():
    found = compare([1, 1, 1, 2, 2, 2], [1, 1, 0, 0, 0, 0])
    assert (found.cause, found.place, found.moved.tolist()) == ("different", (3,), [3])
    assert found.adjusted_rand == pytest.approx(12 / 37)
    merged = compare([1, 1, 1, 2, 2, 3], [1, 1, 1, 1, 1, 2])
    assert merged.moved.tolist() == [4, 5]


def test_a_tie_says_whether_the_clusters_survive_it():
    first, second = [[1, 2, 1], [3, 4, 1], [5, 6, 3]], [[3, 4, 1], [1, 2, 1], [5, 6, 3]]
    assert "same clusters" in str(compare(first, second))
    assert "different clusters" in str(compare([[1, 2, 1], [3, 4, 2]], [[2, 3, 1], [1, 4, 2]]))


def test_centroids_show_their_divisor():
    assert "sqrt(20/19)" in str(compare(C, C * (20 / 19) ** 0.5))


@pytest.mark.parametrize(
    ("matlab", "python", "hint"),
    [
        (Y.round(4), Y, "as text"),
        (Y, Y * 3, "3 times"),
        (Y, Y[::-1], "another order"),
        (squareform(Y), Y, "squareform"),
        ([4, 7, 9], [3, 6, 8], "Kind='indices'"),
        (displayed(Z * [1, 1, 1e6]), Z * [1, 1, 1e6], "too coarse"),
    ],
)
def test_hints(matlab, python, hint):
    assert hint in str(compare(matlab, python))


def test_kind_overrides_the_guess():
    assert compare([1, 2, 1], [2, 1, 2], Kind="values").cause == "different"
    assert compare([1, 2, 1], [30, 10, 30], "kind", "lab").mapping == {1: 30, 2: 10}
    assert compare([4, 7, 9], [3, 6, 8], Kind="indices").cause == "zero-based"
    assert compare([0.5, 7], [7, 0.5], Kind="centroids").cause == "relabelled"


def test_bad_input():
    with pytest.raises(InputError, match="python must hold real numbers"):
        compare([1], ["a"])
    with pytest.raises(InputError, match="too large to compare"):
        compare(np.array([2**60]), np.array([2**60 + 1]))


ODD = st.sampled_from([0, 1, 1, 2, 3, 4, 0.5, -1, np.nan, np.inf, -np.inf, 1e308, 1e-308])
SHAPES = st.sampled_from([(), (0,), (3,), (4,), (1, 3), (2, 3), (2, 4), (3, 3), (0, 3), (2, 1, 3)])
KINDS = st.sampled_from([None, "values", "tree", "labels", "indices", "centroids"])


@given(SHAPES, st.none() | SHAPES, KINDS, st.data())
def test_any_arrays_get_a_verdict(shape, other, kind, data):
    a, b = (data.draw(arrays(float, each, elements=ODD)) for each in (shape, other or shape))
    assert compare(a, a, Kind=kind).cause == "equal"
    found = compare(a, b, Kind=kind)
    if found.cause in ("equal", "rounding"):
        assert np.allclose(a.ravel(), b.ravel(), 1e-9, 1e-8, equal_nan=True)
