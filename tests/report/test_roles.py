import numpy as np
import pytest

from matclust.files.table import Column
from matclust.report.roles import name_column, roles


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
        ("rank", [3, 1, 2, 6, 5, 4], "number", "number"),
        ("age", [18, 21, 22, 25, 31, 32, 40, 44, 45, 50], "number", "number"),
        ("序号", [3, 1, 2], "identifier", "identifier"),
        ("学生学号", [2031, 2007, 2019], "identifier", "identifier"),
        ("CustomerID", [31, 7, 19], "identifier", "identifier"),
        ("zip_code", [31, 7, 7], "identifier", "identifier"),
        ("No.", [31, 7, 19], "identifier", "identifier"),
        ("班级", [1, 2, 1], "identifier", "identifier"),
        ("Matrikelnummer", [31, 7, 19], "identifier", "identifier"),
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
