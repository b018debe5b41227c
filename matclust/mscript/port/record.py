"""What one run of a script showed about each of its expressions and statements."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from matclust.mscript import registry
from matclust.mscript import syntax as s
from matclust.mscript.evaluator.functions import Frame
from matclust.mscript.port.kinds import UNKNOWN, Kind, kind_of
from matclust.mscript.session import Observer
from matclust.mscript.values import Value, shape_of

WORKSPACE_READERS = ("save", "who", "whos")


class Record(Observer):
    """Collects the kinds of values, and the events that change how a line is written.

    The events are: for an expression, "empty", "fraction", "nonfinite" and "several"; for a
    statement, "ran", "grew", and, if it draws on axes that hold a plot, "replaced" or "added",
    and perhaps "on special axes", such as those with three dimensions.
    """

    def __init__(self) -> None:
        self.events: defaultdict[s.Node, set[str]] = defaultdict(set)
        self.loaded: defaultdict[s.Node, list[str]] = defaultdict(list)
        self.visible: dict[s.Node, list[str]] = {}  # At each of the WORKSPACE_READERS.
        self._kinds: defaultdict[tuple[s.Node, int | str], set[Kind]] = defaultdict(set)
        self._fractions: set[s.Node] = set()
        self._sizes: dict[s.Node, tuple[int, ...] | None] = {}
        self._before_load: dict[str, Value] = {}

    def kind(self, node: s.Node, which: int | str = 0) -> Kind:
        """The kind of an expression's output, or of a variable that a statement set."""
        return reduce(or_, self._kinds.get((node, which), ()), UNKNOWN)

    def expression(self, node: s.Expression, values: Sequence[Value]) -> None:
        only = values[0] if len(values) == 1 else None
        if type(only) is float and node in self._fractions and math.isfinite(only):
            return  # This is most of what a long loop shows, and there is nothing new in it.
        for number, value in enumerate(values):
            self._kinds[node, number].add(kind_of(value))
            if type(value) is float:
                if not value.is_integer():
                    if math.isfinite(value) and len(values) == 1:
                        self._fractions.add(node)
                    self.events[node].add("fraction" if math.isfinite(value) else "nonfinite")
            elif 0 in shape_of(value):
                self.events[node].add("empty")
        if len(values) != 1:
            self.events[node].add("several")

    def before(self, node: s.Statement, frame: Frame) -> None:
        self.events[node].add("ran")
        name = called_name(node)
        if name in WORKSPACE_READERS:
            known = self.visible.get(node, frame.variables)
            self.visible[node] = [each for each in known if each in frame.variables]
        elif name == "load":
            self._before_load = dict(frame.variables)
        elif ".graphics." in registry.homes().get(name, ""):
            self._note_axes(node, frame)
        if isinstance(node, s.Assign) and not isinstance(node.targets[0], s.Name):
            old = frame.visible().get(s.root_name(node.targets[0]) or "")
            self._sizes[node] = None if old is None else shape_of(old)

    def after(self, node: s.Statement, frame: Frame) -> None:
        if node in self._sizes and isinstance(node, s.Assign):
            variables = frame.visible()
            names = [name for name in map(s.root_name, node.targets) if name in variables]
            for name in filter(None, names):
                self._kinds[node, name].add(kind_of(variables[name]))
            if names and shape_of(variables[names[0] or ""]) != self._sizes[node]:
                self.events[node].add("grew")
        elif isinstance(node, s.Evaluate) and called_name(node) == "load":
            for name, value in frame.variables.items():
                if value is not self._before_load.get(name):
                    self._kinds[node, name].add(kind_of(value))
                    self.loaded[node] += [name] * (name not in self.loaded[node])

    def _note_axes(self, node: s.Statement, frame: Frame) -> None:
        from matclust.mscript.graphics.model.scene import Scene

        figure = frame.file.session.state(Scene).root["CurrentFigure"]
        axes = figure["CurrentAxes"] if hasattr(figure, "children") else None
        if (
            axes is not None
            and hasattr(axes, "held")
            and (axes.children or axes.kind.name != "axes")
        ):
            self.events[node].add("added" if axes.held else "replaced")
            if axes.is_3d or axes.right or axes.kind.name != "axes":
                self.events[node].add("on special axes")


def called_name(node: s.Statement) -> str:
    """The name that a statement calls or indexes outermost, or ""."""
    value = getattr(node, "expression", None) or getattr(node, "value", None)
    base = value.base if isinstance(value, s.Index) else value
    return base.name if isinstance(base, s.Name) else ""
