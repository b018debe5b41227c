import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from matclust import InputError, confusionmat, grp2idx, grpstats, mapminmax


@pytest.mark.parametrize("n", [40, 400_000])
def test_grpstats_agrees_with_pandas(n):
    random = np.random.default_rng(0)
    X, group = random.normal(size=(n, 3)), random.integers(4, size=n) * 2.0
    X[3, 1] = group[5] = np.nan
    names = ["mean", "sem", "std", "var", "min", "max", "median", "sum", "numel"]
    grouped = pd.DataFrame(X).groupby(group)
    for name, ours in zip(names, grpstats(X, group, names, nargout=9), strict=True):
        assert_allclose(ours, grouped.agg(name.replace("numel", "count")))


def test_grpstats_intervals_functions_and_combinations():
    x = np.array([1.0, 2, 4, 7, 9, 15])
    interval = grpstats(x, [], "meanci", "Alpha", 0.1)
    assert_allclose(interval[0], stats.t.interval(0.9, 5, x.mean(), stats.sem(x)))
    assert_array_equal(grpstats(x, [], "meanci", 0.1), interval)
    prediction = stats.t.interval(0.95, 5, x.mean(), x.std(ddof=1) * np.sqrt(7 / 6))
    assert_allclose(grpstats(x, [], "predci")[0], prediction)
    spans, names = grpstats(x, [list("aabbab"), [2, 1, 1, 1, 2, 1]], [np.ptp, "gname"])
    assert spans.tolist() == [0, 8, 11] and names == [["a", "1"], ["a", "2"], ["b", "1"]]


def test_grpstats_of_a_table():
    table = pd.DataFrame({"kind": list("baba"), "x": [1, 2, 3, 6], "y": [0, 0, 1, 1]})
    summary = grpstats(table, "kind", ["mean", "max"], DataVars="x")
    assert summary.to_dict("split") == {
        "index": ["b", "a"],
        "columns": ["kind", "GroupCount", "mean_x", "max_x"],
        "data": [["b", 2, 2, 3], ["a", 2, 4, 6]],
    }
    assert grpstats(table[["x"]], table["kind"]).tolist() == [[2], [4]]
    with pytest.raises(InputError, match="'knd'"):
        grpstats(table, "knd")


def test_grp2idx():
    g, names, levels = grp2idx([5, np.nan, 2, 5])
    assert_array_equal(g, [2, np.nan, 1, 2])
    assert names == ["2", "5"] and levels.tolist() == [2, 5]


def test_confusionmat_orders_text_by_appearance_or_as_told():
    C, order = confusionmat(["b", "a", "b"], ["c", "a", "b"])
    assert order.tolist() == ["b", "a", "c"] and C.tolist() == [[1, 0, 1], [0, 1, 0], [0, 0, 0]]
    assert confusionmat([1, 2, 2], [1, 1, 2], Order=[3, 2, 1]).tolist() == [
        [0, 0, 0],
        [0, 1, 1],
        [0, 0, 1],
    ]
    with pytest.raises(InputError, match="lacks the label 2"):
        confusionmat([1, 2], [1, 1], Order=[1])
    with pytest.raises(InputError, match="crosstab"):
        confusionmat(["a"], [1])


def test_mapminmax_maps_rows_and_back():
    X = np.array([[1, np.nan, 5], [0.1, 0.1, 0.1], [4, 2, 0]])
    Y, settings = mapminmax(X, 0, 1)
    assert_array_equal(Y, [[0, np.nan, 1], [0.1, 0.1, 0.1], [1, 0.5, 0]])
    assert_array_equal(mapminmax("reverse", Y, settings), X)
    assert mapminmax("apply", [9, 3, 2], settings).tolist() == [2, 3, 0.5]
    settings.ymax = 2
    assert mapminmax(X, settings)[2, 0] == 2
    with pytest.raises(InputError, match="PS maps 3 rows"):
        mapminmax("apply", X[:2], settings)
