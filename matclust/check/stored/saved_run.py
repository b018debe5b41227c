"""Checks a script's workspace against the one that MATLAB saved from the same script."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from matclust.check.compare_values import Leeway, compare_values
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
from matclust.check.stored.doubts import Doubts
from matclust.check.tracing.plain import from_script
from matclust.check.tracing.script import ScriptTrace, trace_script
from matclust.check.tracing.timings import Timings
from matclust.io._matfile import Unreadable, read_workspace
from matclust.mscript.library.matfiles import read_variables
from matclust.mscript.values import Value, class_of, is_numeric, shape_of, size_text

_BOTH = "MATLAB's is {}, and matclust's {}."


def check_saved_run(script: Path, workspace: Path, skip: Collection[str] = ()) -> Verdict:
    """A finding for each variable in `workspace`, in the order in which the script makes them."""
    stored = read_workspace(workspace)
    theirs, doubts = read_variables(workspace), Doubts()
    ours: dict[str, Value] = {}

    def run(trace: ScriptTrace) -> None:
        written = workspace.stat().st_mtime_ns
        doubts.run(trace)
        # A script that saves this very file may go on to change its variables.
        is_saved = workspace.stat().st_mtime_ns != written
        ours.update(trace.session.frame.visible() | (read_variables(workspace) if is_saved else {}))

    trace = trace_script(script, doubts, run=run)
    findings = {}
    times = {name: step.time for name, step in trace.final.items()}
    for name in sorted(stored, key=lambda name: times.get(name, trace.time + 1)):
        step = trace.final.get(name)
        if name in skip:
            found = UNWANTED
        elif (step and step.value is None) or isinstance(stored[name], Unreadable):
            found = NOT_DATA
        else:
            found = _compared(name, theirs[name], ours.get(name), trace.timings)
            if found.status != MATCH and name in doubts.variables:
                found = doubts.variables[name]._replace(status=UNCHECKED)
            elif found.status != MATCH and name == "ans":
                found = Finding(SKIPPED, note="It may be left from earlier work.")
        findings[name] = found._replace(script=step and step.place)
    return Verdict(findings)


def _compared(name: str, theirs: Value, ours: Value | None, timings: Timings) -> Finding:
    if ours is None:
        note = "The script does not make it. It may be left from earlier work."
        return Finding(UNCHECKED, "variable", note=note)
    plain = from_script(theirs)
    steady = timings.steady_part(name, plain)
    if steady is None and plain is not None:
        return TIMING
    found = compare_values(steady, from_script(ours), Leeway())
    if found and is_numeric(theirs) and shape_of(theirs) != shape_of(ours):
        return judged("variable", _BOTH.format(size_text(theirs), size_text(ours)))
    if found is None and class_of(theirs) != class_of(ours) and from_script(ours) is not None:
        return judged("variable", _BOTH.format(f"a {class_of(theirs)}", f"a {class_of(ours)}"))
    if found is None:
        return Finding(UNCHECKED, "variable", note="Values of its class cannot be compared.")
    return judged("variable", found)
