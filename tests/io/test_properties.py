"""Generated files: untidy ones give the tidy table, long ones the short way's, and none crashes."""

import csv
import io
import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from matclust import (
    MatclustError,
    MatclustWarning,
    readmatrix,
    readtable,
    save,
    writetable,
    xlsread,
)
from matclust.io import _bulk as bulk
from matclust.io import _text as text
from matclust.io._read import read_table

NAMES = ["Oslo", "北京", "New York", "a,b", 'the "one"', "x;y", "Area 51", "=1+1", "O'Neil", "R2D2"]
PIECES = [
    *(",", ";", "\t", " ", "\n", "\n", "\n", "\r\n", '"', "|", "#", "% ", "\0", "，"),
    *("1", "2", "2020", "2021", "0.5", "1,234", "-", "1e999", "inf", "NA", "5%", "$3", "0012"),
    *('" x"', '"NA"', "#N/A", "'-1", "\u3000", "\r", "[", "  7 ", "1e23", "缺失"),
    *("x", "name", "Total", "mean", "注：", "kg", "2020-01-02", "sep=", "(", "٣"),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("generated") / "a.csv"


@st.composite
def untidy_tables(draw):
    count, width = draw(st.integers(3, 8)), draw(st.integers(2, 5))
    cells = st.integers(-(10**6), 10**7).map(lambda n: n / 100) | st.integers(0, 9).map(float)
    X = np.reshape(
        draw(st.lists(cells, min_size=count * width, max_size=count * width)), (count, -1)
    )
    separator = draw(st.sampled_from(",;\t "))
    decimal = draw(st.sampled_from("." if separator == "," else ".,"))
    marks = str.maketrans(".,", ".," if decimal == "." else ",.")
    form = draw(st.sampled_from([".2f", ",.2f", ".9e"]))
    rows = [[format(x, form).translate(marks) for x in row] for row in X]
    for row in draw(st.sets(st.integers(0, count - 1), max_size=count // 3)):
        column = draw(st.integers(0, width - 1))
        X[row, column] = np.nan
        rows[row][column] = draw(st.sampled_from(["NA", "-", "NaN", ""][: 4 - (separator == " ")]))
    titles = [f"v{at}" for at in range(width)]
    names = draw(st.none() | st.permutations(NAMES).map(lambda names: names[:count]))
    if names:
        at = draw(st.sampled_from([0, width]))
        titles.insert(at, "label")
        for row, name in zip(rows, names, strict=True):
            row.insert(at, name)
    header = draw(st.booleans())
    rows = [titles, *rows] if header else rows
    for at in draw(st.lists(st.integers(0, count), max_size=2)):
        rows.insert(at, [])
    above = st.sampled_from(
        ["Survey results", "表1 各地区消费", "Table 3: all the cases, by age", ""]
    )
    below = st.sampled_from(
        ["Source: census, 2020", "注：含港澳", "Figures are rounded to cents", ""]
    )
    notes = [draw(st.lists(kind, max_size=2)) for kind in (above, below)]
    top, bottom = ([[line] for line in lines] for lines in notes)
    rows = top + rows + bottom
    if separator != " ":
        left, right = draw(st.integers(0, 1)), draw(st.integers(0, 1))
        full = len(titles) if draw(st.booleans()) else 0
        rows = [[""] * left + row + [""] * (max(full - len(row), 0) + right) for row in rows]
    else:
        rows = [row[0].split() if len(row) == 1 else row for row in rows]
    file = io.StringIO()
    ends = draw(st.sampled_from(["\n", "\r\n"]))
    csv.writer(file, delimiter=separator, lineterminator=ends).writerows(rows)
    return file.getvalue(), X, names, titles if header else None


@given(untidy_tables())
def test_an_untidy_table_gives_its_own_values(path, case):
    content, X, names, titles = case
    path.write_bytes(content.encode())
    table = read_table(path)
    numbers = [column.numbers() for column in table.columns if column.kind == "number"]
    assert_array_equal(np.column_stack(numbers), X)
    assert [c.texts() for c in table.columns if c.kind == "text"] == ([names] if names else [])
    if titles or not table.header:
        assert ([column.title for column in table.columns] if table.header else None) == titles
    else:  # A caption with a word for each column cannot be told from a header.
        assert table.separator == " " or " ".join(c.title for c in table.columns) in content


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from([{}, {}, {"Range": "B2"}, {"Range": "A1:C3"}, {"DecimalSeparator": ","}]),
    st.sampled_from([{}, {"header": True}, {"header": False}, {"skip": 1}, {"separator": " "}]),
)
@example("\t", {}, {"separator": " "})
def test_any_text_gives_a_table_or_a_message(path, content, options, settings):
    path.write_bytes(content.encode())
    calls = [lambda f=f: f(path, **options).shape for f in (readmatrix, readtable)]
    calls += [lambda: xlsread(path, nargout=3, **options)[2].shape]
    calls += [lambda: read_table(path, **settings).matrix.shape]
    for call in calls:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", category=MatclustWarning)
            try:
                assert len(call()) == 2
            except MatclustError as error:
                assert "a.csv" in str(error)


def outcome(path, **settings):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            table = read_table(path, **settings)
        except MatclustError as error:
            return str(error)
    columns = [(c.title, c.kind, c.texts(), str(c.problem)) for c in table.columns]
    return columns, table.lines.tolist(), table.skipped, [str(w.message) for w in caught]


@given(
    st.sampled_from([",.", ";,", ";.", "\t.", " .", "\t,"]),
    st.sampled_from(["", "n{} ", "00{:04}", "北{}", '"a {}"', ' "{}"', '"a""{}"', "{}%"]),
    st.booleans(),
    st.dictionaries(
        st.integers(210, 390), st.tuples(st.integers(0, 3), st.sampled_from(PIECES)), max_size=3
    ),
    st.sampled_from(
        [{}, {"strings": True, "verbatim": True}, {"cells": "B3"}, {"missing": ["x", "7"]}]
    ),
)
@example("\t.", "", True, {332: (1, "\n")}, {"cells": "B3"})
@example(" .", "n{}", True, {272: (0, ";")}, {})
@example(",.", "北{}", False, {300: (0, "e\u0301\u3000")}, {"strings": True})
@example(",.", "00{:04}", False, {210: (0, ";")}, {})
def test_a_long_file_reads_the_same_in_pieces(path, marks, name, whole, changes, settings):
    separator, decimal = marks
    rows = [
        [name.format(n) or str(n), str(n % 9), str(n if whole else n / 8), "3"] for n in range(600)
    ]
    rows = [[cell.replace(".", decimal) for cell in row] for row in rows]
    for row, (column, piece) in changes.items():
        rows[row][column] = piece
    lines = ["Title", separator.join("abcd"), *map(separator.join, rows), "Source: us"]
    path.write_bytes("\n".join(lines).encode())
    expected = outcome(path, **settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BULK_BYTES", 0)
        patch.setattr(bulk, "PIECE_BYTES", 1500)
        assert outcome(path, **settings) == expected


def test_a_large_file_keeps_every_digit_and_the_place_of_a_stray_word(path):
    X = np.random.default_rng(0).normal(size=(80_000, 3))
    lines = [f"{a!r},{b!r},{c!r}\n" for a, b, c in X.tolist()]
    lines[50_000], X[50_000] = "1,two,3\n", [1, np.nan, 3]
    path.write_text("".join(["a,b,c\n", *lines]), encoding="utf-8")
    table = read_table(path)
    assert_array_equal(table.matrix, X)
    assert "line 50002, column 2: 'two'" in str(table.columns[1].problem)


def test_a_word_late_in_a_piece(path):
    path.write_text("1,2\n" * 300_000 + "two,2\n" + "1,2\n" * 1000, encoding="utf-8")
    assert read_table(path).columns[0].unread == {300_000: "two"}


@pytest.mark.parametrize(("name", "rows"), [("a.csv", 20_000), ("a.xlsx", 30), ("a.mat", 30)])
def test_an_ordinary_file_needs_no_slow_library(tmp_path, name, rows):
    X = np.random.default_rng(0).random((rows, 2))
    if name == "a.mat":
        save(tmp_path / name, X=X)
    else:
        writetable({"name": ["s"] * rows, "x": X[:, 0], "y": X[:, 1]}, tmp_path / name)
    script = (
        "import sys; from matclust.io._read import read_table; read_table(sys.argv[1]);"
        "print({'pandas', 'scipy', 'h5py', 'openpyxl', 'numba'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, tmp_path / name]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output(command, text=True, env=os.environ | paths) == "set()\n"
