import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import matclust
from matclust import (
    InputError,
    MatclustWarning,
    cluster,
    evalclusters,
    fitgmdist,
    gmdistribution,
    mahal,
    mvnrnd,
    pdf,
    posterior,
    rand,
    random,
    rng,
    statset,
)
from tests.oracles import family as naive

LONG = statset("MaxIter", 1000)
X = naive.blobs(300, 3, 3, spread=2)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("kind", ["full", "diagonal"])
@pytest.mark.parametrize(
    ("d", "k", "extra"), [(1, 2, 0), (3, 3, 0), (5, 2, 0.1), (2, 1, 0), (16, 2, 0), (21, 3, 1)]
)
def test_a_seeded_fit_is_the_naive_one(d, k, extra, kind, shared):
    data = naive.blobs(333, d, k, spread=2)
    gm = fitgmdist(data, k, "Cov", kind, "SharedCov", shared, "Regularize", extra, Options=LONG)
    after = rand()
    rng("default")
    p, means, S, likelihood, iterations = naive.mixture(data, k, kind != "full", shared, extra)
    assert (gm.NumIterations, gm.Converged, after) == (iterations, True, rand())
    Sigma = np.dstack([each if kind == "full" else each.diagonal() for each in S])
    assert_allclose(gm.Sigma, Sigma[:, :, 0] if shared else Sigma, atol=1e-6)
    assert_allclose(gm.mu, means, atol=1e-6)
    assert_allclose(gm.ComponentProportion, p, atol=1e-6)
    count = k * d + k - 1 + (d * (d + 1) / 2 if kind == "full" else d) * (1 if shared else k)
    assert_allclose([gm.AIC, gm.BIC], -2 * likelihood + count * np.array([2, np.log(333)]))


def test_a_far_origin_and_threads_change_nothing(monkeypatch):
    data, fits = naive.blobs(20_000, 4, 3), []
    for threads, offset in ("1", 0), ("3", 0), ("1", 1e7):
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        fits.append(fitgmdist(data + offset, 3, Start=np.arange(20_000) % 3 + 1))
    assert_array_equal(fits[0].Sigma, fits[1].Sigma)
    assert_allclose(fits[0].Sigma, fits[2].Sigma, atol=1e-7)


def test_starts_replicates_and_display(capsys):
    singles = [fitgmdist(X, 4, Options=LONG) for _ in range(3)]
    rng("default")
    best = fitgmdist(X, 4, Replicates=3, Options=statset(LONG, "Display", "final"))
    assert best.NlogL == min(gm.NegativeLogLikelihood for gm in singles)
    line = f"{best.NumIterations} iterations, log-likelihood = {-best.NlogL:g}\n"
    assert line in capsys.readouterr().out
    start = {"mu": best.mu, "Sigma": best.Sigma, "PComponents": best.ComponentProportion}
    assert fitgmdist(X, 4, Start=start).NumIterations == 2
    rng(1)
    old = gmdistribution.fit(X, 3, "CovType", "diagonal", Options=LONG)
    rng(1)
    assert old.BIC == fitgmdist(X, 3, "Start", "rand", "Cov", "diag", Options=LONG).BIC


@pytest.mark.parametrize("sigma", [[1, 2, 3], np.eye(3) + 1, np.dstack([np.eye(3), np.eye(3) + 2])])
def test_methods_and_functions_follow_the_densities(sigma):
    gm = gmdistribution(X[:2], sigma, [1, 3])
    pages = np.atleast_3d(np.diag(sigma) if np.ndim(sigma) == 1 else sigma)
    S = [pages[:, :, 0], pages[:, :, -1]]
    joint = naive.joint_densities(X, [0.25, 0.75], X[:2], S)
    idx, nlogL, P, logpdf, d2 = cluster(gm, X)
    assert_array_equal(idx, joint.argmax(axis=1) + 1)
    assert_array_equal(idx, cluster(pickle.loads(pickle.dumps(gm)), X))
    assert_allclose(pdf(gm, X), joint.sum(axis=1))
    assert_allclose([P, posterior(gm, X)], [joint / joint.sum(axis=1, keepdims=True)] * 2)
    assert_allclose([nlogL, -logpdf.sum()], -np.log(joint.sum(axis=1)).sum())
    assert_allclose(d2[:, 1], ((X - X[1]) @ np.linalg.inv(S[1]) * (X - X[1])).sum(axis=1))
    assert_array_equal(mahal(gm, X), d2)
    assert gm.pdf(X[7]) == pytest.approx(joint[7].sum())


