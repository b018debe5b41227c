"""Checks a script's workspace against the one that MATLAB saved from the same script."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from matclust.check.arrays.comparison import Comparison
from matclust.check.compare_values import Leeway, compare_values
from matclust.check.findings import (
    DIFFERS,
    MATCH,
    SKIPPED,
    TIMING,
    UNCHECKED,
    Finding,
    Parting,
    Verdict,
)
from matclust.check.stored.doubts import Doubts
from matclust.check.tracing.plain import from_script
from matclust.check.tracing.script import trace_script
from matclust.io._matfile import Unreadable, read_workspace
from matclust.mscript.library.matfiles import read_variables
from matclust.mscript.session import Session
from matclust.mscript.values import Value, class_of, is_numeric, shape_of, size_text


def check_saved_run(script: Path, workspace: Path, skip: Collection[str] = ()) -> Verdict:
    """A finding for each variable in `workspace`, in the order in which the script makes them."""
    stored = read_workspace(workspace)
    theirs, doubts = read_variables(workspace), Doubts()
    ours: dict[str, Value] = {}

    def run(session: Session) -> None:
        written = workspace.stat().st_mtime_ns
        doubts.run(session)
        # A script that saves this very file may go on to change its variables.
        is_saved = workspace.stat().st_mtime_ns != written
        ours.update(session.frame.visible() | (read_variables(workspace) if is_saved else {}))

    trace = trace_script(script, doubts, run=run, figures=False)
    findings, parting = {}, None
    times = {name: step.time for name, step in trace.final.items()}
    for name in sorted(stored, key=lambda name: times.get(name, trace.time + 1)):
        is_handle = name in trace.final and trace.final[name].value is None
        if name in skip:
            found = Finding(SKIPPED, note="It is named in --skip.")
        elif is_handle or isinstance(stored[name], Unreadable):
            found = Finding(SKIPPED, note="It is a handle or an object, not data.")
        elif name in trace.roles.timings:
            found = TIMING
        else:
            found = _compared(theirs[name], ours.get(name))
            if found.status != MATCH and name in doubts.variables:
                found = doubts.variables[name]._replace(status=UNCHECKED)
            elif found.status != MATCH and name == "ans":
                found = Finding(SKIPPED, note="It may be left from earlier work.")
        findings[name] = found
        if found.status == DIFFERS and found.comparison is not None and parting is None:
            place = trace.final[name].place if name in trace.final else None
            parting = Parting(name, place, None, found.comparison.cause, found.comparison.message)
    return Verdict(findings, parting)


def _compared(theirs: Value, ours: Value | None) -> Finding:
    if ours is None:
        note = "The script does not make it. It may be left from earlier work."
        return Finding(UNCHECKED, "variable", note=note)
    found = compare_values(from_script(theirs), from_script(ours), Leeway())
    if found and is_numeric(theirs) and shape_of(theirs) != shape_of(ours):
        message = f"MATLAB's is {size_text(theirs)}, and matclust's {size_text(ours)}."
        found = Comparison("different", message)
    if found is None and class_of(theirs) != class_of(ours):
        message = f"MATLAB's is a {class_of(theirs)}, and matclust's a {class_of(ours)}."
        found = Comparison("different", message) if from_script(ours) is not None else None
    if found is None:
        return Finding(UNCHECKED, "variable", note="Values of its class cannot be compared.")
    return Finding(MATCH if found else DIFFERS, "variable", comparison=found)
