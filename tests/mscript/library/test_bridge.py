"""matclust's functions, as scripts see them: MATLAB's sizes and classes."""

import io

import numpy as np
import pytest

import matclust
from matclust.mscript import registry, run_code
from matclust.mscript.errors import ScriptError
from matclust.mscript.values import class_of, size_text

SETUP = """rng(1); X = [randn(10, 3); randn(10, 3) + 6]; x = X(:, 1);
g = [ones(10, 1); 2 * ones(10, 1)];
names = [repmat({'a'}, 10, 1); repmat({'b'}, 10, 1)]; y = pdist(X); Z = linkage(y);
"""
GM = "gm = fitgmdist(X, 2);"
EVA = "eva = evalclusters(X, 'kmeans', 'silhouette', 'KList', 2:4);"

# A class is named unless it is double.
SIZES = {
    "pdist(X, 'minkowski', 3)": "1×190",
    "pdist(X, @(a, B) sum(abs(B - a), 2))": "1×190",
    "pdist2(X, X(1, :))": "20×1",
    "pdist2(X(1, :), X)": "1×20",
    "pdist2(X, X(1:4, :), 'euclidean', 'Smallest', 1)": "1×4 1×4",
    "squareform(y)": "20×20",
    "squareform(squareform(y))": "1×190",
    "linkage(X, 'average', {'minkowski', 3})": "19×3",
    "linkage(x)": "19×3",
    "cluster(Z, MaxClust=2)": "20×1",
    'clusterdata(X, "maxclust", 2)': "20×1",
    "cophenet(Z, y)": "1×1 1×190",
    "inconsistent(Z)": "19×4",
    "optimalleaforder(Z, y)": "1×20",
    "kmeans(X, 2, 'Options', statset('MaxIter', 9))": "20×1 2×3 2×1 20×2",
    "kmeans(x, 2)": "20×1 2×1 2×1 20×2",
    "kmeans(single(X), 1)": "20×1 single:1×3",
    "kmedoids(X, 2)": "20×1 2×3 2×1 20×2 2×1 struct:1×1",
    "dbscan(X, 3, 3)": "20×1 logical:20×1",
    "spectralcluster(X, 2)": "20×1 20×2 2×1",
    "knnsearch(X, X(1:4, :))": "4×1 4×1",
    "knnsearch(X, X(1, :), 'K', 3)": "1×3 1×3",
    "rangesearch(X, X(1:4, :), 1)": "cell:4×1",
    "c = rangesearch(X, X(1, :), 99); c{1}": "1×20",
    "fcm(X, 2, [2 3 0 0])": "2×3 2×20 3×1",
    "o = fcmOptions(NumClusters=2); o.Verbose = false; fcm(X, o)": "2×3 2×20",
    "subclust(x, 9)": "1×1 1×1",
    "zscore(X)": "20×3 1×3 1×3",
    "zscore(X, 0, 2)": "20×3 20×1 20×1",
    "zscore(x)": "20×1 1×1",
    "zscore(x')": "1×20",
    "normalize(X, 'range')": "20×3 1×3 1×3",
    "normalize(array2table(X))": "table:20×3",
    "mapminmax(x')": "1×20 struct:1×1",
    "[~, s] = mapminmax(X'); mapminmax('reverse', X', s)": "3×20",
    "mahal(X, X)": "20×1",
    "pca(X)": "3×3 20×3 3×1 20×1 3×1 1×3",
    "princomp(X)": "3×3 20×3 3×1 20×1",
    "pcacov(cov(X))": "3×3 3×1 3×1",
    "cmdscale(y)": "20×3 20×1",
    "mdscale(y, 2)": "20×2 1×1 1×190",
    "corr(X, x)": "3×1 3×1",
    "corrcoef(X)": "3×3",
    "grp2idx(names)": "20×1 cell:2×1 cell:2×1",
    "grpstats(X, g, {'mean', 'std'})": "2×3 2×3",
    "grpstats(x, names, @max)": "2×1",
    "grpstats(table(g, x), 'g')": "table:2×3",
    "confusionmat(g, g)": "2×2 2×1",
    "crosstab(g, names)": "2×2 1×1 1×1 cell:2×2",
    "tabulate(g)": "2×3",
    "tabulate(names)": "cell:2×3",
    "statget(statset('kmeans'), 'MaxIter')": "1×1",
    "mvnrnd([0 0], eye(2))": "1×2",
    "normrnd(0, 1, 3, 1)": "3×1",
    "unifrnd(0, 1, 1, 3)": "1×3",
    "randsample(9, 3)": "3×1",
    "randsample(1:9, 3)": "1×3",
    "datasample(X, 4)": "4×3 1×4",
    "datasample(x, 4)": "4×1",
    "randi(5, 2, 'uint8')": "uint8:2×2",
    "members(g)": "cell:2×1",
    "ismetric(y)": "logical:1×1 char:0×0",
    "kldiv([1 2], [2 1])": "1×1",
    "vdm(names, g)": "2×2 cell:2×1",
    "t = ties(X, 'single'); t.complete": "logical:1×1",
    GM + "cluster(gm, X)": "20×1 1×1 20×2",
    GM + "posterior(gm, X(1, :))": "1×2",
    GM + "pdf(gm, X)": "20×1",
    GM + "mahal(gm, X)": "20×2",
    GM + "gm.random(5)": "5×3 5×1",
    GM + "gm.ComponentProportion": "1×2",
    GM + "gm.Sigma(:, :, 2)": "3×3",
    "gm = gmdistribution.fit(X, 2); gm.mu": "2×3",
    "random(gmdistribution([0 0; 1 1], eye(2)), 3)": "3×2",
    EVA + "eva.OptimalY": "20×1",
    EVA + "e = compact(addK(eva, 5)); e.CriterionValues": "1×4",
    EVA + "eva.ClusterSilhouettes": "cell:1×3",
    EVA + "isempty(properties(eva))": "logical:1×1",
    "e = evalclusters(X, @(X, k) kmeans(X, k), 'gap', 'KList', 1:2, 'B', 2);"
    "e = increaseB(e, 1); e.SE": "1×2",
}


