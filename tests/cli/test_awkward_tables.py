"""Tables as yearbooks, textbooks, registers and race results lay them out."""

import numpy as np
import pytest

from matclust import readtable
from tests.cli.running import blobs, named_table, printed, refusal, result, run, same_groups, table

X, GROUPS = blobs(12, k=2, p=2)
NAMES = [f"城{letter}" for letter in "ABCDEFGHIJKL"]
ROWS = [[name, *row] for name, row in zip(NAMES, X.tolist(), strict=True)]


def with_column(tmp_path, title, cells):
    rows = ([*row, cell] for row, cell in zip(ROWS, cells, strict=True))
    return table(tmp_path / "a.csv", ["name", "x", "y", title], rows)


@pytest.mark.parametrize(
    ("title", "least", "most", "used"),
    [
        ("Phone", 2e9, 9e9, False),
        ("phone_number", 1e6, 9e9, False),
        ("ZIP", 1e3, 9e4, False),
        ("FIPS", 1e3, 5e4, False),
        ("Phone", 1e2, 9e8, True),
        ("mobile", 10, 99, True),
    ],
)
def test_telephone_numbers_and_postcodes_are_not_measurements(tmp_path, title, least, most, used):
    cells = np.random.default_rng(0).permutation(np.geomspace(least, most, 12).astype(np.int64))
    assert (title in result("hier", with_column(tmp_path, title, cells))["variables"]) == used


@pytest.mark.parametrize("words", [("No", "Yes"), ("FALSE", "true"), ("否", "是"), ("无", "有")])
def test_yes_and_no_are_one_and_zero(tmp_path, words):
    bits = np.random.default_rng(0).integers(0, 2, (12, 6)) | np.eye(12, 6, dtype=int)
    expected = result("hier", named_table(tmp_path / "a.csv", bits), "--metric", "hamming")
    file = named_table(tmp_path / "b.csv", np.array(words)[bits])
    assert result("hier", file, "--metric", "hamming")["Z"] == expected["Z"]
    assert "--columns can name" in refusal("hier", file)


def test_durations_are_seconds_and_times_of_day_are_left_out(tmp_path):
    times = [3400 + 37 * (row * 5 % 12) for row in range(12)]
    expected = result("hier", with_column(tmp_path, "run", times), "--raw")["Z"]
    minutes = [f"{time // 60}:{time % 60:02}" for time in times]
    assert result("hier", with_column(tmp_path, "run", minutes), "--raw")["Z"] == expected
    clocks = [f"{time // 3600}:{time // 60 % 60:02}:{time % 60:02}" for time in times]
    file = with_column(tmp_path, "run", clocks)
    assert result("hier", file)["variables"] == ["x", "y"]
    assert result("hier", file, "--raw", "--columns", "2-4")["Z"] == expected


def test_a_table_printed_in_two_halves_is_not_read_as_a_wide_one(tmp_path):
    header = ["地区", "食品", "衣着"] * 2
    file = table(tmp_path / "a.csv", header, map(list.__add__, ROWS[:6], ROWS[6:]))
    assert "side by side" in refusal("hier", file)
    assert "左右并排" in run("hier", file, "--lang", "zh").err
    assert result("hier", file, "--range", "D:F")["names"] == NAMES[6:]
    twice = table(tmp_path / "b.csv", header, ([*row, row[0], row[1] ** 2, 1] for row in ROWS))
    assert len(result("hier", twice)["variables"]) == 4


def test_chinese_titles_above_english_ones_are_shown(tmp_path):
    file = table(tmp_path / "a.csv", ["地区", "食品", "衣着"], [["Area", "Food", "Wear"], *ROWS])
    assert result("hier", file)["titles"] == ["食品", "衣着"]
    for title in ("食品", "Food"):
        assert result("hier", file, "--exclude", title)["variables"] == ["Wear"]
    assert list(readtable(file)) == ["Area", "Food", "Wear"]


def test_the_spaces_that_pad_a_chinese_name_stay_out_of_sentences(tmp_path):
    file = named_table(tmp_path / "a.csv", X, ["北  京", *NAMES[1:]])
    assert "北京" in printed("hier", file)
    assert result("hier", file)["names"][0] == "北  京"


def test_headings_of_sections_and_weights_are_not_clustered(tmp_path):
    rows = [["东部地区"], *ROWS[:6], ["西部地区"], *ROWS[6:], ["权重", 0.4, 0.6]]
    file = table(tmp_path / "a.csv", ["地区", "x", "y"], rows)
    assert "may be totals" not in printed("hier", file)
    assert same_groups(list(filter(None, result("hier", file)["labels"])), GROUPS)


@pytest.mark.parametrize("command", ["hier", "kmeans"])
def test_two_strays_that_lie_together_are_one_cluster(tmp_path, command):
    draw = np.random.default_rng(0)
    levels = np.repeat([1, 1.5, 2.3, 2.3], [24, 5, 1, 1])
    spread = np.repeat([0.05, 0.15], [29, 2])[:, None]
    values = levels[:, None] + spread * draw.normal(size=(31, 8))
    found = result(command, named_table(tmp_path / "a.csv", values.round(3)))
    assert found["outliers"] and same_groups(found["labels"], levels)


