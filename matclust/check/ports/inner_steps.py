"""Compares the loops and the functions' own variables of a port that follows its script's steps.

A slip there may show only in a colour or an axis's limits. A port written by hand is free to
organise its work otherwise, so this is for those from `matclust port`.
"""

from __future__ import annotations

from collections.abc import Iterator

from matclust.check.arrays.comparison import Comparison
from matclust.check.findings import DIFFERS, Finding, Outcome
from matclust.check.ports.loops import wrong_loops
from matclust.check.ports.pairing import Pairing
from matclust.check.tracing.plain import is_numbers
from matclust.check.tracing.trace import bare


def wrong_inner_steps(pairing: Pairing) -> Iterator[tuple[str, Outcome]]:
    """An outcome for each that differs. What an edit has reorganised is passed over."""
    script, port = pairing.script, pairing.port
    ignored = script.roles.timings | script.roles.counters | script.roles.layout
    for name, partner in pairing.partners.items():
        theirs, ours = script.steps.get(name), port.steps.get(partner)
        if name == bare(name) or bare(name) in ignored or not theirs or not ours:
            continue
        a, b = theirs[-1], ours[-1]
        if len(theirs) != len(ours) or not is_numbers(a.value) or not is_numbers(b.value):
            continue
        found = pairing.compare(name, a.value, b.value)
        if found is not None and not found:
            finding = Finding(DIFFERS, "variable", comparison=found)
            yield (
                f"{bare(name)} in {name.partition('.')[0]}",
                Outcome(finding, a.place, b.place, b.time),
            )
    if len(script.loops) == len(port.loops):
        for time, loop in wrong_loops(script, port, port.counters):
            finding = Finding(DIFFERS, comparison=Comparison(loop.cause, loop.message))
            yield loop.what, Outcome(finding, loop.script, loop.python, time)
