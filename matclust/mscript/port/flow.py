"""Which assignments reach each use of a name (reaching definitions).

Assignments that reach a common use form one `Variable`, and must all give it the same form in
Python. A name that is used again for something else is thus free to change its form.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from matclust.mscript import syntax as s
from matclust.mscript.evaluator.files import File
from matclust.mscript.port.kinds import UNKNOWN, Kind
from matclust.mscript.port.record import Record, called_name

Definition = tuple[s.Node, str]
Reaching = dict[str, frozenset[Definition]]


@dataclass(eq=False)
class Variable:
    """Assignments to a name, with the uses that they reach."""

    definitions: set[Definition]
    uses: set[s.Node] = field(default_factory=set)
    kind: Kind = UNKNOWN
    is_changed: bool = False  # In place, so that it must share its memory with no other.
    from_zero: bool = False  # A loop's variable that is only ever an index.


class Flow:
    """The variables of every body of code that it has been given."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.defined: dict[Definition, Variable] = {}
        self.subscripts: set[s.Node] = set()  # The names that stand alone as a subscript.
        # The variables that start as [], by the statement that must come after that.
        self.started: defaultdict[s.Node, dict[str, Definition]] = defaultdict(dict)
        self.included: dict[s.Node, File] = {}  # The script that a statement runs.
        self.globals: dict[str, Definition] = {}
        self._declared: set[str] = set()
        self._used: dict[s.Node, Definition] = {}
        self._first: dict[str, s.Node] = {}
        self._jumps: list[Reaching] = []
        self._returns: list[Reaching] = []
        self._outermost: s.Node

    def variable(self, node: s.Node, name: str) -> Variable:
        """The variable that a statement assigns, or a parameter of a function."""
        return self.defined.setdefault((node, name), Variable({(node, name)}))

    def output(self, function: s.FunctionDefinition, name: str) -> Variable:
        """An output of a function."""
        return self.variable(function, f"={name}")

    def used(self, node: s.Node) -> Variable | None:
        """The variable that a name reads, or None if it calls a function."""
        return self.defined[self._used[node]] if node in self._used else None

    def add(self, owner: s.FunctionDefinition | s.Program) -> None:
        """Analyse the body of a script or function."""
        self._first, self._returns, self._declared = {}, [], set()
        reaching: Reaching = {}
        for name in getattr(owner, "parameters", []):
            self._define(owner, name, reaching)
        for node in owner.body:
            self._outermost = node
            reaching = self._statement(node, reaching)
        reaching = self._merged([reaching, *self._returns])
        for name in getattr(owner, "outputs", []):
            self._unite({(owner, f"={name}"), *self._begun(name, reaching)}).uses.add(owner)

    def _define(self, node: s.Node, name: str, reaching: Reaching) -> None:
        self._unite({(node, name), *([self.globals[name]] if name in self._declared else [])})
        reaching[name] = frozenset([(node, name)])
        if not isinstance(node, s.FunctionDefinition):
            self._first.setdefault(name, self._outermost)

    def _unite(self, definitions: set[Definition]) -> Variable:
        first, *others = {self.variable(*definition) for definition in definitions}
        for other in others:
            first.definitions |= other.definitions
            first.uses |= other.uses
            first.kind |= other.kind
            first.is_changed |= other.is_changed
            self.defined.update(dict.fromkeys(other.definitions, first))
        return first

    def _begun(self, name: str, reaching: Reaching) -> set[Definition]:
        """The definitions that reach here, with an empty start if on some path none does."""
        found = set(reaching.get(name, ()))
        if found and (_NOWHERE, name) not in found:
            return found
        first = self._first.setdefault(name, self._outermost)
        self.started[first][name] = (first, f"[]{name}")
        return found - {(_NOWHERE, name)} | {(first, f"[]{name}")}

    def _read(self, nodes: s.Node | list, reaching: Reaching) -> None:
        for node in s.walk(nodes):
            if isinstance(node, s.Lambda):
                reaching = reaching.copy()
                for name in node.parameters:
                    reaching[name] = frozenset([(node, name)])
            elif isinstance(node, s.Name) and node.name in reaching:
                definitions = set(reaching[node.name] - {(_NOWHERE, node.name)})
                self._unite(definitions).uses.add(node)
                self._used[node] = definitions.pop()
            elif isinstance(node, s.Index) and s.root_name(node) in reaching:
                self.subscripts.update(node.arguments)

    def _merged(self, paths: list[Reaching]) -> Reaching:
        names = {name for path in paths for name in path}
        return {
            name: frozenset().union(*(path.get(name, [(_NOWHERE, name)]) for path in paths))
            for name in names
        }

    def _body(self, body: list[s.Statement], reaching: Reaching) -> Reaching:
        reaching = reaching.copy()
        for node in body:
            reaching = self._statement(node, reaching)
        return reaching

    def _statement(self, node: s.Statement, reaching: Reaching) -> Reaching:
        match node:
            case s.Assign():
                self._assignment(node, reaching)
            case s.Declare(names=names):
                self._declared.update(names)
                for name in names:
                    self.globals.setdefault(name, (node, name))
                    self._define(node, name, reaching)
            case s.Evaluate() if node in self.included:
                return self._body(self.included[node].program.body, reaching)
            case s.Evaluate():
                self._read(node.expression, reaching)
                for name in cleared(node, reaching):
                    reaching.pop(name, None)
                    self._first.pop(name, None)
                for name in self.record.loaded[node]:
                    self._define(node, name, reaching)
                if self.record.kind(node.expression) != UNKNOWN:
                    self._define(node, "ans", reaching)
            case s.If(branches=branches) | s.Switch(branches=branches):
                self._read([getattr(node, "subject", None), *(b.test for b in branches)], reaching)
                paths = [self._body(branch.body, reaching) for branch in branches]
                has_else = branches and branches[-1].test is None
                return self._merged(paths if has_else else [*paths, reaching])
            case s.For() | s.While():
                return self._loop(node, reaching)
            case s.Try():
                tried = self._body(node.body, reaching)
                caught = self._merged([reaching, tried])
                if node.variable:
                    self._define(node, node.variable, caught)
                return self._merged([tried, self._body(node.handler, caught)])
            case s.Jump(keyword=keyword):
                (self._returns if keyword == "return" else self._jumps).append(reaching.copy())
        return reaching

    def _assignment(self, node: s.Assign, reaching: Reaching) -> None:
        self._read(node.value, reaching)
        for target in node.targets:
            if (name := s.root_name(target)) and not isinstance(target, s.Name):
                self._unite({(node, name), *self._begun(name, reaching)}).is_changed = True
            if name:
                self._define(node, name, reaching)
            if not isinstance(target, s.Name):
                self._read(target, reaching)

    def _loop(self, node: s.For | s.While, reaching: Reaching) -> Reaching:
        outer, self._jumps = self._jumps, []
        if isinstance(node, s.For):
            self._read(node.values, reaching)
        start = reaching.copy()
        for _ in range(2):  # The second time, what the body assigns reaches its start.
            if isinstance(node, s.For):
                self._define(node, node.variable, start)
            else:
                self._read(node.test, start)
            end = self._body(node.body, start)
            start = self._merged([reaching, end, *self._jumps])
        self._jumps = outer
        # A script that counts on what a loop assigns also counts on the loop's running.
        return start | {name: end[name] for name in end.keys() - reaching.keys()}


_NOWHERE = s.Node(0)  # Stands for the definition on a path that has none.


def cleared(node: s.Evaluate, reaching: Reaching) -> list[str]:
    """The names that a ``clear`` removes."""
    if called_name(node) not in ("clear", "clearvars"):
        return []
    words = [getattr(word, "value", "") for word in getattr(node.expression, "arguments", [])]
    if "-except" in words:
        return [name for name in reaching if name not in words]
    return words if set(words) - {"all", "variables"} else list(reaching)
