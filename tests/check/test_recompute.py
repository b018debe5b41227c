import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster import hierarchy

import matclust as mc
from matclust.check.guessing.recompute import check_workspace
from matclust.check.guessing.saved_port import check_port
from matclust.check.guessing.sources import METRICS
from matclust.hierarchy._methods import METHODS
from matclust.io._matfile import read_workspace
from matlab_parity.runner import load_cases
from tests.check.scripts import blobs, saved, script

pytestmark = pytest.mark.filterwarnings("ignore::matclust.errors.MatclustWarning")

X = blobs(24)
RUN = saved(script())


def statuses(variables):
    return {name: found.status for name, found in check_workspace(variables).items()}


def made_by(call, variables):
    scope = {name: getattr(mc, name) for name in mc.__all__} | variables
    *before, last = call.split("; ")
    for line in before:
        eval(line, scope)
    return eval(last, scope)


def assert_all_reproduced(variables):
    for name, found in check_workspace(variables).items():
        if name != "X":
            assert found.status == "match", (name, found)
            ours = np.reshape(made_by(found.call, variables), variables[name].shape)
            assert mc.compare(variables[name], ours).same, found.call


def test_a_whole_script_is_recognised_whatever_the_names_and_order():
    assert_all_reproduced(RUN)
    hidden = {f"v{number}": value for number, value in enumerate(reversed(RUN.values()))}
    found = check_workspace(hidden)
    assert (found["v9"].status, found["v9"].role) == ("input", "data")
    assert [found[name].call for name in ("v8", "v7", "v6", "v4")] == [
        "zscore(v9)",
        "pdist(v8, 'cityblock')",
        "linkage(v7, 'average')",
        "cluster(v6, 'maxclust', 3)",
    ]


@pytest.mark.parametrize(
    "call",
    [
        *(
            f"pdist(X, {metric!r})"
            for metric in METRICS[1:]
            if metric not in ("hamming", "jaccard")
        ),
        *(f"linkage(X, {method!r})" for method in METHODS),
        "pdist(X, 'minkowski', 2.5)",
        "pdist(X.T, 'correlation')",
        "pdist(zscore(X, 1))",
        "pdist(X[:, 1:])",
        "squareform(pdist(X, 'cityblock'))",
        "zscore(X, 1)",
        "zscore(X, 0, 2)",
        "zscore(X, nargout=3)[2]",
        "normalize(X, 'range')",
        "linkage(zscore(X), 'complete', 'cosine')",
        "linkage(X, 'average', ['minkowski', 3])",
        "cluster(linkage(X, 'ward'), 'maxclust', 8)",
    ],
)
def test_each_call_is_found_from_the_data_alone(call):
    found = check_workspace(saved({"X": X, "Y": made_by(call, {"X": X})}))["Y"]
    assert (found.status, found.call) == ("match", call)


@pytest.mark.parametrize(
    "call",
    [
        "cluster(Z, 'cutoff', 1.1)",
        "cluster(Z, 'cutoff', 1.3, 'depth', 3)",
        "cluster(Z, 'cutoff', 2, 'criterion', 'distance')",
        "cluster(Z, 'cutoff', 1.5)",
        "cluster(Z, 'maxclust', [2, 3, 5])",
        "dendrogram(Z, 6, nargout=2)[1]",
        "dendrogram(Z, 6, nargout=3)[2]",
        "inconsistent(Z, 3)",
        "cophenet(Z, Y)",
        "cophenet(Z, Y, nargout=2)[1]",
        "optimalleaforder(Z, Y)",
        "squareform(Y)",
        "kmeans(X, 3, nargout=2)[1]",
        "kmeans(X, 3, 'Replicates', 5)",
    ],
)
def test_what_is_read_off_a_tree_or_a_table(call):
    variables = {"X": X, "Y": mc.pdist(X), "Z": mc.linkage(X, "average")}
    assert_all_reproduced(saved(variables | {"found": made_by(call, variables)}))


@pytest.mark.parametrize("distance", ["sqeuclidean", "cityblock", "cosine", "correlation"])
def test_unseeded_kmeans_is_a_fixed_point(distance):
    data = np.vstack([blobs(60), [np.nan] * 4])
    mc.rng(99)
    idx, C, sumd = mc.kmeans(data, 5, "Distance", distance)
    before = mc.rng()
    variables = saved({"X": data, "idx": idx, "C": C, "sumd": sumd})
    assert f"total distance {sumd.sum():.6g}" in check_workspace(variables)["idx"].note
    assert np.array_equal(mc.rng().State, before.State)
    assert_all_reproduced(variables)


