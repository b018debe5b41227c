"""A port against its script: correct ones are not blamed, and slips are found at their line."""

import json
import sys
from collections import Counter
from pathlib import Path

import pytest

import matclust as mc
from matclust.check.ports.side_by_side import check_script
from matclust.check.tracing.script import trace_script
from matclust.cli.main import main
from tests.check.slips import EXAMPLES, PORTS, measure

HEAD = "import numpy as np\nimport matplotlib.pyplot as plt\nfrom matclust import *\n"
DATA = "X = [1 2.5; 3 4.25; 8 1; 9 7];\n"
PY_DATA = HEAD + "X = np.array([[1, 2.5], [3, 4.25], [8, 1], [9, 7]])\n"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(script, port, **options):
        Path("s.m").write_text(script, encoding="utf-8")
        Path("p.py").write_text(port, encoding="utf-8")
        return check_script("s.m", "p.py", **options)

    return run


@pytest.mark.parametrize(
    "script", sorted([*PORTS.glob("*.m"), *EXAMPLES.glob("*.m")]), ids=lambda path: path.stem
)
def test_a_correct_port_is_not_blamed(script, monkeypatch):
    monkeypatch.chdir(script.parent)
    verdict = check_script(script, script.with_suffix(".py"))
    assert verdict.status in (0, 3), verdict.parting


def test_planted_slips_are_found_at_their_line():
    counts = sum((measure(PORTS / name, 3) for name in ("closure.m", "lloyd.m")), Counter())
    assert counts["at its line"] >= 15 and not counts["missed"] and counts["elsewhere"] <= 1


@pytest.mark.parametrize(
    ("script", "port", "cause", "line"),
    [
        ("S = zscore(X);\nY = pdist(S);", "a = (X - X.mean(0)) / X.std(0)\nY = pdist(a)",
         "divisor", 5),
        ("Y = pdist(X);", "Y = pdist(X, 'squaredeuclidean')", "squared", 5),
        ("V = pca(X);", "V = pca(X, nargout=1) * [1, -1]", "flipped", 5),
        ("A = X;\nX(1) = 0;", "A = X\nX[0, 0] = 0", "shared", 5),
        ("a = X(4, 2);\nb = a + 1;", "a = X[4, 2]", "error", 5),
        ("a = X(4, 2);", "import os; os._exit(1)", "error", 5),
        ("a = X(4, 2);", "raise GeneratorExit", "error", 5),
        ("Y = X; Y(1) = 0;", "Y = X\nY[0, 0] = 0", "shared", 5),
        ("m = mean(X(:)) / 7; disp(m)", "def f(a):\n return a.mean() / 9\nr = f(X)\nprint(r)",
         "different", 6),
        ("m = mean(X) / 7; disp(m)",
         "class A:\n def f(self):\n  self.r = X.sum(0) / 7\na = A()\na.f()\nprint(a.r)",
         "different", 7),
        ("n = size(X, 1);", "n = len(X) - 1", "different", 5),
        ("rng(1);\nr = rand(2);", "rng(2)\nr = rand(2)", "different", 5),
        ("s = 0;\nfor k = 1:3, s = s + k; end", "s = 0\nfor k in range(1, 3):\n s += k",
         "different", 6),
        ("fprintf('mean %.2f\\n', mean(X(:)))", "print(f'mean {X.max():.2f}')", "different", 5),
        ("plot(X(:, 1), X(:, 2))", "plt.figure()\nplt.plot(X[:, 1], X[:, 0])", "different", 6),
        ("gscatter(X(:, 1), X(:, 2), [1 1 2 2]')", "plt.scatter(*X.T, c=[1, 2, 1, 2])",
         "different", 5),
    ],
)  # fmt: skip
def test_the_cause_and_the_line_are_named(check, script, port, cause, line):
    verdict = check(DATA + script, PY_DATA + port)
    assert (verdict.status, verdict.parting.cause, verdict.parting.python.line) == (1, cause, line)


@pytest.mark.parametrize(
    ("script", "port"),
    [
        ("S = zscore(X);", "X = zscore(X)"),
        ("X = zscore(X);", "scaled = zscore(X)"),
        ("T = [1 1 2 3]'; T = grp2idx(T);\nfor j = 1:3, m = mean(X(T == j, 1)); end",
         "T = np.array([2, 2, 0, 1])\nfor j in range(3):\n m = X[T == j, 0].mean()"),
        ("m = mean(zscore(X))", "m = np.zeros(2)\nprint(m)"),
        ("c = {'a', 'b'; 'c', 'd'};", "c = [['a', 'b'], ['c', 'd']]"),
        ("m = containers.Map({'a', 'b'}, [1.5 2]);", "m = {'b': 2, 'a': 1.5}"),
        ("rows = [1 3]; Y = X(rows, :);", "rows = np.arange(4) % 2 == 0\nY = X[rows]"),
        ("Y = pdist(X); Z = linkage(Y)", "Z = to_scipy(linkage(X))\nprint(Z)"),
        ("[~, D] = eig(cov(X));", "D = np.linalg.eigvalsh(np.cov(X.T))"),
        ("c = 'rg';\nplot(X(:, 1), c(1))", "c = ['red', 'green']\nplt.plot(X[:, 0], c[0])"),
        ("n = 1; n = n + 1;", "def f():\n n = 1\n def g():\n  nonlocal n\n  n += 1\n g()\nf()"),
        ("D = X; D(1) = -realmax;", "D = X.copy()\nD[0, 0] = -np.inf"),
        ("plot(datetime(2020, 1, 1:4), X(:, 1))",
         "plt.plot(np.datetime64('2020-01-01') + np.arange(4), X[:, 0])"),
        ("h = plot(X)", "plt.plot(X)\nplt.show()"),
    ],
)  # fmt: skip
def test_other_ways_to_the_same_results_agree(check, script, port):
    verdict = check(DATA + script, PY_DATA + port)
    assert verdict.agrees, verdict.findings


