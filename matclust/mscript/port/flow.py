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
from matclust.mscript.port.record import Record
from matclust.mscript.port.watching import (
    WORKSPACE_READERS,
    arguments_of,
    called_name,
    names_in_text,
)

# A statement, and a name that it assigns. Two kinds of name are ours: "=x" is x as a function's
# output, and "[]x" is the empty value that x must be given before a part of it is assigned.
Definition = tuple[s.Node, str]
Reaching = dict[str, frozenset[Definition]]
Owner = s.FunctionDefinition | s.Program
_NOWHERE = s.Node(0)  # Stands for the definition on a path that has none.


@dataclass(eq=False)
class Variable:
    """Assignments to a name, with the uses that they reach."""

    definitions: set[Definition]
    uses: set[s.Node] = field(default_factory=set)
    kind: Kind = UNKNOWN
    is_changed: bool = False  # In place, so that it must share its memory with no other.
    is_changed_inside: bool = False  # Nor may the arrays and structs that it holds.
    from_zero: bool = False  # A loop's variable that is only ever an index.

    @property
    def is_lambda_parameter(self) -> bool:
        """Whether it is a parameter of an anonymous function."""
        return any(isinstance(owner, s.Lambda) for owner, _ in self.definitions)


class Flow:
    """The variables of every body of code that it has been given.

    Attributes
    ----------
    subscripts
        The names that are a subscript or the end of a range, give or take a number.
    parents
        The call or subscripting of which a node is the base or an argument.
    started
        The variables that start as ``[]``, by the statement that must come after that.
    included
        The script that a statement runs.
    lasting
        The global variables, and the persistent ones with their function.
    shared
        The variables that a function has in common with those nested in it, or around it.
    given
        Names for the variables that a ``save`` or the text of an ``eval`` reads.
    fetched
        The variables to be taken from ``eval`` after a statement, each with the one that set it.
    changed_parts
        The fields, and "{}" for cells, that hold an array whose elements are assigned.
    """

    def __init__(self, record: Record) -> None:
        self.record = record
        self.defined: dict[Definition, Variable] = {}
        self.subscripts: set[s.Node] = set()
        self.parents: dict[s.Node, s.Index] = {}
        self.started: defaultdict[s.Node, dict[str, Definition]] = defaultdict(dict)
        self.included: dict[s.Node, File] = {}
        self.lasting: dict[tuple[Owner | None, str], Definition] = {}
        self.shared: defaultdict[Owner, dict[str, Definition]] = defaultdict(dict)
        self.given: dict[s.Node, list[s.Name]] = {}
        self.fetched: defaultdict[s.Node, dict[str, s.Node]] = defaultdict(dict)
        self.changed_parts: set[str] = set()
        self._used: dict[s.Node, Definition] = {}
        self._order: dict[s.Node, tuple[Owner, int]] = {}  # A whole loop has one number.
        self._last_assigned: dict[tuple[Owner, str], int] = {}
        # The state of the analysis of one body:
        self._owner: Owner
        self._outermost: s.Node  # The statement of the body that holds the one being read.
        self._declared: dict[str, Definition] = {}  # Global, persistent or shared.
        self._first: dict[str, s.Node] = {}  # The outermost statement that first assigns a name.
        self._jumps: list[Reaching] = []  # At each break and continue of the innermost loop.
        self._returns: list[Reaching] = []
        self._position = self._loop_depth = 0

    def variable(self, node: s.Node, name: str) -> Variable:
        """The variable that a statement assigns, or a parameter of a function."""
        return self.defined.setdefault((node, name), Variable({(node, name)}))

    def output(self, function: s.FunctionDefinition, name: str) -> Variable:
        """An output of a function."""
        return self.variable(function, f"={name}")

    def used(self, node: s.Node) -> Variable | None:
        """The variable that a name reads, or None if it calls a function."""
        return self.defined[self._used[node]] if node in self._used else None

    def is_assigned_after(self, statement: s.Node, name: str) -> bool:
        """Whether a name may be given another value once a statement has begun."""
        owner, position = self._order[statement]
        is_common = name in self.shared[owner] or (None, name) in self.lasting
        return is_common or self._last_assigned.get((owner, name), -1) >= position

    def is_assigned_before(self, statement: s.Node, name: str) -> bool:
        """Whether a parameter may have been given another value when a statement begins."""
        owner, position = self._order[statement]
        found = (node for node, each in self.defined if each == name and node in self._order)
        return any(
            self._order[node][0] is owner and self._order[node][1] <= position for node in found
        )

    def add(self, owner: Owner) -> None:
        """Analyse the body of a script or function. One that is nested comes after its outer."""
        for nested in nested_functions(owner):
            named = {node.name for node in s.walk(nested.body) if isinstance(node, s.Name)}
            names = sorted(s.shared_names(owner, nested) & named)  # type: ignore[arg-type]
            self.shared[nested] = {name: (owner, name) for name in names}
            self.shared[owner] |= self.shared[nested]
        self._owner, self._outermost = owner, owner
        self._first, self._returns, self._declared = {}, [], dict(self.shared[owner])
        reaching: Reaching = {}
        for name in [*getattr(owner, "parameters", []), *self._declared]:
            self._define(owner, name, reaching)
        for node in owner.body:
            self._outermost = node
            reaching = self._statement(node, reaching)
        reaching = _merged([reaching, *self._returns])
        for name in getattr(owner, "outputs", []):
            self._unite({(owner, f"={name}"), *self._begun(name, reaching)}).uses.add(owner)

    def _define(self, node: s.Node, name: str, reaching: Reaching) -> None:
        self._unite({(node, name), self._declared.get(name, (node, name))})
        reaching[name] = frozenset([(node, name)])
        if not isinstance(node, s.FunctionDefinition):
            self._first.setdefault(name, self._outermost)
            self._last_assigned[self._owner, name] = self._position

    def _unite(self, definitions: set[Definition]) -> Variable:
        variables = {self.variable(*definition) for definition in definitions}
        first, *others = sorted(variables, key=lambda variable: -len(variable.definitions))
        for other in others:
            first.definitions |= other.definitions
            first.uses |= other.uses
            first.kind |= other.kind
            first.is_changed |= other.is_changed
            first.is_changed_inside |= other.is_changed_inside
            self.defined.update(dict.fromkeys(other.definitions, first))
        return first

    def _begun(self, name: str, reaching: Reaching) -> set[Definition]:
        """The definitions that reach here, with an empty start if on some path none does."""
        found = set(reaching.get(name, ()))
        if found and (_NOWHERE, name) not in found:
            return found
        for definition in reaching.get(f"[]{name}", ()):
            if definition[0] is not _NOWHERE:
                self.started[definition[0]][name] = definition
                found.add(definition)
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
            elif isinstance(node, s.Index):
                self.parents.update(dict.fromkeys([node.base, *node.arguments], node))
                if s.root_name(node) in reaching:
                    self.subscripts.update(_positions(node.arguments))
            if node in self.record.texts:
                self._give(node, names_in_text(self.record, node), reaching)

    def _give(self, node: s.Node, names: list[str], reaching: Reaching) -> None:
        """Count as read those of `names` that are assigned on every path."""
        certain = (x for x in names if x in reaching and (_NOWHERE, x) not in reaching[x])
        self.given[node] = [s.Name(node.line, name) for name in certain]
        self._read(self.given[node], reaching)

    def _body(self, body: list[s.Statement], reaching: Reaching) -> Reaching:
        reaching = reaching.copy()
        for node in body:
            reaching = self._statement(node, reaching)
        return reaching

    def _statement(self, node: s.Statement, reaching: Reaching) -> Reaching:
        self._position += not self._loop_depth
        self._order[node] = self._owner, self._position
        reaching = self._by_kind(node, reaching)
        for name in self.fetched.get(node, ()):
            self._define(node, name, reaching)
        return reaching

    def _by_kind(self, node: s.Statement, reaching: Reaching) -> Reaching:
        if called_name(node) in WORKSPACE_READERS:
            self._give(node, self._readable(node), reaching)
        match node:
            case s.Assign():
                self._assignment(node, reaching)
            case s.Declare(names=names):
                owner = self._owner if node.keyword == "persistent" else None
                for name in names:
                    self._declared[name] = self.lasting.setdefault((owner, name), (node, name))
                    self._define(node, name, reaching)
            case s.Argument():
                self._read([node.default], reaching)
            case s.Evaluate() if node in self.included:
                return self._body(self.included[node].program.body, reaching)
            case s.Evaluate():
                self._evaluation(node, reaching)
            case s.If(branches=branches) | s.Switch(branches=branches):
                self._read([getattr(node, "subject", None), *(b.test for b in branches)], reaching)
                paths = [self._body(branch.body, reaching) for branch in branches]
                has_else = branches and branches[-1].test is None
                return _merged(paths if has_else else [*paths, reaching])
            case s.For() | s.While():
                return self._loop(node, reaching)
            case s.Try():
                tried = self._body(node.body, reaching)
                caught = _merged([reaching, tried])
                if node.variable:
                    self._define(node, node.variable, caught)
                return _merged([tried, self._body(node.handler, caught)])
            case s.Jump(keyword=keyword):
                (self._returns if keyword == "return" else self._jumps).append(reaching.copy())
        return reaching

    def _readable(self, node: s.Statement) -> list[str]:
        """The variables that ``save`` or ``who`` names, or else all that the run saw there."""
        arguments = arguments_of(node)
        arguments = arguments[1:] if called_name(node) == "save" else arguments  # Less the file.
        words = [x.value if isinstance(x, s.Text) else "" for x in arguments]
        words = [word for word in words if not word.startswith("-")]
        visible = self.record.named.get(node, words)
        return words if words and set(words) <= set(visible) else visible

    def _evaluation(self, node: s.Evaluate, reaching: Reaching) -> None:
        self._read(node.expression, reaching)
        for name in _cleared(node, reaching):
            reaching.pop(name, None)
            self._first.pop(name, None)
            if self._loop_depth:  # If it grows again, it must start afresh here on each pass.
                reaching[f"[]{name}"] = frozenset([(node, f"[]{name}")])
        for name, is_always_set in self.record.assigned[node].items():
            if called_name(node) == "load":
                self._define(node, name, reaching)
            elif name != "ans":
                # A name that is made from a loop's variable exists only when the loop is over.
                is_ready = is_always_set or name in reaching
                self.fetched[node if is_ready else self._outermost][name] = node
        if self.record.kind(node.expression) != UNKNOWN:
            self._define(node, "ans", reaching)

    def _assignment(self, node: s.Assign, reaching: Reaching) -> None:
        self._read(node.value, reaching)
        for target in node.targets:
            name = s.root_name(target)
            if name and isinstance(target, (s.Index, s.Field)):
                variable = self._unite({(node, name), *self._begun(name, reaching)})
                variable.is_changed = True
                if not isinstance(target.base, s.Name):
                    variable.is_changed_inside = True
                    self.changed_parts.add(part_name(target.base))
            if name:
                self._define(node, name, reaching)
            if not isinstance(target, s.Name):
                self._read(target, reaching)

    def _loop(self, node: s.For | s.While, reaching: Reaching) -> Reaching:
        outer, self._jumps = self._jumps, []
        self._loop_depth += 1
        if isinstance(node, s.For):
            self._read(node.values, reaching)
            self.subscripts.update(_positions([node.values]) - {node.values})
        start = reaching.copy()
        for _ in range(2):  # The second time, what the body assigns reaches its start.
            if isinstance(node, s.For):
                self._define(node, node.variable, start)
            else:
                self._read(node.test, start)
            end = self._body(node.body, start)
            start = _merged([reaching, end, *self._jumps])
        self._jumps = outer
        self._loop_depth -= 1
        # A script that counts on what a loop assigns also counts on the loop's running.
        return start | {name: end[name] for name in end.keys() - reaching.keys()}


