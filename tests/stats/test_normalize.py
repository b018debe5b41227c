import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, normalize, zscore

A = np.random.default_rng(0).normal(size=(9, 3))
FRAME = pd.DataFrame({"name": list("abc"), "x": [1, 2, 3], "y": [0.0, 10, 40]}, index=[7, 8, 9])


def _mad(v):
    return np.median(abs(v - np.median(v)))


def _iqr(v):
    return np.ptp(np.quantile(v, [0.25, 0.75], method="hazen"))


# The centre and the scale of a slice's known values.
DEFINITIONS = {
    (): lambda v: (v.mean(), v.std(ddof=1)),
    ("zscore", "robust"): lambda v: (np.median(v), _mad(v)),
    ("norm",): lambda v: (0, np.linalg.norm(v)),
    ("norm", 1): lambda v: (0, abs(v).sum()),
    ("norm", 2.5): lambda v: (0, np.linalg.norm(v, 2.5)),
    ("norm", np.inf): lambda v: (0, abs(v).max()),
    ("scale",): lambda v: (0, v.std(ddof=1)),
    ("scale", "mad"): lambda v: (0, _mad(v)),
    ("scale", "iqr"): lambda v: (0, _iqr(v)),
    ("scale", "first"): lambda v: (0, v[0]),
    ("range",): lambda v: (v.min(), np.ptp(v)),
    ("range", (-1, 1)): lambda v: (v.min() + np.ptp(v) / 2, np.ptp(v) / 2),
    ("center",): lambda v: (v.mean(), 1),
    ("center", "median"): lambda v: (np.median(v), 1),
    ("center", "scale"): lambda v: (v.mean(), v.std(ddof=1)),
    ("sc", "iqr", "cen", "med"): lambda v: (np.median(v), _iqr(v)),
    ("medianiqr",): lambda v: (np.median(v), _iqr(v)),
}


def expected(X, axis, args):
    def one(values):
        centre, scale = DEFINITIONS[args](values[~np.isnan(values)])
        return (values - centre) / scale

    return np.apply_along_axis(one, axis, X)


@pytest.mark.parametrize("args", DEFINITIONS)
@pytest.mark.parametrize("dim", [1, 2, 3])
def test_each_method_along_each_dimension(args, dim):
    X = np.random.default_rng(1).normal(size=(4, 5, 9))
    X[1, 2, 3] = X[3, 1, 8] = np.nan
    before = X.copy()
    [N, C, S] = normalize(X, dim, *args)
    assert_allclose(N, expected(X, dim - 1, args), atol=1e-13)
    assert_allclose(normalize(X, "center", C, "scale", S), N, atol=1e-13)
    assert_array_equal(X, before)


@given(st.integers(2, 12), st.integers(1, 10), st.booleans(), st.sampled_from(list(DEFINITIONS)))
def test_any_shape_and_order(n, p, fortran, args):
    X = np.random.default_rng(n * p).normal(size=(n, p)).copy("F" if fortran else "C")
    assert_allclose(normalize(X, *args), expected(X, 0, args), atol=1e-12)


@pytest.mark.parametrize("args", [(), ("range",), ("zscore", "robust")])
def test_many_blocks_on_any_number_of_threads(args, monkeypatch):
    X = np.random.default_rng(2).normal(size=(30_001, 11))
    X[::7, 3] = np.nan
    results = []
    for threads in "13":
        monkeypatch.setenv("MATCLUST_NUM_THREADS", threads)
        results.append(normalize(X, *args))
    assert_array_equal(*results)
    assert_allclose(results[0], expected(X, 0, args), atol=1e-12)


def test_the_default_is_zscore_to_the_bit():
    assert_array_equal(normalize(A), zscore(A))


@pytest.mark.parametrize("args", [a for a in DEFINITIONS if a[:1] != ("center",)])
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_scale_changes_nothing(args, scale):
    X = np.vstack([A, [np.nan, 1, 1]])
    assert_allclose(normalize(X * scale, *args), normalize(X, *args), atol=1e-13)


def test_an_offset_costs_no_digits():
    assert_allclose(normalize(np.array([1, 2, np.nan, 3]) + 1e12), [-1, 0, np.nan, 1])


