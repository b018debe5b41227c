"""Runs a script and its port, and compares their variables, printed text and figures."""

from __future__ import annotations

import os
from collections.abc import Collection
from importlib.util import decode_source
from pathlib import Path

from matclust.check.arrays.comparison import Comparison
from matclust.check.findings import (
    DIFFERS,
    MATCH,
    SKIPPED,
    TIMING,
    UNCHECKED,
    Finding,
    Outcome,
    Verdict,
)
from matclust.check.ports.inner_steps import wrong_inner_steps
from matclust.check.ports.pairing import Pairing
from matclust.check.ports.parting import first_parting
from matclust.check.ports.printed import compare_printed
from matclust.check.tracing.python import PythonTrace, trace_python
from matclust.check.tracing.script import ScriptTrace, trace_script
from matclust.check.tracing.trace import bare
from matclust.errors import InputError

TEXT, STOP = "printed text", "the port's run"
# Loading matplotlib is slow, so figures are watched only if either side may draw.
_DRAWING = (
    "plot",
    "plt",
    "pylab",
    "seaborn",
    "dendrogram",
    "gscatter",
    "silhouette",
    "clustergram",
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

    Neither run prints anything or opens a window, and what they write to files is undone.

    Parameters
    ----------
    script : path or ScriptTrace
        The script, or a run of it from `trace_script`, whose seed the program then gets too.
    python : path
        The program. The file need not exist if `source` is given.
    source : str, optional
        The program's text.
    strict : bool
        Whether the port must keep the script's names, labels, wording and plots. If not, what it
        leaves out is unchecked.
    skip : collection of str
        Variables that need no check. "text" and "figures" stand for those.

    Raises
    ------
    ScriptError
        If the script stops.
    InputError
        If the program is not Python, or needs a module that is not installed.
    """
    path = Path(python)
    source = _read_source(path) if source is None else source
    theirs = script if isinstance(script, ScriptTrace) else trace_script(script)
    ours = _run_port(path, source, theirs)
    pairing = Pairing(theirs, ours, strict)
    outcomes = {name: _variable(name, pairing) for name in theirs.final if name != "ans"}
    if printed := compare_printed(pairing):
        outcomes[TEXT] = printed
    if theirs.figures:
        from matclust.check.ports.figures import compare_figures

        outcomes |= compare_figures(pairing)
    if pairing.keeps_numbers and all(x.finding.status != DIFFERS for x in outcomes.values()):
        outcomes |= wrong_inner_steps(pairing)
    if ours.error is not None:
        outcomes = _until_error(outcomes, ours)
    for name, outcome in outcomes.items():
        group = {"text": "text", "figure": "figures"}.get(outcome.finding.role)
        if name in skip or group in skip:
            outcomes[name] = Outcome(Finding(SKIPPED, note="It is named in --skip."))
    findings = {name: outcome.finding for name, outcome in outcomes.items()}
    return Verdict(findings, first_parting(pairing, outcomes))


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
    draws = bool(script.figures) or any(word in source for word in _DRAWING)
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


def _variable(name: str, pairing: Pairing) -> Outcome:
    theirs, roles = pairing.script.final[name], pairing.script.roles
    found, partner = pairing.results[name], pairing.partners.get(name)
    if theirs.value is None:
        return Outcome(Finding(SKIPPED, note="It is a handle or an object, not data."))
    if name in roles.timings:
        return Outcome(TIMING)
    if name in roles.counters and not found:
        return Outcome(Finding(SKIPPED, note="It is the counter of a loop."))
    if partner is None and pairing.strict:
        found = Comparison("different", "The port has no such variable.")
        return Outcome(Finding(DIFFERS, "variable", comparison=found), theirs.place)
    if partner is None:
        return Outcome(Finding(UNCHECKED, "variable", note="No variable of the port holds it."))
    if found is None:
        note = f"The port's {bare(partner)} is of another kind, which cannot be compared."
        return Outcome(Finding(UNCHECKED, "variable", note=note))
    ours = pairing.port.final[partner]
    renamed = f"as {bare(partner)}" * (bare(partner) != name)
    finding = Finding(MATCH if found else DIFFERS, "variable", renamed, found)
    return Outcome(finding, theirs.place, ours.place, ours.time)


def _until_error(outcomes: dict[str, Outcome], port: PythonTrace) -> dict[str, Outcome]:
    """Results that the port never finished are not held against it; its error is."""
    unfinished = Outcome(Finding(UNCHECKED, note="The port stopped before it had this result."))
    kept = {
        name: each if each.finding.status in (MATCH, SKIPPED) else unfinished
        for name, each in outcomes.items()
    }
    found = Comparison("error", f"It stops with {type(port.error).__name__}: {port.error}")
    stop = Outcome(Finding(DIFFERS, comparison=found), None, port.stopped_at, port.time + 1)
    return kept | {STOP: stop}
