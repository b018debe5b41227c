import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage

from matclust import InputError, MatclustWarning, spss, zscore
from matclust.datasets import BEER_FILE, beers
from matclust.spss import hierarchical
from tests.oracles import course as naive

NAMES, VARIABLES, X = beers()
METHODS = ["baverage", "waverage", "single", "complete", "centroid", "median", "ward"]


def test_it_is_an_attribute_of_the_package():
    code = "import matclust; print(matclust.spss.cluster([1, 2, 9]).membership(2))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[1 1 2]"


@pytest.mark.parametrize("method", METHODS)
def test_each_coefficient_follows_its_definition(method):
    rows = np.random.default_rng(1).normal(size=(13, 3))
    assert_allclose(spss.cluster(rows, Method=method).schedule, naive.schedule(rows, method))


@given(st.integers(2, 8), st.integers(0, 999), st.sampled_from(METHODS))
def test_any_small_table_and_its_memberships(n, seed, method):
    rows = np.random.default_rng(seed).normal(size=(n, 2))
    result = spss.cluster(rows, "Method", method)
    assert_allclose(result.schedule, naive.schedule(rows, method))
    for k, labels in enumerate(result.membership(range(1, n + 1)).T, 1):
        assert list(dict.fromkeys(labels)) == list(range(1, k + 1))


@pytest.mark.parametrize("method", ["single", "centroid", "median", "ward"])
@pytest.mark.filterwarnings("ignore:The heights fall")
def test_the_route_for_many_cases_agrees(method, monkeypatch):
    expected = spss.cluster(X, Method=method).schedule
    monkeypatch.setattr(hierarchical, "MAX_ROWS_FOR_MATRIX", 5)
    assert_allclose(spss.cluster(X, Method=method).schedule, expected)


def test_the_published_centroid_schedule_of_the_beers():
    schedule = spss.cluster(X, Method="centroid", Standardize="z").schedule
    assert schedule[:4, 1:3].tolist() == [[11, 17], [9, 20], [8, 18], [1, 3]]
    published = """0.115 0.307 0.309 0.375 0.417 0.483 0.606 0.658 0.780 1.038 1.233 1.307 1.496
        2.393 2.821 3.081 5.098 6.915 13.405"""
    assert [f"{value:.3f}" for value in schedule[:, 3]] == published.split()


@pytest.mark.parametrize(("standard", "counts"), [("none", [4, 2]), ("z", [4, 3])])
def test_the_beers_cut_at_5_and_12(standard, counts):
    result = spss.cluster(X, Standardize=standard)
    assert [result.membership(cut=cut).max() for cut in (5, 12, 25, 0)] == [*counts, 1, 20]
    assert_array_equal(result.membership(cut=5), result.membership(4))


@pytest.mark.parametrize(
    ("options", "metric"),
    [
        ({"Measure": "euclid"}, "euclidean"),
        ({"Measure": "block"}, "cityblock"),
        ({"Measure": "cheb"}, "chebyshev"),
        ({"Measure": "minkowski", "Power": 1}, "cityblock"),
    ],
)
def test_distances_are_used_as_supplied(options, metric):
    Z = linkage(zscore(X), "average", metric)
    assert_allclose(spss.cluster(zscore(X), **options).coefficients, Z[:, 2])


def test_variables_merge_by_their_largest_similarity():
    table = X * [1, 1, -1, 1]
    R = np.corrcoef(table.T)
    signed = spss.cluster(table, By="variables", Measure="corr", Method="complete")
    assert_allclose(signed.coefficients[[0, -1]], [R[np.triu_indices(4, 1)].max(), R.min()])
    result = spss.cluster(table, By="var", Measure="abscorrelation", VariableNames=VARIABLES)
    assert_allclose(result.schedule[0, 1:4], [1, 3, -R[0, 2]])
    assert result.rescaled[-1] == 25
    assert result.membership_table(3).rows[2] == ("3", "alcohol", "1")
    cosine = spss.cluster([[1, 0], [1, 1], [-1, 0]], Measure="cosine", Method="single")
    assert_allclose(cosine.coefficients, [0.5**0.5, -(0.5**0.5)])


