"""Headers of several rows, and rows that sum up others."""

import numpy as np
import pytest

from matclust.errors import MatclustWarning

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
        ROWS + summary("Min", "Max"),
        summary("满分") + ROWS,
        ["甲,1,2,3,4\n", *ROWS],
        [",(1),(2),(3),(4)\n", *summary("全国"), *ROWS],
        ROWS + summary("Mean", "SD", "Median"),
        ROWS + summary("Insgesamt"),
        ROWS + summary("Moyenne", "Écart-type"),
        ROWS + summary("合 计（元）"),
        summary("全  国", "东部地区") + ROWS[:4] + summary("西部地区") + ROWS[4:],
        summary("European Union - 27 countries (from 2020)", "Euro area") + ROWS,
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


def test_subtotals_all_along_a_long_table(read):
    table = read(HEAD + "".join((ROWS + summary("小计")) * 40))
    assert table.columns[0].texts() == NAMES * 40


@pytest.mark.parametrize(
    "rows",
    [
        ROWS + summary("Max"),
        ["甲,1,2,3,4\n", *summary("乙", "丙", "丁")],
        summary("Min") + ROWS,
        ROWS[:4] + summary("Total", "Mean") + ROWS[4:],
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


def test_trillions_among_hundreds_of_millions_are_another_unit(read):
    table = read("城市,产值,x\n甲,1.2万亿,1\n乙,900亿,2\n丙,800亿,5\n")
    assert "another unit" in str(table.columns[1].problem)


@pytest.mark.parametrize("label", ["全  国,National Average", "总计,Total", "National Total,"])
def test_a_yearbook_total_in_two_languages(read, label):
    rows = "北京,Beijing,5,1\n天津,Tianjin,4,2\n东部地区,Eastern Region,9,3\n山西,Shanxi,3,3\n"
    table = read(f"地区,Region,x,y\n{label},14,8\n{rows}河南,Henan,2,2\n")
    assert table.columns[0].texts() == ["北京", "天津", "山西", "河南"]
