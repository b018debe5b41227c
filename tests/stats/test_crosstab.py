from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from matclust import InputError, TooLargeError, crosstab

nan = np.nan


def test_there_is_no_continuity_correction():
    a = np.repeat([1, 1, 2, 2], [40, 13, 26, 21])
    b = np.repeat([1, 2, 1, 2], [40, 13, 26, 21])
    table, chi2, p = crosstab(a, b)
    assert table.tolist() == [[40, 13], [26, 21]]
    assert (round(chi2, 4), round(p, 4)) == (4.5083, 0.0337)


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1))
def test_three_ways_match_a_counter_and_scipy(rows):
    columns = np.array(rows).T
    table, chi2, p, labels = crosstab(*columns)
    found = {
        tuple(int(labels[level, axis]) for axis, level in enumerate(cell)): table[cell]
        for cell in zip(*table.nonzero(), strict=True)
    }
    assert found == Counter(rows)
    test = chi2_contingency(table, correction=False)
    expected = test[:2] if test.dof else (nan, nan)
    np.testing.assert_allclose((chi2, p), expected, atol=1e-9)


def test_missing_rows_are_dropped_or_grouped():
    a, b = [1, 1, 2, nan, 3], ["x", "y", "y", "x", ""]
    table, chi2, _, labels = crosstab(a, b)
    assert table.tolist() == [[1, 1], [0, 1], [0, 0]]
    assert labels.tolist() == [["1", "x"], ["2", "y"], ["3", ""]]
    assert chi2 == pytest.approx(0.75)
    table, _, _, labels = crosstab(a, b, "Include", True)
    assert table.tolist() == [[1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert labels[3, 0] == labels[2, 1] == "<missing>"


def test_frames_in_and_out():
    frame = pd.DataFrame({"T": [2, 1, 2], "kind": pd.Categorical(["a", "b", "b"], ["b", "z", "a"])})
    assert crosstab(frame).tolist() == [[1, 0], [1, 1]]
    table = crosstab(frame, OutputFormat="table")
    assert (table.index.name, list(table.columns), table.loc[2, "a"]) == ("T", ["b", "a"], 1)
    stacked = crosstab(frame["T"], frame["kind"], "OutputFormat", "stacked")
    assert list(stacked.columns) == ["T", "kind", "Counts"]
    assert stacked.values.tolist() == [[1, "b", 1], [1, "a", 0], [2, "b", 1], [2, "a", 1]]


def test_one_variable_or_no_rows_give_no_test():
    table, chi2, p = crosstab([5, 7, 5])
    assert table.tolist() == [2, 1] and np.isnan([chi2, p]).all()
    table, chi2 = crosstab([], [])
    assert table.shape == (0, 0) and np.isnan(chi2)


def test_bad_calls():
    with pytest.raises(InputError, match="x2 must have one entry for each of the 2"):
        crosstab([1, 2], [1, 2, 3])
    with pytest.raises(InputError, match="stacked"):
        crosstab([1], [1], [1], OutputFormat="table")
    with pytest.raises(InputError, match="grouping variables"):
        crosstab()
    with pytest.raises(TooLargeError, match="bins"):
        crosstab(*[np.arange(10_000)] * 4)
