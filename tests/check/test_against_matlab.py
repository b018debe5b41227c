"""A script against a saved workspace, and a Live Script against its outputs.

The files here are made up to exercise the comparison. None is evidence of what MATLAB gives.
"""

import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pytest
from scipy.io import savemat

import matclust as mc
from matclust.check.stored.live import check_live_script
from matclust.check.stored.saved_run import check_saved_run
from matclust.cli.main import main


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(script, **variables):
    Path("s.m").write_text(script)
    savemat("run.mat", variables)
    verdict = check_saved_run(Path("s.m"), Path("run.mat"))
    return verdict, {name: found.status for name, found in verdict.findings.items()}


def test_each_saved_variable_is_compared_in_the_scripts_order():
    script = "x = [1 2 4];\nname = 'a';\ns.m = mean(x);\nT = [1 2 2];\nc = x';\ntic; t = toc;"
    verdict, statuses = saved(
        script,
        t=9.0,
        T=[2.0, 1, 1],
        s={"m": 7 / 3},
        name="a",
        x=[1.0, 2, 4],
        c=[1.0, 2, 4],
        old=1.5,
    )
    assert list(statuses.items()) == [
        *[("x", "match"), ("name", "match"), ("s", "match"), ("T", "differs"), ("c", "differs")],
        *[("t", "skipped"), ("old", "unchecked")],
    ]
    assert verdict.parting.script.line == 4


def test_only_seeded_draws_can_differ():
    _, statuses = saved("a = rand; b = 2 * a;\nrng(1); c = rand;", a=0.5, b=1.0, c=0.5)
    assert statuses == {"a": "unchecked", "b": "unchecked", "c": "differs"}


def test_a_script_that_saves_the_workspace_does_not_replace_it():
    assert saved("x = 1; save run.mat\nx = 2;", x=1.0)[0].agrees
    assert saved("x = 3; save run.mat", x=1.0)[0].status == 1
    assert mc.load("run.mat")["x"] == 1


def live(code, *outputs):
    """Each output is a type, a line, a text, and perhaps a name, rows and columns."""
    elements = ""
    for kind, line, text, *rest in outputs:
        fields = {"value" if rest else "text": text}
        fields |= zip(("name", "rows", "columns"), rest, strict=False)
        data = "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in fields.items())
        elements += (
            f"<element><type>{kind}</type><outputData>{data}</outputData>"
            f"<lineNumbers><element>{line}</element></lineNumbers></element>"
        )
    with zipfile.ZipFile("live.mlx", "w") as archive:
        archive.writestr(
            "matlab/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f'<w:p><w:pStyle w:val="code"/><w:t>{escape(code)}</w:t></w:p></w:document>',
        )
        archive.writestr("matlab/output.xml", f"<a><outputArray>{elements}</outputArray></a>")
    findings = check_live_script(Path("live.mlx")).findings.values()
    return [found.role if found.status == "skipped" else found.status for found in findings]


@pytest.mark.parametrize(
    ("code", "output", "expected"),
    [
        ("x = pi", ("variable", 1, "3.1416", "x"), "match"),
        ("x = pi", ("variable", 1, "3.1417", "x"), "differs"),
        ("x = 3.00001", ("variable", 1, "3", "x"), "differs"),
        ("disp(pi)", ("text", 1, "          3.14\n"), "match"),
        ("x = [1 2] / 3000", ("matrix", 1, "1.0e+-3 *\n 0.3333 0.6667", "x", 1, 2), "match"),
        ("x = (1:20)'", ("matrix", 1, "1\n2\n3", "x", 20, 1), "match"),
        ("x = (1:20)'", ("matrix", 1, "1\n2\n3", "x", 21, 1), "differs"),
        ("x = {'a', 'b'}", ("variableString", 1, "{'a'} {'b'}", "x"), "match"),
        ("x = {'a', 'b'}", ("variableString", 1, "{'a'} {'c'}", "x"), "differs"),
        ("for k = 1:2, fprintf('n %d\\n', k); end", ("text", 1, "n 1\nn 2\n"), "match"),
        ("for k = 1:2, fprintf('n %d\\n', k); end", ("text", 1, "n 1\nn 3\n"), "differs"),
        ("for k = 1:3, fprintf('n %d\\n', k); end", ("text", 1, "n 1\nn 2\n"), "differs"),
        ("if 1 > 2\nx = 1\nend", ("variable", 2, "1", "x"), "differs"),
        ("tic\nt = toc", ("variable", 2, "81.5", "t"), "timing"),
        ("y = 2", ("variable", 1, "1", "x"), "stale"),
        ("disp('new words')", ("text", 1, "old words"), "stale"),
        ("r = rand;\nx = 2 * r", ("variable", 2, "0.5000", "x"), "unseeded"),
        ("rng(1); r = rand;\nx = 2 * r", ("variable", 2, "0.5000", "x"), "differs"),
        ("r = rand;\nr = 3;\nx = r", ("variable", 3, "4", "x"), "differs"),
        ("y = nosuch(1);\nx = y", ("variable", 2, "4", "x"), "unchecked"),
        ("y = nosuch(1);\nx = 4", ("variable", 2, "4", "x"), "match"),
        ("load absent.mat\nx.a = 1;\ny = numel(x)", ("variable", 3, "4", "y"), "unchecked"),
        ("x = 1;\nreturn\nx = 4", ("variable", 3, "4", "x"), "differs"),
        ("plot(1)", ("figure", 1, ""), "figure"),
    ],
)
def test_a_stored_output(code, output, expected):
    assert live(code, output) == [expected]


def test_the_command_and_its_refusals(capsys):
    live("x = 2\ntic, toc", ("variable", 1, "2", "x"), ("text", 2, "历时 9.5 秒。"))
    assert main(["check", "live.mlx"]) == 0
    assert "They agree on this data: 1 output." in capsys.readouterr().out
    Path("bad.mlx").write_text("x")
    assert main(["check", "bad.mlx"]) == main(["check", "s.m"]) == 2
    assert main(["check", "run.mat", "p.py"]) == main(["check", "live.mlx", "no.mat"]) == 2


def test_flipped_signs_are_a_cause():
    V = mc.pca(np.random.default_rng(1).normal(size=(9, 3)), nargout=1)[:, :2]
    for ours in (V * [1, -1], (V * [1, -1]).T):
        found = mc.compare(V, ours)
        assert (found.same, found.cause) == (False, "flipped") and "column 2" in found.message
