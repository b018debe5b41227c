import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matclust.hierarchy.ties
from matclust import InputError, MatclustWarning, cluster, linkage, pdist, rand, ties
from matclust.hierarchy._methods import METHODS
from tests.oracles.check import every_grouping, tied_rows

pytestmark = pytest.mark.filterwarnings("ignore:The heights fall")

GRIDS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=3, max_size=6)


def ratings(n):
    return np.random.default_rng(n).integers(1, 6, (n, 5))


@pytest.mark.parametrize("method", METHODS)
@given(rows=GRIDS, k=st.integers(2, 4), unit=st.sampled_from([1, 0.1, 1e200, 1e-200]))
def test_small_cases_agree_with_trying_every_choice(method, rows, k, unit):
    X, y, k = np.array(rows) * unit, pdist(rows), min(k, len(rows))
    found, groupings = ties(X, method, MaxClust=k), every_grouping(y, method, k)
    assert found.merges.tolist() == tied_rows(y, linkage(X, method), method)
    assert found.complete and found.depends is (len(groupings) > 1)
    if found.how == "example":
        groups = (frozenset(np.flatnonzero(found.other == label + 1)) for label in range(k))
        assert frozenset(groups) in groupings


@pytest.mark.parametrize("method", METHODS)
def test_every_tied_merge_of_ratings_is_listed(method):
    y = pdist(ratings(40))
    Z, found = linkage(y, method), ties(y, method)
    assert found.merges.tolist() == tied_rows(y, Z, method)
    assert np.array_equal(found.heights, Z[found.merges - 1, 2])


@pytest.mark.parametrize("method", METHODS)
def test_smooth_data_has_no_ties_and_copies_do_no_harm(method):
    X = np.random.default_rng(1).normal(size=(80, 3))
    assert str(ties(X, method)) == "No merge was tied."
    assert ties(X, method, "maxclust", 3).how == "no-ties"
    copies = ties(np.vstack([X, X[:9], X[:9]]), method, MaxClust=3)
    assert copies.depends is False and len(copies.merges) == 17


def test_ratings_depend_on_ties_and_the_stream_is_left_alone():
    X = ratings(200)
    found = ties(X, "ward", MaxClust=3)
    assert (found.depends, found.how) == (True, "example")
    assert f"{len(found.moved)} observations would be in another cluster" in str(found)
    kept = np.delete(np.c_[cluster(linkage(X, "ward"), 3), found.other], found.moved - 1, axis=0)
    assert len(np.unique(kept, axis=0)) == 3
    assert rand() == pytest.approx(0.8147, abs=1e-4)


def test_trials_are_not_called_proof():
    found = ties(np.vstack([ratings(50), ratings(51) + 100]), "ward", MaxClust=2)
    assert (found.depends, found.how, found.trials) == (None, "trials", 20)
    assert "not proof" in str(found)


def test_many_rows_are_examined_without_a_matrix(monkeypatch):
    X = ratings(150)
    whole = ties(X, "ward")
    monkeypatch.setattr(matclust.hierarchy.ties, "MAX_ROWS_ALWAYS_REPLAYED", 100)
    monkeypatch.setattr(matclust.hierarchy.ties, "MAX_ROWS_FOR_MATRIX", 100)
    monkeypatch.delattr(matclust.hierarchy.ties, "all_pairs")
    found = ties(X, "ward", MaxClust=4)
    assert found.depends and not found.complete and "no fewer than" in str(found)
    assert set() < set(found.merges) <= set(whole.merges)
    smooth = ties(np.random.default_rng(0).random((150, 2)), "ward", MaxClust=4)
    assert smooth.depends is None and "not searched" in str(smooth)


@pytest.mark.parametrize("method", ["single", "average", "ward"])
def test_rows_that_join_at_no_height_are_tied(method):
    X = [[0], [1], [5], [np.nan], [np.nan]]
    with pytest.warns(MatclustWarning):
        two, three = ties(X, method, MaxClust=2), ties(X, method, MaxClust=3)
    assert two.merges.tolist() == [3] and two.depends and three.depends is False


def test_a_given_tree_is_used_and_checked():
    X = ratings(30)
    Z = linkage(X, "average", "city")
    assert str(ties(X, "average", "city", Tree=Z)) == str(ties(pdist(X, "city"), "average"))
    with pytest.raises(InputError, match="30 observations, and X has 29"):
        ties(X[1:], "average", Tree=Z)
    with pytest.raises(InputError, match="not the tree"):
        ties(X, "complete", Tree=Z)
    with pytest.raises(InputError, match="MaxClust"):
        ties(X, MaxClust=2.5)
