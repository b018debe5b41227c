import csv
import html
import re

import numpy as np
import openpyxl
import pytest
from scipy.io import loadmat

from matclust import zscore
from matclust.datasets import BEER_FILE, beers
from matclust.io import _workbook as write
from matclust.report import figures as pictures
from matclust.report.bundle import file_names
from tests.cli.running import (
    AWKWARD_NAMES,
    awkward_table,
    blobs,
    named_table,
    printed,
    refusal,
    result,
    table,
)

NAMES, VARIABLES, BEERS = beers()
BOTH = pytest.mark.parametrize("command", ["hier", "kmeans"])


@pytest.fixture
def undrawn(monkeypatch):
    """Build the figures but skip their rendering, which takes most of a report's time."""
    monkeypatch.setattr(pictures, "png", lambda figure: b"")


def page(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def script(folder, language):
    return html.unescape(re.search(f'"language-{language}">(.*?)</code>', page(folder), re.S)[1])


def sheets(folder):
    with open(folder / "clusters.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file)), openpyxl.load_workbook(folder / "clusters.xlsx").active


@BOTH
def test_the_files(tmp_path, command):
    rows = [[n, name, *row] for n, (name, row) in enumerate(zip(NAMES, BEERS, strict=True), 1)]
    file = table(tmp_path / "a.csv", ["no", "name", *VARIABLES], [*rows, [21, "?!", 1, "", 1, 1]])
    found = result(command, file, "--out", tmp_path)
    assert found["files"] == file_names(command)
    assert (tmp_path / "clusters.csv").read_bytes().startswith(b"\xef\xbb\xbfno,name,")
    text, sheet = sheets(tmp_path)
    assert [row[-1] for row in text] == ["cluster", *(str(n or "") for n in found["labels"])]
    assert [row[-1] for row in sheet.values] == ["cluster", *found["labels"]]
    assert list(sheet.values)[1][:-1] == (1, "Budweiser", 144, 15, 4.7, 0.43)
    saved, (shape, labels) = loadmat(tmp_path / "result.mat"), ("Z", "T")
    if command == "kmeans":
        shape, labels = "C", "idx"
    assert np.array_equal(saved["X"], zscore(BEERS)) and np.array_equal(saved["data"], BEERS)
    assert saved["rows"].ravel().tolist() == list(range(1, 21))
    assert saved[shape].tolist() == found[shape]
    assert saved[labels].tolist() == [[label] for label in found["labels"][:20]]
    for name in found["files"][4:]:
        assert (tmp_path / name).read_bytes().startswith(b"\x89PNG")
    assert not re.search(r'(src|href)="(?!data:|#)|url\(|<script|<link', page(tmp_path))
    assert str(tmp_path) not in page(tmp_path)


def test_its_own_table_gives_the_same_clusters_and_is_not_replaced(tmp_path, undrawn):
    first, own = result("hier", BEER_FILE, "--out", tmp_path), tmp_path / "clusters.csv"
    assert "is the input" in refusal("hier", own, "--out", tmp_path)
    assert result("hier", own, "--out", tmp_path / "again")["Z"] == first["Z"]
    assert sheets(tmp_path / "again")[0][0][-2:] == ["cluster", "cluster_1"]


def test_a_full_disk_leaves_nothing(tmp_path, monkeypatch, undrawn):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(write, "write_sheets", full)
    assert "No space left" in refusal("hier", BEER_FILE, "--out", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_table_too_long_for_a_sheet_gets_the_other_files(tmp_path, monkeypatch, undrawn):
    monkeypatch.setattr(write, "SHEET_ROWS", 20)
    assert "only a .csv" in printed("hier", BEER_FILE, "--out", tmp_path)
    assert (tmp_path / "clusters.csv").exists()


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (20, "hier"),
        (20, "hier --cutoff 0.9 --method complete --metric minkowski --exponent 3"),
        (20, "hier --variables --metric abscorrelation --lang zh"),
        (70, "hier --raw --method ward -k 40"),
        (70, "hier --variables -k 1"),
        (20, "kmeans --seed 5 --replicates 2"),
        (20, "kmeans --variables --metric correlation -k 2 --replicates 1"),
        (70, "kmeans --metric cityblock -k 6 --replicates 1 --lang zh"),
    ],
)
def test_the_python_lines_give_the_same_labels(tmp_path, monkeypatch, undrawn, rows, line):
    X = np.random.default_rng(1).normal(size=(rows, 5))
    X[3, 2] = np.nan
    command, *options = line.split()
    found = result(command, named_table(tmp_path / "a.csv", X), *options, "--out", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(script(tmp_path, "python"), space := {})
    labels = space["T" if command == "hier" else "idx"]
    assert labels.tolist() == [label for label in found["labels"] if label]


@BOTH
def test_awkward_names_stay_text(tmp_path, capsys, command):
    found = result(command, awkward_table(tmp_path / "a.csv"), "--out", tmp_path)
    assert found["names"] == AWKWARD_NAMES
    assert not re.search("<script|<img src=x|<b>who|<i>|\x1b", page(tmp_path))
    exec(script(tmp_path, "python"), space := {})
    assert (space["names"], capsys.readouterr().out) == (AWKWARD_NAMES, "")
    listed = re.search(r"^names = \{(.*?)\};$", script(tmp_path, "matlab"), re.S | re.M)[1]
    texts = [text.replace("''", "'") for text in re.findall("'((?:[^'\n]|'')*)'", listed)]
    assert texts == [name.replace("\n", " ").replace("\x1b", r"\x1b") for name in AWKWARD_NAMES]
    text, sheet = sheets(tmp_path)
    assert not [cell for row in text for cell in row if cell.startswith(("=", "@"))]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert sheet["A3"].value == "=1+1"


@BOTH
@pytest.mark.parametrize(
    ("X", "options"),
    [
        (np.array([[0.5], [4]]), ""),
        (np.array([[0.5], [4], [4], [9]]), "-k 1"),
        (np.array([[0.5, 1], [4, 1], [9, 1]]), "-k 3"),
        (np.array([[0, 1, 1], [1, 0, 0]] * 3), "--metric hamming"),
        (blobs(9)[0] * 1e100, "--raw"),
        (blobs(9)[0] * 1e-100, "--raw"),
        (blobs(6, p=45)[0], "-k 2"),
        (blobs(33)[0], "-k 32"),
    ],
)
def test_odd_tables_get_a_report(tmp_path, undrawn, command, X, options):
    few = ["--replicates", 1] * (command == "kmeans")
    file = named_table(tmp_path / "a.csv", X)
    printed(command, file, *options.split(), *few, "--out", tmp_path)
    assert not re.search(r"\b(nan|inf|None)\b", page(tmp_path))
