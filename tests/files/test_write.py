import numpy as np
import openpyxl
import pytest

from matclust import TooLargeError
from matclust.files.table import Column
from matclust.files.write import whole_file, write_csv, write_sheet, write_xlsx

COLUMNS = [
    Column("=名", "text", np.array(["=1+1", "北京"], object)),
    Column("x", "number", np.array([-1.5, np.nan])),
]


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as scratch, open(scratch, "wb") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_text_never_becomes_a_formula(tmp_path):
    write_csv(tmp_path / "a.csv", COLUMNS)
    assert (tmp_path / "a.csv").read_bytes() == "\ufeff'=名,x\r\n'=1+1,-1.5\r\n北京,\r\n".encode()
    write_xlsx(tmp_path / "a.xlsx", COLUMNS)
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_table_too_long_for_a_sheet_is_refused(tmp_path):
    with pytest.raises(TooLargeError, match=r"\.csv"):
        write_sheet(tmp_path / "a.xlsx", [], (2_000_000, 1))