def run(code, out=None):
    return run_code(SETUP + code, stdout=out or io.StringIO()).variables()


@pytest.mark.parametrize(("code", "expected"), SIZES.items())
def test_outputs_have_matlabs_sizes(code, expected):
    *statements, call = code.rsplit(";", 1) if "; 1 1]" not in code else [code]
    names = [f"out{k}" for k in range(len(expected.split()))]
    variables = run(f"{''.join(statements)}\n[{', '.join(names)}] = {call};")
    got = [f"{class_of(variables[name])}:{size_text(variables[name])}" for name in names]
    assert " ".join(got).replace("double:", "") == expected


def test_values_are_those_of_the_python_functions():
    variables = run("rng(2); [idx, C] = kmeans(X, 3);")
    matclust.rng(2)
    idx, C = matclust.kmeans(variables["X"], 3)
    np.testing.assert_array_equal(variables["idx"].ravel(), idx)
    np.testing.assert_array_equal(variables["C"], C)


def test_every_public_function_is_reachable():
    python_only = {"to_scipy", "from_scipy", "compare"}
    public = {name for name in matclust.__all__ if not name.endswith(("Error", "Warning"))}
    assert public - python_only <= set(registry.homes())


def test_printing_goes_to_the_scripts_output():
    out = io.StringIO()
    run("tabulate(g)\n" + EVA + "eva", out)
    assert "Percent" in out.getvalue()
    assert "OptimalK: 2" in out.getvalue()


def test_an_error_in_a_handle_keeps_its_cause():
    with pytest.raises(ScriptError, match="my own"):
        run("pdist(X, @(a, B) error('my own'))")


@pytest.mark.parametrize(
    "code",
    [
        "sum(X, 'sideways')",
        "sort(x, 'sideways')",
        "unique(x, 'sideways')",
        "table(x, 'VariableNames', {'a'}, 'sideways', 1)",
        "regexp('a', 'a', 'sideways')",
        "histcounts(x, 'sideways', 1)",
        "eig(eye(2), 'sideways')",
    ],
)
def test_an_unknown_option_is_named(code):
    with pytest.raises(ScriptError, match="sideways"):
        run(code)