def clean_tree(tmp_path):
    return result("hier", table(tmp_path / "clean.csv", ["name", "x", "y"], ROWS))["Z"]


@pytest.mark.parametrize(
    ("ending", "statistic", "last"),
    [
        ("汇总", np.sum, "总计"),
        ("平均值", np.mean, "总计平均值"),
        ("最大值", np.max, "总计最大值"),
        ("Ergebnis", np.sum, "Gesamtergebnis"),
    ],
)
def test_the_rows_that_excel_adds_as_subtotals_are_left_out(tmp_path, ending, statistic, last):
    rows = []
    for group, part in (("1班", slice(6)), ("2班", slice(6, 12))):
        rows += [[group, *row] for row in ROWS[part]]
        rows.append([f"{group} {ending}", "", *statistic(X[part], axis=0)])
    rows.append([last, "", *statistic(X, axis=0)])
    file = table(tmp_path / "a.csv", ["class", "name", "x", "y"], rows)
    assert result("hier", file)["Z"] == clean_tree(tmp_path)


def test_a_block_of_statistics_is_left_out_and_a_stranger_in_it_is_pointed_out(tmp_path):
    mean, deviation = X.mean(axis=0), X.std(axis=0, ddof=1)
    block = {
        "Mean": mean,
        "S.D.": deviation,
        "CV (%)": 100 * deviation / mean,
        "SE": deviation / 12**0.5,
        "Range": np.ptp(X, axis=0),
        "变异系数/%": 100 * deviation / mean,
        "偏度": np.array([0.1, 0.2]),
    }
    rows = [*ROWS, *([label, *values.round(2)] for label, values in block.items())]
    file = table(tmp_path / "a.csv", ["name", "x", "y"], rows)
    assert result("hier", file)["Z"] == clean_tree(tmp_path)
    file = table(tmp_path / "b.csv", ["name", "x", "y"], [*rows[:14], ["LSD", 2.1, 2.3]])
    assert "other rows: line 16 (LSD" in printed("hier", file)


def test_countries_coded_as_statistics_are_data(tmp_path):
    rows = [*ROWS[:10], ["SE", *X[10]], ["CV", *X[11]]]
    file = table(tmp_path / "a.csv", ["name", "x", "y"], rows)
    assert result("hier", file)["Z"] == clean_tree(tmp_path)
    assert "--drop-rows" not in printed("hier", file)


def test_a_region_in_a_merged_cell_casts_no_doubt_on_its_first_row(tmp_path):
    regions = {0: "东部", 4: "中部", 8: "东北"}
    rows = ([regions.get(at, ""), *row] for at, row in enumerate(ROWS))
    assert "totals" not in printed(
        "hier", table(tmp_path / "a.csv", ["区域", "省", "x", "y"], rows)
    )


@pytest.mark.parametrize(
    ("title", "cells"), [("QCL_2", np.linspace(0.1, 0.9, 12)), ("TSC_4521", GROUPS + 1)]
)
def test_what_spss_saved_of_an_earlier_clustering_is_left_out(tmp_path, title, cells):
    assert title not in result("hier", with_column(tmp_path, title, cells))["variables"]


@pytest.mark.parametrize("corner", ["Plant", "品种", ""])
@pytest.mark.parametrize("names", [NAMES, range(1, 13)])
def test_columns_may_be_titled_by_counting(tmp_path, corner, names):
    values = blobs(12, p=4)[0] + 50
    rows = ([name, *row] for name, row in zip(names, values.tolist(), strict=True))
    file = table(tmp_path / "a.csv", [corner, 1, 2, 3, 4], rows)
    assert result("hier", file)["variables"] == ["1", "2", "3", "4"]


@pytest.mark.parametrize("place", [0, 2])
def test_a_turned_table_may_have_its_groups_in_a_row(tmp_path, place):
    rows = [["x", *X[:, 0]], ["y", *X[:, 1]]]
    rows.insert(place, ["group", *np.array(["ctl", "trt"])[GROUPS]])
    file = table(tmp_path / "a.csv", ["name", *NAMES], rows)
    assert result("hier", file, "--transpose", "--groups", "group")["Z"] == clean_tree(tmp_path)


@pytest.mark.parametrize(
    ("form", "sign"), [("{}**", 1), (" $({:,.2f})", -1), ("{}平米", 1), ("{}元/平米", 1)]
)
def test_more_spellings_of_numbers(tmp_path, form, sign):
    values = [1000.5 + 37 * (row * 5 % 12) for row in range(12)]
    file = with_column(tmp_path, "z", map(form.format, values))
    assert (sign * readtable(file)["z"]).tolist() == values


def test_a_missing_file_is_not_blamed_on_the_output_folder(tmp_path):
    assert "written" not in refusal("hier", tmp_path / "absent.csv", "--out", tmp_path / "out")
