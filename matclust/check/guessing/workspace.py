"""The variables of a saved workspace, and what has been found out about each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust.check.arrays.labels import count_labels
from matclust.check.arrays.tolerance import Reference, as_table, is_round
from matclust.check.arrays.trees import as_tree
from matclust.check.compare import compare, exact_array
from matclust.check.findings import DIFFERS, MATCH, SKIPPED, UNCHECKED, Finding
from matclust.check.guessing.evidence import is_wrong_result, resemblance
from matclust.errors import InputError, TooLargeError, listed

_DEEPEST = 8  # Structures inside structures.
_MOST_CELLS = 100  # A longer cell array is data, not a result for each k.


class Attempt(NamedTuple):
    """A call that might have made a variable."""

    role: str
    call: str
    inputs: tuple[str, ...]
    compute: Callable[[], Any]
    clusters: tuple[str, int] | None = None


def flattened(variables: Mapping[str, Any]) -> dict[str, Any]:
    """The variables, with each field of a structure and each array in a cell as one of them."""

    def parts(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
        cells = isinstance(value, np.ndarray) and value.dtype == object
        if isinstance(value, Mapping) and value and depth:
            for field, part in value.items():
                yield from parts(f"{name}.{field}", part, depth - 1)
        elif cells and depth and value.size <= _MOST_CELLS and any(map(_is_nested, value.flat)):
            for number, part in enumerate(value.ravel("F"), 1):
                yield from parts(f"{name}{{{number}}}", part, depth - 1)
        else:
            yield name, value

    return {k: v for name, value in variables.items() for k, v in parts(name, value, _DEEPEST)}


def _is_nested(value: Any) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, np.ndarray) and value.size > 1)


def numbers_in(value: Any) -> np.ndarray | None:
    """A variable's real numbers, or a table's columns of them; None if it has none."""
    if is_pandas(value, "DataFrame"):
        value = value.select_dtypes(["number", "bool"])
    try:
        array = exact_array(value, "")
    except (InputError, TooLargeError):
        return None
    return array if array.size else None


def unchecked(value: Any, role: str, note: str) -> Finding:
    """The finding for a variable that nothing was held against, unless it cannot be a result."""
    if (array := numbers_in(value)) is None:
        return Finding(SKIPPED, note="It holds no real numbers.")
    if array.size == 1 and np.isfinite(array).all() and is_round(array):
        return Finding(SKIPPED, note="One round number is taken for a setting or a counter.")
    return Finding(UNCHECKED, role, note=note)


def close_to(call: str, rows: np.ndarray | None = None) -> Finding:
    """The finding for a variable that nearly is a call's result, but may be something else."""
    if rows is None:
        note = f"It is close to {call}, but may have been made another way."
    else:
        note = (
            f"It is {call} but for {listed('row', rows - 1)}. If it is meant to be that call's "
            "result, it is wrong; but known classes can be as close."
        )
    return Finding(UNCHECKED, note=note)


class Workspace:
    """Matrices by name, sorted by their structure."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.arrays = {
            name: array if array.ndim == 2 else array.reshape(-1, 1)
            for name, value in variables.items()
            if (array := numbers_in(value)) is not None and array.ndim <= 2
        }
        self.findings: dict[str, Finding] = {}
        self.hints: dict[str, str] = {}  # For variables that are only close to a call's result.
        self.trees = {name: a for name, a in self.arrays.items() if as_tree(a)}
        self.labels = {
            name: a.ravel().astype(np.float64)
            for name, a in self.arrays.items()
            if a.size in a.shape and count_labels(a.ravel())
        }

    def is_single(self, *names: str) -> bool:
        """Whether any of these variables is in single precision."""
        return any(self.arrays[name].dtype == np.float32 for name in names)

    def matched(self, name: str) -> bool:
        """Whether a call has been found that gives this variable."""
        return name in self.findings and self.findings[name].status == MATCH

    def rests_on(self, name: str, inputs: Iterable[str]) -> bool:
        """Whether `name` is among `inputs`, or behind the match of one of them."""
        return any(
            name == other
            or (self.matched(other) and self.rests_on(name, self.findings[other].inputs))
            for other in inputs
        )

    def open(self) -> list[tuple[str, np.ndarray]]:
        """The variables that no call has matched yet."""
        return [(name, a) for name, a in self.arrays.items() if not self.matched(name)]

    def record(self, name: str, finding: Finding) -> None:
        """Keep a match, or else the first thing found. Nothing may vouch for itself."""
        if self.rests_on(name, finding.inputs):
            return
        if finding.status == UNCHECKED and not finding.role:
            self.hints.setdefault(name, finding.note)
        elif name not in self.findings or (finding.status == MATCH and not self.matched(name)):
            self.findings[name] = finding

    def judge(self, name: str, attempt: Attempt, result: Any, note: str = "") -> Finding:
        """What the result of an attempt says of a variable."""
        theirs, ours = self.arrays[name], np.reshape(result, self.arrays[name].shape)
        labels = attempt.role == "labels" and name in self.labels
        if self.is_single(*attempt.inputs):
            ours = ours.astype(np.float32)
        found = compare(theirs, ours, Kind="labels" if labels else "values")
        if found.same:
            return Finding(MATCH, *attempt[:2], found, note, attempt.inputs, attempt.clusters)
        reference = Reference(theirs, single=ours.dtype == np.float32)
        if not is_wrong_result(reference, as_table(ours), attempt.role):
            return close_to(attempt.call, found.moved)
        return Finding(DIFFERS, *attempt[:2], found, note, attempt.inputs, attempt.clusters, ours)

    def settle(self, name: str, attempts: Iterable[Attempt], near: bool = True) -> bool:
        """Record the first attempt that gives the variable, or else judge the nearest.

        The result is whether the variable matches or differs.
        """
        best, nearest = 0.0, None
        reference_for = cache(partial(Reference, self.arrays[name], None))
        for attempt in attempts:
            if self.rests_on(name, attempt.inputs) or (result := outcome(attempt.compute)) is None:
                continue
            ours, reference = as_table(result), reference_for(self.is_single(*attempt.inputs))
            if ours.shape != reference.values.shape:
                continue
            if reference.fits(ours):
                self.record(name, self.judge(name, attempt, result))
                return True
            if near and (likeness := resemblance(reference, ours)) > best:
                best, nearest = likeness, (attempt, result)
        if nearest is None:
            return False
        self.record(name, finding := self.judge(name, *nearest))
        return finding.status != UNCHECKED


def outcome(compute: Callable[[], Any]) -> Any:
    """The result of a call, or None if the data does not suit it or it would not fit in memory."""
    try:
        return compute()
    except (InputError, TooLargeError):
        return None
