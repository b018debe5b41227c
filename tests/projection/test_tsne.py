import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from matclust import InputError, MatclustWarning, datasets, rng, tsne
from matclust.projection._tsne import affinities, divergence, gradient


def among_all(X, perplexity):
    """The affinities, and their dense matrix."""
    n = len(X)
    neighbours = np.nonzero(~np.eye(n, dtype=bool))[1].reshape(n, -1)
    P = affinities(np.take_along_axis(cdist(X, X), neighbours, 1), neighbours, perplexity)
    return P, csr_array(P[::-1], (n, n)).toarray()


def test_points_on_a_ring_get_the_perplexity_asked_for():
    angles = np.arange(60) * np.pi / 30  # All alike, so symmetrising changes nothing.
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    shares = 60 * among_all(ring, 7)[1][0]
    shares = shares[shares > 0]
    assert_allclose((shares.sum(), np.exp(-shares @ np.log(shares))), (1, 7), rtol=1e-4)


@pytest.mark.parametrize("d", [1, 2, 3, 5])
def test_the_loss_and_its_gradient_are_the_papers(d):
    X, Y = np.random.default_rng(0).normal(size=(2, 11, d))
    (sparse, P), apart = among_all(X, 4), ~np.eye(11, dtype=bool)

    def loss(flat):
        kernel = 1 / (1 + cdist(flat.reshape(11, d), flat.reshape(11, d))[apart] ** 2)
        return P[apart] @ np.log(np.maximum(P[apart], 1e-30) * kernel.sum() / kernel)

    assert_allclose(divergence(sparse, Y), loss(Y), rtol=1e-5)
    assert_allclose(gradient(sparse, Y).ravel(), approx_fprime(Y.ravel(), loss, 1e-7), atol=1e-5)


def test_irises_stay_beside_their_own_species():
    rng(0)
    Y, loss = tsne(datasets.fisheriris()[0])
    nearest, species = cdist(Y, Y).argsort()[:, 1], np.arange(150) // 50
    assert np.mean(species[nearest] == species) > 0.93 and loss < 0.2


def test_bad_input_is_named():
    with pytest.raises(InputError, match="below the 3 rows"):
        tsne(np.eye(3), Perplexity=5)
    with pytest.warns(MatclustWarning, match="row 2"):
        assert len(tsne([0, np.nan, 1, 3], Options={"MaxIter": 2})) == 3


@pytest.mark.parametrize("far", [1e8, 1e15])
def test_one_far_row_does_not_blur_the_neighbours_of_the_rest(far):
    X = np.random.default_rng(0).normal(size=(40, 3))
    alone = 40 * among_all(X, 5)[1]
    beside = 41 * among_all(np.vstack([X, [far] * 3]), 5)[1]
    assert_allclose(beside[:40, :40], alone, atol=1e-4)


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        (np.eye(4), {"NumPCAComponents": 50}, "NumPCAComponents is 50, but X has 4 columns"),
        ([[0, 1], [np.inf, 2], [3, 4]], {}, "Inf in row 2"),
        ([[1, 2, 3]], {}, "2 or more complete rows"),
    ],
)
def test_a_refusal_names_its_cause(X, options, cause):
    with pytest.raises(InputError, match=cause):
        tsne(X, **options)
