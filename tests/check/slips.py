"""Plants slips in correct ports, and counts how many the check finds, and at their line.

    python -m tests.check.slips [script.m ...]

Each script's port has the same name, with .py. A slip changes a result if it changes the port's
text, its plots, or a variable that holds one of the script's when there is no slip.
"""

import ast
import contextlib
import re
import sys
from collections import Counter
from pathlib import Path

from matclust.check.ports.pairing import Pairing
from matclust.check.ports.side_by_side import compare_runs
from matclust.check.tracing.plain import leaves
from matclust.check.tracing.python import trace_python
from matclust.check.tracing.script import trace_script

PORTS = Path(__file__).with_name("ports")
EXAMPLES = Path(__file__).parents[2] / "examples"

STATEMENTS = (ast.Assign, ast.AugAssign, ast.Expr, ast.For, ast.If, ast.Return)
LAYOUT = ("round", "subplot", "subplots", "figure")
OPERATORS = {" + ": " - ", " - ": " + ", " * ": " / ", " / ": " * ", " == ": " != ", " >= ": " < "}
WORDS = {
    **{"mean": "sum", "sum": "mean", "max": "min", "min": "max", "std": "var"},
    **{"argmin": "argmax", "argmax": "argmin", "minimum": "maximum", "log": "log10"},
    **{"zscore": "(lambda x: x)", "True": "False", "False": "True"},
}
TEXTS = {
    **{"average": "complete", "ward": "average", "cityblock": "euclidean", "F": "C"},
    **{"correlation": "cosine", "euclidean": "cityblock", "complete": "single"},
}


def slips(source):
    """Each slip's lines, and the source with it."""
    lines = source.split("\n")
    for statement in ast.walk(ast.parse(source)):
        if isinstance(statement, STATEMENTS):
            head = getattr(statement, "iter", getattr(statement, "test", statement))
            for node in computing(head):
                if getattr(node, "lineno", 0) and node.lineno == node.end_lineno:
                    line = lines[node.lineno - 1].encode()
                    start, end = node.col_offset, node.end_col_offset
                    for new in changes(node, line[start:end].decode()):
                        changed = list(lines)
                        changed[node.lineno - 1] = (
                            line[:start] + new.encode() + line[end:]
                        ).decode()
                        yield range(statement.lineno, head.end_lineno + 1), "\n".join(changed)


def computing(node):
    """The nodes under this one, but for arguments that set only the layout or the digits shown."""
    if getattr(getattr(node, "left", None), "id", "") == "__name__":
        return
    yield node
    is_layout = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in LAYOUT
    for child in [node.func] if is_layout else ast.iter_child_nodes(node):
        yield from computing(child)


def changes(node, text):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield str(node.value + 1 if isinstance(node.value, int) else node.value * 2)
        if node.value == 1:
            yield "0"
    elif isinstance(node, ast.Constant) and node.value in TEXTS and text[0] == '"':
        yield repr(TEXTS[node.value])
    elif isinstance(node, (ast.Name, ast.Constant)) and text in WORDS:
        yield WORDS[text]
    elif isinstance(node, ast.Attribute) and node.attr in WORDS:
        yield text.removesuffix(node.attr) + WORDS[node.attr]
    elif isinstance(node, ast.Call) and text.endswith(".copy()"):
        yield text.removesuffix(".copy()")
    elif isinstance(node, (ast.BinOp, ast.Compare)):
        yield from [text.replace(a, b, 1) for a, b in OPERATORS.items() if a in text][:1]


def results(run, names):
    """A run's text, plots and those variables, to nine digits and without timings."""

    def digits(value):
        return [x if isinstance(x, str) else [f"{y:.9g}" for y in x.flat] for x in leaves(value)]

    names = names - {"start", "elapsed"}
    values = {name: digits(step.value) for name, step in run.final.items() if name in names}
    text = re.sub("took .*", "", "".join(each.text for each in run.printed))
    return values, text, [digits(x.data) for figure in run.figures for axes in figure for x in axes]


def is_python(slip):
    """Before Python 3.12, the positions of nodes inside f-strings may be wrong."""
    with contextlib.suppress(SyntaxError):
        return bool(ast.parse(slip[1]))


def bounded(source):
    """A slip may make a while loop endless, so such loops are cut off."""
    count = 'next(globals().setdefault("passes", iter(range(1, 50))), 0)'
    return re.sub(r"while (.*):", rf"while {count} and (\1):", source)


def measure(script, every=1, report=lambda *_: None):
    """Counts of the slips that change a result, by what the check says of them."""
    port = script.with_suffix(".py")
    source, counts = port.read_text(encoding="utf-8"), Counter()
    with contextlib.chdir(script.parent):
        trace, run = trace_script(script), trace_python(port, source, port.parent)
        names = set(Pairing(trace, run, strict=False).partners.values())
        right = results(run, names)
        for lines, slipped in list(filter(is_python, slips(source)))[::every]:
            run = trace_python(port, slipped := bounded(slipped), port.parent)
            if results(run, names) == right and not run.error:
                continue
            verdict = compare_runs(trace, run)
            place = verdict.parting and verdict.parting.python
            outcome = "at its line" if place and place.line in lines else "elsewhere"
            outcome = outcome if verdict.status == 1 else "missed"
            counts[("stops, " if run.error else "") + outcome] += 1
            if outcome != "at its line" and not run.error:
                report(
                    outcome,
                    script.name,
                    f"{lines[0]}: " + slipped.split("\n")[lines[0] - 1].strip(),
                    place,
                )
    return counts


if __name__ == "__main__":
    total = Counter()
    for name in sys.argv[1:] or [*sorted(PORTS.glob("*.m")), *sorted(EXAMPLES.glob("*.m"))]:
        total += measure(Path(name).resolve(), report=print)
    print(dict(total))
