"""zscore and squareform."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, squareform, zscore

B = np.array([[1, 2], [2, 2.5], [1.5, 4], [10, 11], [11, 13], [13, 10.5]])


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("flag", [0, 1])
@pytest.mark.parametrize(
    ("dim", "axis"), [([], 0), (2, 1), (3, 2), ([1, 3], (0, 2)), ("all", None)]
)
def test_every_direction(
    order,
    flag,
    dim,
    axis,
):
    X = np.asarray(np.random.default_rng(0).normal(size=(5, 11, 3)), order=order)
    Z, mu, sigma = zscore(X, flag, dim)
    assert_allclose(mu, X.mean(axis, keepdims=True), atol=1e-15)
    assert_allclose(sigma, X.std(axis, ddof=1 - flag, keepdims=True))
    assert_allclose(Z, (X - mu) / sigma)


@pytest.mark.parametrize("order", "CF")
def test_many_blocks(order):
    X = np.asarray(np.random.default_rng(0).normal(1e6, 1, (40_003, 9)), order=order)
    assert not zscore(X * 0 + 0.1).any()
    assert_allclose(zscore(X * 2.0**-700), zscore(X), atol=1e-7)
    assert_allclose(zscore(X), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), atol=1e-7)


def test_a_row_is_scored_along_itself_and_three_rows_unpack_as_outputs():
    assert_allclose(zscore([[2, 4, 9]]), [[-0.8321, -0.2774, 1.1094]], atol=5e-5)
    Z, mu, sigma = zscore([[1, 0.1], [2, 0.1], [3, 0.1]])
    assert (Z.tolist(), mu.tolist(), sigma.tolist()) == (
        [[-1, 0], [0, 0], [1, 0]],
        [2, 0.1],
        [1, 0],
    )


@pytest.mark.parametrize("X", [B * 1e200, B * 1e-200, B * 1e307, B + 1e9, (B + 1e5).astype("f4")])
def test_scale_and_offset(X):
    assert_allclose(zscore(X), zscore(B), atol=2e-7)
    assert zscore(X).dtype == X.dtype


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_missing_value_spoils_its_column_with_a_warning(value):
    with pytest.warns(MatclustWarning, match="row 2, column 1"):
        assert_array_equal(zscore([[1, 1], [value, 2], [3, 3]]).T, [[np.nan] * 3, [-1, 0, 1]])


def test_the_smallest_inputs():
    assert zscore(5) == 0
    assert zscore([]).shape == (0,) and zscore(np.empty((0, 3))).shape == (0, 3)


@given(st.integers(2, 150), st.sampled_from(["f8", "f4", "i2", "?"]))
def test_squareform_goes_both_ways_and_keeps_the_type(n, dtype):
    y = (np.arange(n * (n - 1) // 2) % 97).astype(dtype)
    D = squareform(y)
    assert_array_equal(D[np.triu_indices(n, 1)], y, strict=True)
    assert_array_equal(D, D.T)
    assert_array_equal(squareform(np.tril(D)), y, strict=True)


@pytest.mark.parametrize("args", [([1, 2],), (np.ones((2, 2)),), (np.zeros((2, 3)),), (1, "tovec")])
def test_squareform_refuses_other_shapes(args):
    with pytest.raises(InputError, match="must be"):
        squareform(*args)
