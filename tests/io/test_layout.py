"""Headers of several rows, and rows that sum up others."""

import numpy as np
import pandas as pd
import pytest

from matclust.errors import MatclustWarning
from matclust.io._read import read_table

NAMES = ["北京", "天津", "河北", "山西", "辽宁", "吉林", "上海", "江苏"]
ROWS = [f"{name},{at + 0.5},{9 - at},{at * at},7\n" for at, name in enumerate(NAMES)]
HEAD = "name,a,b,c,d\n"


def summary(*labels):
    return [f"{label},90,91,92,93\n" for label in labels]


@pytest.mark.parametrize(
    ("header", "titles"),
    [
        ("地区,城,,乡,\n,收,支,收,支\n", ["地区", "城 收", "城 支", "乡 收", "乡 支"]),
        ("地区,城,城,乡,乡\n,收,支,收,支\n", ["地区", "城 收", "城 支", "乡 收", "乡 支"]),
        ("who,x,,y,\n,2019,2020,2019,2020\n", ["who", "x 2019", "x 2020", "y 2019", "y 2020"]),
        ("who,x,x,y,y\n,2019,2020,2019,2020\n", ["who", "x 2019", "x 2020", "y 2019", "y 2020"]),
        (",x,,y,\n地区,2019,2020,2019,2020\n", ["地区", "x 2019", "x 2020", "y 2019", "y 2020"]),
        ("who,2019,,2020,\n,m,f,m,f\n", ["who", "2019 m", "2019 f", "2020 m", "2020 f"]),
        ("who,all,parts,,\n,,p,q,r\n", ["who", "all", "p", "q", "r"]),
    ],
)
def test_a_header_of_two_rows(read, header, titles):
    table = read("A title\n" + header + "".join(ROWS))
    assert [column.title for column in table.columns] == titles
    assert table.columns[0].texts() == NAMES
    assert [line for line, _ in table.skipped] == [1]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS + summary("平均分", "最高分", "最低分", "标准差"),
        [*ROWS, "Min,0.5,2,0,7\n", "Max,7.5,9,49,7\n"],
        [*ROWS[:3], "Germany,32,44,140,56\n", *ROWS[3:]],
        [*ROWS, ",4,5.5,17.5,7\n"],
        summary("满分") + ROWS,
        ["甲,1,2,3,4\n", *ROWS],
        [",(1),(2),(3),(4)\n", *summary("全国"), *ROWS],
        [*ROWS, "Average,4,5.5,17.5,7\n", "SD,2.45,2.45,17.8,0\n", "Median,4,5.5,12.5,7\n"],
        ROWS + summary("Insgesamt"),
        ROWS + summary("Écart-type"),
        ROWS + summary("合 计（元）"),
        [*summary("全  国"), "东部地区,8,30,14,28\n", *ROWS[:4], "西部,24,14,126,28\n", *ROWS[4:]],
        [*ROWS[:4], "North total,8,30,14,28\n", *ROWS[4:]],
        ROWS[:3] + summary("小计") + ROWS[3:] + summary("小计", "总计"),
        ROWS[:2] + summary("Total") + ROWS[2:5] + summary("Total") + ROWS[5:] + summary("Total"),
    ],
)
def test_rows_that_sum_up_others_are_left_out_or_warned_of(read, rows):
    table = read(HEAD + "".join(rows))
    assert table.columns[0].texts() == NAMES
    assert len(table.skipped) == len(rows) - len(NAMES)
    with pytest.warns(MatclustWarning, match="looks like a total"):
        assert len(read(HEAD + "".join(rows), keep=("totals",))) == len(rows)


def test_a_row_whose_name_suggests_a_total_stays_and_is_pointed_out(read):
    table = read(HEAD + "".join(summary("Euro area") + ROWS + summary("World")))
    assert len(table) == 10 and [line for line, _ in table.doubtful] == [2, 11]


