"""Text that is lined up with spaces, and other things that people hand to the file functions."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from matclust import load, readmatrix, readtable, writetable
from matclust.errors import InputError


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("rows", [6, 4000])
@pytest.mark.parametrize("side", "<>")
def test_an_empty_cell_keeps_its_column(rows, side):
    X = np.random.default_rng(0).uniform(0, 200, (rows, 4)).round(1)
    X[[1, rows // 2, rows - 2], [1, 0, 2]] = np.nan
    lines = ("".join(f"{x if x == x else '':{side}8}" for x in row) for row in X.tolist())
    Path("a.txt").write_text("\n".join(lines))
    assert_array_equal(readmatrix("a.txt"), X)


def test_a_short_row_that_is_not_lined_up_is_warned_of():
    Path("a.txt").write_text("1 2 3\n400 500 600\n7   9\n1 2 3\n")
    with pytest.warns(UserWarning, match="line 3"):
        assert_array_equal(readmatrix("a.txt")[2], [7, 9, np.nan])


def test_a_comment_may_follow_numbers():
    Path("a.txt").write_text("1 2 3 % the first\n4 5 6; %第二行\n7 8 9\n", "utf-8")
    assert load("a.txt").tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_the_groups_of_a_summary_are_written(name):
    means = pd.DataFrame({"cluster": [2, 1, 2], "x": [1.0, 5.0, 3.0]}).groupby("cluster").mean()
    writetable(means, name)
    assert readtable(name).to_dict("list") == {"cluster": [1, 2], "x": [5, 2]}


def test_the_cause_is_named_for_a_packed_file_and_a_pasted_path():
    Path("a.csv.gz").write_bytes(gzip.compress(b"a,b\n1,2\n"))
    with pytest.raises(InputError, match="gzip"):
        readtable("a.csv.gz")
    with pytest.raises(InputError, match="invisible"):
        readtable("\u202aa.csv")
