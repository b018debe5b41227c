import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from matclust import (
    InputError,
    MatclustWarning,
    addK,
    cluster,
    compact,
    evalclusters,
    increaseB,
    kmeans,
    linkage,
    pdist,
    rand,
    rng,
)
from matclust.evaluation._criteria import gap_choice
from tests.oracles import course as naive

DRAW = np.random.default_rng(0)
X = DRAW.normal(size=(18, 2)) + np.repeat([[2, 3], [12, 2], [6, 14]], 6, axis=0)
KS = [2, 3, 4]
WARD = cluster(linkage(X, "ward"), "MaxClust", KS)
DEFINITIONS = {
    "CalinskiHarabasz": naive.calinski_harabasz,
    "DaviesBouldin": naive.davies_bouldin,
    "silhouette": lambda X, T: naive.silhouette(cdist(X, X) ** 2, T).mean(),
}
CRITERIA = [*DEFINITIONS, "gap"]


def run(X, criterion, clust="linkage", ks=KS, **options):
    rng(1)
    return evalclusters(X, clust, criterion, KList=ks, B=3 if criterion == "gap" else [], **options)


def ward(X, k):
    return cluster(linkage(X, "ward"), "MaxClust", k)


@pytest.mark.parametrize("criterion", DEFINITIONS)
def test_each_criterion_follows_its_definition(criterion):
    eva = run(X, criterion, ks=[1, *KS])
    assert_allclose(eva.CriterionValues, [np.nan, *(DEFINITIONS[criterion](X, T) for T in WARD.T)])
    assert (eva.OptimalK, eva.NumObservations, eva.ClusteringFunction) == (3, 18, "linkage")
    assert eva.CriterionName.lower() == criterion.lower()
    assert_array_equal(eva.OptimalY, WARD[:, 1])


@pytest.mark.parametrize(
    "clust", [ward, lambda X, k: np.eye(k)[ward(X, k) - 1], WARD, WARD.astype(str), WARD.tolist()]
)
def test_functions_and_matrices_give_the_same(clust):
    eva = evalclusters(X, clust, "Cal", "KList", KS)
    assert_allclose(eva.CriterionValues, run(X, "Cal").CriterionValues)
    assert (eva.InspectedK.tolist(), eva.OptimalY.size) == (KS, 18 * callable(clust))


@pytest.mark.parametrize("distance", ["sqEuclidean", "cityblock", "cosine"])
def test_kmeans_is_called_with_five_replicates_and_the_distance(distance):
    def five(X, k):
        return kmeans(X, k, "Replicates", 5, "Distance", distance)

    ours, after = run(X, "silhouette", "kmeans", Distance=distance), rand()
    theirs = run(X, "silhouette", five, Distance=distance)
    assert_array_equal(ours.CriterionValues, theirs.CriterionValues)
    assert_array_equal(ours.OptimalY, theirs.OptimalY)
    assert (after, ours.Distance) == (rand(), distance)


@pytest.mark.parametrize("distance", ["city", pdist(X, "city"), lambda x, X: abs(X - x).sum(1)])
def test_linkage_by_another_distance_is_average(distance):
    eva = run(X, "silhouette", ks=[5], Distance=distance, ClusterPriors="equal")
    T = cluster(linkage(X, "average", "cityblock"), "MaxClust", 5)
    s = naive.silhouette(cdist(X, X, "cityblock"), T)
    means = [s[label == T].mean() for label in range(1, 6)]
    assert_allclose(eva.ClusterSilhouettes, [means])
    assert_allclose(eva.CriterionValues, np.mean(means))


@pytest.mark.parametrize("distance", ["sqEuclidean", "Euclidean"])
def test_the_gap_from_its_reference_sets(distance):
    def logs(rows):
        return [naive.log_w(cdist(rows, rows, distance.lower()), ward(rows, k)) for k in KS]

    eva = run(X, "gap", Distance=distance, ReferenceDistribution="uniform")
    rng(1)
    references = np.array([logs(X.min(0) + np.ptp(X, axis=0) * rand(18, 2)) for _ in range(3)])
    assert_allclose(eva.LogW, logs(X))
    assert_allclose(eva.CriterionValues, references.mean(axis=0) - logs(X))
    assert_allclose([eva.StdLogW, eva.SE / (4 / 3) ** 0.5], [references.std(axis=0)] * 2)


def test_the_principal_box_turns_with_the_data():
    turned = X @ np.array([[0.6, 0.8], [-0.8, 0.6]])
    assert_allclose(run(turned, "gap").CriterionValues, run(X, "gap").CriterionValues)
    assert np.isfinite(run(DRAW.normal(size=(6, 9)), "gap").CriterionValues).all()


def test_the_two_searches():
    gaps, errors = np.array([0.1, 0.5, 0.52, 0.9, 0.95]), np.full(5, 0.06)
    assert [gap_choice(gaps, errors, first) for first in (True, False)] == [1, 3]
    assert gap_choice(np.arange(3.0), np.zeros(3), True) == 2


