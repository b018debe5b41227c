"""Finds the port's variable for each of the script's, and compares the two."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from matclust.check.arrays.comparison import Comparison
from matclust.check.arrays.labels import count_labels, renumbered
from matclust.check.arrays.tolerance import is_whole
from matclust.check.compare_values import EXACT, Leeway, compare_values
from matclust.check.findings import Finding, judged
from matclust.check.ports.flow import Computed, Flow, are_alike, is_commonplace, numbers_of, thinned
from matclust.check.ports.loops import wrong_seeds
from matclust.check.tracing.plain import Columns, Plain, as_matrix, is_numbers, packed
from matclust.check.tracing.python import PythonTrace
from matclust.check.tracing.script import ScriptTrace
from matclust.check.tracing.trace import Step, bare, key_of, spelling
from matclust.mscript.port.document import once_agreed

_ANY = Leeway(True, True, True, True)
_KEEPS_NUMBERS = (
    "A file from matclust port keeps MATLAB's numbers. If this change is meant, delete the "
    "comment in its first line."
)


class Pairing:
    """`partners` has the port's name for each variable of the script that has one."""

    def __init__(self, script: ScriptTrace, port: PythonTrace, strict: bool) -> None:
        self.script, self.port, self.strict = script, port, strict
        # `matclust port` keeps MATLAB's labels and row numbers, so any others are slips.
        self.keeps_numbers = strict or once_agreed(port.source)
        # Another seed is a slip too, even if it finds the same clusters in another order.
        self.may_renumber = not self.keeps_numbers and not any(wrong_seeds(script, port))
        self.script_flow, self.port_flow = Flow(script), Flow(port)
        self.partners: dict[str, str] = {}
        self.orders: list[dict[int, int]] = []  # How the port has renumbered clusters.
        self.results: dict[str, Comparison | None] = {}
        ours = [*port.final]
        theirs = [*dict.fromkeys([*script.final, *script.steps])]
        for key in (str, spelling, self._without_main):
            for name in theirs:
                taken = self.partners.values()
                same = [other for other in ours if key(other) == key(name) and other not in taken]
                if same and name not in self.partners:
                    self.partners[name] = same[0]
        for step in sorted(script.final.values(), key=lambda step: not _has_labels(step.value)):
            self._settle(step.name)
        if not strict:
            for name in script.final:
                if name not in self.partners:
                    self._pair_by_sign(name)

    def _without_main(self, name: str) -> str:
        """A port may put the script's statements in a function of its own."""
        function = spelling(name.rpartition(".")[0])
        is_theirs = function in map(spelling, self.script.roles.functions)
        return spelling(name if is_theirs else bare(name))

    def compare(self, name: str, theirs: Plain, ours: Plain) -> Comparison | None:
        """Compare two values of a variable, with the conventions that its role allows."""
        roles = self.script.roles
        from_zero = bare(name) in (roles.counters if self.keeps_numbers else roles.indices)
        is_free = not self.keeps_numbers
        leeway = Leeway(
            zero_based=from_zero or (is_free and are_labels(theirs)),
            relabelled=from_zero and self.may_renumber,
            transposed=not self.strict,
            other_algorithm=is_free,
        )
        theirs = self.script.timings.steady_part(bare(name), theirs)
        found = compare_values(theirs, ours, leeway)
        if found is None or found or self.strict:
            return found
        if bare(name) in roles.indices and not leeway.relabelled:
            return self._with_reason(found, compare_values(theirs, ours, Leeway(True, True)))
        return next(filter(None, self._renumbered(theirs, ours)), found)

    def _with_reason(self, found: Comparison, loose: Comparison | None) -> Comparison:
        """Say why numbers that another port could choose are held against this one."""
        if not loose:
            return found
        reason = _KEEPS_NUMBERS if self.keeps_numbers else "The seeds differ."
        return replace(found, message=f"{loose.message} {reason}")

    def _renumbered(self, theirs: Plain, ours: Plain) -> Iterator[Comparison]:
        """Results with an entry for each cluster may follow the port's labels."""
        for mapping in self.orders:
            order = np.argsort(np.argsort([mapping[label] for label in sorted(mapping)]))
            forms: list[Plain] = []
            if isinstance(ours, list) and len(ours) == len(order):
                forms.append([ours[i] for i in order])
            if (array := as_matrix(ours)) is not None:
                axes = [axis for axis, size in enumerate(array.shape) if size == len(order)]
                forms += [array.take(order, axis) for axis in axes]
                if array.shape == (len(order),) * 2:
                    forms.append(array[np.ix_(order, order)])
            if any(compare_values(theirs, x, _ANY._replace(relabelled=False)) for x in forms):
                yield renumbered("The results are the same, and follow the labels", mapping)

    def _settle(self, name: str) -> None:
        theirs, found = self.script.final[name].value, None
        if partner := self.partners.get(name):
            found = self.compare(name, theirs, self.port.final[partner].value)
        if not found and not self.strict and theirs is not None:
            found = self._pair_by_value(name, theirs) or found
        if found is not None and not found and not self.strict:
            found = self._at_another_time(name, found)
        self.results[name] = found
        if found and _has_labels(theirs):  # Each pass of a loop may have its own numbering.
            passes = zip(
                self.script.steps[name], self.port.steps[self.partners[name]], strict=False
            )
            for each in (found, *(self.compare(name, a.value, b.value) for a, b in passes)):
                if each and isinstance(each.mapping, dict) and each.mapping not in self.orders:
                    self.orders.append(each.mapping)

    def _at_another_time(self, name: str, found: Comparison) -> Comparison | None:
        """Judge namesakes that end with other values, since a port may reuse names otherwise."""
        partner = self.partners[name]
        theirs, ours = self.script.final[name], self.port.final[partner]
        their_steps, our_steps = self.script.steps[name], self.port.steps[partner]
        for step in reversed(our_steps):
            # With other labels, a loop over the clusters ends on another one.
            is_reused = step.place != ours.place and len(our_steps) > len(their_steps)
            if (is_reused or self.orders) and self.is_among(name, step.value, [theirs.value]):
                return self.compare(name, theirs.value, step.value)
        earlier = [step.value for step in their_steps if step.place != theirs.place]
        stops_short = len(our_steps) < len(their_steps) and self.is_among(name, ours.value, earlier)
        # A port may keep only the latest row of a table that the script fills.
        rows = theirs.value if is_numbers(theirs.value) and len(our_steps) > 1 else ()
        stops_short |= np.ndim(rows) == 2 and self.is_among(name, ours.value, rows)
        if (stops_short and not is_commonplace(ours.value)) or bare(partner) in self.port.counters:
            del self.partners[name]
            return None
        return found

    def _pair_by_value(self, name: str, theirs: Plain) -> Comparison | None:
        """Look for a value under the names that only the port uses."""
        is_common = is_commonplace(theirs)
        if name in self.partners and is_common:
            return None
        own = {self.partners.get(other) for other in self.script.final}
        steps = [step for step in self.port.final.values() if step.name not in own]
        steps.sort(key=lambda step: step.name in self.partners.values())
        for step in list(steps):
            if isinstance(step.value, dict):  # Its columns, fields or attributes, or its values.
                fields = [x for key, x in step.value.items() if key == name or not is_common]
                steps += [step._replace(value=x) for x in (*fields, packed([*step.value.values()]))]
        namesake = self.port.final.get(self.partners.get(name, ""))
        if not is_common and not (namesake and _may_match(theirs, namesake.value)):
            steps += [step for history in self.port.steps.values() for step in history[:3]]
        for step in steps:
            if not self.is_among(name, step.value, [theirs]):
                continue
            found = self.compare(name, theirs, step.value)
            may_be_chance = is_common and found is not None and found.cause not in EXACT
            if not may_be_chance or self._inputs_agree(self.script.final[name], step):
                self.partners[name] = step.name
                return found
        return None

    def _strangers(self, name: str) -> Iterator[Step]:
        """The port's unpaired variables of this one's size, with values that the script lacks."""
        theirs = self.script.final[name].value
        if name in self.script.roles.counters:
            return
        for ours in self.port.final.values():
            is_taken = ours.name in self.partners.values() or bare(ours.name) in self.port.counters
            if (
                not is_taken
                and _may_match(theirs, ours.value)
                and not self.in_script.has(ours.value)
            ):
                yield ours

    def _pair_by_sign(self, name: str) -> None:
        """Pair values that nothing on the other side has, if they are plainly meant to be one."""
        theirs = self.script.final[name]
        is_last_result = name not in self.script.names_read
        for ours in self._strangers(name):
            if (found := self.compare(name, theirs.value, ours.value)) is None:
                continue
            is_known_slip = found.cause in ("divisor", "flipped")
            is_namesake = spelling(key_of(ours.name)) == spelling(name)
            is_in_its_place = ours is self.likeliest(name) and self._inputs_agree(theirs, ours)
            sides = self.script.reads[theirs.place], self.port.reads[ours.place]
            are_scores = ours is self.likeliest(name) and all(x & {"zscore", "std"} for x in sides)
            if is_known_slip or is_namesake or are_scores or (is_last_result and is_in_its_place):
                self.partners[name], self.results[name] = ours.name, found
                return

    def _inputs_agree(self, theirs: Step, ours: Step) -> bool:
        inputs = self.script.reads[theirs.place] - self.script.roles.counters
        partners = {bare(self.partners[name]) for name in inputs if name in self.partners}
        return bool(partners) and partners <= self.port.reads[ours.place]

    def likeliest(self, name: str) -> Step | None:
        """A variable of the port's that may have been meant for this one, and is not it."""
        theirs = self.script.final[name].value
        alike = (x for x in self._strangers(name) if are_alike(theirs, x.value))
        return None if is_commonplace(theirs) else next(alike, None)

    def names_of(self, partner: str) -> list[str]:
        """The script's variables that one of the port's stands for."""
        return [name for name, own in self.partners.items() if own == partner]

    def other_form(self, name: str) -> str:
        """How a namesake differs, if it is as a port's author might choose; or else ""."""
        theirs, ours = self.script.final.get(name), self.port.final[self.partners[name]]
        a, b = numbers_of(theirs and theirs.value), numbers_of(ours.value)
        if a is None or b is None:
            return ""
        if a.size != b.size:
            return "with another size"
        is_vector = a.size in a.shape
        a, b = a.ravel() * 1.0, b.ravel() * 1.0
        if any(np.allclose(a * factor, b, 1e-9, 0) for factor in (100, 0.01)):
            return "in percent on one side only"
        if is_vector and self.compare(name, np.sort(a), np.sort(b)):
            return "in another order"
        return "with other signs" if (np.abs([a, b]) == 1).all() else ""

    def is_among(self, name: str, ours: Plain, values: Iterable[Plain]) -> bool:
        """Whether a value of the port's is one of these values of the script's."""
        return any(_may_equal(x, ours) and self.compare(name, x, ours) for x in values)

    def compare_loosely(self, theirs: Plain, ours: Plain) -> Comparison | None:
        """Compare two values with every convention allowed."""
        found = compare_values(theirs, ours, _ANY)
        return found if found is None or found else next(self._renumbered(theirs, ours), found)

    @cached_property
    def in_script(self) -> Computed:
        """What the script computed, in variables and in expressions."""
        steps = [*self.script.history, *self.script.final.values(), *self.script.parts]
        return Computed(steps, self.compare_loosely)

    @cached_property
    def in_port(self) -> Computed:
        """What the port's variables, arguments and returned values held."""
        steps = [*self.port.history, *self.port.final.values()]
        return Computed(steps, lambda ours, theirs: self.compare_loosely(theirs, ours))


