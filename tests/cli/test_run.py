import signal
import subprocess
import sys

import pytest

import matclust
from matclust.cli.main import main
from matclust.mscript import run


@pytest.fixture
def matlab(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(code, *options):
        (tmp_path / "my script.m").write_text(code, encoding="utf-8")
        return main(["run", "my script.m", *options]), *capsys.readouterr()

    return command


def test_only_the_scripts_output_is_on_standard_output(matlab):
    code = "x = 1\nwarning('careful');\nfprintf(2, 'aside');"
    assert matlab(code) == (0, "\nx =\n\n     1\n\n", "Warning: careful\naside")


def test_an_error_gives_its_cause_lines_and_calls(matlab, tmp_path):
    (tmp_path / "pick.m").write_text("function y = pick(x)\n  y = x(5);\nend")
    status, out, err = matlab("disp a\nb = pick(1:3);")
    assert (status, out) == (2, "a\n")
    assert err.splitlines() == [
        "Error: Index 5 exceeds the number of array elements, 3.",
        "  in pick.m, line 2 (pick)",
        "    y = x(5);",
        "  called from my script.m, line 2",
        "    b = pick(1:3);",
    ]
    assert "索引 5 超过" in matlab("pick(1:3)", "--lang", "zh")[2]


def test_all_that_is_unsupported_is_named_before_the_start(matlab, tmp_path):
    (tmp_path / "helper.m").write_text("function helper\nsimulink\nend")
    status, out, err = matlab("disp a\nm = trainNetwork(1, 2);\nhelper\nif m, syms x, end\n!ls")
    assert (status, out) == (2, "")
    for words in [
        "line 2: 'trainNetwork'",
        "helper.m, line 2: 'simulink'",
        "line 4: 'syms'",
        "line 5",
    ]:
        assert words in err


def test_what_lies_under_a_condition_is_announced(matlab):
    status, out, err = matlab("if false, trainNetwork(1), end\ndisp a")
    assert (status, out, "line 1: 'trainNetwork'" in err) == (0, "a\n", True)
    assert "the script caught this" in matlab("try, trainNetwork(1), catch, end")[2]
    assert matlab("try, format hex, catch, disp a, end")[:2] == (2, "")


@pytest.mark.parametrize("before", ["while 1, break, end", "x = load('a.txt')';"])
def test_a_break_or_a_load_with_an_output_hides_nothing(matlab, before):
    status, out, err = matlab(f"disp a\n{before}\nnosuch(1)")
    assert (status, out) == (2, "")
    assert "not started" in err


def test_desktop_commands_are_left_out_with_a_notice(matlab):
    status, out, err = matlab("diary off, dbstop if error, disp a\nweb browser page.html")
    assert (status, out, err) == (0, "a\n", "matclust: web does nothing here.\n")
    assert matlab("exit(3)")[0] == 2


def test_textscan_says_where_it_stopped(matlab):
    status, out, err = matlab("c = textscan(sprintf('1\\nn/a\\n3'), '%f'); disp(c{1})")
    assert (status, out.split()) == (0, ["1"])
    assert "Line 2" in err


def test_loaded_variables_are_told_from_missing_functions(matlab):
    matclust.save("data.mat", {"X": [1.0, 2.0]})
    assert matlab("load data\nfprintf('%d', X(2))") == (0, "2", "")
    status, out, err = matlab("load data\ndisp(X(2))\ntrainNetwork(X)")
    assert (status, out, "'trainNetwork'" in err, "'X'" in err) == (2, "", True, False)


@pytest.mark.parametrize(
    "code",
    [
        "system('echo a')",
        "delete('my script.m')",
        "py.print(1)",
        "feval('os.getcwd')",
        "f = str2func('__import__'); f('os')",
        "eval('!echo a')",
        "x = 1; writematrix(x, '../outside.csv')",
        "save('../outside.mat')",
        "f = fopen('a.py', 'w'); fprintf(f, 'a'); fclose(f);",
    ],
)
def test_a_script_stays_within_its_limits(matlab, tmp_path, code):
    assert matlab(code)[:2] == (2, "")
    assert [path.name for path in tmp_path.iterdir()] == ["my script.m"]
    assert not list(tmp_path.parent.glob("outside.*"))


def test_the_page_and_the_saved_workspace(matlab, tmp_path):
    code = "%% A <b>title\nx = [1 2];\nfor k = x, disp('<i>'), end\nplot(x)\ny = 3;"
    assert matlab(code, "--out", "out", "--save", "run.mat")[:2] == (0, "<i>\n<i>\n")
    page = (tmp_path / "out/my script.html").read_text(encoding="utf-8")
    parts = [
        "<h2>A &lt;b&gt;title",
        "x = [1 2];",
        "&lt;i&gt;\n&lt;i&gt;",
        "plot(x)",
        "<img",
        "y = 3",
    ]
    assert sorted(parts, key=page.index) == parts
    assert len(list(tmp_path.glob("out/*.png"))) == 1
    assert matclust.load("run.mat")["y"] == 3
    assert matlab("x = 1; x(2)", "--out", "out")[0] == 2
    assert "exceeds" in (tmp_path / "out/my script.html").read_text(encoding="utf-8")


def test_a_script_that_cannot_start_leaves_no_folder(matlab, tmp_path):
    assert matlab("x = (", "--out", "out")[0] == 2
    assert not (tmp_path / "out").exists()
    assert main(["run", "absent.m"]) == 2


def test_each_run_from_python_starts_afresh(tmp_path):
    (tmp_path / "a.m").write_text("x = rand; s.t = 'a';")
    matclust.rng(5)
    expected = matclust.rand()
    matclust.rng(5)
    run(tmp_path / "a.m")
    assert matclust.rand() == expected
    assert (
        run(tmp_path / "a.m")
        == run(tmp_path / "a.m")
        == {"x": pytest.approx(0.8147, 1e-4), "s": {"t": "a"}}
    )


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_is_not_caught_by_try(tmp_path):
    (tmp_path / "a.m").write_text("while true, try, fprintf(2, 'a\\n'); while true, end, end, end")
    command = [sys.executable, "-m", "matclust", "run", str(tmp_path / "a.m")]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()
