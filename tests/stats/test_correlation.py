from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from matclust import InputError, corr, corrcoef

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 4))
TESTS = {"Pearson": stats.pearsonr, "Spearman": stats.spearmanr, "Kendall": stats.kendalltau}


@pytest.mark.parametrize("kind", TESTS)
@pytest.mark.parametrize("n", [12, 1100])
def test_agrees_with_pandas_on_ties_and_missing_values(kind, n):
    data = np.random.default_rng(n).integers(5, size=(n, 3)).astype(float)
    assert_allclose(corr(data, Type=kind), pd.DataFrame(data).corr(kind.lower()), atol=1e-12)
    assert_allclose(corr(data[:, :1], data, Type=kind), corr(data, Type=kind)[:1], atol=1e-12)
    data[[1, 4], [0, 2]] = np.nan
    frame = pd.DataFrame(data)
    assert_allclose(corr(data, Type=kind, Rows="pair"), frame.corr(kind.lower()), atol=1e-12)
    assert_allclose(
        corr(data, Type=kind, Rows="comp"), frame.dropna().corr(kind.lower()), atol=1e-12
    )
    assert np.isnan(corr(data, Type=kind)[0]).all()


@pytest.mark.parametrize("kind", TESTS)
@pytest.mark.parametrize(
    ("tail", "side"), [("both", "two-sided"), ("right", "greater"), ("left", "less")]
)
@pytest.mark.parametrize("digits", [0, 9])
def test_p_values_are_near_scipys(kind, tail, side, digits):
    x, y = X[:, 0].round(digits), (X[:, 1] + 0.2 * X[:, 0]).round(digits)
    _, p = corr(x, y, Type=kind, Tail=tail)
    assert_allclose(
        p, TESTS[kind](x, y, alternative=side).pvalue, atol=1e-12 if kind == "Pearson" else 5e-3
    )


@pytest.mark.parametrize("kind", ["Spearman", "Kendall"])
def test_small_samples_with_ties_are_exact(kind):
    x, y = [1, 1, 2, 3, 4], [2, 1, 4, 4, 6]
    rho, p = corr(x, y, Type=kind, Tail="right")
    assert_allclose(p, np.mean([corr(x, z, Type=kind) >= rho - 1e-12 for z in permutations(y)]))


def test_the_diagonal_is_exactly_one_at_any_scale_and_a_constant_is_nan():
    for scale in (1, 1e200, 1e-200):
        R = corrcoef(X * scale)
        assert (R.diagonal() == 1).all() and (R == R.T).all()
        assert_allclose(R, np.corrcoef(X.T))
    assert np.isnan(corrcoef(np.column_stack([X[:, 0], np.full(60, 0.1)]))[1]).all()
    assert corrcoef([1, 2, 4]) == corr([1, 2, 9], [1, 2, 3], Type="Spearman") == 1


def test_bounds_and_weights():
    _, _, low, high = corrcoef(X, Alpha=0.1)
    assert_allclose((low[0, 1], high[0, 1]), stats.pearsonr(*X.T[:2]).confidence_interval(0.9))
    weights = np.arange(60) % 3
    assert_allclose(corr(X, Weights=weights), corr(X.repeat(weights, axis=0)))


def test_pairwise_p_values_count_each_pairs_own_rows():
    holed = X.copy()
    holed[:20, 0] = holed[50:, 2] = np.nan
    _, P = corrcoef(holed, Rows="pairwise")
    assert_allclose(P[0, 1], stats.pearsonr(X[20:, 0], X[20:, 1]).pvalue)


def test_unequal_lengths_are_named():
    with pytest.raises(InputError, match="X has 60 and Y has 2"):
        corr(X, [1, 2])


@pytest.mark.parametrize("n", [7, 25])
def test_kendalls_p_values_without_ties_are_exact_for_every_pair(n):
    _, P = corr(X[:n, :2], X[:n, 2:], Type="Kendall", Tail="left")
    for i, j in np.ndindex(2, 2):
        exact = stats.kendalltau(X[:n, i], X[:n, 2 + j], method="exact", alternative="less")
        assert_allclose(P[i, j], exact.pvalue)


def test_many_long_columns_are_ranked_in_blocks():
    data = np.random.default_rng(1).normal(size=(15_000, 19)).round(2)
    assert_allclose(corr(data, Type="Spearman"), stats.spearmanr(data).statistic, atol=1e-12)