@pytest.mark.parametrize("line", ["Y = pdist(X);", "X", "plot(X)", "disp(sum(X))"])
def test_what_a_port_leaves_out_is_no_pass(check, line):
    assert check(DATA + line, PY_DATA).status == 3
    assert check(DATA + line, PY_DATA, strict=True).status == 1


@pytest.mark.parametrize(
    ("script", "port"),
    [
        ("p = mean(X(:)) / 7; disp(100 * p)", "p = X.mean() / 7 * 100\nprint(p)"),
        ("v = X(:); s = std(v);", "v = X.ravel()\ns = v.std(ddof=1)"),
        ("[V, ~] = eig(cov(X)); S = X * V;", "V = -np.linalg.eigh(np.cov(X.T))[1]\nS = X @ V"),
        ("Y = pdist(X); T = cluster(linkage(Y), 2);",
         "d = pdist(X, 'minkowski', 2.01)\nT = cluster(linkage(d), 2)"),
    ],
)  # fmt: skip
def test_another_form_of_a_step_is_neither_blamed_nor_passed(check, script, port):
    assert check(DATA + script, PY_DATA + port).status == 3


@pytest.mark.parametrize(("column", "status"), [(0, 0), (1, 1)])
def test_many_lines_in_other_words_are_all_compared(check, column, status):
    script = "R = rand(900, 2); for i = 1:900, fprintf('Row %d: %.3f\\n', i, R(i)); end"
    port = f"R = rand(900, 2)\nfor i in range(900):\n print('at', i + 1, R[i, {column}])"
    assert check(script, HEAD + port).status == status


@pytest.mark.parametrize(
    ("script", "port", "hint"),
    [
        ("q = prctile(X(:, 1), 30);", "q = np.percentile(X[:, 0], 30)", "hazen"),
        ("R = cov(X);", "R = np.cov(X)", "rowvar=False"),
        ("v = X(:);", "v = X.ravel()", "order='F'"),
        ("s = mean(silhouette(X, [1 1 2 2]'));",
         "from sklearn.metrics import *\ns = silhouette_score(X, [1, 1, 2, 2])", "sqeuclidean"),
    ],
)  # fmt: skip
def test_a_known_trap_is_named(check, script, port, hint):
    assert hint in check(DATA + script, PY_DATA + port).parting.message


def test_a_function_files_variables_are_compared(check):
    script, port = "function s\na = 2.5;\nend", "def s():\n    a = {}\n\ns()"
    assert check(script, port.format(2.5), strict=True).counts == "1 variable"
    assert check(script, port.format(3.5), strict=True).status == 1


def test_the_runs_leave_no_trace(check, tmp_path, capsys):
    from matplotlib import pyplot

    Path("kept.csv").write_text("mine")
    Path("gone.txt").write_text("mine too")
    mc.rng(5)
    before = pyplot.get_fignums(), list(sys.path), sys.stdout
    script = "writematrix(X, 'kept.csv'); mkdir('a'); save a/b.mat\nX = load('kept.csv')\nplot(X)"
    port = (
        "import os\nos.makedirs('c/d')\nos.remove('gone.txt')\nnp.savetxt('kept.csv', X)\n"
        "print(X)\nplt.plot(X)\nplt.savefig('c/d/e.png')\nos.chdir('c')\nrand(9)"
    )
    assert check(DATA + script, PY_DATA + port).agrees
    assert {path.name for path in tmp_path.iterdir()} == {"kept.csv", "gone.txt", "s.m", "p.py"}
    assert Path("kept.csv").read_text() == "mine" and Path("gone.txt").read_text() == "mine too"
    assert before == (pyplot.get_fignums(), sys.path, sys.stdout)
    assert capsys.readouterr() == ("", "")
    first = mc.rand()
    mc.rng(5)
    assert first == mc.rand()


def test_one_run_of_a_script_serves_several_ports_from_its_seed(check):
    check("r = rand(1, 3);", "")
    trace = trace_script("s.m", seed=7)
    assert check_script(trace, "none.py", source=HEAD + "r = rand(1, 3)").agrees
    assert check_script(trace, "none.py", source=HEAD + "rng(0)\nr = rand(1, 3)").status == 1


