"""What is written reads back the same, and writing loses nothing else."""

import errno
import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from matclust import (
    InputError,
    MatclustWarning,
    linkage,
    load,
    pdist,
    readmatrix,
    readtable,
    save,
    writematrix,
    writetable,
    xlsread,
    xlswrite,
)

nan = np.nan


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,,2\n4,,5\n", [[1, nan, 2], [4, nan, 5]]),
        ("1,2\n,\n4,5\n,\n", [[1, 2], [nan, nan], [4, 5]]),
        ("1,2,\n\n4,5,\n", [[1, 2], [4, 5]]),
        (",1\n,2\n", [[nan, 1], [nan, 2]]),
        ("1,2,3\n5\n6\n7\n", [[1, 2, 3], [5, nan, nan], [6, nan, nan], [7, nan, nan]]),
        ("5\n6\n7\n1;2\n", [[5, nan], [6, nan], [7, nan], [1, 2]]),
        ("x,,y\n1,,2\n,,\n3,,4\n", [[1, nan, 2], [nan] * 3, [3, nan, 4]]),
    ],
)
def test_blanks_in_text_keep_their_places(folder, text, expected):
    (folder / "a.csv").write_text(text)
    for found in (readmatrix("a.csv"), load("a.csv"), readtable("a.csv")):
        assert_array_equal(found, expected)


def test_a_blank_row_in_the_middle_of_a_long_file(folder):
    (folder / "a.csv").write_text("1.5,2\n" * 30_000 + ",\n" + "3,4\n" * 30_000)
    assert np.flatnonzero(np.isnan(readmatrix("a.csv")[:, 0])).tolist() == [30_000]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "sheet 2"])
def test_any_pattern_of_gaps_reads_back(name):
    rng = np.random.default_rng(0)
    options = {"Sheet": 2, "WriteMode": "overwritesheet"} if name == "sheet 2" else {}
    name = "a.xlsx" if options else name
    for _ in range(40):
        X = rng.normal(size=rng.integers(1, 7, 2)) * 10.0 ** rng.integers(-20, 20)
        X[rng.random(X.shape) < rng.choice([0, 0.3, 0.8])] = nan
        X[rng.random(X.shape) < 0.03] = -np.inf
        writematrix(X, name, **(options or {"WriteMode": "replacefile"}))
        assert_array_equal(readmatrix(name, Sheet=options.get("Sheet", 1)), X)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_text_reads_back(name):
    texts = ["-", "=1+1", "'=1", "+44 a", "@me", "'tis", "#1", "% fat", "a,b", 'a "b"', "NA"]
    table = {"-name": texts, "x": [nan, *range(9), nan], "y": [nan] * 11}
    writetable(table, name)
    found = readtable(name)
    assert list(found) == list(table) and found["-name"].tolist() == texts
    assert_array_equal(found.x, table["x"])


@pytest.mark.parametrize("name", ["a.mat", "a.csv", "a.xlsx"])
def test_a_vector_means_the_same_to_linkage_after_saving(name):
    def saved(vector):
        if name == "a.mat":
            save(name, y=vector)
            return load(name).y
        writematrix(vector, name, WriteMode="replacefile")
        return readmatrix(name)

    X = np.random.default_rng(0).normal(9, size=(21, 3))
    for y in (pdist(X), pdist(X) ** 2, [662, 877, 255]):
        assert_array_equal(linkage(saved(y)), linkage(y))
    for column in (X[:, 0], np.asfortranarray(X)[:, 0], np.arange(21) % 3 + 1):
        assert saved(column).shape == (21, 1)


def fancy_workbook(shape=False):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet("data")
        sheet.write_row("A1", [1, 2], book.add_format({"bold": True}))
        sheet.write_formula("C1", "=A1+B1", None, 3)
        sheet.write_formula("D1", '="a"&"<"', None, "a<")
        sheet.write_comment("A1", "a note")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=data!$A$1:$B$1"})
        sheet.insert_chart("F1", chart)
        if shape:
            sheet.insert_textbox("F20", "Read me")


def test_a_workbook_keeps_what_else_is_in_it():
    fancy_workbook()
    xlswrite("a.xlsx", [["=name", 0.1 + 0.2], ["b", None]], "结果", "B2")
    writematrix([1, 2], "a.xlsx", Range="A2:B2")
    [_, _, raw] = xlsread("a.xlsx", "A1:D2")
    assert raw[0].tolist() == [1, 2, 3, "a<"] and raw[1, :2].tolist() == [1, 2]
    assert xlsread("a.xlsx", 2).tolist() == [[0.1 + 0.2]]
    book = openpyxl.load_workbook("a.xlsx")
    first = book["data"]["A1"]
    assert (first.font.bold, first.comment.text) == (True, "a note")
    assert (book["data"]["C1"].value, book["结果"]["B2"].data_type) == ("=A1+B1", "s")
    with zipfile.ZipFile("a.xlsx") as archive:
        assert "xl/charts/chart1.xml" in archive.namelist()
    with pytest.warns(MatclustWarning, match="keep their old values"):
        writematrix([[5]], "a.xlsx")


