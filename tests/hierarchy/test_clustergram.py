import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.stats import zscore

from matclust import InputError, clustergram, dendrogram, linkage, optimalleaforder, pdist

X = np.random.default_rng(0).normal(size=(12, 5))


def test_the_trees_are_scipys_and_the_orders_are_optimal():
    cg = clustergram(X, "stand", "row", "Linkage", ["ward", "single"], Draw=False)
    scores = zscore(X, axis=1, ddof=1)
    assert_allclose(cg.RowTree[:, 2], hierarchy.linkage(scores, "ward")[:, 2])
    assert_allclose(cg.ColumnTree[:, 2], hierarchy.linkage(scores.T, "single")[:, 2])
    assert_array_equal(cg.RowOrder, optimalleaforder(cg.RowTree, pdist(scores)))
    assert_allclose(cg.Data, scores[cg.RowOrder - 1][:, cg.ColumnOrder - 1])


def test_one_side_alone_and_a_frames_labels():
    frame = pd.DataFrame(X, list("abcdefghijkl"), list("vwxyz"))
    cg = clustergram(
        frame, Cluster=1, RowPDist=["minkowski", 3], OptimalLeafOrder=False, Draw=False
    )
    *_, order = dendrogram(linkage(pdist(X, "minkowski", 3), "average"), Draw=False)
    assert cg.RowLabels == list(frame.index[order - 1])
    assert cg.ColumnLabels == list("vwxyz") and cg.ColumnTree is None


def test_the_picture_shows_the_order_and_follows_changes():
    cg = clustergram(X)
    cg.DisplayRange = 2
    cg.addTitle("Genes")
    axes = pyplot.gca()
    assert_array_equal(axes.images[0].get_array(), cg.Data)
    assert axes.images[0].get_clim() == (-2, 2) and axes.images[0].colorbar
    assert [label.get_text() for label in axes.get_yticklabels()] == cg.RowLabels
    assert axes.get_ylim() == (0.5, 12.5) and axes.figure.get_suptitle() == "Genes"


def test_a_branch():
    cg = clustergram(X, Draw=False)
    assert sorted(map(int, cg.clusterGroup(1, "row").RowLabels)) == sorted(cg.RowTree[0, :2])
    assert sorted(cg.clusterGroup(11, "row").RowLabels) == sorted(cg.RowLabels)


def test_nan_is_named_or_imputed():
    holed = np.where(X > 1.3, np.nan, X)
    with pytest.raises(InputError, match="nan at row 2, column 2"):
        clustergram(holed)
    assert np.isfinite(clustergram(holed, ImputeFun=np.nan_to_num, Draw=False).Data).all()
