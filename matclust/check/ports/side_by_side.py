"""Runs a script and its port, and compares their variables, printed text and figures."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from importlib.util import decode_source
from pathlib import Path

import numpy as np

from matclust.check.arrays.comparison import Comparison
from matclust.check.findings import (
    MATCH,
    NOT_DATA,
    SKIPPED,
    TIMING,
    UNCHECKED,
    UNWANTED,
    Finding,
    Verdict,
    judged,
)
from matclust.check.ports.excuses import arbitrary_results, intermediate_results
from matclust.check.ports.inner_steps import wrong_inner_steps
from matclust.check.ports.pairing import Pairing, at_steps
from matclust.check.ports.parting import first_parting
from matclust.check.ports.printed import compare_printed
from matclust.check.tracing.plain import leaves
from matclust.check.tracing.python import PythonTrace, trace_python
from matclust.check.tracing.script import ScriptTrace, trace_script
from matclust.check.tracing.trace import Step, bare
from matclust.errors import InputError

TEXT, STOP = "printed text", "the port's run"
# Loading matplotlib is slow, so figures are watched only if either side may draw.
_DRAWING = re.compile(
    r"plot|pylab|seaborn|dendrogram|gscatter|clustergram|^[^=\n]*(,.*=.*)?silhouette\(", re.M
)


def check_script(
    script: str | os.PathLike[str] | ScriptTrace,
    python: str | os.PathLike[str],
    *,
    source: str | None = None,
    strict: bool = False,
    skip: Collection[str] = (),
) -> Verdict:
    """Run a script and a Python program, and say whether they give the same results.

    `script` may be a run from `trace_script`, whose seed the program then gets too. `source` stands
    in for the file `python`. A `strict` port must keep the script's names, labels, wording and
    plots. `skip` names variables, "text" or "figures". A script that stops raises its error.
    """
    path = Path(python)
    source = _read_source(path) if source is None else source
    theirs = script if isinstance(script, ScriptTrace) else trace_script(script)
    return compare_runs(theirs, _run_port(path, source, theirs), strict, skip)


@np.errstate(all="ignore")  # The values may be as large as realmax.
def compare_runs(
    theirs: ScriptTrace, ours: PythonTrace, strict: bool = False, skip: Collection[str] = ()
) -> Verdict:
    """The verdict on two recorded runs."""
    pairing = Pairing(theirs, ours, strict)
    findings = {name: _variable(name, pairing) for name in theirs.final if name != "ans"}
    if printed := compare_printed(pairing):
        findings[TEXT] = printed
    if theirs.figures:
        from matclust.check.ports.figures import compare_figures

        findings |= compare_figures(pairing)
    if pairing.keeps_numbers and not Verdict(findings).earliest:
        findings |= wrong_inner_steps(pairing)
    for name, finding in findings.items():
        if name in skip or {"text": "text", "figure": "figures"}.get(finding.role) in skip:
            findings[name] = UNWANTED
    if ours.error is not None:
        findings = _until_error(findings, ours)
    elif not pairing.keeps_numbers:
        findings |= arbitrary_results(pairing, findings)
        findings |= intermediate_results(pairing, findings)
    return Verdict(findings, first_parting(pairing, findings), ours.warned)


def _read_source(path: Path) -> str:
    if not path.is_file():
        folder = path.absolute().parent
        raise InputError("matclust:FileNotFound", f"There is no file {path.name} in {folder}.")
    try:
        return decode_source(path.read_bytes())
    except (SyntaxError, UnicodeDecodeError) as error:
        raise InputError("matclust:NotPython", f"{path} is not valid Python: {error}.") from None


def _run_port(path: Path, source: str, script: ScriptTrace) -> PythonTrace:
    """Run the port where it finds its data: like the script's, that may lie beside it."""
    draws = bool(script.figures or _DRAWING.search(source))
    folders = [Path.cwd(), path.parent, *script.session.search_path[:1]]
    for folder in dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()):
        trace = trace_python(path, source, folder, script.seed, draws)
        if not isinstance(trace.error, FileNotFoundError):
            break
    if isinstance(trace.error, ModuleNotFoundError):
        raise InputError(
            "matclust:MissingModule",
            f"{path} needs the module {trace.error.name}, which is not installed here.",
        )
    return trace


def _variable(name: str, pairing: Pairing) -> Finding:
    theirs, roles = pairing.script.final[name], pairing.script.roles
    found, partner = pairing.results[name], pairing.partners.get(name)
    if theirs.value is None:
        return NOT_DATA
    if pairing.script.timings.steady_part(name, theirs.value) is None:
        return TIMING
    if name in roles.counters and not found:
        return Finding(SKIPPED, note="It is the counter of a loop.")
    if not found and not pairing.keeps_numbers and _is_style(theirs, pairing.script):
        return Finding(SKIPPED, note="It is only drawn with, as colours and limits are.")
    if partner is None and pairing.strict:
        return judged("variable", "The port has no such variable.", script=theirs.place)
    if partner is None:
        return Finding(UNCHECKED, "variable", note="No variable of the port holds it.")
    if found is None:
        note = f"The port's {bare(partner)} is of another kind, which cannot be compared."
        return Finding(UNCHECKED, "variable", note=note)
    renamed = f"as {bare(partner)}" if bare(partner) != name else ""
    return at_steps(found, theirs, pairing.port.final[partner])._replace(call=renamed)


def _is_style(step: Step, script: ScriptTrace) -> bool:
    results = {x.place for x in script.history} | {x.place for x in script.printed}
    readers = {place for place, names in script.reads.items() if step.name in names}
    is_text = all(isinstance(leaf, str) for leaf in leaves(step.value))
    is_style = is_text or step.name in script.roles.layout
    return is_style and bool(script.figures and readers) and not readers & results


def _until_error(findings: dict[str, Finding], port: PythonTrace) -> dict[str, Finding]:
    """Results that the port never finished are not held against it; its error is."""
    unfinished = Finding(UNCHECKED, note="The port stopped before it had this result.")
    kept = {name: x if x.status in (MATCH, SKIPPED) else unfinished for name, x in findings.items()}
    error = f"{type(port.error).__name__}: {port.error}".removesuffix(": ")
    found = Comparison("error", f"It stops with {error[:500]}")
    return kept | {STOP: judged("", found, python=port.stopped_at, time=port.time + 1)}
