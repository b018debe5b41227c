"""Checks what a Live Script prints against the outputs that MATLAB stored in it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, zip_longest
from pathlib import Path

import numpy as np

from matclust.check.arrays.comparison import Comparison
from matclust.check.arrays.pasted import read_pasted
from matclust.check.arrays.tolerance import Reference, as_table
from matclust.check.compare import compare
from matclust.check.findings import (
    DIFFERS,
    SKIPPED,
    TIMING,
    UNCHECKED,
    UNWANTED,
    Finding,
    Verdict,
    judged,
)
from matclust.check.stored.doubts import Doubts
from matclust.check.stored.live_outputs import Stored, read_outputs
from matclust.check.tokens import Token, excerpt, tokens_in, words_in
from matclust.check.tracing.plain import is_numbers
from matclust.check.tracing.roles import names_in
from matclust.check.tracing.script import ScriptTrace, trace_script
from matclust.check.tracing.trace import Printed
from matclust.errors import InputError
from matclust.mscript import syntax as s
from matclust.mscript.errors import Place
from matclust.mscript.parsing.files import read_program

_COMPARED = ("text", "variable", "matrix", "variableString")
_SAME = Comparison("rounding", "The results agree to the digits printed.")
# Headings that depend on the window's width, and lines that MATLAB translates or stores apart.
_COLUMNS = re.compile(
    r"^ *(Columns? \d+( through \d+)?|列 \d+( 至 \d+)?|\d+( 至 \d+)? 列) *$", re.M
)
_HEADING = re.compile(r"\A\s*\w+ =[ \n]*(?:(?:\d+×\d+ \w[\w ]*|[a-z][\w ]*:?)\n)?")


def check_live_script(path: Path, skip: Collection[str] = ()) -> Verdict:
    """A finding for each stored output, named by its line."""
    program, outputs, doubts = read_program(path), read_outputs(path), Doubts()
    if not outputs:
        raise InputError(
            "matclust:NoOutputs", f"{path} holds no outputs. Run it in MATLAB, and save it."
        )
    trace = trace_script(path, doubts, run=doubts.run)
    waiting = list(trace.printed)
    findings = {}
    counts: Counter[str] = Counter()
    last_texts = {line: each for each in outputs if each.kind == "text" for line in each.lines}
    for stored in outputs:
        line = stored.lines[0] if stored.lines else 0
        label = f"line {line}: {stored.name}" if stored.name else f"line {line}"
        counts[label] += 1
        if counts[label] > 1:
            label += f" ({counts[label]})"
        is_last = all(last_texts.get(line) is stored for line in stored.lines)
        found = _judged(stored, _take(stored, waiting, is_last), program, trace, doubts)
        if found.status == DIFFERS:
            found = found._replace(script=Place(program.file, line, program.lines[line - 1]))
        findings[label] = UNWANTED if stored.name in skip or str(line) in skip else found
    return Verdict(findings)


def _take(stored: Stored, waiting: list[Printed], to_the_end: bool) -> list[Printed]:
    """Remove and give what our run printed for an output. MATLAB joins consecutive texts."""
    taken: list[Printed] = []
    if stored.kind not in _COMPARED:
        return taken
    wanted = _length(stored.text)
    for each in waiting:
        if each.main_line in stored.lines and each.variable == stored.name:
            taken.append(each)
            wanted -= _length(each.text)
            if stored.name or (wanted <= 0 and not to_the_end):
                break
    times = {each.time for each in taken}
    waiting[:] = [each for each in waiting if each.time not in times]
    return list(dropwhile(lambda each: not each.text.strip(), taken)) or taken


def _length(text: str) -> int:
    return len(tokens_in(_COLUMNS.sub("", text)))


def _judged(
    stored: Stored, printed: list[Printed], program: s.Program, trace: ScriptTrace, doubts: Doubts
) -> Finding:
    if stored.kind not in _COMPARED:
        return Finding(SKIPPED, stored.kind, note=f"MATLAB's {stored.kind}s are not compared.")
    statements: list[s.Statement] = [
        node
        for node in s.walk(program.body)
        if isinstance(node, (s.Assign, s.Evaluate))
        if any(node.line <= line <= max(node.line, node.last_line) for line in stored.lines)
    ]
    found = _compared(stored, printed) if printed else None
    shown = [trace.objects[line] for line in stored.lines if line in trace.objects]
    if found is None and shown and _same_numbers(stored.text, _HEADING.sub("", shown[0])):
        found = _SAME  # MATLAB translates the words of an object's display.
    if found:
        return judged("output", found)
    names = {name for node in statements for name in names_in(node)}
    if trace.timings.may_show_in(names):
        return TIMING
    if why := _staleness(stored, statements, printed):
        return Finding(SKIPPED, "stale", note=f"It is older than the code: {why}.")
    if found is not None and names & trace.roles.components and _only_signs(stored, printed):
        note = "Only signs differ, and those of eigenvectors are arbitrary."
        return Finding(SKIPPED, "arbitrary", note=note)
    if doubt := next(filter(None, map(doubts.lines.get, stored.lines)), None):
        return doubt
    if found is None and (stored.kind == "variableString" or shown):
        return Finding(UNCHECKED, "output", note="How an object is displayed is not compared.")
    return judged(
        "output", f"Only MATLAB prints {excerpt(stored.text)}." if found is None else found
    )


def _staleness(stored: Stored, statements: list[s.Statement], printed: list[Printed]) -> str:
    """Why the code on an output's line cannot have made it, or ""."""
    if not statements:
        return "its line has no statement"
    echoing = [node for node in statements if getattr(node, "echo", False)]
    names = {name for node in echoing for name in names_in(node)}
    names |= {"ans" for node in echoing if isinstance(node, s.Evaluate)}
    if stored.name and not printed and stored.name not in names and "eval" not in names:
        return f"its line does not show {stored.name}"
    if stored.name or not printed or printed[0].shown is not None:
        return ""
    # Words that we print straight from the code, and that MATLAB did not print.
    texts = (node.value for node in s.walk(statements) if isinstance(node, s.Text))
    wording = {word for text in texts for word in words_in(re.sub(r"%\S*?[a-z]|\\.", " ", text))}
    ours = {word for each in printed for word in words_in(each.text)}
    return "its line has other words" if wording & ours - set(words_in(stored.text)) else ""