def at_steps(found: Comparison, theirs: Step, ours: Step) -> Finding:
    """The finding for a comparison of two steps' values."""
    return judged("variable", found, script=theirs.place, python=ours.place, time=ours.time)


def are_labels(value: Plain) -> bool:
    """Whether a value is a vector of each of 1 to k, with a repeat."""
    is_vector = is_numbers(value) and value.dtype.kind == "f" and value.size in value.shape
    return is_vector and count_labels(value.ravel()) > 0


def _has_labels(value: Plain) -> bool:
    return any(map(are_labels, value.values() if isinstance(value, dict) else [value]))


def _may_equal(theirs: Plain, ours: Plain) -> bool:
    """A quick test of kind and size, and of the sum of numbers that no convention changes."""
    if is_numbers(theirs) and is_numbers(ours) and theirs.size == ours.size:
        if theirs.squeeze().shape == ours.squeeze().shape:
            theirs, ours = thinned(theirs), thinned(ours)
        a, b = (np.nansum(np.abs(side), dtype=float) for side in (theirs, ours))
        return a == b or abs(a - b) <= 1e-4 * a + 1e-6 or is_whole(theirs.real)
    return _may_match(theirs, ours)


def _may_match(theirs: Plain, ours: Plain) -> bool:
    """A quick test of kind and size."""
    if is_numbers(theirs) and is_numbers(ours):
        is_tree = theirs.shape[1:] == (3,) and ours.shape == (len(theirs), 4)
        return theirs.size == ours.size or is_tree
    if isinstance(theirs, Columns) and isinstance(ours, Columns):
        return len(theirs) == len(ours)
    if isinstance(theirs, str) or isinstance(ours, str):
        return type(theirs) is type(ours)
    return theirs is not None and ours is not None
