"""Finds the loops and seeds in which a port parts from its script. No variable holds those."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from matclust.check.findings import Finding, judged
from matclust.check.tracing.plain import is_numbers
from matclust.check.tracing.python import PythonTrace
from matclust.check.tracing.script import ScriptTrace
from matclust.check.tracing.trace import Step, Trace, spelling
from matclust.mscript.errors import Place

Faults = Iterator[tuple[str, Finding]]

_SEED = re.compile(r"\brng\(\s*(\d+|.default.)")


def wrong_loops(script: ScriptTrace, port: PythonTrace, needed: set[str]) -> Faults:
    """Loops over other values than the script's, if a name in `needed` depends on them."""
    theirs = [passes for passes in script.loops.values() if passes]
    ours = [passes for passes in port.loops.values() if passes]
    for position, loop in enumerate(ours):
        name = spelling(loop[0].name)
        if loop[0].name not in needed or loop[0].place not in port.ended_loops:
            continue
        namesakes = [x for x in theirs if spelling(x[0].name) == name]
        siblings = [x for x in ours if spelling(x[0].name) == name]
        if len(namesakes) == len(siblings):
            namesakes = [x for x, y in zip(namesakes, siblings, strict=True) if y is loop]
        if namesakes:
            is_wrong = all(_other_values(x, loop) for x in namesakes)
        else:  # A loop with another variable may count in any way, but as often.
            nearly = [x for x in theirs if abs(len(x) - len(loop)) == 1]
            namesakes = theirs[position:] if len(theirs) == len(ours) else nearly
            is_wrong = bool(namesakes) and all(len(x) != len(loop) for x in theirs)
        if is_wrong:
            other = namesakes[0]
            message = f"MATLAB's loop takes {_listed(other)}, and Python's {_listed(loop)}."
            time, place, common = loop[0].time, loop[0].place, min(len(other), len(loop))
            if place in port.exits and not _other_values(other[:common], loop[:common]):
                # It starts alike, and breaks off on another pass.
                time = loop[common].time if common < len(loop) else port.ended_loops[place]
                place = port.exits[place]
            what = f"the loop over {other[0].name}"
            yield what, judged("", message, script=other[0].place, python=place, time=time)


def _counted(passes: list[Step]) -> list[float]:
    values = [step.value for step in passes]
    is_count = all(is_numbers(x) and x.size == 1 and x.dtype.kind != "c" for x in values)
    return [float(x.item()) for x in values] if is_count else []


def _texts(passes: list[Step]) -> list[str]:
    values = [step.value for step in passes]
    return values if all(isinstance(value, str) for value in values) else []


def _other_values(script: list[Step], port: list[Step]) -> bool:
    if _texts(script) and _texts(port):
        return _texts(script) != _texts(port)
    theirs, ours = _counted(script), _counted(port)
    if not theirs or not ours:
        return False
    shifted = (np.add(ours, shift) for shift in (0, 1))
    return len(theirs) != len(ours) or not any(np.allclose(theirs, x) for x in shifted)


def _listed(passes: list[Step]) -> str:
    texts = [f"{value:g}" for value in _counted(passes)] or _texts(passes)
    if not texts:
        return f"{len(passes)} values"
    return ", ".join(texts if len(texts) < 9 else [*texts[:2], "...", texts[-1]])


def wrong_seeds(script: ScriptTrace, port: PythonTrace) -> Faults:
    """Calls of ``rng`` with another seed."""
    ours = [(place, seed) for place, seed in _seeds(port) if place in port.first_run]
    if len(theirs := _seeds(script)) == len(ours):
        for (place, seed), (our_place, our_seed) in zip(theirs, ours, strict=True):
            if seed != our_seed:
                message = f"MATLAB's seed is {seed}, and Python's {our_seed}."
                time = port.first_run[our_place]
                yield "the seed", judged("", message, script=place, python=our_place, time=time)


def _seeds(trace: Trace) -> list[tuple[Place, int]]:
    calls = ((place, _SEED.search(place.text)) for place, x in trace.reads.items() if "rng" in x)
    return [(place, int(x[1]) if x[1].isdigit() else 0) for place, x in calls if x]
