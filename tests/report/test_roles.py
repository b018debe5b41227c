from dataclasses import replace

import numpy as np
import pytest

from matclust.io._table import Column
from matclust.report.dataset.roles import doubtful_titles, name_column, roles


def column(title, values):
    return Column(title, "number", np.array(values, float))


MEASURED = column("x", [0.5, 7, 3])


@pytest.mark.parametrize(
    ("title", "values", "first", "later"),
    [
        ("Var1", range(1, 9), "numbering", "numbering"),
        ("Var1", range(3), "numbering", "number"),
        ("score", [4, 5, 6], "number", "number"),
        ("who", range(2024001, 2024009), "numbering", "numbering"),
        ("who", [1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12], "numbering", "number"),
        ("rank", [3, 1, 2, 6, 5, 4], "rank", "rank"),
        ("班级排名", [3, 1.5, 1.5], "rank", "rank"),
        ("PageRank", [3, 1, 2], "number", "number"),
        ("rank score", [0.31, 0.1, 2], "number", "number"),
        ("性别(1=男)", [1, 2, 1], "code", "code"),
        ("所属区域", [3, 1, 3], "code", "code"),
        ("blood_type", [4, 1, 4], "code", "code"),
        ("东部地区", [412, 380, 412], "number", "number"),
        ("class size", [31, 28, 31], "number", "number"),
        ("age", [18, 21, 22, 25, 31, 32, 40, 44, 45, 50], "number", "number"),
        ("序号", [3, 1, 2], "identifier", "identifier"),
        ("学生学号", [2031, 2007, 2019], "identifier", "identifier"),
        ("CustomerID", [31, 7, 19], "identifier", "identifier"),
        ("zip_code", [31, 7, 7], "identifier", "identifier"),
        ("No.", [31, 7, 19], "identifier", "identifier"),
        ("班级", [1, 2, 1], "identifier", "identifier"),
        ("班级", [665, 130, 402], "number", "number"),
        ("Pod No.", [31, 7, 19], "number", "number"),
        ("Branch_No", [4, 7, 4], "number", "number"),
        ("Roll No.", [31, 7, 19], "identifier", "identifier"),
        ("InvoiceNo", [536365, 536365, 536366], "identifier", "identifier"),
        ("Plant No", [3, 1, 2], "identifier", "identifier"),
        ("会员卡号", [31, 7, 19], "identifier", "identifier"),
        ("信号", [31, 7, 19], "number", "number"),
        ("Matrikelnummer", [31, 7, 19], "identifier", "identifier"),
        ("NO", [31, 7, 19], "number", "number"),
        ("No", [3, 7, 19], "identifier", "identifier"),
        ("age", range(6, 18), "number", "number"),
        ("Number of species", [6, 2, 6], "number", "number"),
        ("Bird species", [6, 2, 6], "number", "number"),
        ("species", [6, 2, 6, 9, 14, 31], "number", "number"),
        ("电话", [95, 120, 87], "number", "number"),
        ("Rank score", [31, 7, 19], "number", "number"),
        ("acid", [31, 7, 19], "number", "number"),
        ("COVID", [31, 7, 19], "number", "number"),
        ("NO", [31, 7, 7], "number", "number"),
        ("price index", [101, 97, 119], "number", "number"),
        ("lines of code", [101, 97, 119], "number", "number"),
        ("ID", [0.5, 1.25, 3], "number", "number"),
        ("年份", [2019, 2019, 2021], "date", "date"),
        ("year", [3, 1, 3], "number", "number"),
        ("date", [20240105, 20240301, 20240302], "date", "date"),
        ("cluster", [2, 1, np.nan], "cluster", "cluster"),
        ("QCL_1", [2, 1, 2], "cluster", "cluster"),
    ],
)
def test_the_role_of_a_first_and_of_a_later_column(title, values, first, later):
    own = column(title, values)
    assert (roles([own, MEASURED])[0], roles([MEASURED, own])[1]) == (first, later)


def test_the_only_measurements_may_count_up():
    assert roles([column("id", range(9)), column("x", range(9))]) == ["numbering", "number"]


def test_names_are_text_or_else_what_tells_the_rows_apart():
    columns = [column("year", [2020] * 3), column("id", [7, 3, 5]), MEASURED]
    assert name_column(columns, roles(columns)) == 1
    assert name_column(columns, ["date", "identifier", "text"]) == 2
    assert name_column([MEASURED], ["number"]) is None


