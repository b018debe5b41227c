"""The language, beside GNU Octave. Where MATLAB differs from Octave, see test_matlab_only.py."""

import io
import itertools
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from matclust.mscript import run_code

FOLDER = Path(__file__).parent
pytestmark = pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")

ARRAYS = ["7", "1:4", "(1:4)'", "magic(3)", "reshape(1:12, 2, 3, 2)", "[]", "zeros(0, 3)"]
ARRAYS += ["'abcd'", "{1, 'b'; 3, []}", "int8([1 2; 3 4])"]
SUBSCRIPTS = [":", "1", "2", "end", "end + 1", "[2 1]", "[1; 1]", "[1 2; 2 1]", "1:2", "2:end"]
SUBSCRIPTS += ["[]", "zeros(1, 0)", "[true false]", "[false; true]", "true", "false", "3"]
OPERANDS = ["2", "-1.5", "0", "[1 -2; 3 4]", "[1 2]", "[3; 0]", "[]", "true", "'a'", "NaN"]
OPERANDS += ["int8(100)", "uint8([3 250])", "single(2.5)"]


def differences(snippets, folder):
    """The snippets on which we and Octave disagree, with what each gave."""
    shutil.copy(FOLDER / "describe.m", folder)
    quoted = (snippet.replace("'", "''") for snippet in snippets)
    script = "\n".join(
        f"clear; try, eval('{code}'); describe(x); catch, fprintf('error'); end; fprintf('\\n');"
        for code in quoted
    )
    (folder / "snippets.m").write_text(script)
    command = ["octave-cli", "--norc", "--quiet", "snippets.m"]
    theirs = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=100).stdout
    run_code(script, folder, ours := io.StringIO())
    rows = zip(snippets, ours.getvalue().splitlines(), theirs.splitlines(), strict=True)
    return [row for row in rows if row[1] != row[2]]


def test_snippets(tmp_path):
    lines = (FOLDER / "snippets.txt").read_text().splitlines()
    assert differences([line for line in lines if line[0] != "%"], tmp_path) == []


def random_indexing(count, seed):
    pick = random.Random(seed).choice
    for _ in range(count):
        array = pick(ARRAYS)
        subscripts = ", ".join(pick(SUBSCRIPTS) for _ in range(pick([1, 1, 2, 2, 2, 3])))
        yield f"a = {array}; x = a({subscripts});"
        new = pick(["a(1)", "a(1)", "a(1:2)", "a([1 2; 2 1])"]) if array != "[]" else "[8 9]"
        # Octave lets any value be assigned to no elements.
        if new == "a(1)" or not any(word in subscripts for word in ("[]", "0)", "false", "2:end")):
            yield f"a = {array}; x = a; x({subscripts}) = {new};"


def all_deletions():
    """Those with one subscript that is not a colon. Octave and MATLAB differ on the others."""
    for subscript in SUBSCRIPTS[1:]:
        for array in ("1:4", "(1:4)'", "'abcd'"):
            yield f"x = {array}; x({subscript}) = [];"
        for array, form in itertools.product(ARRAYS[1:5], ["{}, :, :", ":, {}, :"]):
            yield f"x = {array}; x({form.format(subscript)}) = [];"


def all_operations():
    operators = ["+", "-", ".*", "./", "==", "<", "&"]
    for a, operator, b in itertools.product(OPERANDS, operators, OPERANDS):
        yield f"x = ({a}) {operator} ({b});"


def test_indexing_assignment_and_deletion(tmp_path):
    assert differences([*random_indexing(300, seed=1), *all_deletions()], tmp_path) == []


def test_operators_on_each_pair_of_classes(tmp_path):
    assert differences(list(all_operations())[::2], tmp_path) == []


def random_histories(count, seed):
    """Runs of growth, copying and assignment, in which a change in place could show elsewhere."""
    pick = random.Random(seed).choice
    steps = ["P = Q", "P = Q'", "P = reshape(Q, 1, [])", "P(end + 1) = V", "P(end + 2) = V"]
    steps += ["P(2) = V", "P(end + 1, :) = P(1, :)", "P(:, end + 1) = P(:, 1)", "P(3, 4) = V"]
    steps += ["P = [P; P(1, :)]", "P = [P, Q]", "P = [P, V]", "P(1, :) = P(end, :)", "P = P(:)"]
    steps += ["P([2 1], :) = P(1:2, :)", "P(1, 1, 2) = V", "P(:, [1 1]) = V", "P(end, end) = V"]
    places = ["a", "a", "b", "s.f", "c{2}", "t(2).f"]
    for _ in range(count):
        form = pick(["{}", "{}", "{{{}}}", "int8({})", "struct('n', {})"])
        code = (
            f"a = [{form.format(1)}, {form.format(2)}]; b = a; s.f = a; c = {{0, a}}; t(2).f = a;"
        )
        p, q = pick(places), pick(places)
        for value in range(3, 13):
            step = pick(steps).replace("V", form.format(value))
            p, q = pick([(p, q), (p, q), (q, p)])
            code += f" try, {step.replace('P', p).replace('Q', q)}; end;"
        yield f"{code} x = {{a, b, s.f, c{{2}}, t(2).f}};"


def test_copies_stay_apart(tmp_path):
    assert differences(list(random_histories(60, seed=1)), tmp_path) == []
