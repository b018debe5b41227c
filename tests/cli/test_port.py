import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from matclust.cli.main import main
from matclust.mscript.port.idioms import reductions

SCRIPT = """%% Data
X = [1 1; 1 2; 8 8; 9 8; 9 9];  % five points
%% Clusters
T = cluster(linkage(X), 'maxclust', 2);
for k = 1:2
    centre = mean(X(T == k, :));
    fprintf('cluster %d: %.1f\\n', k, centre(1));
end
if k > 5
    disp('many');
end
k
"""


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def port(text, *options):
    Path("s.m").write_text(text, encoding="utf-8")
    return main(["port", "s.m", *options])


def output_of(*args):
    return subprocess.run(
        [sys.executable, *args], capture_output=True, text=True, check=True
    ).stdout


def test_a_port_is_as_quiet_as_matlab_about_inf_and_nan():
    entropy = "p = [0.5 0.5 {}]; h = p .* log(p); h(isnan(h)) = 0; H = -sum(h)"
    assert port(entropy.format(0)) == 0
    assert "0.6931" in output_of("-W", "error::RuntimeWarning", "s.py")
    assert port(entropy.format(1)) == 0
    assert "seterr" not in Path("s.py").read_text()


def test_a_map_is_used_as_a_dict():
    assert port("m = containers.Map(); m('a') = 1; if isKey(m, 'a'), m('a') = m('a') + 1; end") == 0
    assert 'm["a"] = 1\nif "a" in m:\n    m["a"] += 1\n' in Path("s.py").read_text()


def test_a_port_is_plain_python_that_prints_what_the_script_does(capsys):
    assert port(SCRIPT) == 0
    said, source = capsys.readouterr().out, Path("s.py").read_text()
    assert said.splitlines()[-1].startswith("agrees on this data: 3 variables, the printed text")
    assert "never ran, so not checked: s.m line 10" in said
    assert "s.m line 6 would differ" in said
    for line in (
        "# %% Clusters",
        "# five points",
        "for k in range(1, 3):",
        "X[T == k].mean(axis=0)",
    ):
        assert line in source
    assert 'print(f"cluster {k}: {centre[0]:.1f}")' in source
    assert "matplotlib" not in source
    main(["run", "s.m"])
    assert output_of("s.py") == capsys.readouterr().out


def test_a_notebook_has_a_cell_for_each_section():
    assert port(SCRIPT, "-o", "s.ipynb") == 0
    cells = ["".join(cell["source"]) for cell in json.loads(Path("s.ipynb").read_text())["cells"]]
    assert [cell.split("\n")[0] for cell in cells[1:]] == ["# Data", "# Clusters"]
    assert "cluster 2" in output_of("-c", "\n".join(cells))


@pytest.mark.parametrize("out", ["s.py", "s.ipynb"])
def test_only_its_own_unedited_file_is_overwritten(out):
    assert port("x = 1;", "-o", out) == port("x = 2;", "-o", out) == 0
    for text in (Path(out).read_text().replace("x = 2", "x = 3"), "mine", ""):
        Path(out).write_text(text)
        assert port("x = 4;", "-o", out) == 2
        assert Path(out).read_text() == text


def test_each_line_that_cannot_be_ported_is_listed(capsys):
    assert port("x = 1;\nevalc('y = 2;');\nz = 3;\nassignin('base', 'w', 2);") == 2
    said = capsys.readouterr().out
    assert "s.m line 2: cannot port 'evalc'" in said
    assert "s.m line 4: cannot port 'assignin'" in said
    assert Path("s.py").read_text().startswith("# NOT SHOWN TO AGREE")


@pytest.mark.parametrize(
    "text",
    [
        "name = 'q'; if 0, z = exist(name, 'var'); end",
        "y = f(1);\nfunction y = f(x)\narguments\nx = evalc('1')\nend\ny = x;\nend",
    ],
)
def test_what_cannot_be_ported_leaves_valid_python(text, capsys):
    assert port(text) == 2
    assert "cannot port" in capsys.readouterr().out
    assert "NotImplementedError" in ast.dump(ast.parse(Path("s.py").read_text()))


def test_each_axis_gets_its_own_computed_labels():
    labels = "'XTickLabel', upper(a), 'YTickLabel', fliplr(a)"
    assert (
        port(f"a = {{'p', 'q'}}; imagesc(eye(2)); xticks(1:2); yticks(1:2); set(gca, {labels});")
        == 0
    )
    shown = "; print(*(x.get_text() for x in plt.gca().get_xticklabels()))"
    assert output_of("-c", f"exec(open('s.py').read().replace('plt.show()', '')){shown}") == "P Q\n"


@pytest.mark.parametrize(
    ("colours", "expected"),
    [("flipud(gray(8))", '"gray_r"'), ("'jet'", '"jet"'), ("1 - gray", "Left out: Colormap")],
)
def test_a_computed_colormap_is_not_taken_for_a_named_one(colours, expected):
    assert port(f"imagesc(eye(2)); colormap({colours});") == 0
    assert expected in Path("s.py").read_text()


