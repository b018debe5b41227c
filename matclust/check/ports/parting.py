"""Works back from results that differ to the first line at which a port parts from its script."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from matclust.check.findings import DIFFERS, Outcome, Parting
from matclust.check.ports.loops import Candidate, wrong_loops, wrong_seeds
from matclust.check.ports.pairing import Pairing
from matclust.check.tracing.plain import as_matrix, is_numbers
from matclust.check.tracing.trace import Step, bare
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


def first_parting(pairing: Pairing, outcomes: dict[str, Outcome]) -> Parting | None:
    """The earliest step that is wrong, among those on which a differing result depends."""
    wrong = {name: each for name, each in outcomes.items() if each.finding.status == DIFFERS}
    if not wrong:
        return None
    needed = _ancestors(pairing, [each.python for each in wrong.values() if each.python])
    candidates = [
        *wrong_loops(pairing.script, pairing.port, needed),
        *wrong_seeds(pairing.script, pairing.port),
    ]
    partners = pairing.likely_partners(needed) | pairing.partners
    for name, partner in partners.items():
        # One name in the port may hold several of the script's variables in turn.
        is_shared = list(partners.values()).count(partner) > 1 and name != partner
        if name in wrong or (bare(partner) in needed and not is_shared):
            candidates += _first_wrong_step(pairing, name, partner, not pairing.results.get(name))
        if name in wrong:
            candidates += _shared_write(pairing, name)
    for name, outcome in wrong.items():
        if (found := outcome.finding.comparison) is not None:
            parting = Parting(name, outcome.script, outcome.python, found.cause, found.message)
            is_explained = any(x.cause == "shared" and x.what == name for _, x in candidates)
            candidates += [(outcome.time, parting)] * (not is_explained)
    return min(candidates, key=lambda candidate: candidate[0])[1]


def _ancestors(pairing: Pairing, places: list[Place]) -> set[str]:
    """The names in the port that these lines depend on, short of any variable that is right."""
    port = pairing.port
    right = {pairing.partners[name] for name, found in pairing.results.items() if found}
    suspects = {name: x for name, x in port.steps.items() if name not in right or len(x) > 1}
    needed, count = {name for place in places for name in port.reads[place]}, -1
    while count != (count := len(needed)):
        for name, steps in suspects.items():
            if bare(name) in needed or name.partition(".")[0] in needed:
                for place in {step.place for step in steps}:
                    needed |= port.reads[place]
    return needed


def _first_wrong_step(
    pairing: Pairing, name: str, partner: str, ends_wrong: bool
) -> Iterator[Candidate]:
    """The first value of a port's variable that is not the script's."""
    theirs, ours = pairing.script.steps.get(name, []), pairing.port.steps.get(partner, [])
    if bare(name) in pairing.script.roles.timings or not theirs:
        return
    # With as many steps on each side, each has its counterpart.
    in_step = len(theirs) == len(ours) and ends_wrong and not pairing.orders
    position = 0  # In `theirs`, after the last value that the port has had.
    for index, step in enumerate(ours):
        order = [index] if in_step else [*range(position, len(theirs)), *range(position)]
        hits = (i for i in order if pairing.is_among(name, step.value, [theirs[i].value]))
        if (hit := next(hits, None)) is not None:
            position = max(position, hit + 1)
            continue
        is_last = not ends_wrong and index == len(ours) - 1
        is_misshapen = ends_wrong and _sets_wrong_size(pairing, name, step)
        if is_last or (not is_misshapen and _is_unfinished(step, theirs, ours[index + 1 :])):
            continue
        expected = theirs[index if in_step else min(position, len(theirs) - 1)]
        if len(theirs) != len(ours):
            # A port may reach the right value by other steps, but then it does reach it.
            later = (x.value for x in ours[index + 1 : index + 4] if x.place != step.place)
            is_on_the_way = any(pairing.compare(name, expected.value, x) for x in later)
            if is_on_the_way or pairing.is_known(name, step.value):
                continue
            expected = _likeliest(expected, theirs[position:], step)
        found = pairing.compare(name, expected.value, step.value)
        if found is not None and not found:
            message = found.message + _hint(step.place, found.cause)
            blamed = (found.cause == "different" and _helper(pairing, step)) or step
            if blamed is not step:
                message += (
                    f" Line {step.place.line} makes it from {bare(blamed.name)}, whose value the "
                    "script never has, so the slip is there or here."
                )
            yield step.time, Parting(bare(name), expected.place, blamed.place, found.cause, message)
            return


def _shared_write(pairing: Pairing, name: str) -> Iterator[Candidate]:
    """A write to another variable that changed this one, which had been right."""
    partner, theirs = pairing.partners[name], pairing.script.final[name]
    write, steps = pairing.port.aliases.get(partner), pairing.port.steps.get(partner)
    if write and steps and pairing.compare(name, theirs.value, steps[-1].value):
        message = (
            f"Line {write.place.line} writes to {bare(write.name)}, and so changes {bare(partner)} "
            "too. NumPy shares an array or a slice where MATLAB copies it: use .copy()."
        )
        yield write.time, Parting(name, theirs.place, steps[-1].place, "shared", message)


def _helper(pairing: Pairing, step: Step) -> Step | None:
    """An input of a wrong line that only the port has, with a value that the script lacks.

    A port often names a part of a long expression. A slip there shows only where it is used.
    """
    port, sizes = pairing.port, {part.size for part in pairing.script.parts if is_numbers(part)}
    for name, steps in port.steps.items():
        is_input = bare(name) in port.reads[step.place] - port.counters and name != step.name
        earlier = [each for each in steps if each.time < step.time]
        if is_input and earlier and name not in pairing.partners.values():
            value = earlier[-1].value
            is_part = is_numbers(value) and value.size > 1 and value.size in sizes
            if is_part and not _is_made_of_known(pairing, name, value):
                return earlier[-1]
    return None


def _is_made_of_known(pairing: Pairing, name: str, value: np.ndarray) -> bool:
    """Whether the script computes an array, or each of its few columns."""
    has_few = value.ndim == 2 and value.shape[1] <= 10
    return pairing.is_known(name, value) or (
        has_few and all(pairing.is_known(name, column) for column in value.T)
    )


def _sets_wrong_size(pairing: Pairing, name: str, step: Step) -> bool:
    """Whether an array is given the size that it ends with, and that is not the script's."""
    ends = [pairing.script.final.get(name), pairing.port.final[step.name], step]
    sizes = [end.value.size for end in ends if end and is_numbers(end.value)]
    return len(sizes) == 3 and sizes[0] != sizes[1] == sizes[2] > 0