def test_a_range_is_met_exactly():
    N = normalize(A, "range", [0.1, 0.7])
    assert (N.min(axis=0).tolist(), N.max(axis=0).tolist()) == ([0.1] * 3, [0.7] * 3)


def test_a_constant_column():
    X = [[1, 0.1], [2, 0.1], [3, 0.1]]
    with pytest.warns(MatclustWarning, match="column 2"):
        assert_array_equal(normalize(X), [[-1, np.nan], [0, np.nan], [1, np.nan]])
    with pytest.warns(MatclustWarning, match="row 2"):
        normalize(np.transpose(X), 2, "medianiqr")
    assert normalize(X, "range", [2, 3])[:, 1].tolist() == [2, 2, 2]
    assert normalize(X, "center")[:, 1].tolist() == [0, 0, 0]


@pytest.mark.parametrize("method", ["zscore", "range", "norm", "center"])
def test_inf_is_announced_and_a_column_of_nan_stays_so(method):
    with pytest.warns(MatclustWarning, match="column 1"):
        normalize([[np.inf, 1], [1, 2]], method)
    assert np.isnan(normalize([[np.nan, 1], [np.nan, 2]], method)[:, 0]).all()


def test_shapes_and_types():
    [N, C, S] = normalize(A.astype(np.float32), "range")
    assert (N.dtype, C.dtype, S.shape) == (np.float32, np.float32, (3,))
    assert_allclose(normalize(A[0], "center", C, "scale", S), N[0], rtol=1e-5, atol=1e-6)
    assert_allclose(normalize(A[:1], "center", C, "scale", S), N[:1], rtol=1e-5, atol=1e-6)
    assert_allclose(normalize(A, "center", 1, "scale", "std"), (A - 1) / A.std(axis=0, ddof=1))
    assert normalize(np.empty((0, 3))).shape == (0, 3)
    assert normalize(5, "center") == 0


@pytest.mark.parametrize(
    "named", [["x", "y"], [2, 3], [False, True, True], pd.api.types.is_numeric_dtype]
)
def test_a_frame_gives_frames(named):
    [N, C, S] = normalize(FRAME, "range", "DataVariables", named)
    pd.testing.assert_frame_equal(N, FRAME.assign(x=[0, 0.5, 1], y=[0, 0.25, 1]))
    assert (C.to_dict("list"), S.to_dict("list")) == ({"x": [1], "y": [0]}, {"x": [2], "y": [40]})
    again = normalize(FRAME[["y", "x"]], "center", C, "scale", S)
    pd.testing.assert_frame_equal(again, N[["y", "x"]])
    assert FRAME["x"].tolist() == [1, 2, 3]


def test_new_columns_may_be_appended():
    N = normalize(FRAME, DataVariables="x", ReplaceValues=False)
    pd.testing.assert_frame_equal(N, FRAME.assign(x_normalized=[-1.0, 0, 1]))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((A, "minmax"), "choices"),
        ((A, "range", [1, 0]), "a below b"),
        ((A, "norm", 0), "above 0"),
        ((A, "zscore", "mad"), "'robust'"),
        ((A, "medianiqr", 2), "no type"),
        ((A, "range", [0, 1], "center"), "combined"),
        ((A, "center", [1, 2]), "does not fit"),
        ((A[:, :1], "center", A[:, 0]), "does not fit"),
        ((A, 0), "dim"),
        ((A, "DataVariables", 1), "DataFrames"),
        ((FRAME,), "'name'"),
        ((FRAME, "DataVariables", "z"), "absent"),
        ((FRAME, "DataVariables", [True, False]), "each of the 3"),
        ((FRAME[["x"]], "center", FRAME[["y"]]), "no 'x'"),
    ],
)
def test_bad_input_is_named(args, message):
    with pytest.raises(InputError, match=message):
        normalize(*args)


@pytest.mark.parametrize("rows", [3, 2])
def test_numbers_for_each_row_may_be_one_dimensional(rows):
    A = np.array([[1.0, 2, 6], [3, 5, 10], [0, 0, 9]])[:rows]
    N = normalize(A, 2, "center", A.mean(axis=1), "scale", A.std(axis=1, ddof=1))
    assert np.allclose(N, normalize(A, 2))
