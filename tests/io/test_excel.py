import zipfile
from datetime import date

import numpy as np
import pytest
import xlsxwriter
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, MatclustWarning, TooLargeError, readmatrix, readtable, xlsread
from matclust.io._read import read_table

nan = np.nan
ROWS = [["name", "x", "y"], ["a", 1, 2.5], ["b", 3, 4.5], ["c", 5, 6.5]]


@pytest.fixture
def book(tmp_path):
    def write(corner=(0, 0), hidden=(), **sheets):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "d/m/yy"}) as made:
            for name, rows in sheets.items():
                sheet = made.add_worksheet(name)
                sheet.hide() if name in hidden else sheet.activate()
                for at, row in enumerate(rows):
                    sheet.write_row(corner[0] + at, corner[1], row)
        return tmp_path / "a.xlsx"

    return write


@pytest.mark.parametrize("name", ["iris-excel-xls.xls", "iris-google-doc.xlsx"])
def test_iris(outside, name):
    [num, txt, raw] = xlsread(outside(f"files/{name}"))
    assert_allclose(num.sum(0), [876.5, 458.6, 563.7, 179.9])
    assert txt.shape == raw.shape == (151, 5)
    assert raw[1].tolist() == [5.1, 3.5, 1.4, 0.2, "setosa"]


def test_real_workbooks(outside):
    sets = outside("files/datasets.xlsx")
    assert readtable(sets).mpg.sum() == pytest.approx(642.9)
    assert readmatrix(sets, "Sheet", "quakes")[:, 2].sum() == 311371
    assert xlsread(sets, 2).sum() == 18553
    missing = readmatrix(outside("files/missing-values-xlsx.xlsx"))
    assert_array_equal(missing, [[nan] * 3, [1] * 3, [2] * 3])
    deaths = outside("files/deaths.xlsx")
    assert readtable(deaths).Age.tolist() == [69, 60, 90, 61, 57, 69, 82, 89, 99, 53]
    for sheet in ("arts", "other"):
        found = readtable(deaths, Sheet=sheet)
        assert found.equals(readtable(deaths, Sheet=sheet, Range="A5:F15"))
        assert found.shape == (10, 6) and found["Date of birth"].dtype.kind == "M"


def test_a_stray_word_is_named_by_its_true_address(book):
    path = book((2, 26), data=[*ROWS, ["d", "seven", 8]])
    with pytest.warns(MatclustWarning, match="cell AB7: 'seven'"):
        assert_array_equal(readmatrix(path)[3], [nan, nan, 8])


def test_numbers_stored_as_text(book):
    path = book(data=[["id", "x", "2020"], ["0001", "1", " 2,5"], ["0002", 3, "4,5"]])
    assert xlsread(path).tolist() == [[1, 2.5], [3, 4.5]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("C3:D4", [[1, 2.5], [3, 4.5]]),
        ("$d$4:$c$3", [[1, 2.5], [3, 4.5]]),
        ([3, 3, 4, 4], [[1, 2.5], [3, 4.5]]),
        ("D4", [[4.5], [6.5]]),
        ("C:C", [[1], [3], [5]]),
        ("5:6", [[nan, 5, 6.5], [nan] * 3]),
        ("D5:E6", [[6.5, nan], [nan, nan]]),
        ("A5:C5", [[nan, nan, 5]]),
    ],
)
def test_ranges(book, cells, expected):
    assert_array_equal(readmatrix(book((1, 1), data=ROWS), Range=cells), expected)


def test_blank_rows_and_columns_keep_their_places(book):
    path = book((1, 1), data=[[1, None, 2], [], [3, None, 4]])
    expected = [[1, nan, 2], [nan] * 3, [3, nan, 4]]
    for found in (
        readmatrix(path),
        readmatrix(path, Range="B2:D4"),
        xlsread(path),
        readtable(path),
    ):
        assert_array_equal(found, expected)
    assert read_table(path).matrix.tolist() == [[1, 2], [3, 4]]
    [num, _, raw] = xlsread(path, 1, "A1:F5")
    assert (num.shape, raw.shape, raw[1, 1]) == ((3, 3), (5, 6), 1)


def test_a_list_of_years_in_notes_is_not_the_table(book):
    notes = [["Place", name] for name in "abcdefgh"] + [["Time", str(y)] for y in range(2012, 2020)]
    head = [["TIME", "2012", None, "2013", None, "2014"], ["GEO (Labels)"]]
    rows = [[name, 1.5, None, at, "p", 7] for at, name in enumerate("abcde")]
    table = read_table(book(Structure=notes, data=head + rows))
    assert (table.sheet, table.columns[0].texts()) == ("data", list("abcde"))


