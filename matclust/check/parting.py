"""Works back from results that differ to the first line at which a port parts from its script."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from matclust.check.pairing import Pairing
from matclust.check.plain import Plain, as_matrix, is_numbers
from matclust.check.trace import Step, bare, spelling
from matclust.check.verdict import Outcome, Parting
from matclust.check.workspace import DIFFERS
from matclust.mscript.errors import Place

# What is known to go wrong in a line of Python that matches the pattern.
_HINTS = {
    r"\b(np|numpy)\.random\b|default_rng|random_state|\brandom\.": (
        "NumPy and scikit-learn draw other random numbers than MATLAB. "
        "matclust's rng, rand, randn, randperm and kmeans draw MATLAB's."
    ),
    r"\b(reshape|ravel|flatten)\((?!.*order)": (
        "NumPy takes elements row by row, and MATLAB column by column, which is order='F'."
    ),
    r"\bround\(": "NumPy rounds a half to the even number, and MATLAB away from zero.",
    r"\.(sum|mean|std|var|min|max|median)\((\w*|ddof=1)\)": (
        "With no axis, NumPy works on all the elements, and MATLAB on each column."
    ),
}

Candidate = tuple[float, Parting]


def first_parting(pairing: Pairing, outcomes: dict[str, Outcome]) -> Parting | None:
    """The earliest step that is wrong, among those on which a differing result depends."""
    wrong = {name: each for name, each in outcomes.items() if each.finding.status == DIFFERS}
    if not wrong:
        return None
    needed = _ancestors(pairing, [each.python for each in wrong.values() if each.python])
    candidates = list(_loops(pairing, needed))
    for name, partner in pairing.partners.items():
        if name in wrong or bare(partner) in needed:
            candidates += _first_wrong_step(pairing, name, name in wrong)
    for name, outcome in wrong.items():
        if (found := outcome.finding.comparison) is not None:
            parting = Parting(name, outcome.script, outcome.python, found.cause, found.message)
            candidates.append((outcome.time, parting))
    return min(candidates, key=lambda candidate: candidate[0])[1]


def _ancestors(pairing: Pairing, places: list[Place]) -> set[str]:
    """The names in the port that these lines depend on."""
    port = pairing.port
    needed, count = {name for place in places for name in port.reads[place]}, -1
    while count != (count := len(needed)):
        for name, steps in port.steps.items():
            if bare(name) in needed or name.partition(".")[0] in needed:
                for place in {step.place for step in steps}:
                    needed |= port.reads[place]
    return needed


def _first_wrong_step(pairing: Pairing, name: str, ends_wrong: bool) -> Iterator[Candidate]:
    """The first value of a port's variable that the script's never has."""
    script, port, partner = pairing.script, pairing.port, pairing.partners[name]
    theirs, ours = script.steps.get(name, []), port.steps.get(partner, [])
    if bare(name) in script.roles.timings or not theirs:
        return
    position = 0  # In `theirs`, after the last value that the port has had.
    for index, step in enumerate(ours):
        order = [*range(position, len(theirs)), *range(position)]
        hits = (i for i in order if pairing.is_among(name, step.value, [theirs[i].value]))
        if (hit := next(hits, None)) is not None:
            if len(theirs) != len(ours) or hit == index or not ends_wrong or pairing.orders:
                position = max(position, hit + 1)
                continue
        elif _is_unfinished(step, theirs, ours[index + 1 :]) or (
            len(theirs) != len(ours) and pairing.is_known(name, step.value)
        ):
            continue
        # A port may reach the right value in more steps, but then it does reach it.
        expected = theirs[index if len(theirs) == len(ours) else min(position, len(theirs) - 1)]
        later = (x.value for x in ours[index + 1 : index + 4] if x.place != step.place)
        if any(pairing.compare(name, expected.value, value) for value in later):
            continue
        expected = (
            _likeliest(expected, theirs[position:], step) if len(theirs) != len(ours) else expected
        )
        found = pairing.compare(name, expected.value, step.value)
        if found is not None and not found:
            message = found.message + _hint(step.place, found.cause)
            yield step.time, Parting(bare(name), expected.place, step.place, found.cause, message)
            return
    if ends_wrong and (write := port.aliases.get(partner)):
        message = (
            f"Writing to {bare(write.name)} also changed {bare(partner)}. In NumPy, an assignment "
            "or a slice shares the array, where MATLAB copies it: use .copy()."
        )
        place = script.final[name].place
        yield write.time, Parting(bare(name), place, write.place, "shared", message)


def _likeliest(expected: Step, coming: list[Step], step: Step) -> Step:
    """Where the script takes more steps, the next one with a value of this size."""
    size = np.size(step.value) if is_numbers(step.value) else None
    alike = (x for x in coming if is_numbers(x.value) and x.value.size == size and np.any(x.value))
    return next(alike, expected)


def _is_unfinished(step: Step, theirs: list[Step], later: list[Step]) -> bool:
    """Whether an array is only allocated or grown otherwise than in the script."""
    ours = as_matrix(step.value)
    if ours is None or not later:
        return False
    if ours.size != 1 and (len(np.unique(ours)) < 2 or "empty" in step.place.text):
        start = theirs[0].value
        return not (
            is_numbers(start) and start.size == ours.size and "empty" not in step.place.text
        )
    filled = _filled(ours)
    arrays = (as_matrix(other.value) for other in theirs)
    return any(
        x is not None and x.size != ours.size and _same_numbers(_filled(x), filled) for x in arrays
    )


def _filled(array: np.ndarray) -> np.ndarray:
    return np.sort(array[np.nan_to_num(array) != 0], axis=None)


def _same_numbers(a: np.ndarray, b: np.ndarray) -> bool:
    return a.shape == b.shape and np.allclose(a, b, 1e-9, 1e-12)


def _loops(pairing: Pairing, needed: set[str]) -> Iterator[Candidate]:
    """Loops over other values than the script's loop with the same variable."""
    theirs = [passes for passes in pairing.script.loops.values() if passes]
    ours = [passes for passes in pairing.port.loops.values() if passes]
    for loop in ours:
        name = spelling(loop[0].name)
        namesakes = [x for x in theirs if spelling(x[0].name) == name]
        siblings = [x for x in ours if spelling(x[0].name) == name]
        if len(namesakes) == len(siblings):
            namesakes = [x for x, y in zip(namesakes, siblings, strict=True) if y is loop]
        if not namesakes or loop[0].name not in needed or not _counted(loop):
            continue
        if all(_counted(x) and not _same_passes(_counted(x), _counted(loop)) for x in namesakes):
            other = namesakes[0]
            message = f"MATLAB's loop takes {_listed(other)}, and Python's {_listed(loop)}."
            what = f"the loop over {other[0].name}"
            yield loop[0].time, Parting(what, other[0].place, loop[0].place, "different", message)


def _counted(passes: list[Step]) -> list[float]:
    values: list[Plain] = [step.value for step in passes]
    is_count = all(is_numbers(x) and x.size == 1 and x.dtype.kind != "c" for x in values)
    return [float(x.item()) for x in values] if is_count else []


def _same_passes(theirs: list[float], ours: list[float]) -> bool:
    a, b = np.array(theirs), np.array(ours)
    return _same_numbers(a, b) or _same_numbers(a, b + 1)


def _listed(passes: list[Step]) -> str:
    texts = [f"{value:g}" for value in _counted(passes)]
    return ", ".join(texts if len(texts) < 6 else [*texts[:2], "...", texts[-1]])


def _hint(place: Place, cause: str) -> str:
    if cause != "different":
        return ""
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, place.text))
    return f" A likely cause: {hint}" if (hint := next(hints, "")) else ""
