"""Which values of a run each value was computed from, and which of them the other run has too."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter

import numpy as np

from matclust.check.arrays.tolerance import is_round, is_whole
from matclust.check.arrays.trees import converted
from matclust.check.tracing.plain import Plain, as_matrix, leaves, packed
from matclust.check.tracing.trace import Step, Trace, key_of
from matclust.mscript.errors import Place

_LARGE = 1_000_000
_MOST_SLICES = 30  # The rows or columns of a table that count as values of their own.
# Each line that draws random numbers depends on the last one that did.
_DRAWING = {"rand", "randn", "randi", "randperm", "randsample", "datasample", "mvnrnd", "normrnd"}
_STREAM = "the random stream"
_TIME = attrgetter("time")


class Flow:
    """The steps of one run, linked by the names that each line reads."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._steps: dict[str, list[Step]] = defaultdict(list)
        for step in trace.history:
            function = trace.functions.get(step.place)  # Its last step stands for its result.
            for name in {step.name, f"?{key_of(step.name)}", f"{function}()"}:
                self._steps[name].append(step)
            if trace.reads[step.place] & _DRAWING:
                self._steps[_STREAM].append(step)

    def latest(self, name: str, time: float) -> Step | None:
        """The last value that a variable took before a moment."""
        steps = self._steps.get(name, [])
        position = bisect_left(steps, time, key=_TIME)
        return steps[position - 1] if position else None

    def inputs(self, place: Place, time: float) -> Iterator[Step]:
        """What a line read at that moment."""
        function = self.trace.functions.get(place)
        names = self.trace.reads[place]
        for name in sorted(names) + ([_STREAM] if names & _DRAWING else []):
            # Its own function's, a global, a function's result, or else any of that name.
            forms = (f"{function}.{name}", name, f"{name}()", f"?{name}")
            if step := next(filter(None, (self.latest(form, time) for form in forms)), None):
                yield step

    def ancestors(
        self, starts: Iterable[tuple[Place, float]], stop: Callable[[Step], bool] = lambda _: False
    ) -> list[Step]:
        """The steps behind some lines, in order, back to but without those that `stop` names."""
        found: dict[int, Step] = {}
        seen, waiting = set(), list(starts)
        while waiting:
            for step in self.inputs(*waiting.pop()):
                if step.time not in seen:
                    seen.add(step.time)
                    if not stop(step):
                        found[step.time] = step
                        waiting.append((step.place, step.time))
        return sorted(found.values(), key=_TIME)


class Computed:
    """Every array that a run computed, by a key that no convention of a port changes.

    `same` compares one of them with a value of the other run's.
    """

    def __init__(self, steps: list[Step], same: Callable[[Plain, Plain], object]) -> None:
        self._same = same
        self._texts = {step.value for step in steps if isinstance(step.value, str)}
        self._arrays: dict[tuple[object, ...], dict[bytes, np.ndarray]] = defaultdict(dict)
        self._answers: dict[int, tuple[Plain, bool]] = {}  # By id, which the value keeps in use.
        for step in steps:
            for array in _arrays_in(step.value):
                self._arrays[_key(array)].setdefault(array.tobytes(), array)

    def has(self, value: Plain) -> bool:
        """Whether the run computed a value of the other's."""
        if id(value) not in self._answers:
            if (array := numbers_of(value)) is None:
                found = isinstance(value, str) and value in self._texts
            else:
                found = any(self._same(own, array) for own in self.like(array))
            self._answers[id(value)] = value, found
        return self._answers[id(value)][1]

    def vouches_for(self, step: Step) -> bool:
        """Whether the run has the value of a step of the other's, and not by chance."""
        return not is_commonplace(step.value) and self.has(step.value)

    def like(self, array: np.ndarray) -> Iterable[np.ndarray]:
        """The arrays that may be this one."""
        return self._arrays.get(_key(array), {}).values()

    def lacks(self, values: np.ndarray) -> np.ndarray:
        """Those of some numbers that occur nowhere in the run."""
        return values[~are_among(values, self._numbers)]

    @cached_property
    def _numbers(self) -> np.ndarray:
        arrays = (x.ravel() for group in self._arrays.values() for x in group.values())
        return np.sort(np.concatenate([[0.0], *arrays]))


def numbers_of(value: Plain) -> np.ndarray | None:
    """A value's real numbers as one array, with a tree in MATLAB's form."""
    array = as_matrix(packed([*value.values()]) if type(value) is dict else value)
    if array is None or not array.size or array.dtype.kind == "c":
        return None
    tree = converted(array) if array.shape[1:] == (4,) and is_whole(array[:, 3]) else None
    return thinned(array if tree is None else tree)


def thinned(array: np.ndarray) -> np.ndarray:
    """An even sample of a large array, which is enough to know it by."""
    return array if array.size <= _LARGE else array.flat[:: array.size // _LARGE * 8 + 1]


def is_commonplace(value: Plain) -> bool:
    """Whether a value could be equal to another by chance: a round number, or one repeated."""
    if (array := numbers_of(value)) is None:
        return False
    return is_round(array * 1.0) if array.size == 1 else bool((array == array.flat[0]).all())


def are_alike(theirs: Plain, ours: Plain) -> bool:
    """Whether two values have the same shape and kind of number, as they would after a slip."""
    a, b = numbers_of(theirs), numbers_of(ours)
    return a is not None and b is not None and _kind(a) == _kind(b)


def are_among(values: np.ndarray, ordered: np.ndarray, room: float = 0) -> np.ndarray:
    """Which values are within `room`, and rounding, of one of some sorted numbers."""
    reach = room + 1e-9 * np.abs(np.nan_to_num(values)) + 1e-13
    return ordered.searchsorted(values + reach, "right") > ordered.searchsorted(values - reach)


def _arrays_in(value: Plain) -> Iterator[np.ndarray]:
    """A value's numbers, those of its fields or items, and their few rows or columns."""
    parts = leaves(value) if isinstance(value, (list, dict)) else ()
    for array in map(numbers_of, (value, *parts)):
        if array is not None:
            yield array
            if array.ndim == 2 and 1 not in array.shape:
                for slices in (array, array.T):
                    yield from slices if len(slices) <= _MOST_SLICES else ()


def _kind(array: np.ndarray) -> tuple[object, ...]:
    is_counted = is_commonplace(array) if array.size == 1 else is_whole(array)
    return sorted(array.squeeze().shape), array.dtype == bool, is_counted


def _key(array: np.ndarray) -> tuple[object, ...]:
    if array.size == 1 or not is_whole(array):
        return array.size, f"{np.abs(array[np.isfinite(array)]).sum(dtype=float):.5g}"
    return array.size, np.sort(np.unique(array, return_counts=True)[1]).tobytes()
