"""The call forms of load, readmatrix, readtable, writematrix and save."""

import os
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from matclust import (
    InputError,
    MatclustWarning,
    load,
    readmatrix,
    readtable,
    save,
    writematrix,
    writetable,
)
from matclust.datasets import BEER_FILE, beers

nan = np.nan


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="a.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_readmatrix_keeps_a_text_column_as_nan():
    A = readmatrix(BEER_FILE)
    assert np.isnan(A[:, 0]).all()
    assert_array_equal(A[:, 1:], beers()[2])
    assert_array_equal(readmatrix(BEER_FILE, "range", "B2"), beers()[2])
    assert readmatrix(BEER_FILE, "OutputType", "single", "NumHeaderLines", 3).shape == (18, 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [("n,2019,2020\na,1,2\nb,3,4\n", "NumHeaderLines=1"), ("a,1,2\nb,3,4\nTotal,4,6\n", "a total")],
)
def test_readmatrix_keeps_every_row_of_numbers_as_matlab_does(text, message):
    with pytest.warns(MatclustWarning, match=message):
        assert readmatrix(saved(text)).shape == (3, 3)


def test_an_ambiguous_number_stops_the_call_until_it_is_settled():
    with pytest.raises(InputError, match="DecimalSeparator"):
        readmatrix(saved("1,234;5\n"))
    assert readmatrix("a", "Thousands", ",", "Delimiter", "semi").tolist() == [[1234, 5]]


def test_readtable_options():
    saved("name,unit cost,2nd\na,1,-9\nb,2,3\n")
    T = readtable("a.txt", "ReadRowNames", True, VariableNamingRule="modify", TreatAsMissing=-9)
    assert (T.index.tolist(), T.columns.tolist()) == (["a", "b"], ["unitCost", "x2nd"])
    assert_array_equal(T.x2nd, [nan, 3])
    assert readtable("a.txt", HeaderLines=1).columns.tolist() == ["Var1", "Var2", "Var3"]


@pytest.mark.parametrize(
    "days",
    ["2020-01-02 2020-03-14", "2020/1/2 2020/3/14", "02.01.2020 14.03.2020", "1/2/2020 3/14/2020"],
)
def test_dates_that_can_be_read_one_way_are(days):
    T = readtable(saved("day,x\n" + "".join(f"{day},1\n" for day in days.split())))
    assert T.day.dt.strftime("%F").tolist() == ["2020-01-02", "2020-03-14"]


def test_dates_that_can_be_read_two_ways_stay_text():
    assert readtable(saved("day,x\n01/02/2020,1\n")).day.tolist() == ["01/02/2020"]


def test_load_reads_only_numbers_from_text():
    assert_array_equal(load(saved("% r\n1\n.5 1\n")), [[1, nan], [0.5, 1]])
    with pytest.raises(InputError, match="line 2, column 1: 'x'"):
        load(saved("1 2\nx 4\n5 6\n"))
    with pytest.raises(InputError, match=r"'name'.*readtable"):
        load(BEER_FILE)


def test_load_with_no_output_sets_a_scripts_variables():
    saved("1 2\n", "2 b.txt")
    script = {"load": load, "save": save, "X": [[1, 2]]}
    exec("save('run', 'X', k=3)\ndel X\nload('run')\nload('2 b.txt')", script)
    assert script["X"].tolist() == script["X2_b"].tolist() == [[1, 2]] and script["k"] == 3
    with pytest.warns(MatclustWarning, match="inside a function"):
        load("run")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a"])
@pytest.mark.parametrize("delimiter", [None, "space", ";", "\\t"])
def test_text_round_trip_is_exact(name, delimiter):
    X = np.array([[0.1, 1 / 3, 100.0], [nan, -np.inf, 1e300], [5e-324, -0.0, 1.234]])
    writematrix(X, name, Delimiter=delimiter)
    assert_array_equal(readmatrix(name), X)