def test_more_reference_sets_carry_on_along_the_stream():
    first = run(X, "gap")
    more = increaseB(first, 2)
    rng(1)
    whole = evalclusters(X, "linkage", "gap", "KList", KS, "B", 5)
    assert (first.B, more.B) == (3, 5)
    assert_array_equal([more.CriterionValues, more.SE], [whole.CriterionValues, whole.SE])


@pytest.mark.parametrize("criterion", CRITERIA)
def test_addk_and_compact_leave_the_original(criterion):
    first = run(X, criterion, ks=[4, 2, 4])
    more = addK(first, [3, 2])
    assert (first.InspectedK.tolist(), more.InspectedK.tolist()) == ([4, 2], KS)
    assert_array_equal(more.CriterionValues[[2, 0]], first.CriterionValues)
    small = pickle.loads(pickle.dumps(compact(more)))
    assert repr(small) == repr(more)
    assert (small.X.size, small.OptimalY.size, small.Missing.size, more.X.size) == (0, 0, 0, 36)
    with pytest.raises(InputError, match="compact"):
        addK(small, 5)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_rows_with_nan_are_left_out(criterion):
    eva, whole = run(np.vstack([[np.nan, 0], X]), criterion), run(X, criterion)
    assert repr(eva) == repr(whole)
    assert_array_equal(eva.OptimalY, [np.nan, *whole.OptimalY])
    assert np.flatnonzero(eva.Missing).tolist() == [0]


def test_missing_labels_and_a_vector_of_distances():
    labels = np.where(np.arange(18)[:, None] == 4, np.nan, WARD)
    with pytest.warns(MatclustWarning, match="row 5"):
        eva = evalclusters(X, labels, "silhouette", "Distance", pdist(X))
    rest = evalclusters(np.delete(X, 4, 0), np.delete(WARD, 4, 0), "silhouette", Distance="Euc")
    assert_allclose(eva.CriterionValues, rest.CriterionValues)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("rows", [X * 1e200, X * 1e-200, X + 1e9, X.astype(np.float32)])
def test_scale_offset_and_type_change_nothing(criterion, rows):
    assert_allclose(run(rows, criterion).CriterionValues, run(X, criterion).CriterionValues, 1e-5)


def test_with_no_value_there_is_no_optimum():
    eva = run(X, "DaviesBouldin", ks=1)
    assert (np.isnan(eva.OptimalK), eva.OptimalY.size) == (True, 0)
    assert repr(eva).endswith("CriterionValues: NaN\n           OptimalK: NaN")
    assert np.isnan(run(np.ones((5, 2)), "gap", "kmeans").OptimalK)


def test_the_data_is_kept_apart_from_the_caller():
    rows = X.copy()

    def spoiling(X, k):
        labels = ward(X, k)
        X[:] = 0
        return labels

    eva = run(rows, "Cal", spoiling)
    assert_array_equal(rows, X)
    rows[:] = 0
    assert_array_equal(eva.X, X)


def test_the_plot():
    eva = run(X, "gap", ks=[4, 2, 3])
    line = eva.plot()
    assert_array_equal(line.get_xydata().T, [KS, eva.CriterionValues[[1, 2, 0]]])
    assert (line.axes.get_xlabel(), line.axes.get_ylabel()) == ("Number of Clusters", "Gap Values")
    assert line.axes.lines[-1].get_xdata() == eva.OptimalK
    assert len(line.axes.containers) == 1


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("dbscan", "gap", "KList", 2), "'kmeans'"),
        (("kmeans", "elbow", "KList", 2), "'gap'"),
        (("kmeans", "gap"), "KList"),
        (("kmeans", "gap", "KList", [0, 1]), "1 or more"),
        (("kmeans", "gap", "KList", 19), "18 complete rows"),
        (("kmeans", "Cal", "KList", 2, "B", 5), "only for 'gap'"),
        (("kmeans", "sil", "KList", 2, "Distance", "Jaccard"), "cannot cluster by Jaccard"),
        (("linkage", "gap", "KList", 2, "Distance", pdist(X)), "cannot be a vector"),
        (("linkage", "sil", "KList", 2, "Distance", [1, 2, 3]), "153 pairs"),
        ((WARD, "gap"), "matrix"),
        ((WARD.T, "Cal"), "a row for each of the 18"),
        ((lambda X, k: [1, 2], "Cal", "KList", 2), "k = 2 must have one entry"),
        ((lambda X, k: X[:, 0] * np.nan, "Cal", "KList", 2), "no label for row 1"),
        ((lambda X: 1, "Cal", "KList", 2), "failed for k = 2"),
    ],
)
def test_bad_input_is_named(args, message):
    with pytest.raises(InputError, match=message):
        evalclusters(X, *args)


def test_what_an_evaluation_cannot_do():
    eva = evalclusters(X, WARD, "Cal")
    with pytest.raises(InputError, match="given as a matrix"):
        addK(eva, 5)
    with pytest.raises(InputError, match="CalinskiHarabaszEvaluation"):
        increaseB(eva, 5)
    with pytest.warns(MatclustWarning, match="KList is not used"):
        evalclusters(X, WARD, "Cal", "KList", [1, 2, 3])
