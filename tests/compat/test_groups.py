import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matclust import InputError
from matclust._compat.groups import read_groups, read_names

nan = np.nan
DATES = np.array(["2020-02-01", "NaT", "2020-01-01"], "datetime64[D]")


@pytest.mark.parametrize(
    ("value", "codes", "names"),
    [
        ([3, 1, 3], [1, 0, 1], ["1", "3"]),
        ([[3], [1], [3]], [1, 0, 1], ["1", "3"]),
        (np.array([[3, 1, 3]], ">i2"), [1, 0, 1], ["1", "3"]),
        (np.array([127, -128] * 200, np.int8), [1, 0] * 200, ["-128", "127"]),
        ([2.5, nan, -0.0, 0.0, np.inf], [1, -1, 0, 0, 2], ["0", "2.5", "inf"]),
        (np.float32([0.1, 2]), [0, 1], ["0.1", "2"]),
        (np.array([2**60 + 1, 2**60]), [1, 0], [str(2**60), str(2**60 + 1)]),
        ([True, False], [1, 0], ["0", "1"]),
        (np.array([True, False]), [1, 0], ["0", "1"]),
        ([2, None, 1.5], [1, -1, 0], ["1.5", "2"]),
        (["b", "a", "", None, nan, "b"], [0, 1, -1, -1, -1, 0], ["b", "a"]),
        (np.array(["北京", "上海", "北京"]), [0, 1, 0], ["北京", "上海"]),
        (np.array(["b", "a"], np.dtypes.StringDType()), [0, 1], ["b", "a"]),
        (["x", 1, "1", 1.0], [0, 1, 1, 1], ["x", "1"]),
        (np.ma.array([5, -999, 2], mask=[0, 1, 0]), [1, -1, 0], ["2", "5"]),
        (pd.Series([2, pd.NA, 1], dtype="Int64"), [1, -1, 0], ["1", "2"]),
        (pd.Series(["b", pd.NA, "a"], dtype="string"), [0, -1, 1], ["b", "a"]),
        (pd.Categorical(["lo", None, "hi"], ["lo", "mid", "hi"]), [0, -1, 2], ["lo", "mid", "hi"]),
        (pd.DataFrame({"g": pd.Categorical(["a", "b"], ["b", "a"])}), [1, 0], ["b", "a"]),
        (DATES, [1, -1, 0], ["2020-01-01", "2020-02-01"]),
        ([nan, nan], [-1, -1], []),
        ([], [], []),
        (range(2), [0, 1], ["0", "1"]),
    ],
)
def test_order_and_missing_values(value, codes, names):
    groups = read_groups(value, "g")
    assert (groups.codes.tolist(), groups.names()) == (codes, names)
    assert groups.codes.dtype == np.int64


@given(st.lists(st.one_of(st.integers(-5, 5), st.floats(allow_nan=False))))
def test_numbers_ascend(values):
    codes, levels = read_groups(np.array(values, float), "g")
    assert levels.tolist() == sorted(set(values))
    assert levels[codes].tolist() == values


def test_unused_categories_can_be_dropped():
    groups = read_groups(pd.Categorical(["hi", None, "lo"], ["lo", "mid", "hi"]), "g")
    assert groups.counts().tolist() == [1, 0, 1]
    assert (groups.used().codes.tolist(), groups.used().names()) == ([1, -1, 0], ["lo", "hi"])


@pytest.mark.parametrize("value", [np.ones((2, 2)), [[1, 2], [3]], [1j, 2], {"a": 1}])
def test_other_things_are_refused_by_name(value):
    with pytest.raises(InputError, match="clust must"):
        read_groups(value, "clust")


def test_length_is_checked():
    with pytest.raises(InputError, match="each of the 3 observations; it has 2"):
        read_groups([1, 2], "g", 3)


def test_names():
    assert read_names(None, "names", 2) == ["1", "2"]
    assert read_names([["a"], [2.0], [None]], "names", 3) == ["a", "2", ""]