@pytest.mark.parametrize(
    ("standard", "scales"),
    [
        ("z", X.std(axis=0, ddof=1)),
        ("sd", X.std(axis=0, ddof=1)),
        ("range", np.ptp(X, axis=0)),
        ("rescale", np.ptp(X, axis=0)),
        ("max", X.max(axis=0)),
        ("mean", X.mean(axis=0)),
    ],
)
def test_standardising_leaves_a_constant_harmless(standard, scales):
    result = spss.cluster(np.c_[X, np.zeros(20)], Standardize=standard)
    assert_allclose(result.schedule, spss.cluster(X / scales).schedule)


def test_cases_keep_their_numbers_when_one_is_left_out():
    with pytest.warns(MatclustWarning, match="row 1"):
        result = spss.cluster([np.nan, 1, 9, 2])
    assert result.schedule[:, 1:3].tolist() == [[2, 4], [2, 3]]
    assert_array_equal(result.membership(2), [np.nan, 1, 2, 1])
    assert result.membership_table([2, 3]).rows[0] == ("1", ".", ".")
    assert "1 with missing values" in repr(result)


def test_a_dropped_result_prints(capsys):
    spss.cluster([1, 2, 9], Clusters=2, Names=["北京", "<b>", "c"])
    assert capsys.readouterr().out.splitlines()[3:] == [
        "    1          1          2         1.000              0              0      2",
        "    2          1          3        56.500              1              0      0",
        "Average Linkage (Between Groups), on squared Euclidean distance; 3 cases.",
        "",
        "Cluster Membership",
        "Case  Name  2 Clusters",
        "   1  北京           1",
        "   2  <b>            1",
        "   3  c              2",
    ]


def test_a_notebook_gets_html_and_a_long_table_is_abridged():
    result = spss.cluster(np.arange(250.0) ** 2, Clusters=2, Names=["<b>"] * 250)
    page = result._repr_html_()
    assert (page.count("<table>"), page.count("<tr>"), "<b><" in page) == (2, 84, False)
    assert len(result.schedule_table().rows) == 249


def test_a_frame_names_its_cases():
    frame = pd.read_csv(BEER_FILE)
    for result in (spss.cluster(frame, Names="name"), spss.cluster(frame.set_index("name"))):
        assert_array_equal(result.schedule, spss.cluster(X).schedule)
        assert result.membership_table(2).rows[0] == ("1", "Budweiser", "1")
    with pytest.raises(InputError, match="Names='name'"):
        spss.cluster(frame)


def test_the_dendrogram_lies_on_the_rescaled_axis():
    axes = spss.cluster(X, Names=NAMES).dendrogram(cut=5)
    assert axes.get_xticks().tolist() == [0, 5, 10, 15, 20, 25]
    assert axes.yaxis_inverted()
    assert [label.get_text().split() for label in axes.get_yticklabels()[:2]] == [
        ["Schlitz", "2"],
        ["Becks", "14"],
    ]
    assert max(max(line.get_xdata()) for line in axes.lines) == 25
    assert list(axes.lines[-1].get_xdata()) == [5, 5]


def test_equal_cases_and_a_single_merge():
    assert spss.cluster(np.ones((4, 2))).membership(3).max() == 3
    assert spss.cluster([1, 2]).rescaled.tolist() == [25]


def test_ward_warns_of_another_measure():
    with pytest.warns(MatclustWarning, match="seuclid"):
        spss.cluster(X, Method="ward", Measure="euclid", nargout=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: spss.cluster(X[:1]), "2 cases"),
        (lambda: spss.cluster(X[:, 0], By="variables"), "2 variables"),
        (lambda: spss.cluster(X, Measure="seuclidean"), "standardised"),
        (lambda: spss.cluster(X, Method="weighted"), "waverage"),
        (lambda: spss.cluster(X, Power=3), "only for"),
        (lambda: spss.cluster(X, Clusters=21), "1 to 20"),
        (lambda: spss.cluster(X, Names=NAMES[1:]), "each of the 20"),
        (lambda: spss.cluster(X * 1e200), "overflow"),
        (lambda: spss.cluster(X * 1e-200), "underflow"),
        (lambda: spss.cluster([[1, 2], [3, 3]], Measure="correlation"), "case 2"),
        (lambda: spss.cluster([1, np.inf]), "row 2"),
        (lambda: spss.cluster(X).membership(), "either"),
        (lambda: spss.cluster(X).membership(2.5), "whole"),
        (lambda: spss.cluster(X).membership(cut=26), "0 to 25"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
