import numpy as np
import pytest
from numpy.testing import assert_allclose

from matclust import InputError, corrcoef, pca, pcacov, princomp, rng, zscore


def data(n, p, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, p)) @ random.normal(size=(p, p)) + 100


@pytest.mark.parametrize("algorithm", ["svd", "eig"])
@pytest.mark.parametrize(("n", "p"), [(20, 4), (60, 12), (5, 9), (9000, 5), (7, 1), (50, 450)])
def test_agrees_with_a_plain_svd(n, p, algorithm):
    X = data(n, p)
    before = X.copy()
    coeff, score, latent, tsquared, explained, mu = pca(X, "alg", algorithm)
    k = min(n - 1, p)
    _, singular, axes = np.linalg.svd(X - X.mean(0), full_matrices=False)
    assert_allclose(latent, singular[:k] ** 2 / (n - 1), rtol=1e-8)
    assert_allclose(abs(coeff), abs(axes[:k].T), atol=1e-8)
    assert (coeff[abs(coeff).argmax(0), range(k)] > 0).all()
    assert_allclose(score @ coeff.T + mu, X)
    assert_allclose(tsquared, (score**2 / latent).sum(1))
    assert_allclose(explained.sum(), 100)
    assert (before == X).all()


def test_small_components_of_a_large_matrix_keep_their_digits():
    random = np.random.default_rng(1)
    rotation = np.linalg.qr(random.normal(size=(3, 3)))[0]
    X = random.normal(size=(20_000, 3)) * [1, 1e-3, 1e-8] @ rotation
    _, _, latent = pca(X)
    assert_allclose(latent, np.linalg.svd(X - X.mean(0), compute_uv=False) ** 2 / 19_999, rtol=1e-6)


@pytest.mark.parametrize("shape", [(20_000, 4), (200, 150), (150, 200), (40, 900)])
@pytest.mark.parametrize("unit", [1, 1e7])
def test_leading_components_and_mixed_units_keep_their_digits(shape, unit):
    X = np.random.default_rng(0).normal(size=shape)
    X[:, 0] *= unit
    _, singular, axes = np.linalg.svd(X - X.mean(0), full_matrices=False)
    assert_allclose(abs(pca(X, NumComponents=3)), abs(axes[:3].T), atol=1e-9)
    _, _, latent = pca(X)
    assert_allclose(latent, singular[: len(latent)] ** 2 / (len(X) - 1), rtol=1e-8)


def test_princomp_pads_a_wide_matrix_unless_told_not_to():
    X = data(4, 6)
    coeff, score, latent = princomp(X)
    assert_allclose(coeff.T @ coeff, np.eye(6), atol=1e-12)
    assert not latent[3:].any() and not score[:, 3:].any()
    assert princomp(X, "econ").shape == (6, 3)


def test_options_are_their_definitions():
    X = data(30, 3)
    _, _, latent = pca(X, Centered=False)
    assert_allclose(latent, np.linalg.eigvalsh(X.T @ X / 30)[::-1])
    _, _, latent = pca(X, VariableWeights="variance")
    assert_allclose(latent, pcacov(corrcoef(X), nargout=2)[1])
    weights = np.arange(30) % 3 + 1
    assert_allclose(pca(X, Weights=weights), pca(X.repeat(weights, axis=0)))
    assert pca(X.astype(np.float32), NumComponents=2).dtype == np.float32


def test_two_standardised_columns_get_the_same_signs_whatever_the_rounding():
    for seed in range(10):
        assert (pca(zscore(data(15, 2, seed)))[0] > 0).all()


def test_pairwise_uses_each_pair_of_columns_rows():
    X = data(200, 3)
    X[[3, 8], [0, 2]] = np.nan
    centred = np.ma.masked_invalid(X - np.nanmean(X, 0))
    V = [[(a * b).sum() / ((a * b).count() - 1) for a in centred.T] for b in centred.T]
    assert_allclose(pca(X, Rows="pairwise"), pcacov(V))


def test_als_recovers_the_missing_values_of_a_low_rank_matrix():
    random = np.random.default_rng(2)
    whole = random.normal(size=(60, 2)) @ random.normal(size=(2, 8)) + 5
    X = np.where(random.random(whole.shape) < 0.1, np.nan, whole)
    rng(0)
    coeff, score, *_, mu = pca(X, Algorithm="als", NumComponents=2)
    assert_allclose(score @ coeff.T + mu, whole, atol=1e-3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pca([[1, 2], [np.inf, 3]]), "inf at row 2, column 1"),
        (lambda: pca([[1, np.nan], [2, 3]], Rows="all"), "nan at row 1, column 2"),
        (lambda: pca([[1, 2], [1, 3]], VariableWeights="variance"), "constant in column 1"),
        (lambda: pca([[1, 2], [4, 3]], NumComponents=3), "2 columns"),
        (lambda: pca([[1, np.nan], [np.nan, 3]]), "Every row"),
        (lambda: pcacov([[1, 2], [0, 1]]), "symmetric"),
        (lambda: pcacov(np.ones((3, 2))), "use pca"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("p", [8, 43])
def test_a_tall_table_gives_the_covariance_and_scores_of_numpy(p):
    X = np.random.default_rng(0).normal(size=(1_000_003 // p + 1, p)) * np.arange(1, p + 1) + 1e6
    coeff, score, latent = pca(X, nargout=3)
    assert_allclose(coeff * latent @ coeff.T, np.cov(X.T), atol=1e-9)
    assert_allclose(score, (X - X.mean(0)) @ coeff, atol=1e-6)
    assert_allclose(corrcoef(X, nargout=1), np.corrcoef(X.T), atol=1e-12)
    X[:, 1] = 0.1
    assert np.isnan(corrcoef(X, nargout=1)[1]).all()


@pytest.mark.parametrize("unit", [1e-200, 1e-120, 1e120, 1e200])
@pytest.mark.parametrize("options", [{}, {"Algorithm": "eig"}, {"VariableWeights": "variance"}])
def test_extreme_units_change_only_the_outputs_that_have_units(unit, options):
    X = data(30, 3)
    X[4, 1] = np.nan
    square = unit * unit  # It may be 0 or Inf, as the variances then are.
    units = (
        (unit, 1, 1, 1, 1, unit) if "VariableWeights" in options else (1, unit, square, 1, 1, unit)
    )
    results = zip(
        pca(X * unit, nargout=6, **options), pca(X, nargout=6, **options), units, strict=True
    )
    for scaled, plain, factor in results:
        assert_allclose(scaled, plain * factor)


def test_als_of_one_row_has_no_components():
    [coeff, score] = pca([[1, 2, 3]], Algorithm="als")
    assert (coeff.shape, score.shape) == ((3, 0), (1, 0))