@pytest.mark.parametrize("rows", [300, 20_000])
@pytest.mark.parametrize("numbered", [False, True])
def test_one_subtotal_in_the_middle(read, rows, numbered):
    lines = [f"{'s' * (not numbered)}{at},{at % 7}.5,{at % 11},3,4\n" for at in range(rows)]
    lines.insert(rows // 2, "小计,90,91,92,93\n")
    table = read(HEAD + "".join(lines))
    assert len(table) == rows and [line for line, _ in table.skipped] == [rows // 2 + 2]
    assert not any(column.problem for column in table.columns)


@pytest.mark.parametrize(
    ("text", "titles", "rows"),
    [
        ("2016,2017,2018\n" + "3.5,20,1\n" * 4, ["2016", "2017", "2018"], 4),
        ("2000,2005,2010\n" + "3.5,20,1\n" * 4, ["2000", "2005", "2010"], 4),
        ("0,1,2\n" + "3.5,2.1,1.7\n" * 6, ["0", "1", "2"], 6),
        ("2016,2017,2018\n" + "2001,1999,2020\n" * 4, ["Var1", "Var2", "Var3"], 5),
        (",0,1\n0,5,7\n1,3,9\n2,4,4\n", ["Var1", "0", "1"], 3),
        ("2019,2020\n" + "3.5,20\n" * 6, ["2019", "2020"], 6),
        ('"x","y"\n"2",1,2\n"7",3,4\n', ["Var1", "x", "y"], 2),
        ("x y z\n" + "1\t2\t3\n" * 3, ["x", "y", "z"], 3),
        ("x\ty 1\tz\n" + "1,2,3\n" * 3, ["x", "y 1", "z"], 3),
        ("x,y,z\n" + "1 2 3\n" * 3, ["x", "y", "z"], 3),
        ('"x","y"\n"a",1,2\n"b",3,4\n', ["Var1", "x", "y"], 2),
        ("x,y\na,1.5,2\nb,3,4\n", ["Var1", "x", "y"], 2),
        (
            "年份,单产,种子,化肥\n,斤每亩,块,块\n2000,1,2,3\n2001,4,5,6\n",
            ["年份", "单产 斤每亩", "种子 块", "化肥 块"],
            2,
        ),
    ],
)
def test_headers_that_are_easily_missed(read, text, titles, rows):
    table = read(text)
    assert ([column.title for column in table.columns], len(table)) == (titles, rows)


def test_subtotals_all_along_a_long_table(read):
    table = read(HEAD + "".join((ROWS + summary("小计")) * 40))
    assert table.columns[0].texts() == NAMES * 40


@pytest.mark.parametrize(
    "rows",
    [
        ROWS + summary("Max"),
        ["甲,1,2,3,4\n", *summary("乙", "丙", "丁")],
        summary("Min") + ROWS,
        ["东北,inf,1,2,3\n", "华北,inf,,,\n", *ROWS],
        [*ROWS[:4], "Total,3,3,3,3\n", *summary("Mean"), *ROWS[4:]],
        summary("total", "partial", "total", "annular", "partial", "annular"),
        [f"p{at},{at},{2 * at},{3 * at},{at / 2}\n" for at in range(1, 30)],
        summary("华北", "东北", "华东", "华中", "华南", "西南", "西北"),
        summary("poor", "average", "good", "poor", "good", "average"),
        ROWS + summary("东部", "东部"),
    ],
)
def test_names_that_only_sound_like_totals(read, rows):
    assert len(read(HEAD + "".join(rows))) == len(rows)


def test_a_wide_table_has_its_ends_read_as_any_other(read):
    X = np.random.default_rng(0).normal(size=(300, 900)).round(3)
    rows = [["name", *(f"g{at}" for at in range(900))], *(["a", *row] for row in X.tolist())]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    assert np.array_equal(read(f"A title\n\n{text}\nSource: us\n").matrix[:, 1:], X)


def test_a_header_with_a_second_row_under_only_some_titles(read):
    table = read(
        "地区,Region,产值,,人口,面积\n,,总量,位次,,\n甲,A,5,1,7,8\n乙,B,4,2,6,9\n丙,C,3,3,2,1\n"
    )
    assert [column.title for column in table.columns] == [
        "地区",
        "Region",
        "总量",
        "位次",
        "人口",
        "面积",
    ]
    assert table.lines.tolist() == [3, 4, 5]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1.2万亿 900亿 800亿", [12_000, 900, 800]),
        ("1.1万 3720 3.5亿 86 29.7万", [11_000, 3720, 350_000_000, 86, 297_000]),
        ("3万元 8000元 1.5万", [30_000, 8000, 15_000]),
        ("856 1.2k 3.4M 12", [856, 1200, 3_400_000, 12]),
        ("25岁 31 40岁", [25, 31, 40]),
        ("3万 5万 0", [3, 5, 0]),
    ],
)
def test_a_column_in_several_units_is_put_in_the_smallest(read, cells, expected):
    table = read("n,x,y\n" + "".join(f"a,{cell},1\n" for cell in cells.split()))
    assert table.columns[1].numbers().tolist() == expected


