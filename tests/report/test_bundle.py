import csv
import html
import io
import re

import docx
import numpy as np
import openpyxl
import pytest
from PIL import Image
from scipy.io import loadmat
from scipy.stats import f_oneway

from matclust import cluster, mscript, pdist, zscore
from matclust.cli.clustering import find_method
from matclust.datasets import BEER_FILE, beers
from matclust.report.sections import figures as pictures
from matclust.report.writers import bundle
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
Image.new("L", (4, 3)).save(_file := io.BytesIO(), "png")
BLANK = _file.getvalue()
BOTH = pytest.mark.parametrize("command", ["hier", "kmeans"])


@pytest.fixture
def undrawn(monkeypatch):
    """Build the figures but skip their rendering, which takes most of a report's time."""
    monkeypatch.setattr(pictures, "png", lambda figure: BLANK)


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
    assert found["files"] == [*bundle.FILES, *find_method(command).pictures]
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
    for name in found["files"][5:]:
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

    monkeypatch.setattr(bundle, "write_sheets", full)
    assert "No space left" in refusal("hier", BEER_FILE, "--out", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_table_too_long_for_a_sheet_gets_the_other_files(tmp_path, monkeypatch, undrawn):
    monkeypatch.setattr("matclust.io._workbook.SHEET_ROWS", 20)
    assert "only a .csv" in printed("hier", BEER_FILE, "--out", tmp_path)
    assert (tmp_path / "clusters.csv").exists()


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (20, "hier -k 2-4 --scale minmax"),
        (20, "hier --cutoff 0.9 --method complete --metric minkowski --exponent 3"),
        (20, "hier --variables --metric abscorrelation --lang zh"),
        (70, "hier --raw --method ward -k 40 --fill median"),
        (70, "hier --variables -k 1"),
        (20, "kmeans --seed 5 --replicates 2 --drop-rows 1-3"),
        (20, "kmeans --variables --metric correlation -k 2 --replicates 1"),
        (70, "kmeans --metric cityblock -k 6 --replicates 1 --lang zh"),
        (20, "kmedoids --metric abscorrelation --seed 2"),
        (70, "dbscan --metric cityblock --lang zh"),
        (70, "gmm -k 3 --replicates 1"),
        (20, "fcm -k 2-3 --fuzziness 1.5 --lang zh"),
    ],
)
def test_both_scripts_give_the_same_labels(tmp_path, monkeypatch, undrawn, rows, line):
    X = np.random.default_rng(1).normal(size=(rows, 5))
    X[3, 2] = np.nan
    command, *options = line.split()
    found = result(command, named_table(tmp_path / "a.csv", X), *options, "--out", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(script(tmp_path, "python"), in_python := {})
    (tmp_path / "repeat.m").write_text(script(tmp_path, "matlab"), encoding="utf-8")
    for space in (in_python, mscript.run("repeat.m")):
        labels = space["T" if command == "hier" else "idx"]
        assert labels.ravel().tolist() == [label for label in found["labels"] if label]


@pytest.mark.parametrize(("rows", "k", "leaves"), [(50, 3, 0), (90, 3, 30), (90, 45, 45)])
def test_the_scripts_draw_the_leaves_that_the_report_does(tmp_path, monkeypatch, rows, k, leaves):
    drawn = []
    monkeypatch.setattr(pictures, "png", lambda figure: drawn.append(figure) or BLANK)
    printed("hier", named_table(tmp_path / "a.csv", blobs(rows)[0]), "-k", k, "--out", tmp_path)
    assert len(drawn[0].axes[0].get_yticks()) == (leaves or rows)
    assert f"dendrogram(Z, {leaves}," in script(tmp_path, "matlab")


def test_the_table_of_k_has_every_k_that_was_tried(tmp_path, undrawn):
    file = named_table(tmp_path / "a.csv", blobs(130, 13)[0])
    told = printed("hier", file, "--out", tmp_path)
    sheet = openpyxl.load_workbook(tmp_path / "clusters.xlsx")["Number of clusters"]
    ks = [row[0] for row in sheet.values if isinstance(row[0], int)]
    assert "k = 13, which" in told and f"among k = 2 to {ks[-1]}." in told
    assert ks == list(range(2, ks[-1] + 1))


def test_a_range_of_k_and_the_reports_tables_in_the_workbook(tmp_path, undrawn):
    found = result("hier", BEER_FILE, "-k", "2-4", "--out", tmp_path)
    header, *rows = sheets(tmp_path)[0]
    assert header[-4:] == ["cluster_2", "cluster_3", "cluster_4", "cluster"]
    saved = loadmat(tmp_path / "result.mat")["memberships"]
    for column, k in enumerate((2, 3, 4)):
        expected = cluster(found["Z"], k).tolist()
        assert [int(row[column - 4]) for row in rows] == expected == found["memberships"][str(k)]
        assert saved[:, column].tolist() == expected
    book = openpyxl.load_workbook(tmp_path / "clusters.xlsx")
    assert {"Schedule", "Linkages", "ANOVA", "Distances"} < set(book.sheetnames)
    groups = [BEERS[np.array(found["labels"]) == label, 0] for label in range(1, 5)]
    assert list(book["ANOVA"].values)[1][-2:] == pytest.approx(tuple(f_oneway(*groups)))
    first = groups[0]
    assert book["ANOVA"]["B2"].value == f"{first.mean():.1f} ± {first.std(ddof=1):.1f}"
    assert book["Distances"]["B3"].value == pytest.approx(pdist(zscore(BEERS))[0])
    assert result("hier", tmp_path / "clusters.csv")["Z"] == found["Z"]


def test_the_document_has_what_the_page_has(tmp_path, undrawn):
    printed("hier", awkward_table(tmp_path / "a.csv"), "--lang", "zh", "--out", tmp_path)
    document, text = docx.Document(tmp_path / "report.docx"), page(tmp_path)
    headings = [p.text.split()[1] for p in document.paragraphs if p.style.name == "Heading 1"]
    assert headings == re.findall("</span> (.*)</h2>", text) and "结论" in headings
    cells = [cell.text for t in document.tables for row in t.rows for cell in row.cells]
    on_page = re.findall("<t[dh](?: [^>]*)?>(.*?)</t[dh]>", text, re.S)
    plain = [html.unescape(re.sub("<.*?>", "", cell)) for cell in on_page]
    assert [cell.removeprefix("●") for cell in cells] == plain
    assert AWKWARD_NAMES[0] in cells and "=1+1" in cells
    assert {t.style.name for t in document.tables} == {"Three-line Table"}
    assert len(document.inline_shapes) == text.count("<img ") == 3
    assert len(document.element.xpath("//m:oMath")) == text.count("<math") == 4
    assert 'w:eastAsia="宋体"' in document.styles["Body Text"].element.xml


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


def test_matlab_is_given_a_logical_where_it_needs_one(tmp_path, undrawn):
    printed("gmm", BEER_FILE, "-k", 2, "--covariance", "shared", "--out", tmp_path)
    assert "'SharedCovariance', true," in script(tmp_path, "matlab")
