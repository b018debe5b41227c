from string import Formatter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matclust import cluster, cophenet, linkage, pdist, silhouette, squareform
from matclust.datasets import BEER_FILE, beers
from matclust.hierarchy._tree_arguments import read_tree, write_tree
from matclust.io._read import read_table
from matclust.report import clustering
from matclust.report.data import gather
from matclust.report.hier import pruned, run_hier
from matclust.report.kmeans_sections import principal_plane
from matclust.report.profiles import profiles
from matclust.report.words import LANGUAGES, Words
from tests.cli.running import blobs, named_table

BEERS = beers()[2]


@given(st.integers(0, 999), st.integers(2, 25))
def test_a_pruned_tree_keeps_every_pairs_height(seed, kept):
    draw = np.random.default_rng(seed)
    X, leaves = draw.integers(0, 4, (25, 2)), np.sort(draw.permutation(25)[:kept])
    Z = linkage(X, "average")
    whole = squareform(cophenet(Z, pdist(X), nargout=2)[1])
    part = cophenet(write_tree(pruned(read_tree(Z)[0], leaves)), pdist(X[leaves]), nargout=2)[1]
    assert np.array_equal(part, squareform(whole[np.ix_(leaves, leaves)]))


def test_the_evidence_is_that_of_the_public_functions():
    found = run_hier(gather(read_table(BEER_FILE)), "cityblock", k=15)
    X, (ks, _, silhouettes, cophenetic, sampled) = found.data.X, found.evidence
    assert (ks, sampled) == ([*range(2, 11), 14, 15, 16], 20)
    assert cophenetic == cophenet(found.Z, pdist(X, "cityblock"))
    expected = [silhouette(X, cluster(found.Z, k), "cityblock").mean() for k in ks]
    assert silhouettes == pytest.approx(expected)


def test_a_sample_estimates_the_evidence(tmp_path, monkeypatch):
    data = gather(read_table(named_table(tmp_path / "a.csv", blobs(240)[0])))
    whole = run_hier(data).evidence
    monkeypatch.setattr(clustering, "SAMPLE", 100)
    part = run_hier(data).evidence
    assert 100 <= part.sampled <= 110
    assert part.cophenetic == pytest.approx(whole.cophenetic, abs=0.01)
    assert part.silhouettes[1] == pytest.approx(whole.silhouettes[1], abs=0.03)


def test_profiles_are_the_clusters_means():
    found = run_hier(gather(read_table(BEER_FILE)), k=4)
    means = np.array([BEERS[found.labels == label].mean(axis=0) for label in range(1, 5)])
    assert profiles(found, 4).means == pytest.approx(means)
    assert profiles(found, 4).scores == pytest.approx(
        (means - BEERS.mean(axis=0)) / BEERS.std(axis=0, ddof=1)
    )


@pytest.mark.parametrize(("metric", "form"), [("correlation", np.array), ("abscorrelation", abs)])
def test_profiles_of_variables_are_mean_correlations(metric, form):
    found = run_hier(gather(read_table(BEER_FILE), by_variables=True), metric, k=2)
    r = form(np.corrcoef(BEERS.T))
    for label, scores in enumerate(profiles(found, 2).scores, 1):
        others = [[m for m in found.members(label) if m != v] or [v] for v in range(4)]
        assert scores == pytest.approx([r[v, others[v]].mean() for v in range(4)])


@pytest.mark.parametrize("X", [BEERS, BEERS.T.copy(), BEERS * 1e200])
def test_the_plane_is_that_of_the_singular_vectors(X):
    points, shares = principal_plane(X)
    U, S, _ = np.linalg.svd((X - X.mean(axis=0)) / X.max())
    assert np.abs(points) / X.max() == pytest.approx(np.abs(U[:, :2] * S[:2]), abs=1e-9)
    assert shares == pytest.approx(S[:2] ** 2 / (S**2).sum())


def test_every_language_has_every_phrase_with_the_same_fields():
    def fields(language):
        return {
            key: {field for _, field, _, _ in Formatter().parse(phrase) if field}
            for key, phrase in Words(language).phrases.items()
        }

    assert all(fields(language) == fields("en") for language in LANGUAGES)