def nested_functions(owner: Owner) -> list[s.FunctionDefinition]:
    """The functions that are defined inside a function."""
    body = owner.body if isinstance(owner, s.FunctionDefinition) else []
    return [node for node in body if isinstance(node, s.FunctionDefinition)]


def _merged(paths: list[Reaching]) -> Reaching:
    """What reaches the place where some paths meet."""
    merged = paths[0].copy()
    for path in paths[1:]:
        for name in {name for name, _ in merged.items() ^ path.items()}:
            nowhere = frozenset([(_NOWHERE, name)])
            merged[name] = merged.get(name, nowhere) | path.get(name, nowhere)
    return merged


def _positions(nodes: list[s.Expression]) -> set[s.Node]:
    found: set[s.Node] = set()
    for node in map(s.ungrouped, nodes):
        match node:
            case s.Range():
                found |= _positions([node.start, node.stop])
            case s.Binary(operator="+" | "-", right=s.Number()):
                found |= _positions([node.left])
            case _:
                found.add(node)
    return found


def part_name(node: s.Expression) -> str:
    """What `Flow.changed_parts` calls a field or the contents of a cell."""
    return getattr(node.name, "value", "") if isinstance(node, s.Field) else "{}"


def _cleared(node: s.Evaluate, reaching: Reaching) -> list[str]:
    """The names that a ``clear`` removes."""
    if called_name(node) not in ("clear", "clearvars"):
        return []
    words = [getattr(word, "value", "") for word in arguments_of(node)]
    names = [name for name in reaching if name.isidentifier()]
    if "-except" in words:
        return [name for name in names if name not in words]
    return words if set(words) - {"all", "variables"} else names
