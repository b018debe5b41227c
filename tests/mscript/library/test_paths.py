"""Which files a script finds, and which it may write."""

import io
import os

import pytest

from matclust.mscript import run_code
from matclust.mscript.errors import ScriptError

WRITERS = [
    "fclose(fopen('{}', 'w'))",
    "x = 1; save('{}', 'x')",
    "x = 1; save('{}', 'x', '-ascii')",
    "csvwrite('{}', 1)",
    "writematrix(1, '{}')",
    "xlswrite('{}', 1)",
    "imwrite(1, '{}', 'png')",
    "mkdir('{}')",
]


@pytest.fixture
def work(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def run(code, folder):
    return run_code(code, folder, io.StringIO()).variables()


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["../a.txt", r"..\a.txt", "a.py", "a.PY", "a.bat", ".git/a.txt"])
def test_refuses_other_folders_and_programs(writer, name, work):
    with pytest.raises(ScriptError, match="was not written"):
        run(writer.format(name), work)
    assert files(work.parent) == ["work"]


def test_changing_folder_does_not_widen_where_it_writes(work):
    with pytest.raises(ScriptError, match="only under the working folder"):
        run("cd ..; csvwrite('a.csv', 1)", work)


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_a_link_out_of_the_folder_is_refused(work):
    (work / "link").symlink_to(work.parent)
    with pytest.raises(ScriptError, match="only under the working folder"):
        run("csvwrite('link/a.csv', 1)", work)


def test_a_script_that_stops_leaves_the_old_file(work, capsys):
    (work / "a.txt").write_text("old")
    with pytest.raises(ScriptError):
        run("f = fopen('a.txt', 'w'); fprintf(f, 'half'); error('stop')", work)
    assert (work / "a.txt").read_text() == "old"
    assert "a.txt was not saved" in capsys.readouterr().err


def test_a_file_left_open_is_readable_and_saved(work):
    code = "f = fopen('a.txt', 'w'); fprintf(f, '1\\n'); x = load('a.txt'); fprintf(f, '2\\n');"
    assert run(code, work)["x"] == 1
    assert (work / "a.txt").read_text() == "1\n2\n"


def test_a_missing_absolute_path_is_tried_nearby(work, capsys):
    (work / "Data.txt").write_text("7")
    assert run(r"x = load('Q:\no such\data.TXT');", work)["x"] == 7
    assert "was read instead" in capsys.readouterr().err


def test_writing_to_the_authors_folder_replaces_nothing(work, capsys):
    (work / "a.csv").write_text("7")
    assert run(r"csvwrite('Q:\no such\a.csv', 1); x = csvread('Q:\no such\a.csv');", work)["x"] == 1
    assert (work / "a.csv").read_text() == "7"
    assert "matclust-written" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_in_its_own_encoding(encoding, work):
    (work / "a.txt").write_bytes("北京市 1\r\n上海市 2\r\n黑龙江省 3\r\n".encode(encoding))
    got = run("[n, x] = textread('a.txt', '%s %f'); a = n{1}; b = fgetl(fopen('a.txt'));", work)
    assert (got["a"], got["b"], got["x"].sum()) == ("北京市", "北京市 1", 6)


def test_an_old_workbook_is_copied_and_not_changed(work, outside):
    before = outside("files/iris-excel-xls.xls").read_bytes()
    (work / "a.xls").write_bytes(before)
    found = run(
        "x = xlsread('a.xls'); xlswrite('a.xls', 7, 'new'); xlswrite('a.xls', 8, 'new', 'B1');"
        "same = isequaln(x, xlsread('a.xls')); y = xlsread('a.xls', 'new');",
        work,
    )
    assert found["same"]
    assert found["y"].tolist() == [[7, 8]]
    assert (work / "a.xls").read_bytes() == before


def test_a_named_sheet_of_a_new_workbook_comes_after_sheet1(work):
    found = run(
        "xlswrite('a.xlsx', 1, 'Sheet2'); xlswrite('a.xlsx', 9); x = xlsread('a.xlsx', 2);", work
    )
    assert found["x"] == 1