def test_a_workbook_that_would_lose_a_shape_is_left_alone(folder):
    fancy_workbook(shape=True)
    before = (folder / "a.xlsx").read_bytes()
    with pytest.raises(InputError, match="cannot be kept"):
        xlswrite("a.xlsx", [[1]], 2)
    [status, message] = xlswrite("a.xlsx", [[1]], 2)
    assert (status, message.identifier) == (False, "matclust:WorkbookExists")
    assert (folder / "a.xlsx").read_bytes() == before


def test_xlswrite_names():
    xlswrite("a", np.eye(2))
    with pytest.warns(MatclustWarning, match="in the .xlsx format"):
        xlswrite("b.xls", np.eye(2))
    xlswrite("b.xls", [[7]], 1, "B1")
    assert (xlsread("a").tolist(), xlsread("b.xls").tolist()) == (
        [[1, 0], [0, 1]],
        [[1, 7], [0, 1]],
    )


FULL_DISK = """
import os, resource, signal
import numpy as np
from matclust import *
X = np.random.default_rng(0).random((3000, 5))
writematrix([[1]], 'old.xlsx')
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
for write in (lambda: writematrix(X, 'a.xlsx'), lambda: writematrix(X, 'old.xlsx', Sheet=2),
              lambda: writematrix(X, 'a.csv'), lambda: save('a', X=X),
              lambda: save('a', '-v7.3', X=X)):
    try:
        write()
    except InputError as error:
        print(error.identifier)
print(os.listdir(), readmatrix('old.xlsx'))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
def test_a_full_disk_is_one_error_and_leaves_nothing(folder):
    paths = {"TMPDIR": str(folder), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-B", "-c", FULL_DISK]
    ran = subprocess.run(command, capture_output=True, text=True, env=os.environ | paths)
    assert (ran.stdout, ran.stderr) == ("matclust:CannotWrite\n" * 5 + "['old.xlsx'] [[1.]]\n", "")


def test_what_a_killed_writer_left_is_cleared(folder):
    (folder / ".a.csv.matclust-999999999-0.csv").write_text("1")
    writematrix([[1]], "a.csv")
    assert os.listdir() == ["a.csv"]


def test_windows_refusing_a_backslashed_name_gives_the_hint(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("matclust.io._access.open", refuse, raising=False)
    for call in (readmatrix, lambda path: writematrix([[1]], path)):
        with pytest.raises(InputError, match="Windows path"):
            call("C:\new.csv")


def test_load_sets_variables_under_ipythons_time():
    save("a.mat", X=1)
    for line, is_set in (("load('a.mat')", True), ("load('a.mat').X", False)):
        names = {"load": load}
        shown = eval(compile(line, "<timed eval>", "eval"), names)
        assert shown is not None and ("X" in names) is is_set


@pytest.mark.parametrize("sheet", ["Sheet2", "结果"])
def test_xlswrite_to_the_first_sheet_spares_a_named_one(tmp_path, sheet):
    file = tmp_path / "a.xlsx"
    xlswrite(file, [[1, 2]], sheet)
    assert xlsread(file).tolist() == [[1, 2]]
    xlswrite(file, [[9, 9]])
    assert openpyxl.load_workbook(file).sheetnames == ["Sheet1", sheet]
    assert xlsread(file, sheet).tolist() == [[1, 2]]


def test_a_column_of_a_loaded_matrix_is_not_taken_for_distances(tmp_path):
    save(tmp_path / "a.mat", X=np.random.default_rng(0).random((28, 3)))
    X = load(tmp_path / "a.mat").X
    with pytest.raises(InputError, match="column of a table"):
        linkage(X[:, 0])
    X[0, 0] = 5
    assert X[0, 0] == 5


def test_a_sheets_text_with_a_leading_zero_stays_text(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in (["id", "x", "y"], ["01", "1.5", 2], ["02", "0.5", 4], ["10", "0", 6]):
        book.active.append(row)
    book.save(file)
    assert readtable(file)["id"].tolist() == ["01", "02", "10"]
    [num, _, raw] = xlsread(file)
    assert num.tolist() == xlsread(file).tolist() == [[1.5, 2], [0.5, 4], [0, 6]]
    assert raw[1, 0] == "01"
    assert readmatrix(file)[:, 0].tolist() == [1, 2, 10]


def test_a_range_does_not_move_which_column_has_leading_zeros(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in (["x", "id", "y"], [1.5, "01", 2], [0.5, "02", 4]):
        book.active.append(row)
    book.save(file)
    found = readtable(file, Range="B1:C3")
    assert found.to_dict("list") == {"id": ["01", "02"], "y": [2, 4]}
    assert xlsread(file, "B1:C3").tolist() == [[2], [4]]
