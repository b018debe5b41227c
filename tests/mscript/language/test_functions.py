"""Functions, workspaces, and what assignment costs."""

import io
import tracemalloc
from itertools import pairwise

import pytest

from matclust.mscript import ScriptError, run_code, syntax
from matclust.mscript.evaluator.files import File
from matclust.mscript.parsing.statements import parse
from matclust.mscript.running import run_file
from matclust.mscript.session import Observer, Session

FUNCTIONS = """
function [a, b] = pair(x, ~, varargin)
    a = nargin; if nargout > 1, b = numel(varargin); end
end
function varargout = echoes(varargin)
    varargout = varargin(1:nargout);
end
function varargout = forwards(varargin)
    [varargout{1:nargout}] = max(varargin{:});
end
function x = changes(x)
    x(1) = 0;
    return
    x(2) = 0;
end
function n = counts
    persistent calls
    if isempty(calls), calls = 0; end
    calls = calls + 1; n = calls;
end
function bump
    global G
    G(end + 1) = 1;
end
function y = factorial_of(n)
    if n < 2, y = 1; else, y = n * factorial_of(n - 1); end
end
function y = forgets(x)
    z = x;
end
function y = endless(x)
    y = cellfun(@(z) endless(z), {x});
end
function y = scaled(x, by, options)
    arguments
        x (1, :) double
        by = 2
        options.Offset (1, 1) = 0
    end
    y = x * by + options.Offset;
end
function f = counter(n)
    f = @next;
    function y = next
        n = n + 1; y = n;
    end
end
function y = outer(x)
    total = x;
    add(1); add(2);
    y = total;
    function add(n)
        total = total + n;
    end
end
"""


@pytest.mark.parametrize(
    "code",
    [
        "[a, b] = pair(1, 2, 3, 4); ok = a == 4 && b == 2;",
        "pair; ok = ans == 0;",
        "[a, b] = echoes(1, 2, 3); ok = b == 2;",
        "[~, k] = forwards([1 9 2]); ok = k == 2;",
        "forwards([1 9 2]); ok = ans == 9;",
        "a = [1 2]; b = changes(a); ok = isequal([a b], [1 2 0 2]);",
        "counts; counts; ok = counts == 3;",
        "counts; clear counts; ok = counts == 1;",
        "global G; bump; bump; ok = numel(G) == 2 && exist('G', 'var');",
        "ok = factorial_of(170) > 1e306;",
        "ok = isequal(scaled(int8([1; 2]), Offset=1), [3 5]) && scaled(1, 3) == 3;",
        "ok = outer(10) == 13;",
        "f = @(x) (max(x)); [~, k] = f([1 9 2]); ok = k == 2;",
        "dbstop if error; web browser page.html; ok = true; try, exit, catch, end; ok = false;",
        "s = warning('off', 'a:b'); q = warning('query', 'a:b'); warning(s); "
        "ok = strcmp([s.state q.state warning('query', 'a:b').state], 'onoffon');",
        "warning('OFF', 'a:b'); ok = strcmp(warning('Query', 'a:b').state, 'off');",
        "parfor (k = 1:2, 4), ok = k == 2; end",
        "f = counter(0); g = counter(10); f(); ok = g() == 11 && f() == 2;",
        "a = 1; b = 2; ab = 3; clearvars a* -except ab; ok = isequal(who, {'ab'; 'b'});",
        "for k = 1:2, eval(sprintf('v%d = k;', k)); end; ok = v2 == 2;",
        "ok = strcmp(evalc('disp a'), sprintf('a\\n'));",
        "ok = " + " + ".join(["1"] * 600) + " == 600;",
    ],
    ids=lambda code: code[:40],
)
def test_call(code):
    assert run_code(code + FUNCTIONS).variables()["ok"] is True


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("changes(1, 2)", "Too many input arguments for changes"),
        ("forgets()", "Not enough input arguments for forgets"),
        ("[a, b] = changes(1)", "Too many output arguments for changes"),
        ("y = forgets(1)", "did not assign its output 'y'"),
        ("disp()", "Not enough input arguments for disp"),
        ("disp(1, 2)", "Too many input arguments for disp"),
        ("x = disp(1)", "Too many output arguments for disp"),
        ("scaled(1, 2, Size=2)", "no option 'Size'"),
        ("scaled(ones(2))", "of size (1,:)"),
        ("endless(1)", "recursion that never ends"),
        ("f = @(g) g(g); f(f)", "recursion that never ends"),
        ("x = 1:1e15;", "of memory"),
        ("x(1e7, 1e7) = 1;", "of memory"),
        ("x = (1:2e6)' + (1:2e6);", "of memory"),
    ],
)
def test_error(code, words):
    with pytest.raises(ScriptError) as caught:
        run_code(code + FUNCTIONS, stdout=io.StringIO())
    assert words in caught.value.message
    assert len(caught.value.report().splitlines()) < 25


