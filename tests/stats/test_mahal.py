import numpy as np
import pytest
from numpy.testing import assert_allclose

from matclust import InputError, MatclustWarning, mahal

DRAW = np.random.default_rng(0)
X, Y = DRAW.normal(size=(12, 3)), DRAW.normal(size=(43, 3))


def test_it_follows_the_definition():
    gaps = Y - X.mean(axis=0)
    assert_allclose(mahal(Y, X), (gaps @ np.linalg.inv(np.cov(X.T)) * gaps).sum(axis=1))
    assert_allclose(mahal(X, X).sum(), 11 * 3)


@pytest.mark.parametrize("M", [DRAW.normal(size=(3, 3)), np.diag([1e200, 1, 1e-200])])
def test_a_nonsingular_transform_changes_nothing(M):
    assert_allclose(mahal(Y @ M, X @ M), mahal(Y, X))


def test_an_offset_changes_nothing():
    assert_allclose(mahal(Y + 1e9, X + 1e9), mahal(Y, X), rtol=1e-5)


def test_vectors_and_types():
    assert_allclose(mahal(Y[0], X), mahal(Y, X)[:1])
    assert_allclose(mahal([2, 4], [1, 2, 3]), [0, 4])
    assert mahal(Y.astype(np.float32), X).dtype == np.float32
    assert mahal(Y[:0], X).shape == (0,)


def test_a_nan_in_y_spoils_only_its_row():
    assert_allclose(mahal([[0, np.nan, 0], Y[0]], X), [np.nan, mahal(Y, X)[0]])


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        (np.c_[X[:, :2], np.full(12, 0.1)], "column 3"),
        (np.c_[X[:, :2], X[:, 0] * 3], "columns 1 and 3"),
        (np.vstack([X, [0, np.nan, 0]]), "row 13, column 2"),
    ],
)
def test_a_sample_without_a_covariance_gives_nan_and_says_why(sample, message):
    with pytest.warns(MatclustWarning, match=message):
        assert np.isnan(mahal(Y, sample)).all()


@pytest.mark.parametrize(
    ("args", "identifier"), [((Y, X[:3]), "TooFewRows"), ((Y[:, :2], X), "InputSizeMismatch")]
)
def test_wrong_sizes(args, identifier):
    with pytest.raises(InputError) as caught:
        mahal(*args)
    assert caught.value.identifier == f"stats:mahal:{identifier}"


@pytest.mark.parametrize("p", [1, 3, 7, 8, 13])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e200, 0), (1e-200, 0)])
def test_a_long_sample(
    p,
    scale,
    offset,
):
    sample = DRAW.exponential(size=(2345, p)).cumsum(axis=1)
    gaps = sample - sample.mean(axis=0)
    expected = (gaps @ np.linalg.inv(gaps.T @ gaps / 2344) * gaps).sum(axis=1)
    moved = sample * scale + offset
    assert_allclose(mahal(moved, moved), expected, 1e-10, 1e-4 if offset else 1e-12)


@pytest.mark.parametrize("last", [lambda x: 0.1 + 0 * x, lambda x: x / 3, lambda x: x + np.inf])
def test_a_long_sample_without_a_covariance(last):
    x = DRAW.normal(size=2345)
    with pytest.warns(MatclustWarning, match="2"):
        assert np.isnan(mahal([[0, 0]], np.c_[x, last(x)])).all()