def test_writematrix_text():
    writematrix(np.float32([0.1, 20]), "a.csv")
    writematrix([[True, False]], "a.csv", "WriteMode", "append")
    assert Path("a.csv").read_bytes() == b"0.1\n20\n1,0\n"


def test_whole_numbers_keep_their_sign_and_gaps():
    writematrix([[1, 1, 1, 1], [-2, -0.0, nan, 1e22]], "a.csv")
    assert Path("a.csv").read_text() == "1,1,1,1\n-2,-0,NaN,1e+22\n"


def test_writematrix_workbook():
    writematrix([[1, nan], [np.inf, 0.1]], "a.xlsx", Sheet="结果", Range="B2")
    sheet = openpyxl.load_workbook("a.xlsx")["结果"]
    assert (sheet["B2"].value, sheet["C2"].value, sheet["C3"].value) == (1, None, 0.1)
    assert_array_equal(readmatrix("a.xlsx"), [[1, nan], [np.inf, 0.1]])


def test_write_modes_of_a_workbook():
    writematrix(np.ones((2, 2)), "a.xlsx")
    writematrix([[7]], "a.xlsx")
    writematrix([[8, 9]], "a.xlsx", WriteMode="append")
    writematrix([[5]], "a.xlsx", Sheet=3)
    assert readmatrix("a.xlsx").tolist() == [[7, 1], [1, 1], [8, 9]]
    writematrix([[6]], "a.xlsx", WriteMode="overwritesheet")
    assert [readmatrix("a.xlsx", Sheet=sheet).tolist() for sheet in (1, 3)] == [[[6]], [[5]]]
    writematrix([[7]], "a.xlsx", WriteMode="replacefile")
    assert openpyxl.load_workbook("a.xlsx").sheetnames == ["Sheet1"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: load("old.mat", "Y"), "no variable 'Y'. It has X"),
        (lambda: load(3), "file name"),
        (lambda: readmatrix("C:\new.csv"), "Windows path"),
        (lambda: readmatrix(BEER_FILE, Range="B"), "not a range"),
        (lambda: readmatrix(BEER_FILE, Range="Z1:Z9"), "nothing in the rows"),
        (lambda: readmatrix(BEER_FILE, Sheet="x"), "not a workbook"),
        (lambda: readmatrix(BEER_FILE, Delimiter="ab"), "delimiter"),
        (lambda: readmatrix(BEER_FILE, DecimalSeparator=";"), "decimal mark"),
        (lambda: readmatrix("old.mat", Range="A1"), "variables"),
        (lambda: save("old.mat"), "Name the variables"),
        (lambda: save("old.mat", np.eye(2)), "X=X"),
        (lambda: save("old.mat", "-append", Y=1), "to add to a file"),
        (lambda: save("old.mat", _x=1), "_x is not a name"),
        (lambda: save("old.mat", f={"g": print}), r"f\.g is a builtin"),
        (lambda: save("a.csv", X=1), "writematrix"),
        (lambda: writematrix([[1]], "a.ods"), r"\.xlsx"),
        (lambda: writematrix([[1]], "a.xlsx", Sheet="a/b"), "sheet's name"),
        (lambda: writematrix([[1]], "none/a.csv"), "no folder"),
        (lambda: writematrix([["a"]], "a.csv"), "real numbers"),
        (lambda: writetable(np.eye(2), "a.csv"), "use writematrix"),
        (lambda: writetable({"a": [1, 2], "b": [1, 2, 3]}, "a.csv"), "one length"),
        (lambda: writetable({"a": ["北"]}, "a.csv", Encoding="cp1252"), "another Encoding"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_folder_as_it_was(call, message):
    save("old.mat", X=1)
    before = Path("old.mat").read_bytes()
    with pytest.raises(InputError, match=message):
        call()
    assert os.listdir() == ["old.mat"] and Path("old.mat").read_bytes() == before


@pytest.mark.parametrize("name", ["fisheriris", "fisheriris.mat"])
def test_the_irises_need_no_file_and_yield_to_one(name):
    script = {"load": load}
    exec(f"load({name!r})", script)
    meas, species = script["meas"], script["species"]
    assert meas[species == "virginica", :].mean(axis=0).round(3).tolist() == [
        6.588,
        2.974,
        5.552,
        2.026,
    ]
    assert list(load(name, "sp*")) == ["species"]
    with pytest.raises(InputError, match="It has meas, species"):
        load(name, "X")
    save(name, meas=[[1, 2]])
    assert load(name).meas.tolist() == [[1, 2]]


@pytest.mark.parametrize("shape", [(3, 1), (1, 3)])
def test_a_vector_of_texts_picks_rows(shape):
    names = np.array(["a", "b", "a"], object).reshape(shape)
    save("a.mat", X=np.eye(3), names=names, s={"names": names}, grid=np.tile(names, shape[::-1]))
    S = load("a.mat")
    assert S.X[S.names == "b"].tolist() == S.X[S.s.names == "b"].tolist() == [[0, 1, 0]]
    assert S.grid.shape == (3, 3)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_a_table_comes_back_as_it_was_written(name):
    when = pd.to_datetime(["2024-01-31", None, "2024-03-02 10:30"], format="ISO8601")
    T = pd.DataFrame({"省份": ["北京", 'a, "b"', ""], "x": [0.1, nan, -3], "when": when})
    writetable(T, name)
    found = readtable(name).astype({"when": T.when.dtype})
    pd.testing.assert_frame_equal(found, T, check_dtype=False)


def test_writetable_text():
    T = pd.DataFrame({"n": pd.array([1, None]), "ok": [True, False], "s": np.float32([0.1, 2])})
    writetable(T.set_axis(["=A1", "b"]), "a", "WriteRowNames", True, "Delimiter", "semi")
    more = {"Row": "c", "n": 10**17 + 1, "ok": [[1]], "s": [0.5]}
    writetable(more, "a", Delimiter=";", WriteMode="append")
    lines = ["\ufeffRow;n;ok;s", "'=A1;1;1;0.1", "b;NaN;0;2", "c;100000000000000001;1;0.5"]
    assert Path("a.txt").read_text("utf-8").splitlines() == lines


def test_writetable_keeps_text_as_text_in_a_workbook():
    T = {"code": ["000651", "=1+1"], "id": [10**17 + 1, 7], "k": pd.Categorical(["u", None])}
    writetable(T, "a.xlsx", Range="B2", WriteVariableNames=False)
    cells = openpyxl.load_workbook("a.xlsx").active["B2:D3"]
    expected = [["000651", "100000000000000001", "u"], ["=1+1", 7, None]]
    assert [[cell.value for cell in row] for row in cells] == expected
    assert cells[1][0].data_type == "s"


def test_writetable_does_not_mix_encodings():
    writetable({"省": ["北京"]}, "a.csv", Encoding="gbk")
    with pytest.raises(InputError, match="Encoding"):
        writetable({"省": ["上海"]}, "a.csv", WriteMode="append")
    writetable({"省": ["上海"]}, "a.csv", WriteMode="append", Encoding="gbk")
    assert Path("a.csv").read_text("gbk").split() == ["省", "北京", "上海"]


@pytest.mark.parametrize("day", ["2020/1/5 0:00", "2020年1月5日", "2020/01/05 12:00:00 AM"])
def test_dates_that_start_with_the_year(tmp_path, day):
    (tmp_path / "a.csv").write_text(f"day,x\n{day},1\n,2\n{day},3\n", encoding="utf-8")
    days = readtable(tmp_path / "a.csv").day
    assert list(map(str, days)) == ["2020-01-05 00:00:00", "NaT", "2020-01-05 00:00:00"]
