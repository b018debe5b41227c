"""Generated workspaces: a correct one never differs, and a planted error is never passed."""

import os

import numpy as np
import pytest

import matclust as mc
from matclust.check.guessing.recompute import check_workspace
from matclust.hierarchy._methods import METHODS
from tests.check.scripts import blobs, saved

pytestmark = pytest.mark.filterwarnings("ignore::matclust.errors.MatclustWarning")

SEEDS = range(int(os.environ.get("MATCLUST_TEST_WORKSPACES", 30)))


def table(random):
    n, p = int(random.choice([8, 15, 21, 40, 90])), int(random.integers(2, 7))
    classes = np.sort(np.arange(n) % 3) if random.random() < 0.5 else random.permutation(n) % 3
    groups = random.normal(size=(n, p)) + 3 * random.normal(size=(3, p))[classes]
    kinds = [groups, groups.round(1), random.random((n, p)), random.integers(1, 6, (n, p)) * 1.0]
    return kinds[random.integers(4)], classes + 1


def steps(random, X):
    """The results of a script that calls only what `check` tries."""
    S = mc.zscore(X)
    Y = mc.pdist(S, random.choice(["euclidean", "cityblock", "chebychev"]))
    Z = mc.linkage(Y, random.choice(list(METHODS)))
    k = int(random.integers(2, 5))
    mc.rng(int(random.integers(100)))
    idx, C, sumd = mc.kmeans(S, k, "Replicates", 3)
    found = {"X": X, "S": S, "Y": Y, "Z": Z, "T": mc.cluster(Z, k), "I": mc.inconsistent(Z)}
    return found | {"idx": idx, "C": C, "sumd": sumd, "D": mc.squareform(Y)}


def extras(random, X, S, Y, Z, T, D, C, idx, **_):
    """What else scripts keep, much of it close to a result."""
    n, p = X.shape
    some = np.sort(random.permutation(p)[: max(p - 1, 2)])
    logged = np.c_[X[:, :-1], np.log(X[:, -1] - X[:, -1].min() + 1)]
    other = mc.kmeans(S, len(C), "Distance", "cityblock", "Start", C)
    weights = 1 + random.random(p) / 20
    return {
        "picked": mc.zscore(X[:, some]),
        "logged": mc.zscore(logged),
        "flipped": S * np.r_[-1, np.ones(p - 1)],
        "clipped": S.clip(-2, 2),
        "rounded": S.round(2),
        "partly": np.c_[S[:, :-1], X[:, -1]],
        "by_max": X / X.max(axis=0),
        "first": X[T == 1],
        "second": S[idx == 2],
        "masked": D + np.diag(np.full(n, np.inf)),
        "upper": np.triu(D),
        "thresholded": np.where(np.quantile(D, 0.98) > D, D, 0),
        "weighted": mc.pdist(S * weights)[np.newaxis],
        "fewer": mc.pdist(S[:, some], "chebychev")[np.newaxis],
        "other_tree": mc.linkage(S[:, some], "average", "chebychev"),
        "weighted_tree": mc.linkage(S * weights, "single"),
        "lean_tree": mc.linkage(X, "ward", "euclidean", "SaveMemory", "on"),
        "rescaled_tree": Z * [1, 1, 25 / (Z[-1, 2] + 1)],
        "other_labels": other,
        "other_cut": mc.cluster(mc.linkage(S * weights, "complete"), T.max()),
        "means": [S[label == T].mean(axis=0) for label in np.unique(T)],
        "medians": [np.median(S[idx == label], axis=0) for label in np.unique(idx)],
        "deep": mc.inconsistent(Z, 7),
        "order": np.argsort(T, kind="stable") + 1,
        "middle": np.median(X, axis=0)[np.newaxis],
        "root": np.sqrt(Y)[np.newaxis],
    }


