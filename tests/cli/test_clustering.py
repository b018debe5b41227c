from datetime import datetime

import numpy as np
import openpyxl
import pytest

from matclust import cluster, kmeans, linkage, rng, zscore
from matclust.datasets import BEER_FILE, beers
from matclust.hierarchy._methods import METHODS
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.report.clustering import plain_metrics
from matclust.report.methods.kmeans import KMeans
from tests.cli.running import (
    awkward_table,
    blobs,
    named_table,
    printed,
    refusal,
    result,
    same_groups,
    table,
)

NAMES, VARIABLES, BEERS = beers()
BOTH = pytest.mark.parametrize("command", ["hier", "kmeans"])


def test_hier_by_default():
    found, Z = result("hier", BEER_FILE), linkage(zscore(BEERS), "ward")
    k = 4  # As the course finds.
    assert (found["names"], found["variables"], found["k"]) == (NAMES, VARIABLES, k)
    assert found["Z"] == Z.tolist()
    assert found["labels"] == cluster(Z, MaxClust=k).tolist()


def test_the_text_says_what_was_done_and_describes_the_clusters():
    text = printed("hier", BEER_FILE, "-k", 4)
    for words in ("20 rows", "“name”", ", ".join(VARIABLES), "z-scored", "Euclidean", "Ward"):
        assert words in text
    assert "very low calories, low sodium, very low alcohol" in text
    assert "\n  Pabst Extra Light, Olympia Gold Light" in text
    assert "离差平方和法" in printed("hier", BEER_FILE, "--lang", "zh")


@pytest.mark.parametrize("method", METHODS)
def test_methods(method):
    Z = linkage(BEERS, method) if method not in ("centroid", "median") else None
    found = result("hier", BEER_FILE, "--raw", "--method", method.upper(), "-k", 3)
    assert found["method"] == method
    assert found["labels"] == cluster(found["Z"], 3).tolist()
    assert Z is None or found["Z"] == Z.tolist()


@pytest.mark.parametrize("metric", plain_metrics())
def test_metrics(metric):
    X = BEERS if metric in ("hamming", "jaccard", "lance") else zscore(BEERS)
    found = result("hier", BEER_FILE, "--metric", metric)
    assert found["Z"] == linkage(X, "ward" if metric == "euclidean" else "average", metric).tolist()
    assert found["standardised"] == (X is not BEERS)
    assert printed("hier", BEER_FILE, "--metric", metric, "--lang", "zh")


def test_the_cutoff_is_a_height():
    found = result("hier", BEER_FILE, "--cutoff", 1.5)
    assert found["k"] == 1 + sum(height > 1.5 for *_, height in found["Z"])


@pytest.mark.parametrize("metric", [name for name in KMEANS_METRICS if name != "hamming"])
def test_kmeans_is_the_seeded_call(metric):
    found = result("kmeans", BEER_FILE, "--metric", metric, "--seed", 7, "--replicates", 3, "-k", 3)
    rng(7)
    [idx, C] = kmeans(zscore(BEERS), 3, Distance=metric, Replicates=3)
    assert (found["labels"], found["C"]) == (idx.tolist(), C.tolist())


def test_kmeans_finds_the_light_beers():
    labels = result("kmeans", BEER_FILE, "--raw", "-k", 2)["labels"]
    assert [n for n, label in enumerate(labels, 1) if label == labels[8]] == [9, 10, 12, 16, 19, 20]


def test_naming_the_chosen_k_changes_nothing():
    chosen = result("kmeans", BEER_FILE)
    assert result("kmeans", BEER_FILE, "-k", chosen["k"])["labels"] == chosen["labels"]


@BOTH
@pytest.mark.parametrize(("n", "k"), [(6, 2), (6, 3), (12, 4), (45, 3), (70, 7), (40, 10)])
def test_clear_groups_are_found(tmp_path, command, n, k):
    X, groups = blobs(n, k, p=k)
    found = result(command, named_table(tmp_path / "a.csv", X))
    assert same_groups(found["labels"], groups)


def test_k_from_a_sample_labels_every_row(tmp_path, monkeypatch):
    monkeypatch.setattr(KMeans, "sample", 40)
    X, groups = blobs(120)
    file = named_table(tmp_path / "a.csv", X)
    assert same_groups(result("kmeans", file)["labels"], groups)
    assert "from a random sample of 4" in printed("kmeans", file)


def test_repeated_ratings_do_not_choose_k_and_their_ties_are_told(tmp_path):
    X = np.random.default_rng(0).integers(1, 6, (200, 4))
    file = named_table(tmp_path / "a.csv", X)
    assert result("hier", file, "--raw")["k"] <= 10
    assert result("hier", file, "--raw", "-k", 3)["depends_on_tie"] is True
    assert "depend on a tie" in printed("hier", file, "--raw", "-k", 3)
    assert result("hier", BEER_FILE)["depends_on_tie"] is False


