"""What a port written by hand need not share with its script, judged once all has been compared."""

from __future__ import annotations

import numpy as np

from matclust.check.findings import DIFFERS, MATCH, SKIPPED, UNCHECKED, Finding
from matclust.check.ports.flow import are_alike, are_among, is_commonplace, numbers_of
from matclust.check.ports.pairing import Pairing, are_labels
from matclust.check.tracing.plain import size_of
from matclust.check.tracing.trace import Step, bare

_EIGENSOLVERS = {"eig", "eigs", "svd", "svds"}


def arbitrary_results(pairing: Pairing, findings: dict[str, Finding]) -> dict[str, Finding]:
    """New findings for what rests on eigenvectors that the port has in another valid form."""
    script, excused = pairing.script, {}
    solved = [step for step in script.history if script.reads[step.place] & _EIGENSOLVERS]
    free = {step.time for step in solved if _has_other_basis(pairing, step)}
    causes = (found.cause for found in pairing.results.values() if found is not None)
    if "flipped" in causes:  # The port may keep only what it makes from the vectors.
        free |= {step.time for step in solved if not pairing.in_port.has(step.value)}
    if not free:
        return {}
    for name, finding in findings.items():
        if finding.status != DIFFERS or finding.script is None:
            continue
        behind = pairing.script_flow.ancestors(
            [(finding.script, np.inf)], pairing.in_port.vouches_for
        )
        behind += script.steps.get(name, [])[-1:]
        if vectors := next((step for step in behind if step.time in free), None):
            note = (
                f"It rests on the eigenvectors from line {vectors.place.line}, whose signs or "
                "basis are arbitrary, and are not the port's."
            )
            excused[name] = finding._replace(status=UNCHECKED, note=note)
    return excused


def _has_other_basis(pairing: Pairing, step: Step) -> bool:
    vectors = numbers_of(step.value)
    if vectors is None or vectors.ndim != 2 or pairing.in_port.has(vectors):
        return False
    if step.place in pairing.script.repeated_eigenvalues:
        return True
    forms = (form for x in pairing.in_port.like(vectors) for form in (x, x.T))
    return any(
        x.shape == vectors.shape and np.allclose(np.abs(x), np.abs(vectors), 0, 1e-6) for x in forms
    )


def intermediate_results(pairing: Pairing, findings: dict[str, Finding]) -> dict[str, Finding]:
    """New findings for the variables that only lead to results, if the port gets those right."""
    used = {(step.name, step.place) for step in _behind_matches(pairing, findings)}
    excused = {}
    for name, finding in findings.items():
        step, status = pairing.script.final.get(name), finding.status
        is_used = step is not None and (name, step.place) in used
        if status == DIFFERS:
            if step is None or not (form := _other_meaning(pairing, step, is_used)):
                return {}
            note = f"The port has it {form}, but no result differs."
            excused[name] = finding._replace(status=UNCHECKED, note=note)
        elif status == UNCHECKED and step and finding.comparison is None:
            excused[name] = _left_out(pairing, step, is_used) or finding
    return excused


def _left_out(pairing: Pairing, step: Step, is_used: bool) -> Finding | None:
    reads = pairing.script.reads[step.place]
    is_input = "load" in reads or (is_commonplace(step.value) and not reads)
    if is_input and step.name not in pairing.script.names_read:
        return Finding(SKIPPED, note="It is an input that is never used.")
    if stranger := pairing.likeliest(step.name):
        note = (
            f"No variable of the port holds it. {bare(stranger.name)}, in line "
            f"{stranger.place.line}, has its size and other values."
        )
        return Finding(UNCHECKED, "variable", note=note)
    note = "The port does not keep it, and what is made from it matches."
    return Finding(SKIPPED, note=note) if is_used else None


def _behind_matches(pairing: Pairing, findings: dict[str, Finding]) -> list[Step]:
    script = pairing.script
    matched = {name: x.role for name, x in findings.items() if x.status == MATCH}
    variables = (step for name, step in script.final.items() if name in matched)
    ends: list = [(step.place, step.time) for step in variables if not is_commonplace(step.value)]
    if "text" in matched.values():
        ends += [(each.place, each.time) for each in script.printed]
    for number, figure in enumerate(script.figures, 1):
        if f"figure {number}" in matched:
            ends += [(series.place, np.inf) for panel in figure for series in panel]
    return pairing.script_flow.ancestors(ends)


def _other_meaning(pairing: Pairing, theirs: Step, is_used: bool) -> str:
    """How a namesake differs, if the port may mean something else by the name; or else ""."""
    name, found = theirs.name, pairing.results[theirs.name]
    ours, form = pairing.port.final[pairing.partners[name]], pairing.other_form(name)
    a, b = numbers_of(theirs.value), numbers_of(ours.value)
    if b is not None and b.size == 1 and b.item() == size_of(theirs.value) != 1:
        return "as a count"
    if a is None or b is None or ours.name in pairing.port.aliases:
        return ""
    if name not in pairing.script.names_read:  # A last result may only be laid out otherwise.
        fewer, more = sorted((x.ravel() * 1.0 for x in (a, b)), key=len)
        is_part = a.size != b.size and are_among(fewer, np.sort(more)).all()
        return form if is_part or "percent" in form else ""
    if form or found is None or found.cause not in ("different", "squared"):
        return form
    if pairing.in_script.vouches_for(ours):
        return "with a value that the script has elsewhere"
    if not are_alike(a, b) and (is_used or a.size > 1):
        return "as another kind of number"
    is_position = name in pairing.script.roles.indices and not are_labels(a)
    return "with other values" if is_used and (is_position or found.cause == "squared") else ""
