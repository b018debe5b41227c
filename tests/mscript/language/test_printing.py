"""Stored outputs of MATLAB, and layouts for which none is stored."""

import io
import json
from pathlib import Path

import pytest

from matclust.mscript import run_code
from matclust.mscript.evaluator.files import File
from matclust.mscript.parsing.statements import parse
from matclust.mscript.running import run_file
from matclust.mscript.session import Session

CASES = json.loads(Path(__file__).with_name("printing-cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_stored_output(case):
    session = Session(stdout=io.StringIO())
    # Live Scripts store a matrix unwrapped.
    session.width = case.get("window_width", 1000)
    run_file(session, File(parse(case["code"]), session))
    ours, stored = session.stdout.getvalue(), case["text"]
    if not case["whitespace_exact"]:
        ours, stored = " ".join(ours.split()), " ".join(stored.split())
    assert ours == stored if case["match"] == "all" else stored in ours


# These follow MATLAB as we recall it: no stored output confirms them.
@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("x = []", ["x =", "     []"]),
        ("x = zeros(0, 3)", ["x =", "  0×3 empty double matrix"]),
        ("x = ''", ["x =", "  0×0 empty char array"]),
        ("x = true", ["x =", "  logical", "   1"]),
        ("x = int32([1; -20])", ["x =", "  2×1 int32 column vector", "     1", "   -20"]),
        ("x = 1e9", ["x =", "   1.0000e+09"]),
        ("x = 0.001", ["x =", "   1.0000e-03"]),
        ("x = 1 - 2i", ["x =", "   1.0000 - 2.0000i"]),
        (
            'x = ["a" "bc"; "def" "g"]',
            ["x =", "  2×2 string array", '    "a"      "bc"', '    "def"    "g"'],
        ),
        ("x = @(a) a + 1", ["x =", "  function_handle with value:", "    @(a)a+1"]),
        ("x = cat(3, 1, 2.5)", ["x(:,:,1) =", "     1", "x(:,:,2) =", "    2.5000"]),
        ("x(2).a = 1", ["x = ", "  1×2 struct array with fields:", "    a"]),
        ("x = {1, 2}; x{:}", ["ans =", "     1", "ans =", "     2"]),
        ("x = 3; x, x + 1", ["x =", "     3", "ans =", "     4"]),
        ("format rat, disp(pi)", ["     355/113   "]),
        ("disp([]), disp(''), disp(\"a\")", ["a"]),
        ("x = 2; display(x), display('a')", ["x =", "     2", "a"]),
        ("x = {'青岛'; 'abcde'}; disp(x)", ["    {'青岛' }", "    {'abcde'}"]),
    ],
)
def test_layout(code, lines):
    run_code(f"format compact; {code}", stdout=(printed := io.StringIO()))
    assert printed.getvalue().splitlines() == lines
