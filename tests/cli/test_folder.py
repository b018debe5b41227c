import os

import pytest

from matclust.cli.folder import RECORD, output_folder
from matclust.errors import InputError


def write(folder, text="new", names=("a.csv", "b.png"), source="input.csv"):
    with output_folder(str(folder), names, str(source)) as scratch:
        for name in names:
            (scratch / name).write_text(text)


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir() if file.name != RECORD}


def test_a_second_run_replaces_all_of_the_first_and_nothing_else(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    write(tmp_path, "old")
    write(tmp_path, names=("a.csv", "c.png"))
    assert contents(tmp_path) == {"mine.txt": "mine", "a.csv": "new", "c.png": "new"}


@pytest.mark.parametrize("name", ["a.csv", "A.CSV", RECORD])
def test_a_strangers_file_is_refused_before_the_work(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="was not written by matclust"):
        output_folder(str(tmp_path), ["a.csv"], "input.csv").__enter__()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "mine")]


def test_a_file_edited_since_is_the_users(tmp_path):
    write(tmp_path, "old")
    (tmp_path / "b.png").write_text("edited")
    with pytest.raises(InputError, match="has been changed"):
        write(tmp_path)
    write(tmp_path, names=["a.csv"])
    assert contents(tmp_path) == {"a.csv": "new", "b.png": "edited"}


def test_the_input_stays_even_if_an_earlier_run_wrote_it(tmp_path):
    write(tmp_path, "old")
    with pytest.raises(InputError, match="is the input"):
        write(tmp_path, source=tmp_path / "." / "a.csv")
    write(tmp_path, names=["b.png"], source=tmp_path / "a.csv")
    assert contents(tmp_path) == {"a.csv": "old", "b.png": "new"}


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    with pytest.raises(InputError), output_folder(str(tmp_path), ["a.csv"], "in") as scratch:
        (scratch / "a.csv").write_text("new")
        (tmp_path / "a.csv").write_text("mine")
    assert contents(tmp_path) == {"a.csv": "mine"}


def test_a_folder_of_parts_is_replaced_whole(tmp_path):
    for part in ("old", "new"):
        with output_folder(str(tmp_path), ["labels"], "input") as scratch:
            (scratch / "labels").mkdir()
            (scratch / "labels" / part).write_text(part)
    assert contents(tmp_path / "labels") == {"new": "new"}


@pytest.mark.parametrize("failing", range(6))
def test_a_file_that_is_open_elsewhere_leaves_the_last_run_whole(tmp_path, monkeypatch, failing):
    write(tmp_path, "old")
    rename, calls = os.rename, iter(range(99))

    def locked(*paths):
        if next(calls) == failing:
            raise PermissionError(13, "in use")
        rename(*paths)

    monkeypatch.setattr(os, "rename", locked)
    with pytest.raises(InputError, match="open in a program such as Excel"):
        write(tmp_path)
    assert contents(tmp_path) == {"a.csv": "old", "b.png": "old"}
    write(tmp_path)
    assert contents(tmp_path) == {"a.csv": "new", "b.png": "new"}


def test_a_failure_takes_its_new_folders_away(tmp_path):
    with pytest.raises(ZeroDivisionError), output_folder(str(tmp_path / "a/b"), ["c"], "in") as new:
        (new / "c").write_text(str(1 / 0))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("below", ["", "inner"])
def test_a_file_is_no_folder(tmp_path, below):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match=r"is a file|cannot be written"):
        write(tmp_path / "file" / below)
    assert contents(tmp_path) == {"file": "mine"}
