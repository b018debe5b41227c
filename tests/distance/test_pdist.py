"""pdist and pdist2."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, TooLargeError, pdist, pdist2, squareform
from matclust.distance import _pairwise as distances
from matclust.distance._metrics import EXTRA_METRICS, MATLAB_METRICS
from tests.oracles.distances import naive_table

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])
NAMES = [*MATLAB_METRICS, *(name for name, spec in EXTRA_METRICS.items() if spec.on_command_line)]


def table(n, p, seed=0):
    X = np.random.default_rng(seed).integers(0, 5, (n, p)) * 0.3
    X[:, 0] = 2 + np.arange(n) % 7
    return X


@pytest.mark.parametrize("name", NAMES)
def test_each_metric_is_its_definition(name):
    X, Y = table(19, 5), table(9, 5, 1)
    assert_allclose(pdist(X, name), naive_table(X, X, name)[np.triu_indices(19, 1)], atol=1e-13)
    assert_allclose(pdist2(X, Y, name), naive_table(X, Y, name), atol=1e-13)


@given(st.integers(0, 300), st.integers(0, 70), st.integers(0, 99))
def test_euclidean_distances_have_the_bits_of_the_direct_formula(n, p, seed):
    X = np.random.default_rng(seed).normal(size=(n, p))
    sums = np.zeros((n, n))
    for column in X.T:
        sums += (column[:, None] - column) ** 2
    assert_array_equal(pdist(X), np.sqrt(sums)[np.triu_indices(n, 1)])
    assert_array_equal(pdist2(X[: n // 2], X), np.sqrt(sums)[: n // 2])


@pytest.mark.filterwarnings("ignore::matclust.MatclustWarning")
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("odd", [0.7, 0.0, np.nan, 1e200])
def test_a_few_rows_against_many_keep_their_bits(name, odd, monkeypatch):
    X, Y = table(75, 17), table(5, 17, 1) + 0.1
    X[70] = odd
    given = [np.eye(17)] if name == "mahalanobis" else []
    expected = pdist2(X, Y, name, *given), pdist2(Y[:1], X, name, *given)
    monkeypatch.setattr(distances, "_MANY_ROWS", 1)
    assert_array_equal(pdist2(X, Y, name, *given), expected[0])
    assert_array_equal(pdist2(Y[:1], X, name, *given), expected[1])


@pytest.mark.parametrize("power", [0.6, 1, 2, 3, 5.8, np.inf])
def test_minkowski(power):
    X = table(11, 4)
    expected = np.linalg.norm(X[:, None] - X, power, axis=2)
    assert_allclose(squareform(pdist(X, "mink", power)), expected, 1e-14)


def test_jaccard_compares_values():
    X = [[0, 10, 10, 0, 0], [0, 5, 5, 0, 0], [1, 0, 0, 50, 51], [0, 0, 10, 100, 100]]
    assert pdist(X, "jac").tolist() == [1, 1, 0.75, 1, 1, 1]


@pytest.mark.parametrize("name", NAMES)
def test_a_nan_spoils_only_its_own_pairs(name):
    X = table(12, 4)
    X[2, 1] = np.nan
    spoilt = np.isnan(squareform(pdist(X, name)))
    assert spoilt.sum() == 22 and spoilt[2].sum() == 11


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_scale_does_not_overflow(scale):
    for args in [(), ("cityblock",), ("minkowski", 3)]:
        assert_allclose(pdist(B * scale, *args), pdist(B, *args) * scale, 1e-13)
    for name in ["cosine", "seuclidean", "mahalanobis"]:
        assert_allclose(pdist(B * scale, name), pdist(B, name), atol=1e-13)
    assert_allclose(pdist(B * 100, "minkowski", 200), pdist(B * 100, "chebychev"), 1e-2)


@pytest.mark.parametrize("name", ["euclidean", "fasteuclidean", "seuclidean", "mahalanobis"])
def test_an_offset_costs_no_digits(name):
    assert_allclose(pdist(B + 1e9, name), pdist(B, name), 1e-6)


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X.astype("u1"),
        lambda X: X.astype(">f8"),
        np.asfortranarray,
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: np.broadcast_to(X, X.shape),
        pd.DataFrame,
        np.ndarray.tolist,
    ],
)
def test_containers(form):
    assert_array_equal(pdist(form(2 * B)), pdist(2 * B), strict=True)


def test_masked_and_na_mean_nan():
    masked = np.ma.masked_equal([[0, 0], [3, 4], [-999, 1]], -999)
    frame = pd.DataFrame({"a": pd.array([0, 3, pd.NA]), "b": [0, 4, 1]})
    for X in (masked, frame):
        assert_array_equal(pdist(X), [5, np.nan, np.nan])


def test_single_precision_is_kept_and_summed_in_double():
    X = table(9, 30).astype("f4")
    assert_array_equal(pdist(X), pdist(X.astype("f8")).astype("f4"), strict=True)
    assert pdist2(X, X.astype("f8")).dtype == "f4"


def test_a_vector_is_one_variable_and_a_row_one_observation():
    assert pdist([0, 1, 5]).tolist() == [1, 5, 4]
    assert pdist([[0, 1, 5]]).shape == (0,)
    assert pdist([True, False]).tolist() == [1]


def test_a_function():
    def cityblock(one, block):
        assert one.shape == (1, 2)
        return np.abs(one - block).sum(axis=1)

    assert_array_equal(pdist(B, cityblock), pdist(B, "city"))
    assert_array_equal(pdist2(B, B[:2], cityblock, Largest=2), pdist2(B, B[:2], "city", Largest=2))


@pytest.mark.parametrize("k", [1, 3, 280, 999])
@pytest.mark.parametrize(("end", "sign"), [("Smallest", 1), ("Largest", -1)])
def test_the_extremes_are_the_head_of_a_stable_sort(
    k,
    end,
    sign,
):
    X, Y = table(300, 2), table(7, 2, 1)
    D, I = pdist2(X, Y, "euclidean", end, k)
    order = (sign * pdist2(X, Y)).argsort(axis=0, kind="stable")[:k]
    assert_array_equal(I, order + 1)
    assert_array_equal(D, np.take_along_axis(pdist2(X, Y), order, axis=0))


def test_nan_sorts_as_the_largest():
    X = [[1], [np.nan], [3]]
    assert pdist2(X, [[0]], Smallest=3, nargout=2)[1].ravel().tolist() == [1, 3, 2]
    assert pdist2(X, [[0]], Largest=3, nargout=2)[1].ravel().tolist() == [2, 3, 1]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (([[1, 2], [0, 0]], "cosine"), "row 2"),
        (([[1, 2], [3, 3]], "correlation"), "row 2"),
        (([[1, 2], [3, 3]], "spearman"), "row 2"),
        (([[1, 2], [3, 2]], "seuclidean"), "column 2"),
        (([[2**60], [2**60 + 1]],), "row 2, column 1"),
    ],
)
def test_degenerate_input_is_named(args, words):
    with pytest.warns(MatclustWarning, match=words):
        pdist(*args)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((B, "euclidian"), "Did you mean 'euclidean'.*'jaccard'"),
        ((B, "co"), "'cosine', 'correlation'"),
        ((B, "minkowski", -1), "above 0"),
        ((B, "seuclidean", [1]), "2 columns"),
        ((B, "cityblock", 3), "no parameter"),
        ((B[:, [0, 1, 1]], "mahalanobis"), "columns 2 and 3"),
        ((B * [1, 0], "mahalanobis"), "column 2 is constant"),
        ((B, "mahal", [[1, 2], [2, 1]]), "positive definite"),
        ((B * 1j,), "complex"),
        ((pd.DataFrame({"x": [1, 2], "city": ["a", "b"]}),), "'city'"),
        (([[1, 2], [3]],), "Row 2"),
        ((B, lambda one, block: 1), "one value for each"),
    ],
)
def test_bad_input_names_its_cause(args, words):
    with pytest.raises(InputError, match=words):
        pdist(*args)


def test_too_many_pairs_are_refused_at_once():
    with pytest.raises(TooLargeError, match=r"needs 3\.6 TiB.*available.*ward"):
        pdist(np.zeros((1_000_000, 2)))


@pytest.mark.parametrize("rows", [50, 6000])
def test_distances_that_are_equal_as_singles_are_in_row_order(rows):
    X = np.random.default_rng(0).integers(0, 30, (rows, 2)).astype(np.float32) / np.float32(10)
    Y = X[:400]
    [D, I] = pdist2(X, Y, "euclidean", "Smallest", 12)
    whole = pdist2(X, Y)
    assert np.array_equal(I - 1, whole.argsort(axis=0, kind="stable")[:12])
    assert np.array_equal(D, np.sort(whole, axis=0)[:12])


@pytest.mark.parametrize("name", ["euclidean", "squaredeuclidean", "seuclidean"])
def test_fast_metrics_agree_on_wide_data_far_from_the_origin(name):
    X = np.random.default_rng(1).normal(1e6, 1, (30, 70))
    X[7] = X[3]
    fast = squareform(pdist(X, f"fast{name}"))
    np.testing.assert_allclose(fast, squareform(pdist(X, name)), rtol=1e-12)
    np.testing.assert_allclose(pdist2(X, X[:9], f"fast{name}"), fast[:, :9], rtol=1e-12)
    X[0, 0] = np.nan
    assert np.array_equal(pdist(X, f"fast{name}"), pdist(X, name), equal_nan=True)


@pytest.mark.parametrize("order", "CF")
def test_squareform_warns_of_an_upper_triangle_that_differs(order):
    with pytest.warns(MatclustWarning, match=r"\(2,1\) is 9, but \(1,2\) is 1"):
        y = squareform(np.array([[0, 1, 2], [9, 0, 3], [8, 7, 0]], order=order))
    assert y.tolist() == [9, 8, 7]
    assert squareform([[0, 0, 0], [9, 0, 0], [8, 7, 0]]).tolist() == [9, 8, 7]
    assert squareform([[0, 0.1 + 0.2], [0.3, 0]]).tolist() == [0.3]


@pytest.mark.parametrize(("end", "sign"), [("Smallest", 1), ("Largest", -1)])
def test_hundreds_of_tied_extremes_are_in_row_order(end, sign):
    X = np.random.default_rng(2).integers(0, 5, (900, 2))
    [_, I] = pdist2(X, X[:7], "cityblock", end, 300)
    order = (sign * pdist2(X, X[:7], "cityblock")).argsort(axis=0, kind="stable")
    assert np.array_equal(I - 1, order[:300])
