"""cluster, inconsistent and cophenet, and the checks on a tree that they share."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from matclust import (
    InputError,
    cluster,
    cophenet,
    dendrogram,
    inconsistent,
    linkage,
    optimalleaforder,
    pdist,
)
from tests.oracles import trees as naive

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])
TREE_FUNCTIONS = [
    lambda Z: cluster(Z, 2),
    inconsistent,
    lambda Z: cophenet(Z, pdist(B)),
    lambda Z: dendrogram(Z, Draw=False),
    lambda Z: optimalleaforder(Z, pdist(B)),
]


@given(naive.trees())
def test_maxclust_undoes_the_last_rows(Z):
    counts = list(range(1, len(Z) + 1))
    expected = [naive.labelled(Z, naive.survivors(Z, k)) for k in counts]
    assert_array_equal(cluster(Z, MaxClust=[*counts, 99]).T, [*expected, np.arange(len(Z) + 1) + 1])


@given(naive.trees(), st.sampled_from([0, 0.5, 0.8, 1.1, 2.5]))
def test_a_cutoff_keeps_the_nodes_that_pass_all_the_way_down(Z, cutoff):
    by_height = cluster(Z, "cutoff", cutoff, "crit", "dist")
    assert_array_equal(by_height, naive.labelled(Z, naive.passing(Z, Z[:, 2], cutoff)))
    expected = naive.labelled(Z, naive.passing(Z, inconsistent(Z, 3)[:, 3], cutoff))
    assert_array_equal(cluster(Z, "Cutoff", cutoff, "Depth", 3), expected)


@given(naive.trees(), st.integers(1, 6))
def test_maxclust_by_inconsistency_gives_at_most_that_many(Z, k):
    assert cluster(Z, MaxClust=k, Criterion="inconsistent").max() <= k


def test_the_positional_forms():
    Z = linkage(B, "average")
    assert_array_equal(cluster(Z, 3.0), cluster(Z, "maxclust", 3))
    assert_array_equal(cluster(Z, 1), cluster(Z, "cutoff", 1))
    assert_array_equal(cluster(Z, 1.2, 3), cluster(Z, "cutoff", 1.2, "depth", 3))


@pytest.mark.parametrize(
    "args", [("maxclust", 0), ("maxclust", -1), ("maxclust", 2.7), ("cutoff", np.nan), ()]
)
def test_a_bad_cut_is_refused(args):
    with pytest.raises(InputError, match=r"MaxClust|Cutoff"):
        cluster(linkage(B), *args)


@given(naive.trees(), st.integers(0, 15))
def test_inconsistent_is_its_definition(Z, depth):
    assert_allclose(inconsistent(Z, depth), naive.naive_inconsistent(Z, depth), atol=1e-12)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e200, 0), (1e-200, 0)])
def test_coefficients_hold_at_any_scale(scale, offset):
    Z = linkage(B, "average") * [1, 1, scale] + [0, 0, offset]
    assert_allclose(inconsistent(Z)[:, 3], [0, 0.707, 0, 0.707, 1.148], atol=5e-4)
    expected = cophenet(linkage(B, "average"), pdist(B))
    assert_allclose(cophenet(Z, pdist(B) * scale + offset), expected, 1e-7)


@pytest.mark.filterwarnings("ignore::matclust.MatclustWarning")
@given(naive.trees())
def test_cophenet_is_its_definition(Z):
    under = [naive.leaves(Z, len(Z) + 2 + row) for row in range(len(Z))]
    heights = [
        next(h for h, own in zip(Z[:, 2], under, strict=True) if i in own and j in own)
        for i, j in combinations(range(1, len(Z) + 2), 2)
    ]
    y = np.random.default_rng(0).random(len(heights))
    c, d = cophenet(Z, y)
    assert_array_equal(d, heights)
    assert_allclose(c, np.corrcoef(y, d)[0, 1] if np.ptp(d) else np.nan, atol=1e-12)


@pytest.mark.parametrize("function", TREE_FUNCTIONS)
@pytest.mark.parametrize(
    ("row", "column", "value"),
    [(2, 0, 99), (2, 1, 0.5), (3, 0, np.nan), (3, 1, np.inf), (1, 0, 1), (0, 1, 8), (4, 2, -1)],
)
def test_a_bad_tree_is_refused_by_its_row(function, row, column, value):
    Z = linkage(B, "average")
    Z[row, column] = value
    with pytest.raises(InputError, match=f"Row {row + 1}"):
        function(Z)


@pytest.mark.parametrize("function", TREE_FUNCTIONS)
def test_scipys_tree_is_recognised(function):
    Z = linkage(B) - [1, 1, 0]
    for given_tree in (Z, np.column_stack([Z, np.ones(5)])):
        with pytest.raises(InputError, match="from_scipy"):
            function(given_tree)


@given(naive.trees(), st.data())
def test_a_damaged_tree_is_refused_or_still_cuts(Z, data):
    Z.flat[data.draw(st.integers(0, Z.size - 1))] = data.draw(st.floats() | st.integers(-1, 30))
    try:
        assert set(cluster(Z, 2)) == {1, 2}
    except InputError as error:
        assert error.identifier == "matclust:BadTree"


def test_a_long_chain_needs_no_recursion():
    n = 20_000
    Z = np.column_stack([np.arange(2, n + 1), [1, *range(n + 1, 2 * n - 1)], np.arange(n - 1)])
    assert inconsistent(Z, n)[-1, 2] == n - 1
    assert cluster(Z, 3).max() == 3
    _, _, outperm = dendrogram(Z, 0, Draw=False)
    assert_array_equal(outperm, np.arange(n) + 1)
