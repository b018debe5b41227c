import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, kmeans, pdist2, randn, rng, spectralcluster
from tests.oracles import family as naive

LINE = np.linspace(0, 60, 900)[:, None] + 0.01 * np.sin(np.arange(900))[:, None]
TABLES = {
    "small": naive.blobs(60, 2, 2, spread=1),
    "parts": np.vstack([naive.blobs(300, 3, 1), naive.blobs(250, 3, 1) + 50]),
    "thin": LINE,
    "outlier": np.vstack([naive.blobs(400, 2, 1, spread=0), [14, 0]]),
    "lattice": np.indices((20, 20)).reshape(2, -1).T * 0.5,
}


def check_eigenpairs(V, D, S, normalization):
    L = naive.laplacian(S, normalization)
    symmetric = naive.laplacian(S, "none" if normalization == "none" else "symmetric")
    assert_allclose(D, np.linalg.eigvalsh(symmetric)[: len(D)], atol=1e-10)
    assert_allclose(L @ V, V * D, atol=1e-7)
    assert_allclose(np.linalg.norm(V, axis=0), 1)
    assert np.linalg.matrix_rank(V, 1e-3) == len(D)


@pytest.mark.parametrize("normalization", ["randomwalk", "symmetric", "none"])
@pytest.mark.parametrize("name", TABLES)
def test_eigenpairs_are_those_of_the_full_laplacian(name, normalization):
    X = TABLES[name]
    idx, V, D = spectralcluster(X, 5, "Laplacian", normalization)
    S = naive.knn_similarities(pdist2(X, X), int(np.ceil(np.log(len(X)))))
    check_eigenpairs(V, D, S, normalization)
    if normalization != "symmetric":
        rng("default")
        assert_array_equal(idx, kmeans(V, 5, "Replicates", 5))


def test_other_graphs():
    X = TABLES["small"]
    D = pdist2(X, X, "cityblock")
    graphs = [
        (naive.knn_similarities(D, 20, True, 2), {"NumNeighbors": 20, "KNNGraphType": "mutual"}),
        ((D <= 2) * np.exp(-D * D / 4) - np.eye(60), {"SimilarityGraph": "epsilon", "Radius": 2}),
    ]
    for S, options in graphs:
        _, V, values = spectralcluster(X, 4, Distance="cityblock", KernelScale=2, **options)
        check_eigenpairs(V, values, S, "randomwalk")
        _, V, values = spectralcluster(S + np.eye(60), 4, "Distance", "precomputed")
        check_eigenpairs(V, values, S, "randomwalk")


def test_the_manuals_three_blocks():
    X = np.vstack([0.5 * randn(20, 2) + shift for shift in (3, 0, -3)])
    assert_allclose(spectralcluster(X, 5, nargout=3)[2], [0, 0, 0, 0.0876, 0.1653], atol=5e-5)


@pytest.mark.parametrize("options", [{}, {"ClusterMethod": "kmedoids"}, {"Laplacian": "symmetric"}])
def test_rings_are_told_apart(options):
    angle = np.linspace(0, 2 * np.pi, 150, endpoint=False)
    ring = np.c_[np.cos(angle), np.sin(angle)]
    with pytest.warns(MatclustWarning, match="row 1"):
        idx = spectralcluster(np.vstack([[np.nan, 0], ring, 3 * ring]), 2, **options)
    assert np.isnan(idx[0]) and {*idx[1:151]} == {idx[1]} and {*idx[151:]} == {3 - idx[1]}


def test_a_graph_in_too_many_parts_warns_and_auto_rescales():
    X = 1e4 * TABLES["small"]
    with pytest.warns(MatclustWarning, match="60 separate parts"):
        spectralcluster(X, 2)
    scaled, plain = (spectralcluster(Y, 2, KernelScale="auto", nargout=3)[2] for Y in (X, X / 1e4))
    assert_allclose(scaled, plain)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: spectralcluster(np.eye(3), 4), "4 clusters"),
        (lambda: spectralcluster(np.eye(3), 2, SimilarityGraph="epsilon"), "give both"),
        (lambda: spectralcluster(np.eye(3), 2, KernelScale=0), "above 0"),
        (lambda: spectralcluster(np.tri(3), 2, Distance="precomputed"), "symmetric, but row 1"),
        (lambda: spectralcluster(-np.eye(3), 2, Distance="precomputed"), "negative"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_a_long_chain_has_the_eigenvalues_of_a_path():
    n = 4000
    _, _, D = spectralcluster(np.arange(n), 3, SimilarityGraph="epsilon", Radius=1.5)
    assert_allclose(D, 1 - np.cos(np.pi * np.arange(3) / (n - 1)), rtol=1e-6)