def test_neighbouring_files(tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/far.m").write_text(
        "function y = far\ny = hidden;\nfunction y = hidden\ny = 5;"
    )
    (tmp_path / "setup.m").write_text("b = a + 1;")
    (tmp_path / "sum.m").write_text("function y = sum(x)\ny = -1;")
    variables = run_code("a = 1; setup; addpath tools; c = [b far sum(1)];", tmp_path).variables()
    assert variables["c"].tolist() == [[2, 5, -1]]


def test_globals_reach_scripts_and_files(tmp_path):
    (tmp_path / "setup.m").write_text("global G; G = 1;")
    code = "setup; G = G + 1; save g G; bump; a = G; load g; b = G;"
    variables = run_code(code + FUNCTIONS, tmp_path).variables()
    assert (variables["a"].tolist(), variables["b"]) == ([[2, 1]], 2)


class Addresses(Observer):
    """Notes where an array's elements are after each statement, without keeping the array."""

    def __init__(self, find):
        self.find, self.seen = find, []

    def after(self, node, frame):
        if "k" in frame.variables:
            self.seen.append(self.find(frame.variables["x"]).ctypes.data)


def observe(code, observer):
    session = Session(observer=observer, stdout=io.StringIO())
    run_file(session, File(parse(code), session))
    return observer


@pytest.mark.parametrize(
    ("start", "step", "find", "most"),
    [
        ("zeros(1, 500)", "x(k) = numel(x) + forgets_not(x)", lambda x: x, 1),
        ("zeros(500)", "row = x(k, :); x(:, k) = row", lambda x: x, 1),
        ("struct('a', zeros(500, 1))", "x.a(k) = x.a(1)", lambda x: x["a"], 1),
        ("{zeros(500, 1)}", "x{1}(k) = k", lambda x: x.items()[0], 1),
        ("table(zeros(500, 1))", "x.Var1(k) = k", lambda x: x.columns["Var1"], 1),
        ("cell(1, 500)", "x{k} = k", lambda x: x.data, 1),
        ("[1 2]", "x(end + 1) = k", lambda x: x, 20),
        ("[1 2]", "x(end + 1, :) = [k k]", lambda x: x, 20),
        ("eye(2)", "x(:, :, k) = eye(2)", lambda x: x, 20),
        ("{}", "x{end + 1} = k", lambda x: x.data, 20),
        ("struct('a', {1, 2})", "x(end + 1).a = k", lambda x: x.data, 20),
    ],
)
def test_assignment_does_not_copy(start, step, find, most):
    code = f"x = {start}; for k = 1:500, {step}; end\nfunction y = forgets_not(x)\ny = x(1);"
    seen = observe(code, Addresses(find)).seen
    assert sum(a != b for a, b in pairwise(seen)) <= most


def test_a_loop_does_not_build_its_range():
    tracemalloc.start()
    run_code("for k = 1:1e9, break, end")
    assert tracemalloc.get_traced_memory()[1] < 1e7
    tracemalloc.stop()


def test_an_observer_sees_expressions_and_output():
    class Recorder(Observer):
        def __init__(self):
            self.values, self.output = {}, []

        def expression(self, node, values):
            self.values[syntax.source_text(node)] = list(values)

        def printed(self, text, frame):
            self.output.append((frame.line, text))

    seen = observe("x = [4 5];\ny = x(end) + 1;\ndisp a", Recorder())
    assert (seen.values["end"], seen.values["x(end)"], seen.values["x(end)+1"]) == ([2], [5], [6])
    assert seen.output == [(3, "a\n")]
