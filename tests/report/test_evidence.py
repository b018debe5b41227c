import warnings
from string import Formatter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import f_oneway

from matclust import cluster, cophenet, linkage, pdist, silhouette, squareform
from matclust.cli.languages import LANGUAGES
from matclust.datasets import BEER_FILE, beers
from matclust.hierarchy._tree_arguments import read_tree, write_tree
from matclust.io._read import read_table
from matclust.report.dataset.selection import Selection, gather
from matclust.report.methods.hier import run_hier
from matclust.report.profiles import anova, profiles
from matclust.report.sections import linkages
from matclust.report.sections.linkages import compare_linkages, pruned
from matclust.report.sections.plane import principal_plane
from matclust.report.words import Words
from tests.cli.running import blobs, named_table, same_groups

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
    found = run_hier(gather(read_table(BEER_FILE)), "cityblock", k=[15])
    X, trials = found.data.X, found.scan.trials
    assert list(trials) == [2, 3, 4, 5, 6, 14, 15, 16]
    expected = [silhouette(X, cluster(found.Z, k), "cityblock").mean() for k in trials]
    assert [trial.silhouette for trial in trials.values()] == pytest.approx(expected)


def test_the_linkages_are_compared_by_the_public_functions():
    found = run_hier(gather(read_table(BEER_FILE)), k=[3])
    X, compared = found.data.X, compare_linkages(found).by_name
    assert len(compared) == 7 and compared["ward"].agreement == 1
    for name, tried in compared.items():
        with warnings.catch_warnings(action="ignore"):
            Z = linkage(X, name)
        labels = cluster(Z, 3)
        assert tried.cophenetic == pytest.approx(cophenet(Z, pdist(X)))
        assert tried.silhouette == pytest.approx(silhouette(X, labels).mean())
        assert (tried.agreement == 1) == same_groups(labels, found.labels)
    assert "ward" not in compare_linkages(run_hier(found.data, "cosine")).by_name


def test_a_sample_estimates_the_evidence(tmp_path, monkeypatch):
    found = run_hier(gather(read_table(named_table(tmp_path / "a.csv", blobs(240)[0]))))
    whole = compare_linkages(found).by_name["ward"]
    monkeypatch.setattr(linkages, "PAIRS_SAMPLE", 100)
    part, sampled = compare_linkages(found)
    assert 100 <= sampled <= 130
    assert part["ward"] == pytest.approx(whole, abs=0.05)


def test_the_analysis_of_variance_is_scipys():
    found = run_hier(gather(read_table(BEER_FILE)), k=[4])
    groups, table = [BEERS[found.labels == label] for label in range(1, 5)], anova(found)
    expected = f_oneway(*groups)
    assert pytest.approx(expected.statistic) == table.F
    assert table.p == pytest.approx(expected.pvalue)
    squares = [len(rows) * rows.var(axis=0) / BEERS.var(axis=0, ddof=1) for rows in groups]
    assert table.squares == pytest.approx(np.array(squares))
    assert table.freedom[:, 0].tolist() == [3, 16]


def test_profiles_are_the_clusters_means():
    found = run_hier(gather(read_table(BEER_FILE)), k=[4])
    means = np.array([BEERS[found.labels == label].mean(axis=0) for label in range(1, 5)])
    assert profiles(found, 4).means == pytest.approx(means)
    assert profiles(found, 4).scores == pytest.approx(
        (means - BEERS.mean(axis=0)) / BEERS.std(axis=0, ddof=1)
    )


@pytest.mark.parametrize(("metric", "form"), [("correlation", np.array), ("abscorrelation", abs)])
def test_profiles_of_variables_are_mean_correlations(metric, form):
    found = run_hier(gather(read_table(BEER_FILE), Selection(variables=True)), metric, k=[2])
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
