"""The distances that MATLAB lacks, by hand-worked values and by their identities."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from matclust import InputError, clusterdata, ismetric, kldiv, linkage, pdist, pdist2, vdm

X = np.random.default_rng(0).random((12, 3))
COLOURS, CLASSES = ["red", "red", "blue", "blue", "green", "red"], [1, 2, 1, 1, 2, 2]


def test_weighted_minkowski():
    pair = [[0, 0, 0], [1, 2, 9]]
    assert_allclose(pdist(pair, "minkowski", 3, Weights=[11, 2, 0]), 3)
    assert_allclose(pdist(pair, "minkowski", Weights=[1, 2, 0]), 3)
    assert_allclose(pdist(pair, "minkowski", 1, "Weights", [1, 2, 0]), 5)
    assert_allclose(pdist(pair, "minkowski", np.inf, Weights=[5, 1, 0]), 2)


def test_the_b_norms_three_special_cases():
    covariance = np.cov(X.T)
    assert_allclose(pdist(X, "bnorm", np.eye(3)), pdist(X))
    assert_allclose(pdist(X, "bnorm", np.diag(1 / covariance.diagonal())), pdist(X, "seuclid"))
    assert_allclose(pdist(X, "bnorm", np.linalg.inv(covariance)), pdist(X, "mahal"))


def test_mahalanobis_is_unchanged_by_a_nonsingular_transform():
    assert_allclose(pdist(X @ [[2, 1, 0], [0, 1, 5], [1, 0, 3]] + 7, "mahal"), pdist(X, "mahal"))


@pytest.mark.parametrize("scale", [1, 1e100, 1e-100, 1e200, 1e-200])
def test_lance_counts_zero_over_zero_as_zero(scale):
    pair = np.array([[1, 0, 0, 0, 2], [3, 0, 0, 0, 0]]) * scale
    assert_allclose(pdist(pair, "lance"), (0.5 + 1) / 5, 1e-15)


def test_vdm():
    D, values = vdm(COLOURS, CLASSES)
    assert values.tolist() == ["blue", "green", "red"]
    assert_allclose(D, [[0, 2, 8 / 9], [2, 0, 2 / 9], [8 / 9, 2 / 9, 0]])
    assert_allclose(vdm([7, 7, 3, 3, 5, 7], CLASSES, 1)[0], [0, 2, 4 / 3])


@pytest.mark.parametrize("power", [1, 2, 3])
def test_minkovdm_adds_vdm_to_minkowski(power):
    sizes, codes = np.array([1.0, 4, 2, 8, 5, 7]), np.array([2, 2, 0, 0, 1, 2])
    sums = 2 * np.abs(sizes[:, None] - sizes) ** power
    sums += 3 * vdm(COLOURS, CLASSES, power)[np.ix_(codes, codes)]
    frame, shared = pd.DataFrame({"s": sizes, "c": COLOURS}), {"Labels": CLASSES, "Weights": [2, 3]}
    y = pdist(frame, "minkovdm", power, **shared)
    assert_allclose(y, sums[np.triu_indices(6, 1)] ** (1 / power))
    for table in (np.column_stack([sizes, codes]), frame.to_numpy().tolist()):
        assert_allclose(pdist(table, "minkovdm", power, Categorical=[2], **shared), y)
    assert_allclose(pdist2(frame, frame[:2], "minkovdm", power, **shared) ** power, sums[:, :2])
    assert_allclose(linkage(frame, "average", ["minkovdm", power], **shared), linkage(y, "average"))


@pytest.mark.parametrize("metric", [["lance"], ["abscorrelation"], ["bnorm", np.eye(3) + 1]])
def test_each_works_in_linkage_and_clusterdata(metric):
    assert_array_equal(linkage(X, "complete", metric), linkage(pdist(X, *metric), "complete"))
    assert set(clusterdata(X, "maxclust", 3, "distance", metric)) == {1, 2, 3}


def test_the_worked_ward_example():
    """Two tight pairs whose means are 2.5 apart, as those of {2, 4} and {6, 5} are."""
    top = linkage([[2.9], [3.1], [5.4], [5.6]], "ward")[-1, 2]
    assert_allclose(top**2 / 2, 6.25)


def test_discrete_kullback_leibler():
    assert_allclose(kldiv([2, 2, 0], [1, 2, 1]), np.log(2) / 2)
    assert kldiv([1, 2, 1], [2, 2, 0]) == np.inf
    P = np.vstack([X[:4], [1, 0, 2]])
    assert_allclose(pdist2(P, P, "kl"), [[kldiv(p, q) for q in P] for p in P], atol=1e-15)
    assert_allclose(pdist2(P, P[:2], "kl", Largest=1), pdist2(P, P[:2], "kl").max(axis=0)[None])


@pytest.mark.parametrize(("mean", "scale"), [(0, 1), (1000, 2), (0, 1e-5), (5e6, 1e6)])
def test_continuous_kullback_leibler(mean, scale):
    def density(centre, spread):
        return lambda x: np.exp(-(((x - centre) / spread) ** 2) / 2) / spread / np.sqrt(2 * np.pi)

    shapes, exact = ((mean, scale), (mean + scale, 2 * scale)), np.log(2) + 2 / 8 - 0.5
    assert_allclose(kldiv(*(stats.norm(*shape) for shape in shapes)), exact)
    assert_allclose(kldiv(*(density(*shape) for shape in shapes)), exact)


def test_a_density_that_ends_is_told_from_one_that_underflows():
    assert kldiv(stats.uniform(0, 2), stats.uniform(0, 1)) == np.inf
    assert kldiv(lambda x: 0.5, lambda x: float(x < 1), Support=(0, 2)) == np.inf
    assert_allclose(kldiv(stats.norm(0, 10), stats.norm()), 49.5 - np.log(10))
    with pytest.raises(InputError, match="underflows"):
        kldiv(stats.norm(0, 10), stats.norm().pdf)


@pytest.mark.parametrize(
    ("D", "words"),
    [
        ([1, -1, 1], "Non-negativity fails for rows 1 and 3"),
        ([1, 1, 0], "Identity (zero only between equals) fails for rows 2 and 3"),
        ([[0, 1], [1, 2]], "Identity fails for row 2"),
        ([[0, 1], [2, 0]], "Symmetry fails for rows 1 and 2"),
        ([5, 1, 1], "triangle inequality fails for rows 1, 3 and 2"),
    ],
)
def test_ismetric_names_the_first_axiom_broken(D, words):
    ok, why = ismetric(D)
    assert ok is False and words in why


@given(st.lists(st.integers(2, 5), min_size=10, max_size=10))
def test_ismetric_tries_every_triangle(y):
    D = np.zeros((5, 5))
    D[np.triu_indices(5, 1)] = y
    D += D.T
    assert ismetric(y) == all(D[i, j] <= D[i, k] + D[k, j] for i, j, k in permutations(range(5), 3))


def test_ismetric_forgives_rounding():
    assert ismetric(pdist(np.outer(np.arange(30) * 0.1, [1, 0.3])))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: pdist(X, "bnorm", np.ones((3, 3))), "positive definite"),
        (lambda: pdist(X, "minkowski", Weights=[1, -1, 1]), "not negative; value 2"),
        (lambda: pdist(-X, "lance"), "negative at row 1, column 1"),
        (lambda: kldiv([1, -1], [1, 1]), "negative"),
        (lambda: kldiv([1, 1], [1, 1, 1]), "length"),
        (lambda: pdist(X, "kl"), "not symmetric"),
        (lambda: vdm(COLOURS, [1, 2]), "each of the 6"),
        (lambda: pdist(X, "minkovdm", Labels=[1, 2], Categorical=1), "each of the 12"),
        (lambda: ismetric([1, 2]), "square matrix or a vector"),
    ],
)
def test_bad_input_says_so(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_kldiv_refuses_a_density_whose_mass_it_did_not_find():
    wide, narrow = stats.norm(0, 1000), stats.norm(1234.5, 0.01)
    for f in (
        lambda x: (np.exp(-x * x) / np.pi**0.5 + narrow.pdf(x)) / 2,
        lambda x: np.exp(-x * x),
    ):
        with pytest.raises(InputError, match="integrates to"):
            kldiv(f, wide)
    with pytest.warns(UserWarning, match="integrates to 0.5"):
        assert_allclose(kldiv(lambda x: 1, lambda x: 0.5, Support=(0, 0.5)), np.log(2) / 2)
