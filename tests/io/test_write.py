from datetime import datetime

import numpy as np
import openpyxl
import pytest

from matclust import TooLargeError, writematrix
from matclust.io._access import whole_file
from matclust.io._workbook import write_sheets
from matclust.io._write_text import write_csv
from matclust.io._written import Cells

ROWS = Cells.from_rows([["=名", "x"], ["=1+1", -1.5], ["北京", np.nan]])


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as scratch, open(scratch, "wb") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_text_never_becomes_a_formula(tmp_path):
    write_csv(tmp_path / "a.csv", ROWS)
    assert (tmp_path / "a.csv").read_bytes() == "\ufeff'=名,x\r\n'=1+1,-1.5\r\n北京,\r\n".encode()
    write_sheets(tmp_path / "a.xlsx", {"a": ROWS})
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_table_too_long_for_a_sheet_is_refused(tmp_path):
    with pytest.raises(TooLargeError, match=r"\.csv"):
        writematrix(np.zeros((2_000_000, 1)), tmp_path / "a.xlsx")


def test_a_text_is_neither_markup_nor_cut_short(tmp_path):
    write_sheets(path := tmp_path / "a.xlsx", {"a": Cells([["<r><t>&</r>"]])})
    with pytest.raises(TooLargeError, match="32,767 characters"):
        write_sheets(path, {"a": Cells([["x" * 40_000]])})
    assert openpyxl.load_workbook(path).active["A1"].value == "<r><t>&</r>"


def test_columns_are_as_wide_as_their_text_and_dates_show_as_dates(tmp_path):
    days = [datetime(2020, 1, 2), datetime(2020, 1, 2, 3, 4, 5)]
    write_sheets(tmp_path / "a.xlsx", {"a": Cells([["内蒙古自治区", "b"], days], ["n", "day"])})
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [int(sheet.column_dimensions[letter].width) for letter in "AB"] == [13, 20]
    assert [sheet["B2"].value, sheet["B3"].value] == days
    assert (sheet["B2"].number_format, sheet["B3"].number_format[-2:]) == ("yyyy-mm-dd", "ss")