def _likeliest(expected: Step, coming: list[Step], step: Step) -> Step:
    """Where the script takes more steps, the next one with a value of this size."""
    size = np.size(step.value) if is_numbers(step.value) else None
    alike = (x for x in coming if is_numbers(x.value) and x.value.size == size and np.any(x.value))
    return next(alike, expected)


def _is_unfinished(step: Step, theirs: list[Step], later: list[Step]) -> bool:
    """Whether an array is only allocated or grown otherwise than in the script."""
    ours = as_matrix(step.value)
    if ours is None or not ours.size:
        return ours is not None
    if not later:
        return False
    if "empty" in step.place.text:
        return True
    if ours.size > 1 and len(np.unique(ours)) == 1:
        start = theirs[0].value
        return not is_numbers(start) or start.size != ours.size
    filled = _filled(ours)
    arrays = (as_matrix(other.value) for other in theirs)
    return any(
        x is not None and x.size != ours.size and _same_numbers(_filled(x), filled) for x in arrays
    )


def _filled(array: np.ndarray) -> np.ndarray:
    return np.sort(array[np.nan_to_num(array) != 0], axis=None)


def _same_numbers(a: np.ndarray, b: np.ndarray) -> bool:
    return a.shape == b.shape and np.allclose(a, b, 1e-9, 1e-12)


def _hint(place: Place, cause: str) -> str:
    if cause != "different":
        return ""
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, place.text))
    return f" A likely cause: {hint}" if (hint := next(hints, "")) else ""
