"""Finds what depends on when or where a script runs, and so may differ between two runs."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from matclust.check.tracing.plain import Plain, leaves
from matclust.check.tracing.roles import derived
from matclust.check.tracing.trace import Trace, bare
from matclust.mscript import syntax as s

_CLOCKS = {"tic", "toc", "clock", "cputime", "now", "date", "etime", "timeit"}
# These give text. Numbers that are read by way of it are the same everywhere.
_PLACES = {"pwd", "tempname", "tempdir", "version", "mfilename"}
_READERS = {"load", "importdata", "readtable", "readcell", "readlines", "xlsread"}
_READERS |= {"fileread", "textread", "textscan", "fgetl"}
_OF_FILES = {"date", "datenum", "folder"}


@dataclass
class Timings:
    """Names, without their functions'."""

    variables: set[str] = field(default_factory=set)  # Also the clocks themselves.
    fields: set[tuple[str, str]] = field(default_factory=set)  # A struct or table, and its field.
    outputs: set[tuple[str, int]] = field(default_factory=set)  # A function, and which from 0.
    paths: set[str] = field(default_factory=set)  # Variables whose text alone is in doubt.
    listings: set[str] = field(default_factory=set)  # Variables that may hold what `dir` gave.

    @classmethod
    def of(cls, programs: list[s.Program], variables: Collection[str], run: Trace) -> Timings:
        """The timings in a run of these files. `variables` hide the functions of their names."""
        functions = [x for x in s.walk(programs) if isinstance(x, s.FunctionDefinition)]
        clocks = _CLOCKS.difference(variables)
        scopes: list[s.Program | s.FunctionDefinition] = [*programs, *functions]
        found: dict[s.Node, set[str]] = {}
        assignments = [node for node in s.walk(programs) if isinstance(node, s.Assign)]
        paths = _paths(assignments, _PLACES.difference(variables), run)
        timings = cls(paths=paths, listings=derived(assignments, {"dir"}.difference(variables)))
        for scope in scopes * 2:  # The second pass knows the functions' outputs.
            # An argument, a global or another script may bring in a timing under its name.
            given = clocks.union(*(names for other, names in found.items() if other is not scope))
            found[scope] = timings._follow(scope.body, given)
            if isinstance(scope, s.FunctionDefinition):
                outputs = enumerate(scope.outputs)
                timings.outputs |= {(scope.name, i) for i, name in outputs if name in found[scope]}
        timings.variables = clocks.union(*found.values(), (name for name, _ in timings.outputs))
        return timings

    def _follow(self, body: list[s.Statement], timed: set[str]) -> set[str]:
        """The variables to which `body` assigns a timing. It starts with those that are `timed`."""
        found: set[str] = set()
        for statement in body:
            if isinstance(statement, s.FunctionDefinition):
                continue
            if isinstance(statement, s.Assign):
                new = {*self._timed_targets(statement, timed)}
                replaced = {x.name for x in statement.targets if isinstance(x, s.Name)}
                timed = (timed - replaced) | new
                found |= new
                continue
            # The lines in a loop or a branch may run in any order, or not at all.
            assignments = [node for node in s.walk(statement) if isinstance(node, s.Assign)]
            before = None
            while before != (before := (len(timed), len(self.fields))):
                new = {name for node in assignments for name in self._timed_targets(node, timed)}
                timed = timed | new
                found |= new
        return found

    def _timed_targets(self, node: s.Assign, timed: set[str]) -> Iterator[str]:
        """The variables that a line makes timings. If it makes only a field one, that is noted."""
        reads_timing = self._reads_timing(node.value, timed)
        function = s.root_name(node.value)
        for position, target in enumerate(node.targets):
            name = s.root_name(target)
            if name and (reads_timing or (function, position) in self.outputs):
                if fields := _fields_in(target):
                    self.fields.add((name, fields[0]))
                else:
                    yield name

    def _reads_timing(self, value: s.Expression, timed: set[str]) -> bool:
        partly_read: set[s.Node] = set()
        for node in s.walk(value):  # A field comes before the name that it is of.
            if isinstance(node, s.Field) and isinstance(node.name, s.Text):
                if (s.root_name(node), node.name.value) in self.fields:
                    return True
                partly_read.update(s.walk(node.base))
            elif isinstance(node, s.Name):
                is_holder = any(node.name == name for name, _ in self.fields)
                if node.name in timed or (is_holder and node not in partly_read):
                    return True
        return False

    def may_show_in(self, names: Collection[str]) -> bool:
        """Whether a line that reads these names may print a timing or a path."""
        holders = (name for name, _ in self.fields)
        return not self.variables.union(holders, self.paths).isdisjoint(names)

    def steady_part(self, name: str, value: Plain) -> Plain:
        """A variable's value, with None for all in it that may differ between runs."""
        if name in self.variables:
            return None
        fields = {each for holder, each in self.fields if holder == name}
        fields |= _OF_FILES if name in self.listings else set()
        return (
            _without(value, fields, name in self.paths) if fields or name in self.paths else value
        )


def _paths(assignments: list[s.Assign], places: set[str], run: Trace) -> set[str]:
    """`places`, and the variables that hold text which is made from one of them."""
    made = derived([x for x in assignments if s.root_name(x.value) not in _READERS], places)
    steps = (step for step in run.history if bare(step.name) in made)
    return places | {bare(x.name) for x in steps if str in map(type, leaves(x.value))}


def _fields_in(target: s.Expression) -> list[str]:
    """The fields that are written out in ``a.b(i).c``, the last first."""
    fields = []
    while isinstance(target, (s.Index, s.Field)):
        if isinstance(target, s.Field) and isinstance(target.name, s.Text):
            fields.append(target.name.value)
        target = target.base
    return fields


def _without(value: Plain, fields: set[str], texts: bool) -> Plain:
    if isinstance(value, dict):
        parts = {k: None if k in fields else _without(x, fields, texts) for k, x in value.items()}
        return type(value)(parts) if any(x is not None for x in parts.values()) else None
    if isinstance(value, list):
        items = [_without(item, fields, texts) for item in value]
        return items if any(item is not None for item in items) else None
    return None if texts and isinstance(value, str) else value
