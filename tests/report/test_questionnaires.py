import csv
import re

import numpy as np
import pytest
from scipy.io import loadmat

from matclust import writematrix
from matclust.io._read import read_table
from matclust.report.dataset.selection import gather
from tests.cli.running import printed, refusal, result, table


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree,Disagree,Neither agree nor disagree,Agree,Strongly Agree",
        "Disagree,Somewhat disagree,Somewhat agree,Agree",
        "Not at all important,Slightly important,Moderately important,Very important",
        "Very dissatisfied,Dissatisfied,Neutral,Satisfied,Very satisfied",
        "1 - Never,2 - Rarely,3 - Sometimes,4 - Often,5 - Always",
        "非常不满意,不满意,一般,比较满意,非常满意",
        "完全不符合,比较不符合,不太符合,不确定,有点符合,比较符合,完全符合",
        "Very poor,Poor,Fair,Good,Excellent",
        "Not at all,A little,Moderately,Quite a bit,Extremely",
        "很差,较差,一般,较好,很好",
        "A.从不,B.偶尔,C.经常,D.总是",
    ],
)
def test_ratings_in_words_are_scored_in_their_order(tmp_path, scale):
    words = scale.split(",")
    codes = np.random.default_rng(0).integers(0, len(words), (60, 3))
    rows = [[f"r{n}", *(words[code] for code in row)] for n, row in enumerate(codes)]
    file = table(tmp_path / "a.csv", ["name", "q1", "q2", "q3"], rows)
    assert np.array_equal(gather(read_table(file)).values, codes + 1)
    assert f"{words[-1]} = {len(words)}." in printed("hier", file)


def test_a_step_that_nobody_chose_keeps_its_place(tmp_path):
    rows = [["Strongly disagree", "Agree"], ["Neutral", "Strongly agree"], ["Agree", "(空)"]]
    data = gather(read_table(table(tmp_path / "a.csv", ["q1", "q2"], rows * 2)))
    assert data.values.tolist() == [[1, 4], [3, 5]] * 2


def test_a_lone_column_of_ratings_is_used_only_if_asked(tmp_path):
    rows = [[0.5, "满意"], [2.5, "不满意"], [7, "一般"], [4, "满意"]]
    file = table(tmp_path / "a.csv", ["x", "评价"], rows)
    assert result("hier", file)["variables"] == ["x"]
    assert result("hier", file, "--columns", "1-2")["variables"] == ["x", "评价"]


def test_questions_go_by_their_words_and_the_table_is_kept_as_read(tmp_path):
    header = ["序号", "提交答卷时间", "1、您的性别：", "2、价格合理", "3、请评价—服务好", "4、次数"]
    rows = [[n + 1, "2024/5/1", "男女"[n % 2], "同意", "不同意", n * n] for n in range(8)]
    rows[2][3:] = "一般", "非常同意", -3
    file = table(tmp_path / "a.csv", header, rows)
    found = result("kmeans", file, "--exclude", "价格合理", "--out", tmp_path / "out")
    assert found["titles"] == ["服务好", "次数"] and found["skipped"] == [3]
    assert found["names"] == list("12345678")
    with open(tmp_path / "out/clusters.csv", encoding="utf-8-sig") as written:
        assert list(csv.reader(written))[3][2:-1] == ["男", "一般", "非常同意", "-3"]


@pytest.mark.parametrize("below", [1, 5])
def test_a_value_below_the_limit_of_detection_is_half_the_limit(tmp_path, below):
    rows = [[f"S{n}", 7.5 + n, 0.3 + n, 0.04] for n in range(7)]
    for row in rows[-below:]:
        row[2:] = "<0.01", "0.002L"
    file = table(tmp_path / "a.csv", ["site", "pH", "TP", "Pb"], rows)
    assert f"half the limit, {2 * below} values" in printed("hier", file, "--out", tmp_path / "o")
    assert loadmat(tmp_path / "o/result.mat")["data"][-1].tolist() == [13.5, 0.005, 0.001]


def test_a_value_above_a_limit_is_refused(tmp_path):
    rows = [[1.5, 2], [3, "<1"], [4, ">100"], [8, 5], [9, 6], [2, 4], [1, 1]]
    assert "not a number" in refusal("hier", table(tmp_path / "a.csv", ["x", "y"], rows))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_what_may_be_a_code_for_missing_is_kept_and_named(tmp_path, name):
    X = np.random.default_rng(0).integers(1, 6, (20, 3)) * [1, 1, 4.5]
    X[0, 0], X[4:6, 2] = 99, -999.9
    writematrix(X, file := tmp_path / name)
    found = result("kmeans", file)
    assert found["skipped"] == []
    assert re.search(r"“Var3” has the value -999.9, .* in \w+ 5, \w+ 6\.", " ".join(found["notes"]))
    assert result("kmeans", file, "--missing", 99, "--missing", -999.9)["skipped"] == [1, 5, 6]


def test_a_slip_among_ratings_is_named(tmp_path):
    rows = [["Agree.", "Disagree"], ["Ｎｅｕｔｒａｌ", "agree"]] * 10 + [["Agre", "Agree"]]
    file = table(tmp_path / "a.csv", ["q1", "q2"], rows)
    assert "'q1' has 'Agre' among its ratings" in refusal("hier", file)
    assert result("hier", file, "--missing", "Agre")["skipped"] == [21]
