"""Dask's default scheduler, with no set-up."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, kmeans, linkage, pdist, pdist2, rng, zscore

X = np.random.default_rng(0).normal(size=(120, 4)) + np.arange(120)[:, None] % 3 * [2, -1, 0, 1]
UNEVEN = ((7, 0, 60, 1, 52), (1, 3))
tall = da.from_array(X, UNEVEN)


def both(table, *args, chunks=UNEVEN, **options):
    results = []
    for given in (table, da.from_array(table, chunks)):
        rng(3)
        results.append(kmeans(given, *args, nargout=4, **options))
    return results


def assert_same(here, there):
    assert [isinstance(each, da.Array) for each in there] == [True, False, False, True]
    assert_array_equal(there[0].compute(), here[0], strict=True)
    for ours, theirs in zip(here[1:], there[1:], strict=True):
        assert ours.dtype == theirs.dtype
        assert_allclose(np.asarray(theirs), ours, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("distance", ["sqeuclidean", "cosine", "correlation", "hamming"])
@pytest.mark.parametrize("start", ["plus", "sample"])
def test_kmeans_gives_the_in_memory_result(distance, start):
    table = X > 0.5 if distance == "hamming" else X
    assert_same(*both(table, 4, Distance=distance, Start=start, Replicates=2))


@pytest.mark.parametrize("action", ["singleton", "drop"])
def test_an_empty_cluster(action):
    assert_same(*both(X.astype("f4"), [], Start=[X[0], X[1], X[2] + 99], EmptyAction=action))


def test_rows_with_nan_even_a_whole_chunk_of_them():
    table = X.copy()
    table[[3, 67], 1] = np.nan
    with pytest.warns(MatclustWarning, match="NaN"):
        assert_same(*both(table, 3))


def test_display_is_the_same(capsys):
    both(X, 3, Display="iter", chunks=50)
    lines = capsys.readouterr().out.splitlines()
    assert lines[: len(lines) // 2] == lines[len(lines) // 2 :]


def test_frames_and_unknown_sizes():
    frame = dd.from_pandas(pd.DataFrame(X).astype({0: "Float64"}), npartitions=3)
    expected = kmeans(X, 3, Start=X[:3])
    for given in (frame, tall[tall[:, 0] < 99]):
        assert_array_equal(kmeans(given, 3, Start=X[:3]).compute(), expected)
        assert_allclose(zscore(given).compute(), zscore(X))
    with pytest.raises(InputError, match="'name'"):
        kmeans(frame.assign(name="a"), 3)


@pytest.mark.parametrize(
    "option", [("dist", "cityblock"), ("start", "uniform"), ("OnlinePhase", 1)]
)
def test_what_is_not_built_is_refused_by_name(option):
    with pytest.raises(InputError, match=f"{option[0]}|{option[1]}"):
        kmeans(tall, 3, *option)


def test_a_bad_row_is_named_by_its_place_in_the_whole():
    with pytest.raises(InputError, match="row 100"):
        kmeans(da.from_array(X * (np.arange(120) != 99)[:, None], 25), 3, "dist", "cosine")


@pytest.mark.parametrize("args", [(), (1,), (0, 2), (1, "all")])
@pytest.mark.parametrize("table", [X, X + 1e9, X * 1e200, X * 1e-200, X * [1, 0, 1, 1] + 0.1])
def test_zscore(table, args):
    found = zscore(da.from_array(table, UNEVEN), *args, nargout=3)
    Z, mu, sigma = zscore(table, *args)
    assert isinstance(found[0], da.Array)
    assert_allclose(found[0].compute(), Z, atol=1e-5 if table.mean() > 1e8 else 1e-12)
    assert_allclose(np.asarray(found[1]), mu, 1e-12)
    assert_allclose(np.asarray(found[2]), sigma, 1e-7)


@pytest.mark.parametrize("metric", ["euclidean", "seuclidean", "mahalanobis", "cosine"])
@pytest.mark.parametrize("sides", [(True, False), (False, True), (True, True)])
def test_pdist2(metric, sides):
    Y = X[::9] + 0.5
    given = (tall if sides[0] else X, da.from_array(Y, 5) if sides[1] else Y)
    assert_allclose(pdist2(*given, metric).compute(), pdist2(X, Y, metric))
    for end in ("Smallest", "Largest"):
        D, I = pdist2(*given, metric, end, 9)
        near, rows = pdist2(X, Y, metric, end, 9)
        assert_allclose(D.compute(), near)
        assert_array_equal(I.compute(), rows)


@pytest.mark.parametrize("function", [pdist, linkage])
def test_all_pairs_are_never_loaded_silently(function):
    with pytest.raises(InputError, match=r"kmeans.*linkage"):
        function(tall)
