"""The functions, on one-line cases.

A case is an expression, perhaps after statements and `;;`. A prefix such as `2>` asks for that many
outputs. Those in against_octave.txt must give Octave's class, size and values. Those in the other
files are followed by `==>` and what they must give, worked out by hand or by simpler functions.
"""

import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from matclust.mscript import registry, run_code, values
from matclust.mscript.library import NAMES

HERE = Path(__file__).parent
SETUP = """
A = [4 -2 7; 1 5 -3; 8 0 2; 6 5 9]; S = [4 1 2; 1 3 0; 2 0 5]; v = [3 1 4 1 5 9 2 6]; c = v';
N = [1 NaN 3; 4 5 NaN; 7 8 9; 2 2 2]; P = reshape(1:24, 2, 3, 4);
w = {'pear', 'fig', 'Apple', 'fig'};
I = uint8(reshape(mod((1:48) * 37, 256), 4, 4, 3));
"""
DESCRIBE = r"""
function text = describe(x)
  if issparse(x), x = full(x); end
  if iscell(x), parts = cellfun(@describe, x(:)', 'UniformOutput', false);
  elseif isstruct(x), parts = {describe(fieldnames(x)), describe(struct2cell(x))};
  else parts = {sprintf('"%s"', sprintf('%.17g ', real(double(x)), imag(double(x))))};
  end
  text = sprintf('["%s", "%s", %s]', class(x), mat2str(size(x)), ['[' strjoin(parts, ',') ']']);
end
"""


def lines(name):
    text = (HERE / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("%")]


def as_code(case):
    statements, _, expression = case.rpartition(";;")
    count, expression = re.fullmatch(r"\s*(?:(\d)> )?(.*)", expression).groups()
    if not count:
        return f"{SETUP}{statements}\nresult = {expression};"
    return f"{SETUP}{statements}\nresult = cell(1, {count}); [result{{:}}] = {expression};"


def evaluate(case, folder):
    return run_code(as_code(case), folder, io.StringIO()).variables()["result"]


def describe(x):
    kind = values.class_of(x)
    if kind == "cell":
        parts = [describe(item) for item in x.items()]
    elif kind == "struct":
        names = list(x) if type(x) is dict else x.fields
        items = [item for record in values.elements(x).ravel("F") for item in record.values()]
        cells = values.normal(values.cell(items, (len(names), *values.shape_of(x))))
        parts = [describe(values.cell(names, (-1, 1))), describe(cells)]
    elif kind == "table":
        parts = [list(x.columns), list(x.row_names), *map(describe, x.columns.values())]
    elif kind in ("string", "categorical"):
        parts = [x.items(), list(getattr(x, "categories", ()))]
    else:
        numbers = values.to_numeric(x).ravel("F").astype(complex)
        parts = [" ".join(map(str, [*numbers.real, *numbers.imag]))]
    return [kind, "[" + " ".join(map(str, values.shape_of(x))) + "]", parts]


def assert_same(got, expected):
    assert got[:2] == expected[:2]
    if got[0] in ("cell", "struct", "table", "string", "categorical"):
        plain = {"table": 2, "string": 2, "categorical": 2}.get(got[0], 0)
        assert got[2][:plain] == expected[2][:plain]
        for pair in zip(got[2][plain:], expected[2][plain:], strict=True):
            assert_same(*pair)
        return
    numbers = [np.array(x[2][0].replace("NA", "NaN").split(), float) for x in (got, expected)]
    if got[0] == "char":
        assert len({"".join(chr(int(k)) for k in x[: len(x) // 2]) for x in numbers}) == 1
    np.testing.assert_allclose(*numbers, rtol=1e-6 if got[0] == "single" else 1e-10, atol=1e-12)


@pytest.fixture(scope="module")
def octave(tmp_path_factory):
    """What Octave gives for every case, from one process."""
    program = shutil.which("octave-cli")
    if not program:
        pytest.skip("GNU Octave is not installed")
    folder, cases = tmp_path_factory.mktemp("octave"), lines("against_octave.txt")
    code = ["warning('off', 'all'); svd_driver('gesdd'); try, pkg load statistics; end", DESCRIBE]
    for case in cases:
        code += ["try", as_code(case), "disp(['>>>' describe(result)]);"]
        code += ["catch failure, disp(['>>>' jsonencode(failure.message)]); end"]
    (folder / "cases.m").write_text("\n".join(code), encoding="utf-8")
    done = subprocess.run([program, "-qf", "cases.m"], cwd=folder, capture_output=True, timeout=300)
    found = re.findall(">>>(.*)", done.stdout.decode())
    assert len(found) == len(cases), done.stderr.decode()
    return dict(zip(cases, map(json.loads, found), strict=True))


@pytest.mark.parametrize("case", lines("against_octave.txt"))
def test_agrees_with_octave(case, octave, tmp_path):
    if isinstance(octave[case], str) and "statistics package" in octave[case]:
        pytest.skip("Octave's statistics package is not installed")
    assert not isinstance(octave[case], str), f"Octave: {octave[case]}"
    assert_same(describe(evaluate(case, tmp_path)), octave[case])


@pytest.mark.parametrize("case", lines("beyond_octave.txt") + lines("unlike_octave.txt"))
def test_gives_the_expected_value(case, tmp_path):
    code, expected = case.split(" ==> ")
    assert_same(describe(evaluate(code, tmp_path)), describe(evaluate(expected, tmp_path)))


def test_every_name_has_an_implementation_and_a_test():
    tested = " ".join(path.read_text(encoding="utf-8") for path in HERE.glob("*.[tp][xy]*"))
    words = set(re.findall(r"\w+", tested))
    names = [name for listed in NAMES.values() for name in listed.split()]
    assert all(callable(registry.implementation(name)) for name in names)
    assert not [name for name in names if name.rpartition(".")[2] not in words]
