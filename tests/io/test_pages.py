"""Headers that come again or take several rows, and text formats that are not tables."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from matclust import InputError, readmatrix
from matclust.io._read import read_table
from matclust.io._workbook import write_sheets
from matclust.io._written import Cells


def rows(start, stop):
    return "".join(f"n{n},{n % 7}.5,{n % 5}\n" for n in range(start, stop))


def assert_whole(table, count):
    assert table.columns[0].texts() == [f"n{n}" for n in range(count)]
    assert_array_equal(table.columns[1].numbers(), np.arange(count) % 7 + 0.5)


@pytest.mark.parametrize("page", [4, 3000])
@pytest.mark.parametrize("header", ["地区,收入,支出\n", "name,2020,2021\n", ",a,b\n"])
@pytest.mark.parametrize("between", ["", "\n", "续表1,,\n", "Survey\nPage 2\n", "\f"])
def test_a_header_that_comes_again_is_left_out(read, page, header, between):
    pages = (header + rows(start, start + page) for start in range(0, 3 * page, page))
    assert_whole(read("Survey\n" + between.join(pages)), 3 * page)


def test_a_sheet_with_a_header_of_two_rows_on_each_page(tmp_path):
    header = [["地区", "城镇", "", "农村", ""], ["", "收入", "支出", "收入", "支出"]]
    data = [[f"n{n}", n % 7 + 0.5, 3.0, n * 2.0, 9.0] for n in range(12)]
    cells = [*header, *data[:6], [], ["6-1 续表 continued"], *header, *data[6:]]
    write_sheets(tmp_path / "a.xlsx", {"a": Cells.from_rows(cells)})
    assert_whole(table := read_table(tmp_path / "a.xlsx"), 12)
    assert [line for line, _ in table.skipped] == [10, 11, 12]


@pytest.mark.parametrize(("caption", "start"), [("Women", 5), ("", 0)])
def test_a_table_with_its_own_caption_or_the_same_names_is_not_joined(read, caption, start):
    table = read(f"Men\nname,a,b\n{rows(0, 5)}\n{caption}\nname,a,b\n{rows(start, start + 5)}")
    assert "'a'" in str(table.columns[1].problem)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("levels", [[None, None], [None, "kind"], ["what", "kind"]])
@pytest.mark.parametrize("lower", [["low", "high"], [2020, 2021]])
def test_the_name_of_a_pandas_index_is_a_title(tmp_path, name, levels, lower):
    columns = pd.MultiIndex.from_product([["a", "b"], lower], names=levels)
    index = pd.Index([f"n{n}" for n in range(6)], name="town")
    frame = pd.DataFrame(np.arange(6)[:, None] + [0.5, 1, 2, 3], index, columns)
    (frame.to_csv if name == "a.csv" else frame.to_excel)(tmp_path / name)
    assert_whole(table := read_table(tmp_path / name), 6)
    assert [c.title for c in table.columns] == ["town", *(f"{a} {b}" for a, b in columns)]


@pytest.mark.parametrize("text", ['[{"a": 1}]', '{\n "a": [1]\n}', '{"a":1}\n{"a":2}', "[[1],[2]]"])
def test_json_is_named(read, text):
    with pytest.raises(InputError, match="is JSON"):
        read(text, "a.json")


def test_arff_is_named_with_a_way_to_its_rows(read, tmp_path):
    with pytest.raises(InputError, match=r"is ARFF.*NumHeaderLines=5"):
        read(
            "% Iris\n@RELATION r\n@ATTRIBUTE a REAL\n@ATTRIBUTE b REAL\n@DATA\n1,2\n3,4\n", "a.arff"
        )
    assert readmatrix(tmp_path / "a.arff", NumHeaderLines=5).tolist() == [[1, 2], [3, 4]]