@BOTH
def test_rows_with_gaps_are_listed_and_do_not_affect_the_rest(tmp_path, command):
    rows = [[name, *row] for name, row in zip(NAMES, BEERS.tolist(), strict=True)]
    rows[3:3] = [["Half known", 999, "", 9, "NA"]]
    file = table(tmp_path / "a.csv", ["name", *VARIABLES], rows)
    found = result(command, file)
    assert (found["labels"].pop(3), found["names"][3], found["skipped"]) == (None, rows[3][0], [4])
    assert found["labels"] == result(command, BEER_FILE)["labels"]
    assert "Half known (line 5, no sodium, cost)" in printed(command, file)


@BOTH
def test_a_cluster_of_most_rows_still_has_a_profile(tmp_path, command):
    rows = [[f"n{row}", 100 + row % 3 + 50 * (row < 2)] for row in range(16)]
    found = result(command, table(tmp_path / "a.csv", ["name", "pay ($)"], rows), "-k", 2)
    assert sorted(found["profiles"]) == ["low pay", "very high pay"]


@BOTH
def test_variables(command):
    found = result(command, BEER_FILE, "--variables", "-k", 3)
    assert found["names"] == VARIABLES
    assert same_groups(found["labels"], [1, 2, 1, 3])
    r = np.corrcoef(BEERS.T)[0, 2]
    assert f"mean correlation {r:.2f} between members" in found["profiles"]


def test_columns_and_names_can_be_chosen():
    found = result("hier", BEER_FILE, "--columns", "cost,2", "--names", "sodium")
    assert (found["variables"], found["names"][:2]) == (["cost", "calories"], ["15", "19"])
    assert found["Z"] == linkage(zscore(BEERS[:, [3, 0]]), "ward").tolist()


def test_a_stray_word_is_named_and_can_be_settled(tmp_path):
    rows = [[name, *row] for name, row in zip(NAMES, BEERS.tolist(), strict=True)]
    rows[6][2] = "lots"
    file = table(tmp_path / "a.csv", ["name", *VARIABLES], rows)
    assert "lots" in refusal("hier", file)
    assert result("hier", file, "--missing", "lots")["skipped"] == [7]
    assert result("hier", file, "--columns", "calories,cost")["skipped"] == []


@pytest.mark.parametrize(("label", "place"), [("全  国", 0), ("全国平均", 20), ("合计", 20)])
def test_a_students_workbook_gives_the_clean_result(tmp_path, label, place):
    rows = [[n, name, *row] for n, (name, row) in enumerate(zip(NAMES, BEERS, strict=True), 1)]
    rows[2][2] = "１５７ "
    rows.insert(place, [None, label, *BEERS.sum(axis=0)])
    rows.insert(9, [99, "新品", 120, "暂缺", "—", 0.5])
    book, day = openpyxl.Workbook(), datetime(2024, 5, 1)
    book.active.append(["表 1 啤酒的成分"])
    book.active.append([])
    book.active.append(["序号", "品牌", "热量（卡）", "钠", "酒精", "价格", "调查日期"])
    for row in (*([*row, day] for row in rows), [], ["注：每 12 盎司。"]):
        book.active.append(row)
    book.save(tmp_path / "作业 1.xlsx")
    found = result("hier", tmp_path / "作业 1.xlsx", "--lang", "zh")
    assert found["Z"] == result("hier", BEER_FILE)["Z"]
    assert found["left_out"] == {"序号": "identifier", "调查日期": "date"}
    assert [found["names"][row - 1] for row in found["skipped"]] == ["新品"]
    assert found["profiles"][1].startswith("热量很低")


def test_labelled_categories_are_left_out_unless_chosen(outside):
    file = outside("files/iris.sav")
    found = result("hier", file)
    assert (len(found["variables"]), found["left_out"]) == (4, {"Species": "category"})
    assert result("hier", file, "--columns", "1-5")["variables"][-1] == "Species"


def test_a_sheet_by_name_or_number(outside):
    file = outside("files/datasets.xlsx")
    assert "Other sheets, not read: chickwts, quakes" in printed("hier", file)
    by_name = result("hier", file, "--sheet", "chickwts")
    assert by_name == result("hier", file, "--sheet", 2)
    assert len(by_name["labels"]) == 71


@BOTH
@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["a", 1.5, 2]], "2 complete rows"),
        ([["a", 1.5, ""], ["b", 2, ""], ["c", 7, 3]], "'y' lacks 2 of its 3"),
        ([["a", 1.5, 2], ["b", 1.5, 2], ["c", 1.5, 2]], "the same values"),
        ([["a", 1.5, 2], ["b", "inf", 3], ["c", 4, 9]], "inf in line 3"),
        ([["a", 1.5, 2], ["b", 2, -1.79e308], ["c", 4, 9]], "'y' has -1.79e+308 in line 3"),
        ([["a", "u", "v"], ["b", "w", "z"]], "no column of measurements"),
    ],
)
def test_a_table_that_cannot_be_clustered(tmp_path, command, rows, words):
    assert words in refusal(command, table(tmp_path / "a.csv", ["name", "x", "y"], rows))