def test_a_local_optimum_one_label_from_the_best_needs_its_centroids():
    variables = {"X": [0.1, 0.3, 4.1, 6.4, 10.2, 10.3], "idx": [1, 1, 1, 1, 2, 2]}
    assert statuses(saved(variables))["idx"] == "unchecked"
    assert statuses(saved(variables | {"C": [[2.725], [10.25]]}))["idx"] == "match"


@pytest.mark.parametrize("seed", range(20, 28))
def test_lone_labels_match_only_a_call_that_gives_their_numbers(seed):
    mc.rng(seed)
    variables = saved({"X": X, "idx": mc.kmeans(X, 4)})
    found = check_workspace(variables)["idx"]
    if found.status == "match":
        assert np.array_equal(variables["idx"].ravel(), made_by(found.call, variables))
    else:
        assert found.status == "unchecked" and "the centroids" in found.note


def test_a_moved_label_is_not_excused_by_a_far_fetched_call():
    for seed in range(6):
        data = blobs(30, seed)
        idx, _, _, D = mc.kmeans(data, 2, "Replicates", 5)
        row = np.abs(D[:, 0] - D[:, 1]).argmin()
        idx[row] = 3 - idx[row]
        found = check_workspace(saved({"X": data, "idx": idx}))["idx"]
        if found.status == "match":
            assert np.array_equal(idx, made_by(found.call, {"X": data}))
            assert not any(odd in found.call for odd in ("[:", "dendrogram", "cos", "city", "corr"))


def test_centroids_must_stand_in_the_order_of_their_labels():
    idx, C = mc.kmeans(X, 3, "Replicates", 5)
    assert statuses(saved({"X": X, "idx": idx, "C": C[::-1]}))["idx"] == "unchecked"


def test_two_scalings_do_not_vouch_for_each_other():
    found = statuses({"A": mc.zscore(X), "B": mc.zscore(X, 1)})
    assert sorted(found.values()) == ["input", "match"]


def test_labels_with_their_means_need_not_be_from_kmeans():
    data = np.random.default_rng(0).random((200, 2))
    idx = mc.kmeans(data, 5, "MaxIter", 1)
    C = [data[idx == label].mean(axis=0) for label in range(1, 6)]
    found = check_workspace(saved({"X": data, "idx": idx, "C": C}))
    assert (found["idx"].status, found["C"].status) == ("unchecked", "match")


def test_a_large_tree_of_tied_data_and_single_precision(monkeypatch):
    monkeypatch.setattr("matclust.check.guessing.trees._FEW_LEAVES", 50)
    ratings = np.random.default_rng(0).integers(1, 6, (70, 3))
    assert_all_reproduced(saved({"X": ratings, "Z": mc.linkage(ratings, "complete", "city")}))
    singles = {k: v.astype("f4") for k, v in saved(script(blobs(40).astype("f4"))).items()}
    assert set(statuses(singles).values()) == {"input", "match"}


@given(
    st.sampled_from(sorted(RUN.keys() - {"X"})),
    st.integers(0, 1000),
    st.sampled_from([1e-7, 0.01, 1, -1, np.nan]),
)
def test_one_changed_value_is_never_a_match(name, place, change):
    changed = RUN[name].copy()
    place %= changed.size
    changed.flat[place] += change
    found = check_workspace(RUN | {name: changed})[name]
    # Labels may be known classes, and a script may replace its least or greatest value.
    sizes = np.abs(RUN[name][:, 2] if name == "Z" else RUN[name])
    is_extreme = RUN[name].flat[place] in (
        RUN[name].min(),
        RUN[name].max(),
        sizes.min(),
        sizes.max(),
    )
    may_be_meant = name in ("T", "idx") or is_extreme
    assert found.status == "differs" or (found.status == "unchecked" and may_be_meant)


@pytest.mark.parametrize("lost", [(), ("C", "sumd", "D")])
def test_a_label_that_makes_a_cluster_of_its_own_is_no_match(lost):
    idx = RUN["idx"].copy()
    idx[0] = 5
    found = statuses({k: v for k, v in RUN.items() if k not in lost} | {"idx": idx})
    assert found["idx"] != "match" and found.get("C", "match") == "match"


def test_changed_data_shows_in_the_step_after_it():
    data = RUN["X"].copy()
    data[3, 1] += 1
    found = check_workspace(RUN | {"X": data})
    assert (found["X"].status, found["Y"].status) == ("unchecked", "match")
    assert "close to zscore(X)" in found["S"].note


def test_known_classes_one_row_from_a_cut_are_not_blamed_and_not_passed():
    classes = RUN["T"].copy()
    classes[4] = classes[4] % 3 + 1
    found = check_workspace({name: RUN[name] for name in "XSYZ"} | {"classes": classes})["classes"]
    assert found.status == "unchecked"
    assert found.note.startswith("It is cluster(Z, 'maxclust', 3) but for row 5.")


