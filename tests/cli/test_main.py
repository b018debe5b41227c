import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from matclust.cli import clustering
from matclust.cli.main import COMMANDS, main
from matclust.datasets import BEER_FILE
from tests.cli.running import printed, refusal, run, table

COMMAND = [sys.executable, "-m", "matclust"]


def test_no_arguments_lists_the_commands():
    assert all(name in printed() for name in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_and_its_options_are_in_the_manual(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([command, "--help"])
    assert stop.value.code == 0
    text = capsys.readouterr().out
    assert f"matclust {command}" in text
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert [
        flag for flag in re.findall(r"--[a-z-]{2,}[a-z]\b(?!-)", text) if flag not in manual
    ] == []


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        (["cluster"], "hier"),
        (["hier"], "FILE"),
        (["hier", "absent.csv"], "absent.csv"),
        (["kmeans", "absent.csv"], "absent.csv"),
        (["hier", BEER_FILE, "--bogus"], "--bogus"),
        (["hier", BEER_FILE, "-k", "0"], "whole number of 1 or more"),
        (["hier", BEER_FILE, "-k", "2.5"], "'2.5'"),
        (["hier", BEER_FILE, "-k", "21"], "only 20 complete rows"),
        (["kmeans", BEER_FILE, "-k", "21"], "only 20 complete rows"),
        (["hier", BEER_FILE, "-k", "2", "--cutoff", "1"], "not allowed with"),
        (["hier", BEER_FILE, "--cutoff", "nan"], "above 0"),
        (["hier", BEER_FILE, "--method", "wrad"], "Did you mean 'ward'"),
        (["hier", BEER_FILE, "--metric", "euclidian"], "Did you mean 'euclidean'"),
        (["hier", BEER_FILE, "--exponent", "3"], "minkowski"),
        (["hier", BEER_FILE, "--lang", "fr"], "'zh'"),
        (["hier", BEER_FILE, "--columns", "calorie"], "Did you mean 'calories'"),
        (["hier", BEER_FILE, "--columns", "name,cost"], "'name' holds text"),
        (["hier", BEER_FILE, "--columns", "cost", "--variables"], "2 numeric columns"),
        (["hier", BEER_FILE, "--names", "1-2"], "one column"),
        (["hier", BEER_FILE, "--encoding", "klingon"], "klingon"),
        (["hier", BEER_FILE, "--out", ""], "must name a folder"),
        (["kmeans", BEER_FILE, "--seed", "-1"], "from 0 to"),
        (["kmeans", BEER_FILE, "--replicates", "0"], "from 1 to"),
        (["kmeans", BEER_FILE, "--metric", "hamming"], "'Budweiser' (line 2)"),
    ],
)
def test_a_mistake_gets_one_line(argv, words):
    assert words in refusal(*argv)


def test_ctrl_c_leaves_no_traceback_and_no_folder(tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(clustering, "read_data", interrupted)
    assert run("hier", BEER_FILE, "--out", tmp_path / "a" / "b") == (130, "", "")
    assert not list(tmp_path.iterdir())


def test_a_small_file_needs_no_heavy_library():
    script = (
        "import sys; from matclust.cli.main import main\n"
        "main(['hier', sys.argv[1]])\n"
        "sys.exit(' '.join({'numba', 'matplotlib', 'scipy', 'pandas'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, BEER_FILE], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_stream_that_lacks_chinese_still_gets_the_result(tmp_path):
    file = table(tmp_path / "a.csv", ["城市", "x"], [["北京", 1], ["上海", 2.5], ["西宁", 9]])
    settings = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, "hier", file], capture_output=True, env=settings)
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"\u5317\u4eac" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_no_error():
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([*COMMAND, "hier", BEER_FILE], stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (141, b"")