def test_a_workbook_with_its_parts_at_the_root(book, tmp_path):
    with zipfile.ZipFile(book(data=ROWS)) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part.removeprefix("xl/"), old.read(part).replace(b"xl/", b""))
    assert readtable(tmp_path / "b.xlsx").x.tolist() == [1, 3, 5]


@pytest.mark.parametrize(
    "markup",
    [
        "<html><table><tr><td>menu</table><table><tr><th rowspan=2>地区<th colspan=2>产值"
        "<tr><th>甲<th>乙<tr><td>A &amp; B<td>1,234.5<td>&nbsp;<tr><td>C<td><b>3</b><td>4"
        "<tr><td>D<td>5<td>6</table>",
        '<?xml version="1.0"?><Workbook><Table><Row><Cell><Data>地区</Data></Cell><Cell>甲</Cell>'
        "<Cell>乙</Cell></Row><Row><Cell>A &amp; B</Cell><Cell>1234.5</Cell></Row><Row><Cell>C"
        '</Cell><Cell>3</Cell><Cell ss:Index="3">4</Cell></Row>'
        "<Row><Cell>D</Cell><Cell>5</Cell><Cell>6</Cell></Row></Table></Workbook>",
    ],
)
def test_a_web_page_that_is_named_as_a_workbook(read, markup):
    table = read(markup, "a.xls", "gbk")
    assert [column.title for column in table.columns] == ["地区", "甲", "乙"]
    assert table.columns[0].texts() == ["A & B", "C", "D"]
    assert_array_equal(table.matrix[:, 1:], [[1234.5, nan], [3, 4], [5, 6]])


def test_tags_that_a_web_page_leaves_open_lose_no_rows(read):
    assert len(read("<table>" + "<tr><td><font>a<td><b>1" * 1000, "a.xls")) == 1000


def test_the_sheet_with_the_numbers_is_chosen(book):
    path = book(hidden=["old"], old=[[9]], notes=[["About"], ["Made by us"]], data=ROWS, more=[[7]])
    table = read_table(path)
    assert (table.sheet, table.other_sheets) == ("data", ["notes", "more"])
    assert [read_table(path, sheet=s).sheet for s in (1, "4", " MORE")] == ["old", "more", "more"]
    with pytest.raises(InputError, match=r"no sheet 5\. Its sheets are 'old', 'notes'"):
        read_table(path, sheet=5)


def test_xlsread_trims_as_matlab_does(book):
    rows = [["Title"], ["name", "x", "day"], ["a", 1, date(2020, 1, 2)], ["b", None], ["c", 3]]
    path = book(data=rows)
    [num, txt, raw] = xlsread(str(path).removesuffix(".xlsx"))
    assert_array_equal(num, [[1], [nan], [3]])
    assert txt[:3].tolist() == [["Title", "", ""], ["name", "x", "day"], ["a", "", "2020-01-02"]]
    assert raw.shape == (5, 3) and np.isnan(raw[0, 1])
    assert xlsread(path, "B3:B3").tolist() == xlsread(path, 1, "B3", "basic").tolist() == [[1]]
    assert xlsread(path, "data", "A1:A5").shape == xlsread(path, "", "F1:G2").shape == (0, 0)


def test_a_formula_gives_its_saved_value(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as made:
        made.add_worksheet().write_formula(0, 0, "=1+1", None, 5)
    assert readmatrix(tmp_path / "a.xlsx").tolist() == [[5]]


def test_text_that_is_named_as_a_workbook(read):
    assert read("x\ty\n1\t2\n", "a.xls", "utf-16").matrix.tolist() == [[1, 2]]


def test_a_far_cell_is_refused_before_the_sheet_is_laid_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as made:
        made.add_worksheet().write(0, 0, 1)
        far = made.add_worksheet()
        far.write(0, 0, 1)
        far.write("XFD1048576", 2)
    assert readmatrix(tmp_path / "a.xlsx").tolist() == [[1]]
    with pytest.raises(TooLargeError, match="XFD1048576"):
        readmatrix(tmp_path / "a.xlsx", Sheet=2)


def test_a_workbook_that_swells_is_refused(book):
    path = book(data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(33 << 20))
    with pytest.raises(TooLargeError, match="unpacks to 33"):
        readmatrix(path)


def test_a_damaged_workbook_is_said_to_be(book):
    path = book(data=ROWS)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        readmatrix(path)