def edits(random, X, S, Y, Z, T, D, idx, **_):
    """Results that a script goes on to change, or makes from data that it does not keep."""
    n = len(X)
    row, fixed, logged = random.integers(n), X.copy(), X.copy()
    fixed[row, 0] = np.median(X[:, 0]) + 0.01
    logged[:, 0] = np.log(X[:, 0] - X[:, 0].min() + 1)
    near_cut, near_run, stretched, merged = T.copy(), idx.copy(), Z.copy(), D.copy()
    near_cut[row], near_run[row] = T[row] % T.max() + 1, idx[row] % idx.max() + 1
    stretched[-1, 2] *= 1.2
    merged[0] = merged[:, 0] = np.minimum(D[0], D[1])
    by_hand = np.array([[np.sqrt(((a - b) ** 2)[::-1].sum()) for a in S] for b in S])
    scaled = mc.normalize(X, "range")
    return {
        "near_cut": near_cut,
        "near_run": near_run,
        "side_by_side": np.c_[T, near_cut],
        "stretched": stretched,
        "merged": merged,
        "next_pair": np.where(Y.min() == Y, np.inf, Y)[np.newaxis],
        "no_farthest": np.where(Y.max() == D, np.nan, D),
        "no_outlier": np.where(np.abs(S) == np.abs(S).max(), 0, S),
        "positive": np.where(scaled[:, 0] == 0, 1e-4, scaled[:, 0]),
        "fixed_scores": mc.zscore(fixed),
        "fixed_distances": mc.pdist(fixed)[np.newaxis],
        "logged_means": logged.mean(axis=0)[np.newaxis],
        "by_inverse": mc.optimalleaforder(Z, Y + 1e-9, "Transformation", "inverse"),
        "deepest": mc.inconsistent(Z, 18),
        "own_tree": mc.linkage(mc.squareform(by_hand), "complete"),
    }


def differing(variables):
    found = check_workspace(saved(variables))
    return {name: each.call for name, each in found.items() if each.status == "differs"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_correct_workspace_never_differs(seed):
    random = np.random.default_rng(seed)
    X, classes = table(random)
    results = steps(random, X)
    others = extras(random, **results) | {"classes": classes}
    others |= edits(random, **results)
    kept = {name: results[name] for name in results if name == "X" or random.random() < 0.7}
    kept |= {name: others[name] for name in others if random.random() < 0.2}
    assert differing({str(name): kept[name] for name in random.permutation(list(kept))}) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_planted_error_is_never_passed(seed):
    random = np.random.default_rng(seed)
    results = saved(steps(random, blobs(int(random.choice([15, 40, 90])), seed)))
    name = random.choice(sorted(results.keys() - {"X"}))
    wrong, place = results[name], random.integers(results[name].size)
    values = wrong[:, 2] if name == "Z" else wrong
    is_extreme = wrong.flat[place] in (
        0,
        values.flat[-1],
        values.min(),
        values.max(),
        values[values > 0].min(),
    )
    if name in ("T", "idx"):
        wrong.flat[place] = wrong.flat[place] % wrong.max() + 1
    else:
        wrong.flat[place] += random.choice([1e-6, 0.0123, 0.777])
    status = check_workspace(results)[name].status
    # Labels with a row moved may be another method's, and two totals are too few to tell.
    may_be_meant = is_extreme or name in ("T", "idx", "sumd")
    assert status == "differs" or (status == "unchecked" and may_be_meant)


def test_data_is_not_blamed_for_resembling_a_scaling_of_its_scores():
    X = np.random.default_rng(0).random((100, 4))
    found = check_workspace({"X": X, "X2": mc.zscore(X)})
    assert (found["X"].status, found["X2"].status) == ("input", "match")


@pytest.mark.parametrize("method", ["centroid", "median", "weighted"])
def test_the_search_goes_on_past_a_method_that_ties(method):
    X = np.random.default_rng(0).permutation(400)[:, np.newaxis] * 1.0
    Y = mc.pdist(X)
    assert (
        check_workspace(saved({"X": X, "Y": Y, "Z": mc.linkage(Y, method)}))["Z"].status == "match"
    )
