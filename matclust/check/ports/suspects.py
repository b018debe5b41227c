"""Works back from the results that differ, through the steps of the port that they rest on.

A port's value is right if the script computes it anywhere, under any name. One that is not may
still be a step of the port's own. It is taken for the slip if the script has a value of that name
or shape which the port never gets, or if the wrong line only passes it on.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from matclust.check.arrays.tolerance import is_round, is_whole
from matclust.check.findings import Finding, Parting
from matclust.check.ports.flow import are_alike, are_among, is_commonplace, numbers_of, thinned
from matclust.check.ports.pairing import Pairing, at_steps
from matclust.check.tracing.plain import Plain, is_numbers, leaves
from matclust.check.tracing.trace import Step, bare, spelling
from matclust.mscript.errors import Place

_ALLOCATING = {"zeros", "ones", "full", "zeros_like", "ones_like"}
_MOST_LACKING = 200  # The later ones only follow from these.
_VOUCHING_DEPTH = 3  # An iteration may well converge from a wrong start.


class Search:
    """The steps of either run that lead to wrong results, back to values that both runs have."""

    def __init__(self, pairing: Pairing, wrong: list[Finding]) -> None:
        self.pairing, self.flow = pairing, pairing.port_flow
        self.in_script, self.in_port = pairing.in_script, pairing.in_port
        # With as many steps on each side, each has its twin. The key is the port's moment.
        self.twins: dict[int, Step] = {}
        for name, partner in pairing.partners.items():
            theirs, ours = pairing.script.steps[name], pairing.port.steps[partner]
            if len(theirs) == len(ours) and spelling(bare(name)) == spelling(bare(partner)):
                self.twins |= {step.time: twin for step, twin in zip(ours, theirs, strict=True)}
        ends = [(x.python, x.time) for x in wrong if x.python]
        self.ours = self.flow.ancestors(ends, self._is_right)
        places = {place for place, _ in ends} | {step.place for step in self.ours}
        self.names = {name for place in places for name in pairing.port.reads[place]}
        their_ends = [(x.script, np.inf) for x in wrong if x.script]
        self.theirs = pairing.script_flow.ancestors(their_ends, self.in_port.vouches_for)
        places = {place for place, _ in their_ends} | {step.place for step in self.theirs}
        self.theirs += [step for step in pairing.script.parts if step.place in places]
        # The script's values that the port never has: on the way, or next after ones that it has.
        first = (x for x in pairing.script.history if not self._lacks_inputs(x.place, x.time))
        steps = [*self.theirs, *(x for x in first if not is_commonplace(x.value))]
        steps = [x for x in steps if numbers_of(x.value) is not None]
        steps.sort(key=lambda step: (not step.name, step.time))
        self.lacking = [x for x in steps if not self.in_port.vouches_for(x)][:_MOST_LACKING]
        self.cleared = self._cleared()

    def _is_right(self, step: Step) -> bool:
        """Whether a step has one of the script's values, or the last of a variable that matches."""
        if (theirs := self.twins.get(step.time)) and self.pairing.keeps_numbers:
            is_same = self.pairing.is_among(theirs.name, step.value, [theirs.value])
            return is_same and not is_commonplace(step.value)
        is_matched = any(map(self.pairing.results.get, self.pairing.names_of(step.name)))
        is_last = is_matched and self.flow.latest(step.name, np.inf) is step
        return (is_last and not is_commonplace(step.value)) or self.in_script.vouches_for(step)

    def _lacks_inputs(self, place: Place, time: float = np.inf) -> bool:
        """Whether a line of the script reads an array that the port never has."""
        inputs = (x for x in self.pairing.script_flow.inputs(place, time) if x.place != place)
        arrays = (x for x in inputs if is_numbers(x.value) and not is_commonplace(x.value))
        return not all(map(self.in_port.vouches_for, arrays))

    def _cleared(self) -> set[int]:
        """The moments of the steps from which the port got a value that chance would not give."""
        history = self.pairing.port.history
        cleared: set[int] = set()
        steps = [x for x in history if _is_precise(x.value) and self.in_script.has(x.value)]
        for _ in range(_VOUCHING_DEPTH):
            inputs = {y.time: y for x in steps for y in self.flow.inputs(x.place, x.time)}
            cleared |= inputs.keys()
            # A wrong value may well give the right labels, or be in a table beside right ones.
            steps = [x for x in inputs.values() if is_numbers(x.value) and not is_whole(x.value)]
        return cleared

    def is_harmless(self, name: str) -> bool:
        """Whether a variable of the script's differs only in form, and gives right results."""
        last = self.flow.latest(self.pairing.partners.get(name, ""), np.inf)
        return bool(last and last.time in self.cleared and self.pairing.other_form(name))

    def first_wrong_step(self) -> Iterator[tuple[str, Finding]]:
        """The earliest step for which the script has a value that the port misses, if any."""
        port = self.pairing.port
        for step in self.ours:
            if port.error and port.reads[step.place] & _ALLOCATING and is_commonplace(step.value):
                continue  # The port may have stopped before it could fill the array.
            if theirs := self._namesake(step):
                found = self.pairing.compare(theirs.name, theirs.value, step.value)
            elif theirs := self._counterpart(step):
                found = self.pairing.compare_loosely(theirs.value, step.value)
            if theirs and found is not None and not found:
                yield bare(theirs.name or step.name), at_steps(found, theirs, step)
                return

    def _may_be_wrong(self, step: Step) -> bool:
        """Whether a step has numbers that the script does not account for."""
        numbers, reads = _all_numbers(step.value), self.pairing.port.reads[step.place]
        if (
            not numbers.size
            or "empty" in reads
            or (reads & _ALLOCATING and is_commonplace(numbers))
        ):
            return False
        if numbers.size > 1:
            return not self.in_script.has(step.value)
        if numbers.item() in range(10):  # Any script has most of those somewhere.
            return not _occurs(numbers.item(), self.theirs, 1)
        return self.in_script.lacks(numbers).size > 0

    def _namesake(self, step: Step) -> Step | None:
        """The value that the script's variable took in place of this one of its partner's."""
        if step.time in self.twins and not self.pairing.orders and "empty" not in step.place.text:
            is_cleared = step.time in self.cleared and not self.pairing.keeps_numbers
            return None if is_cleared else self.twins[step.time]
        pairing, name = self.pairing, next(iter(self.pairing.names_of(step.name)), "")
        theirs, ours = pairing.script.steps.get(name), pairing.port.steps.get(step.name)
        if not theirs or not ours or step.time in self.cleared or "empty" in step.place.text:
            return None
        if pairing.is_among(name, step.value, (x.value for x in theirs)):
            return None
        if is_commonplace(step.value) and step is not ours[-1]:
            # It starts a sum or allocates an array, which the script need not do.
            ends = pairing.port.final[step.name], pairing.script.final.get(name, theirs[-1])
            sizes = [_all_numbers(x.value).size for x in (step, *ends)]
            is_misshapen = sizes[0] == sizes[1] != sizes[2] and not pairing.results.get(name)
            is_start = (
                step is ours[0]
                and sizes[0] == _all_numbers(theirs[0].value).size
                and len(theirs) > 1
                and is_commonplace(theirs[0].value)
            )
            is_mask = step.value.dtype == bool if is_numbers(step.value) else True
            return theirs[0] if (is_misshapen or is_start) and not is_mask else None
        if is_commonplace(step.value):
            return theirs[-1]
        missed = (
            x for x in theirs if not is_commonplace(x.value) and not self.in_port.has(x.value)
        )
        return next((x for x in missed if are_alike(x.value, step.value)), None)

    def _counterpart(self, step: Step) -> Step | None:
        """The script's value that a step of the port's was meant to be, if one shows."""
        if (ours := numbers_of(step.value)) is None or not self._may_be_wrong(step):
            return None
        before = self.flow.latest(step.name, step.time)
        if before and step.place in self.pairing.port.in_place:
            added = ours[~np.isin(ours, _all_numbers(before.value))]
            if not self.in_script.lacks(added).size:  # It is filled in another order.
                return None
        for theirs in self.lacking:
            array = np.atleast_2d(np.asarray(numbers_of(theirs.value)))
            for part in (array, *array.T) if len(array) == ours.size else (array,):
                if part.size == ours.size and _are_mostly_equal(part.ravel(), ours.ravel()):
                    return theirs._replace(value=part)
        alike = [x for x in self.lacking if are_alike(x.value, ours)]
        if ours.size == 1 and is_commonplace(ours):
            alike = [x for x in alike if x.name and not _occurs(x.value.flat[0], self.ours, -1)]
        return alike[0] if alike and step.time not in self.cleared else None

    def traced_back(self, what: str, finding: Finding) -> Parting:
        """A parting, moved to the line that made its wrong value or its input, if one did."""
        parting, time = Parting.at(what, finding), finding.time
        if parting.python is None:
            return parting
        behind = self.flow.ancestors([(parting.python, time)], self._is_right)
        partner = self.flow.latest(self.pairing.partners.get(parting.what, ""), time + 1)
        for step in [*filter(None, [partner]), *self.flow.inputs(parting.python, time), *behind]:
            alias = self.pairing.port.aliases.get(step.name)
            is_after = alias and (step is partner or alias.time < time)
            if alias and step.time < alias.time and is_after and self.in_script.has(step.value):
                return parting._replace(python=alias.bound, cause="shared", message=str(alias))
        source, time = self._source(parting.python, time, finding.shown)
        own = self.flow.ancestors([(source, time)], self._is_right)
        own = [x for x in own if x.time not in self.cleared and x.place != source]
        own = [x for x in own if self._may_be_wrong(x) and not is_commonplace(x.value)]
        # Row numbers and masks are the likeliest steps of the port's own.
        if not (own := [x for x in own if not is_whole(_all_numbers(x.value))]):
            return parting._replace(python=source)
        note = f"The script has nothing like {bare(own[0].name)}, so the slip is in line "
        note += f"{own[0].place.line}, in line {source.line}, or between."
        is_misshapen = parting.message.startswith("The shapes differ")
        if is_misshapen or (parting.script and self._lacks_inputs(parting.script)):
            source = own[0].place
        return parting._replace(python=source, message=f"{parting.message} {note}")

    def _source(
        self, place: Place, time: float, shown: tuple[np.ndarray, float] | None
    ) -> tuple[Place, float]:
        """The line that made a wrong value, if this one only shows it or passes it on."""
        made = [x for x in self.pairing.port.history if x.place == place and x.time <= time]
        if shown is None:
            numbers = _all_numbers(made[-1].value if made else None)
            new = self.in_script.lacks(numbers)
            shown = new if new.size and not is_whole(new) else numbers, 0
        while shown[0].size:
            inputs = sorted(self.flow.inputs(place, time), key=lambda x: not is_numbers(x.value))
            inputs = [x for x in inputs if not made or x.name != made[-1].name]
            if (holder := next((x for x in inputs if self._brings(x, *shown)), None)) is None:
                break
            place, time = holder.place, holder.time
        return place, time

    def _brings(self, step: Step, wrong: np.ndarray, room: float) -> bool:
        """Whether a step has the wrong numbers. A small one may be in any long array by chance."""
        numbers, names = _all_numbers(step.value), self.pairing.names_of(step.name)
        is_chance = is_whole(wrong) and numbers.size > 3 * wrong.size
        is_right = self.in_script.vouches_for(step) or any(map(self.pairing.results.get, names))
        return not (is_chance or is_right) and bool(are_among(wrong, np.sort(numbers), room).all())


def _all_numbers(value: Plain) -> np.ndarray:
    arrays = (x for x in leaves(value) if not isinstance(x, str) and x.dtype.kind != "c")
    return np.concatenate([np.empty(0), *(thinned(x).ravel() for x in arrays)])


def _is_precise(value: Plain) -> bool:
    return (array := numbers_of(value)) is not None and not is_round(array * 1.0)


def _occurs(number: float, steps: list[Step], shift: int) -> bool:
    """Whether a small number is among the steps' own, counted from the same start or the other."""
    singles = (step.value for step in steps if is_numbers(step.value) and step.value.size == 1)
    return any(x.item() in (number, number + shift) for x in singles)


def _are_mostly_equal(theirs: np.ndarray, ours: np.ndarray) -> bool:
    equal = theirs[np.isclose(theirs, ours, 1e-9, 0) & (theirs != 0)]
    if np.allclose(np.abs(theirs), np.abs(ours)):  # Signs may be put right later.
        return False
    return 2 * equal.size > theirs.size and len(np.unique(equal)) > 2 and not is_whole(equal)
