import numpy as np
import pytest
from scipy.cluster import hierarchy

from matclust import InputError, cluster, cophenet, from_scipy, inconsistent, linkage, to_scipy

X = np.random.default_rng(0).normal(size=(30, 3))
S = hierarchy.linkage(X, "average")


def test_trees_convert_both_ways():
    Z = linkage(X, "average")
    assert np.allclose(to_scipy(Z), S) and hierarchy.is_valid_linkage(to_scipy(Z.astype("f4")))
    assert np.allclose(from_scipy(S), Z)
    assert np.array_equal(from_scipy(to_scipy(Z)), Z)
    assert np.array_equal(from_scipy(S[:, [1, 0, 2]]), from_scipy(S))
    assert from_scipy([0, 1, 2, 2]).tolist() == [[1, 2, 2]]


@pytest.mark.parametrize("tree", [S, S[:, :3]])
@pytest.mark.parametrize(
    "call", [to_scipy, inconsistent, lambda Z: cluster(Z, 2), lambda Z: cophenet(Z, np.ones(435))]
)
def test_a_scipy_tree_is_sent_to_from_scipy(call, tree):
    with pytest.raises(InputError, match="from_scipy"):
        call(tree)


@pytest.mark.parametrize(
    ("column", "value"), [(0, 99), (0, np.nan), (1, 0.5), (1, -1), (2, -1), (3, 77)]
)
def test_a_broken_tree_is_refused_by_row(column, value):
    broken = S.copy()
    broken[4, column] = value
    with pytest.raises(InputError, match=f"Row 5, column {column + 1}"):
        from_scipy(broken)


def test_other_things_are_refused():
    with pytest.raises(InputError, match="from 1"):
        from_scipy(linkage(X))
    with pytest.raises(InputError, match="by-4"):
        from_scipy(np.ones((3, 5)))
