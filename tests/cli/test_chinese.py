"""Errors and help under --lang zh."""

import re

import pytest

from matclust.cli.languages import in_chinese
from matclust.cli.main import CLUSTERING, main
from matclust.datasets import BEER_FILE
from tests.cli.running import run

# Three English words in a row are a sentence that was not translated.
ENGLISH = re.compile(r"(?<![-\w])[A-Za-z]+ [a-z]+ [a-z]+")
ROWS = "a,1.5,2\nb,4,3\nc,7,9\nd,2,8\ne,5,5.5\n"


def assert_chinese(*argv):
    status, _, err = run(*argv, "--lang", "zh")
    assert status == 2 and err.startswith("matclust: 错误: ") and err.count("\n") == 1, err
    # What a library says of a damaged file is passed on, in brackets.
    assert not ENGLISH.search(re.sub("其他类型（.*）", "", err)), err


@pytest.mark.parametrize(
    "line",
    [
        "cluster",
        "hier",
        "hier absent.csv",
        "hier no/such.csv",
        "hier .",
        *(
            f"hier FILE {options}"
            for options in (
                *(
                    "--bogus",
                    "-k 0",
                    "-k 21",
                    "-k 2-99",
                    "-k 2 --cutoff 1",
                    "--cutoff 0",
                    "--names",
                ),
                *("--method wrad", "--method c", "--exponent 3", "--columns calorie", "--s 1"),
                *("--columns name", "--names 1-2", "--drop-rows x", "--keep-rows 1", "--sheet 2"),
                *("--groups name", "--groups cost --variables", "--encoding x", "--range ?"),
                *("--delimiter ab", "--decimal x", "--skip 99", "--exclude 2-5", "--out FILE"),
                *("--columns cost --variables", "--metric lance --scale zscore"),
            )
        ),
        "kmeans FILE --seed -1",
        "kmeans FILE --metric hamming",
        "dbscan FILE --radius 0.001",
        "dbscan FILE --min-points 50",
        "gmm FILE --variables",
        "fcm FILE -k 1",
    ],
)
def test_a_mistake_in_the_command(line):
    assert_chinese(*(BEER_FILE if word == "FILE" else word for word in line.split()))


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "", ""),
        ("a.csv", "n,x,y\n", ""),
        ("a.csv", "n,x,y\na,1.5,2\n", ""),
        ("a.csv", "n,x,y\na,1.5,\nb,2,\nc,7,3\n", ""),
        ("a.csv", "n,x\na,1.5\nb,1.5\nc,1.5\n", ""),
        ("a.csv", f"n,x,y\n{ROWS}f,很多,3\n{ROWS}", ""),
        ("a.csv", f"n,x,y\n{ROWS}f,很多,3\ng,较少,1\n{ROWS}", ""),
        ("a.csv", f"n,x,y\n{ROWS}f,1,2,3,4\n{ROWS}", ""),
        ("a.csv", f'n,x,y\n{ROWS}"f,1,2\n{ROWS}', ""),
        ("a.csv", f"n,x,y\n{ROWS}n,p,q\n{ROWS}", ""),
        ("a.csv", f"n,x,y\n{ROWS}f,inf,2\n", ""),
        ("a.csv", f"n,x,y\n{ROWS}f,0,0\n", "--raw --metric cosine"),
        ("a.csv", "n,x,y\na,1.5,3\nb,4,8\nc,7,14\nd,2,4\n", "--metric mahalanobis"),
        ("a.csv", "n\tx\na\t1,234\nb\t2,500\nc\t7,100\n", ""),
        ("a.csv", f"名,x,y\n{ROWS}", "--encoding utf-32"),
        ("a.csv", ",a,b,c\na,0,1,2\nb,1,0,-3\nc,2,-3,0\n", ""),
        ("a.csv", ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", "--metric cosine"),
        ("a.csv", ",a,b,c\na,5,1,2\nb,1,7,3\nc,2,3,9\n", ""),
        ("a.csv", "\0\1\2\3\0\0\0\7" * 9, ""),
        ("a.xlsx", "PK\3\4\0\0broken", ""),
        ("a.xls", "<html><p>none</p></html>", ""),
        ("a.mat", "broken" * 50, ""),
        ("a.sav", "broken" * 50, ""),
    ],
)
def test_a_fault_in_the_file(tmp_path, name, content, options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert_chinese("hier", tmp_path / name, *options.split())


def test_a_file_in_the_way(tmp_path):
    (tmp_path / "report.docx").touch()
    assert_chinese("hier", BEER_FILE, "--out", tmp_path)


def test_an_unknown_sentence_is_kept_and_introduced_by_its_identifier():
    said = in_chinese("Something {new}. Did you mean x?", "matclust:UnreadableFile")
    assert said == "无法读取文件：Something {new}. 是不是 x？"


@pytest.mark.parametrize("command", ["", *CLUSTERING, "demo"])
def test_help(command, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help", "--lang", "zh"])
    text = capsys.readouterr().out
    assert text.startswith("用法") and not ENGLISH.search(text), text