def test_the_command(check, capsys):
    check(DATA + "m = mean(X);", PY_DATA + "m = X.mean()")
    assert main(["check", "s.m", "p.py"]) == 1
    assert "s.m, line 2" in (text := capsys.readouterr().out) and "A likely cause" in text
    assert main(["check", "s.m", "p.py", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["parting"]["python"]["line"] == 5
    assert main(["check", "p.py", "s.m", "--skip", "m"]) == 0


@pytest.mark.parametrize(
    ("script", "port", "complaint"),
    [
        ("x = 1;", "x = (", "不是有效的 Python"),
        ("x = 1;", "import no_such_module", "需要模块 no_such_module"),
        ("x = 1;\ny = x(3);", "x = 1", "s.m 第 2 行"),
    ],
)
def test_what_cannot_run_is_status_2(tmp_path, capsys, script, port, complaint):
    (tmp_path / "s.m").write_text(script)
    (tmp_path / "p.py").write_text(port)
    assert main(["check", str(tmp_path / "s.m"), str(tmp_path / "p.py"), "--lang", "zh"]) == 2
    assert complaint in capsys.readouterr().err


@pytest.mark.parametrize(
    ("script", "port", "status"),
    [
        ("boxplot(X)", "plt.boxplot(X)", 3),
        ("stem(X(:, 1))", "plt.stem([1, 2, 3, 4], X[:, 0])", 3),
        ("histogram(X)", "plt.hist(X.ravel())", 3),
        ("plot(X); yline(2);", "plt.plot(X)\nplt.axhline(2)", 0),
        ("plot(X); yline(2);", "plt.plot(X)\nplt.axhline(3)", 1),
        ("plot(X); hold on; plot(1, 1, '*')", "plt.plot(range(1, 5), X)\nplt.plot(2, 3, '*')", 1),
        ("silhouette(X, [1 1 2 2]')", "silhouette(X, [1, 1, 2, 2])", 0),
        ("silhouette(X, [1 1 2 2]')", "silhouette(X, [1, 2, 1, 2])", 1),
    ],
)
def test_a_chart_is_blamed_only_for_its_data(check, script, port, status):
    assert check(DATA + script, PY_DATA + port).status == status


@pytest.mark.parametrize(
    ("script", "port"),
    [
        ("A = readmatrix(fullfile(pwd, 'a.csv')); m = mean(A(:));", "A = X\nm = {}"),
        ("here = fileparts(mfilename('fullpath')); f = fullfile(here, 'a.csv');\n"
         "A = load(f);\nfprintf('%.4f\\n', mean(A(:)))",
         "here = f = 'x'\nA = X\nprint({})"),
        ("d = dir('a.csv'); m = mean(X(:));",
         "d = dict(name='a.csv', folder='x', date='y', bytes=21, isdir=False, datenum=1)\nm = {}"),
        ("c.folder = pwd; c.m = mean(X(:));", "c = dict(folder='x', m={})"),
        ("tic; r.m = mean(X(:)); r.seconds = toc;", "r = dict(m={}, seconds=7)"),
        ("tic; r.X = X; r.seconds = toc; t = r.seconds; m = mean(r.X(:));",
         "r = dict(X=X, seconds=7)\nt = 7\nm = {}"),
        ("t = X(:); m = mean(t); tic; t = toc;", "m = {}\nt = 7"),
        ("tic; t = toc; t = X(:); m = mean(t);", "t = X\nm = {}"),
        ("[m, took] = f(X);\nfunction [a, t] = f(X)\ntic; a = mean(X(:)); t = toc;\nend",
         "m = {}\ntook = 7"),
    ],
)  # fmt: skip
def test_a_timing_or_a_path_excuses_nothing_else(check, tmp_path, script, port):
    (tmp_path / "a.csv").write_bytes(b"1,2.5\n3,4.25\n8,1\n9,7\n")
    assert check(DATA + script, PY_DATA + port.format("X.mean()")).status == 0
    assert check(DATA + script, PY_DATA + port.format("X.mean() * 1.3")).status == 1


@pytest.mark.parametrize(
    ("script", "port", "has_hint"),
    [
        ("r = round(X);", "r = np.round(X)", True),
        ("Y = X + 0.1;\nr = round(Y * 7);", "Y = X + 0.1\nr = np.round(Y * 9)", False),
        ("m = sum(X) / 7;", "m = X.sum() / 7", True),
        ("m = sum(X(:)) / 7;", "m = X.sum() / 9", False),
    ],
)
def test_no_cause_is_suggested_that_the_line_rules_out(check, script, port, has_hint):
    assert ("likely cause" in check(DATA + script, PY_DATA + port).parting.message) == has_hint


def test_a_port_that_stops_is_not_blamed_for_the_array_that_it_had_yet_to_fill(check):
    port = "s = np.zeros(4)\nfor i in range(4):\n s[i] = X[i, 2]"
    verdict = check(DATA + "for i = 1:4, s(i) = X(i, 2); end", PY_DATA + port)
    assert (verdict.parting.cause, verdict.parting.python.line) == ("error", 7)