def test_random_draws_components_and_then_their_rows():
    gm = gmdistribution([[0, 0], [5, 5]], np.dstack([np.eye(2), np.eye(2) + 1]), [0.3, 0.7])
    Y, components = random(gm, 50)
    rng("default")
    assert_array_equal(components, 1 + (rand(1, 50)[0] >= 0.3))
    for j in (1, 2):
        rows = Y[components == j]
        assert_array_equal(rows, mvnrnd(gm.mu[j - 1], gm.Sigma[:, :, j - 1], len(rows)))
    assert "random" not in matclust.__all__
    assert "Component 2:\nMixing proportion: 0.700000\nMean:     5.0000    5.0000" in repr(gm)


def test_rows_with_nan_are_left_out():
    with pytest.warns(MatclustWarning, match="row 1"):
        gm = fitgmdist(np.vstack([[0, np.nan, 0], X]), 3)
    rng("default")
    assert gm.BIC == fitgmdist(X, 3).BIC
    idx, nlogL, P = gm.cluster([[0, np.nan, 0], X[0]])
    assert np.isnan([idx[0], *P[0]]).all() and np.isfinite([idx[1], nlogL]).all()


def test_evalclusters_fits_a_shared_covariance():
    data = naive.blobs(150, 2, 3, spread=8)
    found = evalclusters(data, "gmdistribution", "CalinskiHarabasz", "KList", 3).OptimalY
    rng("default")
    assert_array_equal(found, cluster(fitgmdist(data, 3, Shared=True, Replicates=5), data))


def test_stopping_short_warns():
    with pytest.warns(MatclustWarning, match="did not converge in 2"):
        assert not fitgmdist(X, 3, Options=statset("MaxIter", 2)).Converged


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fitgmdist(np.c_[X, np.ones(300)], 2), "constant in column 4"),
        (lambda: fitgmdist(np.c_[X, X.sum(axis=1)], 2), "singular at iteration 2"),
        (lambda: fitgmdist([0.1, 0.1, 0.1, 5, 6, 7], 2, Start=[1, 1, 1, 2, 2, 2]), "component 1"),
        (lambda: fitgmdist([0.1, 0.1, 0.1, 0.1, 5, 6, 7], 2), "singular"),
        (lambda: fitgmdist(X[:3], 2), "more complete rows than columns"),
        (lambda: fitgmdist(X[:5], 5), "below the number of rows"),
        (lambda: fitgmdist([1, 2, np.inf, 4], 2), "inf at row 3"),
        (lambda: fitgmdist(X, 2, Start=np.ones(300)), "1 to 2"),
        (lambda: fitgmdist(X, 1, Start=np.ones(300), Replicates=2), "random Start"),
        (lambda: fitgmdist(X, 2, Start={"mu": X[:2], "Sigma": [1, 1, 1]}), "3-by-3-by-2"),
        (lambda: fitgmdist(X, 2, RegularizationValue=-1), "from 0"),
        (lambda: gmdistribution(X[:2], np.ones((2, 3, 3))), "component comes last"),
        (lambda: gmdistribution([[0, 0]], [[1, 2], [2, 1]]), "semi-definite"),
        (lambda: gmdistribution([[0, 0]], np.ones((2, 2))).pdf([0, 0]), "singular"),
        (lambda: gmdistribution(X[:2], [1, 1, 1], [1]), "2 finite numbers"),
        (lambda: gmdistribution(X[:2], [1, 1, 1]).mahal(X[:, :2]), "3 columns"),
        (lambda: pdf("Normal", 0), "must be a mixture"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_covariances_stacked_as_numpy_does_are_explained():
    with pytest.raises(InputError, match="along its last dimension"):
        gmdistribution([[1, 2], [3, 4]], np.array([np.eye(2)] * 2))
