"""What the writers wrote reads back the same, over seeded tables of every kind of column."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from matclust import (
    InputError,
    load,
    readmatrix,
    readtable,
    save,
    writematrix,
    writetable,
    xlsread,
    xlswrite,
)

TEXTS = [
    ["Oslo", "北京", "New York", "a,b", 'the "one"', "x;y", "a|b", "=1+1", "O'Neil", "Area 51", ""],
    ["007", "042", "120", "9", "0", ""],
    ["1", "2", "3"],
    ["1E5", "1.10", "1,5", "1,234", "-3", "5%", "A12", "(2)", "1/2"],
    ["# a", "% fat", "// b", "NA", "-", "two\nlines", "a\tb", "[x]", "'=1", "*", "a  b"],
    ["2020-01-02", "1999-12-31", "10:30"],
    [" a", "b  ", "\u3000京", " 7", "c", "a, b ", "_x000D_", "<r>&", "\x01"],
    ["Source: x", "注：甲", "Note: a, b", "Table 1", "Table", "* one", "单位：元"],
]
NUMBERS = [
    [1.234, -2.345, 100.125, 7.0],
    [0.0, 1.0, 2.0, 3.0, np.nan],
    [2019.0, 2020.0, 2021.0],
    [0.1, 1 / 3, -1e-300, 1e22, 123456789.125, np.inf, -np.inf, np.nan, 1e15, 2e15],
]
DATES = [
    ["2020-01-02", "1999-12-31", "NaT"],
    ["2020-01-02T03:04:05", "2021-06-07T00:00:00", "1850-01-01", "NaT"],
]
TITLES = ["x", "name", "unit cost", "a,b", "收入", "2020", "2021", "% fat", "ID", "y;z", "-x"]
TITLES += [" pad ", "Note:", "单位：元"]
FORMATS = [*(("a.txt", sign) for sign in ",;\t| "), ("a.xlsx", None)]


def column(rng, count):
    pools = [*((p, object) for p in TEXTS), *2 * [(p, float) for p in NUMBERS]]
    pools += [(p, "M8[us]") for p in DATES]
    pool, dtype = pools[rng.integers(len(pools))]
    values = np.array(pool, dtype)[rng.integers(len(pool), size=count)]
    values[rng.integers(count)] = pool[0]  # With no value at all, a column has no type.
    return values


def table(seed):
    rng = np.random.default_rng(seed)
    count = rng.choice([1, 2, 3, 8, 30])
    titles = rng.permutation(TITLES)[: rng.integers(1, 5)].tolist()
    T = pd.DataFrame({title: column(rng, count) for title in titles})
    if all(dtype.kind not in "fM" for dtype in T.dtypes):
        T["n"] = rng.choice(NUMBERS[1], count)  # A file of quoted digits alone is one of numbers.
    return T


def cells(frame):
    return {title: list(map(str, series)) for title, series in frame.items()}


def written(write, value, folder, name, sign):
    (path := folder / name).unlink(missing_ok=True)
    write(value, path, **({"Delimiter": sign} if sign else {}))
    return path


@pytest.mark.filterwarnings("ignore:.*looks like a total")
@pytest.mark.parametrize(("name", "sign"), FORMATS)
def test_a_table_reads_back_the_same(tmp_path, name, sign):
    for seed in range(150 if sign else 40):
        T = table(seed)
        assert cells(readtable(written(writetable, T, tmp_path, name, sign))) == cells(T), seed


def test_a_table_that_is_added_to_a_workbook_reads_back_the_same(tmp_path):
    for seed in range(30):
        path = written(writematrix, [[1]], tmp_path, "a.xlsx", None)
        writetable(table(seed), path, Sheet="new")
        with warnings.catch_warnings(action="ignore"):
            assert cells(readtable(path, Sheet="new")) == cells(table(seed)), seed


@pytest.mark.parametrize("version", ["-v7", "-v7.3"])
def test_a_saved_table_loads_the_same(tmp_path, version):
    for seed in range(30):
        save(tmp_path / "a.mat", version, T=table(seed))
        assert cells(load(tmp_path / "a.mat").T) == cells(table(seed)), seed


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.mat"])
@pytest.mark.parametrize("titles", [["x"], ["name", "unit cost"], ["2020", "2021"], ["ID", "2020"]])
def test_a_table_with_no_rows_reads_back(tmp_path, name, titles):
    T = pd.DataFrame(columns=titles)
    save(tmp_path / name, T=T) if name == "a.mat" else writetable(T, tmp_path / name)
    found = load(tmp_path / name).T if name == "a.mat" else readtable(tmp_path / name)
    assert (list(found), len(found)) == (titles, 0)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_an_empty_matrix_reads_back(tmp_path, name):
    writematrix(np.zeros((0, 0)), tmp_path / name)
    assert readmatrix(tmp_path / name).shape == readtable(tmp_path / name).shape == (0, 0)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_cells_read_back_the_same(tmp_path, name):
    rows = [["Source: x", " a ", 1.5], ["b ", 2.0, "注：甲"], [3.0, "c", " "]]
    xlswrite(tmp_path / name, rows)
    with warnings.catch_warnings(action="ignore"):
        assert xlsread(tmp_path / name, nargout=3)[2].tolist() == rows


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_doubles_read_back_with_the_same_bits(tmp_path, name):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 4)) * 10.0 ** rng.integers(-30, 30, (500, 4))
    writematrix(X[:250], tmp_path / name)
    writematrix(X[250:], tmp_path / name, WriteMode="append")
    assert_array_equal(readmatrix(tmp_path / name), X)


def matrix(seed):
    rng = np.random.default_rng(seed)
    return rng.choice(NUMBERS[seed % len(NUMBERS)], rng.integers(1, 6, 2))


@pytest.mark.filterwarnings("ignore:.*looks like a total")
@pytest.mark.parametrize(("name", "sign"), FORMATS)
def test_a_matrix_reads_back_the_same(tmp_path, name, sign):
    for A in map(matrix, range(80 if sign else 24)):
        assert_array_equal(
            readmatrix(written(writematrix, A, tmp_path, name, sign)), A, strict=True
        )


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_codes_stay_text_in_a_long_table_and_when_rows_are_added(tmp_path, name):
    count = 9000 if name == "a.csv" else 300
    codes = [f"{n:03}" for n in range(count)]
    writetable({"code": codes, "x": np.arange(count) / 8}, path := tmp_path / name)
    writetable({"code": ["A1"], "x": [1.0]}, path, WriteMode="append")
    assert readtable(path).code.tolist() == [*codes, "A1"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_lone_column_of_codes_stays_text(tmp_path, name):
    writetable({"code": ["007", "12"]}, tmp_path / name)
    assert readtable(tmp_path / name).code.tolist() == ["007", "12"]


def test_a_sheet_keeps_its_marks_until_it_is_written_over(tmp_path):
    writetable({"a": ["1", "2"]}, path := tmp_path / "a.xlsx", Sheet="it's 1")
    writetable({"a": ["3", "4"]}, path, Sheet="b", Range="C3")
    assert readtable(path, Sheet="it's 1").a.tolist() == ["1", "2"]
    assert readtable(path, Sheet="b").a.tolist() == ["3", "4"]
    writetable({"a": [5, 6]}, path, Sheet="it's 1")
    assert readtable(path, Sheet="it's 1").a.tolist() == [5, 6]


@pytest.mark.parametrize(
    "text", ['"a","b"\n"1","2"\n', 'a,b\n"1","2"\n', '"a","b"\n"1",2\n', '"a, m","b"\n"1","2"\n']
)
def test_numbers_that_other_programs_quote_are_numbers(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert readtable(tmp_path / "a.csv").to_numpy().tolist() == [[1, 2]]


def test_a_damaged_heap_in_a_v73_file_gets_a_message_not_an_endless_loop(tmp_path):
    save(path := tmp_path / "a.mat", "-v7.3", s={"a": 1})
    data = bytearray(path.read_bytes())
    first = data.index(b"GCOL") + 16
    data[first : first + 16] = bytes(16)
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        load(path, nargout=1)


@pytest.mark.parametrize("text", ['Oslo,"1,234"\nBergen,567\n', '"1","2"\n"3",\n'])
def test_a_quoted_number_in_the_first_row_does_not_make_it_a_header(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert readtable(tmp_path / "a.csv").shape == (2, 2)


@pytest.mark.parametrize(
    "cells", [["CK", "1", "2", "3"], ["control", "5%", "10%"], ["3 kg", "large", "3 kg"]]
)
@pytest.mark.parametrize("width", [1, 2])
def test_a_table_of_nothing_but_words_and_codes_reads_back(tmp_path, cells, width):
    columns = dict.fromkeys(["sample", "other"][:width], cells)
    writetable(columns, tmp_path / "a.csv")
    assert readtable(tmp_path / "a.csv").to_dict("list") == columns


def test_spaces_beside_commas_do_not_silently_group_thousands(tmp_path):
    (tmp_path / "a.txt").write_text("1 120,130\n2 140,150\n")
    with pytest.raises(ValueError, match="DecimalSeparator"):
        load(tmp_path / "a.txt")
