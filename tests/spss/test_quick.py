import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway

from matclust import InputError, MatclustWarning, spss, zscore
from matclust.datasets import beers
from tests.oracles import course as naive

NAMES, VARIABLES, X = beers()
ROWS = np.random.default_rng(3).normal(size=(40, 3))


def test_the_beers():
    result = spss.quick_cluster(X)
    assert_array_equal(result.initial_centers, X[[15, 6]])
    assert (np.flatnonzero(result.membership == 1) + 1).tolist() == [9, 10, 12, 16, 19, 20]
    assert (result.iterations, result.converged, result.counts.tolist()) == (2, True, [6, 14])


@given(st.integers(2, 10), st.integers(0, 999), st.booleans())
def test_initial_centres_follow_the_rule(k, seed, tied):
    rows = np.random.default_rng(seed).normal(size=(24, 3))
    rows = (2 * rows).round() if tied else rows
    result = spss.quick_cluster(rows, k, Method="classify")
    assert_array_equal(result.initial_centers, naive.initial_centres(rows, k))


@pytest.mark.parametrize("method", ["kmeans", "update"])
@pytest.mark.parametrize("gaps", [False, True])
def test_each_iteration_and_the_last_assignment(
    method,
    gaps,
):
    rows = ROWS.copy()
    if gaps:
        rows[[1, 7, 8], [0, 2, 1]] = np.nan
    with pytest.warns(MatclustWarning, match="iteration 2"):
        result = spss.quick_cluster(rows, 4, "MaxIter", 2, Method=method, Missing="pairwise")
    C = naive.initial_centres(rows[~np.isnan(rows).any(axis=1)], 4)
    for shifts in result.history:
        before, C = C, naive.one_pass(rows, C, method == "update")[1]
        assert_allclose(shifts, np.linalg.norm(C - before, axis=1), atol=1e-14)
    labels, C = naive.one_pass(rows, C)
    assert_array_equal(result.membership, labels)
    assert_allclose(result.final_centers, C)
    assert_allclose(result.distances, np.nansum((rows - C[labels - 1]) ** 2, axis=1) ** 0.5)
    assert_allclose(result.center_distances, cdist(C, C))
    for column, (between, first, within, second, F, p) in zip(rows.T, result.anova, strict=True):
        known = ~np.isnan(column)
        groups = [column[known & (labels == j)] for j in range(1, 5)]
        assert_allclose([F, p], f_oneway(*groups))
        assert (first, second) == (3, known.sum() - 4)
        assert_allclose(between * first + within * second, naive.sum_of_squares(column[known]))


def test_converge_is_a_share_of_the_least_initial_gap():
    full = spss.quick_cluster(ROWS, 4, MaxIter=99)
    gap = np.sort(cdist(full.initial_centers, full.initial_centers), axis=1)[:, 1].min()
    stop = (full.history.max(axis=1) <= 0.2 * gap).argmax() + 1
    assert spss.quick_cluster(ROWS, 4, Converge=0.2).iterations == stop < full.iterations
    assert not full.history[-1].any()


def test_other_starts():
    assert_array_equal(spss.quick_cluster(X, 3, Initial="first").initial_centers, X[:3])
    result = spss.quick_cluster([0, 4, 6, 30], "Initial", [0, 10], "Method", "classify")
    assert (result.iterations, result.membership.tolist()) == (0, [1, 1, 2, 2])
    assert "Iteration" not in repr(result)


def test_standardize_is_zscore():
    ours, theirs = spss.quick_cluster(X, 3, Standardize="z"), spss.quick_cluster(zscore(X), 3)
    assert_allclose(ours.final_centers, theirs.final_centers)


@pytest.mark.parametrize(("scale", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e9)])
def test_scale_and_offset_change_no_label(scale, offset):
    ours, plain = spss.quick_cluster(X * scale + offset, 3), spss.quick_cluster(X, 3)
    assert_array_equal(ours.membership, plain.membership)
    assert_allclose(ours.distances / scale, plain.distances, rtol=1e-5)
    assert_allclose(ours.anova[:, 4], plain.anova[:, 4], rtol=1e-4)


def test_an_incomplete_case_is_left_out():
    with pytest.warns(MatclustWarning, match="row 1"):
        result = spss.quick_cluster(np.vstack([[1, np.nan, 1, 1], X]))
    assert_array_equal(result.membership, [np.nan, *spss.quick_cluster(X).membership])
    assert result.counts_table().rows[2:] == [("Valid", "20"), ("Missing", "1")]
    assert result.membership_table().rows[0] == ("1", ".", ".")


def test_too_few_distinct_cases_leave_a_cluster_empty():
    with pytest.warns(MatclustWarning, match="No case is in cluster"):
        result = spss.quick_cluster([1, 1, 1, 5], 3)
    assert sorted(result.counts) == [0, 1, 3]
    assert result.anova[0, 1] == 1


def test_the_tables(capsys):
    spss.quick_cluster(X, VariableNames=VARIABLES)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "calories 68.000 175.000" in lines
    assert "Converged at iteration 2. The closest initial centers are 107.426 apart." in lines
    assert "sodium 196.117 1 34.824 18 5.632 0.029" in lines
    assert spss.quick_cluster(X)._repr_html_().count("<table>") == 5
    assert "ANOVA" not in repr(spss.quick_cluster(X, 1))


def test_a_name_is_never_markup():
    page = spss.quick_cluster([1, 2, 9], Names=["<i>"] * 3).membership_table()._repr_html_()
    assert "&lt;i&gt;" in page


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((X, 21), "complete cases number 20"),
        ((X, 0), "k must"),
        ((X, 2, "Converge", 2), "0 to 1"),
        ((X, 2, "Initial", X[:3]), "2-by-4"),
        ((X, 2, "MaxIter", 0), "MaxIter"),
        (([[np.nan, 1], [1, np.nan]], 2), "Every case"),
        (([], 2), "needs rows"),
    ],
)
def test_bad_input_is_named(args, message):
    with pytest.raises(InputError, match=message):
        spss.quick_cluster(*args)
