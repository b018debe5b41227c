import html
import re

import numpy as np
import pytest

from matclust import linkage, pdist, squareform, zscore
from tests.cli.running import blobs, named_table, printed, refusal, result, table

NAMES = list("abcdef")
D = squareform(pdist(blobs(6)[0]).round(2))
R = np.corrcoef(np.random.default_rng(1).normal(size=(6, 9))).round(3)
BELOW, ON = np.tri(6, k=-1, dtype=bool), np.eye(6, dtype=bool)


def pairs(folder, matrix, names=NAMES, corner=""):
    rows = ([name, *row] for name, row in zip(names, matrix.tolist(), strict=True))
    return table(folder / "a.csv", [corner, *names], rows)


def without(matrix, cells, filler=""):
    return np.where(cells, filler, matrix.astype(object))


@pytest.mark.parametrize(
    "matrix",
    [
        D,
        np.tril(D),
        np.triu(D),
        without(D, BELOW),
        without(D, BELOW.T),
        without(D, ON, "-"),
        without(D, ~BELOW),
        without(D, ~BELOW.T),
    ],
)
@pytest.mark.parametrize("names", [NAMES, list("123456")])
def test_distances_as_people_type_them(tmp_path, matrix, names):
    found = result("hier", pairs(tmp_path, matrix, names))
    assert found["Z"] == linkage(squareform(D), "average").tolist()
    assert (found["names"], found["metric"], found["standardised"]) == (names, "given", False)


def test_sorted_rows_are_matched_to_their_columns_by_name(tmp_path):
    order = [3, 0, 5, 1, 2, 4]
    rows = [[NAMES[at], 7.5 * at, *D[at]] for at in order]
    found = result("hier", table(tmp_path / "a.csv", ["", "size", *NAMES], rows))
    assert found["Z"] == linkage(squareform(D[np.ix_(order, order)]), "average").tolist()


def test_a_bare_triangle_whose_first_column_counts_up(tmp_path):
    (file := tmp_path / "a.txt").write_text("0\n1 0\n2 4 0\n3 7 5 0\n")
    assert result("hier", file, "--method", "single")["Z"] == [[1, 2, 1], [3, 5, 2], [4, 6, 3]]


@pytest.mark.parametrize("matrix", [R, without(R, BELOW.T), np.tril(R)])
def test_correlations(tmp_path, matrix):
    file = pairs(tmp_path, matrix)
    assert result("hier", file)["Z"] == linkage(squareform(1 - R), "average").tolist()
    absolute = result("hier", file, "--metric", "abscorrelation", "--variables")
    assert absolute["Z"] == linkage(squareform(1 - abs(R)), "average").tolist()


def test_a_cluster_is_described_by_its_pairs(tmp_path):
    found = result("hier", pairs(tmp_path, D), "-k", 3)
    first = found["profiles"][found["labels"][0] - 1]
    assert float(first.split()[2]) == D[0, 3]


@pytest.mark.parametrize(
    ("matrix", "words"),
    [
        (without(D, np.outer(ON[3], ON[1]), 77), "For 'd' and 'b' it has 77, but across"),
        (without(D, BELOW.T | np.outer(ON[3], ON[1])), "For 'd' and 'b' it has no value"),
        (-D, "0 or more"),
        (D + ON, "from -1 to 1"),
        (4 * R, "its diagonal"),
        (without(R, ON), "its diagonal"),
        (without(D + 3, BELOW.T), "its diagonal"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, matrix, words):
    assert words in refusal("hier", pairs(tmp_path, matrix))


@pytest.mark.parametrize("rows", [D[1:], D[1:, :-1]])
def test_a_triangle_that_lacks_its_first_row_is_refused(tmp_path, rows):
    triangle = without(rows, ~np.tri(*rows.shape, k=rows.shape[1] - 5, dtype=bool))
    assert "its diagonal" in refusal("hier", named_table(tmp_path / "a.csv", triangle))


def test_what_needs_measurements(tmp_path):
    file = pairs(tmp_path, D)
    assert "Use matclust hier" in refusal("kmeans", file)
    assert "nothing to measure" in refusal("hier", file, "--metric", "cosine")
    assert result("hier", file, "--as-data")["Z"] == linkage(zscore(D), "ward").tolist()


def test_a_square_of_measurements_is_data(tmp_path):
    assert result("hier", named_table(tmp_path / "a.csv", blobs(6, p=6)[0]))["standardised"]


@pytest.mark.parametrize("matrix", [D, R])
def test_the_report_and_its_table_repeat_the_run(tmp_path, matrix):
    found = result("hier", pairs(tmp_path, matrix), "--out", tmp_path, "--lang", "zh")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    code = html.unescape(re.search('"language-python">(.*?)dendrogram', page, re.S)[1])
    exec(code, script := {})
    assert script["T"].tolist() == found["labels"] and 'id="profiles"' not in page
    assert result("hier", tmp_path / "clusters.csv")["Z"] == found["Z"]
    assert "is read as the" in printed("hier", tmp_path / "clusters.xlsx")