@pytest.mark.parametrize("first", [["east", "", "", "west"], ["web"] * 4])
def test_merged_groups_and_one_word_throughout_are_no_names(first):
    columns = [Column("t", "text", np.array(cells, object)) for cells in (first, list("aabc"))]
    assert name_column(columns, roles(columns)) == 1


def test_what_a_survey_records_is_neither_an_answer_nor_a_name():
    sent, address = (
        Column(t, "text", np.array(list("abc"), object)) for t in ("提交答卷时间", "来自IP")
    )
    columns = [sent, column("所用时间", [50, 31, 90]), address, MEASURED]
    assert roles(columns) == ["survey", "survey", "survey", "number"]
    assert name_column(columns, roles(columns)) is None
    assert roles(columns[1:])[0] == "number"


def test_ranks_and_codes_are_used_where_they_are_the_data():
    ranks = [column("tea rank", [2, 1, 2]), column("coffee rank", [1, 2, 1])]
    assert roles(ranks) == ["number", "number"]
    assert roles([column("sex", [1, 2, 1]), MEASURED], codes=True) == ["number", "number"]


def test_what_is_worked_out_from_other_columns_needs_both_title_and_values():
    a, b, c = np.random.default_rng(0).integers(50, 100, (3, 12))
    total, scores = a + b + c, ((a - a.mean()) / a.std()).round(5)
    marks = {"a": a, "b": b, "c": c, "总分": total, "平均分": (total / 3).round(1), "Za": scores}
    found = roles([column(*item) for item in marks.items()])
    assert found == ["number"] * 3 + ["total", "total", "zscore"]
    others = {"births": a + b, "deaths": a, "growth": b, "total area": c, "Zdeaths": c}
    assert set(roles([column(*item) for item in others.items()])) == {"number"}


def test_z_scores_are_known_by_their_numbers():
    x, y = np.random.default_rng(0).normal(50, 9, (2, 20))
    scores = [(values - values.mean()) / values.std(ddof=1) for values in (x, y)]
    found = roles([column("x", x), column("scaled", scores[0]), column("Zy", scores[1])])
    assert found == ["number", "zscore", "number"]


def test_a_total_of_a_few_rows():
    a, b = np.array([[84, 72, 82, 11], [56, 20, 53, 62]])
    assert roles([column("a", a), column("b", b), column("Total", a + b)])[2] == "total"


def test_a_first_column_with_no_title():
    rng = np.random.default_rng(0)
    ids, x = column("Var1", rng.integers(10**6, 10**7, 20)), column("x", rng.random(20))
    people = column("Var1", (10 ** rng.uniform(5, 9, 20)).round())
    names = Column("name", "text", np.array(list("ab") * 10, object))
    assert roles([ids, names, x])[0] == roles([ids, x])[0] == "identifier"
    assert roles([people, x])[0] == "number" and doubtful_titles([people, x]) == ["Var1"]
    assert "number" not in roles([column("Var1", range(20)), names])


def test_names_tell_the_rows_apart():
    columns = [Column("t", "text", np.array(list(cells), object)) for cells in ("ynyny", "abcde")]
    assert name_column(columns, roles(columns)) == 1


def test_ratings_with_labels_are_measurements():
    rating = Column("q", "category", np.array([1.0, 3, 2]), {1: "a", 2: "b", 3: "c"}, ordered=True)
    assert roles([rating, replace(rating, ordered=False)]) == ["number", "category"]


def test_small_columns_are_no_parts_of_a_large_one():
    draw = np.random.default_rng(0)
    people, rates = draw.uniform(1e5, 1e7, 20), draw.uniform(1, 9, (2, 20))
    columns = {"2020": people + 99, "2019": people, "births": rates[0], "deaths": rates[1]}
    assert set(roles([column(*item) for item in columns.items()])) == {"number"}


@pytest.mark.parametrize("title", ["1、您的性别：", "2.你所学的专业是？", "What is your gender?"])
def test_a_code_is_known_inside_a_question(title):
    assert roles([column(title, [1, 2, 1]), MEASURED]) == ["code", "number"]


def test_presences_that_add_up_by_chance_are_no_total():
    present = np.eye(8)[:, :3]
    columns = [column(f"sp{n}", each) for n, each in enumerate([*present.T, present.sum(axis=1)])]
    assert set(roles(columns)) == {"number"}


def test_what_may_be_a_count_or_a_serial_number_is_used_and_pointed_out():
    cards = np.random.default_rng(0).integers(10**7, 10**8, 8)
    columns = [column("Customer", cards), column("Pod No.", [9, 4, 7, 7, 5, 12, 9, 8])]
    assert roles(columns) == ["number", "number"]
    assert doubtful_titles(columns) == ["Customer", "Pod No."]