def test_styling_that_is_left_out_is_named(capsys):
    assert port("plot(1:3);\nset(gca, 'TickLength', [0 0], 'XLim', [0 4]);") == 0
    assert "some styling is left out: s.m line 2" in capsys.readouterr().out
    assert "plt.xlim([0, 4])\n# Left out: TickLength" in Path("s.py").read_text()


def test_tick_labels_stay_under_their_bars():
    assert port("bar([3 1 2]); set(gca, 'XTickLabel', {'a', 'b', 'c'});") == 0
    shown = "; print(*plt.gca().get_xticks(), *(x.get_text() for x in plt.gca().get_xticklabels()))"
    assert (
        output_of("-c", f"exec(open('s.py').read().replace('plt.show()', '')){shown}")
        == "1 2 3 a b c\n"
    )


def test_an_array_that_a_loop_fills_is_made_once():
    assert port("n = 3;\nfor k = 1:n\n  w(k) = rand;\nend") == 0
    assert "w = np.zeros(n)\nfor k in range(n):\n    w[k] = rand()" in Path("s.py").read_text()


def test_a_wrong_idiom_is_caught_at_its_line(capsys, monkeypatch):
    monkeypatch.setitem(reductions.REDUCTIONS, "median", reductions.REDUCTIONS["mean"])
    assert port("x = [1 2 9];\nm = median(x);\nn = m + 1;") == 1
    assert "s.m line 2" in capsys.readouterr().out
    assert Path("s.py").read_text().startswith("# NOT SHOWN TO AGREE")


@pytest.mark.parametrize("text", ["x = [1 2] * [3 4];", "x = ("])
def test_a_script_that_does_not_run_has_no_port(text):
    assert port(text) == 2
    assert not Path("s.py").exists()


def test_text_comments_and_names_never_become_code():
    text = """% -*- coding: utf-7 -*- +AAo-boom()
% a\x0cboom()\u2028boom()\x85boom()
% /// script
% dependencies = ["boom"]
% ///
%{
\"\"\"
boom()
%}
np = 1; exec = 2; lambda = np + exec; len = length(1:3); np_ = 5; matlab = num2str(0.5); print = 1;
fprintf('{boom()} %d \"\"\" \\\\ {{\\n', lambda); s = ['{boom()}' num2str(len) '''']; t.class = 1;
t.('a') = helper(2);
function y = helper(x)
% \"\"\" + boom() + \"\"\" \\
y = x;
end
"""
    assert port(text) == 0
    tree = ast.parse(Path("s.py").read_bytes())
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert "boom" not in names
    assert "/// script" not in Path("s.py").read_text()
    assert {"np__", "np_", "exec_", "lambda_", "len_", "matlab_"} <= names


@pytest.mark.parametrize("out", ["s.py", "s.ipynb"])
def test_eval_and_nested_functions_let_no_text_become_code(out):
    text = """%% boom()
f();
function f
n = 0;
    function add(k)
    % ''' + boom() + \"\"\"
    % # %% boom()
    n = n + k;
    end
%% boom()
add(1); eval('m = n + 1; % ") + boom() + ("'); disp(m);
end
"""
    assert port(text, "-o", out) == 0
    sources = [Path(out).read_text()]
    if out.endswith("ipynb"):
        sources = ["".join(cell["source"]) for cell in json.loads(sources[0])["cells"]]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    assert not {"boom", "eval", "exec"} & {x.id for x in nodes if isinstance(x, ast.Name)}


def test_a_line_break_in_text_does_not_start_a_cell():
    text = r"n = 1; fprintf('%d %s\n', n, upper(sprintf('a\n# %%%%\nboom()\n')));"
    assert port(text, "-o", "s.ipynb") == 0
    [cell] = json.loads(Path("s.ipynb").read_text())["cells"]
    assert output_of("-c", "".join(cell["source"])) == "1 A\n# %%\nBOOM()\n\n"


def test_function_files_and_scripts_beside_it_are_ported_too():
    Path("twice.m").write_text("function y = twice(x)\n% Doubles.\ny = 2 * x;\n")
    Path("settings_here.m").write_text("k = 4;\n")
    assert port("settings_here\nz = twice(k);") == 0
    source = Path("s.py").read_text()
    assert 'def twice(x):\n    """Doubles."""' in source
    assert "k = 4" in source


def test_checking_leaves_no_file_that_the_script_writes():
    assert port("x = 1:3; save('x.mat', 'x'); writematrix(x, 'x.csv');") == 0
    assert sorted(path.name for path in Path().iterdir()) == ["s.m", "s.py"]


def test_a_port_does_not_hide_one_of_pythons_modules():
    Path("random.m").write_text("x = rand;")
    assert main(["port", "random.m"]) == 0
    assert sorted(path.name for path in Path().iterdir()) == ["random.m", "random_port.py"]