@pytest.mark.parametrize("cells", ["5万 120万 60", "175cm 1.8 168cm", "3kg 4km 5kg", "12 14 12B 9"])
def test_units_that_may_be_read_two_ways_get_a_message(read, cells):
    table = read("n,x,y\n" + "".join(f"a,{cell},1\n" for cell in cells.split()))
    assert table.columns[1].problem.identifier == "matclust:StrayText"


def test_codes_of_which_most_are_digits_alone_are_text(read):
    tickets = [f"PC {n}" if n % 4 == 0 else str(n) for n in range(17_500, 17_560)]
    assert read("t,x\n" + "".join(f"{t},1\n" for t in tickets)).columns[0].texts() == tickets


def test_results_below_a_limit_do_not_make_a_header(read):
    table = read("site,pH,TP,Pb\nS0,7.5,<0.01,0.002L\n" + "S1,8.5,1.3,0.04\n" * 4)
    assert (len(table), table.columns[2].title, table.columns[2].unread) == (5, "TP", {0: "<0.01"})


def test_a_chinese_title_that_is_wrapped_in_its_cell(read):
    table = read('地区,"生活用品\n及服务"\n北京,1\n')
    assert table.columns[1].title == "生活用品及服务"


def test_a_row_of_data_may_start_as_a_note_does(read):
    assert len(read("table,side,tips\nTable 1,north,5\nTable 2,south,7\n")) == 2


@pytest.mark.parametrize("label", ["全  国,National Average", "总计,Total", "National Total,"])
def test_a_yearbook_total_in_two_languages(read, label):
    rows = "北京,Beijing,5,1\n天津,Tianjin,4,2\n东部地区,Eastern Region,9,3\n山西,Shanxi,3,3\n"
    table = read(f"地区,Region,x,y\n{label},14,8\n{rows}河南,Henan,2,2\n")
    assert table.columns[0].texts() == ["北京", "天津", "山西", "河南"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("levels", [[None, None], [None, "kind"], ["what", "kind"]])
@pytest.mark.parametrize("lower", [["low", "high"], [2020, 2021]])
def test_the_name_of_a_pandas_index_is_a_title(tmp_path, name, levels, lower):
    columns = pd.MultiIndex.from_product([["a", "b"], lower], names=levels)
    index = pd.Index([f"n{n}" for n in range(6)], name="town")
    frame = pd.DataFrame(np.arange(6)[:, None] + [0.5, 1, 2, 3], index, columns)
    (frame.to_csv if name == "a.csv" else frame.to_excel)(tmp_path / name)
    table = read_table(tmp_path / name)
    assert table.matrix[:, 1:].tolist() == frame.to_numpy().tolist()
    assert [c.title for c in table.columns] == ["town", *(f"{a} {b}" for a, b in columns)]
