"""The record of one run, in either language: what was assigned, printed and drawn, and where."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from matclust.check.tracing.plain import Plain, size_of
from matclust.mscript.errors import Place

if TYPE_CHECKING:
    from matclust.check.tracing.figures import Panel

# A line in a loop is recorded until it has run this often, or has had this many numbers copied.
MOST_PASSES, _MOST_NUMBERS = 100, 1_000_000


class Step(NamedTuple):
    """A variable took a value. `time` orders the steps and the printing of one run."""

    time: int
    place: Place
    name: str  # Inside a function, "function.name". A named column is "table['name']".
    value: Plain


class Printed(NamedTuple):
    """Text that one statement printed. `shown` is the value, if that was displayed."""

    time: int
    place: Place
    text: str
    shown: Plain = None
    variable: str = ""  # The variable that was echoed.
    main_line: int = 0  # The line of the main file that was running.


@dataclass
class Trace:
    """What a run did. `final` has the last value that each variable held.

    `history` has all the `steps` in order, with arguments, returned values and objects as well.
    """

    source: str = ""
    time: int = 0
    steps: dict[str, list[Step]] = field(default_factory=lambda: defaultdict(list))
    history: list[Step] = field(default_factory=list)
    final: dict[str, Step] = field(default_factory=dict)
    loops: dict[Place, list[Step]] = field(default_factory=dict)  # The passes of its first run.
    printed: list[Printed] = field(default_factory=list)
    figures: list[list[Panel]] = field(default_factory=list)
    reads: dict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))
    functions: dict[Place, str] = field(default_factory=dict)  # The one that each line is in.
    in_place: set[Place] = field(default_factory=set)  # The lines that change part of a variable.
    _passes: Counter[Any] = field(default_factory=Counter)

    @property
    def names_read(self) -> set[str]:
        """The variables and functions that any line reads."""
        return {name for names in self.reads.values() for name in names}

    def tick(self) -> int:
        """The next moment."""
        self.time += 1
        return self.time

    def record(
        self,
        place: Place,
        name: str,
        value: Any,
        plain: Callable[[Any], Plain],
        is_variable: bool = True,
    ) -> bool:
        """Keep a copy of an assigned value, and say whether that was still affordable."""
        key = place, name
        if self._passes[key] >= MOST_PASSES:
            return False
        step = Step(self.tick(), place, name, plain(value))
        self._passes[key] += max(1, size_of(step.value) * MOST_PASSES // _MOST_NUMBERS)
        self.history.append(step)
        if is_variable and step.value is not None:
            self.steps[name].append(step)
        return True


def bare(name: str) -> str:
    """A variable's name without its function's."""
    return name.rpartition(".")[2]


def key_of(name: str) -> str:
    """A variable's name without its function's, or a column's without its table's."""
    return bare(name).rpartition("[")[2].strip("'\"]")


def spelling(name: str) -> str:
    """What `numClusters`, `num_clusters` and `num_clusters_` have in common."""
    return name.replace("_", "").lower()