def _compared(stored: Stored, printed: list[Printed]) -> Comparison:
    value = printed[0].shown
    if len(printed) == 1 and is_numbers(value) and value.ndim <= 2 and value.dtype.kind != "c":
        try:
            return _compared_matrix(stored, np.atleast_2d(value).astype(float))
        except InputError:  # It is not laid out as a matrix is.
            pass
    theirs, ours = _texts(stored, printed)
    a, b = tokens_in(theirs), tokens_in(ours)
    b = b[: len(a)] if stored.is_cut else b
    # Newer releases end an iteration's log with a line of words, as fcm does.
    log, _, closing = ours.strip().rpartition("\n")
    is_closed_log = (
        stored.kind == "text" and not re.search(r"\d", closing) and re.search(r"\d", log)
    )
    if _fit(a, b) or (is_closed_log and _fit(a, tokens_in(log))):
        return _SAME
    wrong = next((pair for pair in zip(a, b, strict=False) if not pair[0].fits(pair[1])), None)
    if wrong and not (wrong[0].is_word or wrong[1].is_word):
        numbers = [f"{token.value:.10g}" for token in wrong]
        message = "MATLAB prints {} where matclust prints {}.".format(*numbers)
    else:
        sides = (filter(str.strip, text.splitlines()) for text in (theirs, ours))
        lines = zip_longest(*sides, fillvalue="")
        theirs, ours = next((x for x in lines if not _fit(*map(tokens_in, x))), (theirs, ours))
        message = f"MATLAB prints {excerpt(theirs)}, and matclust {excerpt(ours)}."
    return Comparison("different", message)


def _texts(stored: Stored, printed: list[Printed]) -> tuple[str, str]:
    ours = "".join(each.text for each in printed)
    ours = _HEADING.sub("", ours) if stored.name else ours
    return _COLUMNS.sub("", stored.text), _COLUMNS.sub("", ours)


def _compared_matrix(stored: Stored, ours: np.ndarray) -> Comparison:
    values, slack = read_pasted(stored.text)
    if stored.shape == ours.shape or stored.is_cut:
        ours = ours[: len(values), : values.shape[1]]
    elif stored.shape or values.shape != ours.shape:
        sizes = ["×".join(map(str, shape)) for shape in (stored.shape or values.shape, ours.shape)]
        return Comparison("different", "MATLAB's is {}, and matclust's {}.".format(*sizes))
    noise = 1e-12 * max(1, np.abs(np.nan_to_num(values, posinf=0, neginf=0)).max())
    if Reference(values, slack + noise).fits(as_table(ours)):
        return _SAME
    found = compare(stored.text, ours, Kind="values")
    return replace(found, cause="different") if found else found


def _only_signs(stored: Stored, printed: list[Printed]) -> bool:
    theirs, ours = (tokens_in(text.replace("-", " ")) for text in _texts(stored, printed))
    if is_numbers(value := printed[0].shown) and value.ndim == 2 and value.dtype.kind != "c":
        with suppress(InputError):
            unsigned = stored._replace(text=re.sub(r"(?<!e)-", " ", stored.text))
            return bool(_compared_matrix(unsigned, np.abs(value)))
    return _fit(theirs, ours)


def _same_numbers(theirs: str, ours: str) -> bool:
    a, b = ([token for token in tokens_in(text) if not token.is_word] for text in (theirs, ours))
    return bool(a) and _fit(a, b)


def _fit(theirs: list[Token], ours: list[Token]) -> bool:
    return len(theirs) == len(ours) and all(map(Token.fits, theirs, ours))
