"""What one run of a script showed about each of its expressions and statements."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_

import numpy as np

from matclust.mscript import syntax as s
from matclust.mscript.evaluator.functions import Frame
from matclust.mscript.port import watching
from matclust.mscript.port.kinds import UNKNOWN, Kind, kind_of
from matclust.mscript.session import Observer
from matclust.mscript.values import Value, shape_of

ITEMS = -1  # As the number of an output: all the values of a list such as ``c{:}``.
_MOST_OUTPUTS = 16


class Record(Observer):
    """Collects the kinds of values, and the events that change how a line is written.

    An expression's events are "empty", "fraction", "inf", "nan", "has nan" and "several". Those of
    statements and of their targets come from `watching`.

    Attributes
    ----------
    runs
        How often a statement ran.
    counts
        The most values that an expression gave, if that was ever other than one.
    assigned
        The variables that a ``load`` or ``eval`` set, each with whether it did so every time.
    named
        The variables that existed every time a ``save`` or ``who`` ran.
    texts
        Every text that the argument of an ``eval`` gave.
    """

    def __init__(self) -> None:
        self.events: defaultdict[s.Node, set[str]] = defaultdict(set)
        self.runs: defaultdict[s.Node, int] = defaultdict(int)
        self.counts: dict[s.Node, int] = {}
        self.assigned: defaultdict[s.Node, dict[str, bool]] = defaultdict(dict)
        self.named: dict[s.Node, list[str]] = {}
        self.texts: dict[s.Node, set[str]] = {}
        self._kinds: defaultdict[tuple[s.Node, int | str], set[Kind]] = defaultdict(set)
        self._latest: dict[s.Node, object] = {}  # A summary of each expression's last value.
        self._watchers: dict[s.Node, list[watching.Watcher]] = {}
        self._waiting: dict[s.Node, list[Callable[[], None] | None]] = {}

    def kind(self, node: s.Node, which: int | str = 0) -> Kind:
        """The kind of an expression's output, or of a variable that a statement set."""
        return reduce(or_, self._kinds.get((node, which), ()), UNKNOWN)

    def outputs(self, node: s.Node, n: int) -> list[Kind]:
        """The kinds of a call's first `n` outputs; of one, even if it is asked for none."""
        return [self.kind(node, output) for output in range(max(n, 1))]

    def shape(self, node: s.Node | None) -> tuple[int, ...]:
        """The last size of an expression, if it was an array of numbers."""
        summary = self._latest.get(node) if node else None
        return summary[0] if isinstance(summary, tuple) else (1, 1)

    def note(self, node: s.Node, which: int | str, value: Value) -> None:
        """Widen what `kind` gives."""
        self._kinds[node, which].add(kind_of(value))

    def expression(self, node: s.Expression, values: Sequence[Value]) -> None:
        number = values[0] if len(values) == 1 and type(values[0]) is float else math.nan
        if math.isfinite(number) and self._latest.get(node) is number.is_integer():
            return  # This is most of what a long loop shows, and there is nothing new in it.
        if len(values) != 1:
            self.events[node].add("several")
            self.counts[node] = max(len(values), self.counts.get(node, 0))
            self._kinds[node, ITEMS].update(map(kind_of, values))
        elif self._is_as_before(node, values[0]):
            return
        elif node in self.texts and type(values[0]) is not float:
            self.texts[node].add(watching.text_in(values[0]))
        for output, value in enumerate(values[:_MOST_OUTPUTS]):
            self.note(node, output, value)
            if type(value) is float:
                if not value.is_integer():
                    self.events[node].add("fraction" if math.isfinite(value) else str(abs(value)))
            elif 0 in shape_of(value):
                self.events[node].add("empty")
            elif not output and _is_column_with_nan(value):
                self.events[node].add("has nan")

    def _is_as_before(self, node: s.Expression, value: Value) -> bool:
        """Whether a value is numbers of the same sort as the last, which tell nothing new."""
        if type(value) is float:
            summary: object = value.is_integer() if math.isfinite(value) else str(value)
        elif type(value) is np.ndarray:
            summary = value.shape, value.dtype
        elif type(value) is bool:
            summary = "logical"
        else:
            self._latest.pop(node, None)
            return False
        if self._latest.get(node, "") == summary:
            return True
        self._latest[node] = summary
        return False

    def before(self, node: s.Statement, frame: Frame) -> None:
        self.runs[node] += 1
        watchers = self._watchers.get(node)
        if watchers is None:
            watchers = self._watchers[node] = watching.watchers(self, node)
        if watchers:
            self._waiting[node] = [watch(self, node, frame) for watch in watchers]

    def after(self, node: s.Statement, frame: Frame) -> None:
        for finish in self._waiting.pop(node, ()):
            if finish:
                finish()


def _is_column_with_nan(value: Value) -> bool:
    is_column = type(value) is np.ndarray and value.shape[1:] == (1,)
    return is_column and value.dtype.kind == "f" and bool(np.isnan(value).any())
