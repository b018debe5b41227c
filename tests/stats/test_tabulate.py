from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matclust import TooLargeError, tabulate


@given(st.lists(st.sampled_from([1, 2, 5, 1023, 1024, 0, -1, 2.5, np.inf, np.nan]), min_size=1))
def test_counts_match_a_counter(values):
    counts = Counter(value for value in values if value == value)
    listed = sorted(counts)
    if listed and all(value >= 1 and value in (1, 2, 5, 1023, 1024) for value in listed):
        listed = range(1, listed[-1] + 1)
    expected = [[value, counts[value], 100 * counts[value] / counts.total()] for value in listed]
    for x in (values, np.array(values)):
        np.testing.assert_allclose(tabulate(x), np.reshape(expected, (-1, 3)))


def test_long_and_strided_labels():
    x = np.random.default_rng(0).integers(1, 9, (350_001, 2))[:, 0]
    assert tabulate(x)[:, 1].tolist() == np.bincount(x)[1:].tolist()


def test_text_goes_by_first_appearance():
    assert tabulate(["b", "a", "", "b", "b"]).tolist() == [["b", 3, 75], ["a", 1, 25]]


def test_logicals_and_unused_categories():
    assert tabulate(np.array([True, False])).tolist() == [["0", 1, 50], ["1", 1, 50]]
    assert tabulate(pd.Categorical(["a"], ["z", "a"])).tolist() == [["z", 0, 0], ["a", 1, 100]]


def test_it_prints_only_when_the_result_is_dropped(capsys):
    table = tabulate(["北京", "乌鲁木齐"])
    assert table.shape == (2, 3) and not capsys.readouterr().out
    tabulate(["北京", "乌鲁木齐"])
    assert capsys.readouterr().out.splitlines() == [
        "     Value    Count   Percent",
        "      北京        1     50.00%",
        "  乌鲁木齐        1     50.00%",
    ]


def test_identity_numbers_are_refused_with_a_way_out():
    with pytest.raises(TooLargeError, match="Categorical"):
        tabulate([20240101001, 20240101002])


def test_printing_millions_of_empty_rows_is_refused():
    with pytest.raises(MemoryError, match="every number from 1 to 10000000"):
        tabulate([1, 10**7])