def test_a_wrong_vector_and_its_square_do_not_vouch_for_each_other():
    Y = mc.pdist(X)
    Y[5] *= 2
    assert statuses(saved({"X": X, "Y": Y, "D": mc.squareform(Y)}))["Y"] == "differs"


def test_a_tie_is_told_from_a_wrong_merge():
    ratings = np.random.default_rng(0).integers(1, 6, (40, 3))
    tied = mc.from_scipy(hierarchy.linkage(ratings, "average"))
    found = check_workspace(saved({"X": ratings, "Z": tied}))["Z"]
    assert (found.status, found.comparison.cause) == ("unchecked", "tie")
    wrong = mc.linkage(X)
    row = np.flatnonzero((wrong[:, 0] <= 24) & (wrong[:, 1] > 24))[-1]
    wrong[[0, row], 0] = wrong[[row, 0], 0]
    found = check_workspace(saved({"X": X, "Z": wrong}))["Z"]
    assert (found.status, found.comparison.cause) == ("differs", "different")


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_variables_are_unchecked(seed):
    random = np.random.default_rng(seed)
    others = {
        "noise": random.random((20, 4)),
        "column": random.normal(size=(20, 1)),
        "classes": random.permutation(np.arange(20) % 3 + 1.0)[:, None],
        "row": random.random((1, 190)),
        "tree": mc.linkage(random.random((20, 2))),
        "k": np.array([[3.0]]),
        "title": "beer",
        "empty": np.zeros((0, 0)),
        "pages": np.ones((2, 2, 2)),
        "complex": np.array([[1j]]),
    }
    found = statuses(RUN | others)
    for name in others:
        skipped = name in ("k", "title", "empty", "complex")
        assert found[name] == ("skipped" if skipped else "unchecked")
    assert {found[name] for name in RUN} == {"input", "match"}


def test_known_classes_beside_a_clustering_are_not_blamed():
    data = blobs(30, 1)
    idx, C = mc.kmeans(data, 3, "Replicates", 5)
    classes = idx % 3 + 1
    classes[0] = idx[0]
    found = statuses(saved({"X": data, "idx": idx, "C": C, "classes": classes}))
    assert (found["idx"], found["classes"]) == ("match", "unchecked")


def test_structures_cells_and_tables_are_opened():
    import pandas as pd

    cell = np.empty((1, 2), object)
    cell[0, 0], cell[0, 1] = mc.cluster(RUN["Z"], 2)[:, None], RUN["T"]
    table = pd.DataFrame(RUN["S"]).assign(name="beer")
    found = check_workspace({"data": table, "s": {"Z": RUN["Z"], "cuts": cell}})
    assert found["s.Z"].call == "linkage(data, 'average', 'cityblock')"
    assert found["s.cuts{2}"].call == "cluster(s.Z, 'maxclust', 3)"


def stored_workspaces():
    functions = ("linkage", "cluster", "dendrogram", "pdist", "zscore", "kmeans")
    return [case for case in load_cases() if case.function in functions and not case.known_mismatch]


@pytest.mark.parametrize("case", stored_workspaces(), ids=lambda case: case.id)
def test_workspaces_of_the_stored_cases_never_differ(case):
    variables = {k: v for k, v in case.variables().items() if isinstance(v, np.ndarray)}
    found = check_workspace(saved(variables))
    assert "differs" not in {each.status for each in found.values()}, found
    assert all(each.status == "match" for each in found.values() if each.role == "tree")


ODD = st.sampled_from([0, 1, 1, 2, 2, 3, 4, 5, 0.5, -1, np.nan, np.inf, 1e300, 1e-300])
SHAPES = st.sampled_from([(1, 1), (1, 3), (3, 1), (2, 3), (2, 4), (3, 3), (3, 2), (6, 1), (6, 2)])
ODD_ARRAYS = arrays(float, SHAPES | st.sampled_from([(), (3,), (0, 3), (2, 2, 2)]), elements=ODD)
KNOWN = st.sampled_from(
    [np.array(each, float) for each in ([[1, 2, 1], [3, 4, 2]], [1, 1, 2], [1, 2, 1, 2, 3, 3])]
)
WORKSPACES = st.dictionaries(st.sampled_from("abcd"), ODD_ARRAYS | KNOWN)


@given(WORKSPACES, WORKSPACES)
def test_any_arrays_get_a_finding(matlab, python):
    assert check_port(matlab, python).keys() == matlab.keys() | python.keys()
    assert "differs" not in {found.status for found in check_port(matlab, matlab).values()}


def test_small_round_numbers_neither_match_nor_differ_by_chance(outside):
    found = statuses(read_workspace(outside("files/test_tables_v7.mat")))
    assert set(found.values()) <= {"unchecked", "skipped"}
