"""Finds the port's variable for each of the script's, and compares the two."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from matclust.check.arrays.comparison import Comparison
from matclust.check.arrays.labels import count_labels, renumbered
from matclust.check.arrays.tolerance import is_round
from matclust.check.compare_values import EXACT, Leeway, compare_values
from matclust.check.ports.loops import wrong_seeds
from matclust.check.tracing.plain import Columns, Plain, as_matrix, is_numbers
from matclust.check.tracing.python import PythonTrace
from matclust.check.tracing.script import ScriptTrace
from matclust.check.tracing.trace import Step, bare, spelling
from matclust.mscript.port.document import once_agreed

# Other libraries' names for MATLAB's functions.
_EQUIVALENTS = {
    "zscore": {"fit_transform", "std"},
    "cluster": {"fcluster", "cut_tree"},
    "kmeans": {"labels_", "fit_predict", "cluster_centers_"},
    "pdist2": {"cdist"},
    "find": {"flatnonzero", "nonzero", "where"},
    "silhouette": {"silhouette_samples"},
    "corr": {"corrcoef"},
    "eig": {"eigh"},
    "sort": {"argsort", "sorted"},
    "min": {"argmin"},
    "max": {"argmax"},
}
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
        for name in sorted(script.final, key=lambda name: not self._is_labels(name)):
            self._settle(name)
        for name in [] if strict else script.final:
            if name not in self.partners:
                self._pair_by_call(name)

    def _without_main(self, name: str) -> str:
        """A port may put the script's statements in a function of its own."""
        function = spelling(name.rpartition(".")[0])
        is_theirs = function in map(spelling, self.script.roles.functions)
        return spelling(name if is_theirs else bare(name))

    def _is_labels(self, name: str) -> bool:
        value = self.script.final[name].value
        return is_numbers(value) and value.dtype.kind == "f" and bool(count_labels(value.ravel()))

    def compare(self, name: str, theirs: Plain, ours: Plain) -> Comparison | None:
        """Compare two values of a variable, with the conventions that its role allows."""
        roles = self.script.roles
        from_zero = bare(name) in (roles.counters if self.keeps_numbers else roles.indices)
        leeway = Leeway(from_zero, from_zero and self.may_renumber, not self.strict)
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
                forms += [array[np.ix_(order, order)]] if array.shape == (len(order),) * 2 else []
            if any(compare_values(theirs, x, Leeway(True, False, True)) for x in forms):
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
        if found and found.cause == "relabelled" and isinstance(found.mapping, dict):
            self.orders += [found.mapping] * (found.mapping not in self.orders)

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
        if (stops_short and not _is_commonplace(ours.value)) or bare(partner) in self.port.counters:
            del self.partners[name]
            return None
        return found

    def _pair_by_value(self, name: str, theirs: Plain) -> Comparison | None:
        """Look for a value under the names that only the port uses."""
        is_commonplace = _is_commonplace(theirs)
        if name in self.partners and is_commonplace:
            return None
        own = {self.partners.get(other) for other in self.script.final}
        steps = [step for step in self.port.final.values() if step.name not in own]
        steps.sort(key=lambda step: step.name in self.partners.values())
        for step in list(steps):
            if type(step.value) is dict and name in step.value:  # As `load` gives.
                steps.append(step._replace(value=step.value[name]))
        if not is_commonplace and name not in self.partners:
            steps += [step for history in self.port.steps.values() for step in history[:3]]
        for step in steps:
            found = (
                self.compare(name, theirs, step.value) if _may_match(theirs, step.value) else None
            )
            if not found:
                continue
            may_be_chance = is_commonplace and found.cause not in EXACT
            if not may_be_chance or self._calls_agree(self.script.final[name], step):
                self.partners[name] = step.name
                return found
        return None

    def _calls_agree(self, theirs: Step, ours: Step) -> bool:
        called = self.script.reads[theirs.place] - {bare(name) for name in self.script.steps}
        called -= self.script.roles.counters | {"zeros", "ones", "size", "length", "load"}
        called |= {other for name in called for other in _EQUIVALENTS.get(name, ())}
        return bool(called & self.port.reads[ours.place])

    def _strangers(self, name: str) -> Iterator[tuple[Step, Comparison]]:
        """The port's unpaired variables of this one's size, with values that the script lacks."""
        theirs = self.script.final[name].value
        if name in self.script.roles.counters:
            return
        for ours in self.port.final.values():
            is_taken = ours.name in self.partners.values() or bare(ours.name) in self.port.counters
            if not is_taken and _may_match(theirs, ours.value):
                found = self.compare(name, theirs, ours.value)
                if found is not None and not self.is_known(name, ours.value):
                    yield ours, found

    def _pair_by_call(self, name: str) -> None:
        """Pair values that nothing on the other side has, if one function made both."""
        theirs = self.script.final[name]
        for ours, found in self._strangers(name):
            is_same_call = self._calls_agree(theirs, ours) and self._inputs_agree(theirs, ours)
            if found.cause in ("divisor", "flipped") or is_same_call:
                self.partners[name], self.results[name] = ours.name, found
                return

    def _inputs_agree(self, theirs: Step, ours: Step) -> bool:
        inputs = self.script.reads[theirs.place] - self.script.roles.counters
        partners = {bare(self.partners[name]) for name in inputs if name in self.partners}
        return partners <= self.port.reads[ours.place] or self._is_labels(theirs.name)

    def likely_partners(self, among: set[str]) -> dict[str, str]:
        """Pairs too loose to blame a port by, which can still show where a wrong one goes wrong."""
        likely: dict[str, str] = {}
        for name, theirs in self.script.final.items():
            for ours, _ in [] if name in self.partners else self._strangers(name):
                is_free = bare(ours.name) in among and ours.name not in likely.values()
                if is_free and self._inputs_agree(theirs, ours):
                    likely.setdefault(name, ours.name)
        return likely

    def is_known(self, name: str, ours: Plain) -> bool:
        """Whether the script ever computed this value, in a variable or in an expression."""
        history = (step.value for steps in self.script.steps.values() for step in steps)
        return self.is_among(name, ours, [*history, *self.script.parts])

    def is_among(self, name: str, ours: Plain, values: Iterable[Plain]) -> bool:
        """Whether a value of the port's is one of these values of the script's."""
        return any(_may_match(x, ours) and self.compare(name, x, ours) for x in values)


def _is_commonplace(value: Plain) -> bool:
    """Whether a value could be equal to another by chance."""
    if not is_numbers(value):
        return False
    return is_round(np.abs(value * 1.0)) if value.size < 2 else len(np.unique(value)) == 1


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
