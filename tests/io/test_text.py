"""Text files as people save and type them."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from matclust import InputError, MatclustWarning, TooLargeError
from matclust.datasets import BEER_FILE, beers
from matclust.io._read import read_table

nan = np.nan
BEER = Path(BEER_FILE).read_text(encoding="utf-8")
HEAD, BODY = BEER.split("\n", 1)


def by_title(table):
    return {
        c.title: c.texts() if c.kind != "number" else c.numbers().tolist() for c in table.columns
    }


SAME_AS_CLEAN = {
    "crlf": BEER.replace("\n", "\r\n"),
    "cr": BEER.replace("\n", "\r"),
    "doubled line ends": BEER.replace("\n", "\r\r\n"),
    "bom": "\ufeff" + BEER,
    "end-of-file mark": BEER + "\x1a",
    "tabs": BEER.replace(",", "\t"),
    "bars": "".join(f"| {line.replace(',', ' | ')} |\n" for line in BEER.splitlines()),
    "full-width commas": BEER.replace(",", "，"),
    "spaces, with spaces in names": BEER.replace(",", "  "),
    "semicolons and decimal commas": BEER.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": BEER.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": BEER.replace(",", " ").replace(".", ","),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in BEER.splitlines()),
    "declared separator": "sep=;\n" + BEER.replace(",", ";"),
    "title": "Beers of 1984\n" + BEER,
    "padded title": "Beers,,,,\n,,,,\n" + BEER,
    "title as wide as the table": "Twenty beers sold in America\n" + BEER.replace(",", " "),
    "details": "Year,1984\nBeers,20\n" + BEER,
    "comments": "# Made in 1984\n% by hand, 2\n" + BEER.replace("Coors,", "# 1,2,3,4,5\nCoors,"),
    "fence": f"```csv\n{BEER}```\n",
    "group row": ",Contents,,,Price\n" + BEER,
    "merged header": "name,Contents,,,Price\n" + BEER.removeprefix("name"),
    "units": f"{HEAD}\n,kcal,mg,%,$\n{BODY}",
    "units in brackets": f"{HEAD}\n(brand),(kcal),(mg),(%),(USD)\n{BODY}",
    "no units": f"{HEAD}\n,-,-,-,-\n{BODY}",
    "rule": f"{HEAD}\n---,---,---,---,---\n{BODY}",
    "notes": BEER + "Source: a survey,,,,\nPrices are for 12 ounces\n",
    "note with a number": BEER + "\nn,20\n",
    "Chinese notes": BEER + "注：2020年\n数据来源：年鉴\n",
    "totals": BEER + "Total,2648,299,88.8,9.93\nMean,132.4,15,4.4,0.5\n",
    "totals with no label": BEER + ",2648,299,88.8,9.93\n",
    "totals first": f"{HEAD}\n合计,2648,299,88.8,9.93\n{BODY}",
    "blank rows": "\n\n" + BEER.replace("Coors,", ",,,,\n  \nCoors,") + ",,,,\n\n",
    "blank columns": "".join(f",{line.replace(',', ',,')},\n" for line in BEER.splitlines()),
    "currency": BEER.replace(",0.", ",$0."),
    "full-width digits": BEER.replace("144,15,4.7", "１４４,15,４．７"),
    "kept as text": BEER.replace("144,15,4.7", '\'144,="15",4.7E+00'),
}


@pytest.mark.parametrize("change", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_gives_the_clean_table(read, change):
    names, variables, X = beers()
    expected = {"name": names} | dict(zip(variables, X.T.tolist(), strict=True))
    assert by_title(read(SAME_AS_CLEAN[change])) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-32"])
def test_encodings(read, encoding):
    table = read("省份,食品,衣着\n北京,1.5,2\n天津,3,4\n内蒙古,5,6\n", saved_as=encoding)
    assert by_title(table) == {
        "省份": ["北京", "天津", "内蒙古"],
        "食品": [1.5, 3, 5],
        "衣着": [2, 4, 6],
    }


@pytest.mark.parametrize(
    ("titles", "saved_as"), [("编号,身高,体重", "gbk"), ("編號,身高,體重", "big5")]
)
def test_a_chinese_header_above_numbers(read, titles, saved_as):
    rows = "".join(f"{n},{n * 0.37 % 5:.2f},{-n * 0.73 % 3:.2f}\r\n" for n in range(30))
    table = read(f"{titles}\r\n{rows}", saved_as=saved_as)
    assert [column.title for column in table.columns] == titles.split(",")


def test_a_named_encoding_is_used_or_refused(read):
    assert read("é,x\na,1\n", saved_as="cp850", encoding="cp850").columns[0].title == "é"
    with pytest.raises(InputError, match=r"not utf-8.*--encoding gbk"):
        read("省份,x\na,1\n", saved_as="gbk", encoding="utf-8", flags=True)
    for name in ("gkb", "hex"):
        with pytest.raises(InputError, match="not a text encoding"):
            read("a,1\n", encoding=name)


@pytest.mark.parametrize("plain_rows", [0, 300, 9000])
@pytest.mark.parametrize(("name", "encoding"), [("Zürich", "utf-8"), ("Zürich", "cp1252")])
def test_a_first_accent_far_into_the_file(read, plain_rows, name, encoding):
    plain = "abcdefghij,1\n" * plain_rows
    table = read(f"name,x\n{plain}{name},2\n{plain}", saved_as=encoding)
    assert table.columns[0].values[plain_rows] == name


@pytest.mark.parametrize("rows", [2, 600, 40_000])
@pytest.mark.parametrize(
    ("words", "encoding"),
    [("语文,数学,英语", "gbk"), ("学号,语文,数学", "gbk"), ("國文,數學,英文", "big5")],
)
def test_the_numbers_do_not_hide_the_encoding(read, words, encoding, rows):
    numbers = "46.9,29.4,36.5\n" * rows
    titled = read(f"{words}\n{numbers}", saved_as=encoding)
    assert ",".join(column.title for column in titled.columns) == words
    assert read(f"{numbers}\n注：{words}\n", saved_as=encoding).skipped[0][1][-2:] == words[-2:]


@pytest.mark.parametrize(
    "words", [["男", "女"], ["是", "否"], ["区域1", "区域2"], ["2005年", "2006年"]]
)
def test_a_few_chinese_words_that_recur(read, words):
    table = read("x,y\n" + "".join(f"{word},1\n" for word in words * 50), saved_as="gbk")
    assert table.columns[0].texts() == words * 50


def test_fractions_are_numbers_only_among_numbers(read):
    assert read("1 1/2 1/4\n2 1 1/2\n4 2 1\n").matrix[0].tolist() == [1, 0.5, 0.25]
    assert read("day,x\n1/2,5\n1/3,6\n1/4,7\n").columns[0].texts() == ["1/2", "1/3", "1/4"]


def test_euros_in_a_windows_file_are_euros(read):
    table = read("n;prix €\na;1,5 €\nb;2,5 €\n", saved_as="cp1252")
    assert (table.columns[1].title, table.columns[1].values.tolist()) == ("prix €", [1.5, 2.5])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a,b\n"1,234","12,345,678"\n', [[1234, 12345678]]),
        ("a;b\n1.234;2,5\n", [[1234, 2.5]]),
        ("a;b\n1,234;0,5\n", [[1.234, 0.5]]),
        ("a\tb\n1,234\t2.5\n", [[1234, 2.5]]),
        ("a;b\n1\xa0234,5;1'234\n", [[1234.5, 1234]]),
        ('a,b\n"1,5","2,25"\n', [[1.5, 2.25]]),
        ("1.234 2.345\n", [[1.234, 2.345]]),
        ("(0.5),2-,−3,1.5D+02,-Inf\n", [[-0.5, -2, -3, 150, -np.inf]]),
        ("a,b\n12.5%,3 kg\n7%,4 kg\n", [[0.125, 3], [0.07, 4]]),
        ("x\n1,5\n2\n3,25\n", [[1.5], [2], [3.25]]),
        ("Scores of 2020\n\n1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("Class 3\nscore\n71\n85\nSource: the register\n", [[71], [85]]),
        ("7", [[7]]),
        ("function 2 * x + 1\n0 1\n1 3\n2 5\n", [[0, 1], [1, 3], [2, 5]]),
        ("user,items\n28,279 31\n90,105 12\n", [[28, nan], [90, nan]]),
        ("n,x,y\na,1,2\nb,3,4\nc,,\n", [[nan, 1, 2], [nan, 3, 4], [nan] * 3]),
        ("Exported,2021-07-28\nYear:,2020\nn,x\na,1\nb,3\n", [[nan, 1], [nan, 3]]),
        ("x\tn\n2,6\tArea 51\n1,5\tb\nSource: census, 2020\n", [[2.6, nan], [1.5, nan]]),
        ("a,b 1.5 -2\nc,d 3 4\n", [[nan, 1.5, -2], [nan, 3, 4]]),
        ("Survey results\n1 2 3\n4 5 6\n", [[1, 2, 3], [4, 5, 6]]),
        ("1 2\n3 4\nAll are rounded\nAll are rounded\n", [[1, 2], [3, 4]]),
        ("1 2\n3 4\nSource: census, 2020\n", [[1, 2], [3, 4]]),
        ("[1 2;\n 3 4];\n", [[1, 2], [3, 4]]),
        ("1\t\t2\n30000000\t4\n", [[1, 2], [30000000, 4]]),
        ("1\t\t2\n3\t4\t5\n", [[1, nan, 2], [3, 4, 5]]),
        ("# x y\n1 2\n% 9 9\n3 4\n", [[1, 2], [3, 4]]),
        ("1\n.8 1\n.4 .3 1\n", [[1, nan, nan], [0.8, 1, nan], [0.4, 0.3, 1]]),
        ("1,.8,.4\n1,.3\n1\n", [[1, 0.8, 0.4], [1, 0.3, nan], [1, nan, nan]]),
        ("a b\na 1\nb .5 1\n", [[nan, 1, nan], [nan, 0.5, 1]]),
        (",a,b,c\na,,,\nb,2,,\nc,3,4,\n", [[nan] * 4, [nan, 2, nan, nan], [nan, 3, 4, nan]]),
        ("NaN,NaN\n1,2\nNaN,NaN\n", [[nan, nan], [1, 2], [nan, nan]]),
        ("n,x\n% fat,1\n#2,3\n", [[nan, 1], [nan, 3]]),
        ("n,x\nShell,9\nBP,8\nTotal,7\n", [[nan, 9], [nan, 8], [nan, 7]]),
        ("n,x\ngood,1\ngood,2\naverage,3\n", [[nan, 1], [nan, 2], [nan, 3]]),
        (
            "a,2019,2020\nb,2001,2002\nc,1999,2003\n",
            [[nan, 2019, 2020], [nan, 2001, 2002], [nan, 1999, 2003]],
        ),
        ("a,b,x\np,q,\nr,s,1\nt,u,\n", [[nan, nan, nan], [nan, nan, 1], [nan, nan, nan]]),
    ],
)
def test_numbers_and_shapes(read, text, expected):
    table = read(text)
    assert not any(column.problem for column in table.columns)
    assert_array_equal(table.matrix, expected)


@pytest.mark.parametrize(
    "word", ["", "NA", "n/a", "NaN", "null", "-", "—", ".", "?", "#N/A", "缺失"]
)
def test_spellings_of_a_missing_value(read, word):
    assert_array_equal(read(f"n,x\na,1\nb,{word}\nc,3\n").columns[1].numbers(), [1, nan, 3])


def test_more_spellings_of_a_missing_value(read):
    table = read("n,x\na,absent\nb,-99.0\nc,3\n", missing=["absent", "-99"])
    assert_array_equal(table.columns[1].numbers(), [nan, nan, 3])


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("1,2\n3,4\n", ["Var1", "Var2"]),
        ("a,1,2\nb,3,4\n", ["Var1", "Var2", "Var3"]),
        ("x,,x\n1,2,3\n", ["x", "Var2", "x_1"]),
        ("省,2019,2020\n北京,3.5,4.5\n天津,1,2\n", ["省", "2019", "2020"]),
        (",0,1\na,3.5,4.5\nb,1,2\n", ["Var1", "0", "1"]),
        ("gene,0,30,60\na,3.5,4.5,1\nb,1,2,1\n", ["gene", "0", "30", "60"]),
        ("n,2020-01,2020-02\na,3,4\nb,1,2\n", ["n", "2020-01", "2020-02"]),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["Var1", "x", "y"]),
        ('"unit\ncost",y\n1,2\n', ["unit cost", "y"]),
        ("city,land\nOslo,Norway\n", ["city", "land"]),
    ],
)
def test_titles(read, text, titles):
    assert [column.title for column in read(text).columns] == titles


def test_the_user_can_say_whether_there_is_a_header(read):
    assert by_title(read("1,2\n3,4\n", header=True)) == {"1": [3], "2": [4]}
    assert len(read("p,2019,2020\na,1,2\n", header=False)) == 2
    assert by_title(read("9,9\nx,y\n1,2\n", skip=1)) == {"x": [1], "y": [2]}


@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("others", ["", ",7"])
@pytest.mark.parametrize("word", ["oops", "about 4", "1_2", "4²", "3万", "5%", "1.2.3"])
def test_a_stray_word_is_reported_by_its_cell(read, row, others, word):
    cells = [word if at == row else "2.5" for at in range(4)]
    lines = [f"n{at},{cell}{others}\n" for at, cell in enumerate(cells)]
    column = read(f"name,x{others and ',y'}\n" + "".join(lines)).columns[1]
    assert (column.kind, column.unread) == ("number", {row: word})
    with pytest.raises(InputError, match=rf"a\.csv, line {row + 2}, column 2: '{word}'.*'x'"):
        column.numbers()


@pytest.mark.parametrize("zone", ["GMT+8", "EST"])
def test_spaces_in_a_form_are_no_separators(read, zone):
    rows = [f"2024/03/01 9:00:05 AM {zone},{age},Agree\n" for age in ("", "22", "23")]
    assert read("".join(["Time,Your age,Do you agree?\n", *rows])).matrix[1:, 1].tolist() == [
        22,
        23,
    ]


def test_a_number_in_a_list_of_names(read):
    names = [*"abcdefgh", "1664", *"ijkl"]
    assert read("\n".join(["beer", *names])).columns[0].texts() == names


def test_lines_are_counted_through_quoted_line_breaks(read):
    assert read('n,x\n"a\nb",1\n\nc,2\n').lines.tolist() == [2, 5]


@pytest.mark.parametrize(("mark", "cell"), [(";", "1,234"), (";", "1.234"), ("\t", "1,234")])
def test_an_ambiguous_number_names_the_option(read, mark, cell):
    text = f"n{mark}x\na{mark}12\nb{mark}{cell}\n"
    with pytest.raises(InputError, match=r"line 3, column 2.*DecimalSeparator=','"):
        read(text).columns[1].numbers()
    assert read(text, decimal=cell[1]).matrix[1, 1] == 1.234
    assert read(text, decimal=".,".replace(cell[1], "")).matrix[1, 1] == 1234


def test_one_title_over_commas_is_ambiguous(read):
    with pytest.raises(InputError, match="one number or two"):
        read("x\n1,5\n2,5\n")
    assert read("x\n1,5\n2,5\n", decimal=",").matrix.tolist() == [[1.5], [2.5]]
    assert read("x\n1,5\n2,5\n", separator=",").matrix.tolist() == [[1, 5], [2, 5]]


def test_kinds_of_column(read):
    table = read(
        "code,id,day,name,none\n000651,110101199003074518,2020-01-02,NA,\n"
        "600519,110101199003074519,31/01/2020,e\u0301,\n300750,110101199003074520,,1664,\n"
    )
    assert [column.kind for column in table.columns[:3]] == ["text", "text", "date"]
    assert table.columns[0].texts()[0] == "000651" and table.matrix[0, 0] == 651
    assert table.columns[1].texts()[1] == "110101199003074519"
    assert table.columns[4].kind == "empty"
    assert read("n,x\nNA,1\ne\u0301,2\nb,3\n1664,4\n").columns[0].texts() == [
        "NA",
        "é",
        "b",
        "1664",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("x,y\n", "no rows of data"),
        ("n,x\na,12\nb,1,234\nc,5\n", "line 3: there are 3 fields, and the header has 2"),
        ('n,x\na,1\n"b,2\nc,3\n', "line 3: a quotation mark"),
        ('n,x\n"a,1\nb,2\n"c",3\n', "line 2: a quotation mark"),
        ("a 1 2\nArea 51 3 4\nc 5 6\n", "line 2: there are 4 fields, and most lines have 3"),
        ("<html><table>", "web page"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_short_line_between_spaces_is_pointed_out(read):
    with pytest.warns(MatclustWarning, match="line 2: there are 2 values"):
        assert_array_equal(read("1 2 3\n4 5\n6 7 8\n").matrix[1], [4, 5, nan])


def test_files_that_cannot_be_opened(tmp_path):
    (tmp_path / "beer.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'beer\.csv'"):
        read_table(tmp_path / "bear.csv")
    for path, message in [(tmp_path, "folder"), (tmp_path / "beer.csv", "not text")]:
        with pytest.raises(InputError, match=message):
            read_table(path)


def test_one_long_line_cannot_blow_a_table_up(read):
    with pytest.raises(TooLargeError, match="Padding"):
        read("1,2\n" * 3000 + "1," * 20_000 + "\n1,2\n", cells="1:9999")
    with pytest.raises(TooLargeError, match="1,000,000"):
        read("1," * 1_000_001)


@pytest.mark.parametrize("named", [False, True])
def test_the_middle_of_a_wide_file(read, monkeypatch, named):
    monkeypatch.setattr("matclust.io._text.BULK_BYTES", 0)
    X = np.random.default_rng(0).normal(size=(80, 700)).round(4)
    lines = [f"g{at}," * named + ",".join(map(str, row)) for at, row in enumerate(X.tolist())]
    header = "gene," * named + ",".join(f"s{at}" for at in range(700))
    table = read("\n".join(["Expression", "", header, *lines, "Source: a lab"]))
    assert np.array_equal(table.matrix[:, named:], X) and table.lines[0] == 4


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ('[{"a": 1}]', "a.txt", "JSON"),
        ("[[1],[2]]", "a.json", "JSON"),
        ("% Iris\n@RELATION r\n@ATTRIBUTE a REAL\n@DATA\n1\n", "a.arff", "ARFF"),
    ],
)
def test_other_formats_are_named(read, text, name, kind):
    with pytest.raises(InputError, match=f"is {kind}"):
        read(text, name)