@BOTH
@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_a_row_with_no_distance_is_named_as_in_the_file(tmp_path, command, metric):
    rows = [["gap", "", 1], ["a", 1.5, 2], ["flat", 0, 0], ["b", 7, 3]]
    file = table(tmp_path / "a.csv", ["name", "x", "y"], rows)
    assert "'flat' (line 4)" in refusal(command, file, "--raw", "--metric", metric)


def test_kmeans_needs_as_many_different_rows_as_clusters(tmp_path):
    file = named_table(tmp_path / "a.csv", np.array([[0.5], [4]] * 5))
    assert "only 2 of the rows" in refusal("kmeans", file, "-k", 3)
    assert result("kmeans", file)["k"] == 2


def test_too_many_rows_for_a_matrix_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCLUST_MEMORY_GB", "0.001")
    file = named_table(tmp_path / "a.csv", blobs(8000)[0])
    assert "--method ward" in refusal("hier", file, "--method", "average")


def test_no_name_reaches_the_terminal_as_a_control_code(tmp_path):
    text = printed("hier", awkward_table(tmp_path / "a.csv"))
    assert "\x1b" not in text and "two lines" in text and "{k} {{0}}" in text


def test_the_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = printed("demo")
    assert "(6): 9, 10, 12, 16, 19, 20" in text and "11 Coors" in text
    written = {file.name for file in (tmp_path / "matclust-demo").iterdir()}
    assert written >= {"report.html", "dendrogram.png", "course-dendrogram.png"}
    assert "淡啤酒" in printed("demo", "--lang", "zh")


def test_a_sum_of_two_columns_is_pointed_out_and_one_of_more_is_left_out(tmp_path):
    X, _ = blobs(12)
    assert "count twice" not in printed("hier", named_table(tmp_path / "a.csv", X))
    out = printed("hier", named_table(tmp_path / "b.csv", np.c_[X, X[:, 1:].sum(1).round(2)]))
    assert out.count("count twice") == out.count("“v4” is the sum") == 1
    found = result("hier", named_table(tmp_path / "c.csv", np.c_[X.sum(1).round(2), X]))
    assert found["left_out"] == {"v1": "total"}


def test_a_mark_sheet_is_clustered_on_its_marks(tmp_path):
    X = np.random.default_rng(0).integers(50, 100, (12, 3))
    extra = np.c_[np.arange(12) % 2, X, X.sum(1), X.mean(1).round(1), (-X.sum(1)).argsort() + 1]
    header = ["性别", "语文", "数学", "英语", "总分", "平均分", "名次"]
    found = result("hier", table(tmp_path / "a.csv", header, extra.tolist(), "gbk"))
    assert found["Z"] == result("hier", named_table(tmp_path / "b.csv", X))["Z"]


def test_a_likely_code_for_a_missing_value_is_pointed_out(tmp_path):
    X, _ = blobs(12)
    X[3, 1] = -999
    assert "[--missing -999]" in printed("hier", file := named_table(tmp_path / "a.csv", X))
    assert result("hier", file, "--missing", "-999")["skipped"] == [4]


def test_a_second_table_is_called_one(tmp_path):
    rows = [["a", 1.5, 2], ["b", 4, 3], ["c", 7, 6], ["who", "p", "q"], ["d", 2, 2], ["e", 3, 9]]
    said = refusal("hier", table(tmp_path / "a.csv", ["who", "x", "y"], rows))
    assert "line 5" in said and "--range" in said


def test_a_qualtrics_export(tmp_path):
    texts = ["Recorded Date", "Duration (in seconds)", "IP Address", "How old?", "How happy?"]
    keys = [f'{{"ImportId":"{key}"}}' for key in "abcde"]
    rows = [["2024-01-01", at * 37 % 90, f"10.0.0.{at}", at * 7 % 30, at % 5] for at in range(9)]
    header = ["RecordedDate", texts[1], "IPAddress", "Q1", "Q2"]
    found = result("hier", table(tmp_path / "a.csv", header, [texts, keys, *rows]))
    assert (found["variables"], found["names"]) == (texts[3:], list("123456789"))


def test_a_skipped_question_is_no_answer(tmp_path):
    rows = [["2024/3/1", a, b] for a, b in [(1, -2), (-3, -1), (5, 2), (4, 1), (2, 0)]]
    found = result("hier", table(tmp_path / "a.csv", ["提交答卷时间", "q1", "q2"], rows))
    assert found["skipped"] == [2]
    assert result("hier", table(tmp_path / "b.csv", ["day", "q1", "q2"], rows))["skipped"] == []


def test_a_file_named_without_its_suffix(tmp_path):
    (tmp_path / "年鉴.xlsx").touch()
    assert "Did you mean '年鉴.xlsx'?" in refusal("hier", tmp_path / "年鉴")
