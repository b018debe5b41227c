"""Compares the loops and the functions' own variables of a port that follows its script's steps.

A slip there may show only in a colour or an axis's limits. A port written by hand is free to
organise its work otherwise, so this is for those from `matclust port`.
"""

from __future__ import annotations

from collections.abc import Iterator

from matclust.check.findings import Finding
from matclust.check.ports.loops import wrong_loops
from matclust.check.ports.pairing import Pairing, at_steps
from matclust.check.tracing.plain import is_numbers
from matclust.check.tracing.trace import bare


def wrong_inner_steps(pairing: Pairing) -> Iterator[tuple[str, Finding]]:
    """A finding for each that differs. What an edit has reorganised is passed over."""
    script, port = pairing.script, pairing.port
    ignored = script.timings.variables | script.roles.counters | script.roles.layout
    for name, partner in pairing.partners.items():
        theirs, ours = script.steps.get(name), port.steps.get(partner)
        if name == bare(name) or bare(name) in ignored or not theirs or not ours:
            continue
        a, b = theirs[-1], ours[-1]
        if len(theirs) != len(ours) or not is_numbers(a.value) or not is_numbers(b.value):
            continue
        found = pairing.compare(name, a.value, b.value)
        if found is not None and not found:
            yield f"{bare(name)} in {name.partition('.')[0]}", at_steps(found, a, b)
    if len(script.loops) == len(port.loops):
        yield from wrong_loops(script, port, port.counters)
